package rewrite

import (
	"slices"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/value"
)

// These limits are guesses.
const (
	// maxInlined bounds the body that inlining makes, since planning takes longer than linear time.
	maxInlined = 40
	// maxSearched bounds the values of a table that is searched for a goal's constants.
	maxSearched = 1000
	// maxGenerated bounds the values of a generator that is made into a table.
	maxGenerated = 1 << 22
)

// simplifyRules simplifies the rules of p, and drops those that can never hold.
// If the rest are all facts, p becomes a table.
func (rw *Rewriter) simplifyRules(p *Relation) {
	var kept []*ir.Rule
	var facts []value.Value
	allFacts := p.Aggregation == nil && !p.Recursive
	for _, r := range p.Rules {
		if !simplify(r) {
			continue
		}
		rw.inline(p, r)
		if !simplify(r) || slices.ContainsFunc(r.Body, rw.neverHolds) {
			continue
		}
		rw.driveFromGroups(p, r)
		rw.projectTwins(p, r)
		for i, g := range r.Body {
			r.Body[i] = rw.tabulated(p, g)
		}
		kept = append(kept, r)
		allFacts = allFacts && len(r.Body) == 0 && ir.VariablesOf(r.Head).Empty()
		for _, a := range r.Head {
			facts = append(facts, a.Constant)
		}
	}
	p.Rules = kept
	if allFacts {
		p.Rules = nil
		p.Facts = ir.Rows(facts)
	}
}

// inline replaces each goal that only one rule can match by that rule's body,
// unless that would repeat much work.
func (rw *Rewriter) inline(owner *Relation, r *ir.Rule) {
	for i := len(r.Body) - 1; i >= 0; i-- {
		g := r.Body[i]
		if !g.Pred.IsDerived() || rw.of(g).Recursive || g.Pred.Aggregation != nil || g.Pred.Role == ir.Outline || g.Pred.Tabled {
			continue
		}
		switch fitting := ir.Filter(g.Pred.Rules, func(callee *ir.Rule) bool { return mayMatch(g.Args, callee.Head) }); {
		case len(fitting) != 1 || owner.Repeated && len(fitting[0].Body) > 1:
		case g.Negated:
			r.Body[i] = rw.negatedAtom(g, fitting[0])
		case rw.collects(fitting[0]) || rw.needsTable(g, fitting[0]) && !onlyPassesOn(r, g):
		case hasRoom(r, fitting[0]) && (rw.of(g).References == 1 || rw.isSmall(fitting[0])):
			splice(r, i, fitting[0])
		}
	}
}

// needsTable reports whether a table could answer g in one look-up, where the body of its rule r could not.
// That is so if g is about values alone, and r either gathers them from the whole corpus, or computes them
// and so cannot start from them. A goal with a constant wants only part of that table, and gains by inlining.
func (rw *Rewriter) needsTable(g ir.Goal, r *ir.Rule) bool {
	if !rw.of(g).BottomUp || rw.of(g).Partitioned() || ir.ConstantColumns(g.Args) != 0 {
		return false
	}
	clause := rw.clause(r)
	var inTables ir.Set
	for _, inner := range clause.Goals {
		if inner.Binds() && inner.BottomUp {
			inTables = inTables.Union(inner.Variables)
		}
	}
	return len(clause.Documents) > 0 || !ir.VariablesOf(r.Head).Within(inTables)
}

