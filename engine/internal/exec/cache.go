package exec

import (
	"slices"
	"sync/atomic"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/internal/tuples"
	"github.com/graft/graft/engine/value"
)

// A cache remembers what some built-ins compute from one value. Words and lemmas repeat, so most calls end here.
//
// An entry's place is the low bits of its key. The words of symbols are dense, so as the cache
// grows it becomes an array over the vocabulary, and each distinct symbol is computed about once.
type cache struct {
	// entries each have a key and then the outputs, of which the first may say that there is no solution.
	entries []value.Value
	mask    value.Value
	// hits and misses are counted since it last grew.
	hits, misses int
	// missedSymbols counts the stored symbols that have ever missed in a batch.
	missedSymbols int
	// current receives the outputs that are being computed.
	current []value.Value
}

// A cache grows to smallCache entries if it misses, but further only if it also hits,
// since keys that never come back would only waste the memory. The figures are guesses.
const (
	smallCache   = 1 << 13
	largestCache = 1 << 20
	cacheGrowth  = 8
	// symbolsPerMiss is how many entries of an array over the stored symbols each miss pays for.
	symbolsPerMiss = 256
)

// claim makes an entry for a key that has missed.
func (c *cache) claim(key value.Value, width int) []value.Value {
	size := len(c.entries) / width
	if c.misses++; c.misses > size/4 && size < largestCache && (size < smallCache || c.hits > 2*c.misses) {
		old, grown := c.entries, min(max(size, 2)*cacheGrowth, largestCache)
		c.entries, c.mask, c.hits, c.misses = make([]value.Value, grown*width), value.Value(grown-1), 0, 0
		for entry := range slices.Chunk(old, width) {
			if entry[0] != value.None {
				copy(c.entries[int(entry[0]&c.mask)*width:], entry)
			}
		}
	}
	entry := c.entries[int(key&c.mask)*width:][:width]
	entry[0] = key
	return entry
}

// postponedChecks are the comparisons of a cached built-in's outputs with variables that were bound before it.
// Those are not part of the key, so the outputs are cached, and compared afterwards.
type postponedChecks struct {
	variables ir.Set
	// Each of bound is to be compared with a register in computed.
	bound    []ir.Arg
	computed []int
	// unsolved runs if a required goal has no solution.
	unsolved operator
}

func (p *postponedChecks) add(bound ir.Arg, computed int) (register int) {
	p.bound, p.computed = append(p.bound, bound), append(p.computed, computed)
	return computed
}

// A cacheSite is the compiled form of some steps whose one solution, if any, depends only on one variable.
type cacheSite struct {
	slot, input int
	// An entry has the key, the variables and then the computed side of each check.
	width     int
	variables []ir.Arg
	outputs   []int // the registers of all but the key
	checks    *postponedChecks
	compute   operator
	// Whether a required goal without a solution is an error depends on the rest of the
	// rule. So its entry is unsolved, and verify runs the steps again for each binding.
	verify operator
	// bySymbol has the entry of each stored symbol without its key, and is shared by the workers' batches. The
	// first word of an entry is written last, and is 0 until then. It is made once enough symbols have missed.
	bySymbol atomic.Pointer[[]atomic.Uint32]
}

// These words are no values. They start the outputs of an entry that has no solution.
const (
	noSolution = value.None + 1 + iota
	unsolved
)

// recallAll puts the entry for each key in a table, without the key.
func (s *cacheSite) recallAll(f *frame, keys, table []value.Value) {
	width, known := s.width-1, &f.caches[s.slot]
	var shared []atomic.Uint32
	symbols := f.worker.pool.StoredSymbols()
	if known.missedSymbols*symbolsPerMiss > symbols && s.bySymbol.Load() == nil {
		s.bySymbol.CompareAndSwap(nil, new(make([]atomic.Uint32, symbols*width)))
	}
	if made := s.bySymbol.Load(); made != nil {
		shared = *made
	}
	for i := 0; ; i++ {
		if i = recallShared(shared, keys, i, table, width); i == len(keys) {
			return
		}
		key, row := keys[i], table[i*width:][:width]
		at := uint(key-value.StoredSymbol(0)) * uint(width)
		if at >= uint(len(shared)) {
			entry := s.recall(known, key)
			if entry == nil {
				entry = s.solve(f, key)
				known.missedSymbols += oneIf(uint(key-value.StoredSymbol(0)) < uint(symbols))
			}
			copy(row, entry[1:])
			continue
		}
		s.computeInto(f, key, row)
		for c := width - 1; c >= 0; c-- {
			shared[at+uint(c)].Store(uint32(row[c]))
		}
	}
}

