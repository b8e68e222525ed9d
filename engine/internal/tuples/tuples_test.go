package tuples_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/internal/tuples"
	"github.com/graft/graft/engine/value"
)

// A serial worker does all the work itself.
type serial struct{ pool *value.Pool }

func (s serial) Pool() *value.Pool { return s.pool }
func (serial) Poll()               {}
func (serial) Cores() int          { return 1 }
func (serial) Slot() int           { return 0 }
func (serial) Morsel() int         { return 0 }

func (s serial) Parallel(n int, work func(tuples.Worker, int)) {
	for i := range n {
		work(s, i)
	}
}

// Each container must agree with a plain sort of the same rows, at sizes on both sides of its thresholds.
func TestContainersAgreeWithAPlainSort(t *testing.T) {
	w := serial{value.NewPool(nil)}
	compare := func(a, b []value.Value) int { return slices.CompareFunc(a, b, w.pool.Compare) }
	sorted := func(rows []value.Value, width int) []value.Value {
		return slices.Concat(slices.SortedFunc(slices.Chunk(rows, width), compare)...)
	}
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 0))
		width := 1 + r.IntN(3)
		n := []int{1, 40, 700, 20_000}[seed%4]
		spread := 2 << r.IntN(16)
		rows := make([]value.Value, n*width)
		for i := range rows {
			rows[i] = value.SmallInt(r.IntN(spread))
			if seed%3 == 0 {
				rows[i] = w.pool.Symbol(strings.Repeat("\x00ab"[seed%2:], r.IntN(4)) + string(rune(r.IntN(spread)%5000)))
			}
		}
		if seed%5 == 0 {
			rows = sorted(rows, width)
			rows[r.IntN(n)*width] = rows[0] // which a sample is likely to miss
		}
		want := slices.Concat(slices.CompactFunc(slices.Collect(slices.Chunk(sorted(rows, width), width)), slices.Equal)...)

		set := tuples.Set{Width: width}
		shared := tuples.NewSharedSet(width, 1)
		sorter := tuples.NewSorter(width, nil)
		list := tuples.Shortlist{Sorter: sorter, Limit: n}
		set.AddAll(rows)
		shared.Take(w, rows)
		list.Take(w, rows, false)
		list.Cut(w)
		var index tuples.Index
		var found []value.Value
		index.Build(w, set.Rows, width, 1, ir.FirstColumns(width), ir.Unordered)
		for i := 0; i < len(want); i += width {
			if i == 0 || want[i] != want[i-width] {
				found = append(found, index.Find(want[i])...)
			}
		}
		for name, got := range map[string][]value.Value{
			"Set": sorted(set.Rows, width), "SharedSet": sorted(slices.Concat(shared.NewRows(w)...), width),
			"Index": sorted(found, width), "Sorter": sorter.Sorted(w, rows), "Shortlist": list.Rows,
		} {
			if !slices.Equal(got, want) {
				t.Errorf("seed %d: the %s has %d values that differ from the %d wanted", seed, name, len(got), len(want))
			}
		}
	}
}

type inSlot struct {
	serial
	slot int
}

func (w inSlot) Slot() int { return w.slot }

// Keys that are dense, sparse or of mixed kinds pass between the array, the hash table and the shards at different times.
func TestGroupsAgreeWithAMap(t *testing.T) {
	w := serial{value.NewPool(nil)}
	defer func(usual int) { tuples.SpillAt = usual }(tuples.SpillAt)
	for seed := range uint64(48) {
		r := rand.New(rand.NewPCG(seed, 0))
		tuples.SpillAt = 1 << r.IntN(12)
		keys, spread := 1+r.IntN(2), 2<<r.IntN(16)
		count := &ir.Aggregation{Keys: keys, Folds: []ir.Fold{{Kind: ir.FoldCount}}}
		want := map[[2]value.Value]int{}
		groups := tuples.NewSharedGroups(count, keys, 2)
		for slot := range 2 {
			var rows []value.Value
			for range r.IntN(10_000) {
				var key [2]value.Value
				for c := range keys {
					key[c] = value.StoredSymbol(r.IntN(spread))
					if r.IntN(3) < int(seed%4) {
						key[c] = value.SmallInt(r.IntN(spread) - 2)
					}
				}
				rows = append(rows, key[:keys]...)
				want[key]++
			}
			for batch := range slices.Chunk(rows, 500*keys) {
				groups.Take(inSlot{w, slot}, batch)
			}
		}
		var results []value.Value
		groups.Results(w, func(_ tuples.Worker, rows []value.Value) { results = append(results, rows...) })
		if len(results) != len(want)*(keys+1) {
			t.Fatalf("seed %d: %d groups, want %d", seed, len(results)/(keys+1), len(want))
		}
		for row := range slices.Chunk(results, keys+1) {
			var key [2]value.Value
			copy(key[:], row[:keys])
			if row[keys] != value.SmallInt(want[key]) {
				t.Fatalf("seed %d: the group %v does not have the count %d", seed, key, want[key])
			}
		}
	}
}

func TestASumOfFloatsIsRoundedOnce(t *testing.T) {
	w, r := serial{value.NewPool(nil)}, rand.New(rand.NewPCG(1, 1))
	for range 200 {
		var rows []value.Value
		exact := new(big.Float).SetPrec(2200)
		for range 1 + r.IntN(50) {
			x := math.Ldexp(r.NormFloat64(), r.IntN(1+r.IntN(2000))-1000)
			for _, term := range []float64{x, -x}[:1+r.IntN(2)] {
				rows = append(rows, w.pool.Float(term))
				exact = exact.Add(exact, big.NewFloat(term))
			}
		}
		var g tuples.Groups
		g.Reset(&ir.Aggregation{Folds: []ir.Fold{{Kind: ir.FoldSum}}}, 0, 1)
		g.AddAll(w.pool, rows)
		if want, _ := exact.Float64(); g.Results(w)[0] != w.pool.Float(want) {
			t.Fatalf("a sum of %d floats is not %v", len(rows), want)
		}
	}
}
