package augment

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/internal/bank"
	"github.com/graft/graft/internal/base/parallel"
	"github.com/graft/graft/lang"
)

// An evaluation is a session of the method's rules on a round's sources, with a pool of its own.
type evaluation struct {
	*run
	*value.Pool
	*Method
	// detailed asks for spans and fields.
	detailed bool
	bank     *bank.Bank
	options  engine.Options
	session  *engine.Session
	// measured caches the lengths of exchanged words and programs: a value in the high half of a slot, and its length in the low.
	measured [2][1 << 13]atomic.Uint64
}

func (r *run) newEvaluation(detailed bool) (*evaluation, error) {
	b, err := bank.New(r.sources...)
	if err != nil {
		return nil, err
	}
	options, err := r.Options(b.Pool())
	if err != nil {
		return nil, err
	}
	options.Workers = cmp.Or(options.Workers, runtime.GOMAXPROCS(0))
	session, err := r.Method.program.NewSession(b, b.Pool(), options)
	return &evaluation{run: r, Pool: b.Pool(), Method: r.Method, detailed: detailed, bank: b, options: options, session: session}, err
}

// A candidate is a derived pair whose meaning is not yet spelled out.
type candidate struct {
	lot           uint64
	text, meaning value.Value
}

// addTo spells, weighs and describes the pairs of a batch that the sample has room for, and adds them to it.
// It returns the number of their texts that the sample had already.
func (e *evaluation) addTo(ctx context.Context, s *sample, b batch, round int) (repeats int, err error) {
	candidates, err := e.candidates(ctx)
	if err != nil {
		return 0, err
	}
	candidates, repeats, overflows := e.fitting(candidates, s)
	if err := e.checkRoom(float64(len(candidates)-repeats), leastFootprint); err != nil {
		return 0, err
	}
	pairs, err := e.weighed(ctx, candidates, b, round)
	if err != nil {
		return 0, err
	}
	kept := 0
	for i, p := range pairs {
		if s.add(p) {
			candidates[kept], pairs[kept] = candidates[i], p
			kept++
		}
	}
	s.overflowed = overflows
	err = e.describe(ctx, candidates[:kept], pairs[:kept])
	for _, p := range pairs[:kept] {
		s.bytes += p.footprint()
	}
	return repeats, err
}

// fitting returns the candidates before the first text that s has no room for, and counts the texts among them that it has.
func (e *evaluation) fitting(candidates []candidate, s *sample) (fit []candidate, repeats int, overflows bool) {
	texts := len(s.pairs)
	for i, c := range candidates {
		if i > 0 && c.text == candidates[i-1].text {
			continue
		}
		text, _ := e.AsSymbol(c.text)
		if _, seen := s.places[text]; seen {
			repeats++
		} else if texts++; texts > s.size && s.size > 0 {
			return candidates[:i], repeats, true
		}
	}
	return candidates, repeats, false
}

// weighed returns the pair of each candidate. It puts the meanings of one text best first, and the candidates in the same order.
func (e *evaluation) weighed(ctx context.Context, candidates []candidate, b batch, round int) ([]*pair, error) {
	if len(candidates) == 0 {
		return nil, nil
	}
	// Spelling keeps the cores busy while the engine plans.
	pairs := make([]*pair, len(candidates))
	var spelling errgroup.Group
	spelling.Go(func() error { return e.spell(ctx, candidates, pairs, b, round) })
	defer spelling.Wait() //nolint:errcheck // even on a fault, the store must outlive it
	weights, err := e.weigh(ctx, candidates, b.isAll() && e.Rounds == 1)
	err = cmp.Or(spelling.Wait(), err)
	for i := 0; i < len(weights) && err == nil; i++ {
		err = e.setWeight(pairs[i], weights[i])
	}
	if err != nil {
		return nil, err
	}
	for first, i := 0, 1; i < len(pairs); i++ {
		if candidates[i].text != candidates[first].text {
			first = i
		} else if precedence(pairs[i], pairs[first]) < 0 {
			pairs[i], pairs[first], candidates[i], candidates[first] = pairs[first], pairs[i], candidates[first], candidates[i]
		}
	}
	return pairs, nil
}

