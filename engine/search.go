package engine

import (
	"cmp"
	"slices"

	"github.com/graft/graft/engine/value"
)

// A planner searches the orders of one body, breadth first, keeping the most promising few of each length.
type planner struct {
	*Session
	request
	locality
	rule      *rule
	homeGroup set
	variables []set     // by goal
	weights   []float64 // by goal: its usual cost
	// backwards is set if the rule cannot run without solving arithmetic for an operand.
	backwards bool
}

// A partial plan has some of the goals in order.
type partial struct {
	previous *partial
	last     move
	length   int
	done     set // goals
	bound    set
	// resident variables are known to lie in the current segment.
	resident set
	sources  []*spread // by variable
	// single is set while there can be at most one binding.
	single            bool
	rows, cost, setup float64
	// dedupe holds the live variables, if their duplicates are to be dropped here.
	dedupe set
	// promise is the cost so far and a guess at the rest.
	promise float64
}

func (s *Session) newPlanner(r *rule, q request, l locality, home set) *planner {
	p := &planner{Session: s, request: q, locality: l, rule: r, homeGroup: home}
	for _, g := range r.body {
		weight := 10.0
		if g.builtin != nil {
			weight = g.builtin.Modes[0].cost()
		} else if g.rules != nil {
			weight = 40
		}
		p.variables, p.weights = append(p.variables, variablesOf(g.args)), append(p.weights, weight)
	}
	solvable := func(g goal) bool { return g.builtin != nil && g.builtin.Modes[len(g.builtin.Modes)-1].backwards }
	if slices.ContainsFunc(r.body, solvable) {
		forwards := slices.Clone(r.body)
		for i, g := range forwards {
			if solvable(g) {
				forwards[i].predicate = arithmetic(g.name, false, false)
			}
		}
		_, blocked := s.safety.closure(forwards, variablesAt(r.head, q.inputs))
		p.backwards = len(blocked) > 0
	}
	return p
}

func (p *planner) search() *plan {
	start := &partial{
		bound: variablesAt(p.rule.head, p.inputs), rows: p.runs,
		sources: slices.Repeat([]*spread{unknownSpread}, len(p.rule.variables)),
		single:  p.delta == 0 && p.inputs == 0,
	}
	for v := range start.bound.all() {
		if kind := p.kinds[v]; kind != value.Invalid {
			start.sources[v] = p.anchorSpread(kind)
		}
	}
	beam := []*partial{start}
	for range p.rule.body {
		var longer []*partial
		for _, at := range beam {
			for _, m := range p.nextMoves(at) {
				longer = append(longer, p.extend(at, m))
			}
		}
		if beam = p.prune(longer); len(beam) == 0 {
			return nil
		}
	}
	return p.finish(beam[0])
}

func (s *Session) anchorSpread(kind value.Kind) *spread {
	bounds := s.database.Bounds(kind)
	return evenSpread(float64(bounds[len(bounds)-1]))
}

// nextMoves returns the moves worth trying: a cheap test if there is one, or
// else the goals that join with what is bound, or else any.
func (p *planner) nextMoves(at *partial) []move {
	if at.length == 0 && p.delta > 0 {
		return []move{p.readDelta(at, p.delta-1)}
	}
	var joined, crossed, recursive []move
	test := -1
	for i := range p.rule.body {
		g := &p.rule.body[i]
		if !at.done.has(i) && p.variables[i].minus(at.bound).empty() && (g.isChoice() || g.compare != 0 && test < 0) {
			test = i
		}
	}
	if test >= 0 {
		m, _ := p.bestMove(at, test)
		return []move{m}
	}
	for _, joins := range []bool{true, false} {
		for i := range p.rule.body {
			g := &p.rule.body[i]
			if at.done.has(i) || joins != p.joins(at, i) {
				continue
			}
			m, ok := p.bestMove(at, i)
			switch {
			case !ok:
			case p.recursesInto(g) && g.topDown && joins && m.setup < lastResort:
				recursive = append(recursive, m) // after its guards, or it may never end
			case joins && m.setup < lastResort && !p.repeatsUnknownWork(at, &m):
				joined = append(joined, m)
			default:
				crossed = append(crossed, m)
			}
		}
		if joined != nil {
			return joined
		}
		if recursive != nil {
			return recursive
		}
	}
	return crossed
}

// joins reports whether goal i may come next without multiplying two large sets of rows.
func (p *planner) joins(at *partial, i int) bool {
	g := &p.rule.body[i]
	return p.variables[i].meets(at.bound) || !g.binds() || at.single && p.runs == 1 && !g.in(p.owner.component) ||
		g.rules == nil && g.stored == nil && len(g.facts) <= 8*g.width ||
		at.resident.empty() && g.anchorVariables().meets(p.homeGroup)
}

