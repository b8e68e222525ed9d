package align

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/graft/graft/lang/graph"
)

// The order of an AMR says little about that of its text, so a graph with a root is aligned by nearness instead. Every
// run of words that could express a concept is a candidate. The surest is taken first: the only
// candidate of its concept and of its word, or else the one that lies nearest to the words of the
// concept's neighbours in the graph. Taking one draws the neighbours' candidates towards it.

// What a candidate's score is made of. The figures are guesses, of which only the rough sizes matter.
const (
	neighbourPull = 120 // a neighbour's words are next to it; this is divided by their distance
	secondPull    = 40  // the same for a concept two edges away
	derivedScore  = -20 // the word only shares a stem with the lemma, as restoration does with restore
)

// Bounds on the work for one document. Past them, the later concepts get no words.
const (
	maxComparisons = 1 << 24
	maxCandidates  = 1 << 12
)

// A candidate is a run of pieces that could express a concept, or the name or number that it holds.
type candidate struct {
	concept, at, pieces int
	constant, derived   bool
	score               int
}

type rootedAligner struct {
	text
	candidates []candidate
	first      []int   // for each concept, where its candidates start
	claims     []int   // for each piece, how many candidates start there
	neighbours [][]int // for each concept
	phrase     []byte
}

var rootedAligners = sync.Pool{New: func() any { return new(rootedAligner) }}

// Rooted returns the first and last word of each concept of a graph that has a root, or -1 and -1.
// own has the words that express the concept itself. whole has those too or, for
// a concept without any, the words of its name or number. No word goes to two concepts.
func Rooted[Extent ~struct{ From, To int }](g *graph.Graph, words []string) (own, whole []Extent) {
	a := rootedAligners.Get().(*rootedAligner)
	defer rootedAligners.Put(a)
	a.read(words)
	a.link(g)
	a.candidates, a.first = a.candidates[:0], a.first[:0]
	a.claims = append(a.claims[:0], make([]int, len(a.pieces))...)
	for i := range g.Concepts {
		a.first = append(a.first, len(a.candidates))
		if i*len(a.pieces) < maxComparisons {
			a.propose(g, i)
		}
	}
	a.first = append(a.first, len(a.candidates))

	both := slices.Repeat([]Extent{{-1, -1}}, 2*len(g.Concepts))
	own, whole = both[:len(g.Concepts):len(g.Concepts)], both[len(g.Concepts):]
	take := func(c candidate) {
		whole[c.concept] = (Extent{a.pieces[c.at].token, a.pieces[c.at+c.pieces-1].token})
		if !c.constant {
			own[c.concept] = whole[c.concept]
		}
		a.take(c)
	}
	for _, c := range a.candidates {
		if !c.derived && a.first[c.concept+1]-a.first[c.concept] == 1 && a.isFree(c) && (a.claims[c.at] == 1 || c.pieces > 1) {
			take(c)
		}
	}
	for {
		best := -1
		for i, c := range a.candidates {
			if (best < 0 || c.score > a.candidates[best].score) && a.isFree(c) {
				best = i
			}
		}
		if best < 0 {
			return own, whole
		}
		take(a.candidates[best])
	}
}

func (a *rootedAligner) link(g *graph.Graph) {
	a.neighbours = slices.Grow(a.neighbours[:0], len(g.Concepts))[:len(g.Concepts)]
	for i := range g.Concepts {
		a.neighbours[i] = a.neighbours[i][:0]
	}
	for i := range g.Concepts {
		for j := range g.Concepts[i].Edges {
			e := &g.Concepts[i].Edges[j]
			if e.Kind == graph.ToConcept {
				a.neighbours[i] = append(a.neighbours[i], e.Target)
				a.neighbours[e.Target] = append(a.neighbours[e.Target], i)
			}
		}
	}
}

// isFree reports whether neither the candidate's concept nor its words have been taken.
func (a *rootedAligner) isFree(c candidate) bool {
	return c.pieces > 0 && !slices.ContainsFunc(a.pieces[c.at:c.at+c.pieces], isTaken)
}

func (a *rootedAligner) of(concept int) []candidate {
	return a.candidates[a.first[concept]:a.first[concept+1]]
}

