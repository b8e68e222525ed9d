package textdiff

import "strings"

// A Patch makes one text of another. It shares no memory with either, and holds only what differs.
type Patch []replacement

// A replacement puts a text in the place of the bytes from start to end.
type replacement struct {
	start, end int
	text       string
}

// NewPatch returns the patch that turns from into to.
func NewPatch(from, to string) Patch {
	a, b := strings.SplitAfter(from, "\n"), strings.SplitAfter(to, "\n")
	hunks := Diff(a, b)
	patch := make(Patch, len(hunks))
	line, offset := 0, 0
	offsetOf := func(later int) int {
		for ; line < later; line++ {
			offset += len(a[line])
		}
		return offset
	}
	for i, h := range hunks {
		start, end := offsetOf(h.Start), offsetOf(h.End)
		text := strings.Join(b[h.ReplStart:h.ReplEnd], "")
		for start < end && text != "" && from[start] == text[0] {
			start, text = start+1, text[1:]
		}
		for start < end && text != "" && from[end-1] == text[len(text)-1] {
			end, text = end-1, text[:len(text)-1]
		}
		patch[i] = replacement{start, end, strings.Clone(text)}
	}
	return patch
}

// Apply returns what the patch makes of the text that it was made for.
func (p Patch) Apply(from string) string {
	parts := make([]string, 0, 2*len(p)+1)
	copied := 0
	for _, r := range p {
		parts = append(parts, from[copied:r.start], r.text)
		copied = r.end
	}
	return strings.Join(append(parts, from[copied:]), "")
}
