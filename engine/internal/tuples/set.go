// Package tuples has the containers that hold rows: sets, indexes, sinks for
// many workers, groups and sorting. It knows nothing of rules or plans.
//
// Rows are always flat: one tuple after another in a []value.Value, with the
// width kept beside it. That costs no allocation or pointer for each row, so the
// garbage collector has nothing to scan. A container can be reset and used again
// without giving up its memory. It is for one goroutine unless it says otherwise.
package tuples

import (
	"math/bits"
	"slices"

	"github.com/graft/graft/engine/value"
)

// A Worker is the goroutine that an operation runs on, and its way to the other cores.
type Worker interface {
	Pool() *value.Pool
	// Poll panics with a [value.Fault] if the query has been cancelled.
	Poll()
	// Cores is how many workers share a piece of work. Slot says which of them
	// this one is, and Morsel which part of the work it has.
	Cores() int
	Slot() int
	Morsel() int
	// Parallel calls work for each number below n, on all cores.
	Parallel(n int, work func(w Worker, morsel int))
}

// A Sink takes a batch of rows, which it must copy to keep. It is called from many workers.
type Sink func(w Worker, rows []value.Value)

// SpillAt is the number of values in a batch, which is meant to stay in the cache.
// Tests lower it, to take tiny tables down the paths of large ones.
var SpillAt = 4096

// pollAt polls now and then in a loop over i.
func pollAt(w Worker, i int) {
	if i&0xffff == 0xffff {
		w.Poll()
	}
}

// A Set holds distinct tuples in the order added. Between resets, use
// either Add or Number, not both; or use neither, and append to Rows.
type Set struct {
	Width int
	Rows  []value.Value
	Count int
	// slots is a hash table, open and at most half full. A slot holds the upper
	// half of a tuple's hash, and its number plus one.
	slots []uint64
	shift uint8
	// pairs takes the place of slots when Add is used on one or two columns.
	pairs pairSet
}

// Fibonacci spreads the keys that it multiplies over the upper bits.
const Fibonacci = 0x9E3779B97F4A7C15

// Add adds tuple, and reports whether it is new.
func (s *Set) Add(tuple []value.Value) bool {
	switch s.Width {
	case 1:
		return s.AddPair(value.None, tuple[0])
	case 2:
		return s.AddPair(tuple[0], tuple[1])
	}
	_, fresh := s.Number(tuple)
	return fresh
}

// AddAll adds each of rows.
func (s *Set) AddAll(rows []value.Value) {
	for len(rows) > 0 {
		n := min(len(rows)/s.Width, batchRows)
		if s.Width <= 2 {
			s.addPairs(rows[:n*s.Width])
		} else {
			var numbers [batchRows]uint32
			s.numberTuples(rows, s.Width, numbers[:n])
		}
		rows = rows[n*s.Width:]
	}
}

// addPairs is AddPair for a few rows. It writes each down, and then counts it only if it is new, which takes no branch.
func (s *Set) addPairs(rows []value.Value) {
	width, before, p := s.Width, len(s.Rows), &s.pairs
	for 2*(p.used+len(rows)/width) > len(p.blocks) {
		p.grow()
	}
	out, n, used := s.Extend(len(rows)/width), 0, p.used
	firstMask := -value.Value(width - 1) // a set of one column has None for the first of each pair
	for i := 0; i < len(rows); i += width {
		a, b := rows[i], rows[i+width-1]
		key := uint64(a&firstMask)<<32 | uint64(b>>blockBits)
		block := p.find(key)
		members := block.members
		block.key = key
		block.members = members | 1<<(b%(1<<blockBits))
		if members == 0 {
			used++
		}
		out[n], out[n+width-1] = a, b
		n += width &^ -int(members>>(b%(1<<blockBits))&1)
	}
	s.Rows = s.Rows[:before+n]
	s.Count += n / width
	p.used = used
}

// AddPair is Add for a width of 2, or of 1 if a is None.
func (s *Set) AddPair(a, b value.Value) bool {
	key, bit := uint64(a)<<32|uint64(b>>blockBits), uint64(1)<<(b%(1<<blockBits))
	if 2*s.pairs.used >= len(s.pairs.blocks) {
		s.pairs.grow()
	}
	block := s.pairs.find(key)
	if block.members&bit != 0 {
		return false
	}
	if block.members == 0 {
		block.key = key
		s.pairs.used++
	}
	block.members |= bit
	s.Count++
	s.Reserve()
	if a == value.None {
		s.Rows = append(s.Rows, b)
	} else {
		s.Rows = append(s.Rows, a, b)
	}
	return true
}

