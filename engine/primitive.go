package engine

import (
	"fmt"
	"math"
	"math/bits"
	"strings"

	"github.com/graft/graft/engine/value"
)

// The primitives are the built-ins that operators and term patterns stand for.

func primitive(name string, arity int, modes ...Mode) *predicate {
	return &predicate{signature: signature{name, arity}, width: arity, role: auxiliary, builtin: &Builtin{Name: name, Modes: modes}}
}

// unify is never run: rewriting replaces one side by the other.
var unify = primitive("=", 2, Mode{Pattern: "+-"}, Mode{Pattern: "-+"})

// An ordering is a set of outcomes of a comparison.
type ordering uint8

const (
	less ordering = 1 << iota
	alike
	greater
	differs // stands alone, for !=
)

func comparison(op string) *predicate {
	var accepts ordering
	rows := 0.4
	switch op {
	case "=":
		return unify
	case "!=":
		accepts, rows = differs, 0.9
	case "<":
		accepts = less
	case "=<":
		accepts = less | alike
	case ">":
		accepts = greater
	case ">=":
		accepts = greater | alike
	case "=:=":
		accepts = alike
	default:
		accepts = less | greater
	}
	p := primitive(op, 2, Mode{Pattern: "++", Rows: rows, Cost: 3})
	p.compare = accepts
	return p
}

// termPattern relates a term to its functor and n arguments.
func termPattern(n int) *predicate {
	return primitive("term", n+2,
		Mode{Pattern: "++" + strings.Repeat("-", n), Rows: 0.5, Cost: 20, Solve: func(c *Call) error {
			if functor, args, ok := c.AsTerm(c.Args[0]); ok && functor == c.Args[1] && len(args) == n {
				c.Yield(args...)
			}
			return nil
		}},
		Mode{Pattern: "-" + strings.Repeat("+", n+1), Cost: 80, Solve: func(c *Call) error {
			c.Yield(c.Term(c.Args[1], c.Args[2:]...))
			return nil
		}})
}

// listPattern relates a list to its first n items and the rest.
func listPattern(n int) *predicate {
	return primitive("list", n+2,
		Mode{Pattern: "+" + strings.Repeat("-", n+1), Cost: 60, Solve: func(c *Call) error {
			if items, ok := c.AsList(c.Args[0]); ok && len(items) >= n {
				c.Values = append(append(c.Values[:0], items[:n]...), c.List(items[n:]...))
				c.Yield(c.Values...)
			}
			return nil
		}},
		Mode{Pattern: "-" + strings.Repeat("+", n+1), Cost: 80, Solve: func(c *Call) error {
			if rest, ok := c.AsList(c.Args[n+1]); ok {
				c.Values = append(append(c.Values[:0], c.Args[1:n+1]...), rest...)
				c.Yield(c.List(c.Values...))
			}
			return nil
		}})
}

func isPattern(p *predicate) bool {
	return p.builtin != nil && p.role == auxiliary && (p.name == "term" || p.name == "list")
}

// arithmetic relates two operands to their result. A sum or difference with an
// integer constant can be solved for the other operand, but only as a last
// resort, since floats do not always survive the round trip.
func arithmetic(op string, constantLeft, constantRight bool) *predicate {
	solve := func(op string, left, right int) func(*Call) error {
		return func(c *Call) error {
			result, err := calculate(c.Pool, op, c.Args[left], c.Args[right])
			if result != value.None {
				c.Yield(result)
			}
			return err
		}
	}
	modes := []Mode{{Pattern: "++-", Cost: 15, Solve: solve(op, 0, 1)}}
	switch {
	case op == "+" && constantRight:
		modes = append(modes, Mode{Pattern: "-++", Cost: 15, backwards: true, Solve: solve("-", 2, 1)})
	case op == "+" && constantLeft:
		modes = append(modes, Mode{Pattern: "+-+", Cost: 15, backwards: true, Solve: solve("-", 2, 0)})
	case op == "-" && constantRight:
		modes = append(modes, Mode{Pattern: "-++", Cost: 15, backwards: true, Solve: solve("+", 2, 1)})
	case op == "-" && constantLeft:
		modes = append(modes, Mode{Pattern: "+-+", Cost: 15, backwards: true, Solve: solve("-", 0, 2)})
	}
	return primitive(op, 3, modes...)
}

// calculate returns None where the result is undefined. Integers give an
// integer, except in a / that leaves a remainder.
func calculate(pool *value.Pool, op string, a, b value.Value) (value.Value, error) {
	if m, ok := pool.AsInt(a); ok {
		if n, ok := pool.AsInt(b); ok && (op != "/" || n != 0 && m%n == 0) {
			if n == 0 && (op == "//" || op == "mod") {
				return value.None, nil
			}
			result, fits := calculateInts(op, m, n)
			if !fits {
				return value.None, fmt.Errorf("%d %s %d does not fit in 64 bits", m, op, n)
			}
			return pool.Int(result), nil
		}
	}
	x, isNumberA := pool.AsFloat(a)
	y, isNumberB := pool.AsFloat(b)
	if !isNumberA || !isNumberB {
		return value.None, nil
	}
	switch {
	case op == "+":
		x += y
	case op == "-":
		x -= y
	case op == "*":
		x *= y
	case y == 0:
		return value.None, nil
	case op == "/":
		x /= y
	case op == "mod":
		x -= y * math.Floor(x/y)
	default:
		if x = math.Floor(x / y); math.Abs(x) < 1<<63 {
			return pool.Int(int64(x)), nil
		}
	}
	if math.IsInf(x, 0) || math.IsNaN(x) {
		return value.None, fmt.Errorf("the result of %s is too large for a float", op)
	}
	return pool.Float(x), nil
}

// calculateInts rounds a quotient down, so that a remainder has the divisor's sign.
func calculateInts(op string, m, n int64) (result int64, fits bool) {
	switch op {
	case "+":
		return m + n, (m+n > m) == (n > 0)
	case "-":
		return m - n, (m-n < m) == (n > 0)
	case "*":
		high, low := bits.Mul64(uint64(m), uint64(n))
		return int64(low), int64(high)-m>>63&n-n>>63&m == int64(low)>>63
	}
	quotient, remainder := m/n, m%n
	if remainder != 0 && (remainder < 0) != (n < 0) {
		quotient, remainder = quotient-1, remainder+n
	}
	if op == "mod" {
		return remainder, true
	}
	return quotient, m != math.MinInt64 || n != -1
}
