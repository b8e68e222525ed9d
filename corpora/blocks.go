package corpora

import (
	"slices"
	"strings"
)

// isPMBID reports whether s is like p10/d3384.
func isPMBID(s string) bool {
	part, document, ok := strings.Cut(s, "/d")
	return ok && strings.HasPrefix(part, "p") && isDigits(part[1:]) && isDigits(document)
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
	return isOtherID(id) && (utterance != "" || isDigits(id)) && !parses(utterance) && resemblesSBN(meaning) && gap == "" && (next == "" || isOtherID(next))
}

// readBlocks finds blocks by their ids rather than by counting lines, so that a
// missing or extra line stays the fault of one record.
func (f *file) readBlocks() error {
	lines := splitLines(f.text)
	f.records = make([]Record, 0, len(lines)/4+1)
	start := -1
	for i := range lines {
		line := strings.TrimSpace(lines[i])
		afterBlank := i == 0 || strings.TrimSpace(lines[i-1]) == ""
		switch {
		case start >= 0 && i == start+1 && !isPMBID(line), line == "":
		case isPMBID(line), afterBlank && (start < 0 || i >= start+4) && isOtherID(line):
			if err := f.addBlock(lines, start, i); err != nil {
				return err
			}
			start = i
		case start < 0:
			f.warn("%s:%d: skipped, as it comes before the first id", f.Path, i+1)
		}
	}
	return f.addBlock(lines, start, len(lines))
}

// addBlock adds the record whose id is at lines[start]. Its text and its meaning may each take several lines.
func (f *file) addBlock(lines []string, start, end int) error {
	if start < 0 {
		return nil
	}
	body := lines[start+1 : start+1+filled(lines[start+1:end])]
	split := min(len(body), 1)
	if i := slices.IndexFunc(body[split:], resemblesSBN); i >= 0 {
		split += i
	} else if len(body) > 1 {
		split = len(body) - 1
	} else if len(body) == 1 && resemblesSBN(body[0]) {
		split = 0
	}
	for i := split + 1; i < len(body); i++ {
		if strings.TrimSpace(body[i]) == "" {
			return f.errorf(start+i+3, "expected an id such as p10/d3384 at the start of a block")
		}
	}
	return f.add(start+1, Record{ID: lines[start], Text: strings.Join(body[:split], "\n"), Meaning: strings.Join(body[split:], " ")})
}
