package plan

import (
	"cmp"
	"slices"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/internal/rewrite"
	"github.com/graft/graft/engine/value"
)

// A search orders the goals of one clause. It extends its partial plans by one
// step at a time, and keeps the most promising few of each length.
type search struct {
	*Planner
	request
	clause        *rewrite.Clause
	homeVariables ir.Set
	headVariables ir.Set
	weights       []float64 // by goal: its usual cost
	// backwards is set if the rule cannot run without solving arithmetic for an operand.
	// Otherwise that is avoided, since floats do not always survive the round trip.
	backwards bool
	// longer has the candidates of the next length.
	longer []partial
}

// A partial plan has some of the goals in order.
type partial struct {
	previous *partial
	last     Step
	length   int
	done     ir.Set // goals
	bound    ir.Set
	// resident holds the variables that are known to lie in the current segment.
	resident ir.Set
	sources  []*distribution // by variable
	// single is set while there can be at most one binding.
	single            bool
	rows, cost, setup float64
	// promise is the cost so far and a guess at the rest.
	promise float64
}

// search returns the best plan that it finds with the given home, or nil if no order is safe.
func (pl *Planner) search(c *rewrite.Clause, q request, home ir.Set) *Plan {
	start := &partial{
		bound: ir.VariablesAt(c.Head, q.inputs), rows: q.runs, single: q.delta == nil && q.inputs == 0,
		sources: slices.Repeat([]*distribution{unknownValues}, len(c.Variables)),
	}
	for v := range start.bound.All() {
		if kind := c.Kinds[v]; kind != value.Invalid {
			start.sources[v] = uniform(float64(pl.database.Bounds(kind)[pl.segments]))
		}
	}
	s := &search{
		Planner: pl, request: q, clause: c, homeVariables: home, headVariables: ir.VariablesOf(c.Head),
		weights: make([]float64, 0, len(c.Goals)), backwards: pl.safety.NeedsBackwards(c.Rule, start.bound),
	}
	for _, g := range c.Goals {
		weight := float64(tableWeight)
		if g.IsBuiltin() {
			weight = costOf(&g.Builtin.Modes[0])
		} else if g.IsDerived() {
			weight = derivedWeight
		}
		s.weights = append(s.weights, weight)
	}
	beam := []*partial{start}
	var steps []Step
	for range c.Goals {
		s.longer = s.longer[:0]
		for _, at := range beam {
			steps = s.nextSteps(at, steps[:0])
			for i := range steps {
				s.longer = append(s.longer, *at)
				s.extend(&s.longer[len(s.longer)-1], at, &steps[i])
			}
		}
		beam = s.prune(beam[:0])
		if len(beam) == 0 {
			return nil
		}
	}
	return s.finish(beam[0])
}

// nextSteps appends to an empty slice the steps worth trying: a cheap test if there is one, or
// else the goals that join with what is bound, or else any.
func (s *search) nextSteps(at *partial, joined []Step) []Step {
	goals, first := s.clause.Goals, -1
	for i := range goals {
		g := &goals[i]
		if at.length == 0 && s.delta != nil {
			if g == s.delta {
				first = i
			}
		} else if !at.done.Has(i) && g.Variables.Within(at.bound) && (g.IsChoice() || g.Compare != 0 && first < 0) {
			first = i
		}
	}
	if first >= 0 {
		step, _ := s.bestStep(at, first)
		return append(joined, step)
	}
	var recursive, crossed []Step
	for _, joins := range []bool{true, false} {
		for i := range goals {
			g := &goals[i]
			if at.done.Has(i) || joins != s.joins(at, g) || s.awaitsPlace(at, g) {
				continue
			}
			switch step, ok := s.bestStep(at, i); {
			case !ok:
			case s.recursesInto(g) && g.TopDown && joins && step.setup < lastResort:
				recursive = append(recursive, step) // it must come after its guards, or it may never end
			case joins && step.setup < lastResort && !s.repeatsUnknownWork(at, &step):
				joined = append(joined, step)
			default:
				crossed = append(crossed, step)
			}
		}
		if len(joined) > 0 {
			return joined
		}
		if len(recursive) > 0 {
			return append(joined, recursive...)
		}
	}
	return append(joined, crossed...)
}

