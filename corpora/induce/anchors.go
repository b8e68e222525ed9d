package induce

import (
	"cmp"
	"iter"
	"math/bits"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// An anchor is a phrase that is tied to a unit before anything is learned.
type anchor struct {
	unit int
	window
	// strength is 1 for a name that is spelled exactly, less for a similar spelling, and more for an entry in the
	// user's lexicon.
	strength float64
}

const (
	lexiconStrength = 2
	// minSimilarity is the least similarity at which a phrase is an anchor for a name.
	minSimilarity = 0.6
	// predicateWeight discounts the spelling of a predicate, which is only a mnemonic.
	predicateWeight = 0.4
)

// spelledAnchors returns, for each unit, the phrases that resemble its name more than any that they overlap.
func (v *vocabulary) spelledAnchors(e *example) []anchor {
	var anchors, found []anchor
	for u, unit := range e.units {
		found = found[:0]
		weight := predicateWeight
		if unit.isName {
			weight = 1
		}
		for _, s := range unit.spellings {
			for from := range e.words {
				end, ok := v.spellsAcrossMarks(e.words, from, s.letters)
				if ok && unit.isName {
					found = append(found, anchor{u, window{from, end}, 1 + tiny})
				}
				var whole outline
				for to := from; to < min(from+s.longest, len(e.words)) && v.letters[e.words[to]] != ""; to++ {
					whole = whole.plus(v.outlines[e.words[to]])
					if !s.mayResemble(whole) {
						continue
					}
					letters := ""
					for _, w := range e.words[from : to+1] {
						letters += v.letters[w]
					}
					// Several words must begin as the name does, or "in Oslo" would pass for City of Oslo.
					score := similarity(s.letters, letters)
					if score >= minSimilarity && (to == from || letters[0] == s.letters[0]) {
						found = append(found, anchor{u, window{from, to + 1}, weight * score})
					}
				}
			}
		}
		for _, a := range found {
			if !slices.ContainsFunc(found, func(b anchor) bool {
				return a.overlaps(b.window) && (b.strength > a.strength || b.strength == a.strength && b.len() < a.len())
			}) {
				anchors = append(anchors, a)
			}
		}
	}
	return anchors
}

// spellsAcrossMarks reports whether the words from one on have just the letters of a name, with marks between
// them, and where they end. A tokenizer may cut St. Louis or 2024-01-05 so, and the whole must win over any part.
func (v *vocabulary) spellsAcrossMarks(words []word, from int, name string) (end int, ok bool) {
	hasMark := false
	for end = from; end < len(words) && name != ""; end++ {
		letters := v.letters[words[end]]
		if !strings.HasPrefix(name, letters) || letters == "" && end == from {
			return 0, false
		}
		name = name[len(letters):]
		hasMark = hasMark || letters == ""
	}
	return end, name == "" && hasMark
}

// A spelling is a name, or a part of one, to look for in utterances.
type spelling struct {
	letters string
	outline
	// longest bounds the words in which it may be written.
	longest int
}

func newSpelling(text string, isName bool) spelling {
	s := spelling{letters: lettersOf(text), longest: 1}
	s.outline = outlineOf(s.letters)
	if isName {
		// A name may be written in more words than it has.
		s.longest = 1 + countWords(text)
	}
	return s
}

// countWords counts the words of a name, which may be joined by underscores.
func countWords(name string) int { return 1 + strings.Count(name, " ") + strings.Count(name, "_") }

// An outline sums up some letters, so that most pairs of strings can be told apart without an edit distance.
type outline struct {
	length int
	// set has a bit for each letter, which may be shared with others.
	set uint64
}

func outlineOf(letters string) (o outline) {
	for _, r := range letters {
		o = o.plus(outline{1, 1 << (r % 64)})
	}
	return o
}

func (o outline) plus(other outline) outline {
	return outline{o.length + other.length, o.set | other.set}
}

// mayResemble is false only if a name with this outline is less similar to the other than minSimilarity.
func (o outline) mayResemble(other outline) bool {
	lacking := bits.OnesCount64(o.set &^ other.set)
	edits := max(lacking, bits.OnesCount64(other.set&^o.set), o.length-other.length, other.length-o.length)
	return lacking == 0 || float64(edits) <= (1-minSimilarity+tiny)*float64(max(o.length, other.length))
}

// similarity is 1 for equal strings and falls with their edit distance. If letters contains the whole name, as a
// word with an affix does, the extra letters cost half as much.
func similarity(name, letters string) float64 {
	n, m := utf8.RuneCountInString(name), utf8.RuneCountInString(letters)
	switch {
	case name == letters:
		return 1
	case n < 3 || m > 3*n || n > 2*m || n > longestName:
		return 0
	}
	score := 1 - float64(levenshtein.ComputeDistance(name, letters))/float64(max(n, m))
	if strings.Contains(letters, name) {
		return (1 + score) / 2
	}
	return score
}

// longestName bounds the time spent on an edit distance.
const longestName = 100

// spelledOut reports whether one of the words begins with the first word of name. A single letter must be a whole word.
func spelledOut(name string, words []word, v *vocabulary) bool {
	first, _, _ := strings.Cut(name, " ")
	letters := lettersOf(first)
	return letters != "" && slices.ContainsFunc(words, func(w word) bool {
		return v.letters[w] == letters || len(letters) > 1 && strings.HasPrefix(v.letters[w], letters)
	})
}

// segment matches the parts of a name between marks such as colons and dots. A numeral is one part, and so is "st. louis".
var segment = regexp.MustCompile(`(?:\pN[.,:]\pN|\. |[\pL\pM\pN_ '’-])+`)

// typedNumeral matches a whole number that shows its type as programming languages do: 7L or 7.0.
var typedNumeral = regexp.MustCompile(`^(\d+)(?:L|\.0)$`)

// segmentCounts has the number of a corpus's names that have each segment.
type segmentCounts map[string]int

func countSegments(names iter.Seq[string]) segmentCounts {
	counts := segmentCounts{}
	for name := range names {
		for _, s := range segment.FindAllString(name, -1) {
			counts[s]++
		}
	}
	return counts
}

// spellings returns a name, and the segment that sets it apart from the others if it has several: denver:ci is
// likely to be written as "denver", and en.person.alice as "alice".
func (counts segmentCounts) spellings(name string, isName bool) []spelling {
	numeral := typedNumeral.FindStringSubmatch(name)
	if numeral != nil {
		name = numeral[1]
	}
	spellings := []spelling{newSpelling(name, isName)}
	segments := segment.FindAllString(name, -1)
	if len(segments) > 1 {
		rarest := slices.MinFunc(segments, func(a, b string) int { return cmp.Or(counts[a]-counts[b], len(b)-len(a)) })
		spellings = append(spellings, newSpelling(rarest, isName))
	}
	return spellings
}
