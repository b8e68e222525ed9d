package command

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/front/render"
)

var loadCommand = Command{
	Usage:   "load NAME PATH...",
	Summary: "Store files, folders or - as one corpus",
	Help: `Store files, folders or - (standard input) as one corpus, whole or not at all.

The layout of each file is recognised. A record with a broken meaning is kept
and counted, and the relation ill_formed lists it. Only load creates a store.`,
	Example: `graft load en pmb/en/*.sbn
graft load geo questions.csv --text-key question --meaning-key funql --replace`,
	defaults: func() Request { return new(Load) },
}

// Load is the request to store files as one corpus.
type Load struct {
	Corpus  string   `name:"corpus" arg:"required" complete:"corpora"`
	Paths   []string `name:"paths" arg:"required" file:"read"`
	Replace bool     `name:"replace" help:"overwrite a corpus of that name"`
	Reading
}

// Reading has the fields that say how to read a corpus's files.
type Reading struct {
	As         string `name:"as" value:"FORMAT" help:"read the files in this FORMAT: a layout, a notation (%n), or both, as in tsv,sbn; texts reads no meanings"`
	TextKey    string `name:"text-key" value:"KEY" help:"KEY or column of the utterance"`
	MeaningKey string `name:"meaning-key" value:"KEY" help:"KEY or column of the meaning"`
	IDKey      string `name:"id-key" value:"KEY" help:"KEY or column of the record's id"`
}

func (r Reading) readOptions() graft.ReadOptions {
	return graft.ReadOptions{As: r.As, TextKey: r.TextKey, MeaningKey: r.MeaningKey, IDKey: r.IDKey}
}

func (r *Load) run(ctx context.Context, c *call) error {
	if c.UseSamples {
		return usagef("load writes to the store, so it takes no %s", field.Name("samples"))
	}
	if info, err := os.Stat(r.Corpus); err == nil && !info.IsDir() && filepath.Ext(r.Corpus) != "" && !slices.Contains(r.Paths, r.Corpus) {
		return usagef("%s is a file: give a name for the corpus first, such as train", r.Corpus)
	}
	// What a large load keeps has few pointers, so collecting often costs little, and saves much memory.
	defer debug.SetGCPercent(debug.SetGCPercent(30))
	bar := c.progress("loading " + r.Corpus)
	summary, err := c.store.Load(ctx, r.Corpus, c.inputs(r.Paths...), graft.LoadOptions{
		ReadOptions: r.readOptions(), Replace: r.Replace, Progress: bar.Set,
	})
	bar.Stop()
	if err != nil {
		return err
	}
	c.warn(summary.Warnings...)
	if r.readOptions().AsksForTexts() {
		c.addLines(fmt.Sprintf("loaded %s: %s, with no meanings", r.Corpus, render.Count(summary.Documents, "text")))
	} else {
		c.addLines(describeLoaded(summary.Corpus))
	}
	return nil
}

func describeLoaded(c graft.Corpus) string {
	line := fmt.Sprintf("loaded %s: %s (%s), %d ill-formed", c.Name, render.Count(c.Documents, "document"), c.Notation, c.IllFormed)
	var reasons []string
	for _, reason := range slices.Sorted(maps.Keys(c.Reasons)) {
		reasons = append(reasons, fmt.Sprintf("%d %s", c.Reasons[reason], reason))
	}
	if len(reasons) > 0 {
		line += " (" + strings.Join(reasons, ", ") + ")"
	}
	return line
}
