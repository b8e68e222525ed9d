package exec

import (
	"cmp"
	"slices"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/internal/plan"
	"github.com/graft/graft/engine/internal/tuples"
	"github.com/graft/graft/engine/value"
)

// A compiler turns one plan into operators.
type compiler struct {
	*Machine
	plan.Flow
	function *function
	// registers has the register of each variable, or -1.
	registers []int
	// groupBy is a column of the driver that the output keeps, or -1. Once its value
	// changes, no earlier row can come again, so the set of output rows may be emptied.
	groupBy int
	// streams is set in a pipeline whose output is made distinct later.
	streams bool
	// lead is set in a query with a limit: its first sort key.
	lead *ir.SortKey
	// unread holds the variables that need not be decoded; see [plan.Flow.Narrowed].
	unread ir.Set
	// distinct is set if the output is a set.
	distinct bool
	// postponed is set while the steps whose solutions are cached are being compiled.
	postponed *postponedChecks
}

func (m *Machine) newCompiler(p *plan.Plan, fn *function, bound ir.Set, outputs []ir.Arg) *compiler {
	return &compiler{
		Machine: m, Flow: plan.NewFlow(p, bound, outputs), function: fn, groupBy: -1,
		registers: slices.Repeat([]int{-1}, len(p.Variables)),
	}
}

func (c *compiler) registerOf(a ir.Arg) int {
	if !a.IsVariable() {
		return c.function.newRegister(a.Constant)
	}
	if c.registers[a.Variable] < 0 {
		c.registers[a.Variable] = c.function.newRegister(value.None)
	}
	return c.registers[a.Variable]
}

func (c *compiler) registersOf(args []ir.Arg) (registers []int) {
	for _, a := range args {
		registers = append(registers, c.registerOf(a))
	}
	return registers
}

// body compiles the whole plan. If distinct is set, its output is a set.
func (c *compiler) body(distinct bool) operator {
	registers := c.registersOf(ir.OrUnit(c.Outputs)[:c.function.width])
	last := emit(registers, distinct)
	if len(c.Outputs) == 0 { // the first solution is enough
		add := last
		last = func(f *frame) bool { return !add(f) }
	}
	c.distinct = distinct
	return c.profile.timed(c.Origin, c.chain(0, len(c.Steps), c.profile.counted(c.Origin, last), false))
}

// chain compiles the steps from i up to limit, followed by last. inSemijoin says
// that these very steps are being compiled as a semijoin, which must not be found again.
func (c *compiler) chain(i, limit int, last operator, inSemijoin bool) operator {
	if i == limit {
		return last
	}
	s := &c.Steps[i]
	if end := c.Semijoin(i, limit); end > 0 && (!inSemijoin || end < limit) {
		return ifAny(c.chain(i, end, found, true), false, c.deduped(end-1, c.chain(end, limit, last, false)))
	}
	if !inSemijoin && c.startsBatches(i, limit) {
		return c.batches(i, last)
	}
	if end, key := c.CachedSteps(i, limit, c.Before[i]); end > i {
		next := c.filtered(i, end, limit, c.chain(end, limit, last, false))
		return c.cached(c.newCacheSite(i, end, key), next)
	}
	if s.Negated {
		return ifAny(c.step(i, found), true, c.chain(i+1, limit, last, false))
	}
	if c.IsTailCall(i, c.function.procedure) && !inSemijoin {
		return c.tailCall(s)
	}
	return c.step(i, c.filtered(i, i+1, limit, c.chain(i+1, limit, last, false)))
}

// filtered runs next for the bindings that are worth going on with after the steps from i up to end. It drops those
// that sort too late to come within the query's limit, and repeats if the plan says so and more steps follow.
func (c *compiler) filtered(i, end, limit int, next operator) operator {
	if end < limit {
		next = c.deduped(end-1, next)
	}
	if !c.leadsIn(c.BoundBy(i, end)) {
		return next
	}
	register, descending := c.registerOf(c.Head[c.lead.Column]), c.lead.Descending
	return func(f *frame) bool { return f.worker.isLate(f.registers[register], descending) || next(f) }
}

// isLate reports whether a row with this first sort key sorts after the last one within the query's limit.
func (w *worker) isLate(key value.Value, descending bool) bool {
	return w.cutoff != value.None && key != w.cutoff && w.pool.Compare(key, w.cutoff) > 0 != descending
}

// leadsIn reports whether the query has a limit, and its first sort key is one of the variables.
func (c *compiler) leadsIn(variables ir.Set) bool {
	return c.lead != nil && ir.VariablesAt(c.Head, 1<<c.lead.Column).Meets(variables)
}

// deduped drops the repeated bindings after step i, if the plan says so.
//
// What has been seen is usually forgotten after each morsel. It lasts if the remaining steps do not depend on
// the segment and their rows are made distinct later, since a repeat in another segment then adds nothing.
func (c *compiler) deduped(i int, next operator) operator {
	live := c.Before[i+1].Common(c.After[i+1])
	if !c.Steps[i].Dedupe || live.Empty() || live.Count() > ir.MaxArity {
		return next
	}
	lasting := c.streams && c.Before[i+1].Meets(c.Home) && !c.After[i+1].Meets(c.Home)
	slot, registers := len(c.function.dedupes), c.registersOf(ir.ArgsOf(live))
	c.function.dedupes = append(c.function.dedupes, dedupe{len(registers), lasting})
	return func(f *frame) bool {
		return !f.seen[slot].Add(tuples.Project(f.tuple[:], f.registers, registers)) || next(f)
	}
}

