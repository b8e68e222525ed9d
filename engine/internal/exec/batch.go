package exec

import (
	"slices"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/internal/plan"
	"github.com/graft/graft/engine/internal/rewrite"
	"github.com/graft/graft/engine/internal/tuples"
	"github.com/graft/graft/engine/internal/vector"
	"github.com/graft/graft/engine/value"
)

// A batcher compiles the steps from a plan's driver on as stages. It is the state before some step, and is copied for the next.
//
// Joins within the segment or with a whole table, comparisons, and built-ins with one solution have stages
// of their own. Any other step with at most one match is a stage that runs the step's operator for
// each binding. At the first step that is neither, the batch is taken apart and operators do the rest.
type batcher struct {
	*compiler
	*batching
	// vectors has the vector of each variable, or -1.
	vectors []int
	// resident holds the variables whose values are known to lie in the worker's segment.
	resident ir.Set
	// The steps end at limit. The kept variables are needed then, by the stage that finish returns.
	limit  int
	kept   ir.Set
	finish func(batcher) stage
	// In a nested plan, origin is the vector that has the place of the outer binding. Otherwise it is -1.
	origin int
	// searching is set if one solution for each outer binding is enough, and expanded once a step may have found many.
	searching, expanded bool
}

// batching is what the batchers of one driver share.
type batching struct {
	size int
	// uniforms has the vectors for constants, and for the variables that were bound before the driver.
	uniforms []link
	last     operator
}

// startsBatches reports whether step i drives the plan, with enough rows to pay for the memory of batches.
func (c *compiler) startsBatches(i, limit int) bool {
	s, p := &c.Steps[i], c.function.procedure
	drives := s.Drives || s.Access == plan.ReadDelta && !c.Home.Empty()
	return drives && limit == len(c.Steps) && len(c.Outputs) > 0 && !s.RepeatsVariable() && (p == nil || !p.Recursive) && isLarge(s)
}

func isLarge(driver *plan.Step) bool {
	return max(driver.Scanned, driver.Estimated) >= float64(tuples.SpillAt/2)
}

// batches compiles the steps from the driver, step i, followed by last.
func (c *compiler) batches(i int, last operator) operator {
	s, output := &c.Steps[i], c.Outputs[:c.function.width]
	b := batcher{
		compiler: c, batching: &batching{size: min(max(tuples.SpillAt/4, 4), vector.Size), last: last},
		vectors: slices.Repeat([]int{-1}, len(c.Variables)), limit: len(c.Steps), kept: ir.VariablesOf(output), origin: -1,
		finish: func(b batcher) stage { return emitBatch(b.vectorsOf(output), c.distinct) },
	}
	if c.profile != nil || c.lead != nil || slices.ContainsFunc(c.Steps, func(s plan.Step) bool { return s.Dedupe }) {
		b.kept = c.After[len(c.Steps)]
	}
	if c.profile != nil {
		b.finish = func(b batcher) stage { return oneByOne(b.inputs(), last) }
	}
	columns := s.Columns()
	if s.Access == plan.Call {
		columns = c.Returned(i)
	}
	c.function.vectors = max(c.function.vectors, scratchVector+1)
	m, needed := b.match(i, columns, false, s.Tied.Meets(c.Home))
	// The set of output rows is emptied between groups of the driver's rows. To keep it small but the
	// batches full, it takes as many of those together as give about one batch of output.
	const leastExpansion = 8 // a guess
	together := float64(b.size) / max(c.Rows/max(s.Estimated, 1), leastExpansion)
	each := c.grouped(s, columns, 1+int(together), m.drive(b.size, b.uniforms))
	if s.Access == plan.Call {
		return c.call(i, each)
	}
	return c.read(s, needed, each)
}

func (b batcher) newVector() int {
	b.function.vectors++
	return b.function.vectors - 1
}

func (b batcher) newSpace() int {
	b.function.spaces++
	return b.function.spaces - 1
}

