package value

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"testing"
)

func randomValue(r *rand.Rand, p *Pool, depth int) Value {
	switch r.IntN(min(7, 5+depth)) {
	case 0:
		return p.Int([]int64{0, 1, -1, intBias - 1, intBias, -intBias, -intBias - 1, 1 << 53, 1<<53 + 1, math.MinInt64}[r.IntN(10)])
	case 1:
		return p.Float([]float64{0, math.Copysign(0, -1), 1, 0.5, 1 << 53, -1e300}[r.IntN(6)])
	case 2:
		return p.Symbol([]string{"", "a", "ab", "B", "é", "1"}[r.IntN(6)])
	case 3:
		return p.Graph("x.n.0" + strconv.Itoa(r.IntN(2)))
	case 4:
		return Anchor(Doc+Kind(r.IntN(3)), r.IntN(2))
	}
	items := make([]Value, r.IntN(3))
	for i := range items {
		items[i] = randomValue(r, p, depth-1)
	}
	if r.IntN(2) == 0 {
		return p.List(items...)
	}
	return p.Term(p.Symbol("f"), items...)
}

func TestCompareIsATotalOrderThatNoPoolChanges(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	p := NewPool(nil)
	other := NewPool(nil)
	values := make([]Value, 400)
	for i := range values {
		values[i] = randomValue(r, p, 3)
	}
	slices.SortFunc(values, p.Compare)
	values = slices.Compact(values)
	for i, a := range values {
		for _, b := range values[i+1:] {
			if p.Compare(a, b) >= 0 || p.Compare(b, a) <= 0 || other.Compare(other.Import(p, a), other.Import(p, b)) >= 0 {
				t.Fatalf("%s and %s are out of order", p.AppendLiteral(nil, a, nil), p.AppendLiteral(nil, b, nil))
			}
		}
	}
}

func TestGoroutinesAgreeOnWords(t *testing.T) {
	p, words := NewPool(nil), make([][]Value, 4)
	var group sync.WaitGroup
	for g := range words {
		group.Go(func() {
			p := []*Pool{p, p.Fork()}[g%2]
			for i := range 20_000 {
				words[g] = append(words[g], p.List(p.Symbol(strconv.Itoa(i))))
			}
		})
	}
	group.Wait()
	for i, list := range words[0] {
		items, _ := p.AsList(list)
		if name, _ := p.AsSymbol(items[0]); name != strconv.Itoa(i) || words[1][i] != list || words[3][i] != list {
			t.Fatalf("value %d reads back as %q, or has several words", i, name)
		}
	}
}

func TestATermThatDoublesIsRefused(t *testing.T) {
	defer func() {
		if fault, _ := recover().(Fault); !errors.Is(fault.Err, ErrTooLarge) {
			t.Errorf("got %v, want ErrTooLarge", fault.Err)
		}
	}()
	p := NewPool(nil)
	for v, n := p.List(), 0; n < 64; n++ {
		v = p.List(v, v)
	}
}
