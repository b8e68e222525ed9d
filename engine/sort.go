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

// pieceRows is the number of rows that one core takes at a time.
const pieceRows = 4096

// sorted returns the distinct rows in order. It may reuse the memory of rows.
func (s sorter) sorted(w *worker, rows []value.Value) []value.Value {
	if pieces := s.ascendingPieces(w, rows); pieces != nil {
		ordered := s.sortEach(w, pieces)
		if rows = closeGaps(rows, pieces); ordered {
			return rows
		}
	}
	items := numbered(nil, len(rows)/s.width)
	s.sortItems(w, rows, items, s.keys, len(items) > 4*pieceRows)
	result := make([]value.Value, len(rows))
	pieces := make([][]value.Value, (len(items)+pieceRows-1)/pieceRows)
	w.parallel(len(pieces), func(_ *worker, i int) {
		from := i * pieceRows
		pieces[i] = s.gather(result[from*s.width:][:0], rows, items[:min(from+pieceRows, len(items))], from)
	})
	return closeGaps(result, pieces)
}

func numbered(buffer []item, n int) []item {
	items := sized(buffer, n)
	for i := range items {
		items[i] = item(i)
	}
	return items
}

// gather appends the rows of the sorted items from a given one on, less those that repeat the one before.
func (s sorter) gather(out, rows []value.Value, items []item, from int) []value.Value {
	var last []value.Value
	for i := max(from-1, 0); i < len(items); i++ {
		row := rows[items[i].row()*s.width:][:s.width]
		if i >= from && !slices.Equal(row, last) {
			out = append(out, row...)
		}
		last = row
	}
	return out
}

// closeGaps moves pieces, which lie in order within all, to its start.
func closeGaps(all []value.Value, pieces [][]value.Value) []value.Value {
	n := 0
	for _, piece := range pieces {
		if len(piece) > 0 && &piece[0] != &all[n] {
			copy(all[n:], piece)
		}
		n += len(piece)
	}
	return all[:n]
}

// ascendingPieces cuts rows where the first key changes, if the pieces seem to be
// in order already. They often are, since morsels are collected in corpus order.
func (s sorter) ascendingPieces(w *worker, rows []value.Value) (pieces [][]value.Value) {
	for len(rows) > 0 {
		if n := len(pieces); n > 0 && compareRows(w.pool, s.keys[:1], pieces[n-1], rows) >= 0 {
			return nil
		}
		end := groupEnd(rows, s.width, s.keys[0].column, pieceRows*s.width)
		pieces, rows = append(pieces, rows[:end]), rows[end:]
	}
	if len(pieces) < 4 {
		return nil
	}
	return pieces
}

// sortEach sorts each piece in its place, and reports whether that has put all the rows in order.
func (s sorter) sortEach(w *worker, pieces [][]value.Value) bool {
	items, scratch := make([][]item, w.options.Workers), make([][]value.Value, w.options.Workers)
	w.parallel(len(pieces), func(w *worker, i int) {
		items[w.slot] = numbered(items[w.slot], len(pieces[i])/s.width)
		s.sortItems(w, pieces[i], items[w.slot], s.keys, false)
		scratch[w.slot] = s.gather(scratch[w.slot][:0], pieces[i], items[w.slot], 0)
		pieces[i] = append(pieces[i][:0], scratch[w.slot]...)
	})
	for i, next := range pieces[1:] {
		if compareRows(w.pool, s.keys, pieces[i][len(pieces[i])-s.width:], next) >= 0 {
			return false
		}
	}
	return true
}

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
		n := min(pieceRows, len(items))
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
