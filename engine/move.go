package engine

import (
	"cmp"

	"github.com/graft/graft/engine/value"
)

// A move is one way to run a goal, given what is bound before it.
type move struct {
	*goal
	number int // in the body
	access access
	// inputs are the columns that select rows: an index's key, or the
	// arguments passed. Other bound columns are compared afterwards.
	bound, inputs mask
	mode          *Mode
	procedure     *procedure
	// drives marks the scan whose rows a pass splits or groups.
	drives bool
	// many is set unless there is at most one match.
	many bool
	// dedupe, if not empty, lists the variables whose repeated values are dropped afterwards.
	dedupe set

	columns []*spread
	// fanout is the matches for each binding; rows, cost and setup are totals.
	fanout, rows, cost, setup float64
}

// lastResort is the cost of what may never end.
const lastResort = 1e15

type access uint8

const (
	solve        access = iota // a built-in
	call                       // a procedure
	readHome                   // the table of the current segment
	readAnchored               // the table of the segment that a bound anchor lies in
	readWhole                  // the whole table
	readDelta                  // the rows that the last round of a fixpoint added
	readWorking                // all the rows of a fixpoint so far
)

func (m *Mode) cost() float64 { return cmp.Or(m.Cost, 50) }

// bestMove returns the cheapest way to run goal i next, if it can run.
func (p *planner) bestMove(at *partial, i int) (m move, ok bool) {
	g := &p.rule.body[i]
	m = move{goal: g, number: i, bound: boundColumns(g.args, at.bound)}
	if !g.needs().minus(at.bound).empty() {
		return m, false
	}
	runs := at.rows
	if !p.homeGroup.empty() && at.resident.empty() && !g.anchorVariables().meets(p.homeGroup) {
		runs *= float64(max(p.segments, 1)) // what precedes the home atoms is repeated for each segment
	}
	switch {
	case g.builtin != nil:
		if m, ok = m.solve(runs, p.backwards); ok && m.isCached() {
			distinct := at.sources[m.args[m.variableInputs().first()].variable].distinct
			m.cost = min(m.cost, 10*runs+m.cost*(1000+3*distinct)/runs)
		}
	case g.in(p.fixpoint):
		m, ok = p.readWorking(at, m), true
	default:
		m, ok = p.readOrCall(at, m, runs)
	}
	if g.negated {
		m.fanout, m.many = max(0.5, 1-m.fanout/2), false
	} else if g.aggregation != nil && g.aggregation.total {
		m.fanout, m.many = 1, false
		if m.bound.has(g.width - 1) {
			m.fanout = 0.3
		}
	}
	return m, ok
}

// readOrCall returns the cheaper of the two. Planning takes time too, so it
// does not look at one if the other is cheap enough.
func (p *planner) readOrCall(at *partial, m move, runs float64) (move, bool) {
	if m.rules == nil {
		return p.read(at, m, runs), true
	}
	const planningCost, leastCallCost = 50e3, 40
	var read move
	tableFirst := m.bottomUp && !m.topDown && m.role == named && !p.recursesInto(m.goal)
	if tableFirst {
		if read = p.read(at, m, runs); read.cost+read.setup < planningCost*float64(len(m.rules))+leastCallCost*runs {
			return read, true
		}
	}
	called, callable := p.call(at, m, runs)
	if !m.bottomUp || callable && p.mustCall(&called) {
		return called, callable
	}
	if !tableFirst {
		read = p.read(at, m, runs)
	}
	if callable && called.cost+called.setup < read.cost+read.setup {
		return called, true
	}
	return read, true
}

// recursesInto reports whether a procedure is being planned, and g leads back to it.
func (p *planner) recursesInto(g *goal) bool { return p.caller != nil && g.in(p.owner.component) }

// mustCall reports whether the call is sure to beat the table.
func (p *planner) mustCall(m *move) bool {
	if m.recursive {
		return m.topDown && m.setup < lastResort || p.recursesInto(m.goal)
	}
	return m.estimate == nil && (m.inputs&m.anchored() != 0 && m.procedure.cost < 300 || m.cost+m.setup < 100e3)
}

