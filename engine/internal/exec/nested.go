package exec

import (
	"slices"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/internal/plan"
	"github.com/graft/graft/engine/internal/tuples"
	"github.com/graft/graft/engine/internal/vector"
	"github.com/graft/graft/engine/value"
)

// A negation, a semijoin or an aggregate asks a question about each binding. Where the goals of that question can be
// stages, it is asked of a whole batch at once, as a nested plan. The nested plan works on copies of the vectors, and
// has one more for the origin: the place of the binding that each of its own came from, as a small integer.

// nest compiles the steps of inner from i as a nested plan, or returns nil if they cannot all be stages.
// Each variable starts with a copy of the vector that it has now.
func nest(inner batcher, i int) stage {
	var copies []move
	inner.vectors, inner.origin, inner.expanded = slices.Clone(inner.vectors), inner.newVector(), false
	live := inner.live(i)
	for v, from := range inner.vectors {
		inner.vectors[v] = -1
		if from >= 0 && live.Has(v) {
			inner.vectors[v] = inner.newVector()
			copies = append(copies, move{from, inner.vectors[v]})
		}
	}
	first, origin := inner.stages(i), inner.origin
	if first == nil {
		return nil
	}
	return func(f *frame, n int) bool {
		for _, c := range copies {
			copy(f.vectors[c.to][:n], f.vectors[c.from][:n])
		}
		for place := range f.vectors[origin][:n] {
			f.vectors[origin][place] = value.SmallInt(place)
		}
		return first(f, n)
	}
}

// canNest reports whether the rules that s calls may run as nested plans. A nested plan has no memo, so a call that needs one may not.
func (b batcher) canNest(s *plan.Step) bool {
	return b.profile == nil && !s.Procedure.Memoised() && !s.Speculative && !s.RepeatsVariable()
}

// callee returns a batcher for one rule of the call s, whose inputs are the caller's vectors.
// It reports false if the rule's head puts a condition on them.
func (b batcher) callee(s *plan.Step, rule *plan.Plan, outputs []ir.Arg) (inner batcher, ok bool) {
	inputs := ir.VariablesAt(rule.Head, s.Inputs)
	if inputs.Count() < s.Inputs.Count() {
		return inner, false
	}
	inner = batcher{
		compiler: b.newCompiler(rule, b.function, inputs, outputs), batching: b.batching,
		vectors: slices.Repeat([]int{-1}, len(rule.Variables)), limit: len(rule.Steps),
	}
	for column := range s.Inputs.All() {
		v := rule.Head[column].Variable
		inner.vectors[v] = b.vectorOf(s.Args[column])
		if ir.VariablesAt(s.Args, 1<<column).Meets(b.resident) {
			inner.resident.Add(v)
		}
	}
	return inner, true
}

// countOrigins ends a nested plan by counting, in a space, the solutions for each origin.
//
//go:noinline
func countOrigins(space int) func(batcher) stage {
	return func(b batcher) stage {
		return func(f *frame, n int) bool {
			counts := f.spaces[space].counts
			for _, origin := range f.vectors[b.origin][:n] {
				counts[origin-value.SmallInt(0)]++
			}
			return true
		}
	}
}

// count returns the number of solutions for each binding, by nested plans that count their origins.
func (s *stageSpace) count(f *frame, plans []stage, n int) []int64 {
	s.counts = tuples.Sized(s.counts, n)
	clear(s.counts)
	for _, run := range plans {
		run(f, n)
	}
	return s.counts
}

// search compiles a semijoin of the steps from i up to end, or the negation at i, and then the rest.
func (b batcher) search(i, end int) stage {
	space, negated := b.newSpace(), b.Steps[i].Negated
	plans := b.searchPlans(i, end, space)
	if plans == nil {
		return b.searchByOperator(i, end)
	}
	return b.passing(i, end, nil, nil, func(m *matcher) stage {
		return m.filter(func(f *frame, own *stageSpace, n int) (kept int) {
			for place, count := range f.spaces[space].count(f, plans, n) {
				own.Places[kept&vector.Mask] = uint32(place)
				kept += vector.OneIf(count == 0 == negated)
			}
			return kept
		})
	})
}