// vectorOf returns the vector that has the values of a. A constant, or a variable
// that was bound before the driver, gets a uniform vector: one value throughout.
func (b batcher) vectorOf(a ir.Arg) int {
	if a.IsVariable() && b.vectors[a.Variable] >= 0 {
		return b.vectors[a.Variable]
	}
	b.uniforms = append(b.uniforms, link{b.newVector(), b.registerOf(a)})
	return b.function.vectors - 1
}

func (b batcher) vectorsOf(args []ir.Arg) (vectors []int) {
	for _, a := range args {
		vectors = append(vectors, b.vectorOf(a))
	}
	return vectors
}

// inputs links each variable's vector to its register, for an operator to take over.
func (b batcher) inputs() (links []link) {
	for v, vector := range b.vectors {
		if vector >= 0 {
			links = append(links, link{vector, b.registerOf(ir.Arg{Variable: v})})
		}
	}
	return links
}

// live returns the variables that are needed from step i on.
func (b batcher) live(i int) ir.Set {
	live := b.kept
	for _, s := range b.Steps[i:b.limit] {
		live = live.Union(s.Variables)
	}
	return live
}

// stages compiles the steps from i. In a nested plan, it returns nil if they cannot all be stages.
func (b batcher) stages(i int) stage {
	if i == b.limit {
		return b.finish(b)
	}
	s := &b.Steps[i]
	if s.IsChoice() && s.Bound != 0 {
		values := [rewrite.MaxChoice]value.Value(slices.Repeat(s.Rows, rewrite.MaxChoice))
		return b.passing(i, i+1, nil, nil, func(m *matcher) stage { return m.oneOf(b.vectorOf(s.Args[0]), values, s.Negated) })
	}
	if end := b.Semijoin(i, b.limit); end > 0 && !b.searching {
		return b.search(i, end)
	}
	if end, key := b.CachedSteps(i, b.limit, b.Before[i]); end > i {
		return b.cached(i, end, key)
	}
	switch {
	case s.Negated:
		return b.search(i, i+1)
	case s.Compare != 0:
		return b.passing(i, i+1, nil, nil, func(m *matcher) stage {
			return m.compare(s.Compare, b.vectorOf(s.Args[0]), b.vectorOf(s.Args[1]))
		})
	case isSum(s):
		return b.solve(i, b.sum)
	case s.Access == plan.Solve && !s.MayRepeat():
		return b.solve(i, b.solveEach)
	case b.canJoin(i):
		return b.join(i)
	case s.Access == plan.Call && s.Aggregation != nil && b.canNest(s):
		if folded := b.fold(i); folded != nil {
			return folded
		}
	}
	if !s.MayRepeat() {
		return b.searchByOperator(i, i+1)
	}
	if b.origin >= 0 {
		return nil
	}
	return oneByOne(b.inputs(), b.chain(i, b.limit, b.last, false))
}

func isRequired(s plan.Step) bool { return s.Required != nil }

// cached compiles the steps from i up to end, which depend only on the variable key, and then the rest.
func (b batcher) cached(i, end int, key ir.Arg) stage {
	site := b.newCacheSite(i, end, key)
	return b.passing(i, end, site.variables, site.checks.bound, func(m *matcher) stage { return m.cached(site, b.vectorOf(key), b.inputs()) })
}

