package induce

import (
	"cmp"
	"slices"

	"github.com/graft/graft/corpora"
)

// spans writes an example's tree as the released corpora do, outermost first.
// Words of no meaning join the whole constituent to their left, and those at
// either end hang from the root, so that a subtree can move without them.
func (e *example) spans() []corpora.Span {
	types := map[window]string{{0, len(e.words)}: corpora.Inner}
	for _, children := range e.constituents {
		last := len(children) - 1
		types[window{children[0].from, children[last].to}] = corpora.Inner
		for i, child := range children[:last] {
			types[window{child.from, children[i+1].from}] = corpora.Inner
		}
	}
	for u, leaf := range e.leaves {
		if leaf.len() > 0 {
			types[leaf] = e.units[u].category
		}
	}
	spans := make([]corpora.Span, 0, len(types))
	for w, category := range types {
		spans = append(spans, corpora.Span{From: w.from, To: w.to - 1, Type: category})
	}
	slices.SortFunc(spans, func(a, b corpora.Span) int { return cmp.Or(a.From-b.From, b.To-a.To) })
	return spans
}

// lexiconOf lists the leaves' phrases, each with the share of its occurrences
// in which it expresses the category.
func lexiconOf(examples []*example, v *vocabulary) []corpora.LexiconEntry {
	uses := map[corpora.LexiconEntry]int{}
	var phrases phraseSet
	for _, e := range examples {
		for u, leaf := range e.leaves {
			if words := e.words[leaf.from:leaf.to]; len(words) > 0 {
				phrase := v.phrase(words)
				uses[corpora.LexiconEntry{Phrase: phrase, Category: e.units[u].category}]++
				phrases.add(words, phrase)
			}
		}
	}
	occurrences := map[string]int{}
	for _, e := range examples {
		for _, phrase := range phrases.in(e.words) {
			occurrences[phrase]++
		}
	}
	lexicon := make([]corpora.LexiconEntry, 0, len(uses))
	for entry, n := range uses {
		entry.Probability = rounded(float64(n) / float64(occurrences[entry.Phrase]))
		lexicon = append(lexicon, entry)
	}
	slices.SortFunc(lexicon, func(a, b corpora.LexiconEntry) int {
		return cmp.Or(cmp.Compare(a.Category, b.Category), cmp.Compare(b.Probability, a.Probability), cmp.Compare(a.Phrase, b.Phrase))
	})
	return lexicon
}

// rounded keeps three decimals of a probability, and keeps it above zero.
func rounded(p float64) float64 { return max(float64(int(p*1000+0.5)), 1) / 1000 }
