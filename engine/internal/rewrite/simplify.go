package rewrite

import (
	"slices"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/value"
)

// These limits are guesses.
const (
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
		rw.specialise(p, r)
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

func equations(left, right []ir.Arg) (goals []ir.Goal) {
	for c, a := range left {
		if a != right[c] {
			goals = append(goals, ir.Goal{Pred: ir.Unify, Args: []ir.Arg{a, right[c]}})
		}
	}
	return goals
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
