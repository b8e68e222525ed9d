package exec

import (
	"slices"
	"sync"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/internal/tuples"
	"github.com/graft/graft/engine/internal/vector"
	"github.com/graft/graft/engine/value"
)

// A table holds the rows of a relation, or those in one segment. A stored
// relation's columns are decoded as they are needed, so some may be invalid.
//
// The session's tables are shared and kept. A worker has its own for the
// segment that it is in, and reuses their memory for the next.
type table struct {
	mu    sync.Mutex
	width int
	valid ir.Mask
	// chunks holds the rows in pieces, until an index needs them in one.
	chunks  [][]value.Value
	indexes []*tuples.Index
	built   int // how many of the indexes are in use

	visit  int           // in a worker's own table, the worker's visit when it was filled
	picked int           // in a worker's own table, how many values have been gathered from the store instead
	buffer []value.Value // in a stored relation's table, the memory of its rows
}

// hold makes t a complete table.
func (t *table) hold(width int, chunks ...[]value.Value) {
	t.width = width
	t.valid = ir.FirstColumns(width)
	t.chunks = chunks
	t.built = 0
}

func (t *table) flat() []value.Value {
	if len(t.chunks) != 1 {
		t.chunks = [][]value.Value{slices.Concat(t.chunks...)}
	}
	return t.chunks[0]
}

// indexOn returns an index of p's table t, in which at least the needed columns are valid.
func (t *table) indexOn(w *worker, p *relation, key, needed ir.Mask, oneSegment bool) *tuples.Index {
	for _, x := range t.indexes[:t.built] {
		if x.Key == key && needed&^x.Valid == 0 {
			return x
		}
	}
	if t.built == len(t.indexes) {
		t.indexes = append(t.indexes, new(tuples.Index))
	}
	order := ir.Unordered
	if p.Stored != nil && key.Count() == 1 && oneSegment {
		order = p.Stored.Columns[key.First()].Order
	}
	x := t.indexes[t.built]
	x.Build(w, t.flat(), t.width, key, t.valid, order)
	t.built++
	return x
}

// decode makes the needed columns valid in t, the table of a stored relation in one segment.
func (t *table) decode(database ir.Database, p *relation, segment int, needed ir.Mask) {
	if t.valid == 0 {
		n, err := database.Rows(p.Number, segment)
		ir.Check(err)
		t.buffer = tuples.Sized(t.buffer, n*p.Width())
		t.width = p.Width()
		t.chunks = append(t.chunks[:0], t.buffer)
	}
	p.read(database, segment, needed&^t.valid, t.buffer)
	t.valid |= needed
}

// read decodes some columns of a stored relation's rows in a segment.
func (p *relation) read(database ir.Database, segment int, columns ir.Mask, rows []value.Value) {
	for c := range columns.All() {
		if len(rows) > 0 {
			ir.Check(database.Read(p.Number, segment, c, rows[c:], p.Width()))
		}
	}
}

// homeIndex indexes p's rows in the worker's segment.
func (w *worker) homeIndex(p *relation, key, needed ir.Mask) *tuples.Index {
	t := &w.relations.at(p.id).table
	if t.visit != w.visit {
		t.valid = 0
		t.built = 0
		t.picked = 0
		if p.Stored == nil {
			t.width = p.Width()
			t.valid = p.Columns()
			t.chunks = append(t.chunks[:0], w.part(p, w.segment))
		}
		t.visit = w.visit
	}
	if p.Stored != nil {
		t.decode(w.database, p, w.segment, needed)
	}
	return t.indexOn(w, p, key, needed, true)
}

// gather fetches one column of some rows from the table that homeIndex has returned for a stored relation.
// It decodes only those rows, unless so many have been fetched that the whole column is cheaper.
func (w *worker) gather(p *relation, column int, rows ir.Picks, to *vector.Values) {
	t := &w.relations.at(p.id).table
	if !t.valid.Has(column) {
		t.picked += len(rows.Offsets)
		if t.picked <= len(t.buffer) {
			done, err := w.database.Gather(p.Number, w.segment, column, rows, to[:])
			ir.Check(err)
			if done {
				return
			}
		}
		t.decode(w.database, p, w.segment, 1<<column)
	}
	vector.GatherColumn(to, t.buffer[rows.First*t.width+column:], t.width, rows.Offsets)
}

// sharedIndex indexes p's rows in a segment that the worker is not in.
func (w *worker) sharedIndex(p *relation, segment int, key, needed ir.Mask) *tuples.Index {
	if p.Stored == nil {
		w.part(p, segment)
	}
	t := &p.parts[segment]
	t.mu.Lock()
	defer t.mu.Unlock()
	if p.Stored != nil {
		t.decode(w.database, p, segment, needed)
	}
	return t.indexOn(w, p, key, needed, true)
}

// part returns a derived relation's rows in a segment, which it computes if no one has.
func (w *worker) part(p *relation, segment int) []value.Value {
	p.builder.parts[segment].do(func() {
		at := w
		if segment != w.segment {
			if w.child == nil {
				w.child = w.newWorker()
			}
			at = w.child
			at.enter(segment)
		}
		p.builder.buildPart(at)
	})
	return p.parts[segment].flat()
}

// wholeIndex indexes all the rows of p.
func (w *worker) wholeIndex(p *relation, key, needed ir.Mask) *tuples.Index {
	t := &p.whole
	w.fillWhole(p, needed)
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.indexOn(w, p, key, needed, false)
}

// wholeChunks returns all the rows of p, in pieces.
func (w *worker) wholeChunks(p *relation, needed ir.Mask) [][]value.Value {
	t := &p.whole
	w.fillWhole(p, needed)
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.chunks
}

// fillWhole computes the whole table of p, or decodes its needed columns, if no one has.
func (w *worker) fillWhole(p *relation, needed ir.Mask) {
	switch {
	case p.Stored != nil:
		w.decodeWhole(p, needed)
	case p.builder != nil:
		p.builder.whole.do(func() { p.builder.buildWhole(w) })
	}
}

func (w *worker) decodeWhole(p *relation, needed ir.Mask) {
	t := &p.whole
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.valid != 0 && needed&^t.valid == 0 {
		return
	}
	starts := make([]int, w.segments+1)
	for segment := range w.segments {
		n, err := w.database.Rows(p.Number, segment)
		ir.Check(err)
		starts[segment+1] = starts[segment] + n*p.Width()
	}
	if t.valid == 0 {
		t.width = p.Width()
		t.chunks = [][]value.Value{make([]value.Value, starts[w.segments])}
	}
	w.parallel(w.segments, func(_ *worker, segment int) {
		p.read(w.database, segment, needed&^t.valid, t.chunks[0][starts[segment]:starts[segment+1]])
	})
	t.valid |= needed
}
