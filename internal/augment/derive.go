package augment

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/errgroup"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/internal/bank"
	"github.com/graft/graft/internal/parallel"
)

// A pool never frees a value, and substitution is quadratic in the corpus. So
// a program that uses the rule file slices is evaluated for one range of
// hashes at a time, each with a fresh pool. The widths of the ranges depend on
// the corpus and the rules alone, and so the output depends on nothing else.
const (
	fromParam, toParam = "slice_from", "slice_to"
	wholeRange         = 1 << 28

	// pairsPerSlice is the number to aim for.
	pairsPerSlice = 250_000
	// oneSliceRecords is the size of corpus that is taken to give about so many.
	oneSliceRecords = 700
)

// derive adds a round's pairs to a draw.
func (r *run) derive(ctx context.Context, round int, d *draw, detailed bool) error {
	width := float64(wholeRange)
	if r.Method.program.HasParam(fromParam) {
		excess := float64(r.Sources+len(r.fed)) / oneSliceRecords
		width /= max(1, excess*excess)
	}
	derived := 0
	for from := 0; from < wholeRange; {
		to := min(wholeRange, from+1+int(width))
		s, err := r.newSlice(from, to)
		if err != nil {
			return err
		}
		err = bank.Guard(func() error {
			n, err := s.addTo(ctx, d, round, detailed)
			derived += n
			return err
		})
		if err != nil {
			return err
		}
		if from = to; from < wholeRange && d.bytes > s.memoryLimit() {
			return fmt.Errorf("the new pairs have passed the memory limit of %s with %.0f%% of round %d done; draw fewer with --sample, or raise the limit with --max-memory",
				humanize.IBytes(uint64(s.memoryLimit())), 100*float64(to)/wholeRange, round)
		}
		if r.Progress != nil {
			r.Progress(1000*(round-1)+to/(wholeRange/1000), 1000*r.Rounds)
		}
		// A few hosts give most pairs, so a narrow start may promise too little.
		aim := float64(to) * pairsPerSlice / float64(derived+1)
		width = min(aim, max(aim/4, 2*float64(to)), 50*float64(to))
	}
	d.settle()
	return nil
}

// A slice is a session that derives some of a round's pairs.
type slice struct {
	*run
	*value.Pool
	bank        *bank.Bank
	session     *engine.Session
	workers     int
	memoryLimit func() int64
	// whole is set if the round has no other slice.
	whole bool
	// measured caches the lengths of exchanged words and programs: a value in the high half of a slot, and its length in the low.
	measured [2][1 << 13]atomic.Uint64
}

func (r *run) newSlice(from, to int) (*slice, error) {
	b, err := bank.New(r.sources...)
	if err != nil {
		return nil, err
	}
	options, err := r.Options(b.Pool())
	if err != nil {
		return nil, err
	}
	options.Workers = cmp.Or(options.Workers, runtime.GOMAXPROCS(0))
	if r.Method.program.HasParam(fromParam) {
		options.Params[fromParam], options.Params[toParam] = b.Pool().Int(int64(from)), b.Pool().Int(int64(to))
	}
	session, err := r.Method.program.NewSession(b, b.Pool(), options)
	return &slice{
		run: r, Pool: b.Pool(), bank: b, session: session,
		workers: options.Workers, memoryLimit: options.MemoryLimit, whole: to-from == wholeRange,
	}, err
}

// A candidate is a derived pair whose meaning is not yet spelled out.
type candidate struct {
	lot           uint64
	text, meaning value.Value
}

// addTo returns the number of pairs that the rules derived.
func (s *slice) addTo(ctx context.Context, d *draw, round int, detailed bool) (derived int, err error) {
	candidates, derived, err := s.candidates(ctx, d)
	if err != nil || len(candidates) == 0 {
		return derived, err
	}
	// Spelling keeps the cores busy while the engine plans.
	pairs := make([]*pair, len(candidates))
	var spelling errgroup.Group
	spelling.Go(func() error { return s.spell(ctx, candidates, pairs, round) })
	defer spelling.Wait() //nolint:errcheck // even on a fault, the store must outlive it
	weights, err := s.weigh(ctx, candidates)
	err = cmp.Or(spelling.Wait(), err)
	for i := 0; i < len(weights) && err == nil; i++ {
		err = s.setWeight(pairs[i], weights[i])
	}
	if err == nil && detailed {
		err = s.describe(ctx, candidates, pairs)
	}
	if err != nil {
		return 0, err
	}
	d.add(pairs)
	return derived, nil
}

