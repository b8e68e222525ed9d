package format

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/base/numeral"
)

// headerIn returns the place of the header among a table's first rows, or -1.
// A header comes before any meaning. It is known if it has a usual name, or one that
// was asked for. A row of other names is a header only if it cannot well be a record:
// it stands just above the first meaning, and the name above that meaning is repeated
// neither beside nor below it, as "jump" would be if it were the first record's program.
func (f *file) headerIn(sample []row) (place int, known bool) {
	isKey := func(cell string) bool {
		key := plainKey(cell)
		return mentions(cell, meaningRole) && !isSentence(cell) || key != "" && !isDigits(key) && (key == plainKey(f.options.MeaningKey) || key == plainKey(f.options.TextKey))
	}
	isUsual := func(cell string) bool {
		r := usualRole(cell)
		if f.takesAnyMeaning() {
			r = roleOfPlural(cell)
		}
		return isKey(cell) || r != fieldRole && !isSentence(cell)
	}
	first := slices.IndexFunc(sample, func(r row) bool { return r.has(isMeaning) })
	if first < 0 {
		first = len(sample)
		// With no meaning to end the search, a record with a usual name in it could pass for the header.
		if i := slices.IndexFunc(sample, func(r row) bool { return count(r.cells, isUsual) > 1 }); i >= 0 {
			first = i + 1
		} else if i := firstWide(sample); i >= 0 {
			first = i + 1
		}
	}
	bare := first < len(sample) && len(sample[first].cells) == 1
	for i, r := range slices.Backward(sample[:first]) {
		width := filled(r.cells)
		if !r.has(resemblesMeaning) && !r.has(hasTab) && (width > 1 && r.has(isUsual) || width == 1 && bare && isKey(r.cells[0])) {
			return i, true
		}
	}
	first = slices.IndexFunc(sample, func(r row) bool { return r.has(resemblesMeaning) })
	if first < 0 && f.takesAnyMeaning() {
		return headerOverTokens(sample), false
	}
	if first < 1 || slices.ContainsFunc(sample[:first-1], func(r row) bool { return filled(r.cells) > 1 }) {
		return -1, false
	}
	names := slices.DeleteFunc(slices.Clone(sample[first-1].cells), func(cell string) bool { return strings.TrimSpace(cell) == "" })
	column := slices.IndexFunc(sample[first].cells, resemblesMeaning)
	name := sample[first-1].cell(column)
	isRepeated := func(r row) bool {
		return slices.Contains(strings.FieldsFunc(r.cell(column), func(c rune) bool { return strings.ContainsRune(" (),", c) }), name)
	}
	if len(names) < 2 || name == "" || count(names, isName) < len(names) ||
		count(names, func(other string) bool { return strings.EqualFold(strings.TrimSpace(other), name) }) > 1 || slices.ContainsFunc(sample[first:], isRepeated) {
		return -1, false
	}
	return first - 1, false
}

// preambleIn returns the number of rows before the records of a table with no header. They are comments, or titles that
// a blank line sets apart. Any other short row may be a text whose prediction is missing, which must keep its place.
func preambleIn(sample []row) int {
	first := slices.IndexFunc(sample, func(r row) bool { return filled(r.cells) > 1 || r.has(resemblesMeaning) })
	if first < 1 || usualWidth(sample[first:]) == 1 {
		return 0
	}
	for n := first; n > 0; n-- {
		above := sample[n-1]
		if above.line+1 < sample[n].line || above.isFence() || len(above.cells) == 1 && strings.HasPrefix(above.cell(0), "# ") {
			return n
		}
	}
	return 0
}

// firstWide returns the place of the first row that has the usual number of cells, which no title has, or -1.
func firstWide(sample []row) int {
	width := usualWidth(sample)
	return slices.IndexFunc(sample, func(r row) bool { return filled(r.cells) >= width })
}

