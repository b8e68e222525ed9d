package explain

import (
	"slices"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/value"
)

// WhyNot shows the first of q's goals that fails and, for each rule that could
// have derived it, the first condition that fails there.
func WhyNot(s Session, q *ir.Query, name value.Namer) string {
	p := &prober{Session: s, name: name}
	if !p.whyNot(bodyRule(q), nil, 0) {
		p.line(0, "This does hold.", "")
	}
	return p.String()
}

// whyNot runs more and more of r's goals until they have no solution, and reports
// whether that happens. It takes them in the order written, as far as that is safe and joins each to those before it.
func (p *prober) whyNot(r *ir.Rule, fact []value.Value, depth int) bool {
	var bound ir.Set
	for c, v := range fact {
		if v != value.None && r.Head[c].IsVariable() {
			bound.Add(r.Head[c].Variable)
		}
	}
	place := ""
	if depth > 0 {
		place = r.Origin.Place() + ": "
	}
	var done []ir.Goal
	var safety ir.Safety
	ready := func(group []ir.Goal) bool {
		_, blocked := safety.Closure(group, bound)
		return len(blocked) == 0
	}
	joins := func(group []ir.Goal) bool {
		if group[0].Pred.Required != nil {
			return false // a computed column waits for the whole body, which may exclude the rows that it would refuse
		}
		variables := ir.VariablesIn(group)
		return ready(group) && (bound.Empty() || variables.Empty() || variables.Meets(bound) || !slices.ContainsFunc(group, ir.Goal.Binds))
	}
	before := p.solutions(r, nil, fact, 2)
	for groups := written(r); len(groups) > 0 && len(before) > 0; {
		next := slices.IndexFunc(groups, joins)
		if next < 0 {
			next = slices.IndexFunc(groups, ready)
		}
		if next < 0 { // they need each other
			groups = [][]ir.Goal{slices.Concat(groups...)}
			next = 0
		}
		group := groups[next]
		groups = slices.Delete(groups, next, next+1)
		done = append(done, group...)
		bound, _ = safety.Closure(group, bound)
		after := p.solutions(r, done, fact, 2)
		if len(after) == 0 && (group[0].Source != nil || !r.Origin.Written) {
			p.failure(r, group[len(group)-1], before, place, depth)
			return true
		}
		before = after
	}
	if len(before) == 0 {
		p.line(depth, place+"the head does not match", "")
	}
	return len(before) == 0
}

// failure shows a goal that fails under all of some assignments, and looks into its rules.
func (p *prober) failure(r *ir.Rule, g ir.Goal, tried []assignment, place string, depth int) {
	const maxDepth = 3
	fact, note := p.valuesOf(r, g, tried[0]), "fails"
	if len(tried) > 1 {
		note = "fails, here and for the other solutions of the goals before it"
	}
	if g.Source != nil {
		p.line(depth, place+p.instance(r, g.Source, tried[0]), note)
		depth++
	} else if !g.Pred.IsDerived() {
		p.line(depth, p.atom(g.Pred, fact), "is not among the facts")
	}
	if !g.Binds() || depth > maxDepth {
		return
	}
	if text := p.atom(g.Pred, fact); g.Pred.Role == ir.Named && g.Source != nil {
		if slices.Contains(p.opened, text) {
			return
		}
		p.opened = append(p.opened, text)
	}
	for _, callee := range g.Pred.Rules {
		p.whyNot(callee, fact, depth)
	}
}
