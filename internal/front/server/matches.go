package server

import (
	"fmt"
	"slices"
	"strings"

	"github.com/graft/graft"
	"github.com/graft/graft/builtins"
	"github.com/graft/graft/engine"
	"github.com/graft/graft/lang/datalog"
)

// shownAs is shown_as(Value, Text), which holds if an answer shows Value as Text.
// A goal uses it to pick a value that has no literal, such as one node.
var shownAs = graft.Func("shown_as", "++", func(inputs []graft.Value, yield func(...graft.Value) bool) error {
	if inputs[0].String() == inputs[1].String() {
		yield()
	}
	return nil
})

// counts reports whether each row of a query's answer aggregates some solutions.
func counts(q *datalog.Query) bool {
	return slices.ContainsFunc(q.Select, func(c datalog.Column) bool { return hasAggregate(c.Value) }) ||
		slices.ContainsFunc(q.Order, func(k datalog.SortKey) bool { return hasAggregate(k.Value) })
}

func hasAggregate(column datalog.Term) bool {
	return aggregates(column, []string{"count", "sum", "mean", "min", "max", "list"})
}

// matches returns a goal for the solutions behind one row of the answer. It is the query's
// body, with each column that is no aggregate held to its value in that row.
func matches(q *datalog.Query, columns []string, row []graft.Value) string {
	w := goalWriter{goals: []string{q.Body.String()}}
	for i, value := range row {
		switch {
		case q.Select == nil:
			w.hold(columns[i], value)
		case !hasAggregate(q.Select[i].Value):
			w.hold(w.expression(q.Select[i].Value), value)
		}
	}
	goal := strings.Join(w.goals, ", ")
	// count(X) also counts solutions that differ only in a variable such as _Y, which an answer hides.
	// Selecting those variables gives the user as many matches as the row has counted.
	// A variable that only one side of a ; binds can be no column, so it too calls for a select.
	names := boundBy(q.Body)
	hides := counts(q) && slices.ContainsFunc(names, func(name string) bool { return name[0] == '_' })
	branches := slices.ContainsFunc(q.Body, func(g datalog.Goal) bool {
		_, isOr := g.(*datalog.Or)
		return isOr
	})
	if len(names) > 0 && (hides || branches && q.Select != nil) {
		goal += " select " + strings.Join(names, ", ")
	}
	return goal
}

type goalWriter struct{ goals []string }

// hold adds a goal that the expression has the value.
func (w *goalWriter) hold(expression string, value graft.Value) {
	goal := fmt.Sprintf("shown_as(%s, %s)", expression, datalog.Quote(value.String()))
	switch value.Kind() {
	case graft.SymbolKind:
		goal = expression + " = " + datalog.Quote(value.String())
	case graft.IntKind:
		goal = expression + " = " + value.String()
	}
	w.goals = append(w.goals, goal)
}

// isHold reports whether a line of a derivation only says that a column has its value, as hold demanded.
func isHold(line string) bool {
	left, right, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " = ")
	return strings.HasPrefix(line, "shown_as(") || left == right
}

// expression returns a column of select as a body would say it. A built-in applies as a function only
// in select, so each such call becomes a goal, whose result is in a new variable.
func (w *goalWriter) expression(column datalog.Term) string {
	all := func(terms []datalog.Term) (texts []string) {
		for _, t := range terms {
			texts = append(texts, w.expression(t))
		}
		return texts
	}
	switch t := column.(type) {
	case *datalog.Arithmetic:
		return "(" + w.expression(t.Left) + " " + t.Op + " " + w.expression(t.Right) + ")"
	case *datalog.List:
		if t.Tail == nil {
			return "[" + strings.Join(all(t.Items), ", ") + "]"
		}
	case *datalog.Compound:
		args, result := all(t.Args), fmt.Sprint("_Column", t.Offset)
		if !slices.ContainsFunc(builtins.All(), func(b engine.Builtin) bool { return b.Name == t.Functor && len(b.Params) == len(args)+1 }) {
			return datalog.Quote(t.Functor) + "(" + strings.Join(args, ", ") + ")"
		}
		w.goals = append(w.goals, t.Functor+"("+strings.Join(append(args, result), ", ")+")")
		return result
	}
	return column.String()
}

// boundBy returns the named variables that have a value in every solution of a body.
func boundBy(body datalog.Body) (names []string) {
	add := func(name string) {
		if name != "_" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, goal := range body {
		datalog.Walk(goal, func(n datalog.Node) bool {
			switch n := n.(type) {
			case *datalog.Variable:
				add(n.Name)
			case *datalog.Or:
				common := boundBy(n.Branches[0])
				for _, branch := range n.Branches[1:] {
					bound := boundBy(branch)
					common = slices.DeleteFunc(common, func(name string) bool { return !slices.Contains(bound, name) })
				}
				for _, name := range common {
					add(name)
				}
				return false
			case *datalog.Not, *datalog.Aggregate:
				return false
			}
			return true
		})
	}
	return names
}