// scanOf returns the scan of rows that have the given columns of step i, and the columns that it reads.
func (c *compiler) scanOf(i int, columns ir.Mask, next operator) (sc *scan, read ir.Mask) {
	s, all := &c.Steps[i], slices.Collect(columns.All())
	sc = &scan{width: max(len(all), 1), next: next}
	for at, column := range all {
		switch a := s.Args[column]; {
		case a == ir.Wildcard || s.Inputs.Has(column):
			continue
		case s.Bound.Has(column) && c.postponed != nil && c.postponed.variables.Meets(ir.VariablesAt(s.Args, 1<<column)):
			sc.binds = append(sc.binds, link{at, c.postponed.add(a, c.function.newRegister(value.None))})
		case s.Bound.Has(column):
			sc.checks = append(sc.checks, link{at, c.registerOf(a)})
		case slices.Contains(s.Args[:column], a):
			again := c.function.newRegister(value.None)
			sc.binds = append(sc.binds, link{at, again})
			sc.next = ifEqual(c.registerOf(a), again, sc.next)
		case c.After[i+1].Has(a.Variable) && !c.unread.Has(a.Variable) || slices.Contains(s.Args[column+1:], a):
			sc.binds = append(sc.binds, link{at, c.registerOf(a)})
		default:
			continue
		}
		read |= 1 << column
	}
	sortChecks(sc.checks, s, all)
	return sc, read
}

// sortChecks puts first the check that fewest rows pass. The rows have the given columns of s.
func sortChecks(checks []link, s *plan.Step, columns []int) {
	if s.Access == plan.Solve { // nothing is known of a built-in's outputs
		return
	}
	slices.SortStableFunc(checks, func(a, b link) int { return cmp.Compare(s.Share(columns[a.column]), s.Share(columns[b.column])) })
}

// step compiles step i, as if it were not negated.
func (c *compiler) step(i int, next operator) operator {
	s := &c.Steps[i]
	switch {
	case s.Compare != 0:
		return ifCompares(c.pool, s.Compare, c.registerOf(s.Args[0]), c.registerOf(s.Args[1]), next)
	case s.Access == plan.Solve:
		return c.solve(i, next)
	case s.Access == plan.Call:
		sc, _ := c.scanOf(i, c.Returned(i), next)
		return c.call(i, c.scanner(s, sc, c.Returned(i)))
	}
	sc, needed := c.scanOf(i, s.Columns(), next)
	if s.Inputs.Count() == 1 && s.Access != plan.ReadPartial && (s.Binds() || s.Negated) {
		return c.newLookup(s, needed).join(c.registerOf(s.Args[s.Inputs.First()]), sc)
	}
	return c.read(s, needed, c.scanner(s, sc, s.Columns()))
}

// A consumer runs the rest of a plan for some rows of a step. It returns false to say that no more are wanted.
type consumer func(f *frame, rows []value.Value) bool

// read compiles a step that finds rows in a table, of which the needed columns are valid.
func (c *compiler) read(s *plan.Step, needed ir.Mask, each consumer) operator {
	if s.Table != nil {
		c.compileTable(s.Table)
	}
	key := c.registersOf(s.InputArgs())
	switch {
	case s.Access == plan.ReadDelta || s.Drives && s.Access == plan.ReadWhole:
		return func(f *frame) bool { return each(f, f.driver) }
	case s.Access == plan.ReadPartial:
		member := s.Member
		slot := c.relation(s.Relation).builder.indexSlot(s.Member, s.Inputs)
		return func(f *frame) bool {
			return each(f, f.fixpoint[member].Indexes[slot].Find(tuples.Project(f.tuple[:], f.registers, key)))
		}
	}
	find := c.newLookup(s, needed).finder(key)
	return func(f *frame) bool { return each(f, find(f)) }
}

// grouped returns the consumer for a step whose rows have the given columns. That of a driver may spill
// the output between groups, of which it takes enough together to have at least so many rows.
func (c *compiler) grouped(s *plan.Step, columns ir.Mask, least int, each consumer) consumer {
	if !s.Drives || c.groupBy < 0 {
		return each
	}
	return eachGroup(each, max(columns.Count(), 1), (columns & ir.FirstColumns(c.groupBy)).Count(), least, s.Access == plan.ReadWhole)
}

// scanner returns sc.each, or its variant for a driver or for an aggregate that always has a value.
func (c *compiler) scanner(s *plan.Step, sc *scan, columns ir.Mask) consumer {
	if !s.IsTotal() {
		return c.grouped(s, columns, 1, sc.each)
	}
	empty := tuples.EmptyResults(s.Aggregation, c.pool)
	if len(empty) > 0 {
		empty = append(make([]value.Value, sc.width-len(empty)), empty...)
	}
	return func(f *frame, rows []value.Value) bool {
		if len(rows) == 0 {
			rows = empty
		}
		return sc.each(f, rows)
	}
}
