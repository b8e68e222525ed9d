package engine

import (
	"slices"

	"github.com/graft/graft/engine/value"
)

// An index holds a table's rows so that those with one key are together.
//
// A key has a number: its distance from the lowest, if the keys are single
// values that lie close together, as anchors do; or else its place in a hash
// table. If the table's rows are in key order already, they are not copied.
type index struct {
	key mask
	// columns are those that rows has valid.
	columns mask
	width   int
	rows    []value.Value
	// Key number i has rows[starts[i]:starts[i+1]]; if dense, just row i.
	starts []uint32
	count  uint32
	dense  bool
	hashed bool
	low    value.Value
	keys   tupleSet

	copied  []value.Value
	numbers []uint32
}

var emptyIndex = &index{}

// find returns the rows whose one key column holds v.
func (x *index) find(v value.Value) []value.Value {
	i := uint32(v - x.low)
	if x.hashed {
		i = x.hashedNumber(v)
	}
	if i >= x.count {
		return nil
	}
	if x.dense {
		return x.rows[int(i)*x.width:][:x.width]
	}
	return x.rows[x.starts[i]:x.starts[i+1]]
}

func (x *index) hashedNumber(v value.Value) uint32 { return uint32(x.keys.find([]value.Value{v})) }

// findAll returns the rows whose several key columns hold key.
func (x *index) findAll(key []value.Value) []value.Value {
	i := x.keys.find(key)
	if i < 0 {
		return nil
	}
	return x.rows[x.starts[i]:x.starts[i+1]]
}

// build indexes the valid columns of rows. It reuses x's memory.
func (x *index) build(w *worker, rows []value.Value, width int, key, valid mask, order Order) {
	x.key, x.columns, x.width, x.rows = key, firstColumns(width), width, rows
	x.count, x.dense, x.hashed = 0, false, false
	x.keys.reset()
	if key == 0 || len(rows) == 0 {
		return
	}
	n, column := len(rows)/width, rows[key.first():]
	if key.count() > 1 {
		x.hash(w, valid)
		return
	}
	low, high, ascending := column[0], column[(n-1)*width], true
	if order == Unordered {
		for i, previous := 0, low; i < len(column); i += width {
			v := column[i]
			low, high, ascending, previous = min(low, v), max(high, v), ascending && previous <= v, v
		}
	}
	x.low, x.count = low, uint32(high-low)+1
	switch {
	case order == Dense:
		x.dense = true
	case int(x.count) > 16*n+256:
		x.hash(w, valid)
	case ascending:
		x.starts = zeroed(x.starts, int(x.count)+1)
		starts, last := x.starts, uint32(0)
		for i := 0; i < len(column); i += width {
			starts[column[i]-low+1] = uint32(i + width)
		}
		for i, start := range starts {
			last = max(last, start)
			starts[i] = last
		}
	default:
		x.numbers = sized(x.numbers, n)
		for i := range x.numbers {
			x.numbers[i] = uint32(column[i*width] - low)
		}
		x.cluster(w, valid)
	}
}

func (x *index) hash(w *worker, valid mask) {
	var buffer [MaxArity]value.Value
	columns := slices.Collect(x.key.all())
	x.hashed, x.keys.width, x.numbers = true, len(columns), sized(x.numbers, len(x.rows)/x.width)
	for i := range x.numbers {
		w.pollAt(i)
		number, _ := x.keys.number(project(buffer[:], x.rows[i*x.width:], columns))
		x.numbers[i] = uint32(number)
	}
	x.count = uint32(x.keys.count)
	x.cluster(w, valid)
}

// cluster sorts the rows by their key's number, by counting.
func (x *index) cluster(w *worker, valid mask) {
	width := uint32(x.width)
	starts := zeroed(x.starts, int(x.count)+2)
	for _, number := range x.numbers {
		starts[number+2] += width
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	if slices.IsSorted(x.numbers) {
		x.starts = starts[:copy(starts, starts[1:])]
		return
	}
	x.copied = sized(x.copied, len(x.rows))
	for i, number := range x.numbers {
		w.pollAt(i)
		copy(x.copied[starts[number+1]:][:width], x.rows[i*x.width:])
		starts[number+1] += width
	}
	x.rows, x.starts, x.columns = x.copied, starts, valid
}

// A growingIndex finds the rows of a fixpoint, to which each round adds.
type growingIndex struct {
	key     mask
	columns []int
	keys    tupleSet
	groups  [][]value.Value
}

func newGrowingIndex(key mask) *growingIndex {
	return &growingIndex{key: key, columns: slices.Collect(key.all()), keys: tupleSet{width: key.count()}}
}

func (x *growingIndex) addAll(rows []value.Value, width int) {
	var buffer [MaxArity]value.Value
	for ; len(rows) > 0; rows = rows[width:] {
		number, fresh := x.keys.number(project(buffer[:], rows, x.columns))
		if number == len(x.groups) {
			x.groups = append(x.groups, nil)
		} else if fresh {
			x.groups[number] = x.groups[number][:0]
		}
		x.groups[number] = append(x.groups[number], rows[:width]...)
	}
}

func (x *growingIndex) find(key []value.Value) []value.Value {
	if number := x.keys.find(key); number >= 0 {
		return x.groups[number]
	}
	return nil
}
