// Package funql reads and writes FunQL, the variable-free programs of GeoQuery and SCAN.
package funql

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
