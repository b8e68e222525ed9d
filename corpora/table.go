package corpora

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/internal/jsontext"
)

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
			record.Fields = append(record.Fields, Field{key, string(jsontext.AppendQuote(nil, value))})
		}
	}
	return record, nil
}
