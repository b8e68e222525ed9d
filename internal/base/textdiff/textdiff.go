// Package textdiff compares texts token by token, and carries a change from one spelling of a text into another.
package textdiff

import (
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// A Hunk replaces the items from Start to End of one list by those from ReplStart to ReplEnd of another.
type Hunk = lcs.Diff

// Diff returns the hunks that turn a into b, in order.
func Diff(a, b []string) []Hunk { return appendHunks(nil, a, b, Hunk{End: len(a), ReplEnd: len(b)}) }

func appendHunks(hunks []Hunk, a, b []string, h Hunk) []Hunk {
	// The ends are matched first, since a meaning comes after the metadata that may repeat its words.
	for h.Start < h.End && h.ReplStart < h.ReplEnd && a[h.End-1] == b[h.ReplEnd-1] {
		h.End--
		h.ReplEnd--
	}
	for h.Start < h.End && h.ReplStart < h.ReplEnd && a[h.Start] == b[h.ReplStart] {
		h.Start++
		h.ReplStart++
	}
	removed, added := h.End-h.Start, h.ReplEnd-h.ReplStart
	switch {
	case removed+added == 0:
		return hunks
	case removed*added <= 1:
		return append(hunks, h)
	case removed == added && isRelabelling(a[h.Start:h.End], b[h.ReplStart:h.ReplEnd]):
		for i := range removed {
			if a[h.Start+i] != b[h.ReplStart+i] {
				hunks = append(hunks, Hunk{Start: h.Start + i, End: h.Start + i + 1, ReplStart: h.ReplStart + i, ReplEnd: h.ReplStart + i + 1})
			}
		}
		return hunks
	}
	// The library gives up on the middle of lists that differ much, so each hunk is searched again.
	for _, d := range lcs.DiffLines(a[h.Start:h.End], b[h.ReplStart:h.ReplEnd]) {
		part := Hunk{Start: h.Start + d.Start, End: h.Start + d.End, ReplStart: h.ReplStart + d.ReplStart, ReplEnd: h.ReplStart + d.ReplEnd}
		if part == h {
			return append(hunks, h)
		}
		hunks = appendHunks(hunks, a, b, part)
	}
	return hunks
}

// isRelabelling reports whether two lists of one length differ only in items whose neighbours agree, so that no search is needed.
func isRelabelling(a, b []string) bool {
	for i := 1; i < len(a); i++ {
		if a[i] != b[i] && a[i-1] != b[i-1] {
			return false
		}
	}
	return true
}

// A text is divided into words and marks. Its last token is empty, so that every gap comes before some token.
type text struct {
	source string
	tokens []string
	ends   []int
}

const (
	spaces = " \t\r\n"
	marks  = `()[]{},;|"'~=`
)

var endsWord = func() (ends [256]bool) {
	for _, c := range []byte(spaces + marks) {
		ends[c] = true
	}
	return ends
}()

// split leaves comments in the gaps. If code is not nil, it returns a line without its comment.
func split(source string, code func(line string) string) text {
	t := text{source, make([]string, 0, len(source)/3+2), make([]int, 0, len(source)/3+2)}
	offset := 0
	for whole := range strings.Lines(source) {
		line := whole
		if code != nil {
			line = code(strings.TrimRight(whole, "\r\n"))
		}
		for start, end := nextToken(line, 0); start < end; start, end = nextToken(line, end) {
			t.tokens = append(t.tokens, line[start:end])
			t.ends = append(t.ends, offset+end)
		}
		offset += len(whole)
	}
	t.tokens = append(t.tokens, "")
	t.ends = append(t.ends, len(source))
	return t
}

// nextToken returns the bounds of the first token from an offset on, which is empty if there is none.
func nextToken(source string, from int) (start, end int) {
	for start = from; start < len(source) && source[start] <= ' ' && endsWord[source[start]]; {
		start++
	}
	if start == len(source) {
		return start, start
	}
	isMark := endsWord[source[start]] || source[start] == ':' && start > 0 && source[start-1] == '"'
	for end = start + 1; !isMark && end < len(source) && !endsWord[source[end]]; {
		end++
	}
	return start, end
}

// after returns the offset that follows the first n tokens.
func (t text) after(n int) int {
	if n == 0 {
		return 0
	}
	return t.ends[n-1]
}

// gap divides what comes before token i where its last comment ends.
func (t text) gap(i int) (comments, space string) {
	gap := t.source[t.after(i) : t.ends[i]-len(t.tokens[i])]
	end := len(strings.TrimRight(gap, spaces))
	for end > 0 && end < len(gap) && (gap[end] == ' ' || gap[end] == '\t') {
		end++
	}
	return gap[:end], gap[end:]
}

func (t text) space(i int) string {
	_, space := t.gap(i)
	return space
}

// Same reports whether two texts differ at most in their spacing.
func Same(a, b string) bool {
	if a == b {
		return true
	}
	for startA, endA, startB, endB := 0, 0, 0, 0; endA < len(a) || endB < len(b); {
		startA, endA = nextToken(a, endA)
		startB, endB = nextToken(b, endB)
		if a[startA:endA] != b[startB:endB] {
			return false
		}
	}
	return true
}

// Excerpts returns each passage in which two texts differ, before and after, with a few tokens around it.
// Of a text of several lines, it returns the lines that differ.
func Excerpts(before, after string) (excerpts [][2]string) {
	const context = 8
	if before == after {
		return nil
	}
	if strings.Contains(before, "\n") || strings.Contains(after, "\n") {
		return changedLines(strings.Split(before, "\n"), strings.Split(after, "\n"))
	}
	a, b := split(before, nil), split(after, nil)
	hunks := Diff(a.tokens, b.tokens)
	if len(hunks) == 0 {
		return [][2]string{{before, after}}
	}
	for i := 0; i < len(hunks); i++ {
		first := hunks[i]
		for i+1 < len(hunks) && hunks[i+1].Start-hunks[i].End <= 2*context {
			i++
		}
		excerpts = append(excerpts, [2]string{
			a.excerpt(first.Start, hunks[i].End, context),
			b.excerpt(first.ReplStart, hunks[i].ReplEnd, context),
		})
	}
	return excerpts
}

func changedLines(a, b []string) (passages [][2]string) {
	for _, h := range Diff(a, b) {
		passages = append(passages, [2]string{strings.Join(a[h.Start:h.End], "\n"), strings.Join(b[h.ReplStart:h.ReplEnd], "\n")})
	}
	return passages
}

// excerpt returns some tokens with what lies between them.
func (t text) excerpt(from, to, context int) string {
	// It is cut at a space if one is near, and a few tokens at either end are not worth leaving out.
	from, to = max(from-context, 0), min(to+context, len(t.tokens))
	for least := from - context; from > 0 && (least <= 0 || from > least && t.space(from) == ""); {
		from--
	}
	for most := to + context; to < len(t.tokens) && (most >= len(t.tokens) || to < most && t.space(to) == ""); {
		to++
	}
	excerpt := strings.TrimSpace(t.source[t.after(from):t.after(to)])
	if from > 0 {
		excerpt = "… " + excerpt
	}
	if to < len(t.tokens) {
		excerpt += " …"
	}
	return excerpt
}
