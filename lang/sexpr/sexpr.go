// Package sexpr reads and writes S-expressions: the lambda calculus of ATIS and
// GeoQuery, Overnight's programs, PIZZA's orders and SMCalFlow's Lispress.
//
// The list (f a b) is the term f(a, b). A list that does not start with an atom
// has the empty name for its functor. A string is an atom whose name has the quotes.
// Lispress's prefixes are functors: #(T x) is '#'(T(x)), ^(T) e is '^'(T(), e), and ^T e is '^T'(e).
package sexpr

import (
	"iter"
	"slices"
	"strings"

	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/lang/internal/brackets"
	"github.com/graft/graft/lang/internal/syntax"
	"github.com/graft/graft/lang/tree"
)

// roots is the functor of a meaning that is several lists, as an order of two things is in PIZZA. No atom can be spelled like it.
const roots = "several roots"

var (
	reader = brackets.NewReader(brackets.Dialect{Open: "(", Close: ")", Strings: true, Atom: atom, Combine: applyPrefixes, Roots: roots})
	usual  = tree.Style{Open: "(", Close: ")"}
)

// Parse reads one expression. With an error, it returns the part before the fault, or nil.
func Parse(src string) (*tree.Term, error) {
	t, err := reader.Parse(src)
	if t != nil && (strings.Contains(src, "$") || strings.Contains(src, "lambda") || strings.Contains(src, "let")) {
		markVariables(t)
	}
	return t, err
}

func atom(text string) tree.Term {
	t := tree.Atom(text)
	t.Quoted = strings.HasPrefix(text, `"`)
	return t
}

// DetectStyle returns the spacing of most of the programs.
func DetectStyle(programs iter.Seq[string]) tree.Style { return reader.DetectStyle(programs) }

// operands returns how many of the items that follow an atom belong to it as a prefix.
func operands(atom string, following []*tree.Term) int {
	switch {
	case len(following) == 0 || atom == "":
		return 0
	case atom == "#" && following[0].Kind == tree.Compound, len(atom) > 1 && atom[0] == '^':
		return 1
	case atom == "^" && following[0].Kind == tree.Compound && len(following) > 1:
		return 2
	}
	return 0
}

// applyPrefixes makes each prefix the functor of its operands. It works from the
// right, because an operand may have a prefix of its own.
func applyPrefixes(items []*tree.Term) []*tree.Term {
	done := len(items) // where the items that have been dealt with start
	for _, item := range slices.Backward(items) {
		if item.Kind == tree.Name && item.Name == "^" && len(items[done:]) > 1 && isTypeName(items[done]) {
			item.Name += items[done].Name // ^ T e is ^T e
			done++
		}
		n := operands(item.Name, items[done:])
		if n > 0 && item.Kind == tree.Name {
			item.Kind = tree.Compound
			item.Args = slices.Clone(items[done : done+n])
			done += n
		}
		done--
		items[done] = item
	}
	return items[done:]
}

// isTypeName tells the type in (^ Event e) from the base of the power (^ x 2).
func isTypeName(t *tree.Term) bool {
	return t.Kind == tree.Name && len(t.Name) > 1 && 'A' <= t.Name[0] && t.Name[0] <= 'Z'
}

func isPrefixed(t *tree.Term) bool { return len(t.Args) > 0 && operands(t.Name, t.Args) == len(t.Args) }

// Append appends an expression spaced in a style. The zero style is Lisp's: (f a (g b)).
func Append(buf []byte, s *tree.Style, t *tree.Term) []byte {
	switch {
	case t.Kind != tree.Compound:
		return append(buf, t.Name...)
	case t.Name == roots && len(t.Args) > 0:
		return syntax.AppendArgs(buf, s, t, " ", Append)
	case !isPrefixed(t):
		return brackets.AppendList(buf, s, &usual, t, Append)
	}
	buf = append(buf, t.Name...)
	if len(t.Name) > 1 || s.Open == "( " || isPrefixed(t.Args[0]) {
		buf = append(buf, ' ')
	}
	return syntax.AppendArgs(buf, s, t, " ", Append)
}

// IsVariable reports whether an atom is like $0, $v1 or $0:e, or like Lispress's x0.
func IsVariable(name string) bool {
	return len(name) > 1 && (name[0] == '$' || name[0] == 'x' && strings.Trim(name[1:], "0123456789") == "")
}

var (
	// penman matches the start of a PENMAN graph: a variable and a slash.
	penman = pattern.Lazy(`^\(\s*[^\s()/]+(\s+/|/\s|/[^\s()]+\s+:)`)
	// prose matches a remark in brackets, or a sentence that starts with one, as in "(a) Which state?".
	prose = pattern.Lazy(`^\(\p{Lu}?[\p{Ll}\pN\s.,;'’!?-]*\)$|^\([^()]*\)\s*[^\s()]`)
)

// Opens reports whether text starts like an expression. It is stricter than the grammar, which accepts any lone word.
func Opens(text string) bool {
	if strings.HasPrefix(text, "^") || strings.HasPrefix(text, "#(") {
		return strings.HasSuffix(text, ")")
	}
	if !strings.HasPrefix(text, "(") || penman().MatchString(text) {
		return false
	}
	return strings.HasPrefix(text, "( ") || !prose().MatchString(text)
}
