package rewrite

import (
	"slices"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/value"
)

// clause returns r with what is known of its goals so far. Variables lie in one
// document if atoms link them through their anchor columns.
func (rw *Rewriter) clause(r *ir.Rule) *Clause {
	c := &Clause{Rule: r, Goals: make([]Goal, len(r.Body)), Kinds: make([]value.Kind, len(r.Variables))}
	for i := range r.Body {
		g := Goal{Goal: &r.Body[i], Relation: rw.of(r.Body[i]), Variables: ir.VariablesOf(r.Body[i].Args)}
		g.Tied = rw.tied(*g.Goal)
		c.Goals[i] = g
		if g.Tied.Empty() {
			continue
		}
		for column := range (g.Anchored &^ ir.ConstantColumns(g.Args)).All() {
			c.Kinds[g.Args[column].Variable] = g.Anchors[column]
		}
		merged := g.Tied
		c.Documents = slices.DeleteFunc(c.Documents, func(other ir.Set) bool {
			if other.Meets(g.Tied) {
				merged = merged.Union(other)
			}
			return other.Meets(g.Tied)
		})
		c.Documents = append(c.Documents, merged)
	}
	return c
}

// tied returns the variables that g ties to one document.
func (rw *Rewriter) tied(g ir.Goal) ir.Set {
	if !g.Binds() {
		return ir.Set{}
	}
	return ir.VariablesAt(g.Args, rw.of(g).Anchored)
}

// DocumentOf returns the variables that share a document with a, if it is an anchor.
func (r *Clause) DocumentOf(a ir.Arg) ir.Set {
	for _, variables := range r.Documents {
		if a.IsVariable() && variables.Has(a.Variable) {
			return variables
		}
	}
	return ir.Set{}
}

// HomeOf returns the variables of a clause of the partitioned relation r that lie in the head's document.
func (r *Relation) HomeOf(c *Clause) ir.Set { return c.DocumentOf(c.Head[r.Anchored.First()]) }

func (r *Relation) setAnchors(kinds []value.Kind) {
	r.Anchors, r.Anchored = kinds, 0
	for c, kind := range kinds {
		if kind != value.Invalid {
			r.Anchored |= 1 << c
		}
	}
}

// findAnchors partitions the members of c, if every row can be derived within
// its own segment. Recursive members get their anchors from the other rules
// first, and keep those that the recursive rules confirm.
func (rw *Rewriter) findAnchors(c *Component) {
	for range 2*len(c.Members) + 4 { // anchors that have not settled by then are given up
		changed := false
		for _, p := range c.Members {
			kinds := rw.headAnchors(p)
			changed = changed || !slices.Equal(kinds, p.Anchors)
			p.setAnchors(kinds)
		}
		if !c.Recursive || !changed && !slices.ContainsFunc(c.Members, rw.leavesDocument) {
			return
		}
	}
	for _, p := range c.Members {
		p.setAnchors(nil)
	}
}

// headAnchors returns the kinds of the first anchor column that all rules of p
// have, and of the columns that always share its document. It leaves out the
// rules that use a member whose anchors are not known yet.
func (rw *Rewriter) headAnchors(p *Relation) []value.Kind {
	kinds, first := make([]value.Kind, p.Width()), true
	beside := slices.Repeat([]ir.Mask{p.HeadColumns()}, p.Width())
	for _, r := range p.Rules {
		clause := rw.clause(r)
		if slices.ContainsFunc(clause.Goals, func(g Goal) bool { return g.Component == p.Component && !g.Partitioned() }) {
			continue
		}
		for column := range p.HeadColumns().All() {
			document := clause.DocumentOf(r.Head[column])
			beside[column] &= ir.ColumnsWith(r.Head, document)
			if v := r.Head[column].Variable; document.Empty() || !first && kinds[column] != clause.Kinds[v] {
				kinds[column] = value.Invalid
			} else {
				kinds[column] = clause.Kinds[v]
			}
		}
		first = false
	}
	lead := slices.IndexFunc(kinds, func(k value.Kind) bool { return k != value.Invalid })
	if lead < 0 {
		return nil
	}
	for column := range (p.Columns() &^ beside[lead]).All() {
		kinds[column] = value.Invalid
	}
	return kinds
}

// leavesDocument reports whether p is not partitioned, or has a recursive goal about another document than its head.
func (rw *Rewriter) leavesDocument(p *Relation) bool {
	return !p.Partitioned() || slices.ContainsFunc(p.Rules, func(r *ir.Rule) bool {
		clause := rw.clause(r)
		home := p.HomeOf(clause)
		return slices.ContainsFunc(clause.Goals, func(g Goal) bool { return g.Component == p.Component && !g.Tied.Meets(home) })
	})
}

// outlineDocuments returns the form of a clause in which the atoms about each
// document, with the goals that depend on them alone, are a helper. The planner
// can then compute and index one side of the join, however the user divided the rule.
func (rw *Rewriter) outlineDocuments(owner *Relation, clause *Clause) *Clause {
	r := clause.Clone()
	for _, document := range clause.Documents {
		about := func(g ir.Goal) bool { return rw.tied(g).Meets(document) }
		moved, rest := separate(r.Body, func(g ir.Goal, bound ir.Set) bool {
			belongs := about(g)
			if variables := ir.VariablesOf(g.Args); rw.tied(g).Empty() && variables.Meets(bound) {
				joinsTable := g.Binds() && rw.of(g).BottomUp
				belongs = !joinsTable || variables.Within(bound)
			}
			return belongs && g.Pred.Required == nil && rw.strict.Ready(g, bound)
		})
		if slices.ContainsFunc(rest, about) {
			continue // one of its atoms needs something from another document
		}
		if n := sharedVariables(r, moved, rest).Count(); n <= ir.MaxArity && (len(moved) > 1 || n < len(moved[0].Args)) {
			rw.outline(owner, r, ir.Outline, moved, rest)
		}
	}
	return rw.clause(r)
}

// separate takes goals for as long as one belongs, given the variables of those already taken.
func separate(goals []ir.Goal, belongs func(g ir.Goal, variables ir.Set) bool) (taken, rest []ir.Goal) {
	var variables ir.Set
	rest = slices.Clone(goals)
	for before := -1; len(taken) > before; {
		before = len(taken)
		rest = slices.DeleteFunc(rest, func(g ir.Goal) bool {
			if !belongs(g, variables) {
				return false
			}
			taken = append(taken, g)
			variables = variables.Union(ir.VariablesOf(g.Args))
			return true
		})
	}
	return taken, rest
}

// sharedVariables returns the variables of the moved goals that the head of r or the rest of its goals need.
func sharedVariables(r *ir.Rule, moved, rest []ir.Goal) ir.Set {
	return ir.VariablesIn(moved).Common(ir.VariablesOf(r.Head).Union(ir.VariablesIn(rest)))
}

// outline replaces the moved goals of r by a goal on a new helper that has them as its body.
func (rw *Rewriter) outline(owner *Relation, r *ir.Rule, role ir.Role, moved, rest []ir.Goal) {
	args := ir.ArgsOf(sharedVariables(r, moved, rest))
	helper := rw.newHelper(owner, "part", len(args), 1)
	rule := ir.Rule{Head: ir.OrUnit(args), Body: moved, Variables: r.Variables, Origin: r.Origin}
	helper.Role = role
	helper.Rules = []*ir.Rule{rule.Clone()}
	rw.analyse(helper.Predicate)
	r.Body = slices.Concat(rest, []ir.Goal{{Pred: helper.Predicate, Args: rule.Head}})
}
