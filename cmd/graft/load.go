package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/graft/graft"
	"github.com/graft/graft/repl/render"
)

func (a *app) loadCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "load NAME PATH...",
		Short: "Store files, folders or - as one corpus",
		Long: `Store files, folders or - (standard input) as one corpus, whole or not at all.

The layout of each file is recognised. A record with a broken meaning is kept
and counted, and the relation ill_formed lists it. Only load creates a store.`,
		Example: `graft load en pmb/en/*.sbn
graft load geo questions.csv --text-key question --meaning-key funql --replace`,
		Args: cobra.MinimumNArgs(2),
	}
	var options graft.LoadOptions
	cmd.Flags().BoolVar(&options.Replace, "replace", false, "overwrite a corpus of that name")
	readFlags(cmd, &options.ReadOptions)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if a.useSamples {
			return usagef(cmd, "load writes to the store, so it takes no --samples")
		}
		if info, err := os.Stat(args[0]); err == nil && !info.IsDir() && filepath.Ext(args[0]) != "" && !slices.Contains(args[1:], args[0]) {
			return usagef(cmd, "%s is a file: give a name for the corpus first, such as train", args[0])
		}
		store, err := a.store()
		if err != nil {
			return err
		}
		bar := a.progress("loading " + args[0])
		options.Progress = bar.Set
		summary, err := store.Load(cmd.Context(), args[0], a.inputs(args[1:]), options)
		bar.Stop()
		if err != nil {
			return err
		}
		a.warn(summary.Warnings...)
		_, err = fmt.Fprintln(a.stdout, describeLoaded(summary.Corpus))
		return err
	}
	return cmd
}

// readFlags gives a command the flags that say how to read a corpus's files.
func readFlags(cmd *cobra.Command, options *graft.ReadOptions) {
	flags := cmd.Flags()
	flags.StringVar(&options.As, "as", "", "read the files in this `FORMAT`: a layout, a notation (funql, sbn), or both, as in tsv,sbn")
	flags.StringVar(&options.TextKey, "text-key", "", "`KEY` or column of the utterance")
	flags.StringVar(&options.MeaningKey, "meaning-key", "", "`KEY` or column of the meaning")
	flags.StringVar(&options.IDKey, "id-key", "", "`KEY` or column of the record's id")
}

// inputs returns the files at paths, where - is standard input.
func (a *app) inputs(paths []string) []graft.Input {
	inputs := make([]graft.Input, len(paths))
	for i, path := range paths {
		if inputs[i].Path = path; path == "-" {
			inputs[i] = graft.Input{Path: "stdin", Reader: a.stdin}
		}
	}
	return inputs
}

func describeLoaded(c graft.Corpus) string {
	line := fmt.Sprintf("loaded %s: %s (%s), %d ill-formed", c.Name, render.Count(c.Documents, "document"), c.Notation, c.IllFormed)
	var reasons []string
	for _, reason := range slices.Sorted(maps.Keys(c.Reasons)) {
		reasons = append(reasons, fmt.Sprintf("%d %s", c.Reasons[reason], reason))
	}
	if len(reasons) > 0 {
		line += " (" + strings.Join(reasons, ", ") + ")"
	}
	return line
}
