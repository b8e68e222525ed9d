package induce

import (
	"context"
	"iter"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/graft/graft/internal/base/parallel"
)

// MaxRounds bounds the rounds of EM.
const MaxRounds = 10

// none stands for a missing unit.
const none = -1

// An example is a record in the form that the learner works on, with its current leaves.
type example struct {
	record int
	words  []word
	units  []unit
	// anchors has the phrases that spelling or the user's lexicon ties to a unit.
	anchors []anchor
	// pairs has a row for each unit, with the pair that its sense makes with each word.
	pairs []pair
	// leaves has each unit's words. It is nil before the first round, unless they were given.
	leaves []window
	given  bool
}

func (e *example) pairsOf(u int) []pair { return e.pairs[u*len(e.words):][:len(e.words)] }

// owners returns the unit that each word expresses, or none.
func (e *example) owners() []int {
	owners := slices.Repeat([]int{none}, len(e.words))
	for u, leaf := range e.leaves {
		for i := leaf.from; i < leaf.to; i++ {
			owners[i] = u
		}
	}
	return owners
}

// A window is the words from a position up to, not including, another. The zero window has none.
type window struct{ from, to int }

func (w window) len() int                   { return w.to - w.from }
func (w window) hasWords() bool             { return w.from < w.to }
func (w window) has(at int) bool            { return w.from <= at && at < w.to }
func (w window) overlaps(other window) bool { return w.from < other.to && other.from < w.to }

// hull returns the least window that holds the words of both.
func (w window) hull(other window) window {
	switch {
	case !w.hasWords():
		return other
	case !other.hasWords():
		return w
	}
	return window{min(w.from, other.from), max(w.to, other.to)}
}

// A learner holds what does not depend on the examples.
type learner struct {
	*vocabulary
	known *knownPhrases
	seed  uint64
	// freedom is how readily a rare predicate departs from the order of the others: the arguments that it is
	// supposed to have had on either side, out of three.
	freedom float64
}

// Each predicate of a tree has an order of its own, while the concepts of a graph all keep to one.
const (
	treeFreedom  = 0.5
	chainFreedom = 0.003
)

// learn gives the examples their leaves in at most so many rounds, and returns the model of those leaves. Progress may be nil.
func (l learner) learn(ctx context.Context, examples []*example, rounds int, progress func(round int)) (*model, error) {
	err := l.each(ctx, examples, func(e *example, _ *search) {
		e.anchors = l.spelledAnchors(e)
		for known := range l.known.in(e) {
			e.anchors = append(e.anchors, known)
		}
	})
	if err != nil {
		return nil, err
	}
	m, err := newModel(ctx, l, examples)
	if err != nil {
		return nil, err
	}
	for round, previous := 1, len(examples)+1; round <= rounds; round++ {
		var changes atomic.Int64
		err := l.each(ctx, examples, func(e *example, s *search) {
			if e.given {
				return
			}
			m.score(e, &s.scores)
			leaves := s.best(e)
			if !slices.Equal(leaves, e.leaves) {
				e.leaves = append(e.leaves[:0], leaves...)
				changes.Add(1)
			}
		})
		if err != nil {
			return nil, err
		}
		m.count(examples)
		if progress != nil {
			progress(round)
		}
		// A few records may alternate between two trees for ever, so stop once the changes are rare or cease to decrease.
		changed := int(changes.Load())
		if 1000*changed < len(examples) || changed >= previous {
			break
		}
		previous = changed
	}
	return m, nil
}

// each visits the examples on all cores, and lends each visit a search.
func (learner) each(ctx context.Context, examples []*example, visit func(*example, *search)) error {
	const batch = 16
	return parallel.Share(ctx, runtime.GOMAXPROCS(0), (len(examples)+batch-1)/batch, func(_ context.Context, numbers iter.Seq[int]) error {
		var s search
		for i := range numbers {
			for _, e := range examples[i*batch : min((i+1)*batch, len(examples))] {
				visit(e, &s)
			}
		}
		return nil
	})
}