// advance completes m, which ends the steps from i up to end, and compiles the rest. It gives a vector
// to each variable that is still needed: m carries over the old ones, and binds bound[k] from column k of its table.
func (b batcher) advance(m *matcher, i, end int, bound []ir.Arg) {
	live := b.live(end)
	carry := func(from int) (to int) {
		to = from
		if !m.inPlace {
			to = b.newVector()
		}
		m.carried = append(m.carried, move{from, to})
		return to
	}
	b.vectors = slices.Clone(b.vectors)
	m.space = b.newSpace()
	for v, vector := range b.vectors {
		b.vectors[v] = -1
		if vector >= 0 && live.Has(v) {
			b.vectors[v] = carry(vector)
		}
	}
	if b.origin >= 0 {
		b.origin = carry(b.origin)
	}
	for column, a := range bound {
		if a.IsVariable() && live.Has(a.Variable) {
			b.vectors[a.Variable] = b.newVector()
			m.binds = append(m.binds, link{column, b.vectors[a.Variable]})
		}
	}
	m.next = b.stages(end)
	if b.origin < 0 && end < b.limit && b.Steps[end-1].Dedupe {
		m.next = b.sift(chooseEach(b.inputs(), b.deduped(end-1, found), nil), m.next)
	}
	if b.origin < 0 && b.leadsIn(b.BoundBy(i, end)) {
		m.next = b.sift(chooseEarly(b.vectorOf(b.Head[b.lead.Column]), b.lead.Descending), m.next)
	}
}

// sift returns a stage that binds nothing, and passes the chosen bindings on to next.
func (b batcher) sift(choose chooser, next stage) stage {
	m := &matcher{space: b.newSpace(), width: 1, inPlace: true, next: next}
	for _, input := range b.inputs() {
		m.carried = append(m.carried, move{input.column, input.column})
	}
	return m.filter(choose)
}

// passing compiles a stage for the steps from i up to end, which have at most one solution, and then the rest.
// The stage's table has the values of the bound variables, and then those that must equal the checked ones.
func (b batcher) passing(i, end int, bound, checked []ir.Arg, compile func(*matcher) stage) stage {
	m := &matcher{width: max(len(bound)+len(checked), 1), inPlace: true}
	for k, a := range checked {
		m.checks = append(m.checks, link{len(bound) + k, b.vectorOf(a)})
	}
	b.advance(m, i, end, bound)
	if m.next == nil {
		return nil
	}
	return compile(m)
}

// match compiles the matcher for rows that have the given columns of step i, and then the rest.
// It also returns the columns that its table must have. If resident is set, the rows lie in the worker's segment.
func (b batcher) match(i int, columns ir.Mask, inPlace, resident bool) (m *matcher, needed ir.Mask) {
	s, all := &b.Steps[i], slices.Collect(columns.All())
	m = &matcher{width: max(len(all), 1), inPlace: inPlace}
	bound := slices.Repeat([]ir.Arg{ir.Wildcard}, len(all))
	for at, column := range all {
		if !s.Bound.Has(column) {
			bound[at] = s.Args[column]
		} else if !s.Inputs.Has(column) && (column != 1 || !s.FindsByPlace()) {
			m.checks = append(m.checks, link{at, b.vectorOf(s.Args[column])})
		}
	}
	sortChecks(m.checks, s, all)
	if resident {
		b.resident = b.resident.Union(s.Tied)
		if s.KeepsOrder() && (!s.Drives || b.groupBy < 0) {
			m.stored = b.relation(s.Relation)
		}
	}
	b.advance(m, i, i+1, bound)
	if m.stored != nil {
		return m, 0
	}
	for _, l := range slices.Concat(m.checks, m.binds) {
		needed |= 1 << all[l.column]
	}
	return m, needed
}

// isResident reports whether s reads only the table of the worker's segment.
func (b batcher) isResident(s *plan.Step) bool {
	return s.Access == plan.ReadHome || s.Access == plan.ReadAnchored && ir.VariablesAt(s.Args, 1<<s.LeadAnchor()).Meets(b.resident)
}

// matchesOnce reports whether the first row that the index has for step i is all that is needed.
func (b batcher) matchesOnce(i int) bool {
	s := &b.Steps[i]
	return s.Key()&^s.Inputs == 0 || s.FindsByPlace() || b.searching && s.Bound == s.Inputs && !b.BoundBy(i, i+1).Meets(b.live(i+1))
}

