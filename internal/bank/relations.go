package bank

import (
	"maps"
	"slices"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/facts"
	"github.com/graft/graft/engine/value"
)

// A sentence is one of UMR's, with the node of each of its variables.
type sentence struct {
	*corpora.Record
	segment int // in its corpus
	doc     value.Value
	nodes   map[string]value.Value
}

// documentRelations returns the rows of document_relation for each segment of a corpus, whose first is the bank's
// segment number first. Variables are local to a text, and a text lasts as long as the numbers of its sentences rise.
func (b *Bank) documentRelations(p *part, first int) ([][]derivedRow, error) {
	rows := make([][]derivedRow, len(p.segments))
	var text []sentence
	previous := 0
	for number := range p.segments {
		records, err := facts.Records(p.Corpus, number)
		if err != nil {
			return nil, err
		}
		docs, err := p.segments[number].words(facts.ConceptRelation, 1)
		if err != nil {
			return nil, err
		}
		for i := range records {
			place := records[i].SentenceNumber()
			if place <= previous {
				b.addRelations(rows, text)
				text = text[:0]
			}
			previous = place
			if place == 0 {
				continue
			}
			s := sentence{&records[i], number, value.Anchor(value.Doc, b.Bounds(value.Doc)[first+number]+i), map[string]value.Value{}}
			before, _ := slices.BinarySearch(docs, facts.DocTag.Word(number*facts.SegmentSize+i))
			g, _ := p.notation.ParseGraph(s.Meaning) // The stored concepts are those that parsed.
			for variable, n := range corpora.Variables(g) {
				s.nodes[variable] = value.Anchor(value.Node, b.Bounds(value.Node)[first+number]+before+n)
			}
			text = append(text, s)
		}
	}
	b.addRelations(rows, text)
	for _, each := range rows {
		counted(p, each)
	}
	return rows, nil
}

// addRelations adds the rows of one text. If several sentences have a variable, it stands for the latest node so far.
func (b *Bank) addRelations(rows [][]derivedRow, text []sentence) {
	nodes := map[string]value.Value{}
	for _, s := range slices.Backward(text) {
		maps.Copy(nodes, s.nodes)
	}
	end := func(name string) value.Value {
		if node, ok := nodes[name]; ok {
			return node
		}
		return b.pool.Symbol(name)
	}
	for _, s := range text {
		maps.Copy(nodes, s.nodes)
		var own []derivedRow
		for _, r := range s.Relations() {
			own = append(own, derivedRow{s.doc, b.pool.Symbol(r.Kind), end(r.From), b.pool.Symbol(r.Label), end(r.To)})
		}
		slices.SortFunc(own, func(x, y derivedRow) int { return slices.Compare(x[:], y[:]) })
		rows[s.segment] = append(rows[s.segment], slices.Compact(own)...)
	}
}
