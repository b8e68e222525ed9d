// Package induce learns which words express each part of a meaning, from utterances and meanings alone, by hard EM.
// It has no knowledge of any language or set of predicates.
//
// A meaning is first divided into units, the parts that words may express (signature.go, units.go). The words that
// are given to a unit are its leaf. A unit with no words is silent, and a word in no leaf is idle. A symbol that is
// mere structure, and so is always silent, is wordless (wordless.go).
//
// A first guess at the words of each unit comes from co-occurrence (cooccurrence.go) and from spelling
// (anchors.go). Then two steps alternate until the leaves stop changing. The E step finds each record's best leaves,
// and prefers those that keep the words of every subtree together (scores.go, search.go). The M step counts which
// words went to which units, and on which side of a predicate its arguments stood (model.go). A record is always
// judged with its own counts left out, so that an early mistake does not reinforce itself. The span tree is built
// over the final leaves (spans.go). The concepts of graphs get their words in the same way (concepts.go).
package induce

import (
	"context"
	"fmt"
	"slices"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/base/parallel"
	"github.com/graft/graft/lang/tree"
)

// The limits on a record. They keep one search to a fraction of a second.
const (
	maxWords = 120
	maxUnits = 1000
)

// Why a record has no tree.
var (
	illFormed    = "the program is ill-formed"
	noWords      = "the utterance is empty"
	tooManyWords = fmt.Sprintf("the utterance has more than %d words", maxWords)
	tooManyUnits = fmt.Sprintf("the program has more than %d predicates", maxUnits)
	otherWords   = "the tree's words are not the utterance's"
	unexpressed  = "most predicates found no words"
)

// Options steer [Trees] and [Concepts].
type Options struct {
	// Lexicon has phrases that are known to express a category. Probabilities are ignored.
	Lexicon []corpora.LexiconEntry
	// Wordless has functors and atoms that are known to have no words.
	Wordless []string
	// Seed breaks ties between equally good trees.
	Seed uint64
	// Keep reports whether a document keeps the tree that it has, which then serves as evidence for the others. If
	// Keep is nil, every tree is learned anew.
	Keep func(*corpora.Document) bool
	// Progress, if set, is called after each round.
	Progress func(round int)
}

// A Result is what was learned.
type Result struct {
	// Trees has an entry for each record.
	Trees []Tree
	// Lexicon is sorted by category, then by falling probability.
	Lexicon []corpora.LexiconEntry
	// Wordless has the categories that the corpus showed to have no words, the commonest first.
	Wordless []string
	// Unused has the entries of [Options.Lexicon] whose phrase and category meet in no record.
	Unused []corpora.LexiconEntry
	// Absent has the names in [Options.Wordless] that no program has.
	Absent []string
}

// A Tree is one record's outcome. It has Spans or a Failure, or is Kept. An alignment may be empty, and has no Confidence.
type Tree struct {
	Spans      []corpora.Span
	Confidence float64
	Failure    string
	Kept       bool
}

// A source is what the learner needs of a document.
type source struct {
	record  int
	words   []word
	program *tree.Term
	// given has the leaf of each node if the document keeps its tree.
	given []corpora.Extent
}

// Trees learns a span tree for each record of a corpus of trees. The result depends only
// on the corpus and options, not on the number of cores.
func Trees(ctx context.Context, corpus *corpora.Corpus, options Options) (*Result, error) {
	result := &Result{Trees: make([]Tree, len(corpus.Records))}
	v := &vocabulary{}
	sources, err := readSources(ctx, corpus, v, options.Keep, result.Trees)
	if err != nil {
		return nil, err
	}
	l := learner{vocabulary: v, known: newKnownPhrases(options.Lexicon, v), seed: options.Seed, freedom: treeFreedom}
	signature := newSignature(sources, corpus.Notation, l, options.Wordless)
	result.Absent = slices.DeleteFunc(slices.Clone(options.Wordless), signature.has)
	result.Wordless, err = l.findWordless(ctx, signature, sources)
	if err != nil {
		return nil, err
	}

	examples := signature.examples(sources)
	for _, s := range sources {
		if s.given == nil {
			result.Trees[s.record].Failure = tooManyUnits // unless it is among the examples
		}
	}
	model, err := l.learn(ctx, examples, MaxRounds, options.Progress)
	if err == nil {
		err = model.each(ctx, examples, func(e *example, s *search) { result.Trees[e.record] = model.tree(e, s) })
	}
	if err != nil {
		return nil, err
	}
	result.Unused = l.known.unused(examples)
	result.Lexicon = lexiconOf(slices.DeleteFunc(examples, func(e *example) bool { return result.Trees[e.record].Failure != "" }), v)
	return result, nil
}

// readSources prepares the records that can be learned from, and notes in
// trees which are kept and why others are refused.
func readSources(ctx context.Context, corpus *corpora.Corpus, v *vocabulary, keep func(*corpora.Document) bool, trees []Tree) ([]source, error) {
	var sources []source
	holdsWords := make([]bool, len(trees))
	holding := 0
	err := analyze(ctx, corpus, func(i int, d *corpora.Document) {
		holdsWords[i] = d.HoldsWords
		if d.HoldsWords {
			holding++
		}
		s, failure := source{record: i, program: d.Term}, refusal(d)
		trees[i].Kept = keep != nil && keep(d)
		if trees[i].Kept {
			s.given = d.Leaves
		} else {
			trees[i].Failure = failure
		}
		if failure == "" && (!trees[i].Kept || s.given != nil) {
			s.words = v.wordsOf(d.Tokens)
			sources = append(sources, s)
		}
	})
	// Where trees hold their words, one that disagrees with its utterance is a slip in the data.
	return slices.DeleteFunc(sources, func(s source) bool {
		slip := 2*holding > len(trees) && !holdsWords[s.record]
		if slip && s.given == nil {
			trees[s.record].Failure = otherWords
		}
		return slip
	}), err
}

// analyze visits the corpus's documents in order. It analyses them on all cores, and holds only a batch at a time.
func analyze(ctx context.Context, corpus *corpora.Corpus, visit func(record int, d *corpora.Document)) error {
	const batch = 2048
	documents := make([]corpora.Document, min(batch, len(corpus.Records)))
	for first := 0; first < len(corpus.Records); first += batch {
		n := min(batch, len(corpus.Records)-first)
		if err := parallel.For(ctx, n, func(i int) error {
			documents[i] = corpora.Analyze(corpus.Notation, corpus.Records[first+i])
			return nil
		}); err != nil {
			return err
		}
		for i := range n {
			visit(first+i, &documents[i])
		}
	}
	return nil
}

// refusal returns the reason why a document cannot be learned from, or "".
func refusal(d *corpora.Document) string {
	switch {
	case d.IllFormed != "":
		return illFormed
	case len(d.Tokens) == 0:
		return noWords
	case len(d.Tokens) > maxWords:
		return tooManyWords
	}
	return ""
}

// tree returns the outcome for an example once learning is over.
func (m *model) tree(e *example, s *search) Tree {
	if e.given {
		return Tree{Kept: true}
	}
	needed := 0
	for _, u := range e.units {
		if u.needsWords() {
			needed++
		}
	}
	// An utterance far shorter than its program has probably not been divided into words.
	if needed > 3*len(e.words) || !slices.ContainsFunc(e.leaves, window.hasWords) {
		return Tree{Failure: unexpressed}
	}
	m.score(e, &s.scores)
	return Tree{Spans: e.spans(), Confidence: s.scores.confidence(e)}
}
