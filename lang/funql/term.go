// Package funql reads and writes FunQL, the variable-free programs of GeoQuery and SCAN.
package funql

import "iter"

// A Term is a program or a part of one. Its nodes are numbered in preorder from 0.
type Term struct {
	Kind Kind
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
