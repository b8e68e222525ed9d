package command

import (
	"context"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/front/render"
)

var induceCommand = Command{
	Usage:   "induce NAME",
	Summary: "Learn span trees for a corpus of trees, and store them",
	Help: `Learn which words express each part of a corpus's programs, in any language
that puts spaces between words, and store the span trees that augment needs.

The trees appear as span and leaf, beside the relations lexicon and confidence.
Trees that came with the corpus are kept, and help with the other records.
Mere structure, such as lambda or a role's label, is found and gets no words.

For SBN whose texts are not English, learn the words of each concept. Load does
that by itself, unless the corpus is very large.`,
	Example: `graft induce geo
graft induce geo --lexicon phrases.tsv --wordless intersection --replace`,
	defaults: func() Request { return new(Induce) },
}

// Induce is the request to learn span trees for a corpus.
type Induce struct {
	Corpus   string   `name:"corpus" arg:"required" complete:"corpora"`
	Lexicon  string   `name:"lexicon" value:"FILE" file:"read" help:"FILE with lines of a phrase, a tab and its category"`
	Wordless []string `name:"wordless" value:"NAME" help:"give no words to the functor or atom NAME"`
	Replace  bool     `name:"replace" help:"discard the trees that came with the corpus"`
	Seed     uint64   `name:"seed" value:"N" help:"break ties between equally good trees by N"`
}

func (r *Induce) run(ctx context.Context, c *call) error {
	c.warnIfFleeting()
	// Learning keeps much and discards little, so collecting often saves memory at a small cost.
	defer debug.SetGCPercent(debug.SetGCPercent(50))
	bar := c.progress("inducing " + r.Corpus)
	summary, err := c.db().Induce(ctx, r.Corpus, graft.InduceOptions{
		Lexicon: c.inputs(r.Lexicon)[0], Wordless: r.Wordless, Replace: r.Replace, Seed: r.Seed, Progress: bar.Set,
	})
	bar.Stop()
	if err != nil {
		return err
	}
	c.warn(summary.Warnings...)
	c.addLines(describeInduced(r.Corpus, summary, c.Spell))
	return nil
}

func describeInduced(name string, s *graft.InduceSummary, spell func(field.Name) string) string {
	if s.Graphs {
		return fmt.Sprintf("induced %s: %s learned, %d kept\n%s in the lexicon",
			name, render.Count(s.Learned, "alignment"), s.Kept, render.Count(s.Phrases, "phrase"))
	}
	var reasons []string
	failed := 0
	for _, reason := range slices.Sorted(maps.Keys(s.Failed)) {
		ids := s.Failed[reason]
		failed += len(ids)
		reasons = append(reasons, fmt.Sprintf("  %s: %s (%s)", render.Count(len(ids), "record"), reason, firstOf(ids, 5, ", ")))
	}
	lines := []string{fmt.Sprintf("induced %s: %s learned, %d kept, %s with no tree",
		name, render.Count(s.Learned, "tree"), s.Kept, render.Count(failed, "record"))}
	lines = append(lines, reasons...)
	if s.Learned == 0 {
		lines = append(lines, "nothing changed; "+spell("replace")+" learns new trees in place of the given ones")
	} else {
		lines = append(lines, fmt.Sprintf("%s in the lexicon; %s with confidence below 0.5",
			render.Count(s.Phrases, "phrase"), render.Count(s.Doubtful, "tree")))
	}
	if s.Learned > 0 && len(s.Wordless) > 0 {
		lines = append(lines, fmt.Sprintf("%s found to have no words: %s", render.Count(len(s.Wordless), "symbol"), firstOf(s.Wordless, 12, " ")))
	}
	return strings.Join(lines, "\n")
}

// firstOf joins the first n items, and marks it if there are more.
func firstOf(items []string, n int, separator string) string {
	if len(items) > n {
		items = append(items[:n:n], "...")
	}
	return strings.Join(items, separator)
}
