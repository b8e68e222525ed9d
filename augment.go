package graft

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/graft/graft/corpora/format"
	"github.com/graft/graft/engine"
	"github.com/graft/graft/internal/job/ask"
	"github.com/graft/graft/internal/job/augment"
	"github.com/graft/graft/results"
)

// AugmentOptions adjust [DB.Augment].
type AugmentOptions struct {
	// Format, Path and Writer are as in [ExportOptions].
	Format, Path string
	Writer       io.Writer
	// WithOriginal writes the sources before the new pairs.
	WithOriginal bool
	// Sample, unless it is 0, is the number of new pairs to draw at random.
	// A sample is the start of any larger one with the same Seed.
	Sample int
	Seed   uint64
	// Exclude names corpora whose texts are kept out of the sources and the output.
	Exclude []string
	// Where, if set, is a goal over the variables Text and Meaning that each new pair must satisfy.
	Where string
	// Rounds is the number of times that the rules are applied; 0 stands for 1.
	// After each, Feed of its pairs join the sources. A Feed of 0 stands for all
	// of them, or with a Sample for [DefaultFeed].
	Rounds, Feed int
	// Against, if set, names a corpus whose coverage to report.
	Against string
	// Progress, if set, is told how much of the work is done.
	Progress func(done, total int)
}

// DefaultFeed keeps later rounds in reach, since a round's work is quadratic in its sources.
const DefaultFeed = 1000

// The parts of an [AugmentSummary]. Package [results] lists their fields.
type (
	// A Tally counts the records read and the pairs dropped.
	Tally = results.Tally
	// Lengths has a Length for Text, Meaning, ExchangedText and ExchangedMeaning.
	Lengths = results.Lengths
	// A Length has the Count, Mean and Max of some lengths in tokens.
	Length = results.Length
	// Coverage has a Reach for Pairs, Meanings and Templates.
	Coverage = results.Coverage
	// A Reach counts what was reached of a corpus: Records of AllRecords, and Distinct of AllDistinct.
	Reach = results.Reach
)

// An AugmentSummary tells what was written and what was left out.
type AugmentSummary struct {
	New, Originals int
	Paths          []string
	Tally
	// Lengths are those of the SUBS paper's Table 3, over all that was written.
	Lengths Lengths
	// Coverage is nil unless the options name a corpus to measure it against.
	Coverage *Coverage
	// Verdict says how far to trust the pairs. It is empty unless the program defines augmented_verdict(Line).
	Verdict string
	// Warnings tell of what was skipped or repaired in the files of the program's .corpus lines,
	// and why a sample is short or was slow to draw, and give the program's hints.
	Warnings []string
}

// Augment writes the new pairs that a program derives as augmented(Text, Meaning),
// one meaning for each text, in the spelling of the sources. Unless the program
// has its own .corpus lines, [In] must name those, so that no test set leaks
// into training data. Equal inputs give equal bytes. [MaxMemory] limits the whole
// job, which holds the new pairs in memory.
func (db *DB) Augment(ctx context.Context, p *Program, options AugmentOptions, session ...Option) (*AugmentSummary, error) {
	settings := settingsOf(session)
	if len(settings.in) == 0 && !p.HasCorpora() {
		return nil, errors.New("name the corpora to augment, so that no test set leaks into training data")
	}
	out, err := db.output(ctx, options.Format, options.Path, options.Writer, p.Files())
	if err != nil {
		return nil, err
	}
	limited, stop := engine.WithMemoryLimit(ctx, settings.memoryLimit)
	defer stop()
	output, err := db.generate(limited, p, settings, options, out.Layout.KeepsSpans)
	if err != nil {
		return nil, ask.ExplainLimit(limited, err)
	}
	if err := format.Write(out, output.Spelling, output.Records(ctx)); err != nil {
		return nil, err
	}
	return &AugmentSummary{
		New: output.New(), Originals: len(output.Originals), Paths: out.Paths(),
		Tally: output.Tally, Lengths: output.Lengths(), Coverage: output.Coverage, Verdict: output.Verdict,
		Warnings: slices.Concat(p.warnings, output.Warnings),
	}, nil
}

// generate finds the corpora that a job needs, and runs it.
func (db *DB) generate(ctx context.Context, p *Program, settings settings, o AugmentOptions, detailed bool) (_ *augment.Output, err error) {
	if min(o.Sample, o.Rounds, o.Feed) < 0 {
		return nil, errors.New("the sample, the rounds and the feed cannot be negative")
	}
	job := augment.Job{
		Rules: p.rules(settings), Sample: o.Sample, Seed: o.Seed, Rounds: max(o.Rounds, 1), Feed: o.Feed,
		WithOriginal: o.WithOriginal, Detailed: detailed, Progress: o.Progress,
	}
	if o.Sample > 0 {
		job.Feed = cmp.Or(o.Feed, DefaultFeed)
	}
	job.Method, err = augment.NewMethod(p.compiled, o.Where)
	if err != nil {
		return nil, err
	}
	job.Banned, err = db.textsOf(ctx, o.Exclude)
	if err != nil {
		return nil, err
	}
	if o.Against != "" {
		job.Against.Name = o.Against
		job.Against.Corpus, err = db.records(ctx, o.Against)
		if err != nil {
			return nil, err
		}
	}
	s, err := db.scope(ctx, p, settings.in)
	if err != nil {
		return nil, err
	}
	defer s.close()
	job.Corpora = s.corpora
	return augment.Run(ctx, job)
}
