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
	// slots is a hash table, open and at most half full. A slot holds the tuple
	// itself if packed, and otherwise its hash's upper half and its number plus one.
	slots  []uint64
	shift  uint8
	packed bool
	count  int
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
	for ; len(rows) > 0; rows = rows[s.width:] {
		s.add(rows[:s.width])
	}
}

// addPair is add for a width of 2, or of 1 if a is None.
func (s *tupleSet) addPair(a, b value.Value) bool {
	if 2*s.count >= len(s.slots) {
		s.packed = true
		s.grow()
	}
	key, slots := uint64(a)<<32|uint64(b), s.slots
	for i := key * fibonacci >> (s.shift & 63); ; i = (i + 1) & uint64(len(slots)-1) {
		switch slots[i] {
		case key:
			return false
		case 0:
			slots[i] = key
			s.count++
			if s.reserve(); a == value.None {
				s.rows = append(s.rows, b)
			} else {
				s.rows = append(s.rows, a, b)
			}
			return true
		}
	}
}

// reserve doubles the room for rows when they fill it; append would grow them more often.
func (s *tupleSet) reserve() {
	if len(s.rows)+s.width > cap(s.rows) {
		s.rows = slices.Grow(s.rows, len(s.rows)+8*s.width)
	}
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
		s.packed = false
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

// grow doubles the slots, and refills them from the rows.
func (s *tupleSet) grow() {
	s.resize(max(16, 2*len(s.slots)))
	last := uint64(len(s.slots) - 1)
	for n := range s.count {
		var hash, slot uint64
		if row := s.row(n); s.packed {
			for _, v := range row {
				slot = slot<<32 | uint64(v)
			}
			hash = slot * fibonacci
		} else {
			hash = tagOf(row) << 32
			slot = hash | uint64(n+1)
		}
		i := hash >> (s.shift & 63)
		for s.slots[i] != 0 {
			i = (i + 1) & last
		}
		s.slots[i] = slot
	}
}

func (s *tupleSet) resize(n int) {
	s.slots, s.shift = zeroed(s.slots, n), uint8(64-bits.TrailingZeros(uint(n)))
}

// reset empties s in time proportional to what it held, and keeps its memory.
func (s *tupleSet) reset() {
	if s.count > 0 {
		n := len(s.slots)
		if n > 16*s.count {
			n = max(16, 4<<bits.Len(uint(s.count)))
		}
		s.resize(n)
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

// zeroed is like sized, but the elements are zero.
func zeroed[T any](buffer []T, n int) []T {
	if n > cap(buffer) {
		return sized(buffer, n)
	}
	clear(buffer[:n])
	return buffer[:n]
}

// project copies some columns of row into tuple.
func project(tuple, row []value.Value, columns []int) []value.Value {
	tuple = tuple[:len(columns)]
	for i, c := range columns {
		tuple[i] = row[c]
	}
	return tuple
}
