package score

import (
	"errors"
	"slices"
	"strings"

	"github.com/graft/graft/lang/fault"
	"github.com/graft/graft/lang/graph"
	"github.com/graft/graft/results"
)

// Dependency trees are scored word by word, as the evaluator of the CoNLL 2018 shared task scores them:
// punctuation counts, and the subtype of a relation does not. Both sides must have the same words.

// A wordMeasure counts the words that a parser got right in some respect.
type wordMeasure struct {
	name, column string
	agree        func(gold, predicted *graph.Row) bool
}

// wordMeasures are the kinds of a dependency tree. The first is the unlabelled attachment score.
var wordMeasures = []wordMeasure{
	{"uas", "head", func(g, p *graph.Row) bool { return g.Head == p.Head }},
	{"upos", "upos", func(g, p *graph.Row) bool { return g.UPOS == p.UPOS }},
	{"xpos", "xpos", func(g, p *graph.Row) bool { return g.XPOS == p.XPOS }},
	{"lemmas", "lemma", func(g, p *graph.Row) bool { return g.Lemma == p.Lemma || g.Lemma == graph.Unspecified }},
}

func sameRelation(gold, predicted *graph.Row) bool {
	a, _, _ := strings.Cut(gold.Deprel, ":")
	b, _, _ := strings.Cut(predicted.Deprel, ":")
	return a == b
}

func unlabelledAttachment(p *Pair) ratio {
	right := float64(p.Kinds[0].Matched)
	return ratio{Bounds{Low: right, High: right}, float64(p.Gold)}
}

// errOtherWords marks a prediction that can be read, but has not the gold's words.
var errOtherWords = errors.New("graft gives UAS and LAS only on the gold's words; give the parser those, or score it with udeval from udtools")

func sameWord(a, b graph.Concept) bool { return strings.EqualFold(a.Row.Form, b.Row.Form) }

// readWords returns a judge whose Matched counts the words with the right head and relation.
// A prediction that is no tree is scored as it stands. One that cannot be read has every word wrong.
func (c *Comparison) readWords(text string) (judge, error) {
	m, goldErr := c.Gold.Notation.ParseChecked(text)
	gold := m.Graph.Concepts
	headless := slices.IndexFunc(gold, func(word graph.Concept) bool { return word.Row.Head == graph.Unspecified })
	if headless >= 0 && !isUnread(goldErr) {
		goldErr = fault.Errorf(fault.Syntax, "word %s has no HEAD", gold[headless].Row.ID)
	}
	return func(pair *Pair, text string) error {
		m, err := c.Gold.Notation.ParseChecked(text)
		if !isUnread(goldErr) && !isUnread(err) && !slices.EqualFunc(gold, m.Graph.Concepts, sameWord) {
			return errOtherWords
		}
		reason := fault.ReasonOf(err)
		count := func(agree func(g, p *graph.Row) bool) (n int) {
			for i := range min(len(gold), len(m.Graph.Concepts)) {
				if reason != fault.Syntax && agree(gold[i].Row, m.Graph.Concepts[i].Row) {
					n++
				}
			}
			return n
		}
		pair.IllFormed = string(reason)
		pair.Gold, pair.Predicted = len(gold), len(gold)
		pair.Matched = count(func(g, p *graph.Row) bool { return g.Head == p.Head && sameRelation(g, p) })
		pair.AtMost = pair.Matched
		for _, measure := range wordMeasures {
			n := count(measure.agree)
			pair.Kinds = append(pair.Kinds, Kind{Name: measure.name, Matched: n, AtMost: n, Predicted: len(gold), Gold: len(gold)})
		}
		return nil
	}, goldErr
}

// diffWords has a line for each word of the gold.
func diffWords(gold, predicted *graph.Graph) (lines []Line) {
	show := func(r *graph.Row) string {
		return strings.Join([]string{r.ID, r.Form, r.Lemma, r.UPOS, r.XPOS, r.Head, r.Deprel}, " ")
	}
	for i, word := range gold.Concepts {
		line := Line{Gold: show(word.Row), GoldPart: results.Part{Number: i}}
		if i < len(predicted.Concepts) {
			row := predicted.Concepts[i].Row
			line.Predicted, line.PredictedPart = show(row), line.GoldPart
			for _, measure := range append([]wordMeasure{{column: "relation", agree: sameRelation}}, wordMeasures...) {
				if !measure.agree(word.Row, row) {
					line.Unmatched = append(line.Unmatched, measure.column)
				}
			}
		}
		lines = append(lines, line)
	}
	return lines
}
