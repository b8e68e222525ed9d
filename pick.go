package graft

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/facts"
	"github.com/graft/graft/corpora/format"
	"github.com/graft/graft/engine"
	"github.com/graft/graft/internal/job/ask"
	"github.com/graft/graft/internal/job/pick"
)

// PickOptions adjust [DB.Pick].
type PickOptions struct {
	// Filter says which records may be picked. Its Program may also extend or override the rule file pick.
	Filter
	// N is the number of records to pick: in all, or for each target.
	N int
	// For, if it has a Path, is the targets: a stored corpus, or a file that is read as ReadOptions say and needs no meanings.
	For Input
	ReadOptions
	// Seed orders the records that are worth the same.
	Seed uint64
	// Format, Path and Writer are as in [ExportOptions], but demonstrations are JSON Lines by default.
	Format, Path string
	Writer       io.Writer
}

// A PickSummary tells what was written.
type PickSummary struct {
	ExportSummary
	// Targets counts those that got demonstrations, and WithMeanings those of them that have a meaning.
	Targets, WithMeanings int
	// Coverage has an entry for each kind of feature that counted.
	Coverage []PickCoverage
}

// A PickCoverage tells how many of the Wanted features of a Kind, such as structure or word, were Covered.
type PickCoverage = pick.Coverage

// Pick writes N records of a corpus that cover its local structures, the most useful first. A subset is the start of any larger one.
//
// With targets, it writes N demonstrations for each in turn, with the fields target_id, target_text and rank. They cover the
// structures of the target's meaning if it has one, and otherwise its words. None has the target's own text.
func (db *DB) Pick(ctx context.Context, name string, options PickOptions) (*PickSummary, error) {
	if options.N < 1 {
		return nil, errors.New("the number of records to pick must be at least 1")
	}
	out, err := db.output(ctx, options.Format, options.Path, options.Writer, append(options.RuleFiles(), options.For.Path))
	if err != nil {
		return nil, err
	}
	var warnings ask.Warnings
	job := pick.Job{N: options.N, Seed: options.Seed}
	limited, stop := engine.WithMemoryLimit(ctx, settingsOf(options.Options).memoryLimit)
	defer stop()
	result, err := db.runPick(limited, name, &job, options, &warnings)
	if err != nil {
		return nil, ask.ExplainLimit(limited, err)
	}
	if options.Format == "" && job.Targets != nil {
		out.Layout = format.LayoutForFields(out.Path)
	} else if options.Format == "" {
		out.Layout = format.DefaultLayout(out.Path, job.Pool.Spelling)
	}
	picked := &corpora.Corpus{Spelling: job.Pool.Spelling, Records: job.Records(result)}
	if err := format.Write(out, picked.Spelling, picked.All(ctx)); err != nil {
		return nil, err
	}
	summary := &PickSummary{Coverage: result.Coverage}
	summary.ExportSummary = ExportSummary{len(picked.Records), out.Paths(), slices.Concat(warnings, result.Warnings, losses(out, name, picked))}
	if job.Targets != nil {
		summary.Targets = len(job.Targets.Records)
		summary.WithMeanings = countMeanings(job.Targets)
	}
	return summary, nil
}

// runPick completes a job and runs it. The store is free again when it returns, so that a slow reader of the output keeps no writer waiting.
func (db *DB) runPick(ctx context.Context, name string, job *pick.Job, o PickOptions, warnings *ask.Warnings) (_ *pick.Result, err error) {
	job.Rules, err = o.rules()
	if err != nil {
		return nil, err
	}
	job.Selection.Banned, err = db.textsOf(ctx, o.Exclude)
	if err != nil {
		return nil, err
	}
	if o.For.Path != "" {
		job.Targets, err = db.targets(ctx, name, o, warnings)
		if err != nil {
			return nil, err
		}
	}
	s, err := db.snapshot(ctx, []string{name})
	if err != nil {
		return nil, err
	}
	defer s.close()
	job.Stored = s.corpora[0]
	job.Selection.Picked, err = o.pick(ctx, job.Stored, s.view.Corpora)
	if err != nil {
		return nil, err
	}
	job.Pool, err = facts.Restore(ctx, job.Stored)
	if err != nil {
		return nil, err
	}
	return pick.Run(ctx, *job)
}

// targets reads the records that need demonstrations, in the notation of the pool.
func (db *DB) targets(ctx context.Context, pool string, o PickOptions, warnings *ask.Warnings) (*corpora.Corpus, error) {
	s, err := db.snapshot(ctx, []string{pool})
	if err != nil {
		return nil, err
	}
	notes, err := facts.NotesOf(s.corpora[0])
	s.close()
	if err != nil {
		return nil, err
	}
	reading := o.ReadOptions
	reading.As = notes.Spelling.Notation.Name + "," + reading.As
	reading.TextsSuffice = true
	side, _, err := db.readSide(ctx, o.For, reading, Filter{}, warnings)
	if err != nil {
		return nil, err
	}
	if reading.AsksForTexts() {
		for i := range side.Records {
			side.Records[i].Meaning = ""
		}
	}
	if side.Notation != notes.Spelling.Notation && countMeanings(side.Corpus) > 0 {
		return nil, fmt.Errorf("%s is %s but %s is %s; demonstrations need the notation of their targets", pool, notes.Spelling.Notation, side.Name, side.Notation)
	}
	side.Spelling = notes.Spelling
	warnOfBroken(side.Name, side.Corpus, warnings)
	return side.Corpus, nil
}

func countMeanings(c *corpora.Corpus) (n int) {
	for _, r := range c.Records {
		if r.Meaning != "" {
			n++
		}
	}
	return n
}

// warnOfBroken tells of the targets whose meanings do not parse, since they may be in another notation or column.
func warnOfBroken(name string, targets *corpora.Corpus, warnings *ask.Warnings) {
	broken := 0
	for _, r := range targets.Records {
		_, err := targets.Notation.Parse(r.Meaning)
		if r.Meaning != "" && err != nil {
			broken++
		}
	}
	if broken > 0 {
		warnings.Add(fmt.Sprintf("%s: %d of its meanings are ill-formed as %s, and count only as far as they parse", name, broken, targets.Notation))
	}
}
