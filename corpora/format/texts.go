package format

import (
	"slices"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format/internal/table"
)

// onlyTexts is the word of [ReadOptions.As] for records that need no meanings, and keep none.
const onlyTexts = "texts"

// AsksForTexts reports whether As says that only the texts are to be read.
func (o ReadOptions) AsksForTexts() bool { return slices.Contains(namesIn(o.As), onlyTexts) }

// prose is a text on each line. It is no row of [Layouts], since any file would pass for it.
var prose = &Layout{Name: onlyTexts, read: (*file).readProse}

// hasOnlyProse reports whether a file, in which texts suffice, merely seems to have a layout
// because its sentences hold commas, or start as a meaning does.
func (f *file) hasOnlyProse() bool {
	return (f.layout == CSV || f.layout == TSV) && !table.HasMoreThanTexts(&f.File)
}

// readProse keeps the place of a blank line, so that each text has the number of its line for an id.
func (f *file) readProse() {
	for number, line := range f.Lines {
		if number <= f.Text.FilledLines {
			f.Add(number, corpora.Record{Text: line})
		}
	}
}

// namesIn returns the words of [ReadOptions.As].
func namesIn(as string) []string {
	return strings.FieldsFunc(strings.ToLower(as), func(r rune) bool { return r == ',' || r == ' ' })
}
