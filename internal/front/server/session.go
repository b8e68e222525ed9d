package server

import (
	"context"
	"slices"

	"github.com/graft/graft"
)

// A session answers the page's own goals, as opposed to the user's.
type session struct {
	*graft.Session
	program *graft.Program
}

// open begins a session of some rules on the corpora named, or on all if none is.
func (j job) open(ctx context.Context, rules string, corpora []string, options ...graft.Option) (session, error) {
	program, err := graft.Compile(graft.NoFiles(), graft.RuleText("page", rules))
	if err != nil {
		return session{}, err
	}
	db, err := j.env().DB()
	if err != nil {
		return session{}, err
	}
	options = append(slices.Clip(options), graft.MaxMemory(j.MaxMemory))
	if len(corpora) > 0 {
		options = append(options, graft.In(corpora...))
	}
	s, err := db.Session(ctx, program, options...)
	return session{s, program}, err
}

// ask answers a goal. The rows are valid until the session is closed.
func (s session) ask(ctx context.Context, goal string) (*graft.Rows, error) {
	query, err := s.program.Prepare(goal)
	if err != nil {
		return nil, err
	}
	return s.Run(ctx, query)
}
