package augment

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/internal/bank"
	"github.com/graft/graft/internal/base/parallel"
	"github.com/graft/graft/internal/job/ask"
)

// An evaluation is a round under way, with a session of the method's rules on the round's sources.
type evaluation struct {
	*run
	*Method
	*value.Pool
	session *ask.Session

	round  int
	sample *sample
	// detailed asks for spans and fields.
	detailed bool
}

// A candidate is a derived pair as the engine holds it.
type candidate struct {
	lot           uint64
	text, meaning value.Value
	// pair is nil until the candidate is spelled out.
	pair *pair
}

// take spells, weighs and describes the pairs of a batch that the sample has room for, and adds them to it.
func (e *evaluation) take(ctx context.Context, b batch) error {
	candidates, err := e.candidates(ctx)
	if err != nil {
		return err
	}
	candidates, overflows := e.fitting(candidates)
	if err := e.spell(ctx, candidates, b); err != nil {
		return err
	}
	if err := e.weigh(ctx, candidates); err != nil {
		return err
	}
	// The best meaning of a text goes first, since a sample keeps that one.
	first := 0
	for i, c := range candidates {
		if c.text != candidates[first].text {
			first = i
		} else if precedence(c.pair, candidates[first].pair) < 0 {
			candidates[i] = candidates[first]
			candidates[first] = c
		}
	}
	kept := candidates[:0]
	for _, c := range candidates {
		if e.sample.add(c.pair) {
			kept = append(kept, c)
		}
	}
	e.sample.overflowed = overflows
	return e.describe(ctx, kept)
}

// fitting returns the candidates before the first text that the sample has no room for.
func (e *evaluation) fitting(candidates []candidate) (fit []candidate, overflows bool) {
	s := e.sample
	texts := len(s.pairs)
	for i, c := range candidates {
		text, _ := e.AsSymbol(c.text)
		_, seen := s.places[text]
		if seen || i > 0 && c.text == candidates[i-1].text {
			continue
		}
		texts++
		if texts > s.size && s.size > 0 {
			return candidates[:i], true
		}
	}
	return candidates, false
}

// candidates returns the distinct new pairs that the rules derive, in order of lot.
func (e *evaluation) candidates(ctx context.Context) ([]candidate, error) {
	var all []candidate
	err := e.stream(ctx, e.augmented, nil, func(row []value.Value) {
		text, _ := e.AsSymbol(row[0])
		all = append(all, candidate{lot: lotOf(text, e.Seed), text: row[0], meaning: row[1]})
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(all, func(a, b candidate) int {
		if a.lot != b.lot {
			return cmp.Compare(a.lot, b.lot)
		}
		return cmp.Or(e.Compare(a.text, b.text), e.Compare(a.meaning, b.meaning))
	})
	kept := all[:0]
	for _, c := range slices.Compact(all) {
		text, _ := e.AsSymbol(c.text)
		switch {
		case text == "" || text != strings.TrimSpace(text):
			return nil, fmt.Errorf("the rules derive the text %s, but a text must be a symbol that is not empty and has no space at either end; "+
				"see join_words and normalize_space", e.literal(c.text))
		case e.taken[text] != nil || e.Banned.Has(text):
			if err := e.refuse(c, text); err != nil {
				return nil, err
			}
		case !e.fed[text]:
			kept = append(kept, c)
		}
	}
	return kept, nil
}

// stream calls visit with each row of q, one at a time, in any order and perhaps more than once. A nil q has no rows.
func (e *evaluation) stream(ctx context.Context, q *engine.Query, given []value.Value, visit func(row []value.Value)) error {
	if q == nil {
		return nil
	}
	var mu sync.Mutex
	return e.session.Engine.Stream(ctx, q, given, func(_ int, rows []value.Value) {
		mu.Lock()
		defer mu.Unlock()
		for row := range slices.Chunk(rows, len(q.Columns)) {
			visit(row)
		}
	})
}

// refuse counts a pair whose text may not be written.
func (e *evaluation) refuse(c candidate, text string) error {
	spelled, err := e.appendMeaning(nil, c)
	key := [2]string{strings.Clone(text), string(spelled)}
	if err != nil || e.rejected[key] {
		return err
	}
	e.rejected[key] = true
	same := func(own string) bool { return canonical(e.Notation, own) == canonical(e.Notation, key[1]) }
	own := e.taken[text]
	switch {
	case own == nil:
		e.Excluded++
	case slices.Contains(own, key[1]) || slices.ContainsFunc(own, same):
		e.Known++
	default:
		e.Conflicting++
	}
	return nil
}

// spell copies the candidates out of the pool.
func (e *evaluation) spell(ctx context.Context, candidates []candidate, b batch) error {
	return forEach(ctx, len(candidates), func(i int) error {
		c := &candidates[i]
		text, _ := e.AsSymbol(c.text)
		spelled, err := e.appendMeaning(make([]byte, 0, 256), *c)
		meaning := string(spelled)
		c.pair = &pair{
			lot: b.place(c.lot), round: int32(e.round),
			text: strings.Clone(text), meaning: meaning, lengths: measure(e.Notation, text, meaning),
		}
		return err
	})
}

// forEach works on each number below n, on all cores. The work may use a bank's values.
func forEach(ctx context.Context, n int, work func(i int) error) error {
	const size = 1024 // numbers, which share one guard
	return parallel.For(ctx, (n+size-1)/size, func(chunk int) error {
		return bank.Guard(func() (err error) {
			for i := chunk * size; i < min(n, (chunk+1)*size) && err == nil; i++ {
				err = work(i)
			}
			return err
		})
	})
}
