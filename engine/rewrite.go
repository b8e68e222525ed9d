package engine

import (
	"slices"

	"github.com/graft/graft/engine/value"
)

// maxInlined bounds the body that inlining makes, since planning takes longer than linear time.
const maxInlined = 40

// rewrite simplifies the rules of p. If they are all facts, p becomes a table.
func (s *Session) rewrite(p *predicate) {
	if p.rules == nil {
		return
	}
	var rules []*rule
	allFacts := p.aggregation == nil && !p.recursive
	for _, r := range p.rules {
		if !r.simplify() {
			continue
		}
		r.inline()
		if !r.simplify() || slices.ContainsFunc(r.body, func(g goal) bool { return g.neverHolds() }) {
			continue
		}
		s.driveFromGroups(r)
		if p.role != generator {
			s.tabulateGenerators(r)
		}
		rules = append(rules, r)
		allFacts = allFacts && len(r.body) == 0 && variablesOf(r.head).empty()
	}
	if !allFacts {
		p.rules = append([]*rule{}, rules...)
		return
	}
	for _, r := range rules {
		for _, a := range r.head {
			p.facts = append(p.facts, a.constant)
		}
	}
	p.rules = nil
}

func (r *rule) hasRoomFor(callee *rule) bool {
	goals := len(callee.body)
	for _, g := range r.body {
		if g.predicate != unify {
			goals++
		}
	}
	return goals <= maxInlined && len(r.variables)+len(callee.variables) <= MaxRuleSize
}

// splice replaces the goal at i by the body of callee.
func (r *rule) splice(i int, callee *rule) {
	call, copied, shift := r.body[i], callee.clone(), len(r.variables)
	copied.mapArgs(func(a arg) arg {
		if a.isVariable() {
			a.variable += shift
		}
		return a
	})
	for c, a := range call.args {
		copied.body = append(copied.body, goal{predicate: unify, args: []arg{copied.head[c], a}})
	}
	r.variables = append(r.variables, copied.variables...)
	r.body = slices.Replace(r.body, i, i+1, copied.body...)
}

// inline replaces each goal that only one rule can match by that rule's body,
// unless that would repeat much work.
func (r *rule) inline() {
	for i := len(r.body) - 1; i >= 0; i-- {
		g := r.body[i]
		if g.rules == nil || g.recursive || g.aggregation != nil || g.role == outline {
			continue
		}
		fitting := slices.DeleteFunc(slices.Clone(g.rules), func(callee *rule) bool { return !mayMatch(g.args, callee.head) })
		if len(fitting) != 1 {
			continue
		}
		callee := fitting[0]
		switch {
		case g.negated:
			r.body[i] = negatedAtom(g, callee)
		case !g.wanted && r.hasRoomFor(callee) && (g.references == 1 || callee.isSmall()):
			r.splice(i, callee)
		}
	}
}

// mayMatch reports whether two argument lists agree wherever both have a constant.
func mayMatch(a, b []arg) bool {
	return slices.EqualFunc(a, b, func(x, y arg) bool { return x.constant == value.None || y.constant == value.None || x == y })
}

// isSmall reports whether r costs about as much to run as its table would to read.
func (r *rule) isSmall() bool {
	atoms := 0
	for _, g := range r.body {
		if g.rules != nil {
			atoms += 2
		} else if g.builtin == nil && !g.isChoice() {
			atoms++
		}
	}
	return atoms <= 2 && len(r.body) <= 4
}

// neverHolds reports whether g is on a small table, no row of which has its constants.
func (g *goal) neverHolds() bool {
	if !g.binds() || g.rules != nil || g.stored != nil || len(g.facts) > 1000 {
		return false
	}
	for row := range slices.Chunk(g.facts, g.width) {
		if slices.EqualFunc(g.args, row, func(a arg, v value.Value) bool { return a.isVariable() || a.constant == v }) {
			return false
		}
	}
	return true
}

// isChoice reports whether g tests a value against a handful of constants.
func (g *goal) isChoice() bool { return g.width == 1 && 0 < len(g.facts) && len(g.facts) <= maxChoice }

