package command

import (
	"context"
	"runtime/debug"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/front/render"
)

var rewriteCommand = Command{
	Usage:   "rewrite R --in NAME",
	Summary: "Correct a corpus by rule",
	Help: `Write every record of a corpus, changed by the rule file R. R derives removed(Fact)
and added(Fact), whose facts are terms such as role(V, "Agent", X), or it derives
rewritten(Doc, Meaning). Rules may also change a text or a field.

If the file to write has the extension of the one text file that the corpus came from,
and no format is named, it differs from that file only in what the rules have changed.

The changes are printed. With no file to write and no corpus to store, that is all
that happens. If an edit conflicts with another or breaks a meaning, nothing is written.

  vpe_resolve   copies the antecedent to each unresolved ellipsis that it is sure of`,
	Example: `graft rewrite roles.dl --in train
graft rewrite vpe_resolve --in silver -o resolved.sbn --into resolved`,
	defaults: func() Request { return new(Rewrite) },
}

// Rewrite is the request to correct a corpus by rule.
type Rewrite struct {
	File string `name:"file" arg:"required" complete:"rules" file:"read"`
	Scope
	RecordOutput
	Into    string `name:"into" value:"NAME" help:"store the result as the corpus NAME"`
	Replace bool   `name:"replace" help:"overwrite a corpus of that name"`
}

func (r *Rewrite) run(ctx context.Context, c *call) error {
	if len(r.In) != 1 {
		return usagef("name one corpus to rewrite with %s", field.Name("in"))
	}
	if r.Into != "" {
		c.warnIfFleeting()
	}
	program, err := r.compile(c, r.File)
	if err != nil {
		return err
	}
	options := graft.RewriteOptions{Format: string(r.Format), Path: r.Path, Into: r.Into, Replace: r.Replace, Brief: true}
	if r.Format != "" || r.Path != "" {
		options.Writer = c.Stdout
	}
	defer debug.SetGCPercent(debug.SetGCPercent(30)) // since the whole corpus is in memory
	summary, err := c.db().Rewrite(ctx, program, r.In[0], options, r.options()...)
	if err != nil {
		return err
	}
	c.warn(summary.Warnings...)
	// Records on standard output must not be mixed with the list of changes.
	if options.Writer == nil || len(summary.Paths) > 0 {
		for _, change := range summary.Changes {
			c.addLines(describeChange(change))
		}
	}
	c.notef("changed %s of %s", humanize.Comma(int64(len(summary.Changes))), render.Count(summary.Records, "record"))
	if len(summary.Paths) > 0 {
		c.notef("wrote %s", strings.Join(summary.Paths, " and "))
	}
	if r.Into != "" {
		c.notef("stored %s", r.Into)
	} else if options.Writer == nil {
		c.notef("nothing was written: name a file to write or a corpus to store")
	}
	return nil
}

// describeChange gives a record's id and text, and then its differences as diff would.
func describeChange(change graft.Change) string {
	lines := []string{strings.TrimSpace(change.ID + "  " + strings.ReplaceAll(change.Text, "\n", " "))}
	add := func(sign, passage string) {
		for line := range strings.Lines(passage) {
			lines = append(lines, sign+strings.TrimSuffix(line, "\n"))
		}
	}
	for _, d := range change.Differences {
		add("- ", d.Before)
		add("+ ", d.After)
	}
	return strings.Join(lines, "\n")
}
