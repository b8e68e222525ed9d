package rulefile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/internal/base/numeral"
	"github.com/graft/graft/internal/base/separated"
	"github.com/graft/graft/internal/base/textfile"
)

// ReadTable returns the rows of a CSV file, if its name says that it is one,
// and otherwise of a TSV file. It skips empty rows. With header set it also
// skips the first row that has all the columns, and any title above that.
func ReadTable(path string, arity int, header bool) (engine.Input, error) {
	text, err := textfile.ReadFile(path)
	if err != nil {
		return nil, err
	}
	f := tableFile{path: path, text: text, arity: arity, header: header}
	read := f.readTSV
	if textfile.Extension(path) == ".csv" {
		read = f.readCSV
	}
	t, err := read()
	if err != nil {
		return nil, err
	}
	return t.facts, nil
}

// A tableFile is the text of a file, with the arity and the header option that its .input directive gives.
type tableFile struct {
	path, text string
	arity      int
	header     bool
}

// A table is the result of reading a file in one dialect.
type table struct {
	tableFile
	separated.Dialect
	columns [][]string
	// lines has the line of each row, and headerLine that of the header, or 0.
	lines      []int
	headerLine int
}

// readTSV reads tab-separated cells, which may be quoted as in CSV. If the file's quotes do not follow those
// rules, as in a list of tokens, it takes them as ordinary characters.
func (f tableFile) readTSV() (*table, error) {
	t, err := f.read(separated.Dialect{Separator: '\t', Quote: `""`})
	if err == nil {
		return t, nil
	}
	at := strings.Index(f.text, `\"`)
	if at >= 0 && strings.HasPrefix(f.text, `"`) {
		return nil, fmt.Errorf(`%s:%d: a quote inside quotes is written "", not \"; in R, give write.table qmethod = "double"`,
			f.path, textfile.LineAt(f.text, at))
	}
	return f.read(separated.Dialect{Separator: '\t'})
}

// readCSV reads cells that are separated by commas or by semicolons, whichever gives the right number of columns.
func (f tableFile) readCSV() (*table, error) {
	t, err := f.read(separated.Dialect{Separator: ',', Quote: `""`})
	if f.arity > 1 && strings.Contains(f.text, ";") {
		other, failure := f.read(separated.Dialect{Separator: ';', Quote: `""`})
		switch {
		case failure == nil && (err != nil || other.headerLine < t.headerLine || other.commasAreDecimal()):
			t, err = other, nil
		case err != nil && strings.Count(f.text, ";") > strings.Count(f.text, ","):
			err = failure
		}
	}
	return t, err
}

// commasAreDecimal reports whether every cell that has a comma looks like a number.
func (t *table) commasAreDecimal() bool {
	return !slices.ContainsFunc(slices.Concat(t.columns...), func(cell string) bool {
		return strings.Contains(cell, ",") && !numeral.Resembles(cell)
	})
}

func (f tableFile) read(d separated.Dialect) (*table, error) {
	t := &table{tableFile: f, Dialect: d, columns: make([][]string, f.arity)}
	text := textfile.NewText(f.path, nil)
	if err := text.Add(f.text); err != nil {
		return nil, err
	}
	var title error // why the first row was not the header
	for r, err := range d.Rows(text) {
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", f.path, r.Line, err)
		}
		wantsHeader := f.header && t.headerLine == 0
		width := filled(r)
		switch {
		case width == 0:
		case wantsHeader && width == 1 && f.arity > 1:
			title = cmp.Or(title, f.misfit(r))
		case len(r.Cells) < f.arity || width > f.arity:
			return nil, f.misfit(r)
		case wantsHeader:
			t.headerLine = r.Line
			title = nil
		default:
			for c := range t.columns {
				t.columns[c] = append(t.columns[c], r.Cells[c])
			}
			t.lines = append(t.lines, r.Line)
		}
	}
	return t, title
}

// filled counts the cells up to the last that is not empty. A row that is just "" has one.
func filled(r separated.Row) int {
	n := len(r.Cells)
	if n == 1 && strings.Contains(r.Written, `"`) {
		return 1
	}
	for n > 0 && r.Cells[n-1] == "" {
		n--
	}
	return n
}

// misfit returns the error for a row with the wrong number of cells.
func (f tableFile) misfit(r separated.Row) error {
	if len(r.Cells) == 1 && strings.ContainsAny(r.Cells[0], "\t,;") {
		return fmt.Errorf("%s:%d: this row has 1 field, not %d; fields are separated by commas or semicolons in a .csv file, and by tabs in any other",
			f.path, r.Line, f.arity)
	}
	return fmt.Errorf("%s:%d: this row has %d fields, not %d", f.path, r.Line, max(filled(r), min(len(r.Cells), f.arity-1)), f.arity)
}

// facts is an [engine.Input]. It returns the table's values row by row. Numerals become numbers, except in the
// columns for which asText is true.
func (t *table) facts(pool *value.Pool, asText func(column int) bool) ([]value.Value, error) {
	values := make([]value.Value, t.arity*len(t.lines))
	for c, cells := range t.columns {
		survey := numeral.Survey{DecimalComma: t.Separator == ';'}
		valueOf := (*value.Pool).Symbol
		if !asText(c) {
			valueOf = numberOrSymbol
			for _, cell := range cells {
				survey.Add(cell)
			}
		}
		for i, cell := range cells {
			at := i*t.arity + c
			if i > 0 && cell == cells[i-1] {
				values[at] = values[at-t.arity]
				continue
			}
			plain, ok := cell, true
			if survey.IsNumeric() {
				plain, ok = survey.Plain(cell)
			}
			if !ok {
				return nil, fmt.Errorf("%s:%d: %q is in a column of numbers, and its value is unclear; "+
					"write numbers as 1200 or 0.5, with nothing between the thousands", t.path, t.lines[i], cell)
			}
			values[at] = valueOf(pool, plain)
		}
	}
	return values, nil
}

// numberOrSymbol returns a number for a plain numeral, unless it is too large to hold.
func numberOrSymbol(pool *value.Pool, cell string) value.Value {
	switch {
	case !numeral.IsPlain(cell):
	case strings.ContainsAny(cell, ".eE"):
		if f, err := strconv.ParseFloat(cell, 64); err == nil {
			return pool.Float(f)
		}
	default:
		if n, err := strconv.ParseInt(cell, 10, 64); err == nil {
			return pool.Int(n)
		}
	}
	return pool.Symbol(cell)
}