// headerOverTokens returns the place of a header of unknown names in a table whose meanings are tokens, or -1.
// It is the only row of single words, and none of them occurs below it.
func headerOverTokens(sample []row) int {
	i := firstWide(sample)
	if i < 0 || i == len(sample)-1 || len(sample[i].cells) < 2 || !sample[i].hasOnlyNames() {
		return -1
	}
	isName := func(word string) bool {
		return sample[i].has(func(cell string) bool { return strings.TrimSpace(cell) == word })
	}
	for _, r := range sample[i+1:] {
		if r.hasOnlyNames() || r.has(func(cell string) bool { return slices.ContainsFunc(strings.Fields(cell), isName) }) {
			return -1
		}
	}
	return i
}

func isSentence(cell string) bool {
	cell = strings.TrimSpace(cell)
	return strings.TrimRight(cell, ".?!") != cell
}

func isDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// A table is how a file's rows become records.
type table struct {
	columns  []column
	roles    []role
	preamble int      // the number of lines before the first record, if there is no header
	header   int      // its line, or 0
	names    []string // the header's cells
	// positional is set if records go by position, so that a blank line is one.
	positional bool
	// numeric returns the survey of each field that holds numbers, by its key.
	numeric func() map[string]*numeral.Survey
	// boolean returns the keys of the fields that hold truth values.
	boolean func() map[string]bool
	// floatIDs is set if the ids are integers that a data frame has saved as floats.
	floatIDs bool
}

func (f *file) readTable(d dialect) error {
	d = f.withQuoting(d)
	t, err := f.planTable(d)
	if err != nil {
		return err
	}
	if len(t.columns) == 1 && f.reading.layout != "" {
		if err := f.checkDelimiter(d); err != nil {
			return err
		}
	}
	t.positional = t.header == 0 && d.delimiter == '\t' || len(t.columns) == 1
	t.numeric = sync.OnceValue(func() map[string]*numeral.Survey { return f.surveyFields(t, d) })
	t.boolean = sync.OnceValue(func() map[string]bool { return t.booleanFields(f.rows(d)) })
	t.floatIDs = t.hasFloatIDs(f.rows(d))
	blank := 0 // the number of blank lines just read, which are no records if they end the file
	for r, err := range f.rows(d) {
		switch {
		case err != nil:
			return err
		case t.skips(r):
			continue
		case len(t.columns) > 1 && len(r.cells) == 1 && r.isBlank():
			blank++
			continue
		}
		for ; blank > 0; blank-- {
			if err := f.add(r.line-blank, corpora.Record{}); err != nil {
				return err
			}
		}
		record, err := t.record(r.cells)
		if err != nil {
			return f.errorf(r.line, "%w", err)
		}
		if err := f.add(r.line, record); err != nil {
			return err
		}
	}
	return nil
}

func (t *table) skips(r row) bool {
	return r.line <= max(t.header, t.preamble) || len(t.columns) > 1 && r.isFence() || !t.positional && r.isBlank() || t.repeatsHeader(r)
}

func (t *table) repeatsHeader(r row) bool {
	return t.header > 0 && slices.EqualFunc(r.cells, t.names, func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) })
}

func (f *file) planTable(d dialect) (*table, error) {
	sample := firstRows(f.rows(d))
	header, known := f.headerIn(sample)
	t := new(table)
	names := make([]string, usualWidth(sample))
	if header >= 0 {
		if header > 0 {
			f.warn("%s:%d: skipped, as is all above the header on line %d", f.Path, sample[0].line, sample[header].line)
		}
		if !known {
			f.warn("%s:%d: read as a header; if it is a record, add a header above it, such as text and meaning", f.Path, sample[header].line)
		}
		t.header, names, sample = sample[header].line, sample[header].cells, sample[header+1:]
		// R writes no name above the numbers of its rows.
		if len(sample) > 0 && count(sample, func(r row) bool { return filled(r.cells) > len(names) && isDigits(r.cell(0)) }) > len(sample)/2 {
			names = slices.Insert(names, 0, "")
		}
	} else if n := preambleIn(sample); n > 0 {
		f.warn("%s:%d: skipped, as is all above the first record on line %d", f.Path, sample[0].line, sample[n].line)
		t.preamble, sample = sample[n].line-1, sample[n:]
		names = make([]string, usualWidth(sample))
	} else if len(names) > 1 && f.mayBeHeader(sample) {
		f.warn("%s:%d: read as a record; if it is a title or a header, remove it or give its columns' names as the text key and the meaning key", f.Path, sample[0].line)
	}
	for i, name := range names {
		// The first column of a data frame has no name, and holds only the numbers of the rows.
		c := column{name: strings.TrimSpace(name)}
		for _, r := range sample {
			c.values = append(c.values, r.cell(i))
		}
		if c.name == "" && (i > 0 || header < 0 || count(c.values, isDigits) < len(sample)) {
			c.name = strconv.Itoa(i + 1)
		}
		t.columns = append(t.columns, c)
	}
	t.names = names
	return t, f.assignColumns(t, d)
}

