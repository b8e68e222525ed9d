package plan

import (
	"slices"

	"github.com/graft/graft/engine/internal/ir"
)

// Postponed returns p, or a plan that fetches some attributes later than p does. An attribute is a column of a stored
// relation that has one row for each anchor, such as a document's id. It can be looked up at any time, so it is
// left until a step needs it, if many bindings are dropped before then. Those include the ones that cannot come
// within the query's limit, if lead, its first sort key, is given.
func (p *Plan) Postponed(lead *ir.SortKey) *Plan {
	if p.Home.Empty() || slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Dedupe }) {
		return p
	}
	var cutting ir.Set
	if lead != nil {
		cutting = ir.VariablesAt(p.Head, 1<<lead.Column)
	}
	result := *p
	result.Steps = slices.Clone(p.Steps)
	for i := len(p.Steps) - 1; i >= 0; i-- {
		s := &p.Steps[i]
		if s.Stored == nil || s.Negated || s.Stored.Columns[0].Order != ir.Dense || !s.Tied.Meets(p.Home) || !s.Args[0].IsVariable() {
			continue
		}
		for column := range (s.Columns() &^ s.Bound &^ s.Anchored).All() {
			if use, pays := result.firstUse(i, column, cutting); pays {
				result.postpone(i, column, use)
			}
		}
	}
	return &result
}

// firstUse returns the first step after i that needs the variable in one of its
// columns, or the number of steps if only the head does. It reports whether fetching it there would pay.
func (p *Plan) firstUse(i, column int, cutting ir.Set) (use int, pays bool) {
	s := &p.Steps[i]
	variable := ir.VariablesAt(s.Args, 1<<column)
	if ir.ColumnsWith(s.Args, variable) != 1<<column || variable.Meets(cutting) {
		return 0, false
	}
	cuts := s.Variables.Meets(cutting)
	for use = i + 1; use < len(p.Steps) && !p.Steps[use].Variables.Meets(variable); use++ {
		cuts = cuts || p.Steps[use].Variables.Meets(cutting)
	}
	left, cost := p.Steps[use-1].Estimated, float64(fetchCost)
	if cuts {
		left *= cutoffShare
	}
	if s.seldomRepeats(column) {
		cost = translationCost
	}
	needed := use < len(p.Steps) || variable.Meets(ir.VariablesOf(p.Head))
	return use, needed && (s.Estimated-left)*cost > left*lookupCost
}

// postpone moves one column of step i to a step of its own, which it puts before the step use.
func (p *Plan) postpone(i, column, use int) {
	s := &p.Steps[i]
	later, args := *s, slices.Repeat([]ir.Arg{ir.Wildcard}, len(s.Args))
	args[0], args[column] = s.Args[0], s.Args[column]
	later.setArgs(args)
	later.Access, later.Bound, later.Inputs, later.Drives, later.Estimated = ReadAnchored, 1, 1, false, p.Steps[use-1].Estimated
	args = slices.Clone(s.Args)
	args[column] = ir.Wildcard
	s.setArgs(args)
	p.Steps = slices.Insert(p.Steps, use, later)
}

// setArgs gives s a goal of its own, with other arguments.
func (s *Step) setArgs(args []ir.Arg) {
	s.Goal = new(*s.Goal)
	s.Goal.Goal = new(*s.Goal.Goal)
	s.Args, s.Variables, s.Tied = args, ir.VariablesOf(args), ir.VariablesAt(args, s.Anchored)
}

// seldomRepeats reports whether most of the step's rows have a value of their own in a column.
func (s *Step) seldomRepeats(column int) bool { return s.Distinct(column)*seldomRepeated > s.Estimated }
