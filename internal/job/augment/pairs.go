package augment

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/graft/graft/corpora"
)

// A pair is a generated utterance and one meaning for it.
type pair struct {
	// lot is the text's place in the seed's shuffle.
	lot           uint64
	text, meaning string
	round         int32
	priority      float64
	lengths       lengths
	// spans and fields are there only if the output has room for them.
	spans  []corpora.Span
	fields []corpora.Field
	// rival is another pair with the same text, if the sample has one.
	rival *pair
}

// lotOf returns a text's lot: a hash that puts texts in a random order. It depends only on the text and
// the seed, so the N texts with the least lots are a uniform sample, which lies inside every larger one.
func lotOf(text string, seed uint64) uint64 { return hashOf(xxhash.Sum64String(text), seed) }

func hashOf(n, seed uint64) uint64 {
	var both [16]byte
	binary.LittleEndian.PutUint64(both[:], n)
	binary.LittleEndian.PutUint64(both[8:], seed)
	return xxhash.Sum64(both[:])
}

// precedence orders the meanings of one text best first.
func precedence(a, b *pair) int {
	return cmp.Or(
		strings.Compare(a.text, b.text), cmp.Compare(a.round, b.round), cmp.Compare(b.priority, a.priority),
		cmp.Compare(len(a.meaning), len(b.meaning)), strings.Compare(a.meaning, b.meaning))
}

// A sample has, in the order of the seed's shuffle, a pair for each text that has been drawn.
type sample struct {
	size  int // in texts; 0 for all
	pairs []*pair
	// places gives the index of each text's pair.
	places map[string]int
	// overflowed is set once there was no room for a text. Until then, no pair has been passed over.
	overflowed bool
}

func newSample(size int) *sample { return &sample{size: size, places: map[string]int{}} }

// add takes the next pair, and reports whether it is kept, if only as a rival of one that came earlier.
func (s *sample) add(p *pair) (kept bool) {
	at, seen := s.places[p.text]
	if !seen {
		s.overflowed = len(s.pairs) == s.size && s.size > 0
		if !s.overflowed {
			s.places[p.text] = len(s.pairs)
			s.pairs = append(s.pairs, p)
		}
		return !s.overflowed
	}
	kept = true
	for known := range s.pairs[at].withRivals {
		if known.meaning == p.meaning && known.round == p.round {
			// These are two derivations of one pair, so both get the shorter segment.
			known.lengths.shorten(p.lengths[exchangedTextLength], p.lengths[exchangedMeaningLength])
			p.lengths = known.lengths
			kept = kept && p.priority > known.priority
		}
	}
	first := s.pairs[at]
	if kept {
		p.rival = first.rival
		first.rival = p
	}
	return kept
}

func (p *pair) withRivals(yield func(*pair) bool) {
	for p != nil && yield(p) {
		p = p.rival
	}
}

// winner returns the pair to write for the text of first. If all pairs were drawn, that is the best of them.
// Otherwise it is first itself. A larger sample may draw a better meaning later, and must still start with the smaller one.
func (s *sample) winner(first *pair) *pair {
	if s.overflowed || first.rival == nil {
		return first
	}
	return slices.MinFunc(slices.Collect(first.withRivals), precedence)
}

// winners returns the pairs to write, and the number of meanings that lost to them.
func (s *sample) winners() (pairs []*pair, losers int) {
	pairs = make([]*pair, len(s.pairs))
	var meanings []string
	for i, first := range s.pairs {
		pairs[i] = s.winner(first)
		meanings = meanings[:0]
		for p := range first.withRivals {
			if !slices.Contains(meanings, p.meaning) {
				meanings = append(meanings, p.meaning)
			}
		}
		losers += len(meanings) - 1
	}
	return pairs, losers
}

// merged returns a sample of the pairs of several rounds together.
func merged(size int, rounds []*sample) *sample {
	if len(rounds) == 1 {
		return rounds[0]
	}
	all := newSample(size)
	overflowed := false
	var pairs []*pair
	for _, s := range rounds {
		for _, first := range s.pairs {
			pairs = slices.AppendSeq(pairs, first.withRivals)
		}
		overflowed = overflowed || s.overflowed
	}
	slices.SortStableFunc(pairs, func(a, b *pair) int { return cmp.Or(cmp.Compare(a.lot, b.lot), precedence(a, b)) })
	for _, p := range pairs {
		p.rival = nil
		all.add(p)
		if all.overflowed {
			break
		}
	}
	all.overflowed = all.overflowed || overflowed
	return all
}
