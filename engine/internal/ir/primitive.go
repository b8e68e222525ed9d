package ir

import (
	"fmt"
	"math"
	"math/bits"
	"strings"

	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/lang/datalog"
)

// primitive returns one of the built-ins that operators and term patterns stand for.
func primitive(role Role, name string, modes ...Mode) *Predicate {
	return &Predicate{Signature: Signature{name, len(modes[0].Pattern)}, Role: role, Builtin: &Builtin{Name: name, Modes: modes}}
}

// Unify is the built-in of =. It is never run: rewriting replaces one side by the other.
var Unify = primitive(Auxiliary, "=", Mode{Pattern: "+-"}, Mode{Pattern: "-+"})

// An Ordering is a set of outcomes of a comparison.
type Ordering uint8

// The outcomes of a comparison.
const (
	Less Ordering = 1 << iota
	Alike
	Greater
	Differs // stands alone, for !=
)

var outcomes = map[string]Ordering{
	"!=": Differs, "<": Less, "=<": Less | Alike, ">": Greater, ">=": Greater | Alike, "=:=": Alike, `=\=`: Less | Greater,
}

// Comparison returns the built-in of an operator such as =<.
func Comparison(op string) *Predicate {
	if op == "=" {
		return Unify
	}
	p := primitive(Auxiliary, op, Mode{Pattern: "++", Rows: 0.4, Cost: 3}) // the shares that pass are guesses
	p.Compare = outcomes[op]
	if p.Compare == Differs {
		p.Builtin.Modes[0].Rows = 0.9
	}
	return p
}

// TermPattern relates a term to its functor and n arguments.
func TermPattern(n int) *Predicate {
	return primitive(Pattern, "term",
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

// ListPattern relates a list to its first n items and the rest.
func ListPattern(n int) *Predicate {
	return primitive(Pattern, "list",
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

// Operator relates two operands to their result. A sum or difference with an
// integer constant can be solved for the other operand, but only as a last
// resort, since floats do not always survive the round trip.
func Operator(op string, constantLeft, constantRight bool) *Predicate {
	cost := 15.0
	if op == "+" || op == "-" { // a batch of these is added at once
		cost = 4
	}
	modes := []Mode{{Pattern: "++-", Cost: cost, Solve: func(c *Call) error {
		result, err := calculate(c.Pool, op, c.Args[0], c.Args[1])
		if result != value.None {
			c.Yield(result)
		}
		return err
	}}}
	// solveFor finds an operand by the inverse operation, and keeps it only if it gives the result.
	// If the inverse overflows, no operand does.
	solveFor := func(unknown int, inverse string, left, right int) {
		modes = append(modes, Mode{Pattern: []string{"-++", "+-+"}[unknown], Cost: 15, backwards: true, Solve: func(c *Call) error {
			operands := [2]value.Value(c.Args)
			operands[unknown], _ = calculate(c.Pool, inverse, c.Args[left], c.Args[right])
			if operands[unknown] == value.None {
				return nil
			}
			if result, _ := calculate(c.Pool, op, operands[0], operands[1]); result == c.Args[2] {
				c.Yield(operands[unknown])
			}
			return nil
		}})
	}
	switch {
	case op == "+" && constantRight:
		solveFor(0, "-", 2, 1)
	case op == "+" && constantLeft:
		solveFor(1, "-", 2, 0)
	case op == "-" && constantRight:
		solveFor(0, "+", 2, 1)
	case op == "-" && constantLeft:
		solveFor(1, "-", 0, 2)
	}
	return primitive(Arithmetic, op, modes...)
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
		_, x = divideFloats(x, y)
	default:
		x, _ = divideFloats(x, y)
		if math.Abs(x) < 1<<63 {
			return pool.Int(int64(x)), nil
		}
	}
	if math.IsInf(x, 0) || math.IsNaN(x) {
		return value.None, fmt.Errorf("the result of %s is too large for a float", op)
	}
	return pool.Float(x), nil
}

// divideFloats rounds a quotient down, so that a remainder has the divisor's sign. It starts
// from the exact remainder, because x/y may have been rounded up to a whole number.
func divideFloats(x, y float64) (quotient, remainder float64) {
	remainder = math.Mod(x, y)
	quotient = math.Round((x - remainder) / y)
	if remainder != 0 && (remainder < 0) != (y < 0) {
		return quotient - 1, remainder + y
	}
	return quotient, remainder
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

// A computation without a value, such as a + 1, normally just gives no row.
// Around an aggregate that would falsify a count or drop a group, so there the
// goal is required: it is an error if it has no solution.

// NumericResult passes on the result of a sum or mean. A group that has no such
// result holds one of its values that is no number instead, and that is refused here.
func NumericResult(kind FoldKind, pos datalog.Pos) *Predicate {
	p := primitive(Auxiliary, FoldNames[kind], Mode{Pattern: "+-", Cost: 5, Solve: func(c *Call) error {
		if _, isNumber := c.AsFloat(c.Args[0]); isNumber {
			c.Yield(c.Args[0])
		}
		return nil
	}})
	p.Required = func(pool *value.Pool, inputs []value.Value) *datalog.Error {
		return pos.Errorf("cannot take the %s of %s, which is not a number", p.Name, describe(pool, inputs[0])).
			Advise("to leave such values out, add number(X) to the goals that are aggregated, for the X that has them")
	}
	return p
}

// RequiredColumn returns a required copy of an operator or function that computes a column of a grouped query.
func RequiredColumn(p Predicate, pos datalog.Pos) *Predicate {
	p.Required = func(pool *value.Pool, inputs []value.Value) *datalog.Error {
		var operands []string
		for _, v := range inputs {
			operands = append(operands, describe(pool, v))
		}
		text := strings.Join(operands, " "+p.Name+" ")
		if p.Role == Named {
			text = p.Name + "(" + strings.Join(operands, ", ") + ")"
		}
		return pos.Errorf("%s has no value, so this query would lose rows from its groups", text).
			Advise("to leave such rows out, compute the value in the body, or add a condition such as number(X)")
	}
	return &p
}

// describe spells a value for a message, or names its kind if it cannot be written.
func describe(pool *value.Pool, v value.Value) string {
	if kind := pool.Kind(v); kind == value.Graph || v.AnchorKind() != value.Invalid {
		return "a " + kind.String()
	}
	return Literal(pool, v, nil)
}
