package server

import (
	"slices"

	"github.com/graft/graft"
	"github.com/graft/graft/lang/datalog"
)

// amounts are the aggregates whose results are worth a bar. A number such as a sense or a position is only a label.
var amounts = []string{"count", "sum", "mean"}

// barColumn picks the first column that has amounts, or returns -1.
// They may come from select, or in a table without pictures from the body or from a rule.
func (j job) barColumn(program *graft.Program, query *datalog.Query, columns []string, first []graft.Value, pictured bool) int {
	for i, value := range first {
		if isNumber(value) && query.Select != nil && aggregates(query.Select[i].Value, amounts) {
			return i
		}
	}
	for i := 1; i < len(first) && !pictured; i++ {
		name := columns[i]
		if query.Select != nil {
			name = query.Select[i].Value.String()
		}
		if isNumber(first[i]) && j.tracer(program).counts(query.Body, name) {
			return i
		}
	}
	return -1
}

func isNumber(v graft.Value) bool {
	_, ok := v.Float()
	return ok
}

// A tracer follows a variable back through rules.
type tracer struct {
	clauses []*datalog.Clause
	visited map[datalog.Term]bool
}

// tracer returns a tracer over the user's rules and the shipped files that a goal can call.
func (j job) tracer(program *graft.Program) tracer {
	texts := []string{j.Request.Rules}
	predicates := program.Predicates()
	for _, name := range graft.ShippedRules() {
		if slices.ContainsFunc(predicates, func(p graft.Predicate) bool { return p.Origin == name+".dl" }) {
			text, _ := graft.ReadRules(name) // it is embedded
			texts = append(texts, text)
		}
	}
	t := tracer{visited: map[datalog.Term]bool{}}
	for _, text := range texts {
		file, err := datalog.Parse(&datalog.Source{Text: text})
		if err != nil {
			continue // the program has compiled, so this cannot be
		}
		for _, statement := range file.Statements {
			if clause, ok := statement.(*datalog.Clause); ok {
				t.clauses = append(t.clauses, clause)
			}
		}
	}
	return t
}

// counts reports whether a body, or a rule that it calls, gives a variable an amount.
func (t tracer) counts(body datalog.Body, variable string) bool {
	return slices.ContainsFunc(body, func(goal datalog.Goal) bool {
		switch g := goal.(type) {
		case *datalog.Comparison:
			return g.Op == "=" && (g.Left.String() == variable && aggregates(g.Right, amounts) || g.Right.String() == variable && aggregates(g.Left, amounts))
		case *datalog.Or:
			return slices.ContainsFunc(g.Branches, func(branch datalog.Body) bool { return t.counts(branch, variable) })
		case *datalog.Atom:
			i := slices.IndexFunc(g.Args, func(arg datalog.Term) bool { return arg.String() == variable })
			return i >= 0 && t.countsArgument(g, i)
		}
		return false
	})
}

func (t tracer) countsArgument(call *datalog.Atom, i int) bool {
	return slices.ContainsFunc(t.clauses, func(c *datalog.Clause) bool {
		if c.Head.Name != call.Name || len(c.Head.Args) != len(call.Args) || t.visited[c.Head.Args[i]] {
			return false
		}
		t.visited[c.Head.Args[i]] = true
		return t.counts(c.Body, c.Head.Args[i].String())
	})
}

// aggregates reports whether a term applies one of the aggregates named, as select writes them or as a body does.
func aggregates(term datalog.Term, names []string) (found bool) {
	datalog.Walk(term, func(n datalog.Node) bool {
		switch n := n.(type) {
		case *datalog.Compound:
			found = found || len(n.Args) <= 1 && slices.Contains(names, n.Functor)
		case *datalog.Aggregate:
			found = found || slices.Contains(names, n.Name)
			return false
		}
		return !found
	})
	return found
}

// barOf returns the length of an amount's bar, from 0 to 1.
func barOf(amount graft.Value, longest float64) float64 {
	n, _ := amount.Float()
	if n > 0 {
		return n / longest
	}
	return 0
}

func greatest(rows *graft.Rows, column int) (most float64) {
	for i := range rows.Len() {
		n, _ := rows.At(i, column).Float()
		most = max(most, n)
	}
	return most
}
