package calls

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/graft/graft/lang/tree"
)

// constants gives the name of each constant of JSON or Python, and inPython is its inverse.
var (
	constants = map[string]string{"true": "true", "false": "false", "null": "null", "True": "true", "False": "false", "None": "null"}
	inPython  = map[string]string{"true": "True", "false": "False", "null": "None"}
)

// stringOf returns the atom for a string. Its name is its text, but has quotes around
// that if it would be the name of something else, because rules see only the names.
func stringOf(text string) tree.Term {
	t := tree.Term{Name: text, Quoted: true}
	if plain, ok := textOf(&t); !ok || plain != text {
		t.Name = `"` + text + `"`
	}
	return t
}

// textOf undoes [stringOf], and reports whether t is a string.
func textOf(t *tree.Term) (text string, ok bool) {
	name := t.Name
	if len(name) > 1 && name[0] == '"' && name[len(name)-1] == '"' {
		return name[1 : len(name)-1], t.Kind == tree.Name
	}
	isVariable := strings.HasPrefix(name, variableMark) && isIdentifier(name[1:])
	return name, t.Kind == tree.Name && inPython[name] == "" && !isVariable && !isVast(name)
}

// isVast reports whether a numeral is a whole number that 64 bits cannot hold. Its atom is a name, which keeps every digit.
func isVast(numeral string) bool {
	return len(numeral) > 18 && !strings.Contains(numeral, ".") && tree.IsNumeral(numeral) && tree.Atom(numeral).Kind == tree.Name
}

// numberOf returns the atom for a numeral, in the shortest spelling, so that 2.50 and 25e-1 are both 2.5. It is still not 2.
func numberOf(numeral string) (t tree.Term, ok bool) {
	digits := strings.TrimLeft(numeral, "+-")
	if digits == "" || digits[0] > '9' {
		return t, false
	}
	if isVast(numeral) {
		return tree.Term{Name: numeral}, true
	}
	if !strings.ContainsAny(digits, ".eE") {
		// Neither language allows 007.
		n, err := strconv.ParseInt(numeral, 0, 64)
		return tree.Term{Kind: tree.Number, Name: strconv.FormatInt(n, 10)}, err == nil && (n == 0 || digits[0] != '0' || digits[1] > '9')
	}
	x, err := strconv.ParseFloat(numeral, 64)
	format := byte('f')
	if x != 0 && (math.Abs(x) < 1e-6 || math.Abs(x) >= 1e21) {
		format = 'e'
	}
	numeral = strconv.FormatFloat(x, format, -1, 64)
	if !strings.ContainsAny(numeral, ".e") {
		numeral += ".0"
	}
	return tree.Term{Kind: tree.Number, Name: numeral}, err == nil
}

// isIdentifier reports whether a name is like get_time or math.gcd.
func isIdentifier(name string) bool {
	for i, r := range name {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || r != '.' && !unicode.IsDigit(r) && !unicode.IsMark(r)) {
			return false
		}
	}
	return name != ""
}