// awaitsPlace reports whether g is like token(D, I + 1, W), and the sum is ready but not yet computed. To run g first
// would pair each token of a document with every other, which is never better, whatever the estimates say.
func (s *search) awaitsPlace(at *partial, g *rewrite.Goal) bool {
	if g.Stored == nil || g.Width() < 2 || !g.Stored.Columns[1].Counts {
		return false
	}
	return slices.ContainsFunc(s.clause.Goals, func(sum rewrite.Goal) bool {
		return sum.Role == ir.Arithmetic && !sum.Negated && sum.Args[2] == g.Args[1] && ir.BoundColumns(sum.Args, at.bound) == ir.FirstColumns(2)
	})
}

// joins reports whether g may come next without multiplying two large sets of rows.
func (s *search) joins(at *partial, g *rewrite.Goal) bool {
	return g.Variables.Meets(at.bound) || !g.Binds() || at.single && s.runs == 1 && g.Component != s.owner.Component ||
		g.Facts != nil && len(g.Rows) <= tinyTable*g.Width() ||
		at.resident.Empty() && g.Tied.Meets(s.homeVariables)
}

// precedesHome reports whether g would come before all the atoms about the home, and so be repeated for each segment.
func (s *search) precedesHome(at *partial, g *rewrite.Goal) bool {
	return !s.homeVariables.Empty() && at.resident.Empty() && !g.Tied.Meets(s.homeVariables)
}

// repeatsUnknownWork reports whether a step would read a table of uncertain size again for each segment.
func (s *search) repeatsUnknownWork(at *partial, step *Step) bool {
	return s.precedesHome(at, step.Goal) && s.segments > sampledSegments && step.many && step.Access != Solve &&
		(step.Access == Call || !s.estimateOf(step.Relation).exact)
}

// live returns the variables that are needed after the given goals.
func (s *search) live(done ir.Set) ir.Set {
	live := s.headVariables
	for i := range s.clause.Goals {
		if !done.Has(i) {
			live = live.Union(s.clause.Goals[i].Variables)
		}
	}
	return live
}

// extend adds a step to next, which is a copy of at.
func (s *search) extend(next, at *partial, step *Step) {
	next.previous, next.length = at, at.length+1
	next.done.Add(step.number)
	if fresh := step.Variables.Minus(at.bound); fresh.Empty() || !fresh.Meets(s.live(next.done)) { // one match is enough
		step.fanout = min(step.fanout, 1)
		step.many = false
		step.Drives = false
	}
	next.bound = at.bound.Union(step.Variables)
	next.single = at.single && !step.many
	if step.Tied.Meets(s.homeVariables) {
		next.resident = at.resident.Union(step.Tied)
	}
	next.cost, next.setup = at.cost+step.cost, at.setup+step.setup
	next.rows = max(at.rows*step.fanout, min(at.rows, leastRowsPerRun*s.runs))
	next.promise = next.cost + next.setup
	for i, weight := range s.weights {
		if !next.done.Has(i) {
			next.promise += next.rows * weight
		}
	}
	step.Estimated = next.rows / s.runs
	next.last = *step
}

