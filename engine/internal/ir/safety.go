package ir

import "slices"

// A Safety decides whether predicates can be evaluated under given bindings:
// whether the goals of each rule have an order in which every goal finds the
// inputs that it needs, and the head is bound at the end. It remembers its answers.
type Safety struct {
	// Strict forbids solving arithmetic backwards.
	Strict bool

	known map[Binding]bool
	// hopeful lists the bindings found safe, some on the assumption that those
	// still being examined are.
	hopeful []Binding
}

// A Binding is a predicate and the columns that a caller binds.
type Binding struct {
	Pred  *Predicate
	Bound Mask
}

// Callable reports whether p can be evaluated with the given columns bound.
func (s *Safety) Callable(p *Predicate, bound Mask) bool {
	if p.IsBuiltin() {
		return slices.ContainsFunc(p.Builtin.Modes, func(m Mode) bool { return m.Inputs()&^bound == 0 && (!s.Strict || !m.backwards) })
	}
	if !p.IsDerived() || s.known[Binding{Pred: p}] { // what is safe with nothing bound is safe with more
		return true
	}
	b := Binding{p, bound & p.HeadColumns()}
	if safe, known := s.known[b]; known {
		return safe
	}
	if s.known == nil {
		s.known = map[Binding]bool{}
	}
	mark := len(s.hopeful)
	s.known[b] = true
	s.hopeful = append(s.hopeful, b)
	if s.UnsafeRule(b) != nil {
		for _, assumed := range s.hopeful[mark:] {
			delete(s.known, assumed)
		}
		s.known[b], s.hopeful = false, s.hopeful[:mark]
	}
	return s.known[b]
}

// UnsafeRule returns the first rule that cannot be evaluated under b, if any.
func (s *Safety) UnsafeRule(b Binding) *Rule {
	for _, r := range b.Pred.Rules {
		variables, blocked := s.Closure(r.Body, VariablesAt(r.Head, b.Bound))
		if len(blocked) > 0 || !VariablesOf(r.Head).Within(variables) {
			return r
		}
	}
	return nil
}

// Closure runs every goal that can run, and returns what is then bound and the goals that cannot.
func (s *Safety) Closure(goals []Goal, bound Set) (Set, []Goal) {
	for progress := true; progress && len(goals) > 0; {
		var blocked []Goal
		// Tables go first, so that derived atoms are examined under few different bindings.
		for _, g := range goals {
			if g.Binds() && !g.Pred.IsDerived() {
				bound = bound.Union(VariablesOf(g.Args))
			}
		}
		for _, g := range goals {
			if s.Ready(g, bound) {
				bound = bound.Union(VariablesOf(g.Args))
			} else {
				blocked = append(blocked, g)
			}
		}
		goals, progress = blocked, len(blocked) < len(goals)
	}
	return bound, goals
}

// Ready reports whether g can run once the given variables are bound.
func (s *Safety) Ready(g Goal, bound Set) bool {
	return g.Needs().Within(bound) && s.Callable(g.Pred, BoundColumns(g.Args, bound))
}

// NeedsBackwards reports whether r cannot run, given some variables, unless its own arithmetic is solved for an operand.
func (s *Safety) NeedsBackwards(r *Rule, bound Set) bool {
	solvable := func(g Goal) bool { return g.Pred.Role == Arithmetic && len(g.Pred.Builtin.Modes) > 1 }
	if !slices.ContainsFunc(r.Body, solvable) {
		return false
	}
	forwards := slices.Clone(r.Body)
	for i, g := range forwards {
		if solvable(g) {
			forwards[i].Pred = Operator(g.Pred.Name, false, false)
		}
	}
	_, blocked := s.Closure(forwards, bound)
	return len(blocked) > 0
}
