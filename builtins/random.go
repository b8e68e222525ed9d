package builtins

import (
	"errors"
	"math"
	"math/bits"
	"sort"

	"github.com/cespare/xxhash/v2"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
)

func randomBuiltins() []engine.Builtin {
	return []engine.Builtin{
		define("term_hash(Value, Seed, Hash)", "Hash is an integer below 2^28 that looks random, and depends only on Value and Seed. A document counts as its id and text, and a node or box as its place in its document.",
			`member(_W, [red, green, blue]), term_hash(_W, 7, Hash)`,
			function("++-", withHash(func(_ *engine.Call, hash uint64) value.Value { return value.SmallInt(int(hash >> 36)) }))),
		define("hash_fraction(Value, Seed, Fraction)", "Fraction is term_hash as a float, uniform from 0 up to 1. Keeping those below 0.1 samples a tenth of the values.",
			`between(1, 20, N), hash_fraction(N, 7, _F), _F < 0.25`,
			costing(100, function("++-", withHash(func(c *engine.Call, hash uint64) value.Value { return c.Float(fraction(hash)) })))),
		define("random_member(Key, Items, Item)", "Item is one item of the list Items. It looks random, and depends only on Key and Items. The time does not grow with the list.",
			`between(1, 3, K), random_member([K, colour], [red, green, blue], Colour)`,
			function("++-", randomMember)),
		define("weight_table(Pairs, Table)", "Table is for random_weighted. Pairs is a list of [Weight, Item], in which each Weight is a number that is not negative.",
			`weight_table([[3, red], [0.5, green]], Table)`,
			costing(2000, function("l-", weightTable))),
		define("random_weighted(Key, Table, Item)", "As random_member, but each item of a weight_table is chosen in proportion to its weight.",
			`weight_table([[9, red], [1, green]], _T), between(1, 1000, K), random_weighted(K, _T, Colour) select Colour, count(K)`,
			costing(100, function("++-", randomWeighted))),
	}
}

func fraction(hash uint64) float64 { return float64(hash>>11) / (1 << 53) }

func randomMember(c *engine.Call) error {
	w, list := walk{Call: c}, items(c, c.Args[1])
	i, _ := bits.Mul64(w.hash(0, c.Args[0]), uint64(len(list)))
	if len(list) > 0 && w.err == nil {
		c.Yield(list[i])
	}
	return w.err
}

var errHeavy = errors.New("the sum of the weights is too large for a float")

// A tableBuilder makes a weight table: [Totals, Items], in which each total sums the weights up to its item.
type tableBuilder struct {
	total         float64
	totals, items []value.Value
}

func (b *tableBuilder) add(c *engine.Call, weight float64, item value.Value) error {
	b.total += weight
	if math.IsInf(b.total, 0) {
		return errHeavy
	}
	b.totals = append(b.totals, c.Float(b.total))
	b.items = append(b.items, item)
	return nil
}

func (b *tableBuilder) table(c *engine.Call) value.Value {
	return c.List(c.List(b.totals...), c.List(b.items...))
}

func weightTable(c *engine.Call) error {
	var b tableBuilder
	for _, pair := range listArg(c, 0) {
		both := items(c, pair)
		if len(both) != 2 {
			return nil
		}
		weight, ok := c.AsFloat(both[0])
		if !ok || weight < 0 {
			return nil
		}
		if err := b.add(c, weight, both[1]); err != nil {
			return err
		}
	}
	return yield(c, b.table(c))
}

func randomWeighted(c *engine.Call) error {
	w := walk{Call: c}
	item, ok := pickWeighted(c, c.Args[1], w.hash(0, c.Args[0]))
	if ok && w.err == nil {
		c.Yield(item)
	}
	return w.err
}

// pickWeighted returns the item of a weight table on which a hash falls.
func pickWeighted(c *engine.Call, table value.Value, hash uint64) (value.Value, bool) {
	both := items(c, table)
	if len(both) != 2 {
		return value.None, false
	}
	totals, chosen := items(c, both[0]), items(c, both[1])
	if len(totals) == 0 || len(totals) != len(chosen) {
		return value.None, false
	}
	total := func(i int) float64 {
		sum, _ := c.AsFloat(totals[i])
		return sum
	}
	mark := fraction(hash) * total(len(totals)-1)
	i := sort.Search(len(totals), func(i int) bool { return total(i) > mark })
	if i < len(totals) {
		return chosen[i], true
	}
	return value.None, false
}

func withHash(result func(c *engine.Call, hash uint64) value.Value) func(*engine.Call) error {
	return func(c *engine.Call) error {
		w := walk{Call: c}
		hash := w.hash(w.hash(0, c.Args[1]), c.Args[0])
		return w.finish(result(c, hash))
	}
}

// hash mixes the content of v into h. It does not use v's own bits, which differ from one session to the next.
func (w *walk) hash(h uint64, v value.Value) uint64 {
	if !w.step() {
		return 0
	}
	kind := w.Kind(v)
	h = mix(h, uint64(kind))
	var parts []value.Value
	switch kind {
	case value.Int:
		n, _ := w.AsInt(v)
		return mix(h, uint64(n))
	case value.Float:
		x, _ := w.AsFloat(v)
		return mix(h, math.Float64bits(x))
	case value.Symbol:
		s, _ := w.AsSymbol(v)
		return mix(h, xxhash.Sum64String(s))
	case value.Graph:
		s, _ := w.AsGraph(v)
		return mix(h, xxhash.Sum64String(s))
	case value.Term:
		var functor value.Value
		functor, parts, _ = w.AsTerm(v)
		h = w.hash(h, functor)
	case value.List:
		parts, _ = w.AsList(v)
	default:
		return mix(h, w.Database().(anchorHasher).HashAnchor(v))
	}
	for _, part := range parts {
		h = w.hash(h, part)
	}
	return mix(h, uint64(len(parts)))
}

// An anchorHasher is a database that can hash a document, node or box by its content. The store is one.
type anchorHasher interface {
	HashAnchor(anchor value.Value) uint64
}

// mix is one step of SplitMix64.
func mix(h, x uint64) uint64 {
	h = (h ^ x) + 0x9E3779B97F4A7C15
	h = (h ^ h>>30) * 0xBF58476D1CE4E5B9
	h = (h ^ h>>27) * 0x94D049BB133111EB
	return h ^ h>>31
}