// canJoin reports whether step i can be a join, which needs one index to serve a whole batch.
//
// A stage finds all the matches, even where one would do, as under a not. To keep that waste small,
// a search may have only one join with many matches, and only by an anchor, which has few.
func (b batcher) canJoin(i int) bool {
	s := &b.Steps[i]
	return (b.isResident(s) || s.Access == plan.ReadWhole) && !s.IsTotal() && !s.RepeatsVariable() &&
		(!b.searching || b.matchesOnce(i) || !b.expanded && s.Inputs&s.Anchored != 0)
}

func (b batcher) join(i int) stage {
	s := &b.Steps[i]
	j := &batchJoin{key: b.vectorsOf(s.InputArgs()), size: b.size, once: b.matchesOnce(i), ordinal: -1}
	if s.FindsByPlace() {
		j.ordinal = b.vectorOf(s.Args[1])
	}
	b.expanded = b.expanded || !j.once && s.MayRepeat()
	var needed ir.Mask
	j.matcher, needed = b.match(i, s.Columns(), j.once, b.isResident(s))
	if j.next == nil {
		return nil
	}
	j.lookup = b.newLookup(s, needed)
	if b.isResident(s) {
		j.access = plan.ReadHome
		j.anchor = b.function.newRegister(value.None)
	}
	return j.run
}

// searchByOperator compiles the steps from i up to end, of which one solution is enough, and then the rest.
func (b batcher) searchByOperator(i, end int) stage {
	bound := ir.ArgsOf(b.BoundBy(i, end).Common(b.live(end)))
	choose := b.searchEach(i, end, bound)
	return b.passing(i, end, bound, nil, func(m *matcher) stage { return m.filter(choose) })
}

// searchEach runs the steps from i up to end as operators, and chooses the bindings for which they have a solution.
// The table gets the values that the outputs have in the first.
func (b batcher) searchEach(i, end int, outputs []ir.Arg) chooser {
	inner := *b.compiler
	inner.lead = nil
	return chooseEach(b.inputs(), inner.chain(i, end, found, true), b.registersOf(outputs))
}

// isSum reports whether s computes a sum or a difference from its operands.
func isSum(s *plan.Step) bool {
	return s.Role == ir.Arithmetic && (s.Name == "+" || s.Name == "-") && !s.Mode.Backwards()
}

// solve compiles step i, a built-in that has at most one solution, and then the rest. The chooser
// that compile returns must fill a table with the built-in's outputs.
func (b batcher) solve(i int, compile func(i int) chooser) stage {
	s := &b.Steps[i]
	if s.RepeatsVariable() {
		return b.searchByOperator(i, i+1)
	}
	choose := compile(i)
	m, _ := b.match(i, s.Columns()&^s.Inputs, true, false)
	if m.next == nil {
		return nil
	}
	return m.filter(choose)
}

// solveEach calls the built-in at step i for each binding.
func (b batcher) solveEach(i int) chooser {
	s, site := &b.Steps[i], b.newBuiltinSite(i)
	var inputs []link
	for column := range s.Inputs.All() {
		inputs = append(inputs, link{column, b.vectorOf(s.Args[column])})
	}
	return site.chooseSolved(inputs, b.inputs())
}

// sum computes step i, which is like the I + 1 of token(D, I + 1, W). A batch of
// small integers is added at once. Any other takes the same way as other built-ins.
func (b batcher) sum(i int) chooser {
	s, otherwise := &b.Steps[i], b.solveEach(i)
	left := b.vectorOf(s.Args[0])
	right := b.vectorOf(s.Args[1])
	return func(f *frame, space *stageSpace, n int) int {
		if !vector.AddSmall(space.table, &f.vectors[left], &f.vectors[right], s.Name == "-") {
			return otherwise(f, space, n)
		}
		return copy(space.Places[:n], vector.Every[:n])
	}
}
