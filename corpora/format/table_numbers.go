package format

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/graft/graft/internal/base/jsontext"
	"github.com/graft/graft/internal/base/numeral"
	"github.com/graft/graft/internal/base/pattern"
)

// isMissing reports whether a cell is empty, or has a mark such as R's NA in a column of numbers or truth values.
func (t *table) isMissing(key, cell string) bool {
	return cell == "" || numeral.MarksMissing(cell) && (t.numeric()[key] != nil || t.boolean()[key])
}

// fieldJSON returns the value of a cell: a number or a truth value in a column of such, and otherwise a string.
func (t *table) fieldJSON(key, cell string) string {
	if isTruthValue(cell) && t.boolean()[key] {
		return strings.ToLower(cell)
	}
	if numeral.Resembles(cell) {
		if survey := t.numeric()[key]; survey != nil {
			plain, _ := survey.Plain(cell)
			return plain
		}
	}
	return string(jsontext.AppendQuote(make([]byte, 0, 128), cell))
}

// surveyFields reads the whole table, and finds the fields that are mostly numerals. One with 007 in it
// holds codes, and stays text. So does one with a numeral that can be read in two ways, which gets a warning.
func (f *file) surveyFields(t *table, d dialect) map[string]*numeral.Survey {
	unclear := map[string]row{} // the first such numeral of each field, as a row of one cell
	surveys := map[string]*numeral.Survey{}
	for _, c := range t.columns {
		surveys[c.name] = &numeral.Survey{DecimalComma: d.delimiter == ';'}
	}
	for r, err := range f.rows(d) {
		if err != nil || t.skips(r) {
			continue
		}
		for i, cell := range r.cells[:min(len(r.cells), len(t.columns))] {
			if t.roles[i] != fieldRole {
				continue
			}
			key, cell := t.columns[i].name, strings.TrimRight(cell, " ")
			surveys[key].Add(cell)
			if _, ok := surveys[key].Plain(cell); !ok && unclear[key].line == 0 {
				unclear[key] = row{r.line, []string{cell}}
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(unclear)) {
		if r, s := unclear[key], surveys[key]; s.IsNumeric() && !s.IsClear() {
			f.warn("%s:%d: the column %q is kept as text, since %s is not a plain numeral such as 1234.5", f.Path, r.line, key, r.cells[0])
		}
	}
	maps.DeleteFunc(surveys, func(_ string, s *numeral.Survey) bool { return !s.IsNumeric() || !s.IsClear() })
	return surveys
}

func isTruthValue(cell string) bool {
	return strings.EqualFold(cell, "true") || strings.EqualFold(cell, "false")
}

// booleanFields reads the whole table, and finds the fields that have truth values, such as True or FALSE, and nothing else.
func (t *table) booleanFields(rows iter.Seq2[row, error]) map[string]bool {
	fields := map[string]bool{}
	for r, err := range rows {
		if err != nil || t.skips(r) {
			continue
		}
		for i, c := range t.columns {
			cell := strings.TrimSpace(r.cell(i))
			if cell != "" && !numeral.MarksMissing(cell) {
				soFar, seen := fields[c.name]
				fields[c.name] = isTruthValue(cell) && (soFar || !seen)
			}
		}
	}
	return fields
}

// isWholeFloat reports whether a numeral is like 7.0. One missing value makes pandas turn a column of integers into these.
var isWholeFloat = pattern.Matcher(`^-?[0-9]+\.0$`)

// hasFloatIDs reports whether every id is like 7.0. Beside 7.1, that id is the number of a section, and must stay as it is.
func (t *table) hasFloatIDs(rows iter.Seq2[row, error]) bool {
	column := slices.Index(t.roles, idRole)
	if column < 0 {
		return false
	}
	for r, err := range rows {
		if err == nil && !t.skips(r) && r.cell(column) != "" && !isWholeFloat(r.cell(column)) {
			return false
		}
	}
	return true
}
