package engine

import (
	"cmp"
	"slices"

	"github.com/graft/graft/engine/value"
)

// A plan is an order for a rule's goals, and a way to run each.
type plan struct {
	*rule
	owner *predicate
	// home holds the variables that lie in the worker's current segment. If
	// there are any, the plan must be run once for each segment.
	home    set
	moves   []move
	columns []*spread // of the head
	// rows and cost are for one run over the whole corpus; setup is paid once, however many runs there are.
	rows, cost, setup float64
}

// A request is the setting in which a rule will run.
type request struct {
	owner *predicate
	// inputs are the head's bound columns, and runs how often they are given.
	inputs mask
	runs   float64
	// caller is set when planning a procedure, and fixpoint when planning a recursive table.
	caller   *procedure
	fixpoint *component
	// delta is 1 more than the number of the goal that reads the newest rows, if one does.
	delta int
	// home asks for the rows of the current segment only. Otherwise a pass may choose a home.
	home, pass bool
}

// planRule returns the cheapest plan among the forms of r and the homes that they allow.
func (s *Session) planRule(r *rule, q request) (best *plan) {
	least := 0.0
	forms := []*rule{r}
	if outlined := q.owner.outlined[r]; outlined != nil {
		// A flat join on values multiplies duplicates, which estimates miss. It pays only if anchors are given.
		if forms = append(forms, outlined); !variablesAt(r.head, q.inputs).meets(locate(r).anchors()) {
			forms = forms[1:]
		}
	}
	for _, form := range forms {
		l := locate(form)
		homes := []set{{}}
		if q.home {
			homes[0] = q.owner.homeOf(form, l)
		} else if q.pass {
			homes = append(slices.Clone(l.groups), set{})
		}
		for _, home := range homes {
			p := s.newPlanner(form, q, l, home).search()
			if p == nil {
				continue
			}
			cost := p.setup + p.cost*q.runs/s.parallelism(p, q)
			if best == nil || cost < least {
				best, least = p, cost
			}
		}
	}
	if best == nil {
		panic(value.Fault{Err: r.origin.Errorf("no order of this rule's goals binds all its variables")})
	}
	return best
}

// parallelism is how many cores a pass can keep busy. It stops at two, so that
// plans do not depend on the machine.
func (s *Session) parallelism(p *plan, q request) float64 {
	if q.pass && (!p.home.empty() && s.segments > 1 || p.driver() >= 0 && p.home.empty()) {
		return 2
	}
	return 1
}

// visit calls f once for p and each plan that it depends on, with a move that uses that plan.
func (p *plan) visit(seen map[*plan]bool, f func(p *plan, from *move), from *move) {
	if seen[p] {
		return
	}
	seen[p] = true
	f(p, from)
	for i := range p.moves {
		m := &p.moves[i]
		var used []*plan
		if m.access == call {
			used = m.procedure.plans
		} else if m.rules != nil {
			used = slices.Concat(m.base, m.steps)
		}
		for _, other := range used {
			other.visit(seen, f, m)
		}
	}
}

// driver returns the move whose rows a pass can split among workers, or -1.
func (p *plan) driver() int {
	return slices.IndexFunc(p.moves, func(m move) bool { return m.drives })
}

// planTables plans the bottom-up evaluation of c, and estimates its members.
func (s *Session) planTables(c *component) {
	cost := 0.0
	for _, p := range c.members {
		var plans []*plan
		for _, r := range p.rules {
			if !c.recursesIn(r) {
				plans = append(plans, s.planRule(r, request{owner: p, runs: 1, home: p.partitioned(), pass: !p.partitioned()}))
			}
		}
		c.base = append(c.base, plans...)
		p.estimate = unionOf(p, plans)
		for _, plan := range plans {
			cost += plan.setup + plan.cost + 15*plan.rows
		}
	}
	if c.recursive {
		cost += s.planRecursion(c)
	}
	for _, p := range c.members {
		p.estimate.cap(p).cost = cost
	}
	s.try(c)
}

// planRecursion plans each recursive rule once for each recursive goal, which reads the rows of the last round.
func (s *Session) planRecursion(c *component) (cost float64) {
	largest := slices.MaxFunc(c.members, func(a, b *predicate) int { return cmp.Compare(a.estimate.rows, b.estimate.rows) }).estimate.rows
	for _, p := range c.members {
		growth := 30.0
		if p.partitioned() {
			growth = 2
		}
		if p.estimate.rows == 0 {
			p.estimate.columns = slices.Repeat([]*spread{evenSpread(largest)}, p.width)
		}
		for column, known := range p.estimate.columns {
			if known.distinct < largest/100 && known.common == nil { // a seed says little of what grows from it
				p.estimate.columns[column] = evenSpread(known.distinct * 10)
			}
		}
		p.estimate.rows = growth * max(p.estimate.rows, largest/4, 1)
	}
	for _, p := range c.members {
		for _, r := range p.rules {
			for i, g := range r.body {
				if g.in(c) {
					plan := s.planRule(r, request{owner: p, runs: 1, fixpoint: c, delta: i + 1, home: p.partitioned()})
					c.steps, cost = append(c.steps, plan), cost+plan.setup+plan.cost
				}
			}
		}
	}
	if c.topDown {
		cost += 2 * lastResort
	}
	return cost
}
