// Package tree has the shape that every tree notation is read into.
package tree

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

// The limits on a meaning, far above any real one. Each notation's lexer
// enforces them, because participle recurses without any.
const (
	MaxDepth = 1_000
	MaxNodes = 100_000
)

// A Term is a program or a part of one. Its nodes are numbered in preorder from 0.
type Term struct {
	Kind Kind
	// Variable is set if the Name could be changed throughout the program with no change
	// of meaning. Quoted is set if it was written in quotes. Only a parser sets these.
	Variable, Quoted bool
	// Name is the functor, the name without its quotes, or the numeral as written.
	Name string
	Args []*Term
}

// Kind tells f() from f, and the numeral 0 from the name '0'.
type Kind uint8

// The kinds of term.
const (
	Name Kind = iota
	Number
	Compound
)

// VariableName returns the name of a variable without the type that may follow it, as in $0:e.
func (t *Term) VariableName() string {
	name, _, _ := strings.Cut(t.Name, ":")
	return name
}

// Equal reports whether two terms are one program. Quotes matter only where they
// make a name of what would be a number or a variable.
func Equal(a, b *Term) bool {
	return a.Kind == b.Kind && a.Variable == b.Variable && a.Name == b.Name && slices.EqualFunc(a.Args, b.Args, Equal)
}

// Preorder yields t and its subterms, each before its arguments. A nil term has none.
func (t *Term) Preorder() iter.Seq[*Term] {
	return func(yield func(*Term) bool) { t.walk(yield) }
}

func (t *Term) walk(yield func(*Term) bool) bool {
	if t == nil {
		return true
	}
	if !yield(t) {
		return false
	}
	for _, arg := range t.Args {
		if !arg.walk(yield) {
			return false
		}
	}
	return true
}

// Atom returns the term for a word without quotes. It is a number only if that number
// is printed as the same word. So 007 and 2.50 are names, and keep their spelling in a store.
func Atom(word string) Term {
	if word != "" && word[0] <= '9' && IsNumeral(word) && isShortest(word) {
		return Term{Kind: Number, Name: word}
	}
	return Term{Name: word}
}

func isShortest(numeral string) bool {
	if n, err := strconv.ParseInt(numeral, 10, 64); err == nil {
		return strconv.FormatInt(n, 10) == numeral
	}
	// Results show very small and very large floats with an exponent.
	x, _ := strconv.ParseFloat(numeral, 64)
	size := max(x, -x)
	if size < 1e-6 || size >= 1e21 {
		return numeral == "0.0"
	}
	shortest := strconv.FormatFloat(x, 'f', -1, 64)
	if !strings.Contains(shortest, ".") {
		shortest += ".0"
	}
	return shortest == numeral
}

// IsNumeral reports whether s is like 0, -7 or 2.5.
func IsNumeral(s string) bool {
	whole, fraction, pointed := strings.Cut(strings.TrimPrefix(s, "-"), ".")
	return isDigits(whole) && (!pointed || isDigits(fraction))
}

func isDigits(s string) bool { return s != "" && strings.TrimLeft(s, "0123456789") == "" }

// A Style is the spacing and quoting in which a corpus spells its trees. Stores
// keep it as JSON. A notation uses the fields that apply to it, and the zero Style is its default.
// Whatever the style, a printed term parses back to the same term.
type Style struct {
	// The marks with the space around them: " ( ", " )", " ( )" and " , " in a spaced corpus.
	Open  string `json:"open,omitempty"`
	Close string `json:"close,omitempty"`
	Empty string `json:"empty,omitempty"`
	Comma string `json:"comma,omitempty"`
	// NameComma is the comma after a name or numeral, which GeoQuery spaces differently.
	NameComma string `json:"name_comma,omitempty"`

	// Quote opens a quoted name, and Padded puts a space inside each quote.
	Quote  string `json:"quote,omitempty"`
	Padded bool   `json:"padded,omitempty"`
	// Apostrophes leaves a quote unescaped where it cannot close the name, as in 'St Mary's'.
	Apostrophes bool `json:"apostrophes,omitempty"`
	// Quoting lists the functors whose names are quoted without need, such as stateid. Bare lists
	// the names that are never quoted, such as _ or the variable State. Both are sorted.
	Quoting []string `json:"quoting,omitempty"`
	Bare    []string `json:"bare,omitempty"`
	// Loose leaves names such as st. louis unquoted.
	Loose bool `json:"loose,omitempty"`
	// Variables leaves names such as A and V0 unquoted, and Capitals those such as State.
	Variables bool `json:"variables,omitempty"`
	Capitals  bool `json:"capitals,omitempty"`
	// Not is Prolog's \+ with any space after it.
	Not string `json:"not,omitempty"`
	// Unbracketed leaves out the brackets around a whole program that is a conjunction or a disjunction.
	Unbracketed bool `json:"unbracketed,omitempty"`

	// Call is the JSON around each tool call, with holes for its parts, and is empty for Python. Equals stands
	// between a key and its value. Listed puts even a single call in a list.
	Call   string `json:"call,omitempty"`
	Equals string `json:"equals,omitempty"`
	Listed bool   `json:"listed,omitempty"`

	// LowerKeywords and LowerCalls put SQL's keywords and functions in lower case. End follows a query, as ";" does.
	LowerKeywords bool   `json:"lower_keywords,omitempty"`
	LowerCalls    bool   `json:"lower_calls,omitempty"`
	End           string `json:"end,omitempty"`
}

// ForDisplay returns the style of results and pictures, which quote a name only where it needs quotes.
func (s Style) ForDisplay() Style {
	s.Quoting = nil
	return s
}
