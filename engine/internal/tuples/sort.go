package tuples

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/value"
)

// A Sorter orders rows by some keys, and then by every column in turn. It sorts
// by the first key, and then each run that ties by the next, so a column that
// decides nothing is never looked at.
type Sorter struct {
	Width int
	keys  []ir.SortKey
}

// NewSorter returns a sorter of rows that have the given width.
func NewSorter(width int, order []ir.SortKey) Sorter {
	s := Sorter{width, slices.Clone(order)}
	for column := range width {
		if !slices.ContainsFunc(s.keys, func(k ir.SortKey) bool { return k.Column == column }) {
			s.keys = append(s.keys, ir.SortKey{Column: column})
		}
	}
	return s
}

func compareRows(pool *value.Pool, keys []ir.SortKey, a, b []value.Value) int {
	for _, k := range keys {
		if x, y := a[k.Column], b[k.Column]; x != y {
			if k.Descending {
				x, y = y, x
			}
			return pool.Compare(x, y)
		}
	}
	return 0
}

// An item is a sort key above the number of a row.
type item uint64

func (i item) key() uint32 { return uint32(i >> 32) }
func (i item) row() int    { return int(uint32(i)) }

// pieceRows is the number of rows that one core takes at a time.
const pieceRows = 4096

// inPieces calls f for ranges that together cover n rows, on all cores if there are many.
func inPieces(w Worker, n int, f func(w Worker, from, to int)) {
	if n <= 4*pieceRows {
		f(w, 0, n)
		return
	}
	w.Parallel((n+pieceRows-1)/pieceRows, func(w Worker, piece int) { f(w, piece*pieceRows, min((piece+1)*pieceRows, n)) })
}

// Lead returns the key that decides first.
func (s Sorter) Lead() ir.SortKey { return s.keys[0] }

// Sorted returns the distinct rows of some chunks, in order.
func (s Sorter) Sorted(w Worker, chunks ...[]value.Value) []value.Value {
	rows := slices.Concat(chunks...)
	if len(rows) == 0 {
		return nil
	}
	items, result := make([]item, len(rows)/s.Width), make([]value.Value, len(rows))
	for i := range items {
		items[i] = item(i)
	}
	s.sortItems(w, rows, items, s.keys)
	inPieces(w, len(items), func(_ Worker, first, end int) {
		for i := first; i < end; i++ {
			row, from := result[i*s.Width:][:s.Width], rows[items[i].row()*s.Width:]
			for c := range row {
				row[c] = from[c]
			}
		}
	})
	n := s.Width
	for row := range slices.Chunk(result[n:], s.Width) {
		if !slices.Equal(row, result[n-s.Width:n]) {
			n += copy(result[n:], row)
		}
	}
	return result[:n]
}

func (s Sorter) sortItems(w Worker, rows []value.Value, items []item, keys []ir.SortKey) {
	if len(keys) == 0 || len(items) == 1 {
		return
	}
	if len(items) < 48 { // too few to be worth ranking
		pool := w.Pool()
		slices.SortFunc(items, func(a, b item) int {
			return compareRows(pool, keys, rows[a.row()*s.Width:], rows[b.row()*s.Width:])
		})
		return
	}
	w.Poll()
	s.setKeys(w, rows[keys[0].Column:], items, keys[0].Descending)
	sortByKey(w, items)
	forTies(w, items, len(keys) == len(s.keys), func(w Worker, run []item) { s.sortItems(w, rows, run, keys[1:]) })
}

// forTies calls f for each run of several sorted items that have one key. If shared is set, it may use all cores.
func forTies(w Worker, items []item, shared bool, f func(Worker, []item)) {
	if shared && len(items) > 4*pieceRows {
		pieces := slices.Collect(runs(items, pieceRows))
		w.Parallel(len(pieces), func(w Worker, i int) { forTies(w, pieces[i], false, f) })
		return
	}
	for run := range runs(items, 1) {
		if len(run) > 1 {
			f(w, run)
		}
	}
}

// runs cuts sorted items into pieces of at least the given length, never between equal keys.
func runs(items []item, length int) iter.Seq[[]item] {
	return func(yield func([]item) bool) {
		for n := 0; len(items) > 0; items = items[n:] {
			for n = min(length, len(items)); n < len(items) && items[n].key() == items[n-1].key(); {
				n++
			}
			if !yield(items[:n]) {
				return
			}
		}
	}
}

