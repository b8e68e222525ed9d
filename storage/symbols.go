package storage

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"github.com/graft/graft/internal/base/scratch"
)

// A stored symbol table consists of two series. In the series of names, a chunk has the end offsets of its names
// and then their bytes. The index is a hash table with linear probing. A slot has a symbol's number plus one in
// its low bits, and part of the name's hash in the rest, so a search for an absent name seldom has to read a name.
const (
	namesPerChunk = 256
	slotsPerChunk = 4096
)

func slotsFor(symbols int) int { return symbols + symbols/2 + 1 }

// probe returns the slot at which the search for a hash starts. In a slot, mask selects the bits that hold a
// symbol's number, and the other bits equal mark if the symbol may have this hash.
func probe(hash uint64, symbols int) (slot int, mask, mark uint32) {
	first, _ := bits.Mul64(hash, uint64(slotsFor(symbols)))
	mask = 1<<bits.Len(uint(symbols)) - 1
	return int(first), mask, uint32(hash) &^ mask
}

// keptChunks is how many of the first chunks of names are copied even on a first visit. A corpus numbers its vocabulary
// first, so the names that are read again and again cost no allocation. Later names, which are mostly texts and ids,
// are copied one by one, so that a scan of them leaves nothing in memory.
const keptChunks = 512

// Symbol returns the name of the symbol with the given number. The name never points into the
// store's file, so an error or a value that holds it stays readable after the view is closed.
func (c *Corpus) Symbol(id int) (string, error) {
	number := int(uint(id) / namesPerChunk)
	if kept := c.names.copied(number); kept != nil {
		return stringOf(c.nameIn(kept, id)), nil
	}
	chunk, err := c.names.chunk(number)
	if err != nil {
		return "", err
	}
	if number >= keptChunks {
		return string(c.nameIn(chunk, id)), nil
	}
	return stringOf(c.nameIn(c.names.copy(number, chunk), id)), nil
}

// nameIn returns the bytes of a symbol's name, within the chunk that has it.
func (c *Corpus) nameIn(chunk []byte, id int) []byte {
	return nameAt(chunk, int(uint(id)%namesPerChunk), min(namesPerChunk, c.Symbols-id))
}

// nameAt returns the name at a place in a chunk. The first name comes after so many offsets.
func nameAt(chunk []byte, place, offsets int) []byte {
	from := uint32(4 * offsets)
	if place > 0 {
		from = wordAt(chunk, place-1)
	}
	return chunk[from:wordAt(chunk, place)]
}

// Find returns the number of the named symbol, or -1.
func (c *Corpus) Find(name string) (int, error) { return c.find(name, xxhash.Sum64String(name)) }

