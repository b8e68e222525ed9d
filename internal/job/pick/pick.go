// Package pick chooses records that cover features: a subset of a corpus, or demonstrations for each of some targets.
//
// The rule file pick says what the features of a record are, and what each is worth. One greedy
// cover serves both purposes. It takes the record whose features are worth most for its cost, lets their
// worth fade, and repeats. A subset counts every feature, and a demonstration only those of its target.
package pick

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/internal/job/ask"
	"github.com/graft/graft/internal/job/structure"
	"github.com/graft/graft/storage"
)

// A Job picks N records of a pool, once or for each target.
type Job struct {
	// Rules are the user's, which may extend or replace those of the rule file pick.
	Rules ask.Rules
	// Pool has the records of Stored, and only those of Selection are picked.
	Stored    *storage.Corpus
	Pool      *corpora.Corpus
	Selection ask.Selection
	// Targets is nil for a subset.
	Targets *corpora.Corpus
	N       int
	// Seed orders the records that are worth the same.
	Seed uint64
}

// A Result has what was picked.
type Result struct {
	// Picks has the numbers of the records in the order in which they were taken: one list for each target, or one for the subset.
	Picks [][]int
	// Coverage has an entry for each kind of feature that counted.
	Coverage []Coverage
	Warnings []string
}

// Coverage tells how many of the Wanted features of a Kind were Covered. For a subset, those are the distinct
// features of the pool. For demonstrations, they are the features of each target, added up.
type Coverage struct {
	Kind            string
	Covered, Wanted int
}

// Run does the job. Equal jobs have equal results.
func Run(ctx context.Context, job Job) (*Result, error) {
	s, err := job.open(ctx)
	if err != nil {
		return nil, err
	}
	candidates, err := job.candidates(ctx, s.pool)
	if err != nil {
		return nil, err
	}
	if len(candidates) == 0 {
		return nil, fmt.Errorf("no record of %s can be picked: each is ill-formed or left out", job.Stored.Name)
	}
	x, err := job.index(ctx, s, candidates)
	if err != nil {
		return nil, err
	}
	cover := x.demonstrations
	if job.Targets == nil {
		cover = x.subset
	}
	result, err := cover(ctx, job)
	if err != nil {
		return nil, err
	}
	fewest := len(slices.MinFunc(result.Picks, func(a, b []int) int { return len(a) - len(b) }))
	if fewest == 0 {
		return nil, fmt.Errorf("%s has nothing to offer one of the targets but that target's own text", job.Stored.Name)
	}
	if fewest < job.N {
		result.Warnings = append(result.Warnings, fmt.Sprintf("%s has too few records that can be picked: %d and not %d", job.Stored.Name, fewest, job.N))
	}
	return result, nil
}

// evidence is the number of records from which the places of names are learned. More would only take longer.
const evidence = 2000

// sessions are where the rules are asked about the pool, and about any targets.
type sessions struct{ pool, targets *ask.Session }

// open begins the sessions. In both, the names are those that the pool shows.
func (job Job) open(ctx context.Context) (s sessions, err error) {
	rules, err := job.Rules.After(ask.File("policy", ".use pick."))
	if err != nil {
		return s, err
	}
	sample := &corpora.Corpus{Spelling: job.Pool.Spelling}
	order := rand.New(rand.NewPCG(0, 0)).Perm(len(job.Pool.Records))
	for _, record := range order[:min(evidence, len(order))] {
		sample.Records = append(sample.Records, job.Pool.Records[record])
	}
	learned, err := structure.Learn(ctx, rules, sample)
	if err != nil {
		return s, err
	}
	s.pool, err = learned.Rules.Open(job.Stored)
	if err == nil && job.Targets != nil {
		s.targets, err = learned.Rules.About(ctx, ask.Named{Name: "targets", Corpus: job.Targets})
	}
	return s, err
}

// candidates returns the records that may be picked, shuffled by the seed.
func (job Job) candidates(ctx context.Context, session *ask.Session) (records []int, err error) {
	err = session.Each(ctx, "doc(Doc, _, _), pickable(Doc)", func(row []value.Value) error {
		record := session.Bank.Locate(row[0]).Record
		if job.Selection.Has(job.Pool, record) {
			records = append(records, record)
		}
		return nil
	})
	rand.New(rand.NewPCG(job.Seed, 0)).Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
	return records, err
}
