package induce

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/graft/graft/corpora"
)

// ParseLexicon reads lines of a phrase, a tab and a category. It skips blank
// lines, a header that names those two, and further columns. Errors start with name.
func ParseLexicon(name, text string) ([]corpora.LexiconEntry, error) {
	var lexicon []corpora.LexiconEntry
	for i, line := range strings.Split(text, "\n") {
		phrase, rest, _ := strings.Cut(line, "\t")
		category, _, _ := strings.Cut(rest, "\t")
		phrase, category = strings.TrimSpace(phrase), strings.TrimSpace(category)
		switch {
		case strings.TrimSpace(line) == "":
		case lexicon == nil && strings.EqualFold(phrase, "phrase") && strings.EqualFold(category, "category"):
		case phrase == "" || category == "":
			return nil, fmt.Errorf("%s:%d: want a phrase, a tab and a category", name, i+1)
		default:
			lexicon = append(lexicon, corpora.LexiconEntry{Phrase: phrase, Category: category})
		}
	}
	return lexicon, nil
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
