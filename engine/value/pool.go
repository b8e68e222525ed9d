package value

import (
	"fmt"
	"hash/maphash"
	"math"
	"slices"
	"sync"
	"unsafe"
)

// A Dictionary holds the symbols of stored data, so that a [Pool] need not
// load them. It must be safe for concurrent use; it fails by panicking with a [Fault].
type Dictionary interface {
	// Len bounds the dictionary's numbers. It is at most MaxOrdinal/2.
	Len() int
	// Find returns the one number that stands for name in stored columns.
	Find(name string) (id int, ok bool)
	// Name is the inverse of Find. The name must stay valid after the data is closed.
	Name(id int) string
}

// A Pool interns values. It is safe for concurrent use. The strings and slices
// that it returns are its own, and must not be changed; those passed in are copied.
type Pool struct {
	*contents
	// These are where the pool puts what is new.
	newSymbols, newGraphs writer[byte]
	newObjects            writer[Value]
	// recent has some symbols by the hash of their name. The names that rules compute, such as
	// endings, repeat, and are then spared the searches and the lock. Only a fork that has
	// been asked for worthRemembering names has any, so a short query does not pay for the memory.
	recent []recentSymbol
	asked  int
	// named is the converse: it has the names of some stored symbols, by the low bits of their
	// numbers. The dictionary takes several steps through memory for each.
	named   *[recentSymbols]namedSymbol
	fetched int
}

type namedSymbol struct {
	symbol Value
	name   string
}

// These figures are guesses.
const recentSymbols, worthRemembering = 1 << 13, 256

type recentSymbol struct {
	hash   uint32
	symbol Value
}

// contents is what a pool shares with its forks.
type contents struct {
	dictionary Dictionary
	stored     uint32 // symbols below this number are the dictionary's
	seed       maphash.Seed
	symbols    interner[byte]
	graphs     interner[byte]
	objects    interner[Value] // a header, then the parts
	prefixes   func() Prefixes
}

// NewPool returns a pool whose first symbols are those of d, which may be nil.
func NewPool(d Dictionary) *Pool {
	c := &contents{dictionary: d, seed: maphash.MakeSeed()}
	if d != nil {
		c.stored = uint32(d.Len())
	}
	c.prefixes = sync.OnceValue(func() Prefixes { return make(Prefixes, c.stored) })
	return &Pool{contents: c}
}

// Fork returns a pool that has the same values as p, now and later, but is for
// one goroutine at a time. Cores that add many values are faster with a fork each.
func (p *Pool) Fork() *Pool {
	fork := &Pool{contents: p.contents}
	fork.newSymbols.private = true
	fork.newGraphs.private = true
	fork.newObjects.private = true
	return fork
}

// Bytes estimates the memory of the pool's values. A pool never frees a value, so the figure only grows.
func (p *Pool) Bytes() int64 {
	return p.symbols.total.Load() + p.graphs.total.Load() + p.objects.total.Load()
}

// ForkedBytes is the part of [Pool.Bytes] that was added through forks.
func (p *Pool) ForkedBytes() int64 {
	return p.symbols.forked.Load() + p.graphs.forked.Load() + p.objects.forked.Load()
}

// Kind returns the kind of v.
func (p *Pool) Kind(v Value) Kind {
	switch v.tag() {
	case tagInt:
		return Int
	case tagSymbol:
		return Symbol
	case tagGraph:
		return Graph
	case tagObject:
		return Kind(p.objects.at(uint32(v.Ordinal()))[0] & kindMask)
	}
	return v.AnchorKind()
}

// Int returns the value of n.
func (p *Pool) Int(n int64) Value {
	if -intBias <= n && n < intBias {
		return SmallInt(int(n))
	}
	return p.object(Int, []Value{Value(n >> 32), Value(n)}, nil)
}

// AsInt returns the integer that v is, if it is one.
func (p *Pool) AsInt(v Value) (int64, bool) {
	if v.tag() == tagInt {
		return int64(v.Ordinal() - intBias), true
	}
	bits, ok := p.bits(v, Int)
	return int64(bits), ok
}

// Float returns the value of f, which must be finite. It differs from every integer.
func (p *Pool) Float(f float64) Value {
	if f == 0 {
		f = 0 // there is one zero
	}
	bits := math.Float64bits(f)
	return p.object(Float, []Value{Value(bits >> 32), Value(bits)}, nil)
}

// AsFloat returns the number that v is, be it a float or an integer.
func (p *Pool) AsFloat(v Value) (float64, bool) {
	if n, ok := p.AsInt(v); ok {
		return float64(n), true
	}
	bits, ok := p.bits(v, Float)
	return math.Float64frombits(bits), ok
}

// StoredSymbols returns how many numbers the dictionary has.
func (p *Pool) StoredSymbols() int { return int(p.stored) }

// Symbol returns the symbol with the given name.
func (p *Pool) Symbol(name string) Value {
	if !p.newSymbols.private {
		return p.lookUp(name)
	}
	p.asked++
	if p.asked <= worthRemembering {
		return p.lookUp(name)
	}
	if p.recent == nil {
		p.recent = make([]recentSymbol, recentSymbols)
	}
	hash := maphash.String(p.seed, name)
	r := &p.recent[hash%recentSymbols]
	if r.hash == uint32(hash>>32) {
		if known, ok := p.AsSymbol(r.symbol); ok && known == name {
			return r.symbol
		}
	}
	*r = recentSymbol{uint32(hash >> 32), p.lookUp(name)}
	return r.symbol
}

func (p *Pool) lookUp(name string) Value {
	if p.stored > 0 {
		if id, ok := p.dictionary.Find(name); ok {
			return StoredSymbol(id)
		}
	}
	return p.UnstoredSymbol(name)
}

