package command

import (
	"context"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/base/memlimit"
)

var augmentCommand = Command{
	Usage:   "augment [R] --in NAME",
	Summary: "Write the new pairs that a rule file derives",
	Help: `Write the new pairs that the rule file R derives as augmented(Text, Meaning), one
meaning for each text, shuffled by the seed. A summary follows on standard error.

  recombine       recommended for trees; draws 30,000 unless given a --sample
  subs            both substitutions on FunQL (the default)
  subs_subtree    whole subtrees, by the SUBS paper's formula
  subs_argument   arguments, as its authors' code does
  subs_answerable subs, less ill-typed and empty programs; add --rules geobase.pl
  subs_scan       SCAN's direction words
  geca, scfg      the paper's baselines
  subs_sbn        noun phrases in SBN
  vpe_augment     verb phrase ellipsis in SBN

The formats are those of export; jsonl and csv add span trees and each pair's sources.`,
	Example: `graft augment recombine --in train --sample 100000 -o new.tsv
graft augment subs --in train -o new.tsv --against test
graft augment subs --in train --exclude test --with-original --sample 5000 -f parallel -o train
graft augment subs --in train --where 'term_depth(Meaning, D), D < 7' -o new.jsonl`,
	defaults: func() Request { return &Augment{File: "subs", Rounds: 1} },
}

// Augment is the request to write the new pairs that rules derive.
type Augment struct {
	File string `name:"file" arg:"optional" complete:"rules" file:"read"`
	Scope
	RecordOutput
	WithOriginal bool     `name:"with-original" help:"write the corpus too, before the new pairs"`
	Sample       int      `name:"sample" value:"N" min:"1" help:"draw N of the new pairs at random"`
	Seed         uint64   `name:"seed" value:"S" help:"shuffle and draw by S; a smaller sample lies inside a larger one"`
	Exclude      []string `name:"exclude" value:"CORPORA" split:"," complete:"corpora" help:"keep the texts of these CORPORA out of the sources and the output"`
	Where        string   `name:"where" value:"GOAL" help:"only the new pairs whose Text and Meaning satisfy this GOAL"`
	Rounds       int      `name:"rounds" value:"N" min:"1" help:"apply the rules N times, feeding the new pairs back"`
	Feed         int      `name:"feed" value:"N" min:"1" help:"feed back N pairs of each round (default: all, or 1000 if a sample is drawn)"`
	Against      string   `name:"against" value:"CORPUS" complete:"corpora" help:"report how much of this CORPUS the output reaches"`
}

func (r *Augment) run(ctx context.Context, c *call) error {
	program, err := r.compile(c, r.File)
	if err != nil {
		return err
	}
	if len(r.In) == 0 && !program.HasCorpora() {
		return usagef("name the corpora to augment with %s, so that no test set leaks into training data", field.Name("in"))
	}
	defer memlimit.LimitGarbage()()
	bar := c.progress("augmenting")
	options := graft.AugmentOptions{
		Format: string(r.Format), Path: r.Path, Writer: c.Stdout, WithOriginal: r.WithOriginal, Sample: r.Sample, Seed: r.Seed,
		Exclude: r.Exclude, Where: r.Where, Rounds: r.Rounds, Feed: r.Feed, Against: r.Against,
		Progress: func(done, total int) {
			bar.Set(done, total)
			if done == total {
				bar.Stop() // the pairs may go to the same terminal
			}
		},
	}
	summary, err := c.db().Augment(ctx, program, options, r.options()...)
	bar.Stop()
	if err == nil {
		c.reportAugmented(summary, options)
	}
	return err
}
