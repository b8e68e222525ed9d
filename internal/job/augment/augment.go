// Package augment turns what a rule file derives into training data.
//
// It knows no method. The rules define augmented(Text, Meaning), and may add
// augmented_span and augmented_field; this package leaves out what is not new,
// keeps one meaning for each text, samples, feeds pairs back, and measures.
//
// A method that uses the rule file draws declares its choices, and makes each
// pair from one of them. The choices are shuffled like a deck, and the rules are
// evaluated for a batch of them at a time, until the sample is full. The batches
// depend on the seed alone, and the pairs of each are taken in the order of their
// texts' hashes, so a smaller sample is the start of a larger. Any other method is one batch.
package augment

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/facts"
	"github.com/graft/graft/corpora/format/furnish"
	"github.com/graft/graft/internal/job/ask"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/results"
	"github.com/graft/graft/storage"
)

// A Job says what to generate.
type Job struct {
	Method  *Method
	Rules   ask.Rules
	Corpora []*storage.Corpus
	// Banned has the texts that must be kept out.
	Banned ask.TextSet
	// Against, unless it is zero, is a corpus whose coverage to measure.
	Against ask.Named
	// Sample is the number of new pairs to draw, or 0 for all.
	Sample int
	Seed   uint64
	// Each of the Rounds but the last adds to the sources Feed of its pairs, or all if Feed is 0.
	Rounds, Feed int
	WithOriginal bool
	// Detailed asks for spans and fields.
	Detailed bool
	// Progress, if set, is told how many thousandths of the work are done.
	Progress func(done, total int)
}

// An Output is what a [Job] generated. It outlives the store's view.
type Output struct {
	corpora.Spelling
	results.Tally
	// Originals is empty unless the job asked for them.
	Originals []corpora.Record
	// Coverage is nil unless the job has a corpus to measure it against.
	Coverage *results.Coverage
	// Verdict says how far to trust the pairs. It is empty unless the rules define augmented_verdict.
	Verdict string
	// Warnings give the hints of the rules, and say why a sample is short or was slow to draw.
	Warnings ask.Warnings
	pairs    []*pair
	induced  bool
	// furnisher gives the new pairs the chat and the tools that the sources have.
	furnisher *furnish.Furnisher
}

// A run is a job under way.
type run struct {
	Job
	Output
	sources []*storage.Corpus
	// taken has the meanings of each source's text.
	taken map[string][]string
	// rejected has the derived pairs that the tally has counted.
	rejected map[[2]string]bool
	// fed has the texts that have been fed back.
	fed map[string]bool
}

// Run generates a job's output.
func Run(ctx context.Context, job Job) (*Output, error) {
	r := &run{Job: job, taken: map[string][]string{}, rejected: map[[2]string]bool{}, fed: map[string]bool{}}
	hints, err := r.vet(ctx)
	if err != nil {
		return nil, err
	}
	if err := r.readSources(ctx); err != nil {
		return nil, err
	}
	samples, err := r.rounds(ctx)
	if err != nil {
		return nil, err
	}
	pairs, losers := merged(r.Sample, samples).winners()
	r.pairs = pairs
	r.Conflicting += losers
	if len(r.rejected)+len(r.pairs) == 0 && r.Unaligned == r.Sources {
		return nil, r.errNoSpans()
	}
	r.Warnings = append(r.Warnings, hints...)
	if r.Against.Corpus != nil {
		r.Coverage, err = r.cover(ctx)
	}
	return &r.Output, err
}

// vet checks that the corpora have what the rules need, and returns the rules' hints.
func (j Job) vet(ctx context.Context) ([]string, error) {
	s, err := j.Rules.Open(j.Corpora...)
	if err != nil {
		return nil, err
	}
	if err := s.CheckNeeds(ctx, j.Method.augmented); err != nil {
		return nil, err
	}
	return s.DerivedHints(ctx, j.Method.augmented)
}

func (r *run) errNoSpans() error {
	var commands []string
	for _, c := range r.Corpora {
		commands = append(commands, "graft induce "+c.Name)
	}
	return fmt.Errorf("the rules derive nothing, and the corpus has no span trees; to learn them, run %s", strings.Join(commands, " and "))
}

