package memo

import (
	"slices"
	"sync/atomic"

	"github.com/graft/graft/engine/internal/vector"
	"github.com/graft/graft/engine/value"
)

// A Cache remembers what some built-ins compute from one value. Words and lemmas repeat, so most calls end here.
// The zero value is empty. It is for one goroutine, and all its entries must have the same number of outputs.
//
// An entry's place is the low bits of its key. The words of symbols are dense, so as the cache
// grows it becomes an array over the vocabulary, and each distinct symbol is computed about once.
type Cache struct {
	// entries each have a key and then the outputs.
	entries []value.Value
	mask    value.Value
	// hits and misses are counted since it last grew.
	hits, misses int
	// missedSymbols counts the stored symbols that have ever missed in a batch.
	missedSymbols int
}

// A Compute fills in the outputs for a key. The first must not be None.
type Compute func(key value.Value, outputs []value.Value)

// These words are less than any value. One of them is the first output of a key that has no solution.
const (
	NoSolution = value.None + 1 + iota
	// Unsolved says that a required goal failed, which may be an error.
	Unsolved
)

// A cache grows to smallCache entries if it misses, but further only if it also hits,
// since keys that never come back would only waste the memory. The figures are guesses.
const (
	smallCache   = 1 << 13
	largestCache = 1 << 20
	cacheGrowth  = 8
	// symbolsPerMiss is how many entries of an array over the stored symbols each miss pays for.
	symbolsPerMiss = 256
)

// Find returns the outputs for a key, or nil if they have to be computed.
func (c *Cache) Find(key value.Value, outputs int) []value.Value {
	at := int(key&c.mask) * (1 + outputs)
	if at >= len(c.entries) || c.entries[at] != key {
		return nil
	}
	c.hits++
	return c.entries[at+1:][:outputs]
}

// Add computes and returns the outputs for a key that has missed. They replace any others in that place.
func (c *Cache) Add(key value.Value, outputs int, compute Compute) []value.Value {
	width := 1 + outputs
	size := len(c.entries) / width
	c.misses++
	if c.misses > size/4 && size < largestCache && (size < smallCache || c.hits > 2*c.misses) {
		old, grown := c.entries, min(max(size, 2)*cacheGrowth, largestCache)
		*c = Cache{entries: make([]value.Value, grown*width), mask: value.Value(grown - 1), missedSymbols: c.missedSymbols}
		for entry := range slices.Chunk(old, width) {
			if entry[0] != value.None {
				copy(c.entries[int(entry[0]&c.mask)*width:], entry)
			}
		}
	}
	entry := c.entries[int(key&c.mask)*width:][:width]
	entry[0] = key
	compute(key, entry[1:])
	return entry[1:]
}

// A Shared cache has the outputs for each stored symbol in an array that all workers use. The
// array is as large as the vocabulary, so it is made only once enough symbols have missed.
type Shared struct {
	// The first word of an entry is written last, and is 0 until then. So readers need no lock.
	bySymbol atomic.Pointer[[]atomic.Uint32]
}

// FindAll fills a table with a row of outputs for each key. The worker's own cache serves for the keys that s has no place for.
func (s *Shared) FindAll(own *Cache, pool *value.Pool, keys, table []value.Value, compute Compute) {
	width, symbols := len(table)/len(keys), pool.StoredSymbols()
	if own.missedSymbols*symbolsPerMiss > symbols && s.bySymbol.Load() == nil {
		s.bySymbol.CompareAndSwap(nil, new(make([]atomic.Uint32, symbols*width)))
	}
	var shared []atomic.Uint32
	if made := s.bySymbol.Load(); made != nil {
		shared = *made
	}
	for i := copyKnown(shared, keys, 0, table, width); i < len(keys); i = copyKnown(shared, keys, i+1, table, width) {
		key, row := keys[i], table[i*width:][:width]
		symbol := uint(key - value.StoredSymbol(0))
		if at := symbol * uint(width); at < uint(len(shared)) {
			compute(key, row)
			for c := width - 1; c >= 0; c-- {
				shared[at+uint(c)].Store(uint32(row[c]))
			}
			continue
		}
		outputs := own.Find(key, width)
		if outputs == nil {
			outputs = own.Add(key, width, compute)
			own.missedSymbols += vector.OneIf(symbol < uint(symbols))
		}
		copy(row, outputs)
	}
}

// copyKnown copies entries from place i for as long as they are in shared, and returns where it stopped.
//
//go:noinline
func copyKnown(shared []atomic.Uint32, keys []value.Value, i int, table []value.Value, width int) int {
	for ; i < len(keys); i++ {
		at := uint(keys[i]-value.StoredSymbol(0)) * uint(width)
		if at >= uint(len(shared)) {
			break
		}
		first := value.Value(shared[at].Load())
		if first == value.None {
			break
		}
		table[i*width] = first
		for c := 1; c < width; c++ {
			table[i*width+c] = value.Value(shared[at+uint(c)].Load())
		}
	}
	return i
}