func (a *rootedAligner) take(c candidate) {
	for i := range c.pieces {
		a.pieces[c.at+i].taken = true
	}
	for i := range a.of(c.concept) {
		a.of(c.concept)[i].pieces = 0
	}
	attract := func(concept, pull int) {
		others := a.of(concept)
		for i, other := range others {
			gap := max(other.at-(c.at+c.pieces-1), c.at-(other.at+other.pieces-1))
			others[i].score += pull / max(gap, 1)
		}
	}
	const hub = 32 // the neighbours of a concept with more edges than this are not near each other
	for _, neighbour := range a.neighbours[c.concept] {
		attract(neighbour, neighbourPull)
		if len(a.neighbours[neighbour]) <= hub {
			for _, second := range a.neighbours[neighbour] {
				attract(second, secondPull)
			}
		}
	}
}

func (a *rootedAligner) add(c candidate) {
	if len(a.candidates) < maxCandidates {
		a.candidates = append(a.candidates, c)
		a.claims[c.at]++
	}
}

// propose lists the candidates of a concept.
func (a *rootedAligner) propose(g *graph.Graph, concept int) {
	c := &g.Concepts[concept]
	if c.Lemma == "name" && c.Sense == "" || strings.HasSuffix(c.Lemma, "-entity") || strings.HasSuffix(c.Lemma, "-quantity") {
		a.proposeConstants(c, concept)
		return
	}
	// A particle, as in give-up, may stand apart from its verb.
	head, rest, _ := strings.Cut(c.Lemma, "-")
	a.phrase = fold(a.phrase[:0], head)
	it := item{head: len(a.phrase), verb: c.Sense != "" && c.Sense != "91"}
	a.phrase = fold(a.phrase, rest)
	if len(a.phrase) == 0 {
		return
	}
	it.phrase = a.phrase
	synonyms := loadLexicon()[c.Lemma].words
	for at := range a.pieces {
		p := &a.pieces[at]
		if synonyms != nil && slices.Contains(synonyms, string(a.word(at))) {
			a.add(candidate{concept: concept, at: at, pieces: 1})
			continue
		}
		if p.initial != it.phrase[0] && p.lemmas == nil {
			continue
		}
		n := a.says(&it, at)
		if n > 0 {
			a.add(candidate{concept: concept, at: at, pieces: n})
		} else if p.class&^openClass == 0 && sharesStem(a.word(at), it.phrase) {
			a.add(candidate{concept: concept, at: at, pieces: 1, derived: true, score: derivedScore})
		}
	}
}

// proposeConstants lists the places where the text spells a concept's constants, taken together, as it does a name.
func (a *rootedAligner) proposeConstants(c *graph.Concept, concept int) {
	a.phrase = a.phrase[:0]
	for i := range c.Edges {
		a.phrase = fold(a.phrase, c.Edges[i].Text)
	}
	if len(a.phrase) == 0 {
		return
	}
	for at := range a.pieces {
		n := 0
		p := &a.pieces[at]
		if p.initial == a.phrase[0] || p.lemmas != nil {
			n = a.spells(at, a.phrase, true)
		} else if p.class&numeral != 0 && a.phrase[0] <= '9' {
			if number, err := strconv.Atoi(string(a.phrase)); err == nil {
				n = a.counts(at, number)
			}
		}
		if n > 0 {
			a.add(candidate{concept: concept, at: at, pieces: n, constant: true})
		}
	}
}

// nounEndings derive a noun from a verb, even from one as short as act.
var nounEndings = []string{"or", "ors", "ers", "ion", "ions", "ings"}

// sharesStem reports whether a word and a lemma start alike for long enough that one may be derived from the other.
func sharesStem(word, lemma []byte) bool {
	const least, longestEnding = 4, 3
	shared := commonPrefix(word, lemma)
	return shared >= least && min(len(word), len(lemma))-shared <= min(longestEnding, shared-least+1) ||
		len(lemma) >= least-1 && bytes.HasPrefix(word, lemma) && slices.Contains(nounEndings, string(word[len(lemma):]))
}
