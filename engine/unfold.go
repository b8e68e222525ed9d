package engine

import "slices"

// unfold replaces the goals on a recursive component's disjunctions and
// one-rule helpers by their bodies, so that the recursion runs through as few
// predicates as it can. It returns the components that result, callees first.
func unfold(members []*predicate) [][]*predicate {
	if len(members) == 1 {
		return [][]*predicate{members}
	}
	for _, helper := range slices.Backward(members) {
		callsItself := func(r *rule) bool { return r.goalOn(helper) >= 0 }
		if helper.role != disjunction && len(helper.rules) != 1 || slices.ContainsFunc(helper.rules, callsItself) {
			continue
		}
		for _, p := range members {
			p.expand(helper)
		}
	}
	return stronglyConnected(members, func(p *predicate) bool { return !slices.Contains(members, p) })
}

func (r *rule) goalOn(p *predicate) int {
	return slices.IndexFunc(r.body, func(g goal) bool { return g.predicate == p })
}

// expand gives p, in place of each rule with a goal on helper, a rule for each of helper's, as far as there is room.
func (p *predicate) expand(helper *predicate) {
	const maxNewRules = 64
	for i, limit := 0, len(p.rules)+maxNewRules; i < len(p.rules) && len(p.rules) < limit; i++ {
		r := p.rules[i]
		at := r.goalOn(helper)
		if at < 0 || slices.ContainsFunc(helper.rules, func(branch *rule) bool { return !r.hasRoomFor(branch) }) {
			continue
		}
		expanded := make([]*rule, len(helper.rules))
		for j, branch := range helper.rules {
			expanded[j] = r.clone()
			expanded[j].splice(at, branch)
		}
		p.rules = slices.Replace(p.rules, i, i+1, expanded...)
		i--
	}
}

// linearise rewrites a closure whose only recursive rule is
//
//	p(X, Z) :- p(X, Y), p(Y, Z).
//
// to extend its paths by one step at a time, which derives each row far less often.
func (s *Session) linearise(p *predicate) {
	at := slices.IndexFunc(p.rules, p.recursesIn)
	if len(p.members) > 1 || p.width != 2 || at < 0 || slices.ContainsFunc(p.rules[at+1:], p.recursesIn) {
		return
	}
	r := p.rules[at]
	if len(r.body) != 2 || len(r.variables) != 3 || !r.body[0].in(p.component) || !r.body[1].in(p.component) {
		return
	}
	if r.body[0].args[0] != r.head[0] {
		slices.Reverse(r.body)
	}
	first, second := r.body[0].args, r.body[1].args
	if first[0] != r.head[0] || first[1] != second[0] || second[1] != r.head[1] {
		return
	}
	step := s.register(*newAuxiliary(p.name+"_step", 2, p.pos), 2)
	step.rules = slices.Delete(p.rules, at, at+1)
	s.settle([]*predicate{step})
	r.body[1].predicate = step
	p.rules = []*rule{r}
	p.include(step)
	p.rules[1].origin = r.origin
}
