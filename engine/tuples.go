package engine

import (
	"math/bits"
	"slices"

	"github.com/graft/graft/engine/value"
)

// Rows of every kind are held flat: one tuple after another in a []value.Value.

// A tupleSet holds distinct tuples in the order added. Between resets, use
// either add or number, not both; or use neither, and append to rows.
type tupleSet struct {
	width int
	rows  []value.Value
	count int
	// slots is a hash table, open and at most half full. A slot holds the upper
	// half of a tuple's hash, and its number plus one.
	slots, spare []uint64
	shift        uint8
	// pairs takes the place of slots when add is used on one or two columns.
	pairs pairSet
}

const fibonacci = 0x9E3779B97F4A7C15

// add reports whether tuple is new.
func (s *tupleSet) add(tuple []value.Value) bool {
	switch s.width {
	case 1:
		return s.addPair(value.None, tuple[0])
	case 2:
		return s.addPair(tuple[0], tuple[1])
	}
	_, fresh := s.number(tuple)
	return fresh
}

func (s *tupleSet) addAll(rows []value.Value) {
	for ; s.width == 2 && len(rows) >= 2; rows = rows[2:] {
		s.addPair(rows[0], rows[1])
	}
	for ; len(rows) > 0; rows = rows[s.width:] {
		s.add(rows[:s.width])
	}
}

// addPair is add for a width of 2, or of 1 if a is None.
func (s *tupleSet) addPair(a, b value.Value) bool {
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
	s.count++
	if s.reserve(); a == value.None {
		s.rows = append(s.rows, b)
	} else {
		s.rows = append(s.rows, a, b)
	}
	return true
}

// A pairSet is a hash table of blocks, each for the pairs that differ only in
// their last few bits. Values are numbered densely, so a large relation has
// many pairs to a block, and its set stays in the cache.
type pairSet struct {
	blocks, spare []block
	shift         uint8
	used          int
}

const blockBits = 6

type block struct{ key, members uint64 }

// find returns the block that has key, or the empty one where it belongs.
func (s *pairSet) find(key uint64) *block {
	for i := key * fibonacci >> (s.shift & 63); ; i = (i + 1) & uint64(len(s.blocks)-1) {
		if b := &s.blocks[i]; b.key == key || b.members == 0 {
			return b
		}
	}
}

func (s *pairSet) grow() {
	old := s.blocks
	s.blocks, s.shift = emptyTable(s.spare, 2*len(old))
	for _, b := range old {
		if b.members != 0 {
			*s.find(b.key) = b
		}
	}
	s.spare = worthKeeping(old)
}

// emptyTable returns a hash table of at least n slots, a power of two, and the shift that takes a hash to one of them.
func emptyTable[T any](buffer []T, n int) ([]T, uint8) {
	size := bits.Len(uint(max(n, 16) - 1))
	return zeroed(buffer, 1<<size), uint8(64 - size)
}

// reserve doubles the room for rows when they fill it; append would grow them more often.
func (s *tupleSet) reserve() {
	if len(s.rows)+s.width > cap(s.rows) {
		s.double()
	}
}

//go:noinline
func (s *tupleSet) double() {
	s.rows = append(make([]value.Value, 0, 2*len(s.rows)+8*s.width), s.rows...)
}

// tagOf hashes a tuple. No two tuples of width 1 have the same tag.
func tagOf(tuple []value.Value) uint64 {
	if len(tuple) == 1 {
		return uint64(uint32(tuple[0]) * (fibonacci >> 32))
	}
	return value.Hash(tuple) >> 32
}

// probe returns the slot where tuple is or belongs.
func (s *tupleSet) probe(tuple []value.Value, tag uint64) *uint64 {
	for i := tag << 32 >> (s.shift & 63); ; i = (i + 1) & uint64(len(s.slots)-1) {
		slot := &s.slots[i]
		if *slot == 0 || *slot>>32 == tag && (len(tuple) == 1 || slices.Equal(s.row(int(uint32(*slot))-1), tuple)) {
			return slot
		}
	}
}

func (s *tupleSet) row(i int) []value.Value { return s.rows[i*s.width:][:s.width] }

// number returns the place of tuple in the order added, and adds it if it is fresh.
func (s *tupleSet) number(tuple []value.Value) (n int, fresh bool) {
	if 2*s.count >= len(s.slots) {
		s.grow()
	}
	tag := tagOf(tuple)
	slot := s.probe(tuple, tag)
	if fresh = *slot == 0; fresh {
		s.count++
		s.reserve()
		s.rows, *slot = append(s.rows, tuple...), tag<<32|uint64(s.count)
	}
	return int(uint32(*slot)) - 1, fresh
}

// find returns the number of tuple, or -1.
func (s *tupleSet) find(tuple []value.Value) int {
	if s.count == 0 {
		return -1
	}
	return int(uint32(*s.probe(tuple, tagOf(tuple)))) - 1
}

func (s *tupleSet) grow() {
	old := s.slots
	s.slots, s.shift = emptyTable(s.spare, 2*len(old))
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
	s.spare = worthKeeping(old)
}

// worthKeeping returns a table that has been outgrown, if it is small enough to keep for the next reset.
func worthKeeping[T any](old []T) []T {
	if len(old) > 1<<14 {
		return nil
	}
	return old
}

// reset empties s in time proportional to what it held, and keeps its memory.
func (s *tupleSet) reset() {
	if p := &s.pairs; p.used > 0 {
		p.blocks, p.shift = emptyTable(p.blocks, min(len(p.blocks), 8*p.used))
		p.used = 0
	} else if s.count > 0 {
		s.slots, s.shift = emptyTable(s.slots, min(len(s.slots), 8*s.count))
	}
	s.rows, s.count = s.rows[:0], 0
}

// sized returns a slice of n elements of any value, in buffer's memory if it has room.
func sized[T any](buffer []T, n int) []T {
	if n > cap(buffer) {
		return make([]T, n, n+min(cap(buffer), n/4))
	}
	return buffer[:n]
}

// zeroed is like sized, but the elements are zero. It clears even new memory,
// since a page that is read before it is written faults twice.
func zeroed[T any](buffer []T, n int) []T {
	buffer = sized(buffer, n)
	clear(buffer)
	return buffer
}

// project copies some columns of row into tuple.
func project(tuple, row []value.Value, columns []int) []value.Value {
	tuple = tuple[:len(columns)]
	for i, c := range columns {
		tuple[i] = row[c]
	}
	return tuple
}
