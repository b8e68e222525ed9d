// Package numeral recognises the numbers in the cells of a table, where nothing but their spelling marks them.
package numeral

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/graft/graft/internal/base/pattern"
)

// IsPlain reports whether cell is a number as JSON spells it. A cell such as 007 is not, and so remains a name.
func IsPlain(cell string) bool {
	isDigit := func(c byte) bool { return '0' <= c && c <= '9' }
	return cell != "" && (cell[0] == '-' || isDigit(cell[0])) && isDigit(cell[len(cell)-1]) && json.Valid([]byte(cell))
}

// Resembles reports whether cell is a number in some common spelling, such as 1 200, 0,5 or −2.
func Resembles(cell string) bool {
	if cell == "" || cell[len(cell)-1] < '0' || cell[len(cell)-1] > '9' {
		return false
	}
	return IsPlain(cell) || anySpelling().MatchString(cell)
}

var (
	anySpelling = pattern.Lazy(`^[-−]?(\d+([.,' \x{a0}\x{202f}]\d{3})*([.,]\d+)?|[.,]\d+)([eE][-+]?\d+)?$`)
	dotted      = pattern.Lazy(`^[-−]?[1-9]\d{0,2}\.\d{3}$`)
	missing     = []string{"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "None", "null", "NULL"}
)

// MarksMissing reports whether a cell is what some program writes for a missing value, such as NA.
func MarksMissing(cell string) bool { return slices.Contains(missing, cell) }

// A Survey finds out, a cell at a time, whether a column holds numbers.
type Survey struct {
	// DecimalComma is set if the file may come from a country where a half is 0,5 and 1.200 is over a thousand.
	DecimalComma bool

	numbers, others int
	// Some cell is like 1.200, like 1.2, or like 1,200,5 or 007.
	dotted, pointed, odd bool
}

// Add takes note of a cell.
func (s *Survey) Add(cell string) {
	if !Resembles(cell) {
		if cell != "" && cell != "-" && !MarksMissing(cell) {
			s.others++
		}
		return
	}
	s.numbers++
	if s.DecimalComma && strings.Contains(cell, ".") {
		isDotted := dotted().MatchString(cell)
		s.dotted = s.dotted || isDotted
		s.pointed = s.pointed || !isDotted && IsPlain(cell)
	}
	plain, _ := s.respell(cell)
	s.odd = s.odd || !IsPlain(plain)
}

// IsNumeric reports whether most cells are numerals, leaving aside marks of a missing value such as NA.
func (s *Survey) IsNumeric() bool { return s.numbers > s.others }

// IsClear reports whether each numeral is just one number, and none is a code such as 007.
func (s *Survey) IsClear() bool { return !s.odd && !s.dotsMayGroup() }

func (s *Survey) dotsMayGroup() bool { return s.dotted && !s.pointed }

// Plain returns a cell in its plain spelling, once all have been added. It reports false if the cell could be either of two numbers.
func (s *Survey) Plain(cell string) (plain string, ok bool) {
	if s.dotsMayGroup() && dotted().MatchString(cell) {
		return "", false
	}
	return s.respell(cell)
}

func (s *Survey) respell(cell string) (plain string, ok bool) {
	if IsPlain(cell) || !Resembles(cell) {
		return cell, true
	}
	if s.DecimalComma {
		cell = strings.Replace(cell, ",", ".", 1)
	}
	if strings.ContainsAny(cell, ",' \u00a0\u202f") || strings.Count(cell, ".") > 1 {
		return "", false
	}
	digits := strings.TrimLeft(cell, "-−")
	plain = digits
	if digits[0] == '.' {
		plain = "0" + digits
	}
	if digits != cell {
		plain = "-" + plain
	}
	return plain, true
}