// negatedAtom returns the negated goal g without its helper, if the helper is
// one atom that can be looked up as cheaply.
func negatedAtom(g goal, callee *rule) goal {
	if len(callee.body) != 1 || slices.Contains(g.args, wildcard) {
		return g
	}
	atom, uses := callee.body[0], callee.uses()
	if atom.negated || atom.aggregation != nil {
		return g
	}
	atom.args, atom.negated, atom.source = slices.Clone(atom.args), true, g.source
	for c, a := range callee.head {
		if a.isVariable() && (slices.Index(callee.head, a) != c || !slices.Contains(atom.args, a)) || !a.isVariable() && a != g.args[c] {
			return g
		}
	}
	var given mask
	for c, a := range atom.args {
		if !a.isVariable() {
			continue
		}
		if at := slices.Index(callee.head, a); at >= 0 {
			atom.args[c], given = g.args[at], given|1<<c
		} else if atom.args[c] = wildcard; uses[a.variable] > 1 {
			return g
		}
	}
	if atom.partitioned() && given&atom.anchored() == 0 {
		return g
	}
	return atom
}

// simplify removes equations and repeated goals, and reports false if r can never hold.
func (r *rule) simplify() bool {
	for i := 0; i < len(r.body); i++ {
		g := r.body[i]
		if g.predicate != unify {
			if twin := slices.IndexFunc(r.body[:i], g.sameRow); twin >= 0 {
				equations := make([]goal, 0, len(g.args))
				for c, a := range g.args {
					if a != r.body[twin].args[c] {
						equations = append(equations, goal{predicate: unify, args: []arg{a, r.body[twin].args[c]}})
					}
				}
				r.body = slices.Replace(r.body, i, i+1, equations...)
				i--
			}
			continue
		}
		from, to := g.args[0], g.args[1]
		if !from.isVariable() || to.isVariable() && r.variables[to.variable].anonymous() {
			from, to = to, from
		}
		if !from.isVariable() && from != to {
			return false
		}
		r.body = slices.Delete(r.body, i, i+1)
		r.substitute(from, to)
		i = -1
	}
	r.renumber()
	return true
}

func (v variable) anonymous() bool { return v.name == "" || v.name == "_" }

func (r *rule) substitute(from, to arg) {
	r.mapArgs(func(a arg) arg {
		if a == from {
			return to
		}
		return a
	})
}

// sameRow reports whether two goals can only match the same row.
func (g *goal) sameRow(other goal) bool {
	key := len(g.args)
	if g.stored != nil && !g.negated {
		key = g.stored.Key
	}
	return g.like(&other) && slices.Equal(g.args[:key], other.args[:key])
}

// like reports whether two goals differ at most in their arguments.
func (g *goal) like(other *goal) bool {
	samePrimitive := g.builtin != nil && other.builtin != nil && g.role == auxiliary && other.role == auxiliary &&
		g.signature == other.signature && len(g.builtin.Modes) == len(other.builtin.Modes)
	return g.negated == other.negated && (g.predicate == other.predicate || samePrimitive)
}

// renumber drops the variables that no longer occur.
func (r *rule) renumber() {
	old := r.variables
	r.variables = nil
	numbers := make([]int, len(old))
	r.mapArgs(func(a arg) arg {
		if a.isVariable() {
			if numbers[a.variable] == 0 {
				numbers[a.variable] = 1 + r.newVariable(old[a.variable]).variable
			}
			a.variable = numbers[a.variable] - 1
		}
		return a
	})
}

// tabulateGenerators makes a table of each built-in, such as between(1, 1000, X),
// that gives a variable its values from constants alone, unless they are very many.
// The planner then knows their number.
func (s *Session) tabulateGenerators(r *rule) {
	for i, g := range r.body {
		constants := boundColumns(g.args, set{})
		generates := func(m Mode) bool { return m.Rows > 1 && m.inputs()&^constants == 0 }
		free := variablesOf(g.args)
		if g.builtin == nil || g.negated || free.empty() || !slices.ContainsFunc(g.builtin.Modes, generates) {
			continue
		}
		table := s.helper(r, g.name, generator, free, []goal{g})
		if s.estimateOf(table.predicate); table.tried {
			table.rules, table.facts = nil, slices.Concat(table.whole.chunks...)
			s.settleTable(table.predicate)
			r.body[i] = table
		}
	}
}

// helper returns a goal on a new predicate that has some goals of r as its body, and the given variables as its head.
func (s *Session) helper(r *rule, name string, role role, variables set, body []goal) goal {
	var args []arg
	for v := range variables.all() {
		args = append(args, arg{variable: v})
	}
	args = orUnit(args)
	p := s.register(*newAuxiliary(name, len(args), r.origin.Pos), 1)
	p.role, p.rules = role, []*rule{(&rule{args, body, r.variables, r.origin}).clone()}
	s.settle([]*predicate{p})
	return goal{predicate: p, args: args}
}
