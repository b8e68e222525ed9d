package separated

import (
	"strings"

	"github.com/graft/graft/internal/base/pattern"
)

// guard goes before a CSV cell that a spreadsheet would otherwise run as a formula.
const guard = '\''

// unguard returns the text of a cell that was read from a CSV file, without the
// apostrophe that [CSV] puts before a formula. Any other apostrophe, as in 'tis,
// is part of the text. Cells of TSV have no guard.
func unguard(cell string) string {
	if cell != "" && cell[0] == guard && needsGuard(cell[1:]) {
		return cell[1:]
	}
	return cell
}

// needsGuard reports whether text, after any blanks and apostrophes, is a formula. A number or a lone sign is not.
// Apostrophes are skipped so that text which only looks guarded gets a guard of its own, and unguard can always
// remove exactly one.
func needsGuard[T string | []byte](text T) bool {
	for i := range len(text) {
		switch text[i] {
		case guard, ' ', '\t', '\r', '\n':
		case '=', '@':
			return i+1 < len(text)
		case '+', '-':
			return i+1 < len(text) && !isNumber(string(text[i+1:]))
		default:
			return false
		}
	}
	return false
}

// isNumber reports whether text is an unsigned decimal number. Integers, which
// are the most common, are spared the regular expression.
func isNumber(text string) bool {
	return strings.Trim(text, "0123456789") == "" || isDecimal(text)
}

var isDecimal = pattern.Matcher(`^(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
