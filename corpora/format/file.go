package format

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/base/textfile"
	"github.com/graft/graft/lang"
)

// A file gives its records away in batches, of batchRecords if it can. It holds them back, up to about
// batchBytes, while they leave its notation in doubt or may be evidence about each other's spans.
const (
	batchRecords = 2048
	batchBytes   = 16 << 20
)

// A file is one source's text, and the records that have lately been read from it.
type file struct {
	*reading
	source
	text   *textfile.Text
	layout Layout
	// partner holds the utterances of a file of bare meanings, or of a PMB release's document.
	partner *file
	joiner  *joiner

	// keys are those under which the reader finds the parts of a record. It sets them before it adds the first.
	keys corpora.Keys
	// found is the notation. It is unknown at the end only if a layout was given and no record parses.
	found   *lang.Notation
	records []corpora.Record
	held    int // about the bytes of records
	given   int // the number of records before them
	spanned bool
	widths  map[string]int // see repairSpans
}

func (f *file) errorf(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", f.Path, line, fmt.Errorf(format, args...))
}

// add tidies a record that starts at the given line, and keeps it.
func (f *file) add(line int, record corpora.Record) error {
	if f.options.Predictions {
		record = f.withoutJunk(line, record)
	}
	size := len(record.ID) + len(record.Text) + len(record.Meaning)
	if err := f.checkSize(line, size); err != nil {
		return err
	}
	liftMetadata(&record)
	record.ID, record.Text, record.Meaning = strings.TrimSpace(record.ID), strings.TrimSpace(record.Text), oneLine(record.Meaning)
	// JSON's escapes get past textfile.
	if strings.Contains(record.Text, "\x00") || strings.Contains(record.Meaning, "\x00") {
		return f.errorf(line, "the record holds a NUL character")
	}
	if strings.Contains(record.Text, "\r") {
		record.Text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(record.Text)
	}
	record.File, record.Line = f.Path, line
	if f.records == nil {
		f.records = make([]corpora.Record, 0, min(batchRecords, f.text.Lines))
	}
	f.records = append(f.records, record)
	for _, field := range record.Fields {
		size += len(field.JSON)
	}
	const overhead = 128
	f.held += size + overhead
	f.spanned = f.spanned || len(record.Spans) > 0
	if f.held >= batchBytes || len(f.records) == batchRecords && f.needsNoMore() {
		return f.flush(line)
	}
	return nil
}

// needsNoMore reports whether the records that the file holds can be judged without any later ones.
func (f *file) needsNoMore() bool {
	notation := f.found
	if notation == nil && count(f.records, func(r corpora.Record) bool { return r.Meaning != "" }) >= votes {
		notation, _ = f.findNotation() // a refusal waits for more records
	}
	return notation != nil && (!f.spanned || notation.Shape != lang.Tree)
}

// flush gives away the records up to a line.
func (f *file) flush(line int) (err error) {
	if f.found == nil {
		if f.found, err = f.findNotation(); err != nil {
			return err
		}
	}
	if err := f.checkKeys(); err != nil {
		return err
	}
	if f.spanned && (f.found == nil || f.found.Shape == lang.Tree) {
		if f.widths == nil {
			f.widths = map[string]int{}
		}
		repairSpans(f.records, f.widths, func(record int, err error) {
			f.warn("%v; the spans are kept only as the field %s", f.errorf(f.records[record].Line, "%w", err), asideKey)
		})
	}
	err = f.joiner.add(f, line)
	f.records, f.held, f.given = nil, 0, f.given+len(f.records)
	return err
}

// checkKeys refuses an option for a key that the file's reader has not used.
func (f *file) checkKeys() error {
	for _, option := range []struct {
		name        field.Name
		given, used string
	}{
		{"text-key", f.options.TextKey, f.keys.Text},
		{"meaning-key", f.options.MeaningKey, f.keys.Meaning},
		{"id-key", f.options.IDKey, f.keys.ID},
	} {
		if option.given != "" && plainKey(option.given) != plainKey(option.used) {
			return field.Errorf("%s: %s %s does not apply: the file's layout is %s, and it has no such key or column", f.Path, option.name, option.given, f.layout)
		}
	}
	return nil
}

// withoutJunk blanks a prediction that no record can hold, so that it keeps its place and scores 0.
func (f *file) withoutJunk(line int, record corpora.Record) corpora.Record {
	// A tab in a bare prediction makes a text of what comes before it.
	for _, part := range []*string{&record.Meaning, &record.Text} {
		if len(*part) > maxRecord || strings.Contains(*part, "\x00") {
			f.warn("%s:%d: the prediction holds a NUL character or is larger than %d MiB, and counts as blank", f.Path, line, maxRecord>>20)
			*part, record.Meaning = "", ""
		}
	}
	return record
}

func (f *file) checkSize(line, size int) error {
	if size > maxRecord && !f.options.Predictions {
		return f.errorf(line, "the record is larger than the limit of %d MiB", maxRecord>>20)
	}
	return nil
}