func (m move) solve(runs float64, backwards bool) (move, bool) {
	for i := range m.builtin.Modes {
		mode := &m.builtin.Modes[i]
		if mode.inputs()&^m.bound == 0 && (backwards || !mode.backwards) && (m.mode == nil || mode.cost()*max(mode.Rows, 1) < m.mode.cost()*max(m.mode.Rows, 1)) {
			m.mode = mode
		}
	}
	if m.mode == nil {
		return m, false
	}
	m.inputs, m.many, m.fanout = m.mode.inputs(), m.mode.Rows > 1, cmp.Or(m.mode.Rows, 1)
	if m.inputs == firstColumns(m.width) {
		m.fanout = cmp.Or(m.mode.Rows, 0.5)
	} else if m.bound != m.inputs {
		m.fanout *= 0.4
	}
	m.cost = runs * (m.mode.cost() + 5*m.mode.Rows)
	return m, true
}

func (p *planner) readDelta(at *partial, i int) move {
	g := &p.rule.body[i]
	m := p.readWorking(at, move{goal: g, number: i, bound: boundColumns(g.args, set{})})
	m.access, m.inputs = readDelta, 0
	return m
}

func (p *planner) readWorking(at *partial, m move) move {
	e := m.estimate
	m.access, m.inputs, m.columns, m.many = readWorking, m.bound, e.columns, true
	m.fanout = e.rows * e.selectivity(m.goal, m.bound, at.sources)
	m.cost = at.rows * (20 + 3*m.fanout)
	return m
}

// staysHome reports whether g must be confined to the current segment, as no variable that is bound confines it.
func (p *planner) staysHome(at *partial, g *goal) bool {
	return g.anchorVariables().meets(p.homeGroup) && !g.anchorVariables().meets(at.resident)
}

// read returns the move that looks the goal up in its table.
func (p *planner) read(at *partial, m move, runs float64) move {
	e := p.estimateOf(m.predicate)
	m.columns = e.columns
	m.fanout = e.rows * e.selectivity(m.goal, m.bound, at.sources)
	if m.many = m.bound&m.key() != m.key(); !m.many {
		m.fanout = min(m.fanout, 1)
	}
	anchors := m.bound & m.anchored()
	home := p.staysHome(at, m.goal)
	switch {
	case home:
		m.access = readHome
	case anchors != 0:
		m.access = readAnchored
	default:
		m.access = readWhole
	}

	// A table that is read just once is scanned. Otherwise a bound anchor is the key, if it narrows enough.
	m.inputs = m.bound
	once := at.single && (home || p.homeGroup.empty() && m.access == readWhole)
	switch {
	case m.aggregation != nil && m.aggregation.total:
		m.inputs = firstColumns(m.aggregation.keys)
	case anchors != 0:
		if lead := m.leadAnchor(); e.rows*e.columns[lead].collision <= 16 {
			m.inputs = 1 << lead
		}
	case once:
		m.inputs, m.drives = 0, m.many && (p.pass || home) && m.binds()
	}
	matches := e.rows * e.selectivity(m.goal, m.inputs, at.sources)
	m.cost = runs * (8 + 1.5*matches + 3*m.fanout)
	if m.isChoice() && m.bound != 0 {
		m.cost = runs
	}

	// Only the segments that are visited pay for decoding, computing and indexing.
	visited := 1.0
	if m.access == readAnchored {
		visited = min(1, runs/float64(max(p.segments, 1)))
	} else if home {
		m.cost += runs * 8 * float64(p.segments)
	}
	if m.stored != nil {
		m.setup = visited * e.cost
	} else if m.component != nil && !m.wanted {
		if m.setup = e.cost; e.cost < lastResort {
			m.setup *= visited / float64(m.references)
		}
	}
	switch {
	case m.inputs.count() == 1 && m.inputs&anchors != 0:
		m.setup += visited * e.rows * m.indexCost()
	case m.inputs != 0:
		m.setup += visited * e.rows * 25
	}
	if away := m.access == readWhole || p.pass && !variablesAt(m.args, anchors).meets(at.resident) && !home; away && m.partitioned() && !m.drives {
		m.setup += visited * e.rows * float64(2*m.width) // it is kept, in memory that no cache holds
		m.cost += runs * min(40, e.rows/5000)
	} else if m.drives && !home && m.partitioned() {
		m.setup += e.rows * float64(2*m.width)
	}
	return m
}

// key returns columns that determine a row.
func (p *predicate) key() mask {
	switch {
	case p.stored != nil:
		return firstColumns(p.stored.Key)
	case p.aggregation != nil:
		return firstColumns(p.aggregation.keys)
	}
	return firstColumns(p.width)
}

// leadAnchor returns the bound anchor column that is best to look rows up by.
func (m *move) leadAnchor() int {
	anchors := m.bound & m.anchored()
	lead := anchors.first()
	for c := range anchors.all() {
		if m.anchors[lead] == value.Doc && m.anchors[c] != value.Doc {
			lead = c
		}
	}
	return lead
}

