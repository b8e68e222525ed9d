package exec

import (
	"slices"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/internal/memo"
	"github.com/graft/graft/engine/internal/plan"
	"github.com/graft/graft/engine/internal/tuples"
	"github.com/graft/graft/engine/internal/vector"
	"github.com/graft/graft/engine/value"
)

// A function is the compiled form of some rules that share a frame and an output.
type function struct {
	id    int
	rules []operator
	// registers are those of a new frame, with the constants in place. The inputs come first.
	registers []value.Value
	cursors   int // how many steps read a table
	builtins  int // how many steps solve a built-in
	caches    int // how many runs of such steps have their solutions cached
	dedupes   []dedupe
	vectors   int // how many its stages use
	spaces    int // likewise
	width     int
	origin    *ir.Origin

	// These are set for a procedure: the number of its component, and whether it ends by calling itself.
	procedure *plan.Procedure
	component int
	hasTail   bool
}

// A dedupe is a step that drops repeated bindings.
type dedupe struct {
	width int
	// lasting is set if what it has seen stays seen from one morsel to the next.
	lasting bool
}

func (m *Machine) newFunction(width int) *function {
	m.functionIDs++
	return &function{id: m.functionIDs - 1, width: max(width, 1)}
}

func (fn *function) newRegister(initial value.Value) int {
	fn.registers = append(fn.registers, initial)
	return len(fn.registers) - 1
}

// run runs every rule, and reports false if one of them said that its first solution is enough.
func (fn *function) run(f *frame) bool {
	for i, d := range fn.dedupes {
		if !d.lasting {
			f.seen[i].Reset()
		}
	}
	for _, rule := range fn.rules {
		if !rule(f) {
			return false
		}
	}
	return true
}

// A frame is the state of one activation of a function.
type frame struct {
	// registers hold variables and constants alike.
	registers []value.Value
	cursors   []cursor
	// untilPoll is the work left before the next poll.
	untilPoll int
	// out receives the rows; spill, if set, may be asked to take them away.
	out   *tuples.Set
	spill func()
	// driver holds the rows of the step that a pipeline or a fixpoint feeds.
	driver   []value.Value
	fixpoint fixpoint

	function  *function
	worker    *worker
	state     *functionState
	own       tuples.Set
	solvers   []*solver
	caches    []memo.Cache
	computing []value.Value // the cache entry that is being filled in
	seen      []tuples.Set  // by dedupe
	pending   tuples.Set    // the keys of tail calls
	groups    tuples.Groups
	vectors   []vector.Values
	spaces    []stageSpace
	batch     []value.Value            // scratch space
	tuple     [ir.MaxArity]value.Value // scratch space
}

// acquire returns a frame for fn, with its own empty output.
func (w *worker) acquire(fn *function) (f *frame) {
	state := w.functions.at(fn.id)
	if spare := state.spare; len(spare) > 0 {
		f = spare[len(spare)-1]
		state.spare = spare[:len(spare)-1]
		f.own.Reset()
	} else {
		if state.cursors == nil {
			state.cursors = make([]cursor, fn.cursors)
		}
		f = &frame{
			registers: slices.Clone(fn.registers), cursors: state.cursors, untilPoll: pollInterval, function: fn, worker: w, state: state,
			own: tuples.Set{Width: fn.width}, solvers: make([]*solver, fn.builtins), caches: make([]memo.Cache, fn.caches),
		}
		for _, d := range fn.dedupes {
			f.seen = append(f.seen, tuples.Set{Width: d.width})
		}
	}
	f.out = &f.own
	return f
}

// retire keeps f for the next activation of its function.
func (f *frame) retire() { f.state.spare = append(f.state.spare, f) }

// pollInterval is the work between polls, in units of about one value scanned, or a nanosecond.
const pollInterval = 1 << 14

// spend counts work, so that every loop notices in time that its run has ended.
func (f *frame) spend(work int) {
	f.untilPoll -= work + 1
	if f.untilPoll < 0 {
		f.poll()
	}
}

//go:noinline
func (f *frame) poll() {
	f.untilPoll = pollInterval
	if f.worker.budget.Add(-1) < 0 {
		ir.Check(errOverBudget)
	}
	f.worker.Poll()
}
