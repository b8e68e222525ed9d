package format

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format/internal/graphbank"
	"github.com/graft/graft/corpora/format/internal/infile"
	"github.com/graft/graft/corpora/format/internal/jsonrecord"
	"github.com/graft/graft/corpora/format/internal/look"
	"github.com/graft/graft/corpora/format/internal/pieces"
	"github.com/graft/graft/corpora/format/internal/schema"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/base/textfile"
	"github.com/graft/graft/lang"
)

// A file is one source's text, and the records that have lately been read from it. It gives them away in batches,
// but holds a batch back while it leaves the notation in doubt, or may be evidence about the spans of later records.
type file struct {
	*reading
	infile.File
	layout    *Layout
	optional  bool            // as in its source
	partition []corpora.Field // likewise
	onDisk    bool            // so other files may lie beside it
	// partner holds the utterances of a file of bare meanings.
	partner *file
	joiner  *joiner

	// found is the notation. It is unknown at the end only if a layout was given and no record parses.
	found   *lang.Notation
	records []corpora.Record
	held    int // about the bytes of records
	given   int // the number of records before them
	spanned bool
	widths  map[string]int // see pieces.Repair
}

// keep tidies a record that starts at the given line, and keeps it.
func (f *file) keep(line int, record corpora.Record) error {
	if f.Predictions {
		record = f.withoutJunk(line, record)
	}
	size := len(record.ID) + len(record.Text) + len(record.Meaning)
	f.Limit(line, size)
	if f.Err != nil {
		return f.Err
	}
	graphbank.LiftMetadata(&record)
	record.ID = strings.TrimSpace(record.ID)
	record.Text = strings.TrimSpace(record.Text)
	record.Meaning = strings.TrimSpace(look.Unfenced(record.Meaning, f.Predictions))
	if f.layout == CoNLLU || lang.CoNLLU.Opens(record.Meaning) {
		graphbank.LiftComments(&f.File, line, &record)
	} else {
		record.Meaning = look.OneLine(record.Meaning)
	}
	// JSON's escapes get past textfile.
	if strings.Contains(record.Text, "\x00") || strings.Contains(record.Meaning, "\x00") {
		return f.Errorf(line, "the record holds a NUL character")
	}
	record.Text = textfile.WithLF(record.Text)
	if f.dropsMeanings {
		record.Meaning, record.Spans = "", nil
	}
	record.File, record.Line = f.Path, line
	if f.records == nil {
		f.records = make([]corpora.Record, 0, min(infile.BatchRecords, f.Text.Lines))
	}
	f.records = append(f.records, record)
	for _, field := range record.Fields {
		size += len(field.JSON)
	}
	const overhead = 128
	f.held += size + overhead
	f.spanned = f.spanned || len(record.Spans) > 0
	if f.held >= infile.BatchBytes || len(f.records) == infile.BatchRecords && f.needsNoMore() {
		return f.flush(line)
	}
	return nil
}

// needsNoMore reports whether the records that the file holds can be judged without any later ones.
func (f *file) needsNoMore() bool {
	notation := f.found
	if notation == nil && look.Count(f.records, func(r corpora.Record) bool { return r.Meaning != "" }) >= look.Votes {
		notation, _ = f.findNotation() // a refusal waits for more records
	}
	return notation != nil && (!f.spanned || notation.Shape != lang.Tree)
}

// flush gives away the records up to a line.
func (f *file) flush(line int) (err error) {
	if f.found == nil {
		f.found, err = f.findNotation()
		if err != nil {
			return err
		}
	}
	if err := f.checkKeys(); err != nil {
		return err
	}
	if f.spanned && (f.found == nil || f.found.Shape == lang.Tree) {
		pieces.Repair(f.records, f.widths, f.setSpansAside)
	}
	err = f.joiner.add(f, line)
	f.given += len(f.records)
	f.records, f.held = nil, 0
	return err
}

// checkKeys refuses an option for a key that the file's reader has not used.
func (f *file) checkKeys() error {
	for _, option := range []struct {
		name        field.Name
		given, used string
	}{
		{"text-key", f.TextKey, f.Keys.Text},
		{"meaning-key", f.MeaningKey, f.Keys.Meaning},
		{"id-key", f.IDKey, f.Keys.ID},
	} {
		if option.given != "" && schema.PlainKey(option.given) != schema.PlainKey(option.used) {
			return field.Errorf("%s: %s %s does not apply: the file's layout is %s, and it has no such key or column",
				f.Path, option.name, option.given, f.layout)
		}
	}
	return nil
}

