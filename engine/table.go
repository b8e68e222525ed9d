package engine

import (
	"slices"
	"sync"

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
	valid mask
	// chunks holds the rows in pieces, until an index needs them in one.
	chunks  [][]value.Value
	indexes []*index
	built   int // how many of the indexes are in use

	visit  int           // of a worker's table, when it was filled
	buffer []value.Value // of a stored relation's, the memory of its rows
}

// hold makes t a complete table.
func (t *table) hold(width int, chunks ...[]value.Value) {
	t.width, t.valid, t.chunks, t.built = width, firstColumns(width), chunks, 0
}

func (t *table) flat() []value.Value {
	if len(t.chunks) != 1 {
		t.chunks = [][]value.Value{slices.Concat(t.chunks...)}
	}
	return t.chunks[0]
}

// indexOn returns an index of p's table t, in which at least the needed columns are valid.
func (t *table) indexOn(w *worker, p *predicate, key, needed mask, oneSegment bool) *index {
	for _, x := range t.indexes[:t.built] {
		if x.key == key && needed&^x.columns == 0 {
			return x
		}
	}
	if t.built == len(t.indexes) {
		t.indexes = append(t.indexes, new(index))
	}
	order := Unordered
	if p.stored != nil && key.count() == 1 && oneSegment {
		order = p.stored.Columns[key.first()].Order
	}
	x := t.indexes[t.built]
	x.build(w, t.flat(), t.width, key, t.valid, order)
	t.built++
	return x
}

// decode makes the needed columns valid in t, the table of a stored relation in one segment.
func (t *table) decode(database Database, p *predicate, segment int, needed mask) {
	if t.valid == 0 {
		n, err := database.Rows(p.number, segment)
		check(err)
		t.buffer = sized(t.buffer, n*p.width)
		t.width, t.chunks = p.width, append(t.chunks[:0], t.buffer)
	}
	for c := range (needed &^ t.valid).all() {
		if len(t.buffer) > 0 {
			check(database.Read(p.number, segment, c, t.buffer[c:], p.width))
		}
		t.valid |= 1 << c
	}
}

// homeIndex indexes p's rows in the worker's segment.
func (w *worker) homeIndex(p *predicate, key, needed mask) *index {
	if w.tables[p.id] == nil {
		w.tables[p.id] = new(table)
	}
	t := w.tables[p.id]
	if t.visit != w.visit {
		t.valid, t.built = 0, 0
		if p.stored == nil {
			t.width, t.valid, t.chunks = p.width, firstColumns(p.width), append(t.chunks[:0], w.part(p, w.segment))
		}
		t.visit = w.visit
	}
	if p.stored != nil {
		t.decode(w.database, p, w.segment, needed)
	}
	return t.indexOn(w, p, key, needed, true)
}

// sharedIndex indexes p's rows in a segment that the worker is not in.
func (w *worker) sharedIndex(p *predicate, segment int, key, needed mask) *index {
	if p.stored == nil {
		w.part(p, segment)
	}
	t := &p.parts[segment]
	t.mu.Lock()
	defer t.mu.Unlock()
	if p.stored != nil {
		t.decode(w.database, p, segment, needed)
	}
	return t.indexOn(w, p, key, needed, true)
}

// part returns a derived relation's rows in a segment, which it computes if no one has.
func (w *worker) part(p *predicate, segment int) []value.Value {
	once := &p.builder.parts[segment]
	once.do(func() {
		at := w
		if segment != w.segment {
			at = w.deputyIn(segment)
		}
		p.builder.buildPart(at)
	})
	return p.parts[segment].flat()
}

// wholeIndex indexes all the rows of p.
func (w *worker) wholeIndex(p *predicate, key, needed mask) *index {
	t := &p.whole
	w.fillWhole(p, needed)
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.indexOn(w, p, key, needed, false)
}

// wholeChunks returns all the rows of p, in pieces.
func (w *worker) wholeChunks(p *predicate, needed mask) [][]value.Value {
	t := &p.whole
	w.fillWhole(p, needed)
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.chunks
}

func (w *worker) fillWhole(p *predicate, needed mask) {
	switch {
	case p.stored != nil:
		w.decodeWhole(p, needed)
	case p.component != nil:
		p.builder.whole.do(func() { p.builder.buildWhole(w) })
	}
}

func (w *worker) decodeWhole(p *predicate, needed mask) {
	t := &p.whole
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.valid != 0 && needed&^t.valid == 0 {
		return
	}
	starts := make([]int, w.segments+1)
	for segment := range w.segments {
		n, err := w.database.Rows(p.number, segment)
		check(err)
		starts[segment+1] = starts[segment] + n*p.width
	}
	if t.valid == 0 {
		t.width, t.chunks = p.width, [][]value.Value{make([]value.Value, starts[w.segments])}
	}
	w.parallel(w.segments, func(_ *worker, segment int) {
		rows := t.chunks[0][starts[segment]:starts[segment+1]]
		for c := range (needed &^ t.valid).all() {
			if len(rows) > 0 {
				check(w.database.Read(p.number, segment, c, rows[c:], p.width))
			}
		}
	})
	t.valid |= needed
}
