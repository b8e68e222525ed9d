package augment

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
)

// A weight is what every output needs to know of a candidate.
type weight struct {
	// priority is the highest that it has, or None.
	priority value.Value
	// segment is the shortest that makes it, as [segmentOf] packs it.
	segment uint64
}

const noSegment = math.MaxUint64 // which reads as two lengths of -1

// weigh reads all the priorities and segments that the rules derive. That is
// one pass over what the engine holds, where asking for some would make it build indexes.
// The result is nil if the rules say nothing. Candidates that are alone can have no rivals in another batch.
func (e *evaluation) weigh(ctx context.Context, candidates []candidate, alone bool) ([]weight, error) {
	index := newPairIndex(candidates)
	found := make([][]weight, e.options.Workers)
	read := func(q *engine.Query, weightOf func(rest []value.Value) weight) error {
		if q == nil {
			return nil
		}
		return e.session.Stream(ctx, q, nil, func(worker int, rows []value.Value) {
			if found[worker] == nil {
				found[worker] = slices.Repeat([]weight{{segment: noSegment}}, len(candidates))
			}
			for row := range slices.Chunk(rows, len(q.Columns)) {
				if n := index.slot(row[0], row[1]).number; n > 0 {
					e.improve(&found[worker][n-1], weightOf(row[2:]))
				}
			}
		})
	}
	err := read(e.segments, func(rest []value.Value) weight {
		return weight{segment: segmentOf(e.lengthOf(rest[0], exchangedTextLength), e.lengthOf(rest[1], exchangedMeaningLength))}
	})
	if err == nil && (!alone || hasRivals(candidates)) {
		err = read(e.priorities, func(rest []value.Value) weight { return weight{rest[0], noSegment} })
	}
	var best []weight
	for _, weights := range found {
		if best == nil {
			best = weights
			continue
		}
		for i, w := range weights {
			e.improve(&best[i], w)
		}
	}
	return best, err
}

func (e *evaluation) improve(w *weight, other weight) {
	w.segment = min(w.segment, other.segment)
	if w.priority == value.None || other.priority != value.None && e.Compare(other.priority, w.priority) > 0 {
		w.priority = other.priority
	}
}

func hasRivals(candidates []candidate) bool {
	for i := 1; i < len(candidates); i++ {
		if candidates[i].lot == candidates[i-1].lot {
			return true
		}
	}
	return false
}

func (e *evaluation) setWeight(p *pair, w weight) error {
	p.lengths[exchangedMeaningLength], p.lengths[exchangedTextLength] = int32(w.segment>>32), int32(w.segment)
	var ok bool
	if p.priority, ok = e.AsFloat(w.priority); !ok && w.priority != value.None {
		return fmt.Errorf("augmented_field gives %q the priority %s, which is no number", p.text, e.literal(w.priority))
	}
	return nil
}

// lengthOf remembers what it counts, since few segments make many pairs.
func (e *evaluation) lengthOf(segment value.Value, which int) int32 {
	cache := &e.measured[which-exchangedTextLength]
	slot := &cache[value.Hash([]value.Value{segment})%uint64(len(cache))]
	if known := slot.Load(); value.Value(known>>32) == segment {
		return int32(known)
	}
	count := e.Notation.Tokenizer.Count
	if which == exchangedMeaningLength {
		count = e.Notation.CountTokens
	}
	n := int32(count(string(e.appendSegment(nil, segment))))
	slot.Store(uint64(segment)<<32 | uint64(n))
	return n
}

// A pairIndex finds candidates by open addressing.
type pairIndex []pairSlot

type pairSlot struct {
	text, meaning value.Value
	number        int32 // from 1
}

func newPairIndex(candidates []candidate) pairIndex {
	index := make(pairIndex, 1<<bits.Len(uint(len(candidates)*3/2)))
	for i, c := range candidates {
		*index.slot(c.text, c.meaning) = pairSlot{c.text, c.meaning, int32(i + 1)}
	}
	return index
}

// slot returns a pair's slot, or else an empty one.
func (index pairIndex) slot(text, meaning value.Value) *pairSlot {
	for i := value.Hash([]value.Value{text, meaning}); ; i++ {
		if slot := &index[i&uint64(len(index)-1)]; slot.number == 0 || slot.text == text && slot.meaning == meaning {
			return slot
		}
	}
}
