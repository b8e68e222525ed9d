package exec

import (
	"slices"
	"sync/atomic"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/internal/plan"
	"github.com/graft/graft/engine/internal/tuples"
	"github.com/graft/graft/engine/value"
)

// A pipeline runs a plan over all the data, in morsels: segments if the plan has
// a home, and otherwise slices of the table that drives it.
type pipeline struct {
	*plan.Plan
	function *function
	// source is the relation of the step that drives it, if it has no home.
	source *relation
	// distinct is set if no row comes out twice.
	distinct bool
	// groupBy is the driver's column, if any, whose values must not be divided between morsels.
	groupBy int
	// outerKey is the key of an aggregate, if any, that has the values of groupBy. The rows then start with it.
	outerKey int
}

// compilePipeline compiles p to run on all cores. If wantDistinct is set, and no row can come from two
// morsels, each morsel drops its own duplicates. The lead is the first sort key of a query that has a limit.
func (m *Machine) compilePipeline(p *plan.Plan, wantDistinct bool, lead *ir.SortKey) *pipeline {
	a, outputs, outerKey := p.Owner.Aggregation, p.Head, -1
	if wantDistinct {
		outerKey = p.OuterKey()
	}
	if outerKey >= 0 {
		outputs = slices.Concat(p.Head[outerKey:outerKey+1], p.Head[:outerKey], p.Head[outerKey+1:])
	}
	c := m.newCompiler(p, m.newFunction(len(p.Head)), ir.Set{}, outputs)
	unique := c.Unique() && !c.SplitsInSemijoin()
	confined := false
	switch {
	case outerKey >= 0:
		c.groupBy = slices.Index(p.Steps[p.Driver()].Args, p.Head[outerKey])
		confined = !unique
	case a != nil && a.IgnoresRepeats():
		unique = true
	case !unique && wantDistinct:
		c.groupBy, confined = c.Confined()
	}
	c.lead, c.streams = lead, !unique && !confined
	if a != nil && unique && wantDistinct {
		c.function.width, c.unread = c.Narrowed(a)
	}
	c.function.rules = []operator{c.body(confined)}
	pipe := &pipeline{Plan: p, function: c.function, distinct: unique || confined, groupBy: c.groupBy, outerKey: outerKey}
	if at := p.Driver(); at >= 0 && p.Home.Empty() {
		pipe.source = m.relation(p.Steps[at].Relation)
	}
	return pipe
}

// compilePlain compiles a plan whose duplicates are its caller's concern: with
// forSet it adds its rows to a set that the caller supplies, and otherwise it spills them all.
func (m *Machine) compilePlain(p *plan.Plan, forSet bool) *pipeline {
	fn := m.newFunction(len(p.Head))
	fn.rules = []operator{m.newCompiler(p, fn, ir.Set{}, p.Head).body(forSet)}
	return &pipeline{Plan: p, function: fn, outerKey: -1}
}

// run gives all the rows to sink.
func (p *pipeline) run(w *worker, sink tuples.Sink) { p.runUntil(w, new(atomic.Bool), sink) }

// runUntil starts no morsel after one that has set enough.
func (p *pipeline) runUntil(w *worker, enough *atomic.Bool, sink tuples.Sink) {
	if p.source != nil && p.groupBy < 0 && p.Streams() && !p.source.builder.whole.isDone() {
		p.source.builder.fold(w, func(w tuples.Worker, rows []value.Value) { p.runMorsel(w.(*worker), rows, nil, sink) })
		return
	}
	morsels := [][]value.Value{nil}
	if !p.Home.Empty() {
		morsels = make([][]value.Value, w.segments)
	} else if p.source != nil {
		morsels = p.split(w)
	}
	w.parallelUntil(len(morsels), enough, func(w *worker, i int) {
		if !p.Home.Empty() {
			w.enter(i)
		}
		p.runMorsel(w, morsels[i], nil, sink)
	})
}

func (p *pipeline) runMorsel(w *worker, driver []value.Value, state fixpoint, sink tuples.Sink) {
	f, outer := w.acquire(p.function), w.rule
	f.driver = driver
	f.fixpoint = state
	w.rule = p.Origin
	f.spill = func() {
		sink(w, f.own.Rows)
		f.own.Reset()
	}
	p.function.run(f)
	if len(f.own.Rows) > 0 {
		f.spill()
	}
	w.rule = outer
	f.retire()
}

// split returns the rows of the driving step in morsels.
func (p *pipeline) split(w *worker) [][]value.Value {
	needed, uses := ir.Mask(1), p.Uses(p.Head)
	for c, a := range p.Steps[p.Driver()].Args {
		if !a.IsVariable() || uses[a.Variable] > 1 {
			needed |= 1 << c
		}
	}
	if p.groupBy < 0 {
		return tuples.Morsels(w, w.wholeChunks(p.source, needed), p.source.Width(), -1)
	}
	return tuples.Morsels(w, [][]value.Value{w.wholeIndex(p.source, 1<<p.groupBy, needed).Rows}, p.source.Width(), p.groupBy)
}

// first returns the first rows in order, and keeps no more than it must. If the order
// follows the segments, or there can be only one row, it also stops as soon as it has enough.
func (p *pipeline) first(w *worker, order tuples.Sorter, limit int) []value.Value {
	lead := order.Lead()
	early := ir.VariablesAt(p.Head, 1<<lead.Column).Meets(p.Home) && !lead.Descending || ir.VariablesOf(p.Head).Empty()
	lists := slices.Repeat([]tuples.Shortlist{{Sorter: order, Limit: limit}}, w.cores)
	var enough atomic.Bool
	p.runUntil(w, &enough, func(w tuples.Worker, rows []value.Value) {
		list := &lists[w.Slot()]
		list.Take(w, rows, early)
		if list.Last != nil {
			w.(*worker).cutoff = list.Last[lead.Column]
			enough.Store(early)
		}
	})
	for _, other := range lists[1:] {
		lists[0].Rows = append(lists[0].Rows, other.Rows...)
	}
	lists[0].Cut(w)
	return lists[0].Rows
}
