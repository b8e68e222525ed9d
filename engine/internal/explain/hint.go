package explain

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/internal/resolve"
	"github.com/graft/graft/engine/internal/tuples"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/lang/datalog"
)

// Hints compares the user's goals, in q and the rules that it uses, with the data.
// It reports constants that never occur in their stored column, variables that
// look like a constant without its quotes, and goals in which numbers meet symbols.
func Hints(s Session, q *ir.Query) (hints []*datalog.Error) {
	h := hinter{s, selected(q)}
	for _, p := range ir.Reachable(q.Answer) {
		for _, r := range p.Rules {
			if !r.Origin.Library {
				hints = append(append(hints, h.storedHints(r)...), h.mismatches(r)...)
			}
		}
	}
	return hints
}

type hinter struct {
	Session
	// selected has the names of the variables that the query's select and order by use.
	selected map[string]bool
}

func selected(q *ir.Query) map[string]bool {
	names := map[string]bool{}
	note := func(n datalog.Node) bool {
		if v, ok := n.(*datalog.Variable); ok {
			names[v.Name] = true
		}
		return true
	}
	for _, column := range q.Select {
		datalog.Walk(column.Value, note)
	}
	for _, key := range q.Order {
		datalog.Walk(key.Value, note)
	}
	return names
}

func (h hinter) isSelected(r *ir.Rule, v *datalog.Variable) bool {
	return r.Origin.Query && h.selected[v.Name]
}

func (h hinter) storedHints(r *ir.Rule) (hints []*datalog.Error) {
	uses := r.Uses(r.Head)
	if r.Origin.Query {
		uses = r.Uses(nil) // Without select, a query's head has every variable.
	}
	for _, g := range r.Body {
		atom, ok := g.Source.(*datalog.Atom)
		if !ok || g.Pred.Stored == nil {
			continue
		}
		statistics, err := h.Database().Statistics(g.Pred.Number)
		ir.Check(err)
		if statistics.Rows == 0 {
			continue
		}
		for c, a := range g.Args {
			column := storedColumn{hinter: h, Column: g.Pred.Stored.Columns[c], of: g.Pred, number: c}
			if c < len(statistics.Columns) {
				column.ColumnStatistics = statistics.Columns[c]
			}
			var hint *datalog.Error
			if !a.IsVariable() {
				hint = column.hintForConstant(h.Constant(r.Origin, a), atom.Args[c])
			} else if constant, place := equatedWith(r, a); place != nil {
				hint = column.hintForConstant(h.Constant(r.Origin, constant), place)
			} else if v, ok := atom.Args[c].(*datalog.Variable); ok && uses[a.Variable] == 1 && !h.isSelected(r, v) {
				hint = column.hintForVariable(v)
			}
			if hint != nil {
				hints = append(hints, hint)
			}
		}
	}
	return hints
}

// equatedWith finds a goal "variable = constant", and returns the constant and how it was written.
func equatedWith(r *ir.Rule, variable ir.Arg) (constant ir.Arg, written datalog.Term) {
	for _, g := range r.Body {
		if c, ok := g.Source.(*datalog.Comparison); ok && g.Pred == ir.Unify && g.Args[0] == variable && !g.Args[1].IsVariable() {
			return g.Args[1], c.Right
		}
	}
	return constant, nil
}

type storedColumn struct {
	hinter
	ir.Column
	ir.ColumnStatistics
	of     *ir.Predicate
	number int
}

func (c storedColumn) hintForVariable(v *datalog.Variable) *datalog.Error {
	const labels = 500 // a column with more values than this holds words, which could be anything
	if len(v.Name) < 3 || v.Name == c.Name || c.Anchor != value.Invalid || c.Distinct > labels || !c.holds(c.Pool().Symbol(v.Name)) {
		return nil
	}
	return v.Errorf("%s is a variable here, and matches every %s", v.Name, c.Name).Advise("for the symbol, write \"%s\"", v.Name)
}

func (c storedColumn) hintForConstant(v value.Value, written datalog.Term) *datalog.Error {
	pool := c.Pool()
	name, isSymbol := pool.AsSymbol(v)
	n, isInt := pool.AsInt(v)
	if !isSymbol && !isInt || c.holds(v) {
		return nil
	}
	hint := written.Position().Errorf("%s never occurs as the %s of %s", ir.Literal(pool, v, nil), c.Name, c.of.Signature)
	switch digits, err := strconv.ParseInt(name, 10, 64); {
	case c.Anchor != value.Invalid:
		return hint.Advise("that argument is a %s: use a variable, and bind it in another goal", c.Anchor)
	case isInt && c.holds(pool.Symbol(strconv.FormatInt(n, 10))):
		return hint.Advise("it is a symbol there: write \"%d\"", n)
	case isInt:
		return nil
	case err == nil && c.holds(pool.Int(digits)):
		return hint.Advise("it is a number there: write %d", digits)
	}
	symbols := c.symbols()
	if near, ok := resolve.Nearest(name, symbols); ok {
		return hint.Advise("did you mean %s?", datalog.Quote(near))
	}
	if stem, _, _ := strings.Cut(name, "."); slices.Contains(symbols, stem) {
		return hint.Advise("did you mean %s? The arguments are %s", datalog.Quote(stem), strings.Join(c.of.Params, ", "))
	}
	if 0 < len(symbols) && len(symbols) <= 10 {
		slices.Sort(symbols)
		for i, symbol := range symbols {
			symbols[i] = datalog.Quote(symbol)
		}
		return hint.Advise("the symbols there are %s", strings.Join(symbols, ", "))
	}
	return hint
}

func (c storedColumn) holds(v value.Value) bool {
	if c.Common[v] > 0 {
		return true
	}
	for segment := range c.Database().Segments() {
		may, err := c.Database().MayHold(c.of.Number, segment, c.number, v)
		ir.Check(err)
		if may && slices.Contains(c.read(c.of, segment, c.number), v) {
			return true
		}
	}
	return false
}

// symbols returns the column's distinct symbols, or those of its first segments if they are very many.
func (c storedColumn) symbols() (names []string) {
	const enough = 50_000
	distinct := tuples.Set{Width: 1}
	for segment := 0; segment < c.Database().Segments() && distinct.Count < enough; segment++ {
		distinct.AddAll(c.read(c.of, segment, c.number))
	}
	for _, v := range distinct.Rows {
		if name, ok := c.Pool().AsSymbol(v); ok {
			names = append(names, name)
		}
	}
	return names
}

// read returns a stored relation's rows in a segment, with only the given columns.
func (h hinter) read(p *ir.Predicate, segment int, columns ...int) []value.Value {
	ir.Check(context.Cause(h.Context()))
	n, err := h.Database().Rows(p.Number, segment)
	ir.Check(err)
	rows := make([]value.Value, n*len(columns))
	for at, c := range columns {
		if n > 0 {
			ir.Check(h.Database().Read(p.Number, segment, c, rows[at:], len(columns)))
		}
	}
	return rows
}
