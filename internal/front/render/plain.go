package render

import (
	"math"
	"strconv"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// A Cell is one entry of a [Plain] table. The zero Cell is empty.
type Cell struct {
	text string
	kind Kind
}

// Text returns a cell of text.
func Text(s string) Cell { return Cell{s, Words} }

// Int returns a cell that holds an integer.
func Int[N ~int | ~int64](n N) Cell { return Cell{strconv.FormatInt(int64(n), 10), Number} }

// Float returns a cell that holds f to so many decimal places.
// It is empty unless f is finite.
func Float(f float64, places int) Cell {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return Cell{}
	}
	return Cell{strconv.FormatFloat(f, 'f', places, 64), Number}
}

// A Plain is a [Table] built row by row.
type Plain struct {
	columns []string
	rows    [][]Cell
}

// NewPlain returns a table with no rows.
func NewPlain(columns ...string) *Plain { return &Plain{columns: columns} }

// Add appends a row, which has a cell for each column.
func (p *Plain) Add(row ...Cell) { p.rows = append(p.rows, row) }

// Columns returns the names of the columns.
func (p *Plain) Columns() []string { return p.columns }

// Len returns the number of rows.
func (p *Plain) Len() int { return len(p.rows) }

// AppendCell appends a cell's text to buf.
func (p *Plain) AppendCell(buf []byte, row, column int) ([]byte, Kind) {
	cell := p.rows[row][column]
	return append(buf, cell.text...), cell.kind
}

// headerOf returns a table whose one row is the names of t's columns.
func headerOf(t Table) Table {
	var names []Cell
	for _, name := range t.Columns() {
		names = append(names, Text(name))
	}
	return &Plain{t.Columns(), [][]Cell{names}}
}

// Count returns a number and its noun, as in "1 row" and "2,500 rows".
func Count(n int, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, "")
}
