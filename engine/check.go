package engine

import (
	"fmt"
	"slices"

	"github.com/graft/graft/lang/datalog"
)

// checkStrata refuses recursion through a negation or an aggregate.
func checkStrata(defined []*predicate) {
	for _, component := range stronglyConnected(defined, isBuiltin) {
		for _, p := range component {
			if p.role != negation && p.aggregation == nil || len(component) == 1 {
				continue
			}
			panic(p.pos.Errorf("%s depends on itself through this %s", p.rules[0].origin.name, p.name).
				Advise("what is negated or aggregated must be complete first: define it apart, or compute a set as a sorted list"))
		}
	}
}

// safety decides whether predicates can be evaluated under given bindings.
type safety struct {
	known map[binding]bool
	// hopeful lists the bindings found safe, some on the assumption that those
	// still being examined are.
	hopeful []binding
	// strict forbids solving arithmetic backwards.
	strict bool
}

// A binding is a predicate and the columns that a caller binds.
type binding struct {
	*predicate
	bound mask
}

func newSafety() *safety { return &safety{known: map[binding]bool{}} }

func (s *safety) callable(p *predicate, bound mask) bool {
	if p.builtin != nil {
		return slices.ContainsFunc(p.builtin.Modes, func(m Mode) bool {
			return m.inputs()&^bound == 0 && (!s.strict || !m.backwards)
		})
	}
	if p.aggregation != nil {
		bound &= firstColumns(p.aggregation.keys)
	}
	if p.rules == nil {
		return true
	}
	b := binding{p, bound}
	if safe, known := s.known[b]; known {
		return safe
	}
	mark := len(s.hopeful)
	s.known[b], s.hopeful = true, append(s.hopeful, b)
	if s.unsafeRule(p, bound) != nil {
		for _, assumed := range s.hopeful[mark:] {
			delete(s.known, assumed)
		}
		s.known[b], s.hopeful = false, s.hopeful[:mark]
	}
	return s.known[b]
}

func (s *safety) unsafeRule(p *predicate, bound mask) *rule {
	for _, r := range p.rules {
		variables, blocked := s.closure(r.body, variablesAt(r.head, bound))
		if len(blocked) > 0 || !variablesOf(r.head).minus(variables).empty() {
			return r
		}
	}
	return nil
}

// closure runs every goal that can run, and returns what is then bound and the goals that cannot.
func (s *safety) closure(goals []goal, bound set) (set, []goal) {
	for progress := true; progress && len(goals) > 0; {
		var blocked []goal
		// Stored atoms go first, so that derived ones are examined under few bindings.
		for _, g := range goals {
			if g.binds() && g.rules == nil {
				bound = bound.union(variablesOf(g.args))
			}
		}
		for _, g := range goals {
			if s.ready(&g, bound) {
				bound = bound.union(variablesOf(g.args))
			} else {
				blocked = append(blocked, g)
			}
		}
		goals, progress = blocked, len(blocked) < len(goals)
	}
	return bound, goals
}

func (s *safety) ready(g *goal, bound set) bool {
	return g.needs().minus(bound).empty() && s.callable(g.predicate, boundColumns(g.args, bound))
}

// needs returns the variables that g cannot bind, whatever its predicate.
func (g *goal) needs() set {
	switch {
	case g.negated:
		return variablesOf(g.args)
	case g.aggregation != nil && g.aggregation.total:
		return variablesOf(g.args[:g.aggregation.keys])
	}
	return set{}
}

// check refuses p unless it can be evaluated with the given columns bound.
func (s *safety) check(p *predicate, bound mask) {
	if !s.callable(p, bound) {
		panic(s.blame(p, bound, map[binding]bool{}))
	}
}

// blame finds the unbound variable that makes p unsafe, in the last of the user's rules on the way to it.
func (s *safety) blame(p *predicate, bound mask, seen map[binding]bool) *datalog.Error {
	if p.aggregation != nil {
		bound &= firstColumns(p.aggregation.keys)
	}
	seen[binding{p, bound}] = true
	r := s.unsafeRule(p, bound)
	variables, blocked := s.closure(r.body, variablesAt(r.head, bound))
	for _, g := range blocked {
		columns := boundColumns(g.args, variables)
		if g.rules == nil || !g.needs().minus(variables).empty() || seen[binding{g.predicate, columns}] {
			continue
		}
		if g.role == named && g.source != nil && g.rules[0].origin.library && !r.origin.library {
			return g.source.Position().Errorf("%s needs more of its arguments bound here", g.signature).
				Advise("bind %s in another goal", r.unbound(g.args, variables).name)
		}
		err := s.blame(g.predicate, columns, seen)
		if g.role == named && g.source != nil {
			err.Remedy += fmt.Sprintf("\n  (called as %s at %s)", g.source, g.source.Position().Place())
		}
		return err
	}
	for _, g := range blocked {
		if v := r.unbound(g.args, variables); v.name != "" && g.source != nil {
			return g.unboundError(r, variables)
		}
	}
	v := r.unbound(r.head, variables)
	for _, g := range blocked {
		if v.name == "" {
			v = r.unbound(g.args, variables)
		}
	}
	switch {
	case v.name == "":
		return r.origin.Errorf("%s needs more of its arguments bound", r.origin.name).Advise("bind them in another goal")
	case p.role == disjunction:
		return v.pos.Errorf("%s is not bound in every branch of this ;", v.name).Advise("bind it in each branch, or outside them")
	}
	return v.pos.Errorf("nothing binds %s", v.name).Advise("use it in an atom of the body, outside not and { }, or pass it in bound")
}

// unboundError explains why a built-in, negation or aggregate cannot run.
func (g *goal) unboundError(r *rule, bound set) *datalog.Error {
	v := r.unbound(g.args, bound)
	if g.builtin != nil {
		var inputs []arg
		for c := range g.builtin.Modes[0].inputs().all() {
			inputs = append(inputs, g.args[c])
		}
		if input := r.unbound(inputs, bound); input.name != "" {
			v = input
		}
	}
	pos := g.source.Position()
	for _, written := range slices.Backward(allVariables(g.source)) {
		if written.Name == v.name {
			pos = written.Pos
		}
	}
	return pos.Errorf("nothing binds %s, which %s needs", v.name, g.source).
		Advise("use it in an atom of the body, outside not and { }, or pass it in bound")
}

// unbound returns the first named variable of args that is not bound, if any.
func (r *rule) unbound(args []arg, bound set) variable {
	for _, a := range args {
		if a.isVariable() && !bound.has(a.variable) && r.variables[a.variable].name != "" {
			return r.variables[a.variable]
		}
	}
	return variable{}
}
