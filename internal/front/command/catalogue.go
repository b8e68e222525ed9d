package command

import (
	"context"

	"github.com/graft/graft/internal/front/render"
)

var listCommand = Command{
	Usage:   "list",
	Summary: "List the corpora and their sizes",
	Help: `List the corpora and their sizes.

Nodes are a tree's subterms or a graph's concepts. A document is aligned if some
node of it has a span, and induced if its spans were learned.`,
	Quick:    true,
	defaults: func() Request { return &List{defaultTableOutput} },
}

// List is the request for a table of the corpora.
type List struct{ TableOutput }

func (r *List) run(ctx context.Context, c *call) error {
	_, stored, err := c.Corpora(ctx)
	if err != nil {
		return err
	}
	table := render.NewPlain("corpus", "documents", "notation", "tokens", "nodes", "ill_formed", "aligned", "induced", "bytes")
	for _, s := range stored {
		table.Add(render.Text(s.Name), render.Int(s.Documents), render.Text(s.Notation), render.Int(s.Tokens), render.Int(s.Nodes),
			render.Int(s.IllFormed), render.Int(s.Aligned), render.Int(s.Induced), render.Int(s.Bytes))
	}
	c.Destination = r.destination(c.Env)
	c.setTables(Table{Cells: table})
	return nil
}

var dropCommand = Command{
	Usage:    "drop NAME",
	Summary:  "Remove a corpus from the store",
	Quick:    true,
	defaults: func() Request { return new(Drop) },
}

// Drop is the request to remove a corpus.
type Drop struct {
	Corpus string `name:"corpus" arg:"required" complete:"corpora"`
}

func (r *Drop) run(ctx context.Context, c *call) error {
	c.warnIfFleeting()
	if err := c.db().Drop(ctx, r.Corpus); err != nil {
		return err
	}
	c.notef("dropped %s", r.Corpus)
	return nil
}

var checkCommand = Command{
	Usage:    "check",
	Summary:  "Read the whole store and report any damage",
	defaults: func() Request { return new(Check) },
}

// Check is the request to verify the store.
type Check struct{}

func (*Check) run(ctx context.Context, c *call) error {
	defer c.progress("checking").Stop()
	if err := c.store.Check(ctx); err != nil {
		return err
	}
	c.addLines(c.Store + ": ok")
	return nil
}
