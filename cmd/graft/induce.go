package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/graft/graft"
	"github.com/graft/graft/repl/render"
)

func (a *app) induceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "induce NAME",
		Short: "Learn span trees for a FunQL corpus, and store them",
		Long: `Learn which words express each part of a FunQL corpus's programs, in any language
that puts spaces between words, and store the span trees that augment needs.

The trees appear as span and leaf, beside the relations lexicon and confidence.
Trees that came with the corpus are kept, and help with the other records.`,
		Example: `graft induce geo
graft induce geo --lexicon phrases.tsv --replace`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.corpusNames,
	}
	var options graft.InduceOptions
	lexicon := cmd.Flags().String("lexicon", "", "`FILE` with lines of a phrase, a tab and its category")
	cmd.Flags().BoolVar(&options.Replace, "replace", false, "discard the trees that came with the corpus")
	cmd.Flags().Uint64Var(&options.Seed, "seed", 0, "break ties between equally good trees by `N`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		db, err := a.db()
		if err != nil {
			return err
		}
		options.Lexicon = a.inputs([]string{*lexicon})[0]
		bar := a.progress("inducing " + args[0])
		options.Progress = bar.Set
		summary, err := db.Induce(cmd.Context(), args[0], options)
		bar.Stop()
		if err != nil {
			return err
		}
		a.warn(summary.Warnings...)
		_, err = fmt.Fprintln(a.stdout, render.HarmlessLines(describeInduced(args[0], summary)))
		return err
	}
	return cmd
}

func describeInduced(name string, s *graft.InduceSummary) string {
	var reasons []string
	failed := 0
	for _, reason := range slices.Sorted(maps.Keys(s.Failed)) {
		const shown = 5
		ids := s.Failed[reason]
		list := strings.Join(ids[:min(len(ids), shown)], ", ")
		if len(ids) > shown {
			list += ", ..."
		}
		failed += len(ids)
		reasons = append(reasons, fmt.Sprintf("  %s: %s (%s)", render.Count(len(ids), "record"), reason, list))
	}
	lines := []string{fmt.Sprintf("induced %s: %s learned, %d kept, %s with no tree",
		name, render.Count(s.Learned, "tree"), s.Kept, render.Count(failed, "record"))}
	lines = append(lines, reasons...)
	if s.Learned == 0 {
		lines = append(lines, "nothing changed; --replace learns new trees in place of the given ones")
	} else {
		lines = append(lines, fmt.Sprintf("%s in the lexicon; %s with confidence below 0.5",
			render.Count(s.Phrases, "phrase"), render.Count(s.Doubtful, "tree")))
	}
	return strings.Join(lines, "\n")
}
