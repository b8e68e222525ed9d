package engine_test

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/lang/datalog"
)

// naive is the judge of the engine: an evaluator too plain to be wrong. It
// reads the syntax tree directly, runs each body from left to right, and
// repeats every rule of a stratum until nothing is new.
type naive struct {
	pool   *value.Pool
	tables map[string][][]value.Value
	// helpers are run on their caller's bindings instead.
	helpers map[string][]*datalog.Clause
	// steps is how much more it may do before it gives up with errTooSlow.
	steps int
}

type bindings map[string]value.Value

var errTooSlow = fmt.Errorf("too slow for the naive evaluator")

func (n *naive) saturate(stratum []*datalog.Clause) {
	for grew := true; grew; {
		grew = false
		for _, c := range stratum {
			for _, row := range n.rows(c.Head.Args, c.Body, bindings{}) {
				if !containsRow(n.tables[c.Head.Name], row) {
					n.tables[c.Head.Name] = append(n.tables[c.Head.Name], row)
					grew = true
				}
			}
		}
	}
}

func containsRow(rows [][]value.Value, row []value.Value) bool {
	return slices.ContainsFunc(rows, func(other []value.Value) bool { return slices.Equal(other, row) })
}

// rows returns the distinct values of terms over the solutions of body, in order.
func (n *naive) rows(terms []datalog.Term, body datalog.Body, b bindings) (rows [][]value.Value) {
	for _, solution := range n.solve(body, b) {
		if row := n.evaluateAll(terms, solution); !slices.Contains(row, value.None) {
			rows = append(rows, row)
		}
	}
	slices.SortFunc(rows, func(a, b []value.Value) int { return slices.CompareFunc(a, b, n.pool.Compare) })
	return slices.CompactFunc(rows, slices.Equal)
}

func (n *naive) solve(body datalog.Body, b bindings) []bindings {
	solutions := []bindings{b}
	for _, g := range body {
		var next []bindings
		for _, b := range solutions {
			next = append(next, n.solveGoal(g, b)...)
		}
		solutions = next
	}
	return solutions
}

func (n *naive) solveGoal(g datalog.Goal, b bindings) (solutions []bindings) {
	switch g := g.(type) {
	case *datalog.Or:
		for _, branch := range g.Branches {
			solutions = append(solutions, n.solve(branch, b)...)
		}
	case *datalog.Not:
		if n.solve(g.Body, b) == nil {
			return []bindings{b}
		}
	case *datalog.Comparison:
		left, right := n.evaluate(g.Left, b), n.evaluate(g.Right, b)
		if g.Op == "=" {
			return n.matchAll([]datalog.Term{g.Left}, [][]value.Value{{right}}, b)
		}
		order, alike := n.pool.CompareAlike(left, right)
		holds := map[string]bool{"!=": left != right, "<": alike && order < 0, ">=": alike && order >= 0}[g.Op]
		if holds && left != value.None && right != value.None {
			return []bindings{b}
		}
	case *datalog.Atom:
		rows := n.tables[g.Name]
		if g.Name == initial.Name || g.Name == measure.Name {
			input := n.evaluate(g.Args[0], b)
			if outputs := measureOf(n.pool, input); outputs != nil {
				rows = [][]value.Value{slices.Insert(outputs, 0, input)[:len(g.Args)]}
			}
		}
		for _, c := range n.helpers[g.Name] {
			input := n.evaluate(g.Args[0], b) // a helper's first argument is its input
			for _, inner := range n.matchAll(c.Head.Args[:1], [][]value.Value{{input}}, bindings{}) {
				rows = append(rows, n.rows(c.Head.Args, c.Body, inner)...)
			}
		}
		return n.matchAll(g.Args, rows, b)
	}
	return solutions
}

