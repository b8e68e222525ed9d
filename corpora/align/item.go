package align

import (
	"strconv"
	"strings"

	"github.com/graft/graft/lang/graph"
)

// A weight says how strongly a match argues for an alignment.
type weight int32

const (
	hintWeight    weight = 2 // a tense or a modal box at an auxiliary
	standInWeight weight = 3 // a predicate at the auxiliary that could stand for it
	vagueWeight   weight = 4 // a word that more often has another use
	pronounWeight weight = 10
	lightWeight   weight = 12 // be, do or have
	wordWeight    weight = 16
	// A clause boundary outweighs a word. Otherwise, where an adverb is out of order, the aligner could gain
	// its word by giving the spoken verb to the elided copy in the next clause.
	boundaryWeight weight = 24
)

// An item is a concept or a separator, with the words that could express it.
type item struct {
	concept int // or -1 for a separator

	// phrase is the folded name, constant or lemma; head is the length of its first word.
	phrase []byte
	head   int
	verb   bool
	named  bool
	number int // or -1

	// pronouns express the concept. landmarks only hold its place in the order.
	pronouns, landmarks           class
	pronounWeight, landmarkWeight weight

	from, to int // the pieces found, or -1
}

// describe lists the graph's concepts and separators in the order written.
func (a *aligner) describe(g *graph.Graph) {
	a.graph = g
	a.items, a.phrases, a.itemOf = a.items[:0], a.phrases[:0], a.itemOf[:0]
	box := 0
	for i := range g.Concepts {
		c := &g.Concepts[i]
		for box < c.Box && box+1 < len(g.Boxes) {
			box++
			if g.Boxes[box].From != box {
				a.items = append(a.items, separatorItem(g.Boxes[box].Separator))
			}
		}
		a.itemOf = append(a.itemOf, len(a.items))
		a.items = append(a.items, item{concept: i, number: -1, from: -1, to: -1})
		a.describeConcept(&a.items[len(a.items)-1], c)
	}
}

func separatorItem(separator string) item {
	it := item{concept: -1, number: -1, landmarks: connective, landmarkWeight: hintWeight}
	switch separator {
	case "NEGATION":
		it.landmarks |= negation
	case "POSSIBILITY", "NECESSITY":
		it.landmarks = modal
	case "CONJUNCTION":
	default:
		it.landmarkWeight = boundaryWeight
	}
	return it
}

func (a *aligner) describeConcept(it *item, c *graph.Concept) {
	phrase := c.Lemma
	it.pronounWeight = pronounWeight
	if c.Pos == "n" {
		it.pronouns = pronounsFor[c.Lemma]
	} else if c.Pos != "r" {
		it.verb = c.Pos == "v"
		it.landmarks, it.landmarkWeight = auxiliary|modal|infinitive, standInWeight
	}
	for i := range c.Edges {
		e := &c.Edges[i]
		switch {
		case e.Kind == graph.ToName && e.Text != "?" && c.Pos == "n":
			phrase, it.named, it.pronouns = e.Text, true, 0
		case e.Kind == graph.ToConstant && c.Pos == "n":
			phrase = it.describeConstant(e, phrase)
		case e.Kind != graph.ToConcept:
		case e.Label == "Role" && !it.named:
			// The holder of a role is not spoken: "teacher" expresses teacher.n.01, and not the person.n.01 before it.
			phrase, it.pronouns = "", 0
		case e.Label == "Role":
			it.pronouns = 0
		case e.Label == "ANA" && it.pronouns == 0:
			it.pronouns = thing
		case e.Label == "Sub" && c.Lemma == "entity":
			it.pronouns, it.pronounWeight = group, hintWeight
		case e.Label == "Time" && 0 <= e.Target && e.Target < it.concept:
			// A tense is written before its predicate when an auxiliary carries it.
			tense := &a.items[a.itemOf[e.Target]]
			if tense.phrase == nil && tense.pronouns == 0 {
				tense.pronouns, tense.pronounWeight = auxiliary|modal, hintWeight
			}
		}
	}
	a.setPhrase(it, phrase)
}

