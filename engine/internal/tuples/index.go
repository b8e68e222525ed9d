package tuples

import (
	"slices"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/value"
)

// An Index holds a table's rows so that those with one key are together.
//
// A key has a number: its distance from the lowest, if the keys are single
// values that lie close together, as anchors do; or else its place in a hash
// table. If the table's rows are in key order already, they are not copied.
type Index struct {
	Key ir.Mask
	// Valid holds the columns of Rows that have their values.
	Valid ir.Mask
	Width int
	Rows  []value.Value
	// Key number i has the rows from starts[i] up to starts[i+1]; if dense, just row i.
	starts []uint32
	count  uint32
	dense  bool
	hashed bool
	low    value.Value
	keys   Set

	copied  []value.Value
	numbers []uint32
}

// Find returns the rows whose one key column holds v.
func (x *Index) Find(v value.Value) []value.Value {
	i := uint32(v - x.low)
	if x.hashed {
		i = x.hashedNumber(v)
	}
	if i >= x.count {
		return nil
	}
	if x.dense {
		return x.Rows[int(i)*x.Width:][:x.Width]
	}
	return x.Rows[int(x.starts[i])*x.Width : int(x.starts[i+1])*x.Width]
}

func (x *Index) hashedNumber(v value.Value) uint32 { return uint32(x.keys.Find([]value.Value{v})) }

// FindAll returns the rows that have key, which has no column or several.
func (x *Index) FindAll(key []value.Value) []value.Value {
	r := x.RangeOf(key)
	return x.Rows[int(r.From)*x.Width : int(r.To)*x.Width]
}

// A Range is the rows of an index from number From up to To.
type Range struct{ From, To uint32 }

// RangeOf returns the rows that have key, which may have any number of columns.
func (x *Index) RangeOf(key []value.Value) Range {
	if len(key) == 0 {
		return Range{0, uint32(len(x.Rows) / max(x.Width, 1))}
	}
	if i := x.keys.Find(key); i >= 0 {
		return Range{x.starts[i], x.starts[i+1]}
	}
	return Range{}
}

// Ranges sets ranges[i] to the rows whose one key column holds keys[i].
func (x *Index) Ranges(keys []value.Value, ranges []Range) {
	ranges = ranges[:len(keys)]
	low := x.low
	count := x.count
	starts := x.starts
	switch {
	case count == 0:
		clear(ranges)
	case x.hashed:
		for i := range keys {
			ranges[i] = x.RangeOf(keys[i : i+1])
		}
	case x.dense:
		for i, v := range keys {
			at := min(uint32(v-low), count)
			ranges[i] = Range{at, min(at+1, count)}
		}
	default:
		for i, v := range keys {
			at := min(uint32(v-low), count)
			ranges[i] = Range{starts[at], starts[min(at+1, count)]}
		}
	}
}

// Build indexes the valid columns of rows. It reuses x's memory.
func (x *Index) Build(w Worker, rows []value.Value, width int, key, valid ir.Mask, order ir.Order) {
	x.Key = key
	x.Valid = ir.FirstColumns(width)
	x.Width = width
	x.Rows = rows
	x.count = 0
	x.dense = false
	x.hashed = false
	x.keys.Reset()
	if key == 0 || len(rows) == 0 {
		return
	}
	n, column := len(rows)/width, rows[key.First():]
	if key.Count() > 1 {
		x.hash(w, valid)
		return
	}
	low, high := column[0], column[(n-1)*width]
	for i := 0; order == ir.Unordered && i < len(column); i += width {
		low = min(low, column[i])
		high = max(high, column[i])
	}
	x.low = low
	x.count = uint32(high-low) + 1
	switch {
	case order == ir.Dense:
		x.dense = true
	case int(x.count) > 16*n+256: // the keys lie too far apart for an array
		x.hash(w, valid)
	case order == ir.Ascending:
		x.starts = zeroed(x.starts, int(x.count)+1)
		findStarts(x.starts, column, width)
	default:
		x.numbers = Sized(x.numbers, n)
		for i := range x.numbers {
			x.numbers[i] = uint32(column[i*width] - low)
		}
		x.cluster(w, valid)
	}
}

