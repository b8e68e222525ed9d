package explain

import (
	"slices"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/value"
)

// Why shows how the first solution of q's goals follows from stored facts, with the rule that made each step.
func Why(s Session, q *ir.Query, name value.Namer) string {
	t := &prover{prober: &prober{Session: s, name: name}, facts: map[factKey]*fact{}, components: map[*ir.Predicate]component{}}
	r := bodyRule(q)
	solutions := t.solutions(r, r.Body, nil, 2)
	if len(solutions) == 0 {
		t.line(0, "This does not hold.", "")
		t.whyNot(r, nil, 0)
		return t.String()
	}
	for _, members := range ir.Components([]*ir.Predicate{q.Answer}, (*ir.Predicate).IsBuiltin) {
		for _, p := range members {
			t.components[p] = members
		}
	}
	t.showBody(r, solutions[0], 0)
	if len(solutions) > 1 {
		t.line(0, "% This is the first of several solutions.", "")
	}
	return t.String()
}

type prover struct {
	*prober
	facts      map[factKey]*fact
	components map[*ir.Predicate]component
}

type factKey struct {
	*ir.Predicate
	values value.Value // a list
}

// A fact is a true row of a predicate.
type fact struct {
	*ir.Predicate
	values []value.Value
	// rule and assignment, once found, are the last step of a proof that does not rest on the fact itself.
	rule       *ir.Rule
	assignment assignment
	shown      bool
	// order, once set, is a ranked table of facts of the same component. Those of a lower rank suffice to prove this one.
	order *ir.Predicate
	rank  value.Value
}

func (t *prover) factOf(r *ir.Rule, g ir.Goal, a assignment) *fact {
	values := t.valuesOf(r, g, a)
	key := factKey{g.Pred, t.Pool().List(values...)}
	if t.facts[key] == nil {
		t.facts[key] = &fact{Predicate: g.Pred, values: values}
	}
	return t.facts[key]
}

func (t *prover) showBody(r *ir.Rule, a assignment, depth int) {
	for _, group := range written(r) {
		switch g := group[len(group)-1]; {
		case g.Binds() && g.Pred.Role == ir.Disjunction:
			if f := t.factOf(r, g, a); t.prove(f) {
				t.showBody(f.rule, f.assignment, depth)
			}
		case g.Binds() && g.Pred.Role == ir.Named:
			t.showFact(t.factOf(r, g, a), depth)
		case g.Pred.Role == ir.Named:
			t.line(depth, t.atom(g.Pred, t.valuesOf(r, g, a)), "built-in")
		case g.Source != nil:
			t.line(depth, t.instance(r, g.Source, a), "")
		}
	}
}

func (t *prover) showFact(f *fact, depth int) {
	const maxDepth = 60
	switch text := t.atom(f.Predicate, f.values); {
	case f.Stored != nil:
		t.line(depth, text, "stored")
	case f.Facts != nil && f.Pos.Source != nil:
		t.line(depth, text, "a fact of "+f.Pos.Source.Name)
	case f.Facts != nil:
		t.line(depth, text, "a given fact")
	case depth == maxDepth || !t.prove(f):
		t.line(depth, text, "derived, in too many steps to show")
	case !f.rule.Origin.Written: // a rule that only passes rows on
		t.showBody(f.rule, f.assignment, depth)
	case f.shown:
		t.line(depth, text, "as above")
	default:
		f.shown = true
		t.line(depth, text, f.rule.Origin.Place())
		t.showBody(f.rule, f.assignment, depth+1)
	}
}

// prove finds the last step of a proof of f, by a rule without recursion if
// it can. It fails only on rules that are too near the limits on size.
func (t *prover) prove(f *fact) bool {
	c := t.components[f.Predicate]
	for _, r := range f.Rules {
		if f.rule == nil && !c.recursesIn(r) {
			t.derive(f, c, r)
		}
	}
	for _, linear := range []bool{true, false} {
		if f.rule == nil && f.order == nil && c.width() < ir.MaxArity {
			t.rank(f, c, linear)
		}
	}
	for _, r := range f.Rules {
		if f.rule == nil && f.order != nil && c.recursesIn(r) && 2*len(r.Body)+len(r.Variables) <= ir.MaxRuleSize {
			t.derive(f, c, r)
		}
	}
	return f.rule != nil
}

// derive proves f by r, if r derives it from premises that come before it in its order. It takes the earliest.
func (t *prover) derive(f *fact, c component, r *ir.Rule) {
	probe := r.Clone()
	var ranks []ir.Arg
	for i, g := range r.Body {
		if c.isPremise(g) {
			rank := probe.NewVariable(ir.Variable{})
			probe.Body[i] = ir.Goal{Pred: f.order, Args: append(c.tagged(g.Pred, g.Args), rank)}
			ranks = append(ranks, rank)
			probe.Body = append(probe.Body, ir.Goal{Pred: ir.Comparison("<"), Args: []ir.Arg{rank, {Constant: f.rank}}})
		}
	}
	for _, a := range t.solutions(probe, probe.Body, f.values, 1, ranks...) {
		f.rule, f.assignment = r, a
		for i, g := range ir.Filter(r.Body, c.isPremise) {
			if premise := t.factOf(r, g, a); premise.order == nil {
				premise.order, premise.rank = f.order, a[ranks[i].Variable]
			}
		}
	}
}

