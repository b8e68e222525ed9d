// Package builtins holds the predicates that are written in Go, and the rule files that ship with graft.
//
// The predicates are general mechanisms; linguistic policy belongs in rules/. They take Prolog's names where
// Prolog has one, and positions count from 0. An argument of the wrong kind gives no row, rather than an error.
//
// A predicate has one or more modes. A mode's pattern has - for each argument that it finds, and its function calls
// Yield with those for each solution. For an argument that must be known, the pattern has a letter from [kindsOf],
// or + if any value will do: "ti-" takes a text and an integer. The planner chooses among the modes, so all the
// modes of a predicate must describe the same relation.
package builtins

import (
	"fmt"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
)

// A Topic is a group of built-ins, as help and the reference list them.
type Topic struct {
	Name     string
	Builtins []engine.Builtin
}

// Topics returns every built-in, by subject.
func Topics() []Topic {
	return []Topic{
		{"Text", textBuiltins()},
		{"Words", wordBuiltins()},
		{"English", inflectionBuiltins()},
		{"WordNet", wordNetBuiltins()},
		{"Regular expressions", regexpBuiltins()},
		{"Numbers", numberBuiltins()},
		{"Kinds of value", kindBuiltins()},
		{"Terms", termBuiltins()},
		{"Lists", listBuiltins()},
		{"SBN graphs", graphBuiltins()},
		{"Smatch", smatchBuiltins()},
		{"Sampling", randomBuiltins()},
		{"Grammars", grammarBuiltins()},
	}
}

// All returns every built-in. The caller must not change them.
func All() []engine.Builtin { return all() }

var all = sync.OnceValue(func() (all []engine.Builtin) {
	for _, topic := range Topics() {
		all = append(all, topic.Builtins...)
	}
	return all
})

// Limits on the values that built-ins build or walk. They lie far above real
// data, and stop a rule that doubles a value for ever.
const (
	maxTextBytes = 1 << 24
	maxItems     = 1 << 20 // in a list, or subterms in a term
)

var (
	errLongText  = fmt.Errorf("the text would be longer than %d MiB", maxTextBytes>>20)
	errLongList  = fmt.Errorf("the list would have more than %d items", maxItems)
	errLargeTerm = fmt.Errorf("the term has more than %d subterms", maxItems)
)

// define describes a built-in whose signature is written "name(A, B)".
func define(signature, doc, example string, modes ...engine.Mode) engine.Builtin {
	name, params, _ := strings.Cut(strings.TrimSuffix(signature, ")"), "(")
	return engine.Builtin{Name: name, Params: strings.Split(params, ", "), Doc: doc, Example: example, Modes: modes}
}

// function returns a mode with at most one solution.
func function(pattern string, solve func(*engine.Call) error) engine.Mode {
	return generator(pattern, 0, solve)
}

// kindsOf gives the kinds of value that each letter of a pattern admits, as a set of bits.
var kindsOf = map[rune]uint{
	's': 1 << value.Symbol,
	'i': 1 << value.Int,
	'n': 1<<value.Int | 1<<value.Float,
	't': 1<<value.Symbol | 1<<value.Int | 1<<value.Float, // a text, as textOf reads it
	'l': 1 << value.List,
	'c': 1 << value.Term,
	'g': 1 << value.Graph,
}

// generator returns a mode that may have many solutions. The planner expects the given number of rows.
// It calls solve only if the arguments are of the kinds that the pattern names.
func generator(pattern string, rows float64, solve func(*engine.Call) error) engine.Mode {
	signs := []byte(pattern)
	wanted := make([]uint, len(pattern))
	for i, letter := range pattern {
		if kinds, ok := kindsOf[letter]; ok {
			signs[i], wanted[i] = '+', kinds
		}
	}
	if string(signs) == pattern {
		return engine.Mode{Pattern: pattern, Rows: rows, Solve: solve}
	}
	return engine.Mode{Pattern: string(signs), Rows: rows, Solve: func(c *engine.Call) error {
		for i, kinds := range wanted {
			if kinds != 0 && kinds&(1<<c.Kind(c.Args[i])) == 0 {
				return nil
			}
		}
		return solve(c)
	}}
}

// condition returns a mode that has no outputs, and succeeds if holds does.
func condition(pattern string, holds func(*engine.Call) bool) engine.Mode {
	return function(pattern, func(c *engine.Call) error {
		if holds(c) {
			c.Yield()
		}
		return nil
	})
}

// costing returns m with the planner's estimate of the time that one call takes.
func costing(nanoseconds float64, m engine.Mode) engine.Mode {
	m.Cost = nanoseconds
	return m
}

// textOf returns the name of a symbol, or the numeral of a number.
func textOf(c *engine.Call, v value.Value) (string, bool) {
	if s, ok := c.AsSymbol(v); ok {
		return s, true
	}
	if _, ok := c.AsFloat(v); ok {
		return string(c.AppendLiteral(nil, v, nil)), true
	}
	return "", false
}

// indexOf returns v as an int, if it could be a position or a length. It accepts -1, which ends an empty range at
// 0.
func indexOf(c *engine.Call, v value.Value) (int, bool) {
	n, ok := c.AsInt(v)
	return int(n), ok && -1 <= n && n <= maxTextBytes
}

// yieldText yields the symbol whose name is in c.Bytes, in NFC.
func yieldText(c *engine.Call) error {
	if len(c.Bytes) > maxTextBytes {
		return errLongText
	}
	c.Yield(c.SymbolBytes(norm.NFC.Bytes(c.Bytes)))
	return nil
}

// yieldList yields the list whose items are in c.Values.
func yieldList(c *engine.Call) error {
	if len(c.Values) > maxItems {
		return errLongList
	}
	c.Yield(c.List(c.Values...))
	return nil
}

// scratch copies items to c.Values, the call's reusable buffer, and returns the copy.
func scratch(c *engine.Call, items []value.Value) []value.Value {
	c.Values = append(c.Values[:0], items...)
	return c.Values
}

// yield yields the only solution of a call.
func yield(c *engine.Call, outputs ...value.Value) error {
	c.Yield(outputs...)
	return nil
}

// textArg returns argument i, which the mode's pattern has as t or s.
func textArg(c *engine.Call, i int) string {
	s, _ := textOf(c, c.Args[i])
	return s
}

// listArg returns the items of argument i, which the mode's pattern has as l.
func listArg(c *engine.Call, i int) []value.Value { return items(c, c.Args[i]) }

// intArg returns argument i, which the mode's pattern has as i.
func intArg(c *engine.Call, i int) int64 {
	n, _ := c.AsInt(c.Args[i])
	return n
}

// floatArg returns argument i, which the mode's pattern has as n.
func floatArg(c *engine.Call, i int) float64 {
	x, _ := c.AsFloat(c.Args[i])
	return x
}

// positionArg is [intArg] for a position. One far outside any text or list is brought nearer, so that sums of
// positions cannot overflow.
func positionArg(c *engine.Call, i int) int { return int(min(max(intArg(c, i), -2), maxTextBytes+1)) }
