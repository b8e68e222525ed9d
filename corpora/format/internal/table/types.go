package table

import (
	"strings"

	"github.com/graft/graft/corpora/format/internal/look"
	"github.com/graft/graft/corpora/format/internal/schema"
	"github.com/graft/graft/internal/base/jsontext"
	"github.com/graft/graft/internal/base/numeral"
)

// A columnType is what all the cells of a column show.
type columnType struct {
	// numbers is nil unless the column holds numbers.
	numbers *numeral.Survey
	// A column holds truth values if it has some, such as True or FALSE, and nothing else.
	someTruths, notTruths bool
	// notWholeFloats is set if a cell is unlike 7.0. Beside 7.1, the id 7.0 is the number of a section, and stays as it is.
	notWholeFloats bool
}

func (c columnType) holdsTruths() bool { return c.someTruths && !c.notTruths }

func isTruthValue(cell string) bool {
	return strings.EqualFold(cell, "true") || strings.EqualFold(cell, "false")
}

// isMissing reports whether a cell is empty, or has a mark such as R's NA in a column of numbers or truth values.
func (t *table) isMissing(i int, cell string) bool {
	return cell == "" || numeral.MarksMissing(cell) && (t.types()[i].numbers != nil || t.types()[i].holdsTruths())
}

// fieldJSON returns the value of a cell in column i: a number or a truth value in a column of such, and otherwise a string.
func (t *table) fieldJSON(i int, cell string) string {
	switch {
	case isTruthValue(cell) && t.types()[i].holdsTruths():
		return strings.ToLower(cell)
	case numeral.Resembles(cell) && t.types()[i].numbers != nil:
		plain, _ := t.types()[i].numbers.Plain(cell)
		return plain
	}
	return string(jsontext.AppendQuote(make([]byte, 0, 128), cell))
}

// surveyColumns finds the types of the fields and the ids. A field holds numbers if most of its cells are numerals. One with
// 007 in it holds codes, and stays text. So does one with a numeral that can be read in two ways, which gets a warning.
func (f file) surveyColumns(t *table, d dialect) []columnType {
	types := make([]columnType, len(t.columns))
	unclear := make([]row, len(t.columns)) // the first row with such a numeral
	for i := range types {
		types[i].numbers = &numeral.Survey{DecimalComma: d.Separator == ';'}
	}
	for r, err := range f.rows(d) {
		if err != nil || t.skips(r) {
			continue
		}
		for i := range types {
			c := &types[i]
			cell := r.cell(i)
			switch {
			case cell == "":
			case t.roles[i] == schema.ID:
				c.notWholeFloats = c.notWholeFloats || !look.IsWholeFloat(cell)
			case t.roles[i] == schema.Field && !numeral.MarksMissing(cell):
				c.someTruths = c.someTruths || isTruthValue(cell)
				c.notTruths = c.notTruths || !isTruthValue(cell)
				c.numbers.Add(cell)
				_, ok := c.numbers.Plain(cell)
				if !ok && unclear[i].Line == 0 {
					unclear[i] = r
				}
			}
		}
	}
	for i, c := range types {
		if c.numbers.IsNumeric() && !c.numbers.IsClear() && unclear[i].Line > 0 {
			f.Warn("%s:%d: the column %q is kept as text, since %s is not a plain numeral such as 1234.5",
				f.Path, unclear[i].Line, t.columns[i].Name, unclear[i].cell(i))
		}
		if !c.numbers.IsNumeric() || !c.numbers.IsClear() {
			types[i].numbers = nil
		}
	}
	return types
}
