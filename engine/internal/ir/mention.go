package ir

import "slices"

// A Mention is a constant or parameter that a rule passes to a goal, or a column of some facts.
type Mention struct {
	// Pred is the goal's predicate, or the facts'.
	Pred   *Predicate
	Column int
	// Origin is that of the rule, and is nil for facts.
	Origin *Origin
	Arg    Arg
}

// A flowNode is a variable of a rule or, without a rule, a column of a predicate.
type flowNode struct {
	pred   *Predicate
	rule   *Rule
	number int
}

// flows is a union-find forest over the places between which a value can pass.
type flows map[flowNode]flowNode

func (f flows) find(n flowNode) flowNode {
	parent, ok := f[n]
	if !ok {
		return n
	}
	f[n] = f.find(parent)
	return f[n]
}

func (f flows) join(a, b flowNode) {
	a = f.find(a)
	b = f.find(b)
	if a != b {
		f[a] = b
	}
}

// Mentions returns the constants behind q that can meet a stored column of the given
// name: directly, through the arguments of rules, or in a built-in that takes such a value.
// In doc(D, C, _), member(C, [train, dev]) the list meets the column Corpus.
func (q *Query) Mentions(column string) []Mention {
	type placed struct {
		Mention
		at flowNode
	}
	var (
		f      = flows{}
		sought flowNode
		all    []placed
	)
	// pass notes that the argument of a rule fills a place.
	pass := func(r *Rule, p *Predicate, c int, a Arg, at flowNode) {
		if a.IsVariable() {
			f.join(flowNode{rule: r, number: a.Variable}, at)
		} else if a != Wildcard {
			all = append(all, placed{Mention{p, c, r.Origin, a}, at})
		}
	}
	for _, p := range Reachable(q.Answer) {
		for c := range p.Arity {
			if p.Facts != nil {
				all = append(all, placed{Mention{Pred: p, Column: c}, flowNode{pred: p, number: c}})
			}
		}
		for _, r := range p.Rules {
			for c, a := range r.Head {
				if p.HeadColumns().Has(c) {
					pass(r, p, c, a, flowNode{pred: p, number: c})
				}
			}
			for _, g := range r.Body {
				for c, a := range g.Args {
					for _, at := range g.placesOf(r, c, column, sought) {
						pass(r, g.Pred, c, a, at)
					}
				}
			}
		}
	}
	var mentions []Mention
	for _, m := range all {
		if f.find(m.at) == f.find(sought) {
			mentions = append(mentions, m.Mention)
		}
	}
	return mentions
}

// placesOf returns the places that argument c of g, a goal of r, fills. Of the stored
// columns only those with the given name count, and they are all one place.
func (g Goal) placesOf(r *Rule, c int, column string, stored flowNode) []flowNode {
	switch {
	case g.Pred.Stored != nil && g.Pred.Stored.Columns[c].Name == column:
		return []flowNode{stored}
	case g.Pred.Stored != nil:
		return nil
	case !g.Pred.IsBuiltin():
		return []flowNode{{pred: g.Pred, number: c}}
	case g.Args[c].IsVariable() && g.Pred != Unify:
		return nil
	}
	var places []flowNode
	for _, other := range g.Args {
		if other.IsVariable() {
			places = append(places, flowNode{rule: r, number: other.Variable})
		}
	}
	return places
}

// IsLibrary reports whether p is defined in a file that graft ships.
func (p *Predicate) IsLibrary() bool {
	return p.Role == Named && slices.ContainsFunc(p.Rules, func(r *Rule) bool { return r.Origin.Written && r.Origin.Library })
}
