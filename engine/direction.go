package engine

import "slices"

// findDirection decides whether a recursive component must be evaluated
// top-down, and otherwise which bindings can be pushed into it without making
// it ask for endless new values.
func (c *component) findDirection(strict *safety) {
	for _, p := range c.members {
		for _, r := range p.rules {
			p.structural |= c.structuralColumns(r)
		}
		c.topDown = c.topDown || p.structural != 0 || !strict.callable(p, 0)
	}
	if c.topDown {
		return
	}
	for _, p := range c.members {
		for _, r := range p.rules {
			var computed set
			for _, g := range r.body {
				if g.builtin != nil && g.compare == 0 || g.rules != nil && !g.in(c) && !g.negated && !strict.callable(g.predicate, 0) {
					computed = computed.union(variablesOf(g.args))
				}
			}
			for _, g := range r.body {
				if g.in(c) {
					g.pushable &^= boundColumns(g.args, computed) &^ boundColumns(g.args, set{})
				}
			}
		}
	}
}

// structuralColumns returns the head's columns that hold a term which no table
// limits, and whose parts go to a recursive goal.
func (c *component) structuralColumns(r *rule) (columns mask) {
	var limited, recursive set
	for _, g := range r.body {
		if g.in(c) {
			recursive = recursive.union(variablesOf(g.args))
		} else if g.binds() && (g.rules == nil || g.bottomUp) {
			limited = limited.union(variablesOf(g.args))
		}
	}
	for column, a := range r.head {
		if !a.isVariable() || limited.has(a.variable) || recursive.has(a.variable) {
			continue
		}
		parts := variablesAt(r.head, 1<<column)
		for range r.body {
			for _, g := range r.body {
				if g.takesApart(parts) {
					parts = parts.union(variablesOf(g.args))
				}
			}
		}
		if parts.meets(recursive) {
			columns |= 1 << column
		}
	}
	return columns
}

// takesApart reports whether g is a built-in that can split one of the given variables.
func (g *goal) takesApart(variables set) bool {
	return g.builtin != nil && !g.negated && g.width > 2 && slices.ContainsFunc(g.builtin.Modes, func(m Mode) bool {
		whole := m.inputs() &^ boundColumns(g.args, set{})
		return whole.count() == 1 && variablesAt(g.args, whole).meets(variables) && (isPattern(g.predicate) || g.role == named)
	})
}