// describeConstant updates the item for one of its concept's constants, such as speaker or a quantity, and returns
// the phrase that should replace the given one.
func (it *item) describeConstant(e *graph.Edge, phrase string) string {
	switch e.Text {
	case "speaker", "hearer":
		if e.Label != "EQU" && e.Label != "Sub" {
			return phrase
		}
		it.pronouns = hearer
		if e.Text == "speaker" {
			it.pronouns = speaker
		}
		return ""
	case "now":
		if phrase == "time" {
			return ""
		}
	case "?", "+", "-":
	default:
		if phrase == "time" || phrase == "quantity" || phrase == "measure" || phrase == "entity" || phrase == "number" {
			hour, _ := strings.CutSuffix(e.Text, ":00")
			n, err := strconv.Atoi(hour)
			if err == nil && n >= 0 {
				it.number = n
			}
			it.pronouns = 0
			return e.Text
		}
	}
	return phrase
}

// pronounsFor has the nouns that SBN writes for pronouns, as it writes male.n.02 for "he".
var pronounsFor = map[string]class{
	"male":     male,
	"female":   female,
	"person":   people | vague,
	"entity":   thing | vague,
	"thing":    thing | vague,
	"location": place,
}

func (a *aligner) setPhrase(it *item, phrase string) {
	start := len(a.phrases)
	head := strings.IndexAny(phrase, "_ -~.:")
	if head < 0 {
		head = len(phrase)
	}
	a.phrases = fold(a.phrases, phrase[:head])
	it.head = len(a.phrases) - start
	a.phrases = fold(a.phrases, phrase[head:])
	if len(a.phrases) > start {
		it.phrase = a.phrases[start:]
	}
}

// A match is a run of pieces that suits an item.
type match struct {
	weight   weight
	pieces   int
	landmark bool // the pieces do not express the item
}

// match returns the best match for the item that starts at the given piece, or the zero match.
func (t *text) match(it *item, at int) match {
	p := &t.pieces[at]
	if it.phrase != nil && (p.initial == it.phrase[0] || p.lemmas != nil) {
		n := t.says(it, at)
		if n > 0 {
			return match{weight: t.weigh(at) + weight(n-1), pieces: n, landmark: n == 1 && t.strandsTo(at)}
		}
	}
	if p.class&numeral != 0 && it.number >= 0 {
		n := t.counts(at, it.number)
		if n > 0 {
			return match{weight: lightWeight, pieces: n}
		}
	}
	shared := p.class & it.pronouns
	switch {
	case shared == vague:
		return match{weight: vagueWeight, pieces: 1}
	case shared != 0:
		return match{weight: it.pronounWeight, pieces: 1}
	case it.landmarkWeight == hintWeight && p.class&(connective|negation) == connective && at > 0 && t.is(at-1, connective):
		// In ", but" there is one boundary, and it is not that of a negation.
	case p.class&it.landmarks != 0:
		return match{weight: it.landmarkWeight, pieces: 1, landmark: true}
	}
	return match{}
}

// says returns how many pieces, from the given one, express the item's phrase, or 0. A phrasal verb that is
// separated from its particle is expressed by the verb alone.
func (t *text) says(it *item, at int) int {
	compound := it.head < len(it.phrase)
	n := t.spells(at, it.phrase, compound || it.named)
	if n > 0 || !compound || it.head == 0 {
		return n
	}
	if t.spells(at, it.phrase[:it.head], false) != 1 {
		return 0
	}
	if at+1 < len(t.pieces) {
		n := t.spells(at+1, it.phrase[it.head:], true)
		if n > 0 {
			return 1 + n
		}
	}
	if it.verb {
		return 1
	}
	return 0
}

// weigh returns the weight of a match at a piece. It is lower for a word that may be a function word, and lower
// still if an auxiliary follows.
func (t *text) weigh(at int) weight {
	switch {
	case t.is(at, connective) && t.is(at+1, auxiliary|modal): // "so did" has no adverb of degree
		return hintWeight
	case t.is(at, modal|preposition), t.is(at, semiAuxiliary) && t.is(at+1, infinitive):
		return pronounWeight
	case !t.is(at, auxiliary):
		return wordWeight
	case t.is(at+1, auxiliary), t.is(at+2, auxiliary):
		return lightWeight - 1
	}
	return lightWeight
}

// strandsTo reports whether the piece is a semi-auxiliary before a stranded to, like going in "he isn't going to".
// Such a word does not express the verb go.
func (t *text) strandsTo(at int) bool {
	return t.is(at, semiAuxiliary) && t.is(at+1, infinitive) && (at+2 == len(t.pieces) || t.is(at+2, connective|additive))
}
