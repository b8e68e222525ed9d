package command

import (
	"context"
	"strings"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/front/render"
)

var rulesCommand = Command{
	Usage:   "rules [R]",
	Summary: "List the shipped rule files, or print one",
	Example: `graft rules
graft rules ellipsis -o my_ellipsis.dl`,
	Quick:    true,
	defaults: func() Request { return &Rules{TableOutput: defaultTableOutput} },
}

// Rules is the request for the text of a rule file, or for a table of the shipped ones.
type Rules struct {
	File string `name:"file" arg:"optional" complete:"rules" file:"read"`
	TableOutput
}

func (r *Rules) run(_ context.Context, c *call) (err error) {
	c.Destination = r.destination(c.Env, r.File)
	if r.File != "" {
		c.Text, err = graft.ReadRules(r.File)
		return err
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
	c.setTables(Table{Cells: table})
	return nil
}
