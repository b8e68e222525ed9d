package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/graft/graft"
	"github.com/graft/graft/repl/render"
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
	checkOutput := corpusOutputFlags(cmd, &options.Format, &options.Path)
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
		if err := checkOutput(); err != nil {
			return err
		}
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

func (a *app) reportAugmented(s *graft.AugmentSummary, options graft.AugmentOptions) {
	if s.Unaligned > 0 && s.Unaligned < s.Sources {
		a.notef("%s of %s have no span tree; graft induce can learn them", commas(s.Unaligned), render.Count(s.Sources, "record"))
	}
	if s.Withheld > 0 {
		a.notef("excluded %s of the sources", render.Count(s.Withheld, "record"))
	}
	for round, fed := range s.Fed {
		a.notef("fed back %s of round %d", render.Count(fed, "pair"), round+1)
	}
	if s.New == 0 {
		a.warn("the rules derive no new pair from " + render.Count(s.Sources, "record"))
	} else if s.New < options.Sample {
		a.warn(fmt.Sprintf("there are fewer new pairs than the %s to sample", commas(options.Sample)))
	}
	wrote := "wrote " + render.Count(s.New, "new pair")
	if options.WithOriginal {
		wrote += " and " + render.Count(s.Originals, "original")
	}
	if len(s.Paths) > 0 {
		wrote += " to " + strings.Join(s.Paths, " and ")
	}
	dropped := fmt.Sprintf("dropped %s that gave a text a second meaning, %s already in the corpus", commas(s.Conflicting), commas(s.Known))
	if len(options.Exclude) > 0 {
		dropped += fmt.Sprintf(", %s with an excluded text", commas(s.Excluded))
	}
	a.notef("%s\n%s", wrote, dropped)

	if l := s.Lengths; l.Text.Count > 0 {
		a.notef("\n%-18s %10s %7s %5s", "tokens in", "count", "mean", "max")
		for _, row := range []struct {
			name string
			graft.Length
		}{{"utterance", l.Text}, {"program", l.Meaning}, {"exchanged words", l.ExchangedText}, {"exchanged program", l.ExchangedMeaning}} {
			if row.Count > 0 {
				a.notef("%-18s %10s %7.2f %5d", row.name, commas(row.Count), row.Mean(), row.Max)
			}
		}
	}
	if c := s.Coverage; c != nil {
		a.notef("\n%-18s %18s %18s", "reached in "+options.Against, "records", "distinct")
		for _, row := range []struct {
			name string
			graft.Reach
		}{{"pairs", c.Pairs}, {"programs", c.Meanings}, {"templates", c.Templates}} {
			a.notef("%-18s %18s %18s", row.name, commas(row.Records)+" of "+commas(row.AllRecords), commas(row.Distinct)+" of "+commas(row.AllDistinct))
		}
	}
}

func commas(n int) string { return humanize.Comma(int64(n)) }

// corpusOutputFlags gives a command --format and -o for writing records.
// The command calls check once it runs.
func corpusOutputFlags(cmd *cobra.Command, format, path *string) (check func() error) {
	formats := []string{"tsv", "jsonl", "csv", "parallel", "blocks", "lines"}
	cmd.Flags().StringVarP(format, "format", "f", "", "`FORMAT`: "+strings.Join(formats, ", ")+" (default: by the extension of -o, else tsv)")
	cmd.Flags().StringVarP(path, "output", "o", "", "write to this `FILE`")
	completeFlag(cmd, "format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
	return func() error {
		if *format != "" && !slices.Contains(formats, *format) {
			return usagef(cmd, "unknown format %q: choose from %s", *format, strings.Join(formats, ", "))
		}
		if isStdout(*path) {
			*path = ""
		}
		return nil
	}
}
