package resolve

import (
	"slices"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/lang/datalog"
)

// foldsIn returns the aggregates, such as count(V), in a term of select or
// order by, and the other operands that stand beside them.
func foldsIn(t datalog.Term) (folds []*datalog.Compound, others []datalog.Term) {
	var parts []datalog.Term
	switch t := t.(type) {
	case *datalog.Compound:
		if slices.Contains(ir.FoldNames, t.Functor) && (len(t.Args) == 1 || t.Functor == "count" && len(t.Args) == 0) {
			return []*datalog.Compound{t}, nil
		}
		parts = t.Args
	case *datalog.List:
		parts = t.Items
	case *datalog.Arithmetic:
		parts = []datalog.Term{t.Left, t.Right}
	}
	for _, part := range parts {
		inner, beside := foldsIn(part)
		folds, others = append(folds, inner...), append(others, beside...)
	}
	if len(folds) == 0 {
		return nil, []datalog.Term{t}
	}
	return folds, others
}

func hasFold(t datalog.Term) bool {
	folds, _ := foldsIn(t)
	return len(folds) > 0
}

// group makes s the body of an aggregate over the bindings of the named
// variables, and returns a scope that reads its keys and folds.
func (s *scope) group(shown []datalog.Term, order []datalog.SortKey, named []datalog.Term) *scope {
	var calls []*datalog.Compound
	outer := s.newScope(s.Origin, shown, nil)
	outer.columns, outer.slips = map[string]ir.Arg{}, s.slips
	s.grouped, outer.grouped = true, true
	var args []ir.Arg
	expose := func(t datalog.Term) bool {
		_, known := outer.columns[t.String()]
		if !known {
			args = append(args, outer.fresh(ir.Variable{Name: t.String(), Pos: t.Position()}))
			outer.columns[t.String()] = args[len(args)-1]
		}
		return !known
	}
	for _, t := range shown {
		folds, keys := foldsIn(t)
		calls = append(calls, folds...)
		for _, key := range keys {
			if _, isParam := key.(*datalog.Param); !isParam && Constant(s.pool, key) == value.None && expose(key) {
				s.Head = append(s.Head, s.column(key))
			}
		}
	}
	for _, k := range order {
		folds, _ := foldsIn(k.Value)
		calls = append(calls, folds...)
	}
	agg := &ir.Aggregation{Pos: s.Origin.Pos, Keys: len(s.Head), Total: len(s.Head) == 0}
	calls = slices.DeleteFunc(calls, func(call *datalog.Compound) bool { return !expose(call) })
	for _, call := range calls {
		agg.Folds = append(agg.Folds, s.fold(call, agg.Keys))
	}
	for _, a := range s.terms(named) {
		if !slices.Contains(s.Head, a) && !agg.IgnoresRepeats() {
			s.Head = append(s.Head, a)
		}
	}
	for i := range agg.Folds { // rows are distinct, so the values of their only other column are too
		agg.Folds[i].Distinct = agg.Folds[i].Distinct && len(s.Head) > agg.Keys+1
	}
	s.Head = ir.OrUnit(s.Head)
	s.checkSize(0, len(s.Head))
	p := ir.NewAuxiliary("select", len(args), s.Origin)
	p.Aggregation, p.Rules = agg, []*ir.Rule{s.Rule}
	outer.add(p, args...)
	for i, call := range calls {
		outer.columns[call.String()] = outer.resultOf(agg.Folds[i].Kind, args[agg.Keys+i], call.Pos)
	}
	return outer
}

// resultOf returns the value of an aggregate, given the column of its relation that holds the fold's result.
func (s *scope) resultOf(kind ir.FoldKind, column ir.Arg, pos datalog.Pos) ir.Arg {
	if kind != ir.FoldSum && kind != ir.FoldMean {
		return column
	}
	checked := s.fresh(ir.Variable{})
	s.add(ir.NumericResult(kind, pos), column, checked)
	return checked
}

// fold adds the argument of call to the head, after the keys.
func (s *scope) fold(call *datalog.Compound, keys int) ir.Fold {
	f := ir.Fold{Kind: ir.FoldKind(slices.Index(ir.FoldNames, call.Functor))}
	if len(call.Args) == 0 {
		return f
	}
	t, distinct := withoutDistinct(call.Args[0])
	f.Distinct = distinct
	a := s.column(t)
	if !slices.Contains(s.Head[keys:], a) {
		s.Head = append(s.Head, a)
	}
	f.Column = slices.Index(s.Head[keys:], a)
	return f
}

func withoutDistinct(t datalog.Term) (inner datalog.Term, had bool) {
	if c, ok := t.(*datalog.Compound); ok && c.Functor == "distinct" && len(c.Args) == 1 {
		return c.Args[0], true
	}
	return t, false
}

// bindsAlways reports whether a variable is an outer one of body, whichever branches are taken.
func bindsAlways(body datalog.Body, name string) bool {
	return slices.ContainsFunc(body, func(g datalog.Goal) bool {
		if or, ok := g.(*datalog.Or); ok {
			return !slices.ContainsFunc(or.Branches, func(branch datalog.Body) bool { return !bindsAlways(branch, name) })
		}
		return slices.ContainsFunc(outerVariables(g), func(v *datalog.Variable) bool { return v.Name == name })
	})
}
