package engine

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
