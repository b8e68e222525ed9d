package engine

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"

	"github.com/graft/graft/engine/value"
)

// A sorter orders rows by some keys, and then by every column in turn. It sorts
// by the first key, and then each run that ties by the next, so a column that
// decides nothing is never looked at.
type sorter struct {
	width int
	keys  []sortKey
}

func newSorter(width int, order []sortKey) sorter {
	s := sorter{width, slices.Clone(order)}
	for column := range width {
		if !slices.ContainsFunc(s.keys, func(k sortKey) bool { return k.column == column }) {
			s.keys = append(s.keys, sortKey{column: column})
		}
	}
	return s
}

func compareRows(pool *value.Pool, keys []sortKey, a, b []value.Value) int {
	for _, k := range keys {
		if x, y := a[k.column], b[k.column]; x != y {
			if k.descending {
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

// sorted returns the distinct rows in order.
func (s sorter) sorted(w *worker, rows []value.Value) []value.Value {
	items := make([]item, len(rows)/s.width)
	for i := range items {
		items[i] = item(i)
	}
	s.sortItems(w, rows, items, s.keys, len(items) > 1<<14)
	result := make([]value.Value, len(rows))
	pieces := make([][]value.Value, (len(items)+pieceRows-1)/pieceRows)
	w.parallel(len(pieces), func(_ *worker, i int) {
		from := i * pieceRows
		piece, last := result[from*s.width:from*s.width], []value.Value(nil)
		if from > 0 {
			last = rows[items[from-1].row()*s.width:][:s.width]
		}
		for _, it := range items[from:min(from+pieceRows, len(items))] {
			if row := rows[it.row()*s.width:][:s.width]; !slices.Equal(row, last) {
				piece, last = append(piece, row...), row
			}
		}
		pieces[i] = piece
	})
	n := 0
	for _, piece := range pieces { // duplicates leave gaps
		if len(piece) > 0 && &piece[0] != &result[n] {
			copy(result[n:], piece)
		}
		n += len(piece)
	}
	return result[:n]
}

const pieceRows = 1 << 14

// concatenate is slices.Concat on all cores.
func (w *worker) concatenate(chunks [][]value.Value) []value.Value {
	starts := make([]int, len(chunks)+1)
	for i, rows := range chunks {
		starts[i+1] = starts[i] + len(rows)
	}
	all := make([]value.Value, starts[len(chunks)])
	w.parallel(len(chunks), func(_ *worker, i int) { copy(all[starts[i]:], chunks[i]) })
	return all
}

func (s sorter) sortItems(w *worker, rows []value.Value, items []item, keys []sortKey, inParallel bool) {
	if len(keys) == 0 {
		return
	}
	if len(items) < 48 {
		slices.SortFunc(items, func(a, b item) int {
			return compareRows(w.pool, keys, rows[a.row()*s.width:], rows[b.row()*s.width:])
		})
		return
	}
	w.poll()
	s.setKeys(w, rows[keys[0].column:], items, keys[0].descending)
	sortByKey(w, items)
	ties := func(w *worker, items []item) {
		for len(items) > 0 {
			n := 1
			for n < len(items) && items[n].key() == items[0].key() {
				n++
			}
			if n > 1 {
				s.sortItems(w, rows, items[:n], keys[1:], false)
			}
			items = items[n:]
		}
	}
	if !inParallel {
		ties(w, items)
		return
	}
	var pieces [][]item
	for len(items) > 0 {
		n := min(4096, len(items))
		for n < len(items) && items[n].key() == items[n-1].key() {
			n++
		}
		pieces, items = append(pieces, items[:n]), items[n:]
	}
	w.parallel(len(pieces), func(w *worker, i int) { ties(w, pieces[i]) })
}

// setKeys gives each item a key that sorts as its value in column does: the word if that will do, or else the rank.
func (s sorter) setKeys(w *worker, column []value.Value, items []item, descending bool) {
	first, byWord := column[items[0].row()*s.width], true
	for i, it := range items {
		v := column[it.row()*s.width]
		items[i], byWord = item(v)<<32|item(it.row()), byWord && value.OrderedByWord(first, v)
	}
	if !byWord && !rankIfAscending(w, items) {
		distinct := tupleSet{width: 1}
		for i, it := range items {
			w.pollAt(i)
			number, _ := distinct.number([]value.Value{value.Value(it.key())})
			items[i] = item(number)<<32 | item(it.row())
		}
		ranks := rank(w, distinct.rows)
		for i, it := range items {
			items[i] = item(ranks[it.key()])<<32 | item(it.row())
		}
	}
	for i := 0; descending && i < len(items); i++ {
		items[i] ^= 1<<64 - 1<<32
	}
}

// rankIfAscending replaces keys that are values by their ranks, if they are in order already, as ids often are.
func rankIfAscending(w *worker, items []item) bool {
	for i := 1; i < len(items); i++ {
		w.pollAt(i)
		if a, b := items[i-1].key(), items[i].key(); a != b && w.pool.Compare(value.Value(a), value.Value(b)) > 0 {
			return false
		}
	}
	var rank, last uint32
	for i, it := range items {
		if it.key() != last {
			rank, last = rank+1, it.key()
		}
		items[i] = item(rank)<<32 | item(it.row())
	}
	return true
}

// rank returns the place that each of some distinct values has in their order.
func rank(w *worker, values []value.Value) []uint32 {
	type ranked struct {
		prefix uint64 // of name
		name   string
		number uint32
	}
	all, symbols := make([]ranked, len(values)), true
	for i, v := range values {
		name, ok := w.pool.AsSymbol(v)
		var prefix [8]byte
		copy(prefix[:], name)
		all[i], symbols = ranked{binary.BigEndian.Uint64(prefix[:]), name, uint32(i)}, symbols && ok
	}
	comparisons := 0
	slices.SortFunc(all, func(a, b ranked) int {
		comparisons++
		switch w.pollAt(comparisons); {
		case !symbols:
			return w.pool.Compare(values[a.number], values[b.number])
		case a.prefix != b.prefix:
			return cmp.Compare(a.prefix, b.prefix)
		}
		return strings.Compare(a.name, b.name)
	})
	ranks := make([]uint32, len(values))
	for place, r := range all {
		ranks[r.number] = uint32(place)
	}
	return ranks
}

// sortByKey is a radix sort on the bits in which the keys differ.
func sortByKey(w *worker, items []item) {
	var differing uint32
	ascending := true
	for i, it := range items[1:] {
		differing, ascending = differing|(it.key()^items[0].key()), ascending && items[i].key() <= it.key()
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
			w.pollAt(i)
			start := &starts[it>>shift%(1<<digit)]
			to[*start] = it
			*start++
		}
		from, to = to, from
	}
	copy(items, from)
}
