package induce

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/lang/graph"
)

// MinForeign is the fewest records in another language from which [Concepts] learns.
const MinForeign = 200

// Concepts learns which words express the concepts of a corpus of graphs whose texts are not English. The spans in
// its result are alignments. Records that package align can deal with are kept, and so is every record unless half
// of the texts, and at least [MinForeign], are far beyond it. Of the options, it ignores Keep and Wordless.
//
// A graph with boxes is written roughly in the order of its text. So its concepts and separators are made a chain
// of units, each the argument of the one before, and the learner for trees finds that an argument stands after its
// predicate. Separators take words such as "not" out of the way, but their leaves are not reported.
func Concepts(ctx context.Context, corpus *corpora.Corpus, options Options) (*Result, error) {
	result := &Result{Trees: slices.Repeat([]Tree{{Kept: true}}, len(corpus.Records))}
	c := chainer{vocabulary: &vocabulary{}, symbols: map[conceptKey]*symbol{}}
	var examples []*example
	var holders [][]holder
	texts, foreign := 0, 0
	err := analyze(ctx, corpus, func(i int, d *corpora.Document) {
		if refusal(d) != "" {
			return
		}
		texts++
		if len(d.Spans) > 0 || !d.Graph.Ordered || d.Graph.HasAnchors() || len(d.Graph.Concepts)+len(d.Graph.Boxes) > maxUnits {
			return
		}
		found, missed := countEnglish(d)
		if 2*found < missed {
			foreign++
		}
		if found < 2*missed {
			examples = append(examples, &example{record: i, words: c.wordsOf(d.Tokens), units: c.chain(d.Graph)})
			holders = append(holders, holdersOf(d.Graph))
		}
	})
	if err != nil || foreign < max(MinForeign, texts/2) {
		return result, err
	}
	l := learner{vocabulary: c.vocabulary, known: newKnownPhrases(options.Lexicon, c.vocabulary), seed: options.Seed, freedom: chainFreedom}
	m, err := l.learn(ctx, examples, MaxRounds, options.Progress)
	if err == nil {
		err = m.each(ctx, examples, m.dropDoubtful)
	}
	if err != nil {
		return nil, err
	}
	for i, e := range examples {
		result.Trees[e.record] = Tree{Spans: e.alignment(holders[i])}
	}
	result.Unused, result.Lexicon = l.known.unused(examples), lexiconOf(examples, c.vocabulary)
	return result, nil
}

// countEnglish counts the concepts for which package align, which knows English, found words, and those for which
// it did not. Names and numbers prove nothing, and neither does a tense or a pronoun that has no word.
func countEnglish(d *corpora.Document) (found, missed int) {
	for i := range d.Graph.Concepts {
		c := &d.Graph.Concepts[i]
		key := keyOf(c)
		switch {
		case key.isName, key.constant != "" && d.Leaves[i] == corpora.Unaligned:
		case d.Leaves[i] == corpora.Unaligned:
			missed++
		case !strings.ContainsAny(key.constant, "0123456789"):
			found++
		}
	}
	return found, missed
}

// A conceptKey has what decides the words of a concept or a separator.
type conceptKey struct {
	// category is the concept's whole name, and stem the same without its sense, or else the name that it bears.
	category, stem string
	// constant says what a pronoun, a tense or a quantity is: "EQU speaker", "TPR now".
	constant string
	isName   bool
}

func keyOf(c *graph.Concept) conceptKey {
	key := conceptKey{category: c.String(), stem: c.Lemma + "." + c.Pos}
	for _, e := range c.Edges {
		switch {
		case c.Pos != "n":
		case e.Kind == graph.ToName && e.Text != "?":
			return conceptKey{category: key.category, stem: e.Text, isName: true}
		case (e.Kind == graph.ToConstant || e.Kind == graph.ToName) && (e.Label == "EQU" || c.Lemma == "time" || e.Text == "?"):
			key.constant = e.Label + " " + e.Text
		}
	}
	return key
}

// A holder is a concept with no name, such as the person who is a teacher, that shares the words of its role.
type holder struct{ concept, role int }

