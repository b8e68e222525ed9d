package rewrite

import (
	"slices"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/value"
)

// maxInlined bounds the body that inlining makes, since planning takes longer than linear time. It is a guess.
const maxInlined = 40

// inline replaces each goal that only one rule can match by that rule's body,
// unless that would repeat much work or lose a table that the planner may need.
func (rw *Rewriter) inline(owner *Relation, r *ir.Rule) {
	for i := len(r.Body) - 1; i >= 0; i-- {
		g := r.Body[i]
		switch callee := rw.soleRule(owner, g); {
		case callee == nil:
		case g.Negated:
			r.Body[i] = rw.negatedAtom(g, callee)
		case rw.needsTable(g, callee) && rw.mayRepeat(r, g):
		case hasRoom(r, callee) && rw.isWorthCopying(g, callee):
			splice(r, i, callee)
		}
	}
}

// soleRule returns the one rule that can match g, if there is one that owner may copy.
func (rw *Rewriter) soleRule(owner *Relation, g ir.Goal) *ir.Rule {
	if !g.Pred.IsDerived() || rw.of(g).Recursive || g.Pred.Aggregation != nil || g.Pred.Role == ir.Outline || g.Pred.Tabled {
		return nil
	}
	fitting := ir.Filter(g.Pred.Rules, func(callee *ir.Rule) bool { return mayMatch(g.Args, callee.Head) })
	if len(fitting) != 1 || owner.Repeated && len(fitting[0].Body) > 1 {
		return nil
	}
	return fitting[0]
}

// isWorthCopying reports whether a copy of callee for g alone would repeat little work.
func (rw *Rewriter) isWorthCopying(g ir.Goal, callee *ir.Rule) bool {
	return !rw.collects(callee) && (rw.of(g).References == 1 || rw.isSmall(callee))
}

// needsTable reports whether a table could answer g in one look-up, where the body of callee could not. That is so
// if g is about values alone, and callee either gathers them from the whole corpus, or computes them and so cannot start from them.
func (rw *Rewriter) needsTable(g ir.Goal, callee *ir.Rule) bool {
	if !rw.of(g).BottomUp || rw.of(g).Partitioned() {
		return false
	}
	clause := rw.clause(callee)
	var inTables ir.Set
	for _, inner := range clause.Goals {
		if inner.Binds() && inner.BottomUp {
			inTables = inTables.Union(inner.Variables)
		}
	}
	return len(clause.Documents) > 0 || !ir.VariablesOf(callee.Head).Within(inTables)
}

// mayRepeat reports whether r may run g more than once: for the rows of another goal, or for what its callers must give it.
func (rw *Rewriter) mayRepeat(r *ir.Rule, g ir.Goal) bool {
	functions := ir.Filter(r.Body, rw.isFunction)
	if len(functions) < len(r.Body)-1 {
		return true
	}
	bound, blocked := rw.strict.Closure(functions, ir.VariablesOf(g.Args))
	return len(blocked) > 0 || !ir.VariablesOf(r.Head).Within(bound)
}

// isFunction reports whether g has at most one solution however it is run, or is a choice among a handful.
func (rw *Rewriter) isFunction(g ir.Goal) bool {
	if g.Pred.IsBuiltin() && !g.Negated {
		return !slices.ContainsFunc(g.Pred.Builtin.Modes, func(m ir.Mode) bool { return m.Rows > 1 })
	}
	return !g.Binds() || rw.of(g).IsChoice()
}

// specialise gives a helper of its own to each goal that needs a table but wants only some of the rows. The helper
// takes the goal's constants and the tests on it. In pair(A, B), starts_with(A, "z"), noun(B), only the pairs in z are made.
func (rw *Rewriter) specialise(owner *Relation, r *ir.Rule) {
	for _, g := range slices.Clone(r.Body) {
		callee := rw.soleRule(owner, g)
		if callee == nil || g.Negated || !rw.needsTable(g, callee) || !rw.isWorthCopying(g, callee) || !hasRoom(r, callee) {
			continue
		}
		narrowed := ir.ConstantColumns(g.Args) != 0
		moved, rest := separate(r.Body, func(other ir.Goal, bound ir.Set) bool {
			variables := ir.VariablesOf(other.Args)
			cheap := other.Pred.IsBuiltin() && other.Pred.Required == nil && rw.isFunction(other) || rw.of(other).IsChoice()
			follows := cheap && variables.Meets(bound) && rw.strict.Ready(other, bound)
			narrowed = narrowed || follows && variables.Within(bound)
			return follows || alike(g, other) && slices.Equal(g.Args, other.Args)
		})
		if narrowed && sharedVariables(r, moved, rest).Count() <= ir.MaxArity {
			rw.outline(owner, r, ir.Auxiliary, moved, rest)
		}
	}
}