// A pairSet is a hash table of blocks, each for the pairs that differ only in
// their last few bits. Values are numbered densely, so a large relation has
// many pairs to a block, and its set stays in the cache.
type pairSet struct {
	blocks []block
	shift  uint8
	used   int
}

const blockBits = 6

type block struct{ key, members uint64 }

// find returns the block that has key, or the empty one where it belongs.
func (s *pairSet) find(key uint64) *block {
	for i := key * Fibonacci >> (s.shift & 63); ; i = (i + 1) & uint64(len(s.blocks)-1) {
		if b := &s.blocks[i]; b.key == key || b.members == 0 {
			return b
		}
	}
}

func (s *pairSet) reset() {
	if s.used > 0 {
		s.blocks, s.shift = emptyTable(s.blocks, min(len(s.blocks), 8*s.used))
		s.used = 0
	}
}

func (s *pairSet) grow() {
	old := s.blocks
	s.blocks, s.shift = emptyTable[block](nil, 2*len(old))
	for _, b := range old {
		if b.members != 0 {
			*s.find(b.key) = b
		}
	}
}

// emptyTable returns a hash table of at least n slots, a power of two, and the shift that takes a hash to one of them.
func emptyTable[T any](buffer []T, n int) ([]T, uint8) {
	size := bits.Len(uint(max(n, 16) - 1))
	return zeroed(buffer, 1<<size), uint8(64 - size)
}

// Reserve doubles the room for rows when they fill it; append would grow them more often.
func (s *Set) Reserve() {
	if len(s.Rows)+s.Width > cap(s.Rows) {
		s.double()
	}
}

// Extend appends n rows of any value, and returns them.
func (s *Set) Extend(n int) []value.Value {
	from, to := len(s.Rows), len(s.Rows)+n*s.Width
	if to > cap(s.Rows) {
		s.Rows = append(make([]value.Value, 0, 2*to), s.Rows...)
	}
	s.Rows = s.Rows[:to]
	return s.Rows[from:]
}

//go:noinline
func (s *Set) double() {
	s.Rows = append(make([]value.Value, 0, 2*len(s.Rows)+8*s.Width), s.Rows...)
}

// tagOf hashes a tuple. No two tuples of width 1 have the same tag.
func tagOf(tuple []value.Value) uint64 {
	if len(tuple) == 1 {
		return uint64(uint32(tuple[0]) * (Fibonacci >> 32))
	}
	return value.Hash(tuple) >> 32
}

// probe returns the slot where tuple is or belongs.
func (s *Set) probe(tuple []value.Value, tag uint64) *uint64 {
	for i := tag << 32 >> (s.shift & 63); ; i = (i + 1) & uint64(len(s.slots)-1) {
		slot := &s.slots[i]
		if *slot == 0 || *slot>>32 == tag && (len(tuple) == 1 || slices.Equal(s.Row(int(uint32(*slot))-1), tuple)) {
			return slot
		}
	}
}

// Row returns tuple number i.
func (s *Set) Row(i int) []value.Value { return s.Rows[i*s.Width:][:s.Width] }

// Number returns the place of tuple in the order added, and adds it if it is fresh.
func (s *Set) Number(tuple []value.Value) (n int, fresh bool) {
	if 2*s.Count >= len(s.slots) {
		s.grow()
	}
	tag := tagOf(tuple)
	slot := s.probe(tuple, tag)
	fresh = *slot == 0
	if fresh {
		s.insert(slot, tuple, tag)
	}
	return int(uint32(*slot)) - 1, fresh
}

// insert adds a tuple, given the empty slot where it belongs.
func (s *Set) insert(slot *uint64, tuple []value.Value, tag uint64) {
	s.Count++
	s.Reserve()
	for _, v := range tuple { //nolint:staticcheck // for so few values, a loop is quicker than a call to copy them
		s.Rows = append(s.Rows, v)
	}
	*slot = tag<<32 | uint64(s.Count)
}

