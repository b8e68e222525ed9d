package plan

import (
	"slices"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/internal/rewrite"
)

// A Flow tells how values pass through a plan, given which variables are bound at its start and which are wanted at its end.
// It shows where a plan can stop at a first match, and whether it can give a row twice.
type Flow struct {
	*Plan
	// Outputs are the head's arguments that are wanted.
	Outputs []ir.Arg
	// Before[i] holds the variables bound before step i, and After[i] those needed from step i on.
	Before, After []ir.Set
}

// NewFlow returns the flow through p from the bound variables to the outputs.
func NewFlow(p *Plan, bound ir.Set, outputs []ir.Arg) Flow {
	n := len(p.Steps)
	f := Flow{Plan: p, Outputs: outputs, Before: make([]ir.Set, n+1), After: make([]ir.Set, n+1)}
	f.Before[0] = bound
	f.After[n] = ir.VariablesOf(outputs)
	for i, s := range p.Steps {
		f.Before[i+1] = f.Before[i].Union(s.Variables)
		f.After[n-1-i] = f.After[n-i].Union(p.Steps[n-1-i].Variables)
	}
	return f
}

// BoundBy returns the variables that get their values from the steps from i up to end.
func (f *Flow) BoundBy(i, end int) ir.Set { return f.Before[end].Minus(f.Before[i]) }

// Semijoin returns the end of the shortest run of steps from i that can match many times but binds nothing needed
// afterwards, or 0 if there is none. In verb(V), role(V, _, _) the second step is such a run: one match of it is enough.
func (f *Flow) Semijoin(i, limit int) int {
	for end := i + 1; end <= limit && f.Steps[i].MayRepeat(); end++ {
		if !f.BoundBy(i, end).Meets(f.After[end]) {
			return end
		}
	}
	return 0
}

// Returned gives the columns that the call at step i must return.
func (f *Flow) Returned(i int) (columns ir.Mask) {
	s := &f.Steps[i]
	free := s.Columns() &^ s.Inputs
	if s.Recursive || s.Aggregation != nil {
		return free
	}
	for column := range free.All() {
		a := s.Args[column]
		repeated := slices.Contains(s.Args[:column], a) || slices.Contains(s.Args[column+1:], a)
		if a != ir.Wildcard && (s.Bound.Has(column) || repeated || f.After[i+1].Has(a.Variable)) {
			columns |= 1 << column
		}
	}
	return columns
}

// Unique reports whether the plan never emits a row twice: whether the outputs
// determine every choice that it makes.
func (f *Flow) Unique() bool {
	known := f.determined(f.Before[0].Union(ir.VariablesOf(f.Outputs)))
	for i := 0; i < len(f.Steps); i++ {
		if end := f.Semijoin(i, len(f.Steps)); end > 0 {
			i = end - 1
			continue
		}
		s, choices := &f.Steps[i], f.Steps[i].Variables
		if s.Access == Call {
			choices = ir.VariablesAt(s.Args, f.Returned(i))
		}
		if s.MayRepeat() && (s.Access == Solve || !choices.Within(known)) {
			return false
		}
	}
	return true
}

// determined returns the variables on which two solutions of the plan must
// agree if they agree on the known ones. A row's key determines the rest of it,
// and so do the inputs of a built-in that has at most one solution. A negated
// goal determines nothing, since it holds when there is no such row.
func (f *Flow) determined(known ir.Set) ir.Set {
	for {
		before := known
		for _, s := range f.Steps {
			key, isFunction := s.Key(), !s.Negated
			if s.Access == Solve {
				key, isFunction = s.Inputs, isFunction && s.Mode.Rows <= 1
			}
			if isFunction && ir.VariablesAt(s.Args, key).Within(known) {
				known = known.Union(s.Variables)
			}
		}
		if known == before {
			return known
		}
	}
}

// SplitsInSemijoin reports whether the step whose rows are divided among morsels is merely tested
// for a match. Several morsels may each find one, so even a unique plan then gives its rows more than once.
func (f *Flow) SplitsInSemijoin() bool {
	split := slices.IndexFunc(f.Steps, func(s Step) bool { return s.Drives || s.Tied.Meets(f.Home) })
	for i := 0; i <= split; i++ {
		if f.Semijoin(i, len(f.Steps)) > split {
			return true
		}
	}
	// A call leaves out the columns that are not needed, perhaps those that tell its segments apart.
	return split >= 0 && f.Steps[split].Access == Call && (f.Returned(split)|f.Steps[split].Inputs)&f.Steps[split].Anchored == 0
}

// Rows are made distinct by the values of a column if it has minGroups of them. Within a
// segment, that also takes minExpansion rows of output for each row of the driver. These are guesses.
const (
	minGroups    = 16
	minExpansion = 3
)

// Confined reports whether the same row cannot come from two morsels, so that each morsel can drop its own duplicates.
// That may rest on groupBy: a column of the driver that the output keeps, and whose values must then not be divided
// between morsels. It is -1 if there is no such column, or if it would not keep the set of rows small.
func (f *Flow) Confined() (groupBy int, ok bool) {
	outputs, at := ir.VariablesOf(f.Outputs), f.Driver()
	if !f.Home.Empty() && !outputs.Meets(f.Home) {
		return -1, false
	}
	if at < 0 {
		return -1, true
	}
	s := &f.Steps[at]
	groupBy = -1
	for column := range (ir.ColumnsWith(s.Args, outputs) &^ s.Bound).All() {
		switch {
		case !f.Home.Empty() && (!f.Home.Has(s.Args[column].Variable) || f.Rows < minExpansion*s.Estimated):
		case s.Distinct(column) < min(minGroups, s.Estimated/2):
		case groupBy < 0 || f.Home.Empty() && s.Distinct(column) > s.Distinct(groupBy):
			groupBy = column
		}
	}
	return groupBy, !f.Home.Empty() || groupBy >= 0
}

