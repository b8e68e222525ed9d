// Package table reads records from TSV and CSV: it finds the dialect, the header and the type of each column.
package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format/internal/infile"
	"github.com/graft/graft/corpora/format/internal/look"
	"github.com/graft/graft/corpora/format/internal/schema"
	"github.com/graft/graft/internal/base/pattern"
)

// A file is being read as a table.
type file struct{ *infile.File }

// Opens reports whether a file, whose first lines are head, starts as only a table does: with a header or a pair.
func Opens(f *infile.File, head []string) bool { return IsHeader(head[0]) || OpensWithPair(f) }

// OpensWithPair reports whether the first row is a text, whatever it looks like, a tab and a meaning.
func OpensWithPair(f *infile.File) bool {
	sample := firstRows(file{f}.rows(tabs))
	return len(sample) > 0 && len(sample[0].Cells) == 2 && look.IsMeaning(sample[0].Cells[1])
}

// IsCSV reports whether some other delimiter makes more sense of a file than the tab.
func IsCSV(f *infile.File) bool {
	return !OpensWithPair(f) && file{f}.bestDialect(allDialects...) != tabs
}

// HasMoreThanTexts reports whether a file has a header, several columns or meanings.
func HasMoreThanTexts(f *infile.File) bool {
	d := file{f}.bestDialect(allDialects...)
	sample := firstRows(file{f}.rows(d))
	_, hasHeader := file{f}.headerIn(sample)
	return hasHeader || d != tabs && file{f}.evenRows(d, sample) > 0 || look.Most(f.Head(), look.HasTab) || look.Most(sample, d.findsMeaning)
}

// ReadCSV reads a table with commas, semicolons or bars.
func ReadCSV(f *infile.File) {
	file{f}.read(file{f}.bestDialect(idAndMeaning, commas, semicolons, bars))
}

// ReadTSV reads a table with tabs, or of one column.
func ReadTSV(f *infile.File) { file{f}.read(tabs) }

// A table is how a file's rows become records.
type table struct {
	columns  []schema.Column
	roles    []schema.Role
	preamble int      // the number of lines before the first record, if there is no header
	header   int      // its line, or 0
	names    []string // the header's cells
	// positional is set if records go by position, so that a blank line is one.
	positional bool
	// types reads the whole table, so it is called only for a cell whose type is in doubt.
	types func() []columnType
}

func (f file) read(d dialect) {
	if f.LayoutName == "" && f.hasSpreadMeanings() {
		f.Err = fmt.Errorf("%s: %w: its brackets run across lines, so that a line is no record; "+
			"put each meaning on one line, or convert it to JSON Lines", f.Path, infile.ErrNoCorpus)
		return
	}
	d = f.withQuoting(d)
	t := f.planTable(d)
	if f.Err == nil && len(t.columns) == 1 && f.LayoutName != "" {
		f.Err = f.checkDelimiter(d)
	}
	t.positional = t.header == 0 && d.Separator == '\t' || len(t.columns) == 1
	t.types = sync.OnceValue(func() []columnType { return f.surveyColumns(t, d) })
	blank := 0 // the number of blank lines just read, which are no records if they end the file
	for r, err := range f.rows(d) {
		f.Limit(r.Line, len(r.Written))
		if err != nil {
			f.Fail(r.Line, "broken CSV: %w", err)
		}
		switch {
		case f.Err != nil:
			return
		case t.skips(r):
			continue
		case len(t.columns) > 1 && len(r.Cells) == 1 && r.isBlank():
			blank++
			continue
		}
		for ; blank > 0; blank-- {
			f.Add(r.Line-blank, corpora.Record{})
		}
		record, err := t.record(r.Cells)
		if err != nil {
			f.Fail(r.Line, "%w", err)
		}
		f.Add(r.Line, record)
	}
}

// skips reports whether a row is no record. Files that were joined by cat repeat their header.
func (t *table) skips(r row) bool {
	repeatsHeader := t.header > 0 && slices.Equal(r.Cells, t.names)
	return r.Line <= max(t.header, t.preamble) || len(t.columns) > 1 && r.isFence() || !t.positional && r.isBlank() || repeatsHeader
}

func (f file) planTable(d dialect) *table {
	sample := firstRows(f.rows(d))
	header, known := f.headerIn(sample)
	t := new(table)
	names := make([]string, usualWidth(sample))
	if header >= 0 {
		if header > 0 {
			f.Warn("%s:%d: skipped, as is all above the header on line %d", f.Path, sample[0].Line, sample[header].Line)
		}
		if !known {
			f.Warn("%s:%d: read as a header; if it is a record, add a header above it, such as text and meaning", f.Path, sample[header].Line)
		}
		t.header = sample[header].Line
		names = sample[header].Cells
		sample = sample[header+1:]
		// R writes no name above the numbers of its rows.
		if len(sample) > 0 && look.Count(sample, func(r row) bool { return filled(r.Cells) > len(names) && look.IsDigits(r.cell(0)) }) > len(sample)/2 {
			names = slices.Insert(names, 0, "")
		}
	} else if n := preambleIn(sample); n > 0 {
		f.Warn("%s:%d: skipped, as is all above the first record on line %d", f.Path, sample[0].Line, sample[n].Line)
		t.preamble = sample[n].Line - 1
		sample = sample[n:]
		names = make([]string, usualWidth(sample))
	} else if len(names) > 1 && f.mayBeHeader(sample) {
		f.Warn("%s:%d: read as a record; if it is a title or a header, "+
			"remove it or give its columns' names as the text key and the meaning key", f.Path, sample[0].Line)
	}
	for i, name := range names {
		// The first column of a data frame has no name, and holds only the numbers of the rows.
		c := schema.Column{Name: strings.TrimSpace(name)}
		for _, r := range sample {
			c.Values = append(c.Values, r.cell(i))
		}
		if c.Name == "" && (i > 0 || header < 0 || look.Count(c.Values, look.IsDigits) < len(sample)) {
			c.Name = strconv.Itoa(i + 1)
		}
		t.columns = append(t.columns, c)
	}
	t.names = names
	f.Err = f.assignColumns(t, d)
	return t
}