// A component is some predicates that depend on each other. The prover keeps
// their facts in one table, where a row has the member's number and then its arguments, padded.
type component []*ir.Predicate

func (c component) isPremise(g ir.Goal) bool   { return g.Binds() && slices.Contains(c, g.Pred) }
func (c component) recursesIn(r *ir.Rule) bool { return slices.ContainsFunc(r.Body, c.isPremise) }

func (c component) width() int {
	return 1 + slices.MaxFunc(c, func(a, b *ir.Predicate) int { return a.Arity - b.Arity }).Width()
}

func (c component) tagged(p *ir.Predicate, args []ir.Arg) []ir.Arg {
	tag := ir.Arg{Constant: value.SmallInt(slices.Index(c, p))}
	return slices.Concat([]ir.Arg{tag}, args, slices.Repeat(ir.OrUnit(nil), c.width()-1-len(args)))
}

// rank gives root an order in which the facts that it rests on can be derived,
// so that its proof need not go round in a circle. It evaluates a small program
// made from the component's rules. For h :- p, rest, where p is recursive, that has
//
//	needed(p) :- needed(h), not settled(h), rest.
//	proved(h) :- needed(h), proved(p), rest.
//
// Here needed starts from root, and settled holds if a rule without recursion
// derives h. The rows of proved are kept in order, so each has a derivation from
// earlier ones. Both are computed a set at a time, at about the cost of the query itself.
//
// If linear is set, a rule's premises after the first must be settled. That may
// fail, but if the rule is p(X, Z) :- p(X, Y), p(Y, Z) it saves trying every way to divide a path.
func (t *prover) rank(root *fact, c component, linear bool) {
	width := c.width()
	tag := value.SmallInt(slices.Index(c, root.Predicate))
	row := slices.Concat([]value.Value{tag}, root.values, slices.Repeat([]value.Value{ir.Unit}, width))[:width]
	needed, proved := scratch(width, root.Pos), scratch(width, root.Pos)
	needed.Tabled = true
	proved.Tabled = true
	proved.Ordered = true
	needed.Include(table(width, row))
	settled := map[*ir.Predicate]*ir.Predicate{}
	for _, p := range c {
		settled[p] = scratch(p.Arity, p.Pos)
		settled[p].Rules = slices.DeleteFunc(slices.Clone(p.Rules), c.recursesIn)
	}
	for _, p := range c {
		for _, r := range p.Rules {
			wanted := ir.Goal{Pred: needed, Args: c.tagged(p, r.Head)}
			forward := r.Clone()
			backward := r.Clone()
			var premises [][]ir.Arg
			for i, g := range r.Body {
				if c.isPremise(g) {
					forward.Body[i] = ir.Goal{Pred: proved, Args: c.tagged(g.Pred, g.Args)}
					premises = append(premises, forward.Body[i].Args)
					if linear && len(premises) > 1 {
						backward.Body[i].Pred = settled[g.Pred]
					}
				}
			}
			forward.Head, forward.Body, proved.Rules = wanted.Args, append(forward.Body, wanted), append(proved.Rules, forward)
			body := append(t.withoutFinitePremises(c, backward), wanted, ir.Goal{Pred: settled[p], Args: r.Head, Negated: true})
			for _, head := range premises {
				needed.Rules = append(needed.Rules, &ir.Rule{Head: head, Body: body, Variables: r.Variables, Origin: r.Origin})
			}
		}
	}
	var ranked []value.Value
	for derived := range slices.Chunk(t.Table(proved), width) {
		rank := value.SmallInt(len(ranked) / (width + 1))
		if slices.Equal(derived, row) {
			root.order = table(width+1, ranked)
			root.rank = rank
			return
		}
		ranked = append(append(ranked, derived...), rank)
	}
}

// withoutFinitePremises returns the body of r, less the premises that can take only
// finitely many values without being tested. Testing them could cost far more than the query did.
func (t *prover) withoutFinitePremises(c component, r *ir.Rule) []ir.Goal {
	strict := ir.Safety{Strict: true}
	finite, _ := strict.Closure(ir.Filter(r.Body, func(g ir.Goal) bool {
		return !c.isPremise(g) && (!g.Pred.IsDerived() || !t.Relation(g.Pred).Speculative)
	}), ir.Set{})
	finite = finite.Union(ir.VariablesOf(r.Head))
	return ir.Filter(r.Body, func(g ir.Goal) bool { return !c.isPremise(g) || !ir.VariablesOf(g.Args).Within(finite) })
}