// OuterKey returns a key of an aggregate's plan that the driver binds, or -1. If the driver's rows are taken in the
// order of that key, the groups for each of its values can be finished before the next. That pays only where a later step binds another key.
func (p *Plan) OuterKey() (key int) {
	a, at := p.Owner.Aggregation, p.Driver()
	if a == nil || at < 0 || !p.Home.Empty() || ir.VariablesOf(p.Head[:a.Keys]).Within(p.Steps[at].Variables) {
		return -1
	}
	s, most := &p.Steps[at], 0.0
	key = -1
	for column := range (s.Columns() &^ s.Bound).All() {
		k := slices.Index(p.Head[:a.Keys], s.Args[column])
		if k >= 0 && s.Distinct(column) > max(most, min(minGroups, s.Estimated/2)) {
			key, most = k, s.Distinct(column)
		}
	}
	return key
}

// Streams reports whether p is the only reader of the aggregate that drives it, and that aggregate has several keys.
// Its table may well be huge, and need not be stored: each group can go to p as soon as it is finished.
func (p *Plan) Streams() bool {
	s := &p.Steps[p.Driver()]
	return s.Aggregation != nil && s.Aggregation.Keys > 1 && s.References == 1 && !s.Partitioned() && !p.Owner.Repeated
}

// MayRepeat reports whether s can match more than once.
func (s *Step) MayRepeat() bool {
	if s.Access == Solve {
		return s.Mode.Rows > 1 && !s.Negated
	}
	return s.Binds() && s.Key()&^s.Bound != 0
}

// RepeatsVariable reports whether a variable that s binds occurs in it twice.
func (s *Step) RepeatsVariable() bool {
	free := s.Columns() &^ s.Bound
	variables := free &^ ir.ConstantColumns(s.Args)
	for column := range free.All() {
		if s.Args[column] == ir.Wildcard {
			variables &^= 1 << column
		}
	}
	return ir.VariablesAt(s.Args, variables).Count() < variables.Count()
}

// KeepsOrder reports whether s reads a stored relation through an index that leaves the rows where they are.
func (s *Step) KeepsOrder() bool {
	return s.Stored != nil && (s.Inputs == 0 || s.Inputs.Count() == 1 && s.Stored.Columns[s.Inputs.First()].Order != ir.Unordered)
}

// FindsByPlace reports whether s looks rows up by their first column, and its second gives the place of the one that it wants.
func (s *Step) FindsByPlace() bool {
	return s.Stored != nil && s.Inputs == 1 && s.Bound.Has(1) && s.Stored.Columns[1].Counts
}

// Pivot returns a column that all the recursive rules pass on unchanged, or -1. In path(X, Z) :- path(X, Y), edge(Y, Z)
// it is the first. Rows with different pivots cannot affect each other, so each value can have a fixpoint of its own.
func (t *Table) Pivot() int {
	width := slices.MinFunc(t.Members, func(a, b *rewrite.Relation) int { return a.Width() - b.Width() }).Width()
	for column := range width {
		changes := func(p *Plan) bool {
			return slices.ContainsFunc(p.Goals, func(g rewrite.Goal) bool { return g.Component == t.Component && g.Args[column] != p.Head[column] })
		}
		if !slices.ContainsFunc(t.Rounds, changes) {
			return column
		}
	}
	return -1
}

// InputArgs returns the arguments that select the step's rows.
func (s *Step) InputArgs() (args []ir.Arg) {
	for column := range s.Inputs.All() {
		args = append(args, s.Args[column])
	}
	return args
}

// IsTailCall reports whether step i ends the rule by passing on the answers of its own procedure p,
// as in path(X, Z) :- edge(X, Y), path(Y, Z) with X given. All such calls can add to one set of
// answers, so that the closure from one node takes linear time and not quadratic.
//
// That pays only if few calls are expected, since otherwise a memo lets them share their work.
// A speculative call is never a tail call, because only its depth shows that it is running away.
func (f *Flow) IsTailCall(i int, p *Procedure) bool {
	s := &f.Steps[i]
	if i+1 < len(f.Steps) || s.Access != Call || s.Procedure != p || !p.Seldom() || p.Speculative || s.Bound != s.Inputs || s.Inputs == 0 {
		return false
	}
	var passed []ir.Arg
	for column := range (s.Columns() &^ s.Inputs).All() {
		if slices.Contains(passed, s.Args[column]) {
			return false
		}
		passed = append(passed, s.Args[column])
	}
	return slices.Equal(passed, f.Outputs)
}

// Narrowed returns how many of the head's columns an aggregation reads, and the variables that need not even be decoded.
// In count { I : token(D, I, _) }, I serves only to tell solutions apart. A unique plan has no need of that.
func (f *Flow) Narrowed(a *ir.Aggregation) (width int, unread ir.Set) {
	width = max(a.Keys, 1)
	for _, fold := range a.Folds {
		if fold.Kind != ir.FoldCount || fold.Distinct {
			width = max(width, a.Keys+fold.Column+1)
		}
	}
	if slices.ContainsFunc(f.Steps, func(s Step) bool { return s.Dedupe }) {
		return width, unread
	}
	uses, needed := f.Uses(f.Head[:width]), ir.Set{}
	for _, s := range f.Steps {
		needed = needed.Union(ir.VariablesAt(s.Args, s.Inputs))
	}
	for v := range ir.VariablesOf(f.Head[width:]).Minus(needed).All() {
		if uses[v] == 1 {
			unread.Add(v)
		}
	}
	return width, unread
}
