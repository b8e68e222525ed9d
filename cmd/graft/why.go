package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/graft/graft"
)

func (a *app) whyCommand() *cobra.Command {
	return a.explaining((*graft.Session).Why, &cobra.Command{
		Use:     "why GOAL",
		Short:   "Show how a goal's first answer is derived, down to stored facts",
		Example: `graft why 'vpe(Site, _), concept(Site, D, _, _, _), doc(D, en, "p06/d2816")' --rules ellipsis`,
	})
}

func (a *app) whyNotCommand() *cobra.Command {
	return a.explaining((*graft.Session).WhyNot, &cobra.Command{
		Use:     "whynot GOAL",
		Short:   "Show, for each rule, the first condition at which a goal fails",
		Example: `graft whynot 'doc(D, en, "p77/d1679"), concept(V, D, steal, _, _), vpe(V, _)' --rules ellipsis`,
	})
}

// explaining makes cmd print what explain says of its goal.
func (a *app) explaining(explain func(*graft.Session, context.Context, *graft.Query) (string, error), cmd *cobra.Command) *cobra.Command {
	cmd.Args, cmd.ValidArgsFunction = cobra.ExactArgs(1), cobra.NoFileCompletions
	rules := a.ruleFlags(cmd).inFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		program, query, err := rules.prepare(args[0])
		if err != nil {
			return err
		}
		return rules.inSession(cmd.Context(), program, func(session *graft.Session) error {
			bar := a.progress("evaluating")
			text, err := explain(session, cmd.Context(), query)
			bar.Stop()
			if err == nil {
				err = writeLines(a.stdout, text)
			}
			return err
		})
	}
	return cmd
}