// findStarts fills in the first row for each key of an ascending column. It takes no branch that depends on the keys.
func findStarts(starts []uint32, column []value.Value, stride int) {
	low, row := column[0], uint32(0)
	for i := 0; i < len(column); i += stride {
		row++
		starts[column[i]-low+1] = row
	}
	row = 0
	for i, end := range starts {
		row = max(row, end)
		starts[i] = row
	}
}

func (x *Index) hash(w Worker, valid ir.Mask) {
	var buffer [ir.MaxArity]value.Value
	columns := slices.Collect(x.Key.All())
	x.hashed = true
	x.keys.Width = len(columns)
	x.numbers = Sized(x.numbers, len(x.Rows)/x.Width)
	for i := range x.numbers {
		pollAt(w, i)
		number, _ := x.keys.Number(Project(buffer[:], x.Rows[i*x.Width:], columns))
		x.numbers[i] = uint32(number)
	}
	x.count = uint32(x.keys.Count)
	x.cluster(w, valid)
}

// cluster sorts the rows by their key's number, by counting.
func (x *Index) cluster(w Worker, valid ir.Mask) {
	width := x.Width
	starts := zeroed(x.starts, int(x.count)+2)
	for _, number := range x.numbers {
		starts[number+2]++
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	if slices.IsSorted(x.numbers) {
		x.starts = starts[:copy(starts, starts[1:])]
		return
	}
	x.copied = Sized(x.copied, len(x.Rows))
	for i, number := range x.numbers {
		pollAt(w, i)
		to := x.copied[int(starts[number+1])*width:][:width]
		from := x.Rows[i*width:][:width]
		for c := range to {
			to[c] = from[c]
		}
		starts[number+1]++
	}
	x.Rows = x.copied
	x.starts = starts
	x.Valid = valid
}

// A Growing table is a recursive relation while its rules are being applied, round by round.
type Growing struct {
	Set Set
	// Delta has the rows that the last round added.
	Delta   []value.Value
	Indexes []*GrowingIndex
	// read is how much of the set's rows has been a delta.
	read int
}

// NewGrowing returns an empty table that has an index for each of keys.
func NewGrowing(width int, keys []ir.Mask) Growing {
	g := Growing{Set: Set{Width: width}}
	for _, key := range keys {
		g.Indexes = append(g.Indexes, &GrowingIndex{columns: slices.Collect(key.All()), keys: Set{Width: key.Count()}})
	}
	return g
}

// Reset empties g, and keeps its memory.
func (g *Growing) Reset() {
	g.Set.Reset()
	g.read = 0
	for _, x := range g.Indexes {
		x.keys.Reset()
	}
}

// NextRound makes the rows that the set has gained the delta, and indexes them. It returns how many values they have.
func (g *Growing) NextRound() int {
	g.Delta = g.Set.Rows[g.read:]
	g.read = len(g.Set.Rows)
	g.Index(g.Delta)
	return len(g.Delta)
}

// Index adds new rows to every index.
func (g *Growing) Index(rows []value.Value) {
	for _, x := range g.Indexes {
		x.addAll(rows, g.Set.Width)
	}
}

// A GrowingIndex finds the rows of a fixpoint, to which each round adds.
type GrowingIndex struct {
	columns []int
	keys    Set
	groups  [][]value.Value
}

func (x *GrowingIndex) addAll(rows []value.Value, width int) {
	var buffer [ir.MaxArity]value.Value
	for ; len(rows) > 0; rows = rows[width:] {
		number, fresh := x.keys.Number(Project(buffer[:], rows, x.columns))
		if number == len(x.groups) {
			x.groups = append(x.groups, nil)
		} else if fresh {
			x.groups[number] = x.groups[number][:0]
		}
		x.groups[number] = append(x.groups[number], rows[:width]...)
	}
}

// Find returns the rows that have key.
func (x *GrowingIndex) Find(key []value.Value) []value.Value {
	if number := x.keys.Find(key); number >= 0 {
		return x.groups[number]
	}
	return nil
}
