package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/graft/graft/repl/render"
)

func (a *app) listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the corpora and their sizes",
		Long: `List the corpora and their sizes.

Nodes are FunQL subterms or SBN concepts. A document is aligned if some node of
it has a span, and induced if its spans were learned.`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	out := a.tableFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		db, err := a.db()
		if err != nil {
			return err
		}
		stored, err := db.Corpora(cmd.Context())
		if err != nil {
			return err
		}
		table := render.NewPlain("corpus", "documents", "notation", "tokens", "nodes", "ill_formed", "aligned", "induced", "bytes")
		for _, c := range stored {
			table.Add(render.Text(c.Name), render.Int(c.Documents), render.Text(c.Notation), render.Int(c.Tokens), render.Int(c.Nodes),
				render.Int(c.IllFormed), render.Int(c.Aligned), render.Int(c.Induced), render.Int(c.Bytes))
		}
		return out.print(table)
	}
	return cmd
}

func (a *app) dropCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "drop NAME",
		Short:             "Remove a corpus from the store",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.corpusNames,
		RunE: func(cmd *cobra.Command, args []string) error {
			db, err := a.db()
			if err != nil {
				return err
			}
			if err := db.Drop(cmd.Context(), args[0]); err != nil {
				return err
			}
			a.notef("dropped %s", args[0])
			return nil
		},
	}
}

func (a *app) checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "check",
		Short:             "Read the whole store and report any damage",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			store, err := a.store()
			if err != nil {
				return err
			}
			bar := a.progress("checking")
			err = store.Check(cmd.Context())
			bar.Stop()
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(a.stdout, "%s: ok\n", a.storePath)
			return err
		},
	}
}