// takesAnyMeaning reports whether the notation that was asked for has no look by which to find its column.
func (f *file) takesAnyMeaning() bool { return f.notation != nil && f.notation.Opens == nil }

// mayBeHeader reports whether the first row, which is read as a record, is unlike one.
func (f *file) mayBeHeader(sample []row) bool {
	if !f.takesAnyMeaning() {
		return !sample[0].has(resemblesMeaning)
	}
	return sample[0].hasOnlyNames() && count(sample, row.hasOnlyNames) == 1 || filled(sample[0].cells) < usualWidth(sample)
}

// usualWidth returns the commonest number of cells in rows that have several, or 1 if most have one.
func usualWidth(sample []row) int {
	votes := map[int]int{}
	width := 1
	for _, r := range sample {
		n := max(filled(r.cells), min(len(r.cells), 2))
		if n == 2 && filled(r.cells) == 1 && isMeaning(r.cells[0]) {
			n = 1 // a bare meaning and a stray tab
		}
		if votes[n]++; votes[n] > votes[width] {
			width = n
		}
	}
	return width
}

func (f *file) assignColumns(t *table, d dialect) (err error) {
	hasOptions := f.options.MeaningKey != "" || f.options.TextKey != "" || f.options.IDKey != ""
	switch {
	case len(t.columns) == 1 && !hasOptions:
		t.roles = []role{meaningRole}
	case t.header == 0 && len(t.columns) == 2 && !hasOptions:
		t.roles = []role{textRole, meaningRole}
		if !f.takesAnyMeaning() && count(t.columns[0].values, isMeaning) > count(t.columns[1].values, isMeaning) {
			slices.Reverse(t.roles)
		}
		text := slices.Index(t.roles, textRole)
		if c := t.columns[text]; c.hasPMBIDs() || d.delimiter != '\t' && count(c.values, isID) == len(c.values) {
			t.roles[text] = idRole
		}
	default:
		if t.roles, err = f.assignRoles(t.columns, t.header > 0); err != nil {
			return f.errorf(max(t.header, 1), "%w", err)
		}
		f.keys = keysOf(t.columns, t.roles)
		if t.header == 0 && t.roles[0] == fieldRole && !slices.Contains(t.roles, idRole) && t.columns[0].mayBeIDs() {
			t.roles[0] = idRole
		}
	}
	return nil
}

func (t *table) record(cells []string) (record corpora.Record, err error) {
	width := len(t.columns)
	cells = cells[:max(filled(cells), min(len(cells), width))]
	if last := len(cells) - 1; t.positional && width <= 2 && t.roles[width-1] == meaningRole {
		record.Meaning = cells[last]
		if t.roles[0] == idRole {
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
		if key, value := t.columns[i].name, strings.TrimRight(cell, " "); t.roles[i] != fieldRole {
			if err := setPart(&record, t.roles[i], key, cell); err != nil {
				return record, err
			}
		} else if key != "" && !t.isMissing(key, value) {
			record.Fields = append(record.Fields, corpora.Field{Key: key, JSON: t.fieldJSON(key, value)})
		}
	}
	if t.floatIDs {
		record.ID = strings.TrimSuffix(record.ID, ".0")
	}
	return record, nil
}