// FindAll sets ids[i] to what Find returns for names[i]. It first reads the slots at which the searches
// start. Those loads do not depend on each other, so the processor waits for all of them at once.
func (c *Corpus) FindAll(names []string, ids []int) error {
	const batch = 64
	var hashes [batch]uint64
	var firsts [batch][]byte
	for ; len(names) > 0; names, ids = names[min(batch, len(names)):], ids[min(batch, len(names)):] {
		n := min(batch, len(names))
		for i, name := range names[:n] {
			hashes[i] = xxhash.Sum64String(name)
			slot, _, _ := probe(hashes[i], c.Symbols)
			chunk, err := c.index.chunk(slot / slotsPerChunk)
			if err != nil {
				return err
			}
			firsts[i] = chunk[4*(slot%slotsPerChunk):]
		}
		for i, first := range firsts[:n] {
			ids[i] = int(wordAt(first, 0)) - 1
		}
		for i, name := range names[:n] {
			var err error
			if ids[i] == -1 {
				continue
			}
			ids[i], err = c.find(name, hashes[i])
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Corpus) find(name string, hash uint64) (int, error) {
	slot, mask, mark := probe(hash, c.Symbols)
	number, place := slot/slotsPerChunk, slot%slotsPerChunk
	for ; ; number, place = (number+1)%c.index.length, 0 {
		chunk, err := c.index.chunk(number)
		if err != nil {
			return -1, err
		}
		for ; place < len(chunk)/4; place++ {
			entry := wordAt(chunk, place)
			if entry == 0 {
				return -1, nil
			}
			if entry&^mask == mark {
				id := int(entry&mask) - 1
				names, err := c.names.chunk(id / namesPerChunk)
				if err != nil || string(c.nameIn(names, id)) == name {
					return id, err
				}
			}
		}
	}
}

// Symbols numbers names in the order in which they are first interned. The zero value is an empty table. It is not
// safe for concurrent use.
//
// It is most of the memory that a large corpus takes to build, so it is kept as it will be stored, in about
// 12 bytes a name besides its text. Only the last chunk of names is ever moved.
type Symbols struct {
	chunks [][]byte // each has room for namesPerChunk offsets, even the last
	length int
	slots  []uint32 // the index of a table of as many symbols as capacity

	capacity int
}

const offsetsSize = 4 * namesPerChunk

// Len returns the number of symbols.
func (s *Symbols) Len() int { return s.length }

// Reset empties s, and keeps its memory.
func (s *Symbols) Reset() {
	clear(s.slots)
	s.chunks, s.length = s.chunks[:0], 0
}

// Intern returns the number of a name.
func (s *Symbols) Intern(name string) uint32 {
	if s.length == s.capacity {
		s.reindex(max(namesPerChunk, 2*s.capacity))
	}
	i, mask, mark := probe(xxhash.Sum64String(name), s.capacity)
	for ; s.slots[i] != 0; i = s.after(i) {
		if id := s.slots[i]&mask - 1; s.slots[i]&^mask == mark && s.name(id) == name {
			return id
		}
	}
	s.append(name)
	s.slots[i] = mark | uint32(s.length)
	return uint32(s.length - 1)
}

// Merge interns all the names of other, in order, and appends their numbers in s to numbers.
func (s *Symbols) Merge(other *Symbols, numbers []uint32) []uint32 {
	for id := range uint32(other.length) {
		numbers = append(numbers, s.Intern(other.name(id)))
	}
	return numbers
}

func (s *Symbols) after(slot int) int {
	if slot+1 == len(s.slots) {
		return 0
	}
	return slot + 1
}

func (s *Symbols) name(id uint32) string {
	return stringOf(nameAt(s.chunks[id/namesPerChunk], int(id%namesPerChunk), namesPerChunk))
}

func (s *Symbols) append(name string) {
	number, place := s.length/namesPerChunk, s.length%namesPerChunk
	if place == 0 {
		s.chunks = slices.Grow(s.chunks, 1)[:number+1]
		if s.chunks[number] == nil && number > 0 {
			// The full chunk is cut to size, and its spare room serves the next.
			s.chunks[number-1], s.chunks[number] = slices.Clone(s.chunks[number-1]), s.chunks[number-1]
		}
		s.chunks[number] = slices.Grow(s.chunks[number][:0], offsetsSize)[:offsetsSize]
	}
	s.chunks[number] = append(s.chunks[number], name...)
	chunk := s.chunks[number]
	binary.LittleEndian.PutUint32(chunk[4*place:], uint32(len(chunk)))
	s.length++
}

func (s *Symbols) reindex(capacity int) {
	s.slots = nil // so that the old slots can be collected to make room for the new
	s.slots = make([]uint32, slotsFor(capacity))
	s.capacity = capacity
	for id := range uint32(s.length) {
		i, _, mark := probe(xxhash.Sum64String(s.name(id)), capacity)
		for s.slots[i] != 0 {
			i = s.after(i)
		}
		s.slots[i] = mark | (id + 1)
	}
}

// Growth returns the most bytes that the index may yet need at once, if n more names are interned.
func (s *Symbols) Growth(n int) int {
	if s.length+n > s.capacity {
		return 4 * slotsFor(2*(s.length+n))
	}
	return 4 * slotsFor(s.length+n)
}

// encode moves the two series to a space, and leaves s empty.
func (s *Symbols) encode(space *scratch.Space) (names, index []scratch.Piece) {
	s.reindex(s.length)
	for part := range slices.Chunk(s.slots, slotsPerChunk) {
		index = append(index, space.Put(appendWords(nil, part...)))
	}
	for number, chunk := range s.chunks {
		if used := s.length - number*namesPerChunk; used < namesPerChunk {
			for place := range used {
				binary.LittleEndian.PutUint32(chunk[4*place:], wordAt(chunk, place)-uint32(offsetsSize-4*used))
			}
			chunk = slices.Delete(chunk, 4*used, offsetsSize)
		}
		names = append(names, space.Put(chunk))
	}
	*s = Symbols{}
	return names, index
}

func stringOf(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
