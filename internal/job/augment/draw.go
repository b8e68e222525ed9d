package augment

import (
	"context"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/internal/bank"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/job/ask"
)

// draw fills a sample with a round's pairs.
func (r *run) draw(ctx context.Context, round int, s *sample, detailed bool) error {
	session, err := r.Rules.Open(r.sources...)
	if err != nil {
		return err
	}
	e := &evaluation{run: r, Method: r.Method, Pool: session.Bank.Pool(), session: session, round: round, sample: s, detailed: detailed}
	err = bank.Guard(func() error {
		if err := e.judge(ctx); err != nil {
			return err
		}
		return e.fill(ctx)
	})
	if err == nil {
		r.reportProgress(round, 1)
	}
	return err
}

// judge asks for the rules' verdict. Later rounds have none, since their sources include the rules' own pairs.
func (e *evaluation) judge(ctx context.Context) error {
	if e.round > 1 {
		return nil
	}
	return e.stream(ctx, e.verdict, nil, func(row []value.Value) {
		e.Verdict = max(e.Verdict, e.session.Text(row[0])) // The rows come in any order.
	})
}

// reportProgress tells what share of a round is done.
func (r *run) reportProgress(round int, share float64) {
	if r.Progress != nil {
		r.Progress(1000*(round-1)+int(1000*share), 1000*r.Rounds)
	}
}

// endlessSample is the size of a sample of endless draws, if the job gives none.
const endlessSample = 30_000

// Endless draws end when a batch needs so many for each new text. The figure is a guess.
const dryDraws = 200

// wholeDeck is the one batch of a method that is not drawn in parts. Its pairs are those that a query would give.
var wholeDeck = batch{0, 1, 1}

func (e *evaluation) fill(ctx context.Context) error {
	if e.batching == nil {
		return e.take(ctx, wholeDeck)
	}
	d, err := e.newDeck(ctx)
	switch {
	case err != nil:
		return err
	case d.endless && e.sample.size == 0:
		e.sample.size = endlessSample
	case !d.endless && e.batching.Obstacle != nil:
		return e.takeUndivided(ctx, d)
	}
	for b := (batch{total: d.total}).next(); b.from < b.total && !e.sample.overflowed; b = b.next() {
		if e.session.Engine.Worn() {
			d, err = e.renew(ctx)
			if err != nil {
				return err
			}
		}
		err := ask.ExplainLimit(ctx, e.drawBatch(ctx, d, b))
		if errors.Is(err, engine.ErrMemoryLimit) {
			return field.Errorf("%w; or draw fewer with %s", err, field.Name("sample"))
		} else if err != nil {
			return err
		}
	}
	return nil
}

// renew frees the values that earlier batches left behind, and returns the deck in the new pool.
func (e *evaluation) renew(ctx context.Context) (*deck, error) {
	if err := e.session.Renew(); err != nil {
		return nil, err
	}
	e.Pool = e.session.Bank.Pool()
	return e.newDeck(ctx)
}

// takeUndivided is for a method that has choices, and a rule that does not take them one by one.
func (e *evaluation) takeUndivided(ctx context.Context, d *deck) error {
	obstacle := "the condition on the pairs"
	if !e.batching.Obstacle.Query {
		obstacle = "the rule at " + e.batching.Obstacle.Place()
	}
	reason := fmt.Sprintf("%s does not take the draws one by one, so all %s must be made at once", obstacle, humanize.Comma(int64(d.total)))
	if e.Sample > 0 && d.total > greatestBatch && e.round == 1 {
		e.Warnings.Add(reason)
	}
	err := ask.ExplainLimit(ctx, e.take(ctx, wholeDeck))
	if errors.Is(err, engine.ErrMemoryLimit) {
		return field.Errorf("%s: %w", reason, err)
	}
	return err
}

// drawBatch adds the pairs of a batch to the sample. If endless draws have run dry, it closes the sample.
func (e *evaluation) drawBatch(ctx context.Context, d *deck, b batch) error {
	end := e.session.Engine.Batch(e.batching, d.deal(e.Pool, b, e.Seed))
	defer end()
	s := e.sample
	before := len(s.pairs)
	err := e.take(ctx, b)
	if err != nil || s.overflowed || b.to == b.total {
		return err
	}
	fresh := len(s.pairs) - before
	if d.endless && uint64(fresh)*dryDraws < b.to-b.from {
		if len(s.pairs) < s.size {
			e.Warnings.Add(fmt.Sprintf("stopped after %s draws, of which the last %s gave %s new",
				humanize.Comma(int64(b.to)), humanize.Comma(int64(b.to-b.from)), humanize.Comma(int64(fresh))))
		}
		s.overflowed = true // Other pairs may exist, so the sample does not count as complete.
		return nil
	}
	share := float64(b.to) / float64(b.total)
	if s.size > 0 {
		share = max(share, float64(len(s.pairs))/float64(s.size+1))
	}
	e.reportProgress(e.round, share)
	return nil
}
