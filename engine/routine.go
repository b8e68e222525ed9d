package engine

import (
	"slices"

	"github.com/graft/graft/engine/value"
)

// A routine is executable: some rules that share a frame and an output.
type routine struct {
	id    int
	rules []step
	// registers is a new frame's, with the constants in place. The inputs come first.
	registers []value.Value
	calls     int
	dedupes   []dedupe
	width     int
	origin    *origin

	// procedure is set if it is called, and hasTail if it ends by calling itself.
	procedure *procedure
	hasTail   bool
}

type dedupe struct {
	width int
	// lasting is set if what it has seen stays seen from one segment of a pass to the next.
	lasting bool
}

func (s *Session) newRoutine(width int) *routine {
	s.routines++
	return &routine{id: s.routines - 1, width: max(width, 1), registers: []value.Value{}}
}

func (r *routine) register(initial value.Value) int {
	r.registers = append(r.registers, initial)
	return len(r.registers) - 1
}

// acquire returns a frame for r, with its own empty output.
func (w *worker) acquire(r *routine) (f *frame) {
	if spare := w.frames[r.id]; len(spare) > 0 {
		f, w.frames[r.id] = spare[len(spare)-1], spare[:len(spare)-1]
		f.own.reset()
	} else {
		f = &frame{
			registers: slices.Clone(r.registers), fuel: fullTank, worker: w,
			own: tupleSet{width: r.width}, calls: make([]*Call, r.calls),
		}
		for _, d := range r.dedupes {
			f.seen = append(f.seen, tupleSet{width: d.width})
		}
	}
	f.out, f.cursors = &f.own, w.cursors
	return f
}

func (w *worker) retire(r *routine, f *frame) { w.frames[r.id] = append(w.frames[r.id], f) }

// run runs every rule, and reports false if one of them said that its first solution is enough.
func (r *routine) run(f *frame) bool {
	for i, d := range r.dedupes {
		if !d.lasting {
			f.seen[i].reset()
		}
	}
	for _, rule := range r.rules {
		if !rule(f) {
			return false
		}
	}
	return true
}
