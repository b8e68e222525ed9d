// Package smatch finds how many triples of a predicted graph can match a
// gold graph under one map between their variables, and proves that no map
// matches more.
//
// The problem is a quadratic assignment, and NP-hard. Most real pairs are
// settled at once, because mapping the variables in order matches every triple
// whose label the gold graph has. The rest go to branch and bound. Its upper
// bound is a Lagrangian relaxation, in which the two ends of an edge are matched
// apart and share the reward; subgradient steps shift the shares until the ends
// agree. Each relaxed solution is also a real map, and hill climbing from it
// gives the lower bound. Pairs of variables that cannot be in a better map are
// ruled out by their reduced costs, and the search branches only if a whole
// triple still lies between the bounds.
package smatch

import (
	"context"
	"slices"
	"strings"
	"sync"
)

const (
	// DefaultEffort is a limit on the steps of one search, some seconds' worth.
	// A step is a look at one cell of a matrix, so a limit gives the same result on every machine.
	DefaultEffort = 2_000_000_000

	// maxCells bounds the memory of a search: roughly, the pairs of variables
	// plus the pairs of edges that have the same label. Two graphs of about
	// a thousand concepts reach it, and are compared in order only.
	maxCells = 2_000_000
)

// Unmapped is the image of a variable that has none.
const Unmapped = -1

// A Result is the best map found.
type Result struct {
	// The best map of all matches from Matched to AtMost triples.
	Matched, AtMost int
	// Image has the gold variable of each predicted one, or [Unmapped].
	Image []int
}

// Proved reports whether Matched is known to be the maximum.
func (r Result) Proved() bool { return r.Matched == r.AtMost }

var searches = sync.Pool{New: func() any { return new(search) }}

// Match finds the map that matches most triples. If effort runs out or ctx
// ends first, or the graphs exceed maxCells, the result may not be proved.
func Match(ctx context.Context, gold, predicted *Triples, effort int) Result {
	return MatchFrom(ctx, gold, predicted, inOrder(gold, predicted), effort)
}

// MatchFrom is [Match] with a map to start from, which it may change. A good one saves time.
func MatchFrom(ctx context.Context, gold, predicted *Triples, start []int, effort int) Result {
	if len(predicted.Nodes) > len(gold.Nodes) {
		return MatchFrom(ctx, predicted, gold, Inverse(start, len(gold.Nodes)), effort).reversed(predicted)
	}
	r := Result{AtMost: ceiling(gold, predicted), Image: start}
	matches(gold, predicted, r.Image, func(_, _ int) { r.Matched++ })
	if r.Proved() || cells(gold, predicted) > maxCells {
		return r
	}
	s := searches.Get().(*search)
	defer searches.Put(s)
	s.build(gold, predicted)
	s.effort, s.grain = effort, triple
	best, bound := s.run(ctx, r.Image, worth(r.AtMost)*triple)
	return Result{int(best / triple), int(bound / triple), r.Image}
}

// Align is [Match] for readers of the map. Among maps that match as many
// triples it prefers, with bounded effort, one that pairs like with like: the
// same lemma, then the same part of speech, then a near position. It leaves a
// variable unmapped unless its pair matches some triple or shares a lemma.
func Align(ctx context.Context, gold, predicted *Triples, effort int) Result {
	if len(predicted.Nodes) > len(gold.Nodes) {
		return Align(ctx, predicted, gold, effort).reversed(predicted)
	}
	r := Match(ctx, gold, predicted, effort)
	ideal := slices.Equal(gold.Nodes, predicted.Nodes) && slices.Equal(r.Image, inOrder(gold, predicted))
	size := cells(gold, predicted)
	if !ideal && size <= maxCells {
		s := searches.Get().(*search)
		defer searches.Put(s)
		s.build(gold, predicted)
		s.effort, s.grain = min(effort, tieEffort*size), likenessGrain
		for p := range predicted.Nodes {
			for g := range gold.Nodes {
				s.own[p*s.columns+g] += likeness(gold, predicted, g, p) * likenessGrain
			}
		}
		best, _ := s.run(ctx, r.Image, worth(r.AtMost+1)*triple)
		r.Matched = int(best / triple)
	}
	useful := make([]bool, len(r.Image))
	matches(gold, predicted, r.Image, func(from, to int) { useful[from], useful[to] = true, true })
	for p, g := range r.Image {
		if g != Unmapped && !useful[p] && likeness(gold, predicted, g, p) < sameLemma {
			r.Image[p] = Unmapped
		}
	}
	return r
}

const (
	tieEffort = 200 // steps for each cell

	// Likeness is counted in grains so small that all of a map's are worth less than a triple.
	likenessGrain       = triple >> 19
	sameLemma     worth = 128
	samePos       worth = 32
	samePlace     worth = 31 // less one for each place apart
)

func likeness(gold, predicted *Triples, g, p int) (sum worth) {
	if g < gold.Boxes != (p < predicted.Boxes) {
		return 0
	}
	apart := g - p
	if g >= gold.Boxes {
		apart -= gold.Boxes - predicted.Boxes
		goldLemma, goldPos := gold.LemmaAndPos(g)
		lemma, pos := predicted.LemmaAndPos(p)
		if lemma == goldLemma {
			sum += sameLemma
		}
		if pos == goldPos {
			sum += samePos
		}
	}
	return sum + max(0, samePlace-worth(max(apart, -apart)))
}

// LemmaAndPos takes apart the label of the concept v. In a graph without boxes, it has no part of speech.
func (t *Triples) LemmaAndPos(v int) (lemma string, pos byte) {
	concept := t.Nodes[v]
	if t.Boxes == 0 {
		if stem, framed := strings.CutSuffix(strings.TrimRight(concept, "0123456789"), "-"); framed {
			return stem, 0
		}
		return concept, 0
	}
	dot := strings.LastIndexByte(concept, '.')
	return concept[:dot-len(".n")], concept[dot-1]
}

// inOrder maps the nth box to the nth box, and likewise the concepts.
func inOrder(gold, predicted *Triples) []int {
	image := filled(nil, len(predicted.Nodes), Unmapped)
	for b := range min(gold.Boxes, predicted.Boxes) {
		image[b] = b
	}
	for p, g := predicted.Boxes, gold.Boxes; p < len(image) && g < len(gold.Nodes); p, g = p+1, g+1 {
		image[p] = g
	}
	return image
}

// Inverse turns a map round. Its images are below n.
func Inverse(image []int, n int) []int {
	inverse := filled(nil, n, Unmapped)
	for v, w := range image {
		if w != Unmapped {
			inverse[w] = v
		}
	}
	return inverse
}

// reversed turns round a result that was found with the two graphs exchanged.
func (r Result) reversed(predicted *Triples) Result {
	return Result{r.Matched, r.AtMost, Inverse(r.Image, len(predicted.Nodes))}
}