// readSources takes the corpora in, less the excluded records. The first one's spelling is the output's.
func (r *run) readSources(ctx context.Context) error {
	for i, stored := range r.Corpora {
		c, err := facts.Restore(ctx, stored)
		if err != nil {
			return err
		}
		if i == 0 {
			r.Spelling = c.Spelling
			r.furnisher = furnish.New(c.Notation)
		} else if c.Notation != r.Notation {
			return fmt.Errorf("%s is in %s and %s in %s; augment one notation at a time", r.Corpora[0].Name, r.Notation, stored.Name, c.Notation)
		}
		all := len(c.Records)
		c.Records = slices.DeleteFunc(c.Records, func(record corpora.Record) bool { return r.Banned.Has(record.Text) })
		if len(c.Records) < all {
			r.Withheld += all - len(c.Records)
			stored, err = facts.Build(ctx, stored.Name, c, nil)
			if err != nil {
				return err
			}
		}
		r.sources = append(r.sources, stored)
		for _, record := range c.Records {
			r.furnisher.Add(&record)
			r.taken[record.Text] = append(r.taken[record.Text], record.Meaning)
			r.induced = r.induced || record.Induced && c.Notation.Shape == lang.Tree
			if c.Notation.Shape == lang.Tree && len(record.Spans) == 0 && !holdsWords(c.Notation, record) {
				r.Unaligned++
			}
		}
		r.Sources += len(c.Records)
		if r.WithOriginal {
			r.Originals = append(r.Originals, c.Records...)
		}
	}
	if r.Sources == 0 {
		return errors.New("no record is left to augment: all are excluded")
	}
	return nil
}

func holdsWords(notation *lang.Notation, record corpora.Record) bool {
	return notation.HoldsWords && corpora.Analyze(notation, record).HoldsWords
}

// rounds draws each round's pairs apart, so that what is fed back does not
// depend on the size of the sample.
func (r *run) rounds(ctx context.Context) ([]*sample, error) {
	var samples []*sample
	for round := 1; ; round++ {
		last := round >= r.Rounds
		size := r.Sample
		if !last && r.Feed == 0 {
			size = 0 // Every pair is fed back, so every pair is drawn.
		} else if !last && r.Sample > 0 {
			size = max(r.Sample, r.Feed)
		}
		samples = append(samples, newSample(size))
		err := r.draw(ctx, round, samples[round-1], r.Detailed || !last)
		if err != nil || last {
			return samples, err
		}
		fed, err := r.feedBack(ctx, round, samples[round-1])
		if err != nil || fed == 0 {
			return samples, err
		}
	}
}

// feedBack makes a corpus of a round's pairs, in which a record's id is its text.
func (r *run) feedBack(ctx context.Context, round int, s *sample) (fed int, err error) {
	c := &corpora.Corpus{Spelling: r.Spelling}
	winners, _ := s.winners()
	for _, p := range winners {
		if r.fed[p.text] {
			continue
		}
		r.fed[p.text] = true
		c.Records = append(c.Records, corpora.Record{ID: p.text, Text: p.text, Meaning: p.meaning, Spans: p.spans, Fields: p.fields, Induced: r.induced})
		if len(c.Records) == r.Feed {
			break
		}
	}
	r.Fed = append(r.Fed, len(c.Records))
	stored, err := facts.Build(ctx, "round"+strconv.Itoa(round), c, nil)
	r.sources = append(r.sources, stored)
	return len(c.Records), err
}

// New returns the number of new pairs.
func (o *Output) New() int { return len(o.pairs) }

// Records yields the originals, and then the new pairs in the order of the
// seed's shuffle. A record is good until the next is yielded. The only error is that of ctx.
func (o *Output) Records(ctx context.Context) iter.Seq2[*corpora.Record, error] {
	return func(yield func(*corpora.Record, error) bool) {
		for i := range o.Originals {
			if !yield(&o.Originals[i], ctx.Err()) {
				return
			}
		}
		var record corpora.Record
		for _, p := range o.pairs {
			record = corpora.Record{Text: p.text, Meaning: p.meaning, Spans: p.spans, Fields: p.fields, Induced: o.induced}
			o.furnisher.Furnish(&record)
			if o.Keys.ID != "" {
				record.ID = o.newID(p.text)
			}
			if !yield(&record, ctx.Err()) {
				return
			}
		}
	}
}

// Lengths measures the records.
func (o *Output) Lengths() (all results.Lengths) {
	for _, record := range o.Originals {
		measure(o.Notation, record.Text, record.Meaning).addTo(&all)
	}
	for _, p := range o.pairs {
		p.lengths.addTo(&all)
	}
	return all
}

// newID names a new pair by its text. A column has one type, so among integer ids the name is
// an integer too: negative, to stay clear of the corpus's own, and small enough for a float to hold.
func (o *Output) newID(text string) string {
	const floatBits = 53
	lot := lotOf(text, 0)
	if o.Keys.IntegerIDs {
		return fmt.Sprint(-1 - int64(lot>>(64-floatBits)))
	}
	return fmt.Sprintf("new-%016x", lot)
}
