package bank

import (
	"slices"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/facts"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/storage"
)

// A segment keeps what is costly to work out from its columns.
type segment struct {
	*part
	number int // in its corpus

	subterms, meanings, conceptNames lazy[[]value.Value]
	records                          lazy[[]corpora.Record]
	spans                            lazy[[]derivedRow]
	kinds                            lazy[nodeKinds]
	places                           [3]lazy[*places] // of documents, nodes and boxes
}

// column returns the values of a stored column.
func (b *Bank) column(s *segment, r facts.Relation, column int) ([]value.Value, error) {
	rows, err := s.tables[r].Rows(s.number)
	if err != nil {
		return nil, err
	}
	values := make([]value.Value, rows)
	return values, b.read(s, r, column, values, 1)
}

func (s *segment) words(r facts.Relation, column int) ([]facts.Word, error) {
	return storage.Column[facts.Word](s.tables[r], s.number, column)
}

// subterms returns the term under each node of a tree. Nodes are in preorder, so
// going backwards, a node's arguments are the terms last built.
func (b *Bank) subterms(s *segment) ([]value.Value, error) {
	return s.subterms.get(func() ([]value.Value, error) {
		terms, err := b.column(s, facts.NodeRelation, 2)
		if err != nil {
			return nil, err
		}
		shapes, err := s.words(facts.SubtermRelation, 1)
		if err != nil {
			return nil, err
		}
		stack := make([]value.Value, len(terms))
		top := len(stack)
		for i, shape := range slices.Backward(shapes) {
			if arity := shape.Number() - 1; arity >= 0 {
				terms[i] = b.pool.Term(terms[i], stack[top:top+arity]...)
				top += arity
			}
			top--
			stack[top] = terms[i]
		}
		return counted(s.part, terms), nil
	})
}

// meanings returns the second column of the relation meaning.
func (b *Bank) meanings(s *segment) ([]value.Value, error) {
	return s.meanings.get(func() ([]value.Value, error) {
		if s.notation.Shape == lang.Graph {
			graphs, err := facts.Graphs(s.Corpus, s.number)
			if err != nil {
				return nil, err
			}
			return s.pick(0, func(doc int) value.Value { return b.pool.Graph(graphs[doc%facts.SegmentSize]) })
		}
		terms, err := b.subterms(s)
		if err != nil {
			return nil, err
		}
		return s.pick(1, func(root int) value.Value { return terms[root] })
	})
}

// pick returns the meaning for each number in a stored column of the relation meaning.
func (s *segment) pick(column int, meaning func(int) value.Value) ([]value.Value, error) {
	words, err := s.words(facts.MeaningRelation, column)
	if err != nil {
		return nil, err
	}
	values := make([]value.Value, len(words))
	for i, w := range words {
		values[i] = meaning(w.Number())
	}
	return counted(s.part, values), nil
}

// lacksNames reports whether the relation is concept_name, and the corpus was stored without its table.
func (p *part) lacksNames(relation int) bool {
	return facts.Relation(relation) == facts.ConceptNameRelation && p.tables[relation] == nil && p.tables[facts.ConceptRelation] != nil
}

// conceptNames returns the second column of concept_name. It parses the meanings,
// because the table of concepts does not tell how a sense was spelled.
func (b *Bank) conceptNames(s *segment) ([]value.Value, error) {
	return s.conceptNames.get(func() (names []value.Value, err error) {
		records, err := s.allRecords()
		for _, r := range records {
			g, _ := s.notation.ParseGraph(r.Meaning) // The stored concepts are those that parsed.
			for i := range g.Concepts {
				names = append(names, b.pool.Symbol(g.Concepts[i].String()))
			}
		}
		return counted(s.part, names), err
	})
}

func (s *segment) allRecords() ([]corpora.Record, error) {
	return s.records.get(func() ([]corpora.Record, error) {
		records, err := facts.Records(s.Corpus, s.number)
		for _, r := range records {
			s.derivedBytes.Add(int64(len(r.ID) + len(r.Text) + len(r.Meaning)))
			counted(s.part, r.Spans)
			for _, f := range r.Fields {
				s.derivedBytes.Add(int64(len(f.Key) + len(f.JSON)))
			}
		}
		return counted(s.part, records), err
	})
}
