package engine

import "slices"

// driveFromGroups recognises Datalog's way to write "group by",
//
//	use(K, _), N = count { X : use(K, X) }
//
// where the goals that bind the keys repeat the aggregate's body. It drops
// those goals, and reads the keys from the groups.
func (s *Session) driveFromGroups(r *rule) {
	for i := 0; i < len(r.body); i++ {
		g := r.body[i]
		if g.binds() || g.negated || g.aggregation == nil || g.aggregation.keys == 0 || len(g.rules) != 1 || !g.bottomUp {
			continue
		}
		repeats := r.repeats(&g)
		if repeats == nil {
			continue
		}
		groups, aggregation := s.register(*g.predicate, 1), *g.aggregation
		aggregation.total = false
		groups.aggregation, groups.rules = &aggregation, []*rule{g.rules[0].clone()}
		r.body[i].predicate = groups
		slices.Sort(repeats)
		for _, j := range slices.Backward(repeats) {
			if dropped := r.body[j]; dropped.relation != nil {
				dropped.references = max(dropped.references-1, 1)
			}
			r.body = slices.Delete(r.body, j, j+1)
		}
		s.settle([]*predicate{groups})
		i = -1
	}
}

// repeats returns the goals of r, if there are any, that say no more and no
// less than that the group of the aggregate g is not empty.
func (r *rule) repeats(g *goal) []int {
	inner, keys := g.rules[0], g.aggregation.keys
	renaming := map[arg]arg{}
	for c, a := range inner.head[:keys] {
		if _, twice := renaming[a]; twice || !a.isVariable() {
			return nil
		}
		renaming[a] = g.args[c]
	}
	outerUses, innerUses := r.uses(), (&rule{body: inner.body, variables: inner.variables}).uses()
	var matched []int
	var locals []arg // of inner, in the order renamed
	agree := func(mine, theirs arg) bool {
		if !mine.isVariable() {
			return mine == theirs
		}
		if _, known := renaming[mine]; !known {
			// With as many uses, it occurs nowhere but in the matched goals.
			if !theirs.isVariable() || outerUses[theirs.variable] != innerUses[mine.variable] || slices.Contains(g.args, theirs) {
				return false
			}
			renaming[mine], locals = theirs, append(locals, mine)
		}
		return renaming[mine] == theirs
	}
	for _, wanted := range inner.body {
		found := false
		for j := 0; j < len(r.body) && !found; j++ {
			before := len(locals)
			found = wanted.like(&r.body[j]) && !slices.Contains(matched, j) && slices.EqualFunc(wanted.args, r.body[j].args, agree)
			if found {
				matched = append(matched, j)
				continue
			}
			for _, local := range locals[before:] {
				delete(renaming, local)
			}
			locals = locals[:before]
		}
		if !found {
			return nil
		}
	}
	return matched
}
