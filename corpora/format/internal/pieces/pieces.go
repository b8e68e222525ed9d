// Package pieces recounts in words the span trees that count BERT's word pieces.
package pieces

import (
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/graft/graft/corpora"
)

// The released span trees count BERT word pieces, not words, which shows as a
// root span longer than the utterance. The file itself says how to count: a
// word has the same number of pieces everywhere, and that number is 1 in a
// record with no excess. For each record with an excess we find the piece offsets
// at which each word can start. Words whose width that settles are learned, and
// help with other records. Where doubt remains, weaker evidence is let in.

// An evidence is how much a counting may assume. Each includes those before it.
type evidence int

const (
	counts     evidence = iota // nothing but the known widths
	boundaries                 // no span ends inside a word, unless it has punctuation (state's)
	names                      // an entity's leaf covers the words of its name
	longest                    // the word that splits is the longest unknown one, and lies in a leaf
)

// Bounds on the work: the table for one record, and the passes over a file.
const (
	maxPieceStates = 1 << 12
	maxRounds      = 8
)

var errPieces = errors.New("the spans run past the last word, and do not fit any one way of counting word pieces")

// Repair recounts the span trees of some records in words. Those that stay in doubt or are no trees go to setAside,
// which must remove their spans. Widths has what earlier records of the file told of each word, and is added to.
func Repair(records []corpora.Record, widths map[string]int, setAside func(*corpora.Record, error)) {
	var (
		pending []int
		words   = make([][]string, len(records))
	)
	for i, r := range records {
		if len(r.Spans) == 0 {
			continue
		}
		words[i] = strings.Fields(r.Text)
		if pieceCount(r.Spans) > len(words[i]) {
			pending = append(pending, i)
		} else if pieceCount(r.Spans) == len(words[i]) {
			for _, word := range words[i] {
				if widths[word] != 1 {
					widths[strings.Clone(word)] = 1 // or the word would keep its block of the file in memory
				}
			}
		}
	}
	for _, i := range settle(records, words, pending, widths) {
		setAside(&records[i], errPieces)
	}
	for i, r := range records {
		if err := corpora.CheckSpanTree(r.Spans, len(words[i])); err != nil {
			setAside(&records[i], err)
		}
	}
}

// settle recounts the pending records that it can, and returns the others.
func settle(records []corpora.Record, words [][]string, pending []int, widths map[string]int) []int {
	attempt := func(widths map[string]int, e evidence) {
		pending = slices.DeleteFunc(pending, func(i int) bool { return recount(records[i].Spans, words[i], widths, e) })
	}
	for e := counts; e <= longest; e++ {
		for round, known := 0, -1; known < len(widths) && round < maxRounds; round++ {
			known = len(widths)
			attempt(widths, e)
		}
	}
	// A file may mix trees that count words with trees that count pieces.
	attempt(map[string]int{}, names)
	return pending
}

func pieceCount(spans []corpora.Span) (n int) {
	for _, span := range spans {
		n = max(n, min(span.To, 1<<30)+1)
	}
	return n
}

// recount rewrites spans in words if there is just one way to, and reports
// whether it did. It adds the widths that it finds to widths.
func recount(spans []corpora.Span, words []string, widths map[string]int, e evidence) bool {
	pieces := pieceCount(spans)
	excess := pieces - len(words)
	if len(words)*(excess+1) > maxPieceStates || len(words) == 0 || slices.ContainsFunc(spans, func(s corpora.Span) bool { return !s.Within(pieces) }) {
		return false
	}
	c := newCounting(spans, words, widths, e)
	starts := c.starts()
	wordAt := make([]int, pieces) // one more than the word that has the piece; -1 if several can
	for i, word := range words {
		if len(starts[i]) == 1 && len(starts[i+1]) == 1 {
			widths[strings.Clone(word)] = starts[i+1][0] - starts[i][0]
		}
		for _, start := range starts[i] {
			for _, end := range c.endsAmong(starts[i+1], i, start) {
				for piece := start; piece < end; piece++ {
					if wordAt[piece] == 0 {
						wordAt[piece] = i + 1
					} else if wordAt[piece] != i+1 {
						wordAt[piece] = -1
					}
				}
			}
		}
	}
	if slices.ContainsFunc(spans, func(s corpora.Span) bool { return wordAt[s.From] <= 0 || wordAt[s.To] <= 0 }) {
		return false
	}
	for i, span := range spans {
		spans[i].From, spans[i].To = wordAt[span.From]-1, wordAt[span.To]-1
	}
	return true
}