// indexCost is the cost for each row of indexing a segment by an anchor.
func (m *move) indexCost() float64 {
	if m.stored == nil {
		return 4
	}
	return [...]float64{Unordered: 8, Ascending: 2, Dense: 0}[m.stored.Columns[m.inputs.first()].Order]
}

// A procedure is the plans for calling a predicate with certain columns bound.
type procedure struct {
	*predicate
	procedureKey
	plans []*plan
	// answers and cost are for one call.
	answers     *estimate
	cost, setup float64
	routines    map[mask]*routine // by the columns returned
}

type procedureKey struct {
	inputs mask
	home   bool
	// calls is the order of magnitude of the calls expected, which says how much setup pays.
	calls float64
}

const fewCalls = 1

// call returns the move that calls the goal's rules, if that is possible and of any use.
func (p *planner) call(at *partial, m move, runs float64) (move, bool) {
	if m.rules == nil {
		return m, false
	}
	key := procedureKey{inputs: m.bound & m.pushable, home: p.staysHome(at, m.goal)}
	if m.aggregation != nil {
		if key.inputs &= m.key(); key.inputs != m.key() {
			return m, false
		}
	}
	streams := key.home && !m.recursive && m.references == 1
	if key.inputs == 0 && m.bottomUp && !streams || !p.safety.callable(m.predicate, key.inputs) {
		return m, false
	}
	inner := p.recursesInto(m.goal)
	switch {
	case inner:
		key.calls = p.caller.calls
	case runs < 30 || key.inputs == 0:
		key.calls = fewCalls
	case runs < 20_000:
		key.calls = 1000
	default:
		key.calls = 200_000
	}
	callee := p.procedureOf(m.predicate, key)
	m.access, m.inputs, m.procedure, m.columns = call, key.inputs, callee, callee.answers.columns
	m.many = m.bound&m.key() != m.key()
	m.drives = key.home && at.single && m.many
	m.fanout = callee.answers.rows * callee.answers.selectivity(m.goal, m.bound&^key.inputs, at.sources)
	if !m.many {
		m.fanout = min(m.fanout, 1)
	}
	computed := runs
	if callee.memoised() {
		distinct := 1.0
		for v := range variablesAt(m.args, key.inputs).all() {
			distinct *= at.sources[v].distinct
		}
		computed = min(runs, distinct)
	}
	m.cost = computed*callee.cost + runs*(25+2*callee.answers.rows)
	if key.home {
		m.cost += runs * 25 * float64(p.segments)
	}
	if !inner {
		m.setup = callee.setup
	}
	if m.topDown && (key.inputs == 0 || m.structural != 0 && m.structural&key.inputs == 0) {
		m.setup += lastResort
	}
	return m, true
}

// memoised reports whether answers are remembered, as they must be in recursion.
func (p *procedure) memoised() bool {
	return p.recursive || p.inputs == 0 || p.cost > 200 || p.partitioned() && p.inputs&p.anchored() == 0
}

func (s *Session) procedureOf(p *predicate, key procedureKey) *procedure {
	if known := p.procedures[key]; known != nil {
		return known
	}
	// Recursive calls see these figures while the rules are being planned.
	result := &procedure{predicate: p, procedureKey: key, answers: unionOf(p, nil), cost: 200}
	result.answers.rows = 2
	for c := range result.answers.columns {
		result.answers.columns[c] = unknownSpread
	}
	if p.procedures == nil {
		p.procedures = map[procedureKey]*procedure{}
	}
	p.procedures[key] = result
	cost := 0.0
	for _, r := range p.rules {
		plan := s.planRule(r, request{owner: p, inputs: key.inputs, runs: key.calls, caller: result, home: key.home})
		result.plans, result.setup, cost = append(result.plans, plan), result.setup+plan.setup, cost+5+plan.cost
	}
	result.answers, result.cost = unionOf(p, result.plans), cost
	switch {
	case p.aggregation != nil:
		result.answers.rows, result.cost = min(result.answers.rows, 1), cost+30
	case p.recursive && !p.topDown:
		// A call does its share of the table's work, less efficiently.
		table := s.estimateOf(p)
		keys := max(1, min(table.rows, table.combinations(p, key.inputs&-key.inputs)))
		result.answers.rows = table.rows / max(keys, min(table.rows, table.combinations(p, key.inputs)))
		result.cost = max(3*cost, 4*table.cost/keys)
	case p.recursive:
		result.answers.rows, result.cost = min(result.answers.rows, 10), 5*cost
	}
	return result
}
