package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/graft/graft/engine/value"
)

// Why shows how the first solution of q's goals follows from stored facts, with the rule that made each step.
func (s *Session) Why(ctx context.Context, q *Query, name value.Namer) (string, error) {
	return s.probe(ctx, q, name, func(p *prober) {
		r := q.bodyRule()
		solutions := p.solutions(r, r.body, nil, 2)
		if len(solutions) == 0 {
			p.line(0, "This does not hold.", "")
			p.whyNot(r, nil, 0)
			return
		}
		t := &prover{prober: p, facts: map[factKey]*fact{}, strata: map[*predicate]int{}}
		for i, component := range stronglyConnected([]*predicate{q.answer}, isBuiltin) {
			for _, member := range component {
				t.strata[member] = i
			}
		}
		t.showBody(&derivation{rule: r, assignment: solutions[0]}, 0)
		if len(solutions) > 1 {
			p.line(0, "% This is the first of several solutions.", "")
		}
	})
}

type prover struct {
	*prober
	facts  map[factKey]*fact
	strata map[*predicate]int
}

type factKey struct {
	*predicate
	values value.Value // a list
}

// A fact is a true row of a derived predicate.
type fact struct {
	*predicate
	values []value.Value
	// proof does not rest on the fact itself.
	proof *derivation
	shown bool
	// awaited lists the derivations that have it as a premise of the same stratum.
	awaited []*derivation
}

type derivation struct {
	*rule
	assignment
	conclusion *fact
	// unproved counts its premises in the conclusion's stratum that lack a proof.
	unproved int
}

func (t *prover) factOf(g goal, a assignment) *fact {
	values := t.valuesOf(g.args, a)
	key := factKey{g.predicate, t.pool.List(values...)}
	if t.facts[key] == nil {
		t.facts[key] = &fact{predicate: g.predicate, values: values}
	}
	return t.facts[key]
}

// prove searches backwards from root, breadth first, until some derivation of it rests on lower strata alone.
func (t *prover) prove(root *fact) {
	const alternatives = 10_000
	queued := map[*fact]bool{root: true}
	for queue := []*fact{root}; len(queue) > 0 && root.proof == nil; queue = queue[1:] {
		f := queue[0]
		for _, r := range f.rules {
			recursive := func(g goal) bool {
				return g.binds() && g.rules != nil && t.strata[g.predicate] == t.strata[f.predicate]
			}
			limit := 1
			if slices.ContainsFunc(r.body, recursive) {
				limit = alternatives
			}
			for _, a := range t.solutionsUnlessProved(f, r, limit) {
				d := &derivation{rule: r, assignment: a, conclusion: f, unproved: 1}
				for _, g := range r.body {
					if !recursive(g) {
						continue
					}
					if premise := t.factOf(g, a); premise.proof == nil {
						premise.awaited, d.unproved = append(premise.awaited, d), d.unproved+1
						if !queued[premise] {
							queued[premise], queue = true, append(queue, premise)
						}
					}
				}
				d.advance()
			}
		}
	}
}

func (t *prover) solutionsUnlessProved(f *fact, r *rule, limit int) []assignment {
	if f.proof != nil {
		return nil
	}
	return t.solutions(r, r.body, f.values, limit)
}

// advance notes that one more premise of d has a proof.
func (d *derivation) advance() {
	if d.unproved--; d.unproved > 0 || d.conclusion.proof != nil {
		return
	}
	d.conclusion.proof = d
	for _, other := range d.conclusion.awaited {
		other.advance()
	}
}

func (t *prover) showBody(d *derivation, depth int) {
	for _, group := range d.written() {
		switch g := group[len(group)-1]; {
		case g.binds() && g.role == disjunction:
			f := t.factOf(g, d.assignment)
			if t.prove(f); f.proof != nil {
				t.showBody(f.proof, depth)
			}
		case g.binds() && g.role == named:
			t.showFact(t.factOf(g, d.assignment), depth)
		case g.role == named:
			t.line(depth, t.atom(g.predicate, t.valuesOf(g.args, d.assignment)), "built-in")
		case g.source != nil:
			t.line(depth, t.instance(d.rule, g.source, d.assignment), "")
		}
	}
}

func (t *prover) showFact(f *fact, depth int) {
	const maxDepth = 60
	text := t.atom(f.predicate, f.values)
	switch {
	case f.stored != nil:
		t.line(depth, text, "stored")
		return
	case f.rules == nil && f.pos.Source != nil:
		t.line(depth, text, fmt.Sprint("a fact of ", f.pos.Source.Name))
		return
	case f.rules == nil:
		t.line(depth, text, "a given fact")
		return
	}
	switch t.prove(f); {
	case f.proof == nil || depth == maxDepth:
		t.line(depth, text, "derived, in too many steps to show")
	case f.proof.origin.head == nil: // a rule that only passes rows on
		t.showBody(f.proof, depth)
	case f.shown:
		t.line(depth, text, "as above")
	default:
		f.shown = true
		t.line(depth, text, f.proof.origin.Place())
		t.showBody(f.proof, depth+1)
	}
}
