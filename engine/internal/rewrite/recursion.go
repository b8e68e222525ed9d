package rewrite

import (
	"slices"

	"github.com/graft/graft/engine/internal/ir"
)

// maxUnfolded bounds the rules that a predicate gains by unfolding one helper. It is a guess.
const maxUnfolded = 64

// unfold replaces the goals on a recursive component's disjunctions and
// one-rule helpers by their bodies, so that the recursion runs through as few
// predicates as it can. It returns the components that result, callees first.
func unfold(members []*ir.Predicate) [][]*ir.Predicate {
	if len(members) == 1 {
		return [][]*ir.Predicate{members}
	}
	for _, helper := range slices.Backward(members) {
		callsItself := func(r *ir.Rule) bool { return goalOn(r, helper) >= 0 }
		if helper.Role != ir.Disjunction && len(helper.Rules) != 1 || slices.ContainsFunc(helper.Rules, callsItself) {
			continue
		}
		for _, p := range members {
			expand(p, helper)
		}
	}
	return ir.Components(members, func(p *ir.Predicate) bool { return !slices.Contains(members, p) })
}

func goalOn(r *ir.Rule, p *ir.Predicate) int {
	return slices.IndexFunc(r.Body, func(g ir.Goal) bool { return g.Pred == p })
}

// expand gives p, in place of each rule with a goal on helper, a rule for each of helper's, as far as there is room.
func expand(p, helper *ir.Predicate) {
	for i, limit := 0, len(p.Rules)+maxUnfolded; i < len(p.Rules) && len(p.Rules) < limit; i++ {
		r := p.Rules[i]
		at := goalOn(r, helper)
		if at < 0 || slices.ContainsFunc(helper.Rules, func(branch *ir.Rule) bool { return !hasRoom(r, branch) }) {
			continue
		}
		expanded := make([]*ir.Rule, len(helper.Rules))
		for j, branch := range helper.Rules {
			expanded[j] = r.Clone()
			splice(expanded[j], at, branch)
		}
		p.Rules = slices.Replace(p.Rules, i, i+1, expanded...)
		i--
	}
}

// linearise rewrites a closure whose only recursive rule is
//
//	p(X, Z) :- p(X, Y), p(Y, Z).
//
// to extend its paths by one step at a time, which derives each row far less often.
func (rw *Rewriter) linearise(p *Relation) {
	recursive := ir.Filter(p.Rules, func(r *ir.Rule) bool { return rw.recursesIn(p.Component, r) })
	if len(p.Members) > 1 || p.Width() != 2 || len(recursive) != 1 {
		return
	}
	r := recursive[0]
	if len(r.Body) != 2 || len(r.Variables) != 3 || r.Body[0].Pred != p.Predicate || r.Body[1].Pred != p.Predicate {
		return
	}
	if r.Body[0].Args[0] != r.Head[0] {
		slices.Reverse(r.Body)
	}
	if first, second := r.Body[0].Args, r.Body[1].Args; first[0] != r.Head[0] || first[1] != second[0] || second[1] != r.Head[1] {
		return
	}
	step := rw.newHelper(p, p.Name+"_step", 2, 2)
	step.Rules = ir.Filter(p.Rules, func(other *ir.Rule) bool { return other != r })
	rw.analyse(step.Predicate)
	r.Body[1].Pred, p.Rules = step.Predicate, recursive
	p.Include(step.Predicate).Origin = r.Origin
}

// findDirection decides whether a recursive component must be evaluated
// top-down, and otherwise which bindings can be pushed into it without making
// it ask for endless new values. Choosing top-down is a guess, which the driver
// takes back if the calls run away.
func (rw *Rewriter) findDirection(c *Component) {
	tabled := slices.ContainsFunc(c.Members, func(p *Relation) bool { return p.Tabled })
	for _, p := range c.Members {
		for _, r := range p.Rules {
			c.Speculative = c.Speculative || slices.ContainsFunc(r.Body, rw.isSpeculative)
			if c.Recursive && !tabled {
				p.Structural |= rw.structuralColumns(c, r)
				c.TopDown = c.TopDown || p.Structural != 0 || !rw.strict.Callable(p.Predicate, 0)
			}
		}
	}
	c.Speculative = !tabled && (c.Speculative || c.TopDown)
	if c.TopDown || !c.Recursive {
		return
	}
	for _, p := range c.Members {
		if tabled {
			p.Pushable = 0
		}
		for _, r := range p.Rules {
			rw.outlineComputation(p, r)
			computed := rw.computedVariables(c, r.Body)
			for _, g := range rw.goalsIn(c, r) {
				rw.of(g).Pushable &^= ir.ColumnsWith(g.Args, computed)
			}
		}
	}
}