// searchPlans returns the nested plans of a search, or nil if it cannot have any.
func (b batcher) searchPlans(i, end, space int) (plans []stage) {
	try := func(inner batcher, from int) bool {
		inner.searching = true
		inner.kept = ir.Set{}
		inner.finish = countOrigins(space)
		plans = append(plans, nest(inner, from))
		return plans[len(plans)-1] != nil
	}
	s := b.Steps[i]
	if s.Access == plan.Call && end == i+1 && s.Aggregation == nil && s.Bound == s.Inputs && b.canNest(&s) {
		for _, rule := range s.Procedure.Plans {
			if inner, ok := b.callee(&s, rule, nil); !ok || !try(inner, 0) {
				return nil
			}
		}
		return plans
	}
	if s.Access == plan.Solve || s.Access == plan.Call || slices.ContainsFunc(b.Steps[i:end], isRequired) {
		return nil
	}
	inner := b
	inner.limit = end
	if s.Negated {
		inner.compiler = new(*b.compiler)
		s.Goal = new(*s.Goal)
		s.Goal.Goal = new(*s.Goal.Goal)
		s.Negated = false
		inner.Plan = &plan.Plan{Clause: b.Clause, Owner: b.Owner, Steps: slices.Clone(b.Steps)}
		inner.Steps[i] = s
	}
	if !try(inner, i) {
		return nil
	}
	return plans
}

// fold compiles the call of an aggregate at step i as a nested plan, and then the rest. It returns nil if it cannot.
func (b batcher) fold(i int) stage {
	s, space := &b.Steps[i], b.newSpace()
	if len(s.Procedure.Plans) != 1 {
		return nil
	}
	a, rule := s.Aggregation, s.Procedure.Plans[0]
	tuple := rule.Head[a.Keys:]
	inner, ok := b.callee(s, rule, tuple)
	if !ok {
		return nil
	}
	unique := inner.Unique() || a.IgnoresRepeats()
	counts := unique && len(a.Folds) == 1 && a.Folds[0].Kind == ir.FoldCount && !a.Folds[0].Distinct
	inner.finish = countOrigins(space)
	if !counts {
		inner.kept = ir.VariablesOf(tuple)
		inner.finish = func(b batcher) stage {
			vectors := append([]int{b.origin}, b.vectorsOf(tuple)...)
			return func(f *frame, n int) bool {
				f.addRows(&f.spaces[space].solutions, vectors, n, !unique)
				return true
			}
		}
	}
	body := nest(inner, 0)
	if body == nil {
		return nil
	}
	m, _ := b.match(i, s.Columns()&^s.Inputs, true, false)
	switch {
	case m.next == nil:
		return nil
	case counts:
		return m.filter(countEach(space, body, a.Total))
	}
	var empty []value.Value
	if a.Total {
		empty = tuples.EmptyResults(a, b.pool)
	}
	return m.filter(foldEach(space, body, a, 1+len(tuple), empty))
}

// countEach fills a table with the number of solutions for each binding. Unless total is set, it drops those that have none.
//
//go:noinline
func countEach(space int, body stage, total bool) chooser {
	plans := []stage{body}
	return func(f *frame, own *stageSpace, n int) (kept int) {
		for place, count := range f.spaces[space].count(f, plans, n) {
			own.table[place] = f.worker.pool.Int(count)
			own.Places[kept&vector.Mask] = uint32(place)
			kept += vector.OneIf(total || count > 0)
		}
		return kept
	}
}

// foldEach fills a table with the results of an aggregate for each binding, from solutions
// that have the given width. A binding without solutions gets the empty results, or is dropped if there are none.
//
//go:noinline
func foldEach(space int, body stage, a *ir.Aggregation, width int, empty []value.Value) chooser {
	return func(f *frame, own *stageSpace, n int) (kept int) {
		nested, folds := &f.spaces[space], len(a.Folds)
		nested.solutions.Reset()
		nested.solutions.Width = width
		body(f, n)
		nested.groups.Reset(a, 1, width)
		nested.groups.AddAll(f.worker.pool, nested.solutions.Rows)
		clear(own.table)
		for row := range slices.Chunk(nested.groups.Results(f.worker), 1+folds) {
			copy(own.table[int(row[0]-value.SmallInt(0))*folds:], row[1:])
		}
		for place := range n {
			if own.table[place*folds] == value.None {
				copy(own.table[place*folds:], empty)
			}
			own.Places[kept&vector.Mask] = uint32(place)
			kept += vector.OneIf(own.table[place*folds] != value.None)
		}
		return kept
	}
}