// repeatsUnknownWork reports whether m would read a table of uncertain size again for each segment.
func (p *planner) repeatsUnknownWork(at *partial, m *move) bool {
	early := !p.homeGroup.empty() && at.resident.empty() && !m.anchorVariables().meets(p.homeGroup)
	return early && p.segments > 2 && m.many && m.builtin == nil && (m.access == call || !m.estimate.exact)
}

// live returns the variables that are needed after the given goals.
func (p *planner) live(done set) set {
	live := variablesOf(p.rule.head)
	for i, variables := range p.variables {
		if !done.has(i) {
			live = live.union(variables)
		}
	}
	return live
}

func (p *planner) extend(at *partial, m move) *partial {
	next := *at
	next.previous, next.length, next.dedupe = at, at.length+1, set{}
	next.done.add(m.number)
	fresh := p.variables[m.number].minus(at.bound)
	if !fresh.meets(p.live(next.done)) { // one match is enough
		m.fanout, m.many, m.drives = min(m.fanout, 1), false, false
	}
	next.bound = at.bound.union(fresh)
	next.single = at.single && !m.many
	if anchors := m.anchorVariables(); anchors.meets(p.homeGroup) {
		next.resident = at.resident.union(anchors)
	}
	next.cost += m.cost
	next.setup += m.setup
	next.rows = max(at.rows*m.fanout, min(at.rows, 0.2*p.runs))
	next.promise = next.cost + next.setup
	for i, weight := range p.weights {
		if !next.done.has(i) {
			next.promise += next.rows * weight
		}
	}
	m.rows = next.rows / p.runs
	next.last = m
	return &next
}

// prune keeps the best few. Those that have yet to read the home segment look
// cheaper than they are, so they have a quota of their own.
func (p *planner) prune(all []*partial) (kept []*partial) {
	slices.SortStableFunc(all, func(a, b *partial) int { return cmp.Compare(a.promise, b.promise) })
	quota := map[bool]int{true: 4, false: 4}
	if p.inputs != 0 {
		quota[true] = 2
	}
	for _, at := range all {
		away := at.resident.empty()
		if quota[away] == 0 || slices.ContainsFunc(kept, func(k *partial) bool { return k.done == at.done }) {
			continue
		}
		quota[away]--
		p.traceSources(at)
		p.considerDedupe(at)
		kept = append(kept, at)
	}
	return kept
}

// traceSources notes where the variables of the last move got their values.
func (p *planner) traceSources(at *partial) {
	at.sources = slices.Clone(at.sources)
	m := &at.last
	for c, a := range m.args {
		switch {
		case !a.isVariable() || m.negated:
		case m.columns == nil && !at.previous.bound.has(a.variable):
			distinct := max(m.mode.Rows, 1)
			for v := range variablesAt(m.args, m.inputs).all() {
				distinct *= at.sources[v].distinct
			}
			at.sources[a.variable] = computedSpread(min(distinct, at.rows))
		case m.columns != nil && (!at.previous.bound.has(a.variable) || m.columns[c].distinct < at.sources[a.variable].distinct):
			at.sources[a.variable] = m.columns[c]
		}
	}
}

// considerDedupe drops duplicate bindings once the variables that told them
// apart are dead, if there are many and the remaining goals are not trivial.
func (p *planner) considerDedupe(at *partial) {
	live, remaining := at.bound.common(p.live(at.done)), (at.promise-at.cost-at.setup)/at.rows
	if at.single || remaining < 10 || live.empty() || live == at.bound || at.rows < 50*p.runs {
		return
	}
	distinct := p.runs
	var counted set
	for v := range live.minus(variablesAt(p.rule.head, p.inputs)).all() {
		if counted.has(v) {
			distinct *= withinDocument
		} else {
			distinct *= at.sources[v].distinct
		}
		counted = counted.union(p.groupOf(arg{variable: v}))
	}
	const dedupeCost = 12
	if (at.rows-distinct)*remaining > 2*dedupeCost*at.rows || at.rows > 20*distinct {
		at.cost += dedupeCost * at.rows
		at.rows, at.dedupe = distinct, live
	}
}

func (p *planner) finish(end *partial) *plan {
	const emitCost = 8
	result := &plan{
		rule: p.rule, owner: p.owner, home: p.homeGroup, moves: make([]move, end.length),
		rows: end.rows / p.runs, cost: (end.cost + emitCost*end.rows) / p.runs, setup: end.setup,
	}
	for at := end; at.previous != nil; at = at.previous {
		at.last.dedupe = at.dedupe
		result.moves[at.length-1] = at.last
	}
	for _, a := range p.rule.head {
		if a.isVariable() {
			result.columns = append(result.columns, end.sources[a.variable])
		} else {
			result.columns = append(result.columns, oneValue)
		}
	}
	return result
}