// setKeys gives each item a key that sorts as its value in column does: the word if that will do, or else the rank.
func (s Sorter) setKeys(w Worker, column []value.Value, items []item, descending bool) {
	first, byWord := column[items[0].row()*s.Width], true
	for i, it := range items {
		v := column[it.row()*s.Width]
		items[i] = item(v)<<32 | item(it.row())
		byWord = byWord && value.OrderedByWord(first, v)
	}
	if !byWord {
		var distinct numbering
		var values [batchRows]value.Value
		var numbers [batchRows]uint32
		distinct.reset(1)
		distinct.expected = len(items)
		for batch := range slices.Chunk(items, batchRows) {
			for i, it := range batch {
				values[i] = value.Value(it.key())
			}
			w.Poll()
			distinct.numberAll(values[:], 1, numbers[:len(batch)])
			for i, it := range batch {
				batch[i] = item(numbers[i])<<32 | item(it.row())
			}
		}
		ranks := rank(w, distinct.Rows)
		for i, it := range items {
			items[i] = item(ranks[it.key()])<<32 | item(it.row())
		}
	}
	for i := 0; descending && i < len(items); i++ {
		items[i] ^= 1<<64 - 1<<32
	}
}

// rank returns the place that each of some distinct values has in their order.
func rank(w Worker, values []value.Value) []uint32 {
	items, names := make([]item, len(values)), make([]string, len(values))
	var others atomic.Bool
	inPieces(w, len(values), func(w Worker, from, to int) {
		for i, pool := from, w.Pool(); i < to; i++ {
			name, isSymbol := pool.AsSymbol(values[i])
			items[i] = item(i)
			names[i] = name
			if !isSymbol && !others.Load() {
				others.Store(true)
			}
		}
	})
	if !others.Load() {
		sortNames(w, names, items, 0)
	} else {
		comparisons, pool := 0, w.Pool()
		slices.SortFunc(items, func(a, b item) int {
			comparisons++
			pollAt(w, comparisons)
			return pool.Compare(values[a.row()], values[b.row()])
		})
	}
	ranks := make([]uint32, len(values))
	for place, it := range items {
		ranks[it.row()] = uint32(place)
	}
	return ranks
}

// sortNames sorts items by their names, which agree in so many leading bytes. It sorts by
// the next four bytes, and then each run that ties by the four after those.
func sortNames(w Worker, names []string, items []item, agreed int) {
	if len(items) < 8 || agreed >= 256 { // the second bound also ends ties between names that differ only in trailing zeros
		slices.SortFunc(items, func(a, b item) int { return strings.Compare(names[a.row()], names[b.row()]) })
		return
	}
	for i, it := range items {
		var key [4]byte
		name := names[it.row()]
		copy(key[:], name[min(agreed, len(name)):])
		items[i] = item(binary.BigEndian.Uint32(key[:]))<<32 | item(it.row())
	}
	w.Poll()
	sortByKey(w, items)
	forTies(w, items, agreed == 0, func(w Worker, run []item) { sortNames(w, names, run, agreed+4) })
}

// sortByKey is a radix sort on the bits in which the keys differ.
func sortByKey(w Worker, items []item) {
	var differing uint32
	ascending := true
	for i, it := range items[1:] {
		differing |= it.key() ^ items[0].key()
		ascending = ascending && items[i].key() <= it.key()
	}
	if ascending {
		return
	}
	if len(items) < 512 {
		slices.Sort(items)
		return
	}
	const digit = 11
	from, to := items, make([]item, len(items))
	for shift := 32; shift < 32+bits.Len32(differing); shift += digit {
		var starts [1<<digit + 1]uint32
		for _, it := range from {
			starts[it>>shift%(1<<digit)+1]++
		}
		for i := range 1 << digit {
			starts[i+1] += starts[i]
		}
		for i, it := range from {
			pollAt(w, i)
			start := &starts[it>>shift%(1<<digit)]
			to[*start] = it
			*start++
		}
		from, to = to, from
	}
	copy(items, from)
}

// A Shortlist keeps the first rows, in order, of those that it is offered.
type Shortlist struct {
	Sorter
	Limit int
	Rows  []value.Value
	// Last is the worst row that still has a chance, once there are enough.
	Last []value.Value
}

// Take offers rows. If eager, it sets Last as soon as it can.
func (s *Shortlist) Take(w Worker, rows []value.Value, eager bool) {
	const slack = 1024 // so that a short list is not sorted for every few rows
	for pool := w.Pool(); len(rows) > 0; rows = rows[s.Width:] {
		if s.Last == nil || compareRows(pool, s.keys, rows, s.Last) < 0 {
			s.Rows = append(s.Rows, rows[:s.Width]...)
		}
	}
	if n := len(s.Rows) / s.Width; n >= 2*s.Limit+slack || eager && s.Last == nil && n >= s.Limit {
		s.Cut(w)
	}
}

// Cut sorts the rows, and drops those past the limit.
func (s *Shortlist) Cut(w Worker) {
	s.Rows = s.Sorted(w, s.Rows)
	if len(s.Rows)/s.Width >= s.Limit {
		s.Rows = s.Rows[:s.Limit*s.Width]
		s.Last = slices.Clone(s.Rows[len(s.Rows)-s.Width:])
	}
}
