package command

import (
	"cmp"
	"context"
	"time"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/front/render"
)

var queryCommand = Command{
	Usage:   "query GOAL",
	Summary: "Answer one query",
	Help: `Answer one query. Its "?-" and full stop may be left out.

The columns are its variables in order of appearance, less those that start
with _, or else what select names. The rows are distinct and sorted.`,
	Example: `graft query 'concept(V, _, Verb, v, _) select Verb, count(V) as N order by N desc limit 10'
graft query 'vpe(Site, Antecedent)' --rules ellipsis --in en --format concordance
graft query 'subterm(N, largest(X))' --samples -o largest.html`,
	defaults: func() Request { return &Query{Enquiry: Enquiry{TableOutput: defaultTableOutput}} },
}

// Query is the request to answer one goal.
type Query struct {
	Goal string `name:"goal" arg:"required"`
	Enquiry
}

func (r *Query) run(ctx context.Context, c *call) error {
	program, query, err := r.prepare(c, r.Goal)
	if err != nil {
		return err
	}
	return r.answer(ctx, c, program, []*graft.Query{query})
}

var runCommand = Command{
	Usage:   "run R",
	Summary: "Answer every ?- query of a rule file",
	Help: `Answer every ?- query of a rule file: a path, or the name of a shipped one.

If there are several, each answer is headed by the comment above its query, or
else by the query itself. The queries share the relations that they compute.`,
	Example: `graft run examples.dl
graft run ellipsis_report --in en -o report.xlsx`,
	defaults: func() Request { return &Run{Enquiry: Enquiry{TableOutput: defaultTableOutput}} },
}

// Run is the request to answer the queries of a rule file.
type Run struct {
	File string `name:"file" arg:"required" complete:"rules" file:"read"`
	Enquiry
}

func (r *Run) run(ctx context.Context, c *call) error {
	program, err := r.compile(c, r.File)
	if err != nil {
		return err
	}
	if len(program.Queries()) == 0 {
		return field.Errorf("%s has no ?- query to run; ask one with: graft query %s %[1]s GOAL", r.File, field.Name("rules"))
	}
	return r.answer(ctx, c, program, program.Queries())
}

// Enquiry has the fields that [Query] and [Run] share.
type Enquiry struct {
	Scope
	TableOutput
	Explain bool `name:"explain" excludes:"profile" help:"print the plan in place of the answer"`
	Profile bool `name:"profile" help:"also print the rows and time of each rule, on stderr"`
}

// answer leaves a session open in the report, so that each answer is computed when it is wanted and is never copied.
func (e *Enquiry) answer(ctx context.Context, c *call, program *graft.Program, queries []*graft.Query) (err error) {
	c.Destination = e.destination(c.Env, program.Files()...)
	options := e.options()
	if e.Profile {
		options = append(options, graft.Profiled())
	}
	c.session, err = c.db().Session(ctx, program, options...)
	if err != nil {
		return err
	}
	if e.Explain {
		return explain(ctx, c, queries)
	}
	c.EachTable = func(visit func(Table) error) error { return visitAnswers(ctx, c, queries, visit) }
	if e.Profile {
		c.Profile = func() render.Table { return profileOf(c.session) }
	}
	return nil
}

func visitAnswers(ctx context.Context, c *call, queries []*graft.Query, visit func(Table) error) error {
	hinted := map[string]bool{}
	for _, query := range queries {
		start := time.Now()
		bar := c.progress("evaluating")
		rows, err := c.session.Run(ctx, query)
		bar.Stop()
		if err != nil {
			return suggestCorpora(err)
		}
		table := Table{Cells: tableOf(rows), Query: query, Rows: rows}
		if len(queries) == 1 && !table.IsVerdict() {
			table.Took = max(time.Since(start), 1)
		}
		if len(queries) > 1 || c.Destination.Format == render.HTML {
			table.Heading = cmp.Or(query.Comment(), query.Text())
		}
		for _, hint := range rows.Hints() {
			if !hinted[hint] {
				hinted[hint] = true
				table.Hints = append(table.Hints, hint)
			}
		}
		if err := visit(table); err != nil {
			return err
		}
	}
	return nil
}

func explain(ctx context.Context, c *call, queries []*graft.Query) error {
	for _, query := range queries {
		plan, err := c.session.Explain(ctx, query)
		if err != nil {
			return suggestCorpora(err)
		}
		if len(queries) > 1 {
			plan = "\n" + query.Text() + "\n" + plan
		}
		c.addLines(plan)
	}
	return nil
}

func profileOf(session *graft.Session) render.Table {
	table := render.NewPlain("rule", "place", "rows", "ms")
	for _, rule := range session.Profile() {
		table.Add(render.Text(rule.Name), render.Text(rule.Place), render.Int(rule.Rows), render.Float(rule.Time.Seconds()*1000, 1))
	}
	return table
}