// checkLines refuses an overlong line before any work is spent on it. Only in JSON can a line hold several records.
func (f *file) checkLines() error {
	if f.options.Predictions || isJSON(f.text.Head()) && (f.layout == "" || f.layout == JSONL || f.layout == Parquet) {
		return nil
	}
	for c := f.text.Cursor(); c.Fill(1); {
		length := len(c.Rest)
		if length > maxRecord {
			if length = strings.LastIndexByte(c.Rest[:maxRecord+1], '\n') + 1; length == 0 {
				return f.checkSize(c.Line, maxRecord+1)
			}
		}
		c.Take(length)
	}
	return nil
}

// oneLine trims a meaning and turns its tabs and line breaks into spaces. A
// no-break space may be part of a name, unless a web page has put one for every space.
func oneLine(meaning string) string {
	if meaning = strings.TrimSpace(meaning); !strings.Contains(meaning, " ") {
		meaning = strings.ReplaceAll(meaning, "\u00a0", " ")
	}
	for _, space := range []string{"\t", "\n", "\r"} {
		meaning = strings.ReplaceAll(meaning, space, " ")
	}
	return meaning
}

// read gives all the file's records to its joiner.
func (f *file) read() error {
	// A table or an example in a README can pass for records.
	if isDocumentation(f.Path) && (f.optional || f.options.As == "") {
		return fmt.Errorf("%s: %w: its name is that of documentation", f.Path, errNoCorpus)
	}
	switch {
	case f.reading.layout == "" && f.hasSpreadMeanings():
		return fmt.Errorf("%s: %w: its brackets run across lines, so that a line is no record; put each meaning on one line, or convert it to JSON Lines", f.Path, errNoCorpus)
	case f.options.As != "":
	case f.text.FilledLines == 0:
		return f.refusal()
	case f.isMarkup():
		return fmt.Errorf("%s: %w: it looks like XML or HTML; convert it to JSON Lines or TSV", f.Path, errNoCorpus)
	}
	if err := f.readLayout(); errors.Is(err, errNoCorpus) && f.lookalike() != "" {
		return f.refusal()
	} else if err != nil {
		return err
	}
	if f.given+len(f.records) == 0 {
		return f.refusal()
	}
	return f.flush(f.text.Lines)
}

func (f *file) isMarkup() bool {
	head := strings.TrimLeft(f.text.Head(), blanks)
	if strings.HasPrefix(head, "<") && !resemblesMeaning(head) {
		for number, line := range f.text.All() {
			if number == f.text.FilledLines {
				return strings.HasSuffix(strings.TrimRight(line, blanks), ">")
			}
		}
	}
	return false
}

// findNotation judges the file by the records that it holds.
func (f *file) findNotation() (*lang.Notation, error) {
	meanings := make([]string, len(f.records))
	for i := range f.records {
		meanings[i] = f.records[i].Meaning
	}
	notation := cmp.Or(f.notation, notationOf(meanings))
	switch {
	case notation != nil && f.notation == nil && f.optional && f.isStray(meanings):
		return nil, f.refusal()
	case notation != nil:
	case f.layout == SCAN:
		notation = catchAllNotation()
	case f.options.As == "" && !isReleaseFile(f.Path):
		return nil, f.refusal()
	case f.layout.Notation() != nil:
		notation = f.layout.Notation()
	default:
		if i := slices.IndexFunc(meanings, isMeaning); i >= 0 {
			notation = lang.Recognize(meanings[i])
		}
	}
	return notation, nil
}

// refusal says why the file's records are not taken for a corpus.
func (f *file) refusal() error {
	if kind := f.lookalike(); kind != "" {
		return fmt.Errorf("%s: %w: it looks like %s", f.Path, errNoCorpus, kind)
	}
	if len(f.records) == 0 {
		return fmt.Errorf("%s: %w: it has no records", f.Path, errNoCorpus)
	}
	cause := "most of its records have no meaning in " + lang.Titles(lang.Tree, lang.Graph)
	if i := slices.IndexFunc(f.records, func(r corpora.Record) bool { return resemblesMeaning(r.Meaning) }); i >= 0 {
		if _, err := lang.Recognize(f.records[i].Meaning).Parse(f.records[i].Meaning); err != nil {
			cause += fmt.Sprintf("; in the meaning on line %d, %v", f.records[i].Line, err)
		}
	}
	return field.Errorf("%s: %w: %s (%s FORMAT takes it anyway, and %s tokens reads any meaning as a run of tokens)", f.Path, errNoCorpus, cause, field.Name("as"), field.Name("as"))
}

// isStray reports whether a file that a folder holds may be a script or a note. Its
// name does not vouch for it, so most of its meanings must parse.
func (f *file) isStray(meanings []string) bool {
	sample := meanings[:min(len(meanings), sampleSize)]
	return (!hasCorpusExtension(f.Path) || textfile.Extension(f.Path) == ".txt") && 2*count(sample, isMeaning) <= len(sample)
}
