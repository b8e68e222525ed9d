package corpora

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// A row is the cells of a table's record, and the line on which it starts.
type row struct {
	line  int
	cells []string
}

func (r row) isBlank() bool { return filled(r.cells) == 0 }

// filled counts the cells up to the last that is not blank.
func filled(cells []string) int {
	n := len(cells)
	for n > 0 && strings.TrimSpace(cells[n-1]) == "" {
		n--
	}
	return n
}

const (
	csvDelimiters = ",;|"
	delimiters    = csvDelimiters + "\t"
)

func (f *file) readTSV() error { return f.readTable('\t') }
func (f *file) readCSV() error { return f.readTable(f.delimiter(csvDelimiters)) }

// delimiter returns the candidate that splits off a header's names, or else the
// most meanings. Bare meanings count as a table of tabs, which wins a tie.
func (f *file) delimiter(candidates string) rune {
	best, bestScore := rune(candidates[0]), -1
	for _, delimiter := range candidates {
		sample := firstRows(f.rows(delimiter))
		score := count(sample, func(r row) bool {
			return slices.ContainsFunc(r.cells, parses) && (delimiter == '\t' || len(r.cells) > 1 && !slices.ContainsFunc(r.cells, isBrokenProgram))
		})
		if header := f.headerIn(sample); header >= 0 && len(sample[header].cells) > 1 {
			score += 2 * count(sample[header+1:], func(r row) bool { return len(r.cells) == len(sample[header].cells) })
		}
		if score > bestScore || score == bestScore && delimiter == '\t' {
			best, bestScore = delimiter, score
		}
	}
	return best
}

// isBrokenProgram reports whether cell is the start of a program cut at a comma.
func isBrokenProgram(cell string) bool {
	return strings.Count(cell, "(") > strings.Count(cell, ")") && resemblesMeaning(cell) && !parses(cell)
}

// firstRows returns the first rows that are not blank, stopping at any error.
func firstRows(rows iter.Seq2[row, error]) (sample []row) {
	for r, err := range rows {
		if err != nil || len(sample) == sampleSize {
			break
		}
		if !r.isBlank() {
			sample = append(sample, r)
		}
	}
	return sample
}

func (f *file) rows(delimiter rune) iter.Seq2[row, error] {
	if delimiter == '\t' {
		return f.tsvRows
	}
	return func(yield func(row, error) bool) {
		reader := csv.NewReader(strings.NewReader(f.text))
		reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = delimiter, -1, true
		for start := int64(0); ; start = reader.InputOffset() {
			var r row
			cells, err := reader.Read()
			if failure, ok := errors.AsType[*csv.ParseError](err); ok {
				r.line = failure.StartLine
				if cells, err = splitLoosely(f.text[start:reader.InputOffset()], delimiter, failure); err != nil {
					err = f.errorf(r.line, "broken CSV: %w", failure.Err)
				}
			} else if err == nil {
				r.line, _ = reader.FieldPos(0)
				err = f.checkSize(r.line, int(reader.InputOffset()-start))
			} else {
				return // at the end
			}
			if r.cells = cells; !yield(r, err) || err != nil {
				return
			}
		}
	}
}

// splitLoosely reads again a line that is not strictly CSV: people leave
// Name "Tom" unquoted, and spaces after the last quote.
func splitLoosely(text string, delimiter rune, failure *csv.ParseError) ([]string, error) {
	if failure.StartLine != failure.Line || len(text) > MaxRecord || strings.Count(text, `"`)%2 != 0 {
		return nil, failure
	}
	reader := csv.NewReader(strings.NewReader(strings.TrimSpace(text)))
	reader.Comma, reader.TrimLeadingSpace, reader.LazyQuotes = delimiter, true, errors.Is(failure, csv.ErrBareQuote)
	return reader.Read()
}

