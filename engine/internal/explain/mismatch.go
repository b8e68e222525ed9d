package explain

import (
	"cmp"
	"iter"
	"slices"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/lang/datalog"
)

// A number is never equal to a symbol, nor less or greater, even if they are
// spelled alike. So a goal in which only numbers meet only symbols gets a hint.

// A domain yields at least the values that an argument can have, perhaps with
// repeats. It yields None where it cannot tell without running rules.
type domain = iter.Seq[value.Value]

func only(v value.Value) domain { return slices.Values([]value.Value{v}) }

// mismatches returns the hints for a rule as it was written.
func (h hinter) mismatches(r *ir.Rule) (hints []*datalog.Error) {
	for i := range r.Body {
		g := &r.Body[i]
		if g.Source == nil || ir.VariablesOf(g.Args).Empty() && g.Pred.IsBuiltin() {
			continue
		}
		for _, sides := range h.meetings(r, g) {
			if number, symbol, ok := clash(h.Pool(), sides[0], sides[1]); ok {
				hint := g.Source.Position().Errorf("%s sets numbers, such as %s, against symbols, such as %s",
					g.Source, ir.Literal(h.Pool(), number, nil), ir.Literal(h.Pool(), symbol, nil))
				hints = append(hints, hint.Advise("a symbol is never a number: convert with number_string(Number, Text) or term_string(Number, Text)"))
				break
			}
		}
	}
	return hints
}

// meetings returns the pairs of domains that g compares. It leaves out a
// constant that is sought in a stored column, which has hints of its own.
func (h hinter) meetings(r *ir.Rule, g *ir.Goal) (pairs [][2]domain) {
	of := func(a ir.Arg) domain {
		if binder, column := binderOf(r, a); binder != nil {
			return h.domainOf(h.selectionOf(r, binder, column, nil))
		}
		return only(h.Constant(r.Origin, a))
	}
	switch left, _ := binderOf(r, g.Args[0]); {
	case g.Pred == ir.Unify && !g.Args[1].IsVariable() && left != nil && left.Pred.Stored != nil:
	case g.Pred == ir.Unify || g.Pred.Compare != 0:
		pairs = append(pairs, [2]domain{of(g.Args[0]), of(g.Args[1])})
	case g.Pred.Role == ir.Arithmetic:
		pairs = append(pairs, [2]domain{of(g.Args[0]), only(value.SmallInt(1))}, [2]domain{of(g.Args[1]), only(value.SmallInt(1))})
	case !g.Pred.IsBuiltin():
		for column, a := range g.Args {
			if binder, _ := binderOf(r, a); binder != g && (a.IsVariable() || g.Pred.Stored == nil) {
				pairs = append(pairs, [2]domain{of(a), h.domainOf(h.selectionOf(r, g, column, nil))})
			}
		}
	}
	return pairs
}

// binderOf returns the first goal of r that draws the variable a from a relation, if any, and the column.
func binderOf(r *ir.Rule, a ir.Arg) (*ir.Goal, int) {
	for i, g := range r.Body {
		if column := slices.Index(g.Args, a); a.IsVariable() && column >= 0 && g.Binds() {
			return &r.Body[i], column
		}
	}
	return nil, 0
}

// clash reports whether one domain has only numbers and the other only symbols, with an example of each.
// Unless their first values are such a pair, it reads no further.
func clash(pool *value.Pool, a, b domain) (number, symbol value.Value, ok bool) {
	isNumber := func(v value.Value) bool { return pool.Kind(v) == value.Int || pool.Kind(v) == value.Float }
	isSymbol := func(v value.Value) bool { return pool.Kind(v) == value.Symbol }
	number = firstOf(a)
	if !isNumber(number) && !isSymbol(number) {
		return number, symbol, false
	}
	symbol = firstOf(b)
	if isSymbol(number) {
		a, b = b, a
		number, symbol = symbol, number
	}
	return number, symbol, isNumber(number) && isSymbol(symbol) && every(a, isNumber) && every(b, isSymbol)
}

func firstOf(d domain) value.Value {
	for v := range d {
		return v
	}
	return value.None
}

func every(d domain, test func(value.Value) bool) bool {
	for v := range d {
		if !test(v) {
			return false
		}
	}
	return true
}

// A selection is one column of the rows of a relation that have certain constants.
type selection struct {
	*ir.Predicate
	column int
	// constants has None for each column that is free.
	constants [ir.MaxArity]value.Value
}

// selectionOf returns a column of the rows of a goal of r, where known has the values of some variables.
func (h hinter) selectionOf(r *ir.Rule, g *ir.Goal, column int, known map[ir.Arg]value.Value) selection {
	s := selection{Predicate: g.Pred, column: column}
	for c := range (g.Pred.Columns() &^ (1 << column)).All() {
		s.constants[c] = cmp.Or(h.Constant(r.Origin, g.Args[c]), known[g.Args[c]])
	}
	return s
}

// domainOf returns the domain of a selection, which it traces through rules to tables.
func (h hinter) domainOf(start selection) domain {
	return func(yield func(value.Value) bool) {
		for queue, queued := []selection{start}, map[selection]bool{}; len(queue) > 0; queue = queue[1:] {
			s := queue[0]
			if !s.HeadColumns().Has(s.column) || s.Stored != nil && s.Stored.Columns[s.column].Anchor != value.Invalid {
				yield(value.None)
				return
			}
			if !s.IsDerived() && !h.yieldTable(s, yield) {
				return
			}
			for _, r := range s.Rules {
				known := map[ir.Arg]value.Value{}
				for c := range s.Key().All() {
					known[r.Head[c]] = s.constants[c]
				}
				if binder, at := binderOf(r, r.Head[s.column]); binder == nil {
					if !yield(h.Constant(r.Origin, r.Head[s.column])) {
						return
					}
				} else if next := h.selectionOf(r, binder, at, known); !queued[next] {
					queue, queued[next] = append(queue, next), true
				}
			}
		}
	}
}

// yieldTable yields a selection of facts or stored rows, and reports whether more values are wanted.
func (h hinter) yieldTable(s selection, yield func(value.Value) bool) bool {
	yieldRows := func(rows, constants []value.Value, column int) bool {
		for row := range slices.Chunk(rows, len(constants)) {
			if slices.EqualFunc(constants, row, func(c, v value.Value) bool { return c == value.None || c == v }) && !yield(row[column]) {
				return false
			}
		}
		return true
	}
	if s.Stored == nil {
		return yieldRows(h.Relation(s.Predicate).Rows, s.constants[:s.Width()], s.column)
	}
	columns, constants := []int{s.column}, []value.Value{value.None}
	for c, constant := range s.constants {
		if constant != value.None {
			columns, constants = append(columns, c), append(constants, constant)
		}
	}
	for segment := range h.Database().Segments() {
		if !yieldRows(h.read(s.Predicate, segment, columns...), constants, 0) {
			return false
		}
	}
	return true
}
