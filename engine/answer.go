package engine

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/graft/graft/engine/value"
)

// collect runs the pass for q, and returns its first rows in order.
func (q *Query) collect(w *worker, p *pass, limit int) []value.Value {
	width, shown := q.answer.width, max(len(q.Columns), 1)
	order := newSorter(width, q.order)
	w.rule = p.origin
	if limit < math.MaxInt && width == shown {
		return first(w, p, order, limit)
	}
	all := pile{sample: tupleSet{width: width}}
	if p.distinct {
		p.run(w, new(atomic.Bool), all.collector.take)
	} else {
		p.run(w, new(atomic.Bool), all.take)
	}
	rows := order.sorted(w, w.concatenate(all.all(w)))
	if width > shown {
		visible := tupleSet{width: shown}
		for ; len(rows) > 0 && visible.count < limit; rows = rows[width:] {
			visible.add(rows[:shown])
		}
		return visible.rows
	}
	return rows
}

// first keeps no more rows than it must. If the order follows the segments, or
// there can be only one row, it also stops as soon as it has enough.
func first(w *worker, p *pass, order sorter, limit int) []value.Value {
	lead := p.head[order.keys[0].column]
	early := lead.isVariable() && p.home.has(lead.variable) && !order.keys[0].descending || variablesOf(p.head).empty()
	lists := slices.Repeat([]shortlist{{sorter: order, limit: limit}}, w.options.Workers)
	var enough atomic.Bool
	p.run(w, &enough, func(w *worker, rows []value.Value) {
		list := &lists[w.slot]
		if list.take(w, rows); early && list.last == nil && len(list.rows)/list.width >= limit {
			list.cut(w)
		}
		if list.last != nil {
			w.cutoff = list.last[order.keys[0].column]
			enough.Store(early)
		}
	})
	for _, other := range lists[1:] {
		lists[0].rows = append(lists[0].rows, other.rows...)
	}
	lists[0].cut(w)
	return lists[0].rows
}

// A shortlist keeps the first rows, in order, of those that it is offered.
type shortlist struct {
	sorter
	limit int
	rows  []value.Value
	// last is the worst row that still has a chance, once there are enough.
	last []value.Value
}

func (s *shortlist) take(w *worker, rows []value.Value) {
	for ; len(rows) > 0; rows = rows[s.width:] {
		if s.last == nil || compareRows(w.pool, s.keys, rows, s.last) < 0 {
			s.rows = append(s.rows, rows[:s.width]...)
		}
	}
	if n := len(s.rows) / s.width; n >= 2*s.limit+1024 {
		s.cut(w)
	}
}

func (s *shortlist) cut(w *worker) {
	if s.rows = s.sorted(w, s.rows); len(s.rows)/s.width >= s.limit {
		s.rows = s.rows[:s.limit*s.width]
		s.last = slices.Clone(s.rows[len(s.rows)-s.width:])
	}
}
