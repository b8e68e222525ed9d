package bank

import (
	"github.com/graft/graft/corpora/facts"
	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
)

// Statistics implements [engine.Database].
func (b *Bank) Statistics(relation int) (engine.Statistics, error) {
	return b.statistics[relation].get(func() (engine.Statistics, error) {
		if isDerived(relation) {
			return b.derivedStatistics(relation)
		}
		declared := Schema()[relation]
		total := engine.Statistics{Columns: make([]engine.ColumnStatistics, len(declared.Columns))}
		for _, p := range b.parts {
			if p.lacksNames(relation) {
				// A guess, which spares parsing the corpus: a name for every ten concepts.
				concepts := p.Tables[facts.ConceptRelation.String()].Rows
				total.Rows += concepts
				total.Columns[0].Distinct += concepts
				total.Columns[1].Distinct = max(total.Columns[1].Distinct, concepts/10+1)
			}
			if p.tables[relation] == nil {
				continue
			}
			total.Rows += p.Tables[declared.Name].Rows
			for column := range total.Columns {
				err := p.Guard(func() error { return b.addStatistics(&total.Columns[column], p, relation, column) })
				if err != nil {
					return engine.Statistics{}, err
				}
			}
		}
		return total, nil
	})
}

func (b *Bank) addStatistics(total *engine.ColumnStatistics, p *part, relation, column int) error {
	declared := Schema()[relation]
	if isMeaning(relation, column) {
		total.Distinct += p.Tables[declared.Name].Rows
		return nil
	}
	s, err := p.tables[relation].Statistics(column)
	if err != nil {
		return err
	}
	if declared.Columns[column].Anchor != value.Invalid {
		total.Distinct += s.Distinct
		return nil
	}
	// Corpora share most of their words, but few of their ids and texts.
	if r := facts.Relation(relation); r == facts.DocRelation || r == facts.TextRelation {
		total.Distinct += s.Distinct
		if s.Distinct > facts.SegmentSize { // their commonest values are rare too, and slow to translate
			return nil
		}
	} else {
		total.Distinct = max(total.Distinct, s.Distinct)
	}
	if total.Common == nil {
		total.Common = make(map[value.Value]int, len(s.Common))
	}
	for _, f := range s.Common {
		v, err := b.value(p, facts.Word(f.Word))
		if err != nil {
			return err
		}
		total.Common[v] += int(f.Rows)
	}
	total.Distinct = max(total.Distinct, len(total.Common))
	return nil
}
