// Package align finds the words that express each concept of a graph. [Concepts] is for SBN, and [Rooted] for AMR.
//
// SBN is written roughly in the order of its text, so most of the work is a weighted longest common subsequence.
// One sequence is the items: the graph's concepts and box separators. The other is the pieces: the text's words,
// clitics and clause-ending marks. A concept matches its name, its number, a form of its lemma or a suitable
// pronoun. A separator matches a conjunction or a comma, but only as a landmark: the match keeps the two sequences
// in step, and is not reported.
//
// When the graph has a predicate twice and the text has it once, as in ellipsis, the names, pronouns and clause
// boundaries around the word decide which concept gets it, and a tie goes to the earlier. Each concept that is
// left over then takes the nearest free word that matches, in any order, or failing that a word that resembles it.
//
// Pronouns, inflection and numerals are English. In other languages only names, digits and shared words are found,
// and package induce learns the rest from a whole corpus.
package align

import (
	"bytes"
	"slices"
	"sync"

	"github.com/graft/graft/lang/graph"
)

// Concepts returns the first and last word of each concept, or -1 and -1.
//
// No word goes to two concepts, except that a contraction has one for each part,
// and that the holder of a Role, such as the person who is a teacher,
// shares the role's words if it has none of its own.
func Concepts[Extent ~struct{ From, To int }](g *graph.Graph, words []string) []Extent {
	a := aligners.Get().(*aligner)
	defer aligners.Put(a)
	a.read(words)
	a.describe(g)
	a.alignInOrder()
	a.alignLeftovers(a.crossing)
	a.alignLeftovers(a.resembling)
	a.dropFalseFriend()

	extents := make([]Extent, len(g.Concepts))
	for i := range g.Concepts {
		it := &a.items[a.itemOf[i]]
		if it.from >= 0 && it.pronounWeight == hintWeight && a.pieces[it.from].taken {
			it.from = -1 // In "is a pilot", the word belongs to the verb be, and not to its tense.
		}
		for _, e := range g.Concepts[i].Edges {
			if it.from < 0 && e.Label == "Role" && a.target(e) != nil {
				it = a.target(e)
			}
		}
		extents[i] = (Extent{-1, -1})
		if it.from >= 0 {
			extents[i] = Extent{a.pieces[it.from].token, a.pieces[it.to].token}
		}
	}
	return extents
}

// dropFalseFriend unties a form of be, do or have that opens a text in which no other word
// is known or found to be English. Such a word is more likely another language's, as in "Was ist er?".
func (a *aligner) dropFalseFriend() {
	isKnown := func(p piece) bool { return p.class != 0 && p.end > p.start }
	isFound := func(it item) bool { return it.concept >= 0 && it.from > 0 && !it.named }
	if len(a.pieces) < 3 || !a.is(0, auxiliary) || slices.ContainsFunc(a.pieces[1:], isKnown) || slices.ContainsFunc(a.items, isFound) {
		return
	}
	for i := range a.items {
		if a.items[i].from == 0 {
			a.items[i].from = -1
		}
	}
}

// An aligner holds one document's working state. Its buffers are reused.
type aligner struct {
	text
	graph   *graph.Graph
	items   []item
	itemOf  []int  // for each concept
	phrases []byte // backs the items' phrases
	scores  []weight
}

var aligners = sync.Pool{New: func() any { return new(aligner) }}

// A long document is aligned a window at a time, which keeps the work linear.
const (
	windowItems  = 256
	windowPieces = 8 * windowItems
)

// alignInOrder finds the heaviest matching that keeps both the items and the pieces in order.
func (a *aligner) alignInOrder() {
	at := 0
	for items := a.items; len(items) > 0; {
		// The end of a window lacks context, so it is aligned again with the next.
		// It gets only its share of the text, or copies would take the words of later sentences.
		window, keep, share := items, len(items), len(a.pieces)-at
		if len(items) > windowItems {
			window, keep, share = items[:windowItems], windowItems/2, share*windowItems/len(items)
		}
		at = a.alignWindow(window, keep, at, min(share, windowPieces))
		items = items[keep:]
	}
}

// alignWindow finds the heaviest ordered matching of the items with n pieces from
// start, records it for the first keep items, and returns the next free piece.
func (a *aligner) alignWindow(items []item, keep, start, n int) int {
	// scores[i*width+j] is the best that items[i:] can do with the pieces from start+j.
	width := n + 1
	size := (len(items) + 1) * width
	a.scores = slices.Grow(a.scores[:0], size)[:size]
	scores := a.scores
	clear(scores[size-width:])
	gain := func(i, j int, m match) weight {
		// Ties go to the earlier item, and those over a word before those over a landmark.
		w := m.weight*windowItems*32 - weight(i)
		if !m.landmark {
			w -= weight(i)
		}
		return w + scores[(i+1)*width+min(j+m.pieces, n)]
	}
	for i := len(items) - 1; i >= 0; i-- {
		it := &items[i]
		row := scores[i*width:][:width]
		below := scores[(i+1)*width:][:width]
		row[n] = 0
		for j := n - 1; j >= 0; j-- {
			row[j] = max(row[j+1], below[j])
			m := a.match(it, start+j)
			if m.pieces > 0 {
				row[j] = max(row[j], gain(i, j, m))
			}
		}
	}

	next := start
	for i, j := 0, 0; i < keep && j < n; {
		score := scores[i*width+j]
		if score == scores[(i+1)*width+j] {
			i++
			continue
		}
		m := a.match(&items[i], start+j)
		if m.pieces > 0 && gain(i, j, m) == score {
			if !m.landmark {
				a.tie(&items[i], start+j, m)
			}
			i, j = i+1, j+m.pieces
			next = start + j
		} else {
			j++
		}
	}
	return next
}

