package format

import (
	"slices"
	"strings"

	"github.com/graft/graft/corpora"
)

// isPMBID reports whether s is like p10/d3384.
func isPMBID(s string) bool {
	if len(s) < 2 || s[0] != 'p' || !isDigits(s[1:2]) {
		return false
	}
	part, document, ok := strings.Cut(s, "/d")
	return ok && isDigits(part[1:]) && isDigits(document)
}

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
	return isOtherID(id) && (utterance != "" || isDigits(id)) && !isMeaning(utterance) && resemblesSBN(meaning) && gap == "" && (next == "" || isOtherID(next))
}

// readBlocks finds blocks by their ids rather than by counting lines, so that a
// missing or extra line stays the fault of one record.
func (f *file) readBlocks() error {
	var (
		block      []string // the open block's lines, from its id on
		afterBlank = true
	)
	for number, raw := range f.text.All() {
		line := strings.TrimSpace(raw)
		switch {
		case isPMBID(line), afterBlank && (len(block) == 0 || len(block) >= 4) && isOtherID(line):
			if err := f.addBlock(number-len(block), block); err != nil {
				return err
			}
			block = append(block[:0], line)
		case len(block) > 0:
			block = append(block, raw)
			if err := f.checkSize(number+1-len(block), len(block)); err != nil {
				return err
			}
		case line != "":
			f.warn("%s:%d: skipped, as it comes before the first id", f.Path, number)
		}
		afterBlank = line == ""
	}
	return f.addBlock(f.text.Lines+1-len(block), block)
}

// addBlock adds the record that starts at the given line. Its text and its meaning may each take several lines.
func (f *file) addBlock(start int, block []string) error {
	if len(block) == 0 {
		return nil
	}
	body := block[1:filled(block)]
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
			return f.errorf(start+i+2, "expected an id such as p10/d3384 at the start of a block")
		}
	}
	return f.add(start, corpora.Record{ID: block[0], Text: strings.Join(body[:split], "\n"), Meaning: strings.Join(body[split:], " ")})
}
