package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/graft/graft"
	"github.com/graft/graft/repl/render"
)

func (a *app) queryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "query GOAL",
		Short: "Answer one query",
		Long: `Answer one query. Its "?-" and full stop may be left out.

The columns are its variables in order of appearance, less those that start
with _, or else what select names. The rows are distinct and sorted.`,
		Example: `graft query 'concept(V, _, Verb, v, _) select Verb, count(V) as N order by N desc limit 10'
graft query 'vpe(Site, Antecedent)' --rules ellipsis --in en --format concordance
graft query 'subterm(N, largest(X))' --samples -o largest.html`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	e := a.enquiryFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		program, query, err := e.rules.prepare(args[0])
		if err != nil {
			return err
		}
		return e.answer(cmd.Context(), program, []*graft.Query{query})
	}
	return cmd
}

func (a *app) runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run R",
		Short: "Answer every ?- query of a rule file",
		Long: `Answer every ?- query of a rule file: a path, or the name of a shipped one.

If there are several, each answer is headed by the comment above its query, or
else by the query itself. The queries share the relations that they compute.`,
		Example: `graft run examples.dl
graft run ellipsis_report --in en -o report.xlsx`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.ruleNames,
	}
	e := a.enquiryFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		program, err := e.rules.compile(args[0])
		if err != nil {
			return err
		}
		if len(program.Queries()) == 0 {
			return fmt.Errorf("%s has no ?- query to run; ask one with: graft query --rules %[1]s GOAL", args[0])
		}
		return e.answer(cmd.Context(), program, program.Queries())
	}
	return cmd
}

// An enquiry is what query and run have in common.
type enquiry struct {
	app              *app
	rules            *ruleSettings
	out              *tableOutput
	explain, profile bool
}

func (a *app) enquiryFlags(cmd *cobra.Command) *enquiry {
	e := &enquiry{app: a, rules: a.ruleFlags(cmd).inFlag(cmd), out: a.tableFlags(cmd)}
	cmd.Flags().BoolVar(&e.explain, "explain", false, "print the plan in place of the answer")
	cmd.Flags().BoolVar(&e.profile, "profile", false, "also print the rows and time of each rule, on stderr")
	cmd.MarkFlagsMutuallyExclusive("explain", "profile")
	return e
}

func (e *enquiry) answer(ctx context.Context, program *graft.Program, queries []*graft.Query) error {
	e.out.inputs = program.Files()
	var options []graft.Option
	if e.profile {
		options = append(options, graft.Profiled())
	}
	return e.rules.inSession(ctx, program, func(session *graft.Session) error {
		if e.explain {
			return e.printPlans(ctx, session, queries)
		}
		err := e.printAnswers(ctx, session, queries)
		if e.profile { // also of a query that was stopped, which is when it is most wanted
			err = errors.Join(err, e.printProfile(session))
		}
		return err
	}, options...)
}

func (e *enquiry) printAnswers(ctx context.Context, session *graft.Session, queries []*graft.Query) error {
	format, screen := e.out.resolve()
	total, spent := 0, time.Duration(0)
	err := e.out.printAll(func(w *render.Writer) error {
		hinted := map[string]bool{}
		for _, query := range queries {
			start, bar := time.Now(), e.app.progress("evaluating")
			rows, err := session.Run(ctx, query)
			bar.Stop()
			if err != nil {
				return err
			}
			total, spent = total+rows.Len(), spent+time.Since(start)
			var heading string
			if len(queries) > 1 || format == render.HTML {
				heading = cmp.Or(query.Comment(), query.Text())
			}
			if err := w.Write(heading, tableOf(rows)); err != nil {
				return err
			}
			for _, hint := range rows.Hints() {
				if !hinted[hint] {
					hinted[hint] = true
					render.Message(e.app.stderr, render.Notice, "hint", hint)
				}
			}
		}
		return nil
	})
	if err == nil && len(queries) == 1 && len(queries[0].Columns()) > 0 {
		e.printTally(total, spent, screen)
	}
	return err
}

// printTally tells someone who watches how many rows there were, and how long they took.
func (e *enquiry) printTally(rows int, spent time.Duration, results render.Screen) {
	screen := render.ScreenOf(e.app.stderr)
	if !screen.IsTerminal() || !results.IsTerminal() && isStdout(e.out.path) {
		return
	}
	took := fmt.Sprintf("%.1f s", spent.Seconds())
	if spent < time.Second {
		took = fmt.Sprintf("%d ms", max(spent.Milliseconds(), 1))
	}
	tally := render.Count(rows, "row") + " in " + took
	if !isStdout(e.out.path) {
		tally += ", written to " + render.Harmless(e.out.path)
	}
	fmt.Fprintln(e.app.stderr, screen.Paint(render.Faint, tally))
}

func (e *enquiry) printPlans(ctx context.Context, session *graft.Session, queries []*graft.Query) error {
	return e.app.writeTo(ctx, e.out.path, e.out.inputs, func(w io.Writer) error {
		for _, query := range queries {
			plan, err := session.Explain(ctx, query)
			if err != nil {
				return err
			}
			if len(queries) > 1 {
				plan = "\n" + query.Text() + "\n" + plan
			}
			if err := writeLines(w, plan); err != nil {
				return err
			}
		}
		return nil
	})
}

func (e *enquiry) printProfile(session *graft.Session) error {
	table := render.NewPlain("rule", "place", "rows", "ms")
	for _, rule := range session.Profile() {
		table.Add(render.Text(rule.Name), render.Text(rule.Place), render.Int(rule.Rows), render.Float(rule.Time.Seconds()*1000, 1))
	}
	return render.NewWriter(e.app.stderr, render.Aligned, render.ScreenOf(e.app.stderr)).Write("", table)
}
