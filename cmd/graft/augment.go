package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/graft/graft"
)

func (a *app) augmentCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "augment [R] --in NAME",
		Short: "Write the new pairs that a rule file derives",
		Long: `Write the new pairs that the rule file R derives as augmented(Text, Meaning), one
meaning for each text, shuffled by the seed. A summary follows on standard error.

  subs            both substitutions on FunQL (the default)
  subs_subtree    whole subtrees, by the SUBS paper's formula
  subs_argument   arguments, as its authors' code does
  subs_answerable subs, less ill-typed and empty programs; add --rules geobase.pl
  subs_scan       SCAN's direction words
  geca, scfg      the paper's baselines
  subs_sbn        noun phrases in SBN
  vpe_augment     verb phrase ellipsis in SBN

The formats are those of export; jsonl and csv add span trees and each pair's sources.`,
		Example: `graft augment subs --in train -o new.tsv --against test
graft augment subs --in train --exclude test --with-original --sample 5000 -f parallel -o train
graft augment subs --in train --where 'term_depth(Meaning, D), D < 7' -o new.jsonl`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.ruleNames,
	}
	options := graft.AugmentOptions{Writer: a.stdout}
	rules := a.ruleFlags(cmd).inFlag(cmd)
	flags := cmd.Flags()
	corpusOutputFlags(cmd, &options.Format, &options.Path)
	flags.BoolVar(&options.WithOriginal, "with-original", false, "write the corpus too, before the new pairs")
	flags.IntVar(&options.Sample, "sample", 0, "draw `N` of the new pairs, uniformly")
	flags.Uint64Var(&options.Seed, "seed", 0, "shuffle and draw by `S`; a smaller sample lies inside a larger one")
	flags.StringSliceVar(&options.Exclude, "exclude", nil, "keep the texts of these `CORPORA` out of the sources and the output")
	flags.StringVar(&options.Where, "where", "", "only the new pairs whose Text and Meaning satisfy this `GOAL`")
	flags.IntVar(&options.Rounds, "rounds", 1, "apply the rules `N` times, feeding the new pairs back")
	flags.IntVar(&options.Feed, "feed", 0, fmt.Sprintf("feed back `N` pairs of each round (default: all, or %d with --sample)", graft.DefaultFeed))
	flags.StringVar(&options.Against, "against", "", "report how much of this `CORPUS` the output reaches")
	completeFlag(cmd, "exclude", a.corpusNames)
	completeFlag(cmd, "against", a.corpusNames)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		for _, name := range []string{"sample", "rounds", "feed"} {
			if n, _ := flags.GetInt(name); flags.Changed(name) && n < 1 {
				return usagef(cmd, "--%s must be at least 1", name)
			}
		}
		if len(args) == 0 {
			args = []string{"subs"}
		}
		program, err := rules.compile(args[0])
		if err != nil {
			return err
		}
		if len(rules.in) == 0 && !program.HasCorpora() {
			return usagef(cmd, "name the corpora to augment with --in, so that no test set leaks into training data")
		}
		db, err := a.db()
		if err != nil {
			return err
		}
		bar := a.progress("augmenting")
		options.Progress = func(done, total int) {
			if bar.Set(done, total); done == total {
				bar.Stop() // the pairs may go to the same terminal
			}
		}
		summary, err := db.Augment(cmd.Context(), program, options, rules.options()...)
		if bar.Stop(); err == nil {
			a.reportAugmented(summary, options)
		}
		return err
	}
	return cmd
}