// usualWidth returns the commonest number of cells in rows that have several, or 1 if most have one.
func usualWidth(sample []row) int {
	votes := map[int]int{}
	width := 1
	for _, r := range sample {
		n := max(filled(r.Cells), min(len(r.Cells), 2))
		if n == 2 && filled(r.Cells) == 1 && look.IsMeaning(r.Cells[0]) {
			n = 1 // a bare meaning and a stray tab
		}
		votes[n]++
		if votes[n] > votes[width] {
			width = n
		}
	}
	return width
}

func (f file) assignColumns(t *table, d dialect) (err error) {
	hasOptions := f.MeaningKey != "" || f.TextKey != "" || f.IDKey != ""
	mayHaveMeanings := !f.TextsSuffice || f.AnyMeaning && len(t.columns) > 1 ||
		slices.ContainsFunc(t.columns, func(c schema.Column) bool { return slices.ContainsFunc(c.Values, look.ResemblesMeaning) })
	goesByPlace := !hasOptions && mayHaveMeanings
	switch {
	case len(t.columns) == 1 && goesByPlace:
		t.roles = []schema.Role{schema.Meaning}
	case t.header == 0 && len(t.columns) == 2 && goesByPlace:
		t.roles = []schema.Role{schema.Text, schema.Meaning}
		if !f.AnyMeaning && look.Count(t.columns[0].Values, look.IsMeaning) > look.Count(t.columns[1].Values, look.IsMeaning) {
			slices.Reverse(t.roles)
		}
		text := slices.Index(t.roles, schema.Text)
		c := t.columns[text]
		if c.HasPMBIDs() || d.Separator != '\t' && look.Count(c.Values, look.IsID) == len(c.Values) {
			t.roles[text] = schema.ID
		}
	default:
		t.roles, err = schema.Assign(f.Options, t.columns, t.header > 0)
		if err != nil {
			return f.Errorf(max(t.header, 1), "%w", err)
		}
		f.Keys = schema.KeysOf(t.columns, t.roles)
		if t.header == 0 && t.roles[0] == schema.Field && !slices.Contains(t.roles, schema.ID) && t.columns[0].MayBeIDs() {
			t.roles[0] = schema.ID
		}
	}
	return nil
}

func (t *table) record(cells []string) (record corpora.Record, err error) {
	width := len(t.columns)
	cells = cells[:max(filled(cells), min(len(cells), width))]
	last := len(cells) - 1
	if t.positional && width <= 2 && t.roles[width-1] == schema.Meaning {
		record.Meaning = cells[last]
		if t.roles[0] == schema.ID {
			record.ID = strings.Join(cells[:last], "\t")
		} else {
			record.Text = strings.Join(cells[:last], "\t")
		}
		return record, nil
	}
	if len(cells) > width {
		return record, fmt.Errorf("the row has %d cells but the table has %d columns; quote a cell that holds the delimiter", len(cells), width)
	}
	for i, cell := range cells {
		key := t.columns[i].Name
		if t.roles[i] != schema.Field {
			if err := schema.SetPart(&record, t.roles[i], key, cell); err != nil {
				return record, err
			}
		} else if key != "" && !t.isMissing(i, cell) {
			record.Fields = append(record.Fields, corpora.Field{Key: key, JSON: t.fieldJSON(i, cell)})
		}
	}
	if look.IsWholeFloat(record.ID) && !t.types()[slices.Index(t.roles, schema.ID)].notWholeFloats {
		record.ID = strings.TrimSuffix(record.ID, ".0")
	}
	return record, nil
}

// hasSpreadMeanings reports whether most of the first lines of a file that would be read as bare meanings are
// parts of longer ones. Such a meaning leaves a bracket open, and goes on in indented lines until all are closed.
// A broken prediction is not mistaken for one, since the next line neither is indented nor closes its brackets.
func (f file) hasSpreadMeanings() bool {
	var (
		lines, spread int
		length, depth int // of the meaning that is open
	)
	for _, line := range f.Text.All() {
		if strings.TrimSpace(line) == "" {
			continue
		}
		if depth <= 0 || !strings.ContainsAny(line[:1], " \t)]") {
			if lines >= infile.SampleSize {
				break
			}
			length, depth = 0, 0
		}
		lines++
		if length == 0 && !startsBracketed(line) {
			continue
		}
		length++
		depth += strings.Count(line, "(") + strings.Count(line, "[") - strings.Count(line, ")") - strings.Count(line, "]")
		if depth == 0 && length > 1 {
			spread += length
		}
	}
	return 2*spread > lines
}

// startsBracketed reports whether a line starts with a bracket, or with a functor and its bracket.
var startsBracketed = pattern.Matcher(`^([^\s,;|"]+ ?)?[(\[]`)
