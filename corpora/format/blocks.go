package format

import (
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format/internal/infile"
	"github.com/graft/graft/corpora/format/internal/look"
	"github.com/graft/graft/corpora/format/internal/table"
)

func isOtherID(s string) bool {
	return s != "" && !strings.ContainsAny(s, " \t\n,;|") && !resemblesSBN(s)
}

// hasBlockShape recognises blocks whose ids are not the PMB's.
func hasBlockShape(text string) bool {
	lines := append(strings.SplitN(strings.TrimLeft(text, blanks), "\n", 6), "", "", "", "")[:5]
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	id, utterance, meaning, gap, next := lines[0], lines[1], lines[2], lines[3], lines[4]
	hasText := (utterance != "" || look.IsDigits(id)) && !look.IsMeaning(utterance)
	ends := gap == "" && (next == "" || isOtherID(next))
	return isOtherID(id) && hasText && resemblesSBN(meaning) && ends
}

// readBlocks finds blocks by their ids rather than by counting lines, so that a
// missing or extra line stays the fault of one record.
func (f *file) readBlocks() {
	var (
		block      []string // the open block's lines, from its id on
		afterBlank = true
	)
	for number, raw := range f.Lines {
		line := strings.TrimSpace(raw)
		switch {
		case look.IsPMBID(line), afterBlank && (len(block) == 0 || len(block) >= 4) && isOtherID(line):
			f.addBlock(number-len(block), block)
			block = append(block[:0], line)
		case len(block) > 0:
			block = append(block, raw)
			f.Limit(number+1-len(block), len(block))
		case line != "":
			f.Warn("%s:%d: skipped, as it comes before the first id", f.Path, number)
		}
		afterBlank = line == ""
	}
	f.addBlock(f.Text.Lines+1-len(block), block)
}

// addBlock adds the record that starts at the given line. Its text and its meaning may each take several lines.
func (f *file) addBlock(start int, block []string) {
	if len(block) == 0 {
		return
	}
	body := block[1:]
	for len(body) > 0 && strings.TrimSpace(body[len(body)-1]) == "" {
		body = body[:len(body)-1]
	}
	// The meaning starts at the first line after the text's first that looks like SBN, or else is the last line.
	split := max(len(body)-1, 0)
	if len(body) > 2 {
		if i := slices.IndexFunc(body[1:], resemblesSBN); i >= 0 {
			split = 1 + i
		}
	} else if len(body) == 1 && !resemblesSBN(body[0]) {
		split = 1
	}
	for i := split + 1; i < len(body); i++ {
		if strings.TrimSpace(body[i]) == "" {
			f.Fail(start+i+2, "expected an id such as p10/d3384 at the start of a block")
		}
	}
	f.Add(start, corpora.Record{ID: block[0], Text: strings.Join(body[:split], "\n"), Meaning: strings.Join(body[split:], " ")})
}

func isBlocksFile(f *infile.File, head []string) bool {
	hasID := slices.ContainsFunc(head[:min(len(head), 5)], look.IsPMBID)
	return (hasID || hasBlockShape(f.Text.Head())) && !table.Opens(f, head)
}

func (e encoder) appendBlock(buf []byte, r *corpora.Record, number int) ([]byte, error) {
	_, more, broken := strings.Cut(r.Text, "\n")
	if broken {
		// A text may take several lines, as long as the reader can tell where it ends.
		endsText := func(line string) bool { return strings.TrimSpace(line) == "" || resemblesSBN(line) }
		if r.Meaning == "" || slices.ContainsFunc(strings.Split(more, "\n"), endsText) {
			return nil, e.errLineBreak(number)
		}
	}
	id := r.ID
	if !isOtherID(id) {
		id = strconv.Itoa(number)
	}
	for _, line := range [...]string{id, r.Text, r.Meaning} {
		buf = append(append(buf, line...), '\n')
	}
	return buf, nil
}