// prune appends the best few candidates to an empty slice. Those that have yet to read the home segment look
// cheaper than they are, as the large scan is still to come. They have a quota of their own, or they would crowd out the rest.
func (s *search) prune(kept []*partial) []*partial {
	ranked := make([]*partial, len(s.longer))
	for i := range s.longer {
		ranked[i] = &s.longer[i]
	}
	slices.SortStableFunc(ranked, func(a, b *partial) int { return cmp.Compare(a.promise, b.promise) })
	atHome, away := beamWidth, beamWidth
	if s.inputs != 0 {
		away = calledBeamWidth
	}
	for _, at := range ranked {
		quota := &atHome
		if at.resident.Empty() {
			quota = &away
		}
		if *quota > 0 && !slices.ContainsFunc(kept, func(k *partial) bool { return k.done == at.done }) {
			*quota--
			at.traceSources()
			s.considerDedupe(at)
			kept = append(kept, new(*at))
		}
	}
	return kept
}

// traceSources notes where the variables of the last step got their values.
func (at *partial) traceSources() {
	at.sources = slices.Clone(at.sources)
	step := &at.last
	for c, a := range step.Args {
		switch {
		case !a.IsVariable() || step.Negated:
		case step.Access != Solve:
			if !at.previous.bound.Has(a.Variable) || step.columns[c].distinct < at.sources[a.Variable].distinct {
				at.sources[a.Variable] = step.columns[c]
			}
		case !at.previous.bound.Has(a.Variable):
			at.sources[a.Variable] = computed(min(at.distinctOutputs(step), at.rows))
		}
	}
}

// distinctOutputs estimates the values that an output of a built-in can have. The cheap
// ones are sums, extremes and the like, whose results vary about as much as their operands do.
func (at *partial) distinctOutputs(step *Step) (distinct float64) {
	if costOf(step.Mode) >= worthCaching || step.Mode.Rows > 1 {
		return at.distinctInputs(step, max(step.Mode.Rows, 1))
	}
	for v := range ir.VariablesAt(step.Args, step.Inputs).All() {
		distinct = max(distinct, at.sources[v].distinct)
	}
	return distinct
}

// distinctInputs bounds the combinations of values that a step's inputs can have, times a factor.
func (at *partial) distinctInputs(step *Step, factor float64) float64 {
	for v := range ir.VariablesAt(step.Args, step.Inputs).All() {
		factor *= at.sources[v].distinct
	}
	return factor
}

// considerDedupe drops duplicate bindings after the last step, if that pays. After token(D, _, W), when only W is
// still needed, a million bindings may be ten thousand words. It pays if there are many repeats and the remaining goals are not trivial.
func (s *search) considerDedupe(at *partial) {
	remaining := (at.promise - at.cost - at.setup) / at.rows
	if at.single || remaining < dedupeRemaining || at.rows < dedupeRows*s.runs {
		return
	}
	live := at.bound.Common(s.live(at.done))
	if live.Empty() || live == at.bound {
		return
	}
	distinct := s.runs
	var counted ir.Set
	for v := range live.Minus(ir.VariablesAt(s.clause.Head, s.inputs)).All() {
		if counted.Has(v) {
			distinct *= anchorsPerDocument
		} else {
			distinct *= at.sources[v].distinct
		}
		counted = counted.Union(s.clause.DocumentOf(ir.Arg{Variable: v}))
	}
	if (at.rows-distinct)*remaining > dedupeMargin*dedupeCost*at.rows || at.rows > dedupeRepeats*distinct {
		at.cost += dedupeCost * at.rows
		at.rows, at.last.Dedupe = distinct, true
	}
}

func (s *search) finish(end *partial) *Plan {
	p := &Plan{
		Clause: s.clause, Owner: s.owner, Home: s.homeVariables, Steps: make([]Step, end.length),
		Rows: end.rows / s.runs, cost: (end.cost + emitCost*end.rows) / s.runs, setup: end.setup,
	}
	for at := end; at.previous != nil; at = at.previous {
		p.Steps[at.length-1] = at.last
		p.scans = p.scans || s.scans(&at.last)
	}
	for _, a := range p.Head {
		if a.IsVariable() {
			p.columns = append(p.columns, end.sources[a.Variable])
		} else {
			p.columns = append(p.columns, oneValue)
		}
	}
	return p
}
