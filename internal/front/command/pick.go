package command

import (
	"context"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/base/memlimit"
	"github.com/graft/graft/internal/front/render"
)

var pickCommand = Command{
	Usage:   "pick --in NAME -n N",
	Summary: "Write a diverse subset, or demonstrations for a prompt",
	Help: `Write N records that cover the corpus's local structures as widely as they can,
the most useful first. Frequent structures count most, and words count too.

With --for, write N demonstrations for each target, as JSON Lines with the fields
target_id, target_text and rank. They cover the structures of the target's meaning,
which may be a prediction, or else the words of its text. With --as texts, any
meanings are ignored, as a test set's must be. A target never gets its own text.

The rule file pick says what is covered and what it is worth, and --rules may
extend or override it. The formats are those of export.`,
	Example: `graft pick --in train -n 300 -o subset.jsonl
graft pick --in train -n 8 --for questions.txt -o demonstrations.jsonl
graft pick --in train -n 8 --for test --as texts`,
	defaults: func() Request { return new(Pick) },
}

// Pick is the request to write records that cover a corpus, or each of some targets.
type Pick struct {
	In  string `name:"in" value:"NAME" complete:"corpora" help:"pick from the corpus of this NAME"`
	N   int    `name:"n" short:"n" value:"N" min:"1" help:"pick N records: in all, or for each target"`
	For string `name:"for" value:"FILE" complete:"corpora" file:"read" needs:"a file or a corpus" help:"pick for each record of this FILE or corpus, which may have texts alone"`
	Reading
	Selection
	RecordOutput
	Seed uint64 `name:"seed" value:"S" help:"order the records that are worth the same by S"`
}

func (r *Pick) run(ctx context.Context, c *call) error {
	switch {
	case r.In == "":
		return usagef("name the corpus to pick from with %s", field.Name("in"))
	case r.N == 0:
		return usagef("say how many records to pick with %s", field.Name("n"))
	case r.For == "" && r.Reading != Reading{}:
		return usagef("%s and the keys say how to read the targets, and %s is missing", field.Name("as"), field.Name("for"))
	}
	filter, err := r.filter(c, true)
	if err != nil {
		return err
	}
	defer memlimit.LimitGarbage()()
	summary, err := c.db().Pick(ctx, r.In, graft.PickOptions{
		Filter: filter, N: r.N, For: c.inputs(r.For)[0], ReadOptions: r.readOptions(), Seed: r.Seed,
		Format: string(r.Format), Path: r.Path, Writer: c.Stdout,
	})
	if err != nil {
		return err
	}
	c.warn(summary.Warnings...)
	c.notef("%s", describePicked(summary))
	for _, entry := range summary.Coverage {
		c.notef("covered %s of %s", humanize.Comma(int64(entry.Covered)), render.Count(entry.Wanted, strings.ReplaceAll(entry.Kind, "_", " ")))
	}
	return nil
}

func describePicked(s *graft.PickSummary) string {
	line := "wrote " + render.Count(s.Records, "record")
	if len(s.Paths) > 0 {
		line += " to " + strings.Join(s.Paths, " and ")
	}
	if s.Targets > 0 {
		line += " for " + render.Count(s.Targets, "target") + ", " + humanize.Comma(int64(s.WithMeanings)) + " of them with a meaning"
	}
	return line
}