func (rw *Rewriter) isSpeculative(g ir.Goal) bool { return g.Pred.IsDerived() && rw.of(g).Speculative }

func (rw *Rewriter) goalsIn(c *Component, r *ir.Rule) []ir.Goal {
	return ir.Filter(r.Body, func(g ir.Goal) bool { return rw.isIn(c, g) })
}

// computedVariables returns the variables to which some goals of a rule of c may give values that are in no table.
func (rw *Rewriter) computedVariables(c *Component, goals []ir.Goal) (computed ir.Set) {
	for _, g := range goals {
		switch {
		case g.Negated || rw.isIn(c, g):
		case g.Pred.IsBuiltin():
			for _, m := range g.Pred.Builtin.Modes {
				computed = computed.Union(ir.VariablesAt(g.Args, g.Pred.Columns()&^m.Inputs()))
			}
		case !rw.strict.Callable(g.Pred, 0):
			computed = computed.Union(ir.VariablesOf(g.Args))
		}
	}
	return computed
}

// outlineComputation moves into a helper the goals that compute an argument of
// the head or of a recursive goal from finite tables, as between(1, 9, I), J = I + 1
// does. The helper is finite too, so bindings can be pushed through it, and it
// can be indexed by any column, just as if its rows were facts.
func (rw *Rewriter) outlineComputation(p *Relation, r *ir.Rule) {
	movable := func(g ir.Goal) bool {
		return !rw.isIn(p.Component, g) && !rw.isSpeculative(g) && g.Pred.Required == nil
	}
	finite, _ := rw.strict.Closure(ir.Filter(r.Body, movable), ir.Set{})
	runs := func(g ir.Goal) bool { return movable(g) && ir.VariablesOf(g.Args).Within(finite) }
	passed := ir.VariablesIn(rw.goalsIn(p.Component, r)).Union(ir.VariablesOf(r.Head))
	for v := range passed.Common(rw.computedVariables(p.Component, ir.Filter(r.Body, runs))).All() {
		moved, rest := separate(r.Body, func(g ir.Goal, linked ir.Set) bool {
			linked.Add(v)
			return runs(g) && ir.VariablesOf(g.Args).Meets(linked)
		})
		if shared := sharedVariables(r, moved, rest); shared.Count() <= ir.MaxArity {
			rw.outline(p, r, ir.Outline, moved, rest)
			rw.outlineComputation(p, r)
			return
		}
	}
}

// structuralColumns returns the head's columns that the rule takes apart for a recursive goal, and that no table limits.
// In len([_|T], N + 1) :- len(T, N) that is the first. Bottom-up, the rule would build ever longer lists.
func (rw *Rewriter) structuralColumns(c *Component, r *ir.Rule) (columns ir.Mask) {
	recursive := ir.VariablesIn(rw.goalsIn(c, r))
	limited := recursive.Union(ir.VariablesIn(ir.Filter(r.Body, func(g ir.Goal) bool { return g.Binds() && rw.of(g).BottomUp })))
	for column, a := range r.Head {
		if !a.IsVariable() || limited.Has(a.Variable) {
			continue
		}
		parts, _ := separate(r.Body, func(g ir.Goal, parts ir.Set) bool {
			parts.Add(a.Variable)
			return takesApart(g, parts)
		})
		if ir.VariablesIn(parts).Meets(recursive) {
			columns |= 1 << column
		}
	}
	return columns
}

// takesApart reports whether g is a built-in that can split one of the given variables.
func takesApart(g ir.Goal, variables ir.Set) bool {
	p := g.Pred
	return p.IsBuiltin() && !g.Negated && p.Arity > 2 && slices.ContainsFunc(p.Builtin.Modes, func(m ir.Mode) bool {
		whole := m.Inputs() &^ ir.ConstantColumns(g.Args)
		return whole.Count() == 1 && ir.VariablesAt(g.Args, whole).Meets(variables) && (p.Role == ir.Pattern && whole.Has(0) || p.Role == ir.Named)
	})
}