func (n *naive) matchAll(patterns []datalog.Term, rows [][]value.Value, b bindings) (solutions []bindings) {
	n.steps -= 1 + len(rows)
	if n.steps < 0 {
		panic(errTooSlow)
	}
	known := n.evaluateAll(patterns, b)
	fits := func(known, v value.Value) bool { return known == value.None || known == v }
	for _, row := range rows {
		if !slices.EqualFunc(known, row, fits) {
			continue
		}
		if extended := maps.Clone(b); n.match(patterns, row, extended) {
			n.steps -= 10
			solutions = append(solutions, extended)
		}
	}
	return solutions
}

func (n *naive) match(patterns []datalog.Term, values []value.Value, b bindings) bool {
	return slices.EqualFunc(patterns, values, func(pattern datalog.Term, v value.Value) bool {
		switch p := pattern.(type) {
		case *datalog.Variable:
			if _, bound := b[p.Name]; !bound && v != value.None {
				b[p.Name] = v
				delete(b, "_")
				return true
			}
		case *datalog.Compound:
			functor, args, ok := n.pool.AsTerm(v)
			return ok && functor == n.pool.Symbol(p.Functor) && n.match(p.Args, args, b)
		case *datalog.List:
			if items, ok := n.pool.AsList(v); p.Tail != nil {
				return ok && len(items) > 0 && n.match([]datalog.Term{p.Items[0], p.Tail}, []value.Value{items[0], n.pool.List(items[1:]...)}, b)
			}
		}
		return v != value.None && v == n.evaluate(pattern, b)
	})
}

func (n *naive) evaluateAll(terms []datalog.Term, b bindings) (values []value.Value) {
	for _, t := range terms {
		values = append(values, n.evaluate(t, b))
	}
	return values
}

// evaluate returns None for what is unbound or undefined.
func (n *naive) evaluate(t datalog.Term, b bindings) value.Value {
	switch t := t.(type) {
	case *datalog.Variable:
		return b[t.Name]
	case *datalog.Int:
		return n.pool.Int(t.Value)
	case *datalog.Symbol:
		return n.pool.Symbol(t.Name)
	case *datalog.Compound:
		if t.Functor == initial.Name {
			return initialOf(n.pool, n.evaluate(t.Args[0], b))
		}
		if args := n.evaluateAll(t.Args, b); !slices.Contains(args, value.None) {
			return n.pool.Term(n.pool.Symbol(t.Functor), args...)
		}
	case *datalog.Arithmetic:
		x, isIntX := n.pool.AsInt(n.evaluate(t.Left, b))
		y, isIntY := n.pool.AsInt(n.evaluate(t.Right, b))
		if isIntX && isIntY {
			return n.pool.Int(map[string]int64{"+": x + y, "*": x * y, "mod": int64(floorMod(float64(x), float64(y)))}[t.Op])
		}
		p, isNumberP := n.pool.AsFloat(n.evaluate(t.Left, b))
		q, isNumberQ := n.pool.AsFloat(n.evaluate(t.Right, b))
		if isNumberP && isNumberQ {
			return n.pool.Float(map[string]float64{"+": p + q, "*": p * q, "mod": floorMod(p, q)}[t.Op])
		}
	case *datalog.Aggregate:
		return n.fold(t.Name, n.rows(t.Tuple, t.Body, b))
	}
	return value.None
}

func floorMod(x, y float64) float64 {
	if y == 0 { // this is called for every operator, but programs divide only by 4
		return 0
	}
	p, q := new(big.Rat).SetFloat64(x), new(big.Rat).SetFloat64(y)
	ratio := new(big.Rat).Quo(p, q)
	floor := new(big.Rat).SetInt(new(big.Int).Div(ratio.Num(), ratio.Denom()))
	remainder, _ := p.Sub(p, floor.Mul(floor, q)).Float64()
	return remainder
}