// A counting is what is known of how one record's words fall into pieces.
type counting struct {
	words  []string
	widths map[string]int
	cut    []bool      // by offset: a span starts or ends here
	pinned map[int]int // by word: the offset at which it starts
	// A word of unknown width splits only if it has minLength letters, and only at pieces that are splittable.
	minLength  int
	splittable []bool
}

func newCounting(spans []corpora.Span, words []string, widths map[string]int, e evidence) *counting {
	pieces := pieceCount(spans)
	c := &counting{
		words: words, widths: widths, pinned: map[int]int{},
		cut: make([]bool, pieces+1), splittable: slices.Repeat([]bool{e < longest}, pieces),
	}
	for _, span := range spans {
		if e >= boundaries {
			c.cut[span.From], c.cut[span.To+1] = true, true
		}
		if e >= names {
			c.pin(span)
		}
		for piece := span.From; piece <= span.To && span.Type != corpora.Inner; piece++ {
			c.splittable[piece] = true
		}
	}
	for _, word := range words {
		_, known := widths[word]
		if e == longest && !known {
			c.minLength = max(c.minLength, utf8.RuneCountInString(word))
		}
	}
	return c
}

// pin ties an entity's leaf to its name, if the text has that just once.
func (c *counting) pin(leaf corpora.Span) {
	_, name, ok := corpora.EntityOf(leaf.Type)
	parts := strings.Fields(name)
	var found []int
	for i := 0; ok && len(parts) > 0 && i+len(parts) <= len(c.words); i++ {
		if slices.EqualFunc(c.words[i:i+len(parts)], parts, strings.EqualFold) {
			found = append(found, i)
		}
	}
	if len(found) == 1 {
		c.pinned[found[0]] = leaf.From
		c.pinned[found[0]+len(parts)] = leaf.To + 1
	}
}

// ends returns the offsets at which word i can end if it starts at start.
func (c *counting) ends(i, start int) (ends []int) {
	word := c.words[i]
	width, known := c.widths[word]
	pin, pinned := c.pinned[i+1]
	length := utf8.RuneCountInString(word)
	// Each later word needs a piece.
	last := min(start+length, len(c.cut)-len(c.words)+i)
	for end := start + 1; end <= last; end++ {
		if (!known || end-start == width) && (!pinned || end == pin) {
			ends = append(ends, end)
		}
		if c.cut[end] && !strings.ContainsFunc(word, unicode.IsPunct) || !known && (length < c.minLength || !c.splittable[start]) {
			break
		}
	}
	return ends
}

// endsAmong returns those of the word's ends that are in allowed, which is sorted.
func (c *counting) endsAmong(allowed []int, i, start int) []int {
	return slices.DeleteFunc(c.ends(i, start), func(end int) bool {
		_, found := slices.BinarySearch(allowed, end)
		return !found
	})
}

// starts returns the offsets at which each word, and then the end of the text,
// lies in some counting of the whole record.
func (c *counting) starts() [][]int {
	starts := make([][]int, len(c.words)+1)
	starts[0] = []int{0}
	for i := range c.words {
		for _, start := range starts[i] {
			starts[i+1] = append(starts[i+1], c.ends(i, start)...)
		}
		slices.Sort(starts[i+1])
		starts[i+1] = slices.Compact(starts[i+1])
	}
	starts[len(c.words)] = slices.DeleteFunc(starts[len(c.words)], func(end int) bool { return end != len(c.cut)-1 })
	for i := range slices.Backward(c.words) {
		starts[i] = slices.DeleteFunc(starts[i], func(start int) bool { return len(c.endsAmong(starts[i+1], i, start)) == 0 })
	}
	return starts
}
