package funql

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/graft/graft/lang/tree"
)

// Append appends a program spelled in a style. The zero style is Prolog's: cityid('new york', ny).
func Append(buf []byte, s *tree.Style, t *tree.Term) []byte {
	if s.Unbracketed && joinsGoals(t) {
		return appendArgs(buf, s, t)
	}
	return appendTerm(buf, s, t, "")
}

func joinsGoals(t *tree.Term) bool {
	return len(t.Args) > 1 && (t.Name == conjunction || t.Name == disjunction)
}

func appendTerm(buf []byte, s *tree.Style, t *tree.Term, parent string) []byte {
	name := t.Name
	open := cmp.Or(s.Open, "(")
	switch {
	case t.Kind == tree.Number, t.Variable:
		return append(buf, name...)
	case t.Kind == tree.Name:
		return appendName(buf, s, t, parent)
	case name == negation && len(t.Args) == 1:
		return appendTerm(append(buf, cmp.Or(s.Not, negation+" ")...), s, t.Args[0], "")
	case name == conjunction && len(t.Args) > 0, joinsGoals(t):
		open = strings.TrimLeft(open, " ")
	case !isWord(name):
		buf = appendQuoted(buf, s, name)
	default:
		buf = append(buf, name...)
	}
	if len(t.Args) == 0 {
		return append(buf, cmp.Or(s.Empty, "()")...)
	}
	buf = appendArgs(append(buf, open...), s, t)
	return append(buf, cmp.Or(s.Close, ")")...)
}

// appendArgs appends the arguments of a term, with the marks between them.
func appendArgs(buf []byte, s *tree.Style, t *tree.Term) []byte {
	separator := ""
	for _, arg := range t.Args {
		buf = append(buf, separator...)
		if t.Name == disjunction && joinsGoals(t) && arg.Name == conjunction && joinsGoals(arg) {
			buf = appendArgs(buf, s, arg)
		} else {
			buf = appendTerm(buf, s, arg, t.Name)
		}
		separator = cmp.Or(s.Comma, ", ")
		if arg.Kind != tree.Compound {
			separator = cmp.Or(s.NameComma, separator)
		}
		if t.Name == disjunction {
			separator = strings.Replace(separator, conjunction, disjunction, 1)
		}
	}
	return buf
}

func appendName(buf []byte, s *tree.Style, t *tree.Term, parent string) []byte {
	if text, ok := stringIn(t.Name); ok {
		return appendQuoted(buf, s, text)
	}
	if t.Quoted && isPrologVariable(t.Name) || quotes(s, t.Name, parent) {
		return appendQuoted(buf, s, t.Name)
	}
	return append(buf, t.Name...)
}

// quotes reports whether a name is quoted as an argument of parent.
func quotes(s *tree.Style, name, parent string) bool {
	_, bare := slices.BinarySearch(s.Bare, name)
	switch {
	case bare:
		return false
	case isPlain(name):
		_, quoting := slices.BinarySearch(s.Quoting, parent)
		return quoting && !isPrologVariable(name)
	case s.Variables && IsVariable(name), s.Capitals && isCapitalized(name):
		return false
	case s.Loose:
		return !readsBackBare(name, parent != "")
	}
	return true
}

// readsBackBare reports whether a name is read as itself without quotes.
// Only an argument may be several words.
func readsBackBare(name string, isArgument bool) bool {
	if isNumber(name) || isForeign(name) || !isArgument && !isWord(name) {
		return false
	}
	for word := range strings.SplitSeq(name, " ") {
		if !isWord(word) {
			return false
		}
	}
	return true
}

func appendQuoted(buf []byte, s *tree.Style, name string) []byte {
	opening, closing := quotesOf(cmp.Or(s.Quote, "'"))
	buf = append(buf, opening...)
	if s.Padded && name != "" {
		buf = append(buf, ' ')
	}
	for i := range len(name) {
		c := name[i]
		switch {
		case c == '\n':
			buf = append(buf, `\n`...)
		case c == '\r':
			buf = append(buf, `\r`...)
		case c == '\t':
			buf = append(buf, `\t`...)
		case s.Apostrophes && strings.HasPrefix(name[i:], closing) && followsApostrophe(name[i+len(closing):]+closing, closing):
			buf = append(buf, c)
		case c == '\\', c == closing[0] && strings.HasPrefix(name[i:], closing), c == ' ' && i == 0:
			buf = append(buf, '\\', c)
		default:
			buf = append(buf, c)
		}
	}
	if s.Padded && name != "" {
		buf = append(buf, ' ')
	}
	return append(buf, closing...)
}

// isCapitalized reports whether a name is one word such as State, which Prolog takes for a variable.
func isCapitalized(name string) bool {
	return name != "" && 'A' <= name[0] && name[0] <= 'Z' && isPlain("_"+name)
}

// isPlain reports whether a name needs no quotes: it is a word in lower case, the constant _ or a code such as 007 or 2.50.
func isPlain(name string) bool {
	for i, r := range name {
		switch {
		case 'a' <= r && r <= 'z', r == '_':
		case unicode.IsLetter(r) && (i > 0 || !unicode.IsUpper(r)):
		case i > 0 && (unicode.IsDigit(r) || unicode.IsMark(r)):
		default:
			return isCode(name)
		}
	}
	return name != ""
}

// isWord reports whether s, unquoted, is read as one word.
func isWord(s string) bool {
	for i, r := range s {
		if 'a' <= r && r <= 'z' || r == '_' {
			continue
		}
		if r == '(' || r == ')' || r == ',' || r == ';' || unicode.IsSpace(r) {
			return false
		}
		opening, _ := quotesOf(s)
		if i == 0 && opening != "" {
			return false
		}
	}
	return s != "" && !strings.HasPrefix(s, negation) && !isForeign(s)
}