// onlyPassesOn reports whether the rows of r all come from its goal g, so that nothing in r repeats g.
func onlyPassesOn(r *ir.Rule, g ir.Goal) bool {
	return len(ir.Filter(r.Body, ir.Goal.Binds)) == 1 && ir.VariablesOf(r.Head).Within(ir.VariablesOf(g.Args))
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

func equations(left, right []ir.Arg) (goals []ir.Goal) {
	for c, a := range left {
		if a != right[c] {
			goals = append(goals, ir.Goal{Pred: ir.Unify, Args: []ir.Arg{a, right[c]}})
		}
	}
	return goals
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

// neverHolds reports whether g is on a small table, no row of which has its constants.
func (rw *Rewriter) neverHolds(g ir.Goal) bool {
	if !g.Binds() || g.Pred.Facts == nil || len(rw.of(g).Rows) > maxSearched {
		return false
	}
	for row := range slices.Chunk(rw.of(g).Rows, len(g.Args)) {
		if slices.EqualFunc(g.Args, row, func(a ir.Arg, v value.Value) bool { return a.IsVariable() || a.Constant == v }) {
			return false
		}
	}
	return true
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

// simplify removes equations and repeated goals, and reports false if r can never hold.
func simplify(r *ir.Rule) bool {
	for i := 0; i < len(r.Body); i++ {
		g := r.Body[i]
		if g.Pred != ir.Unify {
			if twin := slices.IndexFunc(r.Body[:i], func(other ir.Goal) bool { return sameRow(g, other) }); twin >= 0 {
				r.Body = slices.Replace(r.Body, i, i+1, equations(g.Args, r.Body[twin].Args)...)
				i--
			}
			continue
		}
		// A variable that the user named is kept in preference to one without a name.
		from, to := g.Args[0], g.Args[1]
		if !from.IsVariable() || to.IsVariable() && isAnonymous(r.Variables[to.Variable]) {
			from, to = to, from
		}
		if !from.IsVariable() && from != to {
			return false
		}
		r.Body = slices.Delete(r.Body, i, i+1)
		mapArgs(r, func(a ir.Arg) ir.Arg {
			if a == from {
				return to
			}
			return a
		})
		i = -1
	}
	renumber(r)
	return true
}

func isAnonymous(v ir.Variable) bool { return v.Name == "" || v.Name == "_" }

// sameRow reports whether two goals can only match the same row.
func sameRow(g, other ir.Goal) bool {
	key := len(g.Args)
	if g.Pred.Stored != nil && !g.Negated {
		key = g.Pred.Stored.Key
	}
	return alike(g, other) && slices.Equal(g.Args[:key], other.Args[:key])
}

// alike reports whether two goals differ at most in their arguments. Each use of an operator has a predicate of its own.
func alike(g, other ir.Goal) bool {
	p, q := g.Pred, other.Pred
	samePrimitive := p.IsBuiltin() && q.IsBuiltin() && p.Role != ir.Named && p.Role == q.Role &&
		p.Signature == q.Signature && len(p.Builtin.Modes) == len(q.Builtin.Modes)
	return g.Negated == other.Negated && (p == q || samePrimitive)
}

// renumber drops the variables that no longer occur.
func renumber(r *ir.Rule) {
	old := r.Variables
	r.Variables = make([]ir.Variable, 0, len(old))
	numbers := make([]int, len(old)) // 1 more than the new ones
	mapArgs(r, func(a ir.Arg) ir.Arg {
		if a.IsVariable() {
			if numbers[a.Variable] == 0 {
				numbers[a.Variable] = 1 + r.NewVariable(old[a.Variable]).Variable
			}
			a.Variable = numbers[a.Variable] - 1
		}
		return a
	})
}

// tabulated returns a goal on a table in place of g, if g is a built-in such as
// between(1, 1000, X) that generates values from constants alone, and not very
// many. The planner then knows their number. Otherwise it returns g.
func (rw *Rewriter) tabulated(owner *Relation, g ir.Goal) ir.Goal {
	if owner.Repeated || !g.Pred.IsBuiltin() || g.Negated || ir.VariablesOf(g.Args).Empty() {
		return g
	}
	modes := g.Pred.Builtin.Modes
	at := slices.IndexFunc(modes, func(m ir.Mode) bool { return m.Rows > 1 && m.Inputs()&^ir.ConstantColumns(g.Args) == 0 })
	if at < 0 {
		return g
	}
	var outputs []ir.Arg
	var rows []value.Value
	usable := true
	call := ir.NewCall(rw.pool.Fork(), rw.host, len(g.Args), func(row []value.Value) bool {
		rows = append(rows, row...)
		usable = usable && len(row) == len(outputs) && len(rows) <= maxGenerated
		return usable
	})
	for c, a := range g.Args {
		call.Args[c] = a.Constant
		if !modes[at].Inputs().Has(c) {
			outputs = append(outputs, a)
		}
	}
	if modes[at].Solve(call) != nil || !usable { // a mistake that matters will come up when the rule runs
		return g
	}
	table := rw.newHelper(owner, g.Pred.Name, len(outputs), 1)
	table.Facts = ir.Rows(rows)
	rw.loadFacts(table)
	return ir.Goal{Pred: table.Predicate, Args: outputs}
}
