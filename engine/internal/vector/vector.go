// Package vector has the inner loops that run a plan on a batch of bindings. It knows nothing of plans.
//
// A batch keeps the values of each variable in an array of their own. The loops are short and seldom
// branch on the data. A filter, for instance, writes down every candidate, and then advances by one
// or by zero. That is several times as fast as a call for each binding.
// They are not inlined, because within their callers they would run short of registers.
package vector

import (
	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/internal/tuples"
	"github.com/graft/graft/engine/value"
)

const (
	// Size is the most bindings in a batch.
	Size = 1 << 10
	// Mask leaves a place in a batch as it is. Indexing by place&Mask spares a check of the bounds.
	Mask = Size - 1
)

// Values has a variable's value in each binding of a batch. The spare room at
// its end keeps the same place of several vectors from competing for one cache line.
type Values [Size + 16]value.Value

// A Selection lists places in a batch, or numbers of rows.
type Selection [Size + 16]uint32

// Every selects a whole batch.
var Every = func() (all Selection) {
	for i := range all {
		all[i] = uint32(i)
	}
	return all
}()

// Matches pair bindings with rows: match k extends the binding at Places[k] by the row with the number Rows[k].
type Matches struct{ Places, Rows Selection }

// KeepEqual sets the matches of s to the given ones whose value is the wanted one, and returns their number.
//
//go:noinline
func (s *Matches) KeepEqual(values []value.Value, wanted *Values, places, rows *Selection) (kept int) {
	_, _, _, _ = s.Places[0], wanted[0], places[0], rows[0] // so that the loops need not check for nil
	for k, v := range values {
		place := places[k&Mask]
		s.Places[kept&Mask], s.Rows[kept&Mask] = place, rows[k&Mask]
		kept += OneIf(v == wanted[place&Mask])
	}
	return kept
}

// GatherColumn copies some rows of a column, whose values are stride apart.
//
//go:noinline
func GatherColumn(to *Values, column []value.Value, stride int, rows []uint32) {
	for k, row := range rows {
		to[k&Mask] = column[int(row)*stride]
	}
}

// Gather copies the values at some places. The vectors may be the same if the places ascend.
//
//go:noinline
func Gather(to, from *Values, places []uint32) {
	for k, place := range places {
		to[k&Mask] = from[place&Mask]
	}
}

// ScatterColumn copies values to a column of rows that are stride apart.
//
//go:noinline
func ScatterColumn(column []value.Value, stride int, values []value.Value) {
	for i, v := range values {
		column[i*stride] = v
	}
}

// OneIf returns 1 if something holds, and otherwise 0. It compiles to code without a branch.
func OneIf(holds bool) (n int) {
	if holds {
		n = 1
	}
	return n
}

// NarrowToOrdinal makes each range start at a place within it, or empties it if it is too short. So token(D, 3, W) is the fourth of D's rows.
//
//go:noinline
func NarrowToOrdinal(ranges []tuples.Range, ordinals *Values) {
	for i, r := range ranges {
		n := min(uint32(ordinals[i&Mask]-value.SmallInt(0)), r.To-r.From)
		ranges[i] = tuples.Range{From: r.From + n, To: r.To}
	}
}

// MatchFirst matches each binding with the first row of its range, if it has any.
//
//go:noinline
func (s *Matches) MatchFirst(ranges []tuples.Range) (count int) {
	for place, r := range ranges {
		s.Places[count&Mask] = uint32(place)
		s.Rows[count&Mask] = r.From
		count += OneIf(r.From < r.To)
	}
	return count
}

// MatchAll matches the bindings from a place on with their rows, up to a limit. It returns
// the place to go on from. It always writes four matches, and then counts those that are real.
//
//go:noinline
func (s *Matches) MatchAll(ranges []tuples.Range, place, limit int) (count, next int) {
	for ; place < len(ranges); place++ {
		for from, left := ranges[place].From, int(ranges[place].To-ranges[place].From); ; from, left = from+4, left-4 {
			if count+min(left, 4) > limit {
				ranges[place].From = from
				return count, place
			}
			places, rows := (*[4]uint32)(s.Places[count:]), (*[4]uint32)(s.Rows[count:])
			places[0], places[1], places[2], places[3] = uint32(place), uint32(place), uint32(place), uint32(place)
			rows[0], rows[1], rows[2], rows[3] = from, from+1, from+2, from+3
			count += min(left, 4)
			if left <= 4 {
				break
			}
		}
	}
	return count, place
}

// KeepOrdered selects the places at which a comparison holds. It reports false unless the words alone decide that.
//
//go:noinline
func (s *Matches) KeepOrdered(left []value.Value, right *Values, accepts ir.Ordering) (count int, ok bool) {
	outcomes := accepts
	if accepts == ir.Differs {
		outcomes = ir.Less | ir.Greater
	}
	differing := value.None
	for i, a := range left {
		b := right[i&Mask]
		s.Places[count&Mask] = uint32(i)
		count += OneIf(outcomes&(ir.Less<<(OneIf(a >= b)+OneIf(a > b))) != 0)
		differing |= (a ^ left[0]) | (b ^ left[0])
	}
	return count, accepts == ir.Differs || value.OrderedByWord(left[0], left[0]^differing)
}

// KeepByPrefix is KeepOrdered for any values. It calls compare for the pairs that their prefixes do not decide.
//
//go:noinline
func (s *Matches) KeepByPrefix(left []value.Value, right *Values, accepts ir.Ordering, prefixes value.Prefixes, compare func(a, b value.Value) ir.Ordering) (count int) {
	for i, a := range left {
		b := right[i&Mask]
		x, y := prefixes.Of(a), prefixes.Of(b)
		outcome := ir.Less << (OneIf(x >= y) + OneIf(x > y))
		if OneIf(x == 0)|OneIf(y == 0)|OneIf(x == y)&OneIf(a != b) != 0 {
			outcome = compare(a, b)
		}
		s.Places[count&Mask] = uint32(i)
		count += OneIf(accepts&outcome != 0)
	}
	return count
}

// KeepAbove selects those of the first n rows of a table that start with a word above bound.
//
//go:noinline
func (s *Matches) KeepAbove(table []value.Value, width, n int, bound value.Value) (count int) {
	for i := range n {
		s.Places[count&Mask] = uint32(i)
		count += OneIf(table[i*width] > bound)
	}
	return count
}

// AddSmall sets sums to left + right, or left - right. It reports false unless all of
// these are small integers, whose words are consecutive and so can be added as they are.
//
//go:noinline
func AddSmall(sums []value.Value, left, right *Values, subtract bool) bool {
	zero, differing := value.SmallInt(0), value.None
	for i := range sums {
		x, y := left[i&Mask], right[i&Mask]
		sum := x + y - zero
		if subtract {
			sum = x - y + zero
		}
		sums[i] = sum
		differing |= (x ^ zero) | (y ^ zero) | (sum ^ zero)
	}
	return differing <= value.MaxOrdinal
}
