package command

import (
	"context"
	"errors"

	"github.com/graft/graft"
)

var whyCommand = Command{
	Usage:    "why GOAL",
	Summary:  "Show how a goal's first answer is derived, down to stored facts",
	Example:  `graft why 'vpe(Site, _), concept(Site, D, _, _, _), doc(D, en, "p06/d2816")' --rules ellipsis`,
	defaults: func() Request { return &Why{explain: (*graft.Session).Why} },
}

var whyNotCommand = Command{
	Usage:    "whynot GOAL",
	Summary:  "Show, for each rule, the first condition at which a goal fails",
	Example:  `graft whynot 'doc(D, en, "p77/d1679"), concept(V, D, steal, _, _), vpe(V, _)' --rules ellipsis`,
	defaults: func() Request { return &Why{explain: (*graft.Session).WhyNot} },
}

// Why is the request to explain why a goal holds, or why it does not.
type Why struct {
	Goal string `name:"goal" arg:"required"`
	Scope
	explain func(*graft.Session, context.Context, *graft.Query) (string, error)
}

func (r *Why) run(ctx context.Context, c *call) error {
	program, query, err := r.prepare(c, r.Goal)
	if err != nil {
		return err
	}
	defer c.progress("evaluating").Stop()
	session, err := c.db().Session(ctx, program, r.options()...)
	if err != nil {
		return err
	}
	text, err := r.explain(session, ctx, query)
	c.addLines(text)
	return errors.Join(suggestCorpora(err), session.Close())
}