// tsvRows splits at tabs. A quote is an ordinary character, as in the PMB's
// files, except in a row that a spreadsheet or CSV library has plainly quoted.
func (f *file) tsvRows(yield func(row, error) bool) {
	quoting := strings.Contains(f.text[:min(len(f.text), MaxRecord)], "\t\"")
	for rest, number := f.text, 1; rest != ""; {
		line, _, _ := strings.Cut(rest, "\n")
		cells, size := strings.Split(line, "\t"), min(len(line)+1, len(rest))
		if slices.ContainsFunc(cells, opensQuote) {
			if unquoted, length, ok := quotedRow(rest, cells, quoting); ok {
				cells, size = unquoted, length
			} else if unquoted, _, ok := quotedRow(strings.TrimRight(line, " "), cells, quoting); ok {
				cells = unquoted
			}
		}
		if !yield(row{number, cells}, nil) {
			return
		}
		rest, number = rest[size:], number+strings.Count(rest[:size], "\n")
	}
}

func opensQuote(cell string) bool { return strings.HasPrefix(cell, `"`) }

// quotedRow reads the row that text starts with as CSV, if its quotes have a
// reason: they enclose the last cell, a quote, a tab or a line break, or, in a
// file that quotes elsewhere, a comma. The first line's own cells are in plain.
func quotedRow(text string, plain []string, quoting bool) (cells []string, size int, ok bool) {
	reader := csv.NewReader(io.LimitReader(strings.NewReader(text), MaxRecord))
	reader.Comma = '\t'
	cells, err := reader.Read()
	if err != nil {
		return nil, 0, false
	}
	size = int(reader.InputOffset())
	raw, content := strings.TrimSuffix(text[:size], "\n"), strings.Join(cells, "")
	switch {
	case strings.HasSuffix(raw, `"`) && len(cells) > 1:
		ok = true
	case strings.Contains(content, "\n"):
		// Unless a quotation merely runs over two records.
		ok = len(plain) == 1 || !resemblesMeaning(plain[len(plain)-1])
	default:
		ok = strings.ContainsAny(content, "\"\t") || quoting && strings.Contains(content, ",") || slices.ContainsFunc(cells, parses) && !slices.ContainsFunc(plain, parses)
	}
	return cells, size, ok
}

// headerIn returns the place of the header among a table's first rows, or -1.
// It comes before any meaning, and has a name that is known or was asked for.
func (f *file) headerIn(sample []row) int {
	isKey := func(cell string) bool {
		key := plainKey(cell)
		return usualRole(cell) == meaningRole || key != "" && !isDigits(key) && (key == plainKey(f.options.MeaningKey) || key == plainKey(f.options.TextKey))
	}
	first := slices.IndexFunc(sample, func(r row) bool { return slices.ContainsFunc(r.cells, parses) })
	if first < 0 {
		first = len(sample)
	}
	for i, r := range slices.Backward(sample[:first]) {
		switch width := filled(r.cells); {
		case width > 1 && (slices.ContainsFunc(r.cells, isKey) || slices.ContainsFunc(r.cells, func(cell string) bool { return usualRole(cell) != fieldRole })),
			width == 1 && isKey(r.cells[0]) && first < len(sample) && len(sample[first].cells) == 1:
			return i
		}
	}
	return -1
}

func isDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// A table is how a file's rows become records.
type table struct {
	columns []column
	roles   []role
	header  int // its line, or 0
}

func (f *file) readTable(delimiter rune) error {
	t, err := f.planTable(delimiter)
	if err != nil {
		return err
	}
	// Without a header, records go by position, and a blank line is one.
	positional := t.header == 0 && delimiter == '\t' || len(t.columns) == 1
	f.reserve(lineCount(f.text))
	end := 0 // of the records that are not blank lines
	for r, err := range f.rows(delimiter) {
		if err != nil {
			return err
		}
		if r.line <= t.header || !positional && r.isBlank() || t.repeatsHeader(r) {
			continue
		}
		record, err := t.record(r.cells, positional)
		if err != nil {
			return f.errorf(r.line, "%w", err)
		}
		if err := f.add(r.line, record); err != nil {
			return err
		}
		if len(t.columns) == 1 || len(r.cells) > 1 || !r.isBlank() {
			end = len(f.records)
		}
	}
	f.records = f.records[:end]
	return nil
}

func (t *table) repeatsHeader(r row) bool {
	return t.header > 0 && slices.EqualFunc(r.cells, t.columns, func(cell string, c column) bool { return strings.TrimSpace(cell) == c.name })
}

