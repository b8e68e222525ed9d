package corpora

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/graft/graft/corpora/align"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/fault"
)

// Analyze parses a record's meaning, splits its text and ties the two together.
// It is safe for concurrent use.
func Analyze(notation *lang.Notation, record Record) Document {
	m, err := notation.ParseChecked(record.Meaning)
	d := Document{
		Record: record, Notation: notation,
		Term: m.Term, Graph: m.Graph, Fault: err, IllFormed: string(fault.ReasonOf(err)),
	}
	if m.Graph != nil && m.Graph.HasWords() {
		d.alignWords()
		return d
	}
	if m.Graph != nil && m.Graph.Source != nil {
		d.Text = cmp.Or(d.Text, m.Graph.Source.Text)
	}
	d.Tokens = notation.Tokenizer.Split(d.Text)
	if notation.Shape == lang.Graph {
		d.alignGraph()
	} else if err == nil {
		d.alignTree()
	}
	return d
}

// FaultLine returns the line of the file that has the document's fault, as nearly as that is known.
func (d *Document) FaultLine() int {
	if d.MeaningLine > 0 {
		return d.MeaningLine + fault.LineOf(d.Fault)
	}
	return d.Line
}

func (d *Document) alignTree() {
	if d.Notation.HoldsWords {
		d.Extents, d.Leaves = placeWords(d.Term, d.Tokens)
	}
	d.HoldsWords = d.Leaves != nil
	if !d.HoldsWords && len(d.Spans) > 0 && CheckSpanTree(d.Spans, len(d.Tokens)) == nil {
		d.Extents, d.Leaves = tie(d.Term, d.Spans, d.Induced)
	}
}

func (d *Document) alignGraph() {
	words := make([]string, 0, 32)
	for _, token := range d.Tokens {
		words = append(words, token.Word)
	}
	source := d.Graph.Source
	switch {
	case source != nil && len(source.Anchors) > 0 && source.Text == d.Text:
		d.alignAnchors(source)
	case d.Field(AlignmentKey) != "":
		d.alignVariables()
	case d.Graph.HasAnchors() || d.Graph.HasRoot() && markFromFields(d.Graph, &d.Record):
		d.Leaves, d.Extents = markedExtents(d.Graph, d.Tokens, locate(d.countedTokens(), words))
	case d.Graph.Ordered || !d.Graph.HasRoot():
		d.Leaves = align.Concepts[Extent](d.Graph, words)
		d.Extents = d.Leaves
	default:
		d.Leaves, d.Extents = align.Rooted[Extent](d.Graph, words)
	}
	if len(d.Spans) == 0 {
		return
	}
	d.Extents = slices.Repeat([]Extent{Unaligned}, len(d.Graph.Concepts))
	for _, span := range d.Spans {
		concept, err := strconv.Atoi(span.Type)
		if err == nil && 0 <= concept && concept < len(d.Extents) && span.Within(len(d.Tokens)) {
			d.Extents[concept] = Extent{span.From, span.To}
		}
	}
	if d.Induced {
		d.Leaves = d.Extents
	}
}
