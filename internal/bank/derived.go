package bank

import (
	"slices"

	"github.com/graft/graft/corpora/facts"
	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/tree"
)

// isDerived reports whether a relation comes from the records, not from a table.
func isDerived(relation int) bool {
	r := facts.Relation(relation)
	return r == facts.SpanTreeRelation || r == facts.VariableRelation || r == facts.QuotedRelation || r == facts.DocumentRelation
}

// mayDerive reports whether the corpus's notation can give rows to a derived relation.
func (p *part) mayDerive(relation int) bool {
	if facts.Relation(relation) == facts.DocumentRelation {
		return p.notation.Has(lang.SpansSentences)
	}
	return p.notation.Shape == lang.Tree
}

// A derivedRow has room for the widest of those relations.
type derivedRow [5]value.Value

// derived returns a segment's rows of a derived relation.
func (b *Bank) derived(relation, segment int) ([]derivedRow, error) {
	s := &b.segments[segment]
	if !s.mayDerive(relation) {
		return nil, nil
	}
	if facts.Relation(relation) == facts.DocumentRelation {
		rows, err := s.relations.get(func() ([][]derivedRow, error) { return b.documentRelations(s.part, segment-s.number) })
		if err != nil {
			return nil, err
		}
		return rows[s.number], nil
	}
	if facts.Relation(relation) == facts.SpanTreeRelation {
		return s.spans.get(func() ([]derivedRow, error) { return b.spanTree(segment) })
	}
	kinds, err := s.kinds.get(func() (nodeKinds, error) { return b.nodeKinds(segment) })
	if facts.Relation(relation) == facts.VariableRelation {
		return kinds.variables, err
	}
	return kinds.quoted, err
}

func (b *Bank) spanTree(segment int) (rows []derivedRow, err error) {
	records, err := b.segments[segment].allRecords()
	for i, r := range records {
		doc, first := value.Anchor(value.Doc, b.Bounds(value.Doc)[segment]+i), len(rows)
		for _, span := range r.Spans {
			rows = append(rows, derivedRow{doc, b.pool.Int(int64(span.From)), b.pool.Int(int64(span.To)), b.pool.Symbol(span.Type)})
		}
		slices.SortFunc(rows[first:], func(x, y derivedRow) int { return slices.Compare(x[:], y[:]) })
	}
	return counted(b.segments[segment].part, slices.Compact(rows)), err
}

// nodeKinds holds the rows of the relations variable and quoted.
type nodeKinds struct{ variables, quoted []derivedRow }

// nodeKinds parses a segment's meanings again, and asks the parser what each node is.
func (b *Bank) nodeKinds(segment int) (kinds nodeKinds, err error) {
	s := &b.segments[segment]
	records, err := facts.Records(s.Corpus, s.number)
	if err != nil {
		return kinds, err
	}
	docs, err := s.words(facts.NodeRelation, 1)
	if err != nil {
		return kinds, err
	}
	stored := make([]int, len(records)) // how many nodes each record has
	for _, doc := range docs {
		stored[doc.Number()%facts.SegmentSize]++
	}
	next := b.Bounds(value.Node)[segment]
	var terms []*tree.Term
	for i, r := range records {
		first := next
		next += stored[i]
		root, _ := s.notation.ParseTree(r.Meaning) // The stored nodes are those that parsed.
		terms = slices.AppendSeq(terms[:0], root.Preorder())
		if len(terms) != stored[i] {
			continue // The version that stored the record read another tree in it.
		}
		for number, t := range terms {
			node := value.Anchor(value.Node, first+number)
			if t.Variable {
				kinds.variables = append(kinds.variables, derivedRow{node, b.pool.Symbol(t.VariableName())})
			}
			if t.Quoted {
				kinds.quoted = append(kinds.quoted, derivedRow{node})
			}
		}
	}
	return nodeKinds{counted(s.part, kinds.variables), counted(s.part, kinds.quoted)}, nil
}

func (b *Bank) derivedStatistics(relation int) (engine.Statistics, error) {
	total := engine.Statistics{Columns: make([]engine.ColumnStatistics, len(Schema()[relation].Columns))}
	for column := range total.Columns {
		seen := map[value.Value]bool{}
		total.Rows = 0
		for segment := range b.segments {
			rows, err := b.derived(relation, segment)
			if err != nil {
				return engine.Statistics{}, err
			}
			total.Rows += len(rows)
			for _, row := range rows {
				seen[row[column]] = true
			}
		}
		total.Columns[column].Distinct = len(seen)
	}
	return total, nil
}
