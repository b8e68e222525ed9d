package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/graft/graft"
	"github.com/graft/graft/repl/render"
)

func (a *app) splitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "split NAME",
		Short: "Store parts of a corpus as new corpora",
		Long: `Store parts of a corpus as NAME_train, NAME_dev and NAME_test, and few-shot
subsets of the training part as NAME_50 and so on. The corpus itself stays.

  random          records with one text stay together
  template        no test template is in training, but every test predicate is
  length          the longest utterances are held out
  meaning-length  the longest meanings are held out
  query           the test part is what --where picks

With --where alone the split is by query. With any other method, or with --test,
--dev or --shots, only the documents that --where picks are divided.`,
		Example: `graft split geo --by template --test 0.3 --dev 0.1 --seed 2
graft split geo --shots 50,100,200
graft split en --rules ellipsis --where 'vpe(Site, _)' --prefix vpe`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.corpusNames,
	}
	var options graft.SplitOptions
	flags := cmd.Flags()
	choiceFlag(cmd, &options.By, "by", "", "`METHOD`: %s (default random)", "random", "template", "length", "meaning-length", "query")
	flags.Float64Var(&options.Test, "test", 0, "`SIZE` of the test part: a share below 1, or a count (default 0.2)")
	flags.Float64Var(&options.Dev, "dev", 0, "`SIZE` of a development part")
	flags.IntSliceVar(&options.Shots, "shots", nil, "`SIZES` of few-shot subsets, each inside the next")
	flags.Uint64Var(&options.Seed, "seed", 1, "the same seed `N` gives the same parts")
	flags.StringVar(&options.Prefix, "prefix", "", "start the new names with this `NAME`")
	flags.BoolVar(&options.Replace, "replace", false, "overwrite corpora of those names")
	compileFilter := a.filterFlags(cmd, &options.Filter)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if flags.Changed("test") && options.Test == 0 {
			return usagef(cmd, "--test must be above 0; --shots alone makes no test part")
		}
		if err := compileFilter(); err != nil {
			return err
		}
		db, err := a.db()
		if err != nil {
			return err
		}
		bar := a.progress("splitting " + args[0])
		parts, err := db.Split(cmd.Context(), args[0], options)
		bar.Stop()
		for _, part := range parts {
			fmt.Fprintf(a.stdout, "stored %s: %s\n", part.Name, render.Count(part.Documents, "document"))
		}
		return err
	}
	return cmd
}
