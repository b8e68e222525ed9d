package tuples

import (
	"slices"
	"sync"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/value"
)

// An aggregate over pairs, such as the neighbours that two words share, may have hundreds of millions of
// groups. In one hash table, every row would miss the cache. The containers here work on a part at a time.

// SharedGroups accumulates an aggregation from many workers.
//
// Each worker starts with groups of its own. If those have several keys and outgrow the cache, it sorts
// its further rows into shards by their keys. It adds them to a shard only when there are enough to pay for fetching it.
type SharedGroups struct {
	own     []Groups                      // by worker slot
	waiting []*[groupShards][]value.Value // by worker slot, once it has outgrown its own groups
	shards  [groupShards]Groups
	locks   [groupShards]sync.Mutex
}

const groupShards = 256

// NewSharedGroups returns empty groups for so many workers, and for rows of the given width.
func NewSharedGroups(a *ir.Aggregation, width, workers int) *SharedGroups {
	s := &SharedGroups{own: make([]Groups, workers), waiting: make([]*[groupShards][]value.Value, workers)}
	for i := range s.own {
		s.own[i].Reset(a, a.Keys, width)
	}
	for i := range s.shards {
		s.shards[i].Reset(a, a.Keys, width)
	}
	return s
}

func shardOf(key []value.Value) int { return int(value.Hash(key) % groupShards) }

// Take is a [Sink].
func (s *SharedGroups) Take(w Worker, rows []value.Value) {
	own := &s.own[w.Slot()]
	if own.Keys < 2 || len(own.counts) < 16*SpillAt {
		own.AddAll(w.Pool(), rows)
		return
	}
	if s.waiting[w.Slot()] == nil {
		s.waiting[w.Slot()] = new([groupShards][]value.Value)
	}
	waiting := s.waiting[w.Slot()]
	for ; len(rows) > 0; rows = rows[own.width:] {
		shard := shardOf(rows[:own.Keys])
		if len(waiting[shard])+own.width > cap(waiting[shard]) {
			waiting[shard] = s.flush(w, shard, waiting[shard])
		}
		for _, v := range rows[:own.width] { //nolint:staticcheck // for so few values, a loop is quicker than a call to copy them
			waiting[shard] = append(waiting[shard], v)
		}
	}
}

// flush adds rows to a shard. It returns an empty buffer whose room is in proportion to the shard.
func (s *SharedGroups) flush(w Worker, shard int, rows []value.Value) []value.Value {
	s.locks[shard].Lock()
	defer s.locks[shard].Unlock()
	g := &s.shards[shard]
	g.AddAll(w.Pool(), rows)
	return slices.Grow(rows[:0], SpillAt/2+g.width*(1+2*len(g.counts)/len(s.own)))
}

// Results gives sink a row for each group, on all cores.
func (s *SharedGroups) Results(w Worker, sink Sink) {
	if !slices.ContainsFunc(s.waiting, func(rows *[groupShards][]value.Value) bool { return rows != nil }) {
		all := s.own[:1]
		for i := range s.own[1:] {
			s.own[1+i].mergeInto(w, all)
		}
		morsels := Morsels(w, [][]value.Value{all[0].Results(w)}, all[0].Keys+len(all[0].Folds), -1)
		w.Parallel(len(morsels), func(w Worker, i int) { sink(w, morsels[i]) })
		return
	}
	for i := range s.own {
		s.own[i].mergeInto(w, s.shards[:])
	}
	w.Parallel(groupShards, func(w Worker, shard int) {
		g := &s.shards[shard]
		for _, waiting := range s.waiting {
			if waiting != nil {
				g.AddAll(w.Pool(), waiting[shard])
				waiting[shard] = nil
			}
		}
		sink(w, g.Results(w))
		*g = Groups{}
	})
}

// RunGroups accumulates an aggregation whose rows come in runs, one for each value of an outer key.
// That is the product of two sparse matrices, a row at a time. Only one run's groups are kept, and
// if they have one more key, they are found in an array.
type RunGroups struct {
	inner Groups
	// outer is the key of the current run. It comes first in the rows that are added, and in the given column of the results.
	outer   value.Value
	column  int
	results Set
	sink    Sink
}

// NewRunGroups returns empty groups for rows of the given width. The results go to sink.
func NewRunGroups(a *ir.Aggregation, width, column int, sink Sink) *RunGroups {
	r := &RunGroups{column: column, results: Set{Width: a.Keys + len(a.Folds)}, sink: sink}
	r.inner.Reset(a, a.Keys-1, width)
	r.inner.keys.expected = maxDirect
	return r
}

// Take is a [Sink] for one worker.
func (r *RunGroups) Take(w Worker, rows []value.Value) {
	for width := r.inner.width; len(rows) > 0; {
		if rows[0] != r.outer {
			r.endRun(w, SpillAt)
			r.outer = rows[0]
		}
		end := GroupEnd(rows, width, 0, width)
		r.inner.add(w.Pool(), rows[1:end], end/width)
		rows = rows[end:]
	}
}

// Flush ends the current run, and passes on all the results so far.
func (r *RunGroups) Flush(w Worker) { r.endRun(w, 1) }

// endRun finishes the current run's groups. It passes on the results if they have at least so many values.
func (r *RunGroups) endRun(w Worker, least int) {
	width, inner := r.results.Width, r.inner.Results(w)
	out := r.results.Extend(len(inner) / (width - 1))
	for c := range width {
		from := c
		if c > r.column {
			from--
		}
		for at := c; at < len(out); at += width {
			out[at] = r.outer
			if c != r.column {
				out[at] = inner[from]
			}
			from += width - 1
		}
	}
	r.inner.Reset(r.inner.Aggregation, r.inner.keys.Width, r.inner.width)
	if len(r.results.Rows) >= least {
		r.sink(w, r.results.Rows)
		r.results.Reset()
	}
}
