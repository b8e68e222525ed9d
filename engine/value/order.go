package value

import (
	"cmp"
	"math/big"
	"slices"
	"strings"
)

// Compare orders all values: numbers by size (an integer before the float that
// equals it), then the other kinds in turn. Symbols and graphs compare by code
// point, terms by name and then arguments, and lists item by item.
func (p *Pool) Compare(a, b Value) int {
	if a == b || OrderedByWord(a, b) {
		return cmp.Compare(a, b)
	}
	if order, _ := p.CompareAlike(a, b); order != 0 {
		return order
	}
	return cmp.Compare(p.Kind(a), p.Kind(b))
}

// CompareAlike orders two numbers, or two values of one kind, as < does.
// It reports false for any other pair.
func (p *Pool) CompareAlike(a, b Value) (order int, ok bool) {
	if OrderedByWord(a, b) {
		return cmp.Compare(a, b), true
	}
	kindA, kindB := p.Kind(a), p.Kind(b)
	if kindA <= Float && kindB <= Float {
		return p.compareNumbers(a, b), true
	}
	if kindA != kindB {
		return 0, false
	}
	switch kindA {
	case Symbol:
		x, _ := p.AsSymbol(a)
		y, _ := p.AsSymbol(b)
		return strings.Compare(x, y), true
	case Graph:
		x, _ := p.AsGraph(a)
		y, _ := p.AsGraph(b)
		return strings.Compare(x, y), true
	}
	x, _ := p.parts(a, kindA)
	y, _ := p.parts(b, kindA)
	return slices.CompareFunc(x, y, p.Compare), true
}

func (p *Pool) compareNumbers(a, b Value) int {
	x, _ := p.AsFloat(a)
	y, _ := p.AsFloat(b)
	if x != y || max(x, -x) < 1<<53 {
		return cmp.Compare(x, y)
	}
	return p.exact(a).Cmp(p.exact(b)) // rounding may have made them equal
}

func (p *Pool) exact(v Value) *big.Float {
	if n, ok := p.AsInt(v); ok {
		return new(big.Float).SetInt64(n)
	}
	f, _ := p.AsFloat(v)
	return big.NewFloat(f)
}