func (f *file) planTable(delimiter rune) (*table, error) {
	sample := firstRows(f.rows(delimiter))
	header := f.headerIn(sample)
	if header < 0 {
		header = f.guessHeader(sample, delimiter)
	}
	t := new(table)
	if header >= 0 {
		t.header = sample[header].line
		for _, name := range sample[header].cells {
			t.columns = append(t.columns, column{name: strings.TrimSpace(name)})
		}
		sample = sample[header+1:]
	} else {
		for i := range usualWidth(sample) {
			t.columns = append(t.columns, column{name: strconv.Itoa(i + 1)})
		}
	}
	for _, r := range sample {
		for i, cell := range r.cells[:min(len(r.cells), len(t.columns))] {
			t.columns[i].values = append(t.columns[i].values, strings.TrimSpace(cell))
		}
	}
	return t, f.assignColumns(t)
}

// guessHeader returns the place of a header whose names are all unknown, or -1.
// CSV has a header as a rule. In TSV it may as well be a record with a broken
// meaning, so either reading gets a warning.
func (f *file) guessHeader(sample []row, delimiter rune) int {
	first := slices.IndexFunc(sample, func(r row) bool { return slices.ContainsFunc(r.cells, resemblesMeaning) })
	if first <= 0 || filled(sample[first].cells) < 2 {
		return -1
	}
	isName := func(cell string) bool {
		return plainKey(cell) == strings.ToLower(strings.ReplaceAll(strings.TrimSpace(cell), "_", ""))
	}
	switch last := sample[first-1]; {
	case filled(last.cells) > 1 && delimiter != '\t':
		return first - 1
	case filled(last.cells) > 1 && first == 1 && count(last.cells, isName) == len(last.cells):
		f.warn("%s:%d: read as a header", f.Path, last.line)
		return 0
	default:
		f.warn("%s:%d: read as a record; if it is a title or a header, remove it or name the columns with --text-key and --meaning-key", f.Path, sample[0].line)
	}
	return -1
}

// usualWidth returns the commonest number of cells in rows that have several, or 1 if most have one.
func usualWidth(sample []row) int {
	votes := map[int]int{}
	width := 1
	for _, r := range sample {
		n := max(filled(r.cells), min(len(r.cells), 2))
		if n == 2 && filled(r.cells) == 1 && parses(r.cells[0]) {
			n = 1 // a bare meaning and a stray tab
		}
		if votes[n]++; votes[n] > votes[width] {
			width = n
		}
	}
	return width
}

func (f *file) assignColumns(t *table) (err error) {
	switch {
	case len(t.columns) == 1:
		t.roles = []role{meaningRole}
	case t.header == 0 && len(t.columns) == 2 && f.options.MeaningKey == "" && f.options.TextKey == "" && f.options.IDKey == "":
		t.roles = []role{textRole, meaningRole}
		if count(t.columns[0].values, parses) > count(t.columns[1].values, parses) {
			slices.Reverse(t.roles)
		}
	default:
		if t.roles, err = assignRoles(t.columns, f.options); err != nil {
			return f.errorf(max(t.header, 1), "%w", err)
		}
		if t.header > 0 {
			f.keys = keysOf(t.columns, t.roles)
		} else if t.roles[0] == fieldRole && !slices.Contains(t.roles, idRole) {
			t.roles[0] = idRole
		}
	}
	return nil
}

func (t *table) record(cells []string, positional bool) (record Record, err error) {
	width := len(t.columns)
	cells = cells[:max(filled(cells), min(len(cells), width))]
	if last := len(cells) - 1; positional && width <= 2 && t.roles[width-1] == meaningRole {
		return Record{Text: strings.Join(cells[:last], "\t"), Meaning: cells[last]}, nil
	}
	if len(cells) > width {
		return record, fmt.Errorf("the row has %d cells but the table has %d columns; quote a cell that holds the delimiter", len(cells), width)
	}
	for i, cell := range cells {
		if key, value := t.columns[i].name, strings.TrimRight(cell, " "); t.roles[i] != fieldRole {
			if err := record.set(t.roles[i], key, cell); err != nil {
				return record, err
			}
		} else if key != "" && value != "" {
			record.Fields = append(record.Fields, Field{key, string(AppendJSON(nil, value))})
		}
	}
	return record, nil
}
