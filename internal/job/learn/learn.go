// Package learn puts into a corpus the span trees or alignments that package induce finds for it.
package learn

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/facts"
	"github.com/graft/graft/corpora/induce"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/results"
	"github.com/graft/graft/storage"
)

// A Job says how to learn.
type Job struct {
	induce.Options
	// LexiconName is that of the lexicon's file, for warnings.
	LexiconName string
	// Replace discards the spans that came with the corpus. Learned ones are always discarded.
	Replace bool
}

// Run changes the records of the named corpus. It is an error if none ends up with a tree.
func (j Job) Run(ctx context.Context, name string, corpus *corpora.Corpus) (*results.Induction, error) {
	// Only learned trees have a confidence.
	j.Keep = func(d *corpora.Document) bool { return d.HoldsWords || len(d.Spans) > 0 && d.Confidence == 0 }
	summary, err := j.learn(ctx, name, corpus)
	switch {
	case err != nil:
		return nil, err
	case summary.Learned == 0 && summary.Kept == 0:
		return nil, fmt.Errorf("no record of %s gets a tree: %s", name, strings.Join(slices.Sorted(maps.Keys(summary.Failed)), "; "))
	case summary.Learned == 0 && summary.Graphs:
		return nil, fmt.Errorf("%s is in %s, and span trees are for trees; load has already tied its concepts to words, "+
			"and more is learned only from %d or more records of SBN that are not English", name, corpus.Notation.Title, induce.MinForeign)
	}
	return summary, nil
}

func (j Job) learn(ctx context.Context, name string, corpus *corpora.Corpus) (*results.Induction, error) {
	isGraph := corpus.Notation.Shape == lang.Graph
	for i := range corpus.Records {
		r := &corpus.Records[i]
		if j.Replace || isGraph && r.Induced {
			r.Spans = nil
			r.Induced = false
		}
	}
	find := induce.Trees
	if isGraph {
		find = induce.Concepts
	}
	result, err := find(ctx, corpus, j.Options)
	if err != nil {
		return nil, err
	}
	summary := adopt(corpus, result)
	if len(result.Unused) > 0 {
		summary.Warnings = append(summary.Warnings, fmt.Sprintf("%s: entries whose phrase and category meet in no record: %d, such as %q for %s",
			j.LexiconName, len(result.Unused), result.Unused[0].Phrase, result.Unused[0].Category))
	}
	for _, absent := range result.Absent {
		summary.Warnings = append(summary.Warnings, fmt.Sprintf("%q is said to be wordless, but no program of %s has it", absent, name))
	}
	return summary, nil
}

// adopt puts what was learned into the corpus.
func adopt(corpus *corpora.Corpus, result *induce.Result) *results.Induction {
	corpus.Lexicon = result.Lexicon
	summary := &results.Induction{
		Failed: map[string][]string{}, Phrases: len(result.Lexicon), Wordless: result.Wordless, Graphs: corpus.Notation.Shape == lang.Graph,
	}
	for i, tree := range result.Trees {
		if tree.Kept {
			summary.Kept++
			continue
		}
		r := &corpus.Records[i]
		r.Spans, r.Confidence = tree.Spans, tree.Confidence
		r.Induced = tree.Failure == ""
		if !r.Induced {
			summary.Failed[tree.Failure] = append(summary.Failed[tree.Failure], r.ID)
			continue
		}
		summary.Learned++
		if !summary.Graphs && tree.Confidence < 0.5 {
			summary.Doubtful++
		}
	}
	return summary
}

// ForeignWords returns a newly built corpus with the words of its concepts learned, if it is of graphs with boxes
// and its texts are not English. The sizes of its tables show that at no cost: English has words for four concepts
// in five, and other languages for one. Learning holds the records in memory, so a large corpus gets a warning instead.
func ForeignWords(ctx context.Context, stored *storage.Corpus) (_ *storage.Corpus, warnings []string, err error) {
	const most = 50_000
	rows := func(r facts.Relation) int { return stored.Tables[r.String()].Rows }
	concepts := rows(facts.ConceptRelation)
	switch {
	case rows(facts.BoxRelation) == 0, rows(facts.DocRelation) < induce.MinForeign,
		2*rows(facts.TokenRelation) < concepts, 2*rows(facts.SpanRelation) >= concepts:
		return stored, nil, nil
	case rows(facts.DocRelation) > most:
		return stored, []string{stored.Name + ": few concepts have words; if the texts are not English, induce learns them"}, nil
	}
	corpus, err := facts.RestoreWithSource(ctx, stored)
	if err != nil {
		return nil, nil, err
	}
	summary, err := Job{}.learn(ctx, stored.Name, corpus)
	if err != nil || summary.Learned == 0 {
		return stored, nil, err
	}
	stored, err = facts.Build(ctx, stored.Name, corpus, nil)
	return stored, nil, err
}