// withoutJunk blanks a prediction that no record can hold, so that it keeps its place and scores 0.
func (f *file) withoutJunk(line int, record corpora.Record) corpora.Record {
	// A tab in a bare prediction makes a text of what comes before it.
	for _, part := range []*string{&record.Meaning, &record.Text} {
		if len(*part) > infile.MaxRecord || strings.Contains(*part, "\x00") {
			f.Warn("%s:%d: the prediction holds a NUL character or is larger than %d MiB, and counts as blank", f.Path, line, infile.MaxRecord>>20)
			*part, record.Meaning = "", ""
		}
	}
	return record
}

// checkLines refuses an overlong line before any work is spent on it. Only in JSON can a line hold several records.
func (f *file) checkLines() error {
	if !jsonrecord.Opens(f.Text.Head()) {
		for number, line := range f.Lines {
			f.Limit(number, len(line))
		}
	}
	return f.Err
}

// read gives all the file's records to its joiner.
func (f *file) read() error {
	// A table or an example in a README can pass for records.
	if isDocumentation(f.Path) && (f.optional || f.stream.Options.As == "") {
		return fmt.Errorf("%s: %w: its name is that of documentation", f.Path, infile.ErrNoCorpus)
	}
	switch {
	case f.stream.Options.As != "":
	case f.Text.FilledLines == 0:
		return f.refusal()
	case f.isMarkup():
		return fmt.Errorf("%s: %w: it looks like XML or HTML; convert it to JSON Lines or TSV", f.Path, infile.ErrNoCorpus)
	}
	f.layout.read(f)
	switch {
	case errors.Is(f.Err, infile.ErrNoCorpus) && f.lookalike() != "":
		return f.refusal()
	case f.Err != nil:
		return f.Err
	case f.given+len(f.records) == 0:
		return f.refusal()
	}
	return f.flush(f.Text.Lines)
}

func (f *file) isMarkup() bool {
	head := strings.TrimLeft(f.Text.Head(), blanks)
	if strings.HasPrefix(head, "<") && !look.ResemblesMeaning(head) {
		for number, line := range f.Text.All() {
			if number == f.Text.FilledLines {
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
	notation := cmp.Or(f.givenNotation, look.NotationOf(meanings))
	switch {
	case notation != nil && f.givenNotation == nil && f.optional && f.isStray(meanings):
		return nil, f.refusal()
	case notation != nil:
	case f.layout.fallback != nil:
		notation = f.layout.fallback
	case f.stream.Options.As == "" && !isReleaseFile(f.Path):
		return nil, f.refusal()
	case f.layout.only != nil:
		notation = f.layout.only
	default:
		if i := slices.IndexFunc(meanings, look.IsMeaning); i >= 0 {
			notation = lang.Recognize(meanings[i])
		}
	}
	return notation, nil
}

// refusal says why the file's records are not taken for a corpus.
func (f *file) refusal() error {
	kind := f.lookalike()
	if kind == utterancesAlone {
		return field.Errorf("%s: %w: it looks like %s, or give %s %s", f.Path, infile.ErrNoCorpus, kind, field.Name("as"), onlyTexts)
	}
	if kind != "" {
		return fmt.Errorf("%s: %w: it looks like %s", f.Path, infile.ErrNoCorpus, kind)
	}
	if len(f.records) == 0 {
		return fmt.Errorf("%s: %w: it has no records", f.Path, infile.ErrNoCorpus)
	}
	cause := "most of its records have no meaning in " + lang.Titles(lang.Tree, lang.Graph)
	if i := slices.IndexFunc(f.records, func(r corpora.Record) bool { return look.ResemblesMeaning(r.Meaning) }); i >= 0 {
		if _, err := lang.Recognize(f.records[i].Meaning).Parse(f.records[i].Meaning); err != nil {
			cause += fmt.Sprintf("; in the meaning on line %d, %v", f.records[i].Line, err)
		}
	}
	return field.Errorf("%s: %w: %s (%s FORMAT takes it anyway, and %s tokens reads any meaning as a run of tokens)",
		f.Path, infile.ErrNoCorpus, cause, field.Name("as"), field.Name("as"))
}

// isStray reports whether a file that a folder holds may be a script or a note. Its
// name does not vouch for it, so most of its meanings must parse.
func (f *file) isStray(meanings []string) bool {
	sample := infile.Sample(meanings)
	return (!hasCorpusExtension(f.Path) || textfile.Extension(f.Path) == ".txt") && 2*look.Count(sample, look.IsMeaning) <= len(sample)
}

// setSpansAside turns a span tree that cannot be used into a field.
func (f *file) setSpansAside(r *corpora.Record, cause error) {
	const key = "unusable_spans"
	f.Warn("%s:%d: %v; the spans are kept only as the field %s", f.Path, r.Line, cause, key)
	r.Fields = append(r.Fields, corpora.Field{Key: key, JSON: string(appendSpans(nil, r.Spans))})
	r.Spans = nil
}
