package format

import (
	"slices"
	"strings"

	"github.com/graft/graft/internal/base/textfile"
)

// sampleSize is the number of lines or records by which a file is judged.
const sampleSize = 50

// head returns the file's first lines that are not blank, trimmed.
func (f *file) head() (lines []string) {
	for _, line := range f.text.All() {
		if line = strings.TrimSpace(line); line != "" {
			if lines = append(lines, line); len(lines) == sampleSize {
				break
			}
		}
	}
	return lines
}

// recognise tells the layout from the first lines. A layout with marks of its own,
// such as JSON's brackets or the PMB's ids, is known by them. Anything else is a table.
func (f *file) recognise() Layout {
	head := f.head()
	switch {
	case isReleaseFile(f.Path):
		return Multiline
	case len(head) == 0:
		return Lines
	case 2*count(head, isSCAN) > len(head):
		return SCAN
	case isPenmanFile(f.text, head):
		return Penman
	case isPair(firstRows(f.rows(tabs))):
		return TSV
	case isJSON(f.text.Head()), strings.Contains(textfile.Extension(f.Path), "json") && slices.ContainsFunc(head, startsJSON):
		return JSONL
	case isHeader(head[0]):
	case strings.HasPrefix(head[0], "%%%"), slices.ContainsFunc(head, hasAlignment), hasConceptOnEachLine(head):
		return Multiline
	case slices.ContainsFunc(head[:min(len(head), 5)], isPMBID), hasBlockShape(f.text.Head()):
		return Blocks
	case slices.ContainsFunc(head, func(line string) bool { return strings.HasPrefix(line, "mrl:") }):
		return GeoQuery
	}
	if f.bestDialect(allDialects...) != tabs {
		return CSV
	}
	return TSV
}

// startsJSON reports whether a line starts a JSON value, which may be indented over several.
func startsJSON(line string) bool { return line == "{" || isJSON(line) }

func isHeader(line string) bool {
	cells := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune("\t,;|", r) })
	return len(cells) > 1 && slices.ContainsFunc(cells, func(cell string) bool { return usualRole(cell) == meaningRole })
}

// isPair reports whether the first row is a text, whatever it looks like, a tab and a meaning.
func isPair(sample []row) bool {
	return len(sample) > 0 && len(sample[0].cells) == 2 && isMeaning(sample[0].cells[1])
}

func count[T any](items []T, holds func(T) bool) (n int) {
	for _, item := range items {
		if holds(item) {
			n++
		}
	}
	return n
}
