package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/graft/graft"
	"github.com/graft/graft/repl/render"
)

func (a *app) exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export NAME",
		Short: "Write a corpus out",
		Long: `Write a corpus out in the spelling that it came in. Load reads every format back.

  tsv       text<TAB>meaning, with no header
  jsonl     the input's keys, with span trees and other fields
  csv       the same, under a header
  parallel  FILE.src and FILE.tgt, for OpenNMT and fairseq
  blocks    the PMB's id, text, SBN and blank line
  lines     bare meanings`,
		Example: `graft export geo -o geo.jsonl
graft export geo --format parallel -o train --exclude test
graft export en --rules ellipsis --where 'vpe(Site, _)' -o ellipsis.sbn`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.corpusNames,
	}
	options := graft.ExportOptions{Writer: a.stdout}
	formats := []string{"tsv", "jsonl", "csv", "parallel", "blocks", "lines"}
	cmd.Flags().StringVarP(&options.Format, "format", "f", "", "`FORMAT`: "+strings.Join(formats, ", ")+" (default: by the extension of -o, else tsv)")
	cmd.Flags().StringVarP(&options.Path, "output", "o", "", "write to this `FILE`")
	completeFlag(cmd, "format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
	compileFilter := a.filterFlags(cmd, &options.Filter)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if options.Format != "" && !slices.Contains(formats, options.Format) {
			return usagef(cmd, "unknown format %q: choose from %s", options.Format, strings.Join(formats, ", "))
		}
		if isStdout(options.Path) {
			options.Path = ""
		}
		if err := compileFilter(); err != nil {
			return err
		}
		db, err := a.db()
		if err != nil {
			return err
		}
		summary, err := db.Export(cmd.Context(), args[0], options)
		if err == nil && len(summary.Paths) > 0 {
			a.notef("wrote %s to %s", render.Count(summary.Records, "record"), strings.Join(summary.Paths, " and "))
		}
		return err
	}
	return cmd
}

// filterFlags gives a command the flags that pick some of a corpus's records.
// The command calls compile, once it runs, to complete the filter.
func (a *app) filterFlags(cmd *cobra.Command, filter *graft.Filter) (compile func() error) {
	flags := cmd.Flags()
	flags.StringVar(&filter.Where, "where", "", "only the documents that this `GOAL` picks, by its first column of documents, nodes or boxes")
	flags.StringSliceVar(&filter.Exclude, "exclude", nil, "leave out the texts of these `CORPORA`")
	completeFlag(cmd, "exclude", a.corpusNames)
	rules := a.ruleFlags(cmd)
	return func() (err error) {
		switch {
		case filter.Where != "":
			filter.Options, filter.Hint = rules.options(), a.warn
			filter.Program, err = rules.compile()
		case flags.Changed("where"):
			err = usagef(cmd, "--where needs a goal")
		case len(rules.files) > 0:
			err = usagef(cmd, "--rules serves only --where, which is missing")
		}
		return err
	}
}
