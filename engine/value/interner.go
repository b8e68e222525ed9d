package value

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"
)

const shardBits = 6

// An interner numbers distinct sequences. It holds no pointer per sequence,
// so the garbage collector has nothing to trace, and reading takes no lock.
type interner[T byte | Value] struct {
	// arenas are apart from the shards, so that reading one is not slowed by the locking.
	arenas [1 << shardBits]atomic.Pointer[arena[T]]
	shards [1 << shardBits]shard
}

type shard struct {
	mu    sync.Mutex
	slots []uint64 // hash<<32 | index+1, by open addressing
	count int
	_     [24]byte // fills the cache line
}

// An arena holds sequence i at data[bounds[i]:bounds[i+1]]. It is replaced by
// a larger copy when full, and what it holds never changes.
type arena[T byte | Value] struct {
	data   []T
	bounds []uint32
}

var errFull = errors.New("too many distinct values for one query")

// at returns the sequence numbered id. The caller must not change it.
func (in *interner[T]) at(id uint32) []T {
	return in.arenas[id%(1<<shardBits)].Load().at(id >> shardBits)
}

func (a *arena[T]) at(i uint32) []T {
	from, to := a.bounds[i], a.bounds[i+1]
	return a.data[from:to:to]
}

// intern returns the number of seq, which it copies if it is new.
func (in *interner[T]) intern(seq []T, hash uint64) uint32 {
	number := uint32(hash % (1 << shardBits))
	s, home := &in.shards[number], &in.arenas[number]
	s.mu.Lock()
	if 4*s.count >= 3*len(s.slots) {
		s.rehash()
	}
	hash >>= 32
	mask := uint64(len(s.slots) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		slot := s.slots[i]
		if slot == 0 {
			if !push(home, s.count, seq) {
				s.mu.Unlock()
				panic(Fault{errFull})
			}
			s.count++
			slot = hash<<32 | uint64(s.count)
			s.slots[i] = slot
		} else if slot>>32 != hash || !slices.Equal(home.Load().at(uint32(slot)-1), seq) {
			continue
		}
		s.mu.Unlock()
		return (uint32(slot)-1)<<shardBits | number
	}
}

// push adds seq to an arena that holds count sequences, unless it is full.
func push[T byte | Value](home *atomic.Pointer[arena[T]], count int, seq []T) bool {
	a := home.Load()
	if a == nil {
		a = &arena[T]{bounds: []uint32{0}}
	}
	from := int(a.bounds[count])
	to := from + len(seq)
	if count >= MaxOrdinal>>(shardBits+1) || to >= 1<<31 {
		return false
	}
	if to > len(a.data) || count+1 == len(a.bounds) {
		a = &arena[T]{atLeast(a.data, to), atLeast(a.bounds, count+2)}
		home.Store(a)
	}
	copy(a.data[from:], seq)
	a.bounds[count+1] = uint32(to)
	return true
}

// atLeast returns s if it has n elements, and otherwise a copy with room to spare.
func atLeast[T byte | Value | uint32](s []T, n int) []T {
	if n <= len(s) {
		return s
	}
	spare := n / 2
	if n < 1<<17 { // copying costs more than the room, while that is little
		spare = 2 * n
	}
	larger := make([]T, n+spare+16)
	copy(larger, s)
	return larger
}

func (s *shard) rehash() {
	old := s.slots
	s.slots = make([]uint64, max(16, 2*len(old)))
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