// tie aligns an item with the pieces of a match. After a mere hint, the pieces stay free for another item.
func (a *aligner) tie(it *item, at int, m match) {
	it.from, it.to = at, at+m.pieces-1
	for i := it.from; i <= it.to; i++ {
		a.pieces[i].taken = m.weight > hintWeight
	}
}

// A finder returns the item's match at a piece, or the zero match. far says how far the piece lies from where the
// item was expected.
type finder func(it *item, at int, far distance) match

type distance struct {
	pieces        int
	anotherClause bool
}

// alignLeftovers gives each concept that has no words the free match nearest to
// those of the concept before it, within its sentence.
func (a *aligner) alignLeftovers(find finder) {
	near, separated := 0, false
	for i := range a.items {
		it := &a.items[i]
		if it.concept < 0 {
			separated = separated || it.landmarkWeight == boundaryWeight
			continue
		}
		if it.from < 0 && (it.phrase != nil || it.pronounWeight == pronounWeight && it.pronouns != 0) {
			before, m := a.nearest(it, near, -1, separated, find)
			after, n := a.nearest(it, near, +1, separated, find)
			if n.pieces > 0 && (m.pieces == 0 || after-near <= near-before) {
				a.tie(a.bestPlacedTwin(it, after), after, n)
			} else if m.pieces > 0 {
				a.tie(a.bestPlacedTwin(it, before), before, m)
			}
		}
		if it.from >= 0 {
			near, separated = it.to, false
		}
	}
}

// nearest looks for a free match in one direction, as far as the end of the item's sentence.
// If the item is separated from the starting point, its clause lies beyond the next connective.
func (a *aligner) nearest(it *item, at, step int, separated bool, find finder) (int, match) {
	ahead := separated && step > 0
	for far := (distance{anotherClause: separated}); 0 <= at && at < len(a.pieces) && far.pieces < windowItems; at, far.pieces = at+step, far.pieces+1 {
		p := &a.pieces[at]
		if p.class&fullStop != 0 && !ahead {
			break
		}
		if p.class&connective != 0 {
			far.anotherClause, ahead = !ahead, ahead && p.class&fullStop == 0
		}
		if p.taken {
			continue
		}
		m := find(it, at, far)
		if m.pieces > 0 && !slices.ContainsFunc(a.pieces[at:at+m.pieces], isTaken) {
			return at, m
		}
	}
	return 0, match{}
}

// bestPlacedTwin chooses among it and the later unaligned concepts that have the same phrase. It returns the one
// that has an argument whose words lie nearest to the given piece.
func (a *aligner) bestPlacedTwin(it *item, at int) *item {
	if it.phrase == nil {
		return it
	}
	best, next := it, a.itemOf[it.concept]+1
	for i := next; i < min(next+windowItems, len(a.items)); i++ {
		twin := &a.items[i]
		if twin.from < 0 && bytes.Equal(twin.phrase, it.phrase) && a.argumentDistance(twin, at) < a.argumentDistance(best, at) {
			best = twin
		}
	}
	return best
}

func (a *aligner) argumentDistance(it *item, at int) int {
	least := len(a.pieces)
	for _, e := range a.graph.Concepts[it.concept].Edges {
		argument := a.target(e)
		if argument != nil && argument.from >= 0 {
			least = min(least, max(argument.from-at, at-argument.to))
		}
	}
	return least
}

// target returns the concept that an edge points to, or nil.
func (a *aligner) target(e graph.Edge) *item {
	if e.Kind != graph.ToConcept || e.Target < 0 || e.Target >= len(a.itemOf) {
		return nil
	}
	return &a.items[a.itemOf[e.Target]]
}

func isTaken(p piece) bool { return p.taken }

// crossing is the finder for words that are out of order. It accepts a content word at any distance, a pronoun if
// it is close, and a form of be, do or have if it is close and in the same clause.
func (a *aligner) crossing(it *item, at int, far distance) match {
	const reach = 5
	m := a.match(it, at)
	doubtful := m.weight < pronounWeight || a.is(at, modal|preposition) || a.is(at, auxiliary) && far.anotherClause
	if m.landmark || doubtful || m.weight < wordWeight && far.pieces > reach {
		return match{}
	}
	return m
}

// resembling is the finder of last resort. It accepts a word that starts as the item's phrase does (Italian for
// Italy), one word of a longer phrase, or the going of "going to". If another concept with the same phrase has
// words, the item is taken for an elided copy and gets none.
func (a *aligner) resembling(it *item, at int, _ distance) match {
	const least = 4
	word := a.word(at)
	if len(word) < least-1 || it.phrase == nil || a.pieces[at].class&^openClass != 0 {
		return match{}
	}
	shared := commonPrefix(word, it.phrase)
	similar := shared >= least && 2*shared >= min(len(word), len(it.phrase))
	part := it.head < len(it.phrase) && (shared == it.head && shared == len(word) || len(word) >= least && bytes.HasSuffix(it.phrase, word))
	going := a.strandsTo(at) && a.says(it, at) == 1
	if !similar && !part && !going {
		return match{}
	}
	i := a.itemOf[it.concept]
	for _, other := range a.items[max(i-windowItems, 0):min(i+windowItems, len(a.items))] {
		if other.from >= 0 && bytes.Equal(other.phrase, it.phrase) {
			return match{}
		}
	}
	return match{weight: vagueWeight, pieces: 1}
}