// candidates returns, in order of lot, the distinct new pairs that the draw might keep.
func (s *slice) candidates(ctx context.Context, d *draw) (kept []candidate, derived int, err error) {
	type harvest struct {
		kept, refused []candidate
		rows          int
	}
	harvests := make([]harvest, s.workers)
	err = s.session.Stream(ctx, s.Method.pairs, nil, func(worker int, rows []value.Value) {
		h := harvests[worker] // a copy, as its neighbour shares a cache line
		defer func() { harvests[worker] = h }()
		for h.rows += len(rows) / 2; len(rows) > 0; rows = rows[2:] {
			text, isText := s.AsSymbol(rows[0])
			switch c := (candidate{lotOf(text, s.Seed), rows[0], rows[1]}); {
			case !isText || text == "" || text != strings.TrimSpace(text) || s.taken[text] != nil || s.Excludes(text):
				h.refused = append(h.refused, c)
			case c.lot <= d.cutoff && !s.fed[text]:
				h.kept = append(h.kept, c)
			}
		}
	})
	if err != nil {
		return nil, 0, err
	}
	var refused []candidate
	for _, h := range harvests {
		kept, refused, derived = append(kept, h.kept...), append(refused, h.refused...), derived+h.rows
	}
	for _, c := range s.sorted(refused) {
		if err := s.refuse(c); err != nil {
			return nil, 0, err
		}
	}
	kept = s.sorted(kept)
	lots := 0
	for i, c := range kept {
		if i == 0 || c.lot != kept[i-1].lot {
			if lots++; lots > d.size && d.size > 0 {
				return kept[:i], derived, nil
			}
		}
	}
	return kept, derived, nil
}

func (s *slice) sorted(candidates []candidate) []candidate {
	return slices.Compact(sortByLot(candidates, func(c candidate) uint64 { return c.lot }, func(a, b candidate) int {
		return cmp.Or(s.Compare(a.text, b.text), s.Compare(a.meaning, b.meaning))
	}))
}

// refuse counts a pair whose text may not be written, unless the rules are at fault.
func (s *slice) refuse(c candidate) error {
	text, isText := s.AsSymbol(c.text)
	if !isText || text == "" || text != strings.TrimSpace(text) {
		return fmt.Errorf("the rules derive the text %s, but a text must be a symbol that is not empty and has no space at either end; see join_words and normalize_space",
			s.literal(c.text))
	}
	spelled, err := s.appendMeaning(nil, c)
	key := [2]string{strings.Clone(text), string(spelled)}
	if err != nil || s.rejected[key] {
		return err
	}
	s.rejected[key] = true
	same := func(own string) bool { return formOf(s.Notation, own).meaning == formOf(s.Notation, key[1]).meaning }
	switch own := s.taken[text]; {
	case own == nil:
		s.Excluded++
	case slices.Contains(own, key[1]) || slices.ContainsFunc(own, same):
		s.Known++
	default:
		s.Conflicting++
	}
	return nil
}

// spell copies the candidates out of the pool.
func (s *slice) spell(ctx context.Context, candidates []candidate, pairs []*pair, round int) error {
	return inBatches(ctx, len(pairs), func(from, to int) (err error) {
		var buf []byte
		for i := from; i < to && err == nil; i++ {
			c := candidates[i]
			text, _ := s.AsSymbol(c.text)
			buf, err = s.appendMeaning(append(buf[:0], text...), c)
			both := string(buf)
			text, meaning := both[:len(text)], both[len(text):]
			pairs[i] = &pair{lot: c.lot, text: text, meaning: meaning, round: int32(round), lengths: measure(s.Notation, text, meaning)}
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
