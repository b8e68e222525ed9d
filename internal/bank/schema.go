package bank

import (
	"sync"

	"github.com/graft/graft/corpora/facts"
	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
)

// Schema presents the stored relations to the engine. A relation's position is its [facts.Relation].
var Schema = sync.OnceValue(func() engine.Schema {
	schema := make(engine.Schema, facts.RepeatRelation)
	for r, d := range facts.Relations[:len(schema)] {
		schema[r] = engine.Stored{Name: d.Name, Key: d.Key, Doc: d.Doc, Example: d.Example, Shorthand: facts.Relation(r).IsShorthand()}
		for _, c := range d.Columns {
			column := engine.Column{Name: c.Name, Counts: c.Counts, Symbols: !c.Mixed && c.Tag == facts.SymbolTag}
			if c.Tag >= facts.DocTag {
				column.Anchor = value.Doc + value.Kind(c.Tag-facts.DocTag)
			}
			if c.Dense {
				column.Order = engine.Dense
			} else if c.Ascending {
				column.Order = engine.Ascending
			}
			schema[r].Columns = append(schema[r].Columns, column)
		}
	}
	return schema
})
