package induce

import (
	"cmp"
	"fmt"
	"iter"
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

// knownPhrases is the user's lexicon.
type knownPhrases struct {
	entries []corpora.LexiconEntry
	// keys has the entries with their phrases as the vocabulary spells them, and their categories unquoted.
	keys       []corpora.LexiconEntry
	listed     map[corpora.LexiconEntry]bool
	categories map[string]bool
	phrases    *phraseSet
}

func newKnownPhrases(lexicon []corpora.LexiconEntry, v *vocabulary) *knownPhrases {
	k := &knownPhrases{entries: lexicon, listed: map[corpora.LexiconEntry]bool{}, categories: map[string]bool{}, phrases: newPhraseSet()}
	for _, entry := range lexicon {
		var words []word
		for token := range strings.FieldsSeq(entry.Phrase) {
			words = append(words, v.word(token))
		}
		key := corpora.LexiconEntry{Phrase: v.phrase(words), Category: unquoted(entry.Category)}
		k.keys = append(k.keys, key)
		k.listed[key] = true
		k.categories[key.Category] = true
		k.phrases.add(words, key.Phrase)
	}
	return k
}

// lists reports whether the lexicon has a phrase for the category.
func (k *knownPhrases) lists(category string) bool { return k.categories[unquoted(category)] }

// in yields the anchors that the lexicon gives an example, each with its key.
func (k *knownPhrases) in(e *example) iter.Seq2[anchor, corpora.LexiconEntry] {
	return func(yield func(anchor, corpora.LexiconEntry) bool) {
		for at, phrase := range k.phrases.in(e.words) {
			for u, unit := range e.units {
				key := corpora.LexiconEntry{Phrase: phrase, Category: unquoted(unit.category)}
				if !k.listed[key] {
					key.Category = unit.name
				}
				if k.listed[key] && !unit.wordless && !yield(anchor{u, at, lexiconStrength}, key) {
					return
				}
			}
		}
	}
}

// unused returns the entries that give no anchor.
func (k *knownPhrases) unused(examples []*example) (unused []corpora.LexiconEntry) {
	used := map[corpora.LexiconEntry]bool{}
	for _, e := range examples {
		for _, key := range k.in(e) {
			used[key] = true
		}
	}
	for i, key := range k.keys {
		if !used[key] {
			unused = append(unused, k.entries[i])
		}
	}
	return unused
}

// unquoted lets a user write stateid#texas for stateid#'texas'.
func unquoted(category string) string {
	if functor, name, ok := strings.Cut(category, "#"); ok {
		return functor + "#" + strings.Trim(name, "'")
	}
	return category
}

// A phraseSet finds known phrases in an utterance. It is a trie of words.
type phraseSet struct {
	phrase string
	next   map[word]*phraseSet
}

func newPhraseSet() *phraseSet { return &phraseSet{next: map[word]*phraseSet{}} }

func (s *phraseSet) add(words []word, phrase string) {
	for _, w := range words {
		if s.next[w] == nil {
			s.next[w] = newPhraseSet()
		}
		s = s.next[w]
	}
	s.phrase = phrase
}

func (s *phraseSet) in(words []word) iter.Seq2[window, string] {
	return func(yield func(window, string) bool) {
		for from := range words {
			at := s
			for to := from; to < len(words) && at.next[words[to]] != nil; to++ {
				at = at.next[words[to]]
				if at.phrase != "" && !yield(window{from, to + 1}, at.phrase) {
					return
				}
			}
		}
	}
}

// lexiconOf lists the leaves' phrases, each with the share of its occurrences
// in which it expresses the category.
func lexiconOf(examples []*example, v *vocabulary) []corpora.LexiconEntry {
	uses := map[corpora.LexiconEntry]int{}
	phrases := newPhraseSet()
	for _, e := range examples {
		for u, leaf := range e.leaves {
			words := e.words[leaf.from:leaf.to]
			if len(words) > 0 {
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
