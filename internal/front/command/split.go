package command

import (
	"context"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/memlimit"
	"github.com/graft/graft/internal/front/render"
)

var splitCommand = Command{
	Usage:   "split NAME",
	Summary: "Store parts of a corpus as new corpora",
	Help: `Store parts of a corpus as NAME_train, NAME_dev and NAME_test, and few-shot
subsets of the training part as NAME_50 and so on. The corpus itself stays.

  random          records with one text stay together
  template        no test template is in training, but every test predicate is
  tmcd            test combines the atoms of training as differently as possible
  length          the longest utterances are held out
  meaning-length  the longest meanings are held out
  query           the test part is what --where picks

With --where alone the split is by query. With any other method, or with --test,
--dev or --shots, only the documents that --where picks are divided.

The rule files entities and compositional say what templates, atoms and compounds
are, and --rules may override them. Which places of a tree hold names is learned
from the corpus.`,
	Example: `graft split geo --by template --test 0.3 --dev 0.1 --seed 2
graft split geo --shots 50,100,200
graft split en --rules ellipsis --where 'vpe(Site, _)' --prefix vpe`,
	defaults: func() Request { return new(Split) },
}

// Split is the request to store parts of a corpus as new corpora.
type Split struct {
	Corpus string `name:"corpus" arg:"required" complete:"corpora"`
	Selection
	By      string  `name:"by" value:"METHOD" choices:"random template tmcd length meaning-length query" help:"%s (default random)"`
	Test    float64 `name:"test" value:"SIZE" needs:"a size above 0; few-shot subsets alone make no test part" help:"SIZE of the test part: a share below 1, or a count (default 0.2)"`
	Dev     float64 `name:"dev" value:"SIZE" help:"SIZE of a development part"`
	Shots   []int   `name:"shots" value:"SIZES" split:"," needs:"a size" help:"SIZES of few-shot subsets, each inside the next"`
	Seed    uint64  `name:"seed" value:"N" help:"the same seed N gives the same parts"`
	Prefix  string  `name:"prefix" value:"NAME" help:"start the new names with this NAME"`
	Replace bool    `name:"replace" help:"overwrite corpora of those names"`
}

func (r *Split) run(ctx context.Context, c *call) error {
	c.warnIfFleeting()
	filter, err := r.filter(c, r.By == "template" || r.By == "tmcd")
	if err != nil {
		return err
	}
	defer memlimit.LimitGarbage()()
	defer c.progress("splitting " + r.Corpus).Stop()
	parts, err := c.db().Split(ctx, r.Corpus, graft.SplitOptions{
		Filter: filter, By: r.By, Test: r.Test, Dev: r.Dev, Shots: r.Shots, Seed: r.Seed, Prefix: r.Prefix, Replace: r.Replace,
	})
	templates := 0
	for _, part := range parts {
		templates += part.Templates
		c.addLines("stored " + part.Name + ": " + render.Count(part.Documents, "document"))
	}
	if templates > 0 {
		c.notef("found %s", render.Count(templates, "template"))
	}
	return err
}
