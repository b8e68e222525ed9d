package graft

import (
	"context"

	"github.com/graft/graft/corpora/facts"
	"github.com/graft/graft/corpora/format"
	"github.com/graft/graft/corpora/induce"
	"github.com/graft/graft/internal/job/learn"
	"github.com/graft/graft/results"
)

// InduceOptions adjust [DB.Induce].
type InduceOptions struct {
	// Lexicon, unless it is zero, has lines of a phrase, a tab and a category that it expresses.
	Lexicon Input
	// Wordless names functors and atoms that no words express, besides those that the corpus shows to have none.
	Wordless []string
	// Replace discards the trees that came with the corpus. Otherwise they are
	// kept and learned from. Trees from an earlier Induce are always learned anew.
	Replace bool
	// Seed breaks ties between equally good trees.
	Seed uint64
	// Progress, if set, is told how many rounds are done, of the most that there can be.
	Progress func(done, total int)
}

// An InduceSummary accounts for every record of the corpus. Package [results] lists its fields.
type InduceSummary = results.Induction

// Induce learns span trees for a corpus of trees, and stores them with their
// confidence and lexicon. For a corpus of SBN that is not English, it learns the words
// of each concept. If it fails or is cancelled, the store is as it was.
// It fails with [ErrChanged] if the corpus is replaced or dropped meanwhile.
func (db *DB) Induce(ctx context.Context, name string, options InduceOptions) (*InduceSummary, error) {
	learning, err := options.learning()
	if err != nil {
		return nil, err
	}
	corpus, version, err := db.versionedRecords(ctx, name)
	if err != nil {
		return nil, err
	}
	summary, err := learning.Run(ctx, name, corpus)
	if err != nil || summary.Learned == 0 {
		return summary, err
	}
	stored, err := facts.Build(ctx, name, corpus, nil)
	if err != nil {
		return nil, err
	}
	if err := db.store.Update(ctx, version, stored); err != nil {
		return nil, err
	}
	return summary, nil
}

func (o InduceOptions) learning() (learn.Job, error) {
	job := learn.Job{Options: induce.Options{Seed: o.Seed, Wordless: o.Wordless}, Replace: o.Replace, LexiconName: o.Lexicon.Path}
	if o.Progress != nil {
		job.Progress = func(round int) { o.Progress(round, induce.MaxRounds) }
	}
	if o.Lexicon.Reader == nil && o.Lexicon.Path == "" {
		return job, nil
	}
	text, err := format.ReadText(o.Lexicon)
	if err == nil {
		job.Lexicon, err = induce.ParseLexicon(o.Lexicon.Path, text)
	}
	return job, err
}
