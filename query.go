package graft

import (
	"context"
	"errors"
	"slices"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/lang/datalog"
)

// A Query is a checked goal of a [Program]. It can be run any number of times, concurrently.
type Query struct {
	program  *Program
	compiled *engine.Query
}

// Prepare checks a goal, whose "?-" and full stop may be left out.
func (p *Program) Prepare(goal string) (*Query, error) {
	compiled, err := p.compiled.Prepare(goal)
	if err != nil {
		return nil, err
	}
	return &Query{p, compiled}, nil
}

// Queries returns the ?- statements of the rule files given to [Compile], in order.
func (p *Program) Queries() (queries []*Query) {
	for _, q := range p.compiled.Queries() {
		queries = append(queries, &Query{p, q})
	}
	return queries
}

// Text returns the query as written.
func (q *Query) Text() string { return q.compiled.Text }

// Comment returns the comment directly above the query in its file.
func (q *Query) Comment() string { return q.compiled.Doc }

// Columns returns the names of the answer's columns. A yes-or-no question has none.
func (q *Query) Columns() []string { return slices.Clone(q.compiled.Columns) }

// Run answers q in a session of its own, which closing the rows ends.
func (db *DB) Run(ctx context.Context, q *Query, options ...Option) (*Rows, error) {
	s, err := db.Session(ctx, q.program, options...)
	if err != nil {
		return nil, err
	}
	rows, err := s.Run(ctx, q)
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	rows.session = s
	return rows, nil
}

// Query is [DB.Run] for a goal that needs no rules, and may use as $name whatever [Set] gives. The caller must close the rows.
func (db *DB) Query(ctx context.Context, goal string, options ...Option) (*Rows, error) {
	declarations := ""
	for name := range settingsOf(options).params {
		declarations += ".param " + datalog.Quote(name) + " 0.\n"
	}
	program, err := Compile(RuleText("parameters", declarations))
	if err != nil {
		return nil, err
	}
	q, err := program.Prepare(goal)
	if err != nil {
		return nil, err
	}
	return db.Run(ctx, q, options...)
}
