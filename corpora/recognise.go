package corpora

import (
	"slices"
	"strings"

	"github.com/graft/graft/internal/textfile"

	"github.com/graft/graft/lang/funql"
	"github.com/graft/graft/lang/sbn"
)

// sampleSize is the number of lines or records by which a file is judged.
const sampleSize = 50

// head returns the file's first lines that are not blank, trimmed.
func (f *file) head() (lines []string) {
	for line := range strings.Lines(f.text) {
		if line = strings.TrimSpace(line); line != "" {
			if lines = append(lines, line); len(lines) == sampleSize {
				break
			}
		}
	}
	return lines
}

// recognise tells the layout from the first lines.
func (f *file) recognise() Layout {
	head := f.head()
	switch {
	case isReleaseFile(f.Path):
		return Multiline
	case len(head) == 0:
		return Lines
	case f.opensWithPair():
		return TSV
	case isJSON(f.text), strings.Contains(textfile.Extension(f.Path), "json") && slices.ContainsFunc(head, isJSON):
		return JSONL
	case isHeader(head[0]):
	case strings.HasPrefix(head[0], "%%%"), slices.ContainsFunc(head, hasAlignment):
		return Multiline
	case slices.ContainsFunc(head[:min(len(head), 5)], isPMBID), hasBlockShape(f.text):
		return Blocks
	case slices.ContainsFunc(head, func(line string) bool { return strings.HasPrefix(line, "mrl:") }):
		return GeoQuery
	}
	if f.delimiter(delimiters) != '\t' {
		return CSV
	}
	return TSV
}

func isHeader(line string) bool {
	cells := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(delimiters, r) })
	return len(cells) > 1 && slices.ContainsFunc(cells, func(cell string) bool { return usualRole(cell) == meaningRole })
}

// opensWithPair reports whether the first row is a text, whatever it looks like, a tab and a meaning.
func (f *file) opensWithPair() bool {
	for r, err := range f.tsvRows {
		if err != nil || !r.isBlank() {
			return len(r.cells) == 2 && parses(r.cells[1])
		}
	}
	return false
}

func count[T any](items []T, holds func(T) bool) (n int) {
	for _, item := range items {
		if holds(item) {
			n++
		}
	}
	return n
}

// notationOf returns the notation in which most of the first meanings to parse do so.
func notationOf(records []Record) Notation {
	const majority = 8
	votes := map[Notation]int{}
	for i := 0; i < len(records) && max(votes[FunQL], votes[SBN]) < majority; i++ {
		votes[parsesAs(records[i].Meaning)]++
	}
	switch {
	case votes[FunQL] > votes[SBN]:
		return FunQL
	case votes[SBN] > 0:
		return SBN
	}
	return ""
}

// parsesAs returns the notation that s is in, if any. A lone word is a FunQL
// term, but no evidence of a program.
func parsesAs(s string) Notation {
	if len(s) > maxRecord {
		return ""
	}
	if resemblesSBN(s) {
		if _, err := sbn.Parse(s); err == nil {
			return SBN
		}
	}
	if strings.HasSuffix(s, ")") {
		if _, err := funql.Parse(s); err == nil {
			return FunQL
		}
	}
	return ""
}

func parses(s string) bool { return parsesAs(strings.TrimSpace(s)) != "" }

// resemblesMeaning reports whether s starts as a meaning does, be it broken or not.
func resemblesMeaning(s string) bool {
	functor, _, applied := strings.Cut(s, "(")
	return applied && len(strings.Fields(functor)) == 1 || resemblesSBN(s)
}

// resemblesSBN reports whether s starts with a concept or a separator.
func resemblesSBN(s string) bool {
	for word := range strings.FieldsSeq(s) {
		return sbn.IsConcept(word) || sbn.IsSeparator(word) && strings.ContainsAny(s, "<>-+")
	}
	return false
}
