package rewrite

import (
	"maps"
	"slices"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/value"
)

// This file gives cheaper forms to the usual ways of writing a count for each group.

// driveFromGroups recognises Datalog's way to write "group by",
//
//	use(K, _), N = count { X : use(K, X) }
//
// where the goals that bind the keys repeat the aggregate's body. It drops
// those goals, and reads the keys from the groups.
func (rw *Rewriter) driveFromGroups(owner *Relation, r *ir.Rule) {
	for i := 0; i < len(r.Body); i++ {
		g := r.Body[i]
		if !g.Pred.IsTotal() || g.Negated || g.Pred.Aggregation.Keys == 0 || len(g.Pred.Rules) != 1 || !rw.of(g).BottomUp {
			continue
		}
		repeats := repeatedGoals(r, g)
		if len(repeats) == 0 {
			continue
		}
		groups := rw.newHelper(owner, g.Pred.Name, g.Pred.Arity, 1)
		groups.Aggregation = new(*g.Pred.Aggregation)
		groups.Rules = []*ir.Rule{g.Pred.Rules[0].Clone()}
		groups.Aggregation.Total, r.Body[i].Pred = false, groups.Predicate
		slices.Sort(repeats)
		for _, j := range slices.Backward(repeats) {
			dropped := rw.of(r.Body[j])
			dropped.References = max(dropped.References-1, 1)
			r.Body = slices.Delete(r.Body, j, j+1)
		}
		r.Body = slices.DeleteFunc(r.Body, func(test ir.Goal) bool { return moveTest(test, g, groups.Rules[0]) })
		rw.analyse(groups.Predicate)
		i = -1
	}
}

// moveTest adds a test to inner, the rule of the aggregate g, if it only compares g's keys.
// So in a count for each pair of words, A < B halves the groups. It reports whether it has.
func moveTest(test, g ir.Goal, inner *ir.Rule) bool {
	keys := g.Args[:g.Pred.Aggregation.Keys]
	if test.Pred.Compare == 0 || !ir.VariablesOf(test.Args).Within(ir.VariablesOf(keys)) {
		return false
	}
	test.Args = slices.Clone(test.Args)
	for c, a := range test.Args {
		if a.IsVariable() {
			test.Args[c] = inner.Head[slices.Index(keys, a)]
		}
	}
	inner.Body = append(inner.Body, test)
	return true
}

// repeatedGoals returns the goals of r that repeat the body of the aggregate g, with other
// names for its own variables. They say only that the group is not empty. It returns nil if r has no such goals.
func repeatedGoals(r *ir.Rule, g ir.Goal) (matched []int) {
	inner := g.Pred.Rules[0]
	renaming := map[ir.Arg]ir.Arg{} // from inner's variables to r's arguments
	for c, a := range inner.Head[:g.Pred.Aggregation.Keys] {
		if _, twice := renaming[a]; twice || !a.IsVariable() {
			return nil
		}
		renaming[a] = g.Args[c]
	}
	outerUses, innerUses := r.Uses(r.Head), inner.Uses(nil)
	for _, wanted := range inner.Body {
		before := len(matched)
		for j := 0; j < len(r.Body) && len(matched) == before; j++ {
			if !alike(wanted, r.Body[j]) || slices.Contains(matched, j) {
				continue
			}
			extended := maps.Clone(renaming)
			if slices.EqualFunc(wanted.Args, r.Body[j].Args, func(mine, theirs ir.Arg) bool {
				if known, ok := extended[mine]; ok || !mine.IsVariable() {
					return ok && known == theirs || !ok && mine == theirs
				}
				// With as many uses, it occurs nowhere but in the matched goals.
				extended[mine] = theirs
				return theirs.IsVariable() && outerUses[theirs.Variable] == innerUses[mine.Variable] && !slices.Contains(g.Args, theirs)
			}) {
				matched = append(matched, j)
				renaming = extended
			}
		}
		if len(matched) == before {
			return nil
		}
	}
	return matched
}

// projectTwins recognises an aggregate over the pairs of things in one document,
//
//	count { D : token(D, _, A), token(D, _, B) }
//
// where a word may occur twice. It makes a table of the distinct rows of token(D, _, A), for both
// goals to read. The repeats are then dropped among the words, and not among the many more pairs.
func (rw *Rewriter) projectTwins(owner *Relation, r *ir.Rule) {
	a := owner.Aggregation
	if a == nil || a.IgnoresRepeats() || a.Total && a.Keys > 0 { // the last is asked for one key at a time, or else is copied by driveFromGroups
		return
	}
	uses := r.Uses(r.Head)
	kept := func(g ir.Goal) (columns ir.Mask, args []ir.Arg) {
		for c, a := range g.Args {
			if a.IsVariable() && uses[a.Variable] > 1 {
				columns, args = columns|1<<c, append(args, a)
			}
		}
		return columns, args
	}
	for i, g := range r.Body {
		columns, args := kept(g)
		if g.Pred.Stored == nil || g.Negated || len(args) != 2 || args[0] == args[1] || g.Pred.Key()&^(columns|ir.ConstantColumns(g.Args)) == 0 {
			continue
		}
		twin := slices.IndexFunc(r.Body[:i], func(other ir.Goal) bool {
			theirs, theirArgs := kept(other)
			return alike(g, other) && theirs == columns && theirArgs[0] == args[0] && sameConstants(g.Args, other.Args)
		})
		if twin < 0 || rw.of(g).Anchors[columns.First()] == value.Invalid {
			continue
		}
		table := rw.newHelper(owner, g.Pred.Name, len(args), 2)
		table.Tabled = true
		table.Rules = []*ir.Rule{(&ir.Rule{Head: args, Body: []ir.Goal{g}, Variables: r.Variables, Origin: r.Origin}).Clone()}
		rw.analyse(table.Predicate)
		_, theirArgs := kept(r.Body[twin])
		r.Body[i] = ir.Goal{Pred: table.Predicate, Args: args}
		r.Body[twin] = ir.Goal{Pred: table.Predicate, Args: theirArgs}
	}
}

func sameConstants(a, b []ir.Arg) bool {
	return slices.EqualFunc(a, b, func(x, y ir.Arg) bool { return x.Constant == y.Constant })
}
