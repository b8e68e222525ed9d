package engine_test

import (
	"math/rand/v2"
	"slices"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
)

var toySchema = engine.Schema{
	{Name: "doc", Key: 1, Columns: []engine.Column{{Anchor: value.Doc, Order: engine.Dense}, {}}},
	{Name: "item", Key: 1, Columns: []engine.Column{{Anchor: value.Node, Order: engine.Dense}, {Anchor: value.Doc, Order: engine.Ascending}, {}}},
	{Name: "arc", Key: 3, Columns: []engine.Column{{Anchor: value.Node, Order: engine.Ascending}, {}, {Anchor: value.Node}}},
	{Name: "next", Key: 2, Columns: []engine.Column{{Anchor: value.Node, Order: engine.Ascending}, {Anchor: value.Node}}},
	{Name: "pair", Key: 2, Columns: []engine.Column{{}, {}}},
}

// A toyDatabase has a few tiny segments. Its statistics are lies, so that the
// planner is led to every kind of plan.
type toyDatabase struct {
	rows       [][][][]value.Value // by relation and segment
	bounds     map[value.Kind][]int
	statistics []engine.Statistics
}

func newToyDatabase(r *rand.Rand, pool *value.Pool) *toyDatabase {
	db := &toyDatabase{rows: make([][][][]value.Value, len(toySchema)), bounds: map[value.Kind][]int{value.Doc: {0}, value.Node: {0}, value.Box: {0}}}
	label := func() value.Value {
		return []value.Value{pool.Symbol("a"), pool.Symbol("b"), pool.Int(0), pool.Int(1), pool.Int(2), pool.Int(3)}[r.IntN(6)]
	}
	docs, nodes := 0, 0
	for segment := range 1 + r.IntN(3) {
		for relation := range db.rows {
			db.rows[relation] = append(db.rows[relation], nil)
		}
		add := func(relation int, row ...value.Value) {
			if rows := &db.rows[relation][segment]; !containsRow(*rows, row) {
				*rows = append(*rows, row)
			}
		}
		for range 1 + r.IntN(2) {
			doc, size := value.Anchor(value.Doc, docs), r.IntN(5)
			add(0, doc, label())
			for i := range size {
				node := value.Anchor(value.Node, nodes+i)
				add(1, node, doc, label())
				for range r.IntN(3) {
					add(2, node, label(), value.Anchor(value.Node, nodes+r.IntN(size)))
					add(3, node, value.Anchor(value.Node, nodes+r.IntN(size)))
				}
			}
			docs, nodes = docs+1, nodes+size
		}
		for i := 0; segment == 0 && i < 9; i++ {
			add(4, label(), label())
		}
		for kind, n := range map[value.Kind]int{value.Doc: docs, value.Node: nodes, value.Box: 0} {
			db.bounds[kind] = append(db.bounds[kind], n)
		}
	}
	db.statistics = falseStatistics(r, toySchema)
	return db
}

func (db *toyDatabase) Segments() int                { return len(db.rows[0]) }
func (db *toyDatabase) Bounds(kind value.Kind) []int { return db.bounds[kind] }

func (db *toyDatabase) Rows(relation, segment int) (int, error) {
	return len(db.rows[relation][segment]), nil
}

func (db *toyDatabase) Read(relation, segment, column int, dst []value.Value, stride int) error {
	for i, row := range db.rows[relation][segment] {
		dst[i*stride] = row[column]
	}
	return nil
}

func (db *toyDatabase) Gather(relation, segment, column int, rows engine.Picks, dst []value.Value) (bool, error) {
	if (relation+segment+column)%3 == 0 {
		return false, nil
	}
	for i, offset := range rows.Offsets {
		dst[i] = db.rows[relation][segment][rows.First+int(offset)][column]
	}
	return true, nil
}

func (db *toyDatabase) MayHold(relation, segment, column int, v value.Value) (bool, error) {
	return slices.ContainsFunc(db.rows[relation][segment], func(row []value.Value) bool { return row[column] == v }), nil
}

func (db *toyDatabase) Statistics(relation int) (engine.Statistics, error) {
	return db.statistics[relation], nil
}