// UnstoredSymbol is Symbol for a name that the dictionary is known to lack.
func (p *Pool) UnstoredSymbol(name string) Value {
	return tagSymbol + Value(p.stored+p.symbols.intern(&p.newSymbols, bytesOf(name), maphash.String(p.seed, name)))
}

// SymbolBytes is Symbol for a name built in a buffer.
func (p *Pool) SymbolBytes(name []byte) Value { return p.Symbol(stringOf(name)) }

// AsSymbol returns the name of v, if it is a symbol.
func (p *Pool) AsSymbol(v Value) (string, bool) {
	if p.named != nil && p.named[v%recentSymbols].symbol == v && v != None {
		return p.named[v%recentSymbols].name, true
	}
	return p.fetchName(v)
}

func (p *Pool) fetchName(v Value) (string, bool) {
	if v.tag() != tagSymbol {
		return "", false
	}
	id := uint32(v.Ordinal())
	if id >= p.stored {
		return stringOf(p.symbols.at(id - p.stored)), true
	}
	name := p.dictionary.Name(int(id))
	if p.named != nil {
		p.named[v%recentSymbols] = namedSymbol{v, name}
	} else if p.newSymbols.private {
		p.fetched++
		if p.fetched > recentSymbols {
			p.named = new([recentSymbols]namedSymbol)
		}
	}
	return name, true
}

// Graph returns the graph whose printed form is text.
func (p *Pool) Graph(text string) Value {
	return tagGraph + Value(p.graphs.intern(&p.newGraphs, bytesOf(text), maphash.String(p.seed, text)))
}

// AsGraph returns the printed form of v, if it is a graph.
func (p *Pool) AsGraph(v Value) (string, bool) {
	if v.tag() != tagGraph {
		return "", false
	}
	return stringOf(p.graphs.at(uint32(v.Ordinal()))), true
}

// Term returns the compound term functor(args...). The functor is a symbol,
// and differs from the term of no arguments.
func (p *Pool) Term(functor Value, args ...Value) Value {
	return p.object(Term, []Value{functor}, args)
}

// AsTerm returns the parts of v, if it is a compound term.
func (p *Pool) AsTerm(v Value) (functor Value, args []Value, ok bool) {
	parts, ok := p.parts(v, Term)
	if !ok {
		return None, nil, false
	}
	return parts[0], parts[1:], true
}

// List returns the list of the given items.
func (p *Pool) List(items ...Value) Value { return p.object(List, items, nil) }

// AsList returns the items of v, if it is a list.
func (p *Pool) AsList(v Value) ([]Value, bool) { return p.parts(v, List) }

// Import returns the value that v is in another pool.
func (p *Pool) Import(from *Pool, v Value) Value {
	switch v.tag() {
	case tagSymbol:
		name, _ := from.AsSymbol(v)
		return p.Symbol(name)
	case tagGraph:
		text, _ := from.AsGraph(v)
		return p.Graph(text)
	case tagObject:
		kind := from.Kind(v)
		parts, _ := from.parts(v, kind)
		if kind == Term || kind == List {
			parts = slices.Clone(parts)
			for i, part := range parts {
				parts[i] = p.Import(from, part)
			}
		}
		return p.object(kind, parts, nil)
	}
	return v
}

// Limits on a term or list, which keep comparing and printing it within bounds.
const (
	maxDepth = 100_000
	// maxParts counts a part again wherever it recurs.
	maxParts = 50_000_000
)

// ErrTooLarge is the [Fault] of building a term or list beyond those limits.
var ErrTooLarge = fmt.Errorf("a term or list has more than %d parts, or is nested more than %d deep", maxParts, maxDepth)

// An object's header is its kind, with its depth above that, and then the number of its parts.
const (
	headerLength = 2
	kindBits     = 4
	kindMask     = 1<<kindBits - 1
)

func (p *Pool) object(k Kind, first, rest []Value) Value {
	var buf [16]Value
	seq := append(append(buf[:headerLength], first...), rest...)
	depth, parts := Value(0), len(seq)-headerLength
	for _, part := range seq[headerLength:] {
		if k >= Term && part.tag() == tagObject {
			header := p.objects.at(uint32(part.Ordinal()))
			depth = max(depth, header[0]>>kindBits)
			parts += int(header[1])
		}
	}
	if depth >= maxDepth || parts > maxParts {
		panic(Fault{ErrTooLarge})
	}
	seq[0], seq[1] = Value(k)|(depth+1)<<kindBits, Value(parts)
	return tagObject + Value(p.objects.intern(&p.newObjects, seq, Hash(seq)))
}

func (p *Pool) parts(v Value, k Kind) ([]Value, bool) {
	if v.tag() != tagObject {
		return nil, false
	}
	seq := p.objects.at(uint32(v.Ordinal()))
	if Kind(seq[0]&kindMask) != k {
		return nil, false
	}
	return seq[headerLength:], true
}

func (p *Pool) bits(v Value, k Kind) (uint64, bool) {
	parts, ok := p.parts(v, k)
	if !ok {
		return 0, false
	}
	return uint64(parts[0])<<32 | uint64(parts[1]), true
}

// Hash mixes the words of a tuple. Like the words, it is good for one run only.
func Hash(tuple []Value) uint64 {
	var h uint64
	for _, v := range tuple {
		h = Mix(h, v)
	}
	return h
}

// Mix returns the [Hash] of a tuple, given that of all but its last value.
func Mix(h uint64, last Value) uint64 {
	h = (h ^ uint64(last)) * 0x9E3779B97F4A7C15
	return h ^ h>>32
}

func bytesOf(s string) []byte  { return unsafe.Slice(unsafe.StringData(s), len(s)) }
func stringOf(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