// collects reports whether r gathers a list from the whole corpus for each key that its other goals find, such as
// all the words for each lemma. It has one row for each key. Inlined, it would join the list once for each occurrence of the key.
func (rw *Rewriter) collects(r *ir.Rule) bool {
	return slices.ContainsFunc(r.Body, ir.Goal.Binds) && slices.ContainsFunc(r.Body, func(g ir.Goal) bool {
		return g.Pred.IsTotal() && g.Pred.Aggregation.Folds[0].Kind == ir.FoldList &&
			!slices.ContainsFunc(rw.clause(r).Documents, ir.VariablesOf(g.Args).Meets)
	})
}

// hasRoom reports whether r can take in the body of callee.
func hasRoom(r, callee *ir.Rule) bool {
	goals := len(callee.Body)
	for _, g := range r.Body {
		if g.Pred != ir.Unify {
			goals++
		}
	}
	return goals <= maxInlined && len(r.Variables)+len(callee.Variables) <= ir.MaxRuleSize
}

// splice replaces goal i of r by the body of callee, and equations between their arguments.
func splice(r *ir.Rule, i int, callee *ir.Rule) {
	copied, shift := callee.Clone(), len(r.Variables)
	mapArgs(copied, func(a ir.Arg) ir.Arg {
		if a.IsVariable() {
			a.Variable += shift
		}
		return a
	})
	r.Variables = append(r.Variables, copied.Variables...)
	r.Body = slices.Replace(r.Body, i, i+1, append(copied.Body, equations(copied.Head, r.Body[i].Args)...)...)
}

// mayMatch reports whether two argument lists agree wherever both have a constant.
func mayMatch(a, b []ir.Arg) bool {
	return slices.EqualFunc(a, b, func(x, y ir.Arg) bool { return x.Constant == value.None || y.Constant == value.None || x == y })
}

// isSmall reports whether r costs about as much to run as its table would to
// read: whether it has two atoms on tables or one derived atom, and few other goals.
func (rw *Rewriter) isSmall(r *ir.Rule) bool {
	atoms := 0
	for _, g := range r.Body {
		if g.Pred.IsDerived() {
			atoms += 2
		} else if !g.Pred.IsBuiltin() && !rw.of(g).IsChoice() {
			atoms++
		}
	}
	return atoms <= 2 && len(r.Body) <= 4
}

// negatedAtom returns the negated goal g without its helper, if the helper's
// rule is one atom that can be looked up as cheaply. Otherwise it returns g.
func (rw *Rewriter) negatedAtom(g ir.Goal, callee *ir.Rule) ir.Goal {
	if len(callee.Body) != 1 || slices.Contains(g.Args, ir.Wildcard) {
		return g
	}
	atom, uses := callee.Body[0], callee.Uses(callee.Head)
	if atom.Negated || atom.Pred.Aggregation != nil {
		return g
	}
	atom.Args = slices.Clone(atom.Args)
	atom.Negated = true
	atom.Source = g.Source
	for c, a := range callee.Head {
		if a.IsVariable() && (slices.Index(callee.Head, a) != c || !slices.Contains(atom.Args, a)) || !a.IsVariable() && a != g.Args[c] {
			return g
		}
	}
	var given ir.Mask
	for c, a := range atom.Args {
		if !a.IsVariable() {
			continue
		}
		if at := slices.Index(callee.Head, a); at >= 0 {
			atom.Args[c], given = g.Args[at], given|1<<c
		} else if uses[a.Variable] > 1 {
			return g
		} else {
			atom.Args[c] = ir.Wildcard
		}
	}
	if on := rw.of(atom); on.Partitioned() && given&on.Anchored == 0 {
		return g
	}
	return atom
}
