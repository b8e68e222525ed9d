package corpora

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"
)

// The released span trees count BERT word pieces, not words, which shows as a
// root span longer than the utterance. The file itself says how to count: a
// word has the same number of pieces everywhere, that number is 1 in a record
// with no excess, and no span starts or ends inside a word. For each record
// with an excess we find the piece offsets at which each word can start. Words
// whose width that settles are learned, and help with other records. Where
// doubt remains, an entity's leaf is pinned to the words of its name.

// maxPieceStates bounds the table for one record.
const maxPieceStates = 1 << 16

var errPieces = errors.New("the spans run past the last word, and do not fit any one way of counting word pieces")

// repairSpans recounts the span trees of a file's records in words. It removes
// those that stay in doubt or are no trees, and reports each.
func repairSpans(records []Record, report func(record int, err error)) {
	var (
		pending []int
		words   = make([][]string, len(records))
	)
	for i, r := range records {
		if len(r.Spans) > 0 {
			if words[i] = strings.Fields(r.Text); pieceCount(r.Spans) > len(words[i]) {
				pending = append(pending, i)
			}
		}
	}
	if len(pending) > 0 {
		widths := map[string]int{}
		for i, r := range records {
			if pieceCount(r.Spans) == len(words[i]) {
				for _, word := range words[i] {
					widths[word] = 1
				}
			}
		}
		pending = settle(records, words, pending, widths)
	}
	for _, i := range pending {
		records[i].Spans = nil
		report(i, errPieces)
	}
	for i, r := range records {
		if err := checkTree(r.Spans, len(words[i])); err != nil {
			records[i].Spans = nil
			report(i, err)
		}
	}
}

// settle recounts the pending records that it can, and returns the others.
func settle(records []Record, words [][]string, pending []int, widths map[string]int) []int {
	attempt := func(widths map[string]int, pin bool) {
		pending = slices.DeleteFunc(pending, func(i int) bool { return recount(records[i].Spans, words[i], widths, pin) })
	}
	for _, pin := range []bool{false, true} {
		for known := -1; known < len(widths); {
			known = len(widths)
			attempt(widths, pin)
		}
	}
	// A file may mix trees that count words with trees that count pieces.
	attempt(nil, true)
	return pending
}

func pieceCount(spans []Span) (n int) {
	for _, span := range spans {
		n = max(n, min(span.To, 1<<30)+1)
	}
	return n
}

// recount rewrites spans in words if there is just one way to, and reports
// whether it did. It adds the widths that it finds to widths, unless that is nil.
func recount(spans []Span, words []string, widths map[string]int, pin bool) bool {
	pieces := pieceCount(spans)
	excess := pieces - len(words)
	if len(words)*(excess+1) > maxPieceStates || len(words) == 0 || slices.ContainsFunc(spans, func(s Span) bool { return !s.within(pieces) }) {
		return false
	}
	c := counting{words: words, widths: widths, excess: excess, cut: make([]bool, pieces+1)}
	for _, span := range spans {
		c.cut[span.From], c.cut[span.To+1] = true, true
		if pin {
			c.pin(span)
		}
	}
	starts := c.starts()
	wordAt := make([]int, pieces+1) // one more than the word that starts there; -1 if several can
	for i, offsets := range starts {
		if widths != nil && i > 0 && len(offsets) == 1 && len(starts[i-1]) == 1 {
			widths[words[i-1]] = offsets[0] - starts[i-1][0]
		}
		for _, offset := range offsets {
			if wordAt[offset] == 0 {
				wordAt[offset] = i + 1
			} else {
				wordAt[offset] = -1
			}
		}
	}
	if slices.ContainsFunc(spans, func(s Span) bool { return wordAt[s.From] <= 0 || wordAt[s.To+1] <= 0 }) {
		return false
	}
	for i, span := range spans {
		spans[i].From, spans[i].To = wordAt[span.From]-1, wordAt[span.To+1]-2
	}
	return true
}

// A counting is what is known of how one record's words fall into pieces.
type counting struct {
	words  []string
	widths map[string]int
	excess int
	cut    []bool      // by offset: some word starts here
	pinned map[int]int // by word: the offset at which it starts
}

// pin ties an entity's leaf to its name, if the text has that just once.
func (c *counting) pin(leaf Span) {
	_, name, ok := entityOf(leaf.Type)
	parts := strings.Fields(name)
	var found []int
	for i := 0; ok && len(parts) > 0 && i+len(parts) <= len(c.words); i++ {
		if slices.EqualFunc(c.words[i:i+len(parts)], parts, strings.EqualFold) {
			found = append(found, i)
		}
	}
	if len(found) == 1 {
		if c.pinned == nil {
			c.pinned = map[int]int{}
		}
		c.pinned[found[0]], c.pinned[found[0]+len(parts)] = leaf.From, leaf.To+1
	}
}

// ends returns the offsets at which word i can end if it starts at start.
func (c *counting) ends(i, start int) (ends []int) {
	width, known := c.widths[c.words[i]]
	pin, pinned := c.pinned[i+1]
	last := min(start+utf8.RuneCountInString(c.words[i]), i+1+c.excess)
	for end := start + 1; end <= last; end++ {
		if (!known || end-start == width) && (!pinned || end == pin) {
			ends = append(ends, end)
		}
		if c.cut[end] {
			break
		}
	}
	return ends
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
		starts[i] = slices.DeleteFunc(starts[i], func(start int) bool {
			return !slices.ContainsFunc(c.ends(i, start), func(end int) bool {
				_, found := slices.BinarySearch(starts[i+1], end)
				return found
			})
		})
	}
	return starts
}
