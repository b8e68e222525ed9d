package engine

import (
	"sync/atomic"

	"github.com/graft/graft/engine/value"
)

// A pass runs a plan over all the data, in morsels: segments if the plan has
// a home, and otherwise slices of the table that drives it.
type pass struct {
	*plan
	routine *routine
	// distinct is set if no row comes out twice.
	distinct bool
	groupBy  int
}

// A consumer takes rows, which it must copy to keep. It is called from many workers.
type consumer func(w *worker, rows []value.Value)

// compilePass makes the rows distinct if that can be done within morsels, and is wanted.
func (s *Session) compilePass(p *plan, wantDistinct bool, lead *sortKey) *pass {
	r := s.newRoutine(len(p.head))
	r.origin = p.origin
	c := s.newCompiler(p, r, 0, p.head)
	c.lead = lead
	unique := c.unique() && !c.splitsInWitness()
	confined := !unique && wantDistinct && c.confined()
	if !confined {
		c.groupBy = -1
	}
	c.streams = !unique && !confined
	r.rules = []step{c.body(confined)}
	return &pass{plan: p, routine: r, distinct: unique || confined, groupBy: c.groupBy}
}

func (p *pass) run(w *worker, enough *atomic.Bool, take consumer) {
	morsels, n := [][]value.Value{nil}, w.segments
	if p.home.empty() {
		if at := p.driver(); at >= 0 {
			morsels = p.split(w, &p.moves[at])
		}
		n = len(morsels)
	}
	w.parallelUntil(n, enough, func(w *worker, i int) {
		if p.home.empty() {
			p.runMorsel(w, morsels[i], nil, take)
		} else {
			w.enter(i)
			p.runMorsel(w, nil, nil, take)
		}
	})
}

func (p *pass) runMorsel(w *worker, driver []value.Value, state []working, take consumer) {
	f, outer := w.acquire(p.routine), w.rule
	f.driver, f.working, w.rule = driver, state, p.origin
	f.spill = func() {
		take(w, f.own.rows)
		f.own.reset()
	}
	if p.routine.run(f); len(f.own.rows) > 0 {
		f.spill()
	}
	w.rule = outer
	w.retire(p.routine, f)
}

// split returns the rows of the driving move in morsels.
func (p *pass) split(w *worker, m *move) [][]value.Value {
	needed := mask(1)
	uses := p.uses()
	for c, a := range m.args {
		if !a.isVariable() || uses[a.variable] > 1 {
			needed |= 1 << c
		}
	}
	if p.groupBy < 0 {
		return w.morsels(w.wholeChunks(m.predicate, needed), m.width, -1)
	}
	return w.morsels([][]value.Value{w.wholeIndex(m.predicate, 1<<p.groupBy, needed).rows}, m.width, p.groupBy)
}

// morsels cuts rows into enough pieces to keep the cores busy, never between rows that agree on the column groupBy.
func (w *worker) morsels(chunks [][]value.Value, width, groupBy int) (morsels [][]value.Value) {
	total := 0
	for _, rows := range chunks {
		total += len(rows) / width
	}
	size := width * min(4096, 1+total/(32*w.options.Workers))
	for _, rows := range chunks {
		for len(rows) > 0 {
			end := min(size, len(rows))
			if groupBy >= 0 {
				end = groupEnd(rows, width, groupBy, end)
			}
			morsels, rows = append(morsels, rows[:end]), rows[end:]
		}
	}
	return morsels
}

// derive gives take each row of the passes once.
func derive(w *worker, passes []*pass, take consumer) {
	if len(passes) == 0 {
		return
	}
	if len(passes) == 1 && passes[0].distinct {
		passes[0].run(w, new(atomic.Bool), take)
		return
	}
	set := newSharedSet(passes[0].routine.width, w.options.Workers)
	for _, p := range passes {
		p.run(w, new(atomic.Bool), set.take)
	}
	chunks := set.newRows(w)
	w.parallel(len(chunks), func(w *worker, i int) { take(w, chunks[i]) })
}
