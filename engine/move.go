package engine

import (
	"cmp"

	"github.com/graft/graft/engine/value"
)

// The figures in this file are rough nanoseconds for a probe, a row scanned, a
// row indexed and so on. Only their proportions matter.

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

	return p.chargeForTable(at, m, runs)
}

// chargeForTable adds the cost of decoding or computing the table that m reads,
// and of indexing it. Only the segments that are visited count.
func (p *planner) chargeForTable(at *partial, m move, runs float64) move {
	e, anchors, home, visited := m.estimate, m.bound&m.anchored(), m.access == readHome, 1.0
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
	away := m.access == readWhole || p.pass && !home && !variablesAt(m.args, anchors).meets(at.resident)
	if away && m.partitioned() { // it is kept, in memory that no cache holds
		m.setup += visited * e.rows * float64(2*m.width)
		m.cost += runs * min(40, e.rows/5000)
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