// recallShared copies entries from place i for as long as they are in shared, and returns where it stopped.
//
//go:noinline
func recallShared(shared []atomic.Uint32, keys []value.Value, i int, table []value.Value, width int) int {
	if width == 1 { // the usual width, at twice the speed
		for table = table[:len(keys)]; uint(i) < uint(len(keys)); i++ {
			at := uint(keys[i] - value.StoredSymbol(0))
			if at >= uint(len(shared)) {
				break
			}
			if table[i] = value.Value(shared[at].Load()); table[i] == value.None {
				break
			}
		}
		return i
	}
	for ; i < len(keys); i++ {
		at := uint(keys[i]-value.StoredSymbol(0)) * uint(width)
		if at >= uint(len(shared)) {
			break
		}
		if table[i*width] = value.Value(shared[at].Load()); table[i*width] == value.None {
			break
		}
		for c := 1; c < width; c++ {
			table[i*width+c] = value.Value(shared[at+uint(c)].Load())
		}
	}
	return i
}

// recall returns the entry for a key, or nil if it has to be computed.
func (s *cacheSite) recall(known *cache, key value.Value) []value.Value {
	at := int(key&known.mask) * s.width
	if at >= len(known.entries) || known.entries[at] != key {
		return nil
	}
	known.hits++
	return known.entries[at : at+s.width]
}

// solve computes the entry for a key.
func (s *cacheSite) solve(f *frame, key value.Value) []value.Value {
	entry := f.caches[s.slot].claim(key, s.width)
	s.computeInto(f, key, entry[1:])
	return entry
}

func (s *cacheSite) computeInto(f *frame, key value.Value, outputs []value.Value) {
	outputs[0], f.caches[s.slot].current, f.registers[s.input] = noSolution, outputs, key
	s.compute(f)
}

// newCacheSite compiles the steps from i up to end, which depend only on the variable key.
func (c *compiler) newCacheSite(i, end int, key ir.Arg) *cacheSite {
	slot, checks := c.function.caches, &postponedChecks{}
	site := &cacheSite{slot: slot, input: c.registerOf(key), checks: checks}
	c.function.caches++
	checks.variables.Add(key.Variable)
	checks.variables = c.before[i].Minus(checks.variables)

	site.compute = func(f *frame) bool {
		tuples.Project(f.caches[slot].current, f.registers, site.outputs)
		return true
	}
	checks.unsolved = func(f *frame) bool {
		f.caches[slot].current[0] = unsolved
		return true
	}
	c.postponed = checks
	site.compute = c.solveAll(i, end, site.compute)
	if c.postponed = nil; slices.ContainsFunc(c.Steps[i:end], isRequired) {
		site.verify = c.solveAll(i, end, func(*frame) bool { return true })
	}
	for v := range c.boundBy(i, end).Common(c.after[end]).Minus(c.unread).All() {
		site.variables = append(site.variables, ir.Arg{Variable: v})
		site.outputs = append(site.outputs, c.registerOf(ir.Arg{Variable: v}))
	}
	if site.outputs = append(site.outputs, checks.computed...); len(site.outputs) == 0 {
		site.outputs = []int{site.input}
	}
	site.width = 1 + len(site.outputs)
	return site
}

// solveAll compiles the built-ins from i up to end, without a cache.
func (c *compiler) solveAll(i, end int, next operator) operator {
	for j := end - 1; j >= i; j-- {
		if c.Steps[j].Negated {
			next = ifAny(c.step(j, found, nil), true, next)
		} else {
			next = c.step(j, next, nil)
		}
	}
	return next
}

// cached returns the operator that binds the site's variables, and makes its checks.
func (c *compiler) cached(site *cacheSite, next operator) operator {
	for at, computed := range site.checks.computed {
		next = ifEqual(c.registerOf(site.checks.bound[at]), computed, next)
	}
	return func(f *frame) bool {
		key := f.registers[site.input]
		entry := site.recall(&f.caches[site.slot], key)
		if entry == nil {
			entry = site.solve(f, key)
		}
		if entry[1] <= unsolved {
			return entry[1] == noSolution || site.verify(f)
		}
		for k, register := range site.outputs {
			f.registers[register] = entry[1+k]
		}
		return next(f)
	}
}
