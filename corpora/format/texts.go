package format

import (
	"encoding/json"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format/internal/table"
)

// onlyTexts is the word of [ReadOptions.As] for records that need no meanings, and keep none.
const onlyTexts = "texts"

// AsksForTexts reports whether As says that only the texts are to be read.
func (o ReadOptions) AsksForTexts() bool { return slices.Contains(namesIn(o.As), onlyTexts) }

// prose is a text on each line. It is no row of [Layouts], since any file would pass for it.
var prose = &Layout{Name: onlyTexts, read: (*file).readProse}

// hasOnlyProse reports whether a file, in which texts suffice, is no table, though it has no other layout.
func (f *file) hasOnlyProse() bool {
	return (f.layout == CSV || f.layout == TSV) && !table.HasMoreThanTexts(&f.File)
}

// readProse keeps the place of a blank line, so that each text has the number of its line for an id.
func (f *file) readProse() {
	if f.readStrings() {
		return
	}
	for number, line := range f.Lines {
		if number <= f.Text.FilledLines {
			f.Add(number, corpora.Record{Text: line})
		}
	}
}

// readStrings reads a file that is one JSON array of texts, and reports whether it was.
func (f *file) readStrings() bool {
	if !strings.HasPrefix(f.Head()[0], "[") {
		return false
	}
	var whole []byte
	for _, line := range f.Lines {
		whole = append(whole, line...)
	}
	var texts []string
	if json.Unmarshal(whole, &texts) != nil {
		return false
	}
	for _, text := range texts {
		f.Add(1, corpora.Record{Text: norm.NFC.String(text)})
	}
	return true
}

// namesIn returns the words of [ReadOptions.As].
func namesIn(as string) []string {
	return strings.FieldsFunc(strings.ToLower(as), func(r rune) bool { return r == ',' || r == ' ' })
}
