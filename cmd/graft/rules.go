package main

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/graft/graft"
	"github.com/graft/graft/repl/render"
)

func (a *app) rulesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rules [R]",
		Short: "List the shipped rule files, or print one",
		Example: `graft rules
graft rules ellipsis -o my_ellipsis.dl`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.ruleNames,
	}
	out := a.tableFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 1 {
			text, err := graft.ReadRules(args[0])
			if err != nil {
				return err
			}
			return a.writeTo(cmd.Context(), out.path, args, func(w io.Writer) error {
				_, err := io.WriteString(w, text)
				return err
			})
		}
		table := render.NewPlain("name", "purpose")
		for _, name := range graft.ShippedRules() {
			text, err := graft.ReadRules(name)
			if err != nil {
				return err
			}
			purpose, _, _ := strings.Cut(text, "\n")
			table.Add(render.Text(name), render.Text(strings.TrimPrefix(purpose, "% ")))
		}
		return out.print(table)
	}
	return cmd
}