// candidates returns the distinct new pairs that the rules derive, in order of lot.
func (e *evaluation) candidates(ctx context.Context) ([]candidate, error) {
	type harvest struct{ kept, refused []candidate }
	harvests := make([]harvest, e.options.Workers)
	err := e.session.Stream(ctx, e.augmented, nil, func(worker int, rows []value.Value) {
		h := harvests[worker] // a copy, as its neighbour shares a cache line
		defer func() { harvests[worker] = h }()
		for ; len(rows) > 0; rows = rows[2:] {
			text, isText := e.AsSymbol(rows[0])
			switch c := (candidate{lotOf(text, e.Seed), rows[0], rows[1]}); {
			case !isText || text == "" || text != strings.TrimSpace(text) || e.taken[text] != nil || e.Excludes(text):
				h.refused = append(h.refused, c)
			case !e.fed[text]:
				h.kept = append(h.kept, c)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	var kept, refused []candidate
	for _, h := range harvests {
		kept, refused = append(kept, h.kept...), append(refused, h.refused...)
	}
	for _, c := range e.sorted(refused) {
		if err := e.refuse(c); err != nil {
			return nil, err
		}
	}
	return e.sorted(kept), nil
}

func (e *evaluation) sorted(candidates []candidate) []candidate {
	return slices.Compact(sortByLot(candidates, func(c candidate) uint64 { return c.lot }, func(a, b candidate) int {
		return cmp.Or(e.Compare(a.text, b.text), e.Compare(a.meaning, b.meaning))
	}))
}

// refuse counts a pair whose text may not be written, unless the rules are at fault.
func (e *evaluation) refuse(c candidate) error {
	text, isText := e.AsSymbol(c.text)
	if !isText || text == "" || text != strings.TrimSpace(text) {
		return fmt.Errorf("the rules derive the text %s, but a text must be a symbol that is not empty and has no space at either end; see join_words and normalize_space",
			e.literal(c.text))
	}
	spelled, err := e.appendMeaning(nil, c)
	key := [2]string{strings.Clone(text), string(spelled)}
	if err != nil || e.rejected[key] {
		return err
	}
	e.rejected[key] = true
	same := func(own string) bool { return canonical(e.Notation, own) == canonical(e.Notation, key[1]) }
	switch own := e.taken[text]; {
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
func (e *evaluation) spell(ctx context.Context, candidates []candidate, pairs []*pair, b batch, round int) error {
	return inBatches(ctx, len(pairs), func(from, to int) (err error) {
		var buf []byte
		for i := from; i < to && err == nil; i++ {
			c := candidates[i]
			text, _ := e.AsSymbol(c.text)
			meaning, isGraph := e.AsGraph(c.meaning)
			if isGraph && e.Notation.Shape == lang.Graph && b.isAll() {
				// A graph is text already, and is most of a pair. With one batch there is one pool, so sharing it pins little.
				text = strings.Clone(text)
			} else {
				buf, err = e.appendMeaning(append(buf[:0], text...), c)
				both := string(buf)
				text, meaning = both[:len(text)], both[len(text):]
			}
			pairs[i] = &pair{lot: b.place(c.lot), text: text, meaning: meaning, round: int32(round), lengths: measure(e.Notation, text, meaning)}
		}
		return err
	})
}

// inBatches works on ranges of the numbers below n, on all cores. The work may use a bank's values.
func inBatches(ctx context.Context, n int, work func(from, to int) error) error {
	const size = 1024
	return parallel.For(ctx, (n+size-1)/size, func(batch int) error {
		return bank.Guard(func() error { return work(batch*size, min(n, (batch+1)*size)) })
	})
}
