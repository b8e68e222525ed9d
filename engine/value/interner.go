package value

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"
)

const (
	shardBits = 6
	blockBits = 12
)

// An interner numbers distinct sequences. They lie in blocks that never move,
// with no pointer for each, so reading takes no lock and the garbage collector
// has little to trace. A sequence's number is its block's, and its place there.
type interner[T byte | Value] struct {
	blocks atomic.Pointer[[]*block[T]]
	_      [56]byte // keeps the locks out of that pointer's cache line
	shards [1 << shardBits]shard

	mu     sync.Mutex
	common *block[T] // for the writers that have none of their own
	// total is about how many bytes it takes, and forked how many of those the private writers have taken.
	total, forked atomic.Int64
}

// A shard is the part of the hash table for some hashes.
type shard struct {
	mu    sync.Mutex
	slots []uint64 // hash<<32 | number+1, by open addressing
	count int
	_     [24]byte // fills the cache line
}

// A block holds sequence i at data[bounds[i]:bounds[i+1]].
type block[T byte | Value] struct {
	data   []T
	bounds []uint32
	// first is the number of its first sequence, and count how many it has.
	first uint32
	_     [12]byte // count changes, so it has a cache line to itself
	count int
	_     [56]byte
}

// A writer says where new sequences go. A private one belongs to one goroutine. After its first
// few hundred sequences it gets blocks of its own, which it fills without taking the common lock.
type writer[T byte | Value] struct {
	private bool
	written int
	block   *block[T]
}

var errFull = errors.New("too many distinct values for one query")

// at returns the sequence with that number. The caller must not change it.
func (in *interner[T]) at(number uint32) []T {
	b, i := (*in.blocks.Load())[number>>blockBits], number%(1<<blockBits)
	from, to := b.bounds[i], b.bounds[i+1]
	return b.data[from:to:to]
}

// intern returns the number of seq, which it copies if it is new.
func (in *interner[T]) intern(w *writer[T], seq []T, hash uint64) uint32 {
	s := &in.shards[hash%(1<<shardBits)]
	s.mu.Lock()
	defer s.mu.Unlock()
	if 4*s.count >= 3*len(s.slots) {
		s.rehash()
	}
	hash >>= 32
	mask := uint64(len(s.slots) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		switch slot := s.slots[i]; {
		case slot == 0:
			number := in.write(w, seq)
			s.slots[i] = hash<<32 | uint64(number+1)
			s.count++
			return number
		case slot>>32 == hash && slices.Equal(in.at(uint32(slot)-1), seq):
			return uint32(slot) - 1
		}
	}
}

func (in *interner[T]) write(w *writer[T], seq []T) uint32 {
	const borrowed = 256
	if w.block.hasRoom(len(seq)) {
		return w.block.add(seq)
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	into := &in.common
	if w.private {
		w.written++
		if w.written > borrowed {
			into = &w.block
		}
	}
	if !(*into).hasRoom(len(seq)) {
		*into = in.newBlock(*into, len(seq))
	}
	switch {
	case into == &w.block: // it has just been given a new one
		in.forked.Add(footprint(w.block.data, len(w.block.bounds)))
	case w.private:
		in.forked.Add(footprint(seq, 1))
	}
	return (*into).add(seq)
}

// footprint estimates the bytes that count sequences take, if data holds them all.
func footprint[T byte | Value](data []T, count int) int64 {
	const boundAndSlots = 24
	return int64(len(data))*int64(unsafe.Sizeof(data[0])) + boundAndSlots*int64(count)
}

// newBlock returns one with room for a sequence of the given length, and for
// about as many as it can number if they are like those of the last.
func (in *interner[T]) newBlock(last *block[T], length int) *block[T] {
	var blocks []*block[T]
	if all := in.blocks.Load(); all != nil {
		blocks = *all
	}
	if len(blocks) == MaxOrdinal>>(blockBits+1) {
		panic(Fault{errFull})
	}
	count, size := 128, 1024
	if last != nil {
		count = min(4*(len(last.bounds)-1), 1<<blockBits)
		size = min(count*(1+int(last.bounds[last.count])/last.count), 1<<20)
	}
	b := &block[T]{data: make([]T, size+length), bounds: make([]uint32, count+1), first: uint32(len(blocks)) << blockBits}
	in.total.Add(footprint(b.data, len(b.bounds)))
	blocks = append(blocks, b)
	in.blocks.Store(&blocks)
	return b
}

func (b *block[T]) hasRoom(length int) bool {
	return b != nil && b.count+1 < len(b.bounds) && int(b.bounds[b.count])+length <= len(b.data)
}

func (b *block[T]) add(seq []T) (number uint32) {
	from := b.bounds[b.count]
	b.count++
	b.bounds[b.count] = from + uint32(copy(b.data[from:], seq))
	return b.first + uint32(b.count-1)
}

func (s *shard) rehash() {
	old := s.slots
	growth := 2
	if len(old) < 1<<14 { // rehashing costs more than the room, while that is little
		growth = 4
	}
	s.slots = make([]uint64, max(16, growth*len(old)))
	clear(s.slots) // a page that is read before it is written faults twice
	mask := uint64(len(s.slots) - 1)
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		i := slot >> 32 & mask
		for s.slots[i] != 0 {
			i = (i + 1) & mask
		}
		s.slots[i] = slot
	}
}