// numberTuples is Number for the tuples, of two or more values, at the start of rows that are stride values apart.
// There may be at most batchRows of them.
//
// It makes three passes: one hashes, one reads the slot where each search starts, and one compares. No load
// within a pass depends on another, so the processor waits for many at once. Only what is left takes the plain way.
func (s *Set) numberTuples(rows []value.Value, stride int, numbers []uint32) {
	for 2*(s.Count+len(numbers)) > len(s.slots) {
		s.grow()
	}
	if s.Count == 0 { // so that there is a tuple 0, with which a row is compared if its slot is not promising
		s.Number(rows[:s.Width])
	}
	var tagSpace [batchRows]uint32
	var leftSpace [batchRows]uint8
	tags := tagSpace[:len(numbers)]
	width := s.Width
	slots := s.slots
	shift := s.shift & 63
	hashAll(rows, stride, width, tags)
	for i, tag := range tags {
		slot := slots[uint64(tag)<<32>>shift]
		if uint32(slot>>32) != tag {
			slot = 0
		}
		numbers[i] = max(uint32(slot), 1) - 1
	}
	for _, i := range s.mismatches(rows, stride, numbers, &leftSpace) {
		key, tag := rows[int(i)*stride:][:width], uint64(tags[i])
		slot := s.probe(key, tag)
		if *slot == 0 {
			s.insert(slot, key, tag)
		}
		numbers[i] = uint32(*slot) - 1
	}
}

// hashAll sets each of tags to the tagOf a tuple of two or more values.
// The usual widths are written out, which spares them an inner loop.
func hashAll(rows []value.Value, stride, width int, tags []uint32) {
	switch width {
	case 2:
		for i := range tags {
			key := rows[i*stride:][:2]
			tags[i] = uint32(value.Mix(value.Mix(0, key[0]), key[1]) >> 32)
		}
	case 3:
		for i := range tags {
			key := rows[i*stride:][:3]
			tags[i] = uint32(value.Mix(value.Mix(value.Mix(0, key[0]), key[1]), key[2]) >> 32)
		}
	default:
		for i := range tags {
			tags[i] = uint32(value.Hash(rows[i*stride:][:width]) >> 32)
		}
	}
}

// mismatches returns the places of the rows that do not start with the tuple whose number is given for them.
func (s *Set) mismatches(rows []value.Value, stride int, numbers []uint32, places *[batchRows]uint8) []uint8 {
	n, width, known := 0, s.Width, s.Rows
	if width <= 3 { // these are the usual widths, and a loop over so few columns would double the time
		last := width - 1
		for i, number := range numbers {
			a, b := i*stride, int(number)*width
			places[uint8(n)] = uint8(i)
			if (rows[a]^known[b])|(rows[a+1]^known[b+1])|(rows[a+last]^known[b+last]) != 0 {
				n++
			}
		}
		return places[:n]
	}
	for i, number := range numbers {
		places[uint8(n)] = uint8(i)
		if !slices.Equal(rows[i*stride:][:width], known[int(number)*width:][:width]) {
			n++
		}
	}
	return places[:n]
}

// Find returns the number of tuple, or -1.
func (s *Set) Find(tuple []value.Value) int {
	if s.Count == 0 {
		return -1
	}
	return int(uint32(*s.probe(tuple, tagOf(tuple)))) - 1
}

func (s *Set) grow() {
	old := s.slots
	s.slots, s.shift = emptyTable[uint64](nil, 2*len(old))
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		i := slot >> (s.shift & 63)
		for s.slots[i] != 0 {
			i = (i + 1) & uint64(len(s.slots)-1)
		}
		s.slots[i] = slot
	}
}

// Reset empties s in time proportional to what it held, and keeps its memory.
func (s *Set) Reset() {
	if s.pairs.used > 0 {
		s.pairs.reset()
	} else if s.Count > 0 {
		s.slots, s.shift = emptyTable(s.slots, min(len(s.slots), 8*s.Count))
	}
	s.Rows, s.Count = s.Rows[:0], 0
}

// Sized returns a slice of n elements of any value, in buffer's memory if it has room.
func Sized[T any](buffer []T, n int) []T {
	if n > cap(buffer) {
		return make([]T, n, n+min(cap(buffer), n/4))
	}
	return buffer[:n]
}

// zeroed is like Sized, but the elements are zero. It clears even new memory,
// since a page that is read before it is written faults twice.
func zeroed[T any](buffer []T, n int) []T {
	buffer = Sized(buffer, n)
	clear(buffer)
	return buffer
}

// Project copies some columns of row into tuple.
func Project(tuple, row []value.Value, columns []int) []value.Value {
	tuple = tuple[:len(columns)]
	for i, c := range columns {
		tuple[i] = row[c]
	}
	return tuple
}

// GroupEnd returns the first row boundary from the given one at which column changes.
func GroupEnd(rows []value.Value, width, column, from int) int {
	for from < len(rows) && rows[from+column] == rows[from+column-width] {
		from += width
	}
	return min(from, len(rows))
}