// fold takes the first elements of sorted tuples.
func (n *naive) fold(name string, tuples [][]value.Value) value.Value {
	var firsts []value.Value
	sum, whole := new(big.Rat), true
	for _, tuple := range tuples {
		firsts = append(firsts, tuple[0])
		if name == "sum" || name == "mean" {
			x, isNumber := n.pool.AsFloat(tuple[0])
			if !isNumber { // the engine must refuse the query, unless the answer does not depend on this group
				return n.pool.Symbol("undefined")
			}
			sum = sum.Add(sum, new(big.Rat).SetFloat64(x))
			whole = whole && n.pool.Kind(tuple[0]) == value.Int
		}
	}
	if name == "mean" && firsts != nil {
		sum.Quo(sum, big.NewRat(int64(len(firsts)), 1))
	}
	switch {
	case name == "count":
		return n.pool.Int(int64(len(firsts)))
	case name == "list":
		return n.pool.List(firsts...)
	case name == "sum" && whole:
		return n.pool.Int(sum.Num().Int64())
	case name == "sum" || name == "mean" && firsts != nil:
		rounded, _ := sum.Float64()
		return n.pool.Float(rounded)
	case name == "min" && firsts != nil:
		return firsts[0]
	case name == "max" && firsts != nil:
		return firsts[len(firsts)-1]
	}
	return value.None
}

// losesRows reports whether a query's first column is computed, and is undefined for some solution.
func (n *naive) losesRows(q *datalog.Query) bool {
	column, computed := q.Select[0].Value.(*datalog.Arithmetic)
	return computed && slices.ContainsFunc(n.solve(q.Body, bindings{}), func(b bindings) bool { return n.evaluate(column, b) == value.None })
}

// answer evaluates a query that selects variables or sums, and perhaps one fold after them.
func (n *naive) answer(q *datalog.Query, named []string) (rows [][]value.Value) {
	var keys []datalog.Term
	var folds []*datalog.Compound
	for _, c := range q.Select {
		if call, ok := c.Value.(*datalog.Compound); ok {
			folds = append(folds, call)
		} else {
			keys = append(keys, c.Value)
		}
	}
	if folds == nil {
		rows = n.rows(keys, q.Body, bindings{})
	}
	for i, call := range folds {
		before := rows
		rows = n.grouped(q.Body, keys, call, named)
		if i == 0 {
			continue
		}
		for j, row := range rows { // only the last fold may lack a result
			at := slices.IndexFunc(before, func(other []value.Value) bool { return slices.Equal(other[:len(keys)], row[:len(keys)]) })
			rows[j] = append(slices.Clone(before[at]), row[len(keys)])
		}
	}
	if q.Order != nil { // by the last column, descending
		slices.SortStableFunc(rows, func(a, b []value.Value) int { return n.pool.Compare(b[len(b)-1], a[len(a)-1]) })
	}
	if limit, ok := q.Limit.(*datalog.Int); ok {
		rows = rows[:min(len(rows), int(limit.Value))]
	}
	return rows
}

// grouped returns the keys of each group, and the result of one fold.
func (n *naive) grouped(body datalog.Body, keys []datalog.Term, call *datalog.Compound, named []string) (rows [][]value.Value) {
	tuple := slices.Concat(keys, call.Args)
	if distinct, ok := call.Args[0].(*datalog.Compound); ok {
		tuple = slices.Concat(keys, distinct.Args)
		named = nil
	}
	for _, name := range named {
		tuple = append(tuple, &datalog.Variable{Name: name})
	}
	all := n.rows(tuple, body, bindings{})
	for first := len(keys) == 0; first || len(all) > 0; first = false {
		var group [][]value.Value
		var key []value.Value
		for ; len(all) > 0 && (group == nil || slices.Equal(key, all[0][:len(keys)])); all = all[1:] {
			key = slices.Clone(all[0][:len(keys)])
			group = append(group, all[0][len(keys):])
		}
		if result := n.fold(call.Functor, group); result != value.None {
			rows = append(rows, append(key, result))
		}
	}
	return rows
}

func formatRows(pool *value.Pool, rows [][]value.Value) string {
	var text strings.Builder
	for _, row := range rows {
		fmt.Fprintf(&text, "%s\n", pool.AppendLiteral(nil, pool.List(row...), nil))
	}
	return text.String()
}
