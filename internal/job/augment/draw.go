package augment

import (
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/graft/graft/internal/bank"
	"github.com/graft/graft/internal/base/field"
)

// draw fills a sample with a round's pairs.
func (r *run) draw(ctx context.Context, round int, s *sample, detailed bool) error {
	d := &drawing{run: r, sample: s, round: round, detailed: detailed}
	err := bank.Guard(func() error { return d.fill(ctx) })
	if err == nil {
		r.reportProgress(round, 1)
	}
	return err
}

// reportProgress tells what share of a round is done.
func (r *run) reportProgress(round int, share float64) {
	if r.Progress != nil {
		r.Progress(1000*(round-1)+int(1000*share), 1000*r.Rounds)
	}
}

// A drawing is a round under way.
type drawing struct {
	*run
	sample   *sample
	round    int
	detailed bool

	evaluation *evaluation
	// deck is nil if the method declares no choices.
	deck *deck
	// renewAt is the size of the evaluation's pool at which it is replaced.
	renewAt int64
}

// endlessSample is the size of a sample of endless draws, if the job gives none.
const endlessSample = 30_000

// These figures are guesses.
const (
	// leastWaste is the bytes of values that batches may leave in a pool. More is allowed if the corpus's own are many.
	leastWaste = 64 << 20
	// Endless draws end when a batch needs so many for each new text.
	dryDraws = 200
	// bytesPerChoice is the least that the engine takes for a choice and the pair that it makes.
	bytesPerChoice = 100
)

func (d *drawing) fill(ctx context.Context) error {
	if err := d.renew(ctx); err != nil {
		return err
	}
	switch {
	case d.deck == nil:
		return d.deriveAll(ctx)
	case d.deck.endless && d.sample.size == 0:
		d.sample.size = endlessSample
	case !d.deck.endless && d.Method.batching.Obstacle != nil:
		return d.deriveUndivided(ctx)
	}
	for b := (batch{total: d.deck.total}).next(); b.from < b.total && !d.sample.overflowed; b = b.next() {
		if dry, err := d.drawBatch(ctx, b); err != nil || dry {
			return err
		}
	}
	return nil
}

// renew starts a new evaluation, since a pool never frees a value.
func (d *drawing) renew(ctx context.Context) (err error) {
	d.deck, d.renewAt = nil, 0
	if d.evaluation, err = d.newEvaluation(d.detailed); err == nil && d.Method.batching != nil {
		d.deck, err = d.evaluation.newDeck(ctx)
	}
	return err
}

// deriveAll takes the pairs that a query would.
func (d *drawing) deriveAll(ctx context.Context) error {
	_, err := d.evaluation.addTo(ctx, d.sample, batch{0, 1, 1}, d.round)
	return err
}

// deriveUndivided is for a method that has choices, and a rule that does not take them one by one.
func (d *drawing) deriveUndivided(ctx context.Context) error {
	reason := fmt.Sprintf("%s does not take the draws one by one, so all %s must be made at once",
		d.describeObstacle(), humanize.Comma(int64(d.deck.total)))
	if limit := d.evaluation.options.MemoryLimit(); d.deck.total > uint64(limit)/bytesPerChoice {
		return field.Errorf("%s, which would pass the memory limit of %s; change that, or raise the limit with %s",
			reason, humanize.IBytes(uint64(limit)), field.Name("max-memory"))
	}
	if d.Sample > 0 && d.deck.total > greatestBatch && d.round == 1 {
		d.Warnings = append(d.Warnings, reason)
	}
	return d.deriveAll(ctx)
}

func (d *drawing) describeObstacle() string {
	if o := d.Method.batching.Obstacle; !o.Query {
		return "the rule at " + o.Place()
	}
	return "the condition on the pairs"
}

// drawBatch reports whether endless draws have run dry.
func (d *drawing) drawBatch(ctx context.Context, b batch) (dry bool, err error) {
	if d.renewAt > 0 && d.evaluation.ForkedBytes() > d.renewAt {
		if err := d.renew(ctx); err != nil {
			return false, err
		}
	}
	e, s := d.evaluation, d.sample
	drawn, err := d.deck.deal(ctx, e.Pool, b, d.Seed)
	if err != nil {
		return false, err
	}
	defer e.session.Batch(e.batching, drawn)()
	before := len(s.pairs)
	repeats, err := e.addTo(ctx, s, b, d.round)
	if err != nil || s.overflowed || b.to == b.total {
		return false, err
	}
	if d.renewAt == 0 {
		d.renewAt = leastWaste + 4*e.ForkedBytes()
	}
	fresh := len(s.pairs) - before
	if d.deck.endless && uint64(fresh)*dryDraws < b.to-b.from {
		warning := fmt.Sprintf("stopped after %s draws, of which the last %s gave %s new", humanize.Comma(int64(b.to)), humanize.Comma(int64(b.to-b.from)), humanize.Comma(int64(fresh)))
		if len(s.pairs) < s.size && !slices.Contains(d.Warnings, warning) {
			d.Warnings = append(d.Warnings, warning)
		}
		s.overflowed = true // there may be more
		return true, nil
	}
	share, expected := float64(b.to)/float64(b.total), b.expectedTexts(before, fresh, repeats)
	if s.size > 0 {
		share, expected = max(share, float64(len(s.pairs))/float64(s.size+1)), min(expected, float64(s.size))
	}
	d.reportProgress(d.round, share)
	return false, e.checkRoom(expected, s.bytes/int64(max(len(s.pairs), 1)))
}

// expectedTexts estimates the texts of the whole deck, from those that came before
// b, and those of b that were fresh and that were repeats.
//
// If each of S texts comes from k choices, scaling up what has been seen gives S·k,
// and capture and recapture gives S·k/(k-1). Their reciprocals add up to 1/S. Where k
// varies, the estimate is low, so a job that fits is not refused.
func (b batch) expectedTexts(before, fresh, repeats int) float64 {
	if before == 0 || fresh == 0 {
		return 0
	}
	const caution = 3 // repeats that chance may have hidden
	scaled := float64(before) * float64(b.total) / float64(b.from)
	recaptured := float64(before) * float64(fresh+repeats) / float64(repeats+caution)
	return 1 / (1/scaled + 1/recaptured)
}

// checkRoom refuses so many pairs of so many bytes each, if they would not fit in memory.
func (e *evaluation) checkRoom(pairs float64, bytes int64) error {
	if limit := e.options.MemoryLimit(); pairs*float64(bytes) > float64(limit) {
		return field.Errorf("the new pairs, %s or more, would pass the memory limit of %s; draw fewer with %s, or raise the limit with %s",
			humanize.Comma(int64(pairs)), humanize.IBytes(uint64(limit)), field.Name("sample"), field.Name("max-memory"))
	}
	return nil
}
