package value

import (
	"cmp"
	"encoding/binary"
	"math/big"
	"slices"
	"strings"
	"sync/atomic"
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

// Prefixes has the first eight bytes of some stored symbols, as numbers. Two symbols whose prefixes differ
// are in the order of those, so most comparisons need not fetch a name. It is safe for concurrent use.
type Prefixes []atomic.Uint64

// Prefixes returns those that p and its forks have learned.
func (p *Pool) Prefixes() Prefixes { return p.prefixes() }

// Of returns the prefix of v, or 0 if that is not known.
func (p Prefixes) Of(v Value) uint64 {
	if id := uint(v - tagSymbol); id < uint(len(p)) {
		return p[id].Load()
	}
	return 0
}

// Learn notes the prefix of v, if it is a stored symbol.
func (p Prefixes) Learn(pool *Pool, v Value) {
	if id := uint(v - tagSymbol); id < uint(len(p)) && p[id].Load() == 0 {
		var prefix [8]byte
		copy(prefix[:], pool.dictionary.Name(int(id)))
		p[id].Store(binary.BigEndian.Uint64(prefix[:]))
	}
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
