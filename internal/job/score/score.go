// Package score compares predicted meanings with gold ones, pair by pair, and
// sums up the results. The manual's page on scoring defines every measure.
package score

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/pairing"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/job/ask"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/results"
)

// Short names for what a comparison gives.
//
//nolint:revive // they are documented in package results
type (
	Summary  = results.Parser
	Group    = results.Group
	Estimate = results.Estimate
	Pair     = results.Pair
	Kind     = results.Kind
	Bounds   = results.Bounds
	Line     = results.Line
	Error    = results.Error
)

// A Comparison is the work of scoring some parsers against one gold corpus.
// Its caller sets the exported fields, adds the predictions, and runs it.
type Comparison struct {
	Gold pairing.Side
	// User has the user's rules, which may take the place of shipped ones, and Plain has none.
	User, Plain ask.Rules
	// Diff, Errors, Geobase, Effort and Progress are as in the public API.
	Diff, Geobase string
	Errors        bool
	Effort        int
	Progress      func(done, total int)
	Statistics
	Warnings ask.Warnings
	// Rooted is set by [Comparison.Run] if the meanings are graphs without boxes, which are scored as AMRs are.
	Rooted bool
	// hasWords is set instead if they are dependency trees.
	hasWords bool

	// predictions have their records in the order of the gold.
	predictions []pairing.Side
	// chosen has the numbers, from 0, of the records to score.
	chosen []int
	marks  map[side]marks
}

// Add pairs a parser's predictions with the gold documents, and puts its records in their order.
func (c *Comparison) Add(p pairing.Side, method pairing.Method) error {
	if p.Notation != c.Gold.Notation {
		return fmt.Errorf("%s is %s but %s is %s", c.Gold.Name, c.Gold.Notation, p.Name, p.Notation)
	}
	partners, err := pairing.Pair(c.Gold, p, method)
	if conflict, ok := errors.AsType[*pairing.Conflict](err); ok {
		return field.Errorf("%w (%s %s scores them anyway)", err, field.Name("pair-by"), conflict.Override)
	} else if err != nil {
		return err
	}
	records := make([]corpora.Record, len(partners))
	for i, j := range partners {
		records[i] = p.Records[j]
		if p.Notation.Complete != nil {
			records[i].Meaning = p.Notation.Complete(records[i].Meaning, c.Gold.Records[i].Meaning)
		}
	}
	p.Records = records
	c.predictions = append(c.predictions, p)
	return nil
}

// Run scores each parser on the selected gold records.
func (c *Comparison) Run(ctx context.Context, selection ask.Selection) ([]Summary, error) {
	found, err := c.find(c.Diff)
	if err != nil {
		return nil, err
	}
	paired := len(c.predictions[0].Records) // all but the blank lines that end the gold
	c.chosen = slices.DeleteFunc(found, func(i int) bool { return i >= paired || !selection.Has(c.Gold.Corpus, i) })
	if len(c.chosen) == 0 {
		return nil, fmt.Errorf("no document of %s is left to score", c.Gold.Name)
	}
	pairs, err := c.compareAll(ctx)
	if err != nil {
		return nil, err
	}
	c.marks = map[side]marks{}
	mistakes := make([][]Error, len(pairs))
	for k := range pairs {
		mistakes[k], err = c.examine(ctx, k, pairs[k])
		if err != nil {
			return nil, err
		}
	}
	return c.summarize(pairs, mistakes), nil
}

// examine adds to the kth parser's pairs what only rules can tell, and returns its errors if those are asked for.
func (c *Comparison) examine(ctx context.Context, k int, pairs []Pair) ([]Error, error) {
	if c.Gold.Notation.Shape == lang.Tree {
		if err := c.loosen(ctx, k, pairs); err != nil {
			return nil, err
		}
	}
	if c.Geobase != "" {
		if err := c.denote(ctx, k, pairs); err != nil {
			return nil, err
		}
	}
	if c.Diff != "" {
		for i := range pairs {
			pairs[i].Diff = c.diff(ctx, k, &pairs[i])
		}
	}
	if !c.Errors {
		return nil, nil
	}
	return c.classify(ctx, k, pairs)
}