func holdersOf(g *graph.Graph) (holders []holder) {
	for i := range g.Concepts {
		c := &g.Concepts[i]
		role := slices.IndexFunc(c.Edges, func(e graph.Edge) bool { return e.Label == "Role" && e.Kind == graph.ToConcept })
		if role >= 0 && !keyOf(c).isName && keyOf(c).constant == "" {
			holders = append(holders, holder{i, c.Edges[role].Target})
		}
	}
	return holders
}

// isInflection reports whether a concept is a tense that is written after its predicate. One that an auxiliary
// carries is written before.
func isInflection(g *graph.Graph, concept int) bool {
	c := &g.Concepts[concept]
	isTense := c.Lemma == "time" && strings.HasSuffix(keyOf(c).constant, " now")
	return isTense && slices.ContainsFunc(g.Concepts[:concept], func(earlier graph.Concept) bool {
		return slices.ContainsFunc(earlier.Edges, func(e graph.Edge) bool { return e.Kind == graph.ToConcept && e.Target == concept })
	})
}

// A chainer turns graphs into units.
type chainer struct {
	*vocabulary
	symbols map[conceptKey]*symbol
}

func (c chainer) chain(g *graph.Graph) []unit {
	holders := holdersOf(g)
	units := make([]unit, 0, len(g.Concepts)+len(g.Boxes)-1)
	for n, isBox := range g.Written() {
		u := unit{node: none, parent: int32(len(units) - 1)}
		switch {
		case isBox && n > 0:
			u.symbol = c.symbol(conceptKey{category: g.Boxes[n].Separator, stem: g.Boxes[n].Separator})
		case !isBox && !isInflection(g, n) && !slices.ContainsFunc(holders, func(h holder) bool { return h.concept == n }):
			u.symbol, u.node = c.symbol(keyOf(&g.Concepts[n])), int32(n)
		default:
			continue
		}
		u.repeat = slices.ContainsFunc(units, func(earlier unit) bool { return earlier.sense == u.sense })
		units = append(units, u)
	}
	for u := range units {
		units[u].end = int32(len(units))
	}
	return units
}

func (c chainer) symbol(key conceptKey) *symbol {
	if c.symbols[key] == nil {
		s := &symbol{sense: c.senses.number(key.stem + " " + key.constant), category: key.category, nameWords: 1, isName: key.isName, optional: true}
		s.name, _, _ = strings.Cut(key.stem, ".")
		// A verb gets one word only. Its regular neighbours are articles and the like, and "is a" is no phrase for be.
		s.single = strings.HasSuffix(key.stem, ".v")
		if key.isName {
			s.name, s.nameWords = key.stem, countWords(key.stem)
		}
		_, value, _ := strings.Cut(key.constant, " ")
		if strings.ContainsAny(value, "0123456789") {
			s.spellings = []spelling{newSpelling(value, true)}
		} else if key.constant == "" {
			s.spellings = []spelling{newSpelling(s.name, key.isName)}
		}
		c.symbols[key] = s
	}
	return c.symbols[key]
}

// minProbability is the least with which a concept keeps its leaf.
const minProbability = 0.2

// dropDoubtful silences the units whose leaves are unlikely to be right. Unlike a tree, an alignment is of use with gaps.
func (m *model) dropDoubtful(e *example, s *search) {
	m.score(e, &s.scores)
	owners := e.owners()
	for u, scores := range s.scores.units {
		if scores.probability(e.leaves[u], owners) < minProbability {
			e.leaves[u] = window{}
		}
	}
}

// alignment returns a span for each concept that has words, in the order of the concepts.
func (e *example) alignment(holders []holder) (spans []corpora.Span) {
	for u, leaf := range e.leaves {
		concept := int(e.units[u].node)
		if concept == none || !leaf.hasWords() {
			continue
		}
		for _, h := range append(holders[:len(holders):len(holders)], holder{concept, concept}) {
			if h.role == concept {
				spans = append(spans, corpora.Span{From: leaf.from, To: leaf.to - 1, Type: strconv.Itoa(h.concept)})
			}
		}
	}
	return spans
}
