package exec

import (
	"errors"
	"math"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/internal/rewrite"
	"github.com/graft/graft/engine/internal/tuples"
	"github.com/graft/graft/engine/value"
)

// A memo holds a worker's answers to the calls of one function.
//
// Recursive calls are evaluated depth first. A call that meets itself, or an
// earlier one that is still open, reads the answers so far. As in Tarjan's
// algorithm, the first call of such a cycle leads it: it runs again until no
// call in the cycle gains an answer, and then they are all complete.
type memo struct {
	keys    tuples.Set
	entries []entry
	visit   int           // the worker's, when it was last used
	arena   []value.Value // holds the rows of complete entries
}

type entry struct {
	rows     []value.Value // once complete
	open     *tuples.Set   // until then
	complete bool
	// place is 1 more than its index among the open calls, or 0 if it must be run, perhaps again.
	place int32
}

// A callStack holds a worker's open calls of one component.
type callStack struct {
	*rewrite.Component
	open []openCall
	// low is the earliest place that the current call depends on, and gains counts the answers found.
	low   int32
	gains int
	spare []*tuples.Set
}

type openCall struct {
	*memo
	number int
}

const (
	// maxCallDepth bounds the nesting of recursive calls, well within Go's stack.
	maxCallDepth = 200_000
	// maxMemo is the number of calls after which a memo starts afresh, to bound its memory. It is a guess.
	maxMemo = 1 << 19
)

// recall returns the answers to a call: complete rows, or else a set that may still grow.
func (w *worker) recall(fn *function, key []value.Value) (rows []value.Value, open *tuples.Set) {
	m, stack := w.memoOf(fn)
	number, fresh := m.keys.Number(key)
	if fresh {
		m.entries = append(m.entries, entry{})
	}
	if e := &m.entries[number]; !e.complete && e.place == 0 {
		w.evaluate(fn, openCall{m, number}, stack)
	}
	e := &m.entries[number]
	if !e.complete {
		stack.low = min(stack.low, e.place)
	}
	return e.rows, e.open
}

// memoOf drops the answers that are about a segment which the worker has left.
func (w *worker) memoOf(fn *function) (*memo, *callStack) {
	p := fn.procedure
	state, component := w.functions.at(fn.id), w.relations.at(fn.component)
	if state.memo == nil {
		state.memo = &memo{keys: tuples.Set{Width: p.Inputs.Count()}}
		if component.stack == nil {
			component.stack = &callStack{Component: p.Component}
		}
	}
	m, stack := state.memo, component.stack
	moved := m.visit != w.visit && (p.Home || p.Inputs&p.Anchored != 0)
	if m.visit = w.visit; moved || len(m.entries) > maxMemo && len(stack.open) == 0 {
		m.keys.Reset()
		m.entries = m.entries[:0]
	}
	return m, stack
}

func (w *worker) evaluate(fn *function, c openCall, s *callStack) {
	if w.depth++; w.depth > maxCallDepth || len(s.open) > w.patience && s.Speculative && s.BottomUp {
		w.giveUp(fn.origin)
	}
	w.Poll()
	outerRule, outerLow := w.rule, s.low
	s.open = append(s.open, c)
	place := int32(len(s.open))
	c.entries[c.number].place = place
	if c.entries[c.number].open == nil {
		c.entries[c.number].open = s.newSet(fn.width)
	}
	f := w.acquire(fn)
	f.out, w.rule = c.entries[c.number].open, fn.origin
	var rows []value.Value
	for {
		gains, before := s.gains, len(f.out.Rows)
		s.low = math.MaxInt32
		copy(f.registers, c.keys.Row(c.number))
		rows = fn.answer(f)
		if s.gains += len(f.out.Rows) - before; s.low != place || s.gains == gains {
			break
		}
		for _, inner := range s.open[place:] { // this call leads a cycle, which must run again
			inner.entries[inner.number].place = 0
		}
		s.open = s.open[:place]
	}
	if s.low >= place { // it depends on no earlier call
		for _, inner := range s.open[place:] {
			s.close(inner, inner.entries[inner.number].open.Rows)
		}
		s.close(c, rows)
		s.open, s.low = s.open[:place-1], outerLow
	}
	s.low = min(s.low, outerLow)
	f.retire()
	w.rule = outerRule
	w.depth--
}

func (s *callStack) newSet(width int) (set *tuples.Set) {
	if len(s.spare) == 0 {
		return &tuples.Set{Width: width}
	}
	set, s.spare = s.spare[len(s.spare)-1], s.spare[:len(s.spare)-1]
	set.Reset()
	set.Width = width
	return set
}

// close completes a call with a copy of rows.
func (s *callStack) close(c openCall, rows []value.Value) {
	if len(rows) > cap(c.arena)-len(c.arena) {
		c.arena = make([]value.Value, 0, max(len(rows), min(2*cap(c.arena)+64, 1<<14)))
	}
	c.arena = append(c.arena, rows...)
	s.spare = append(s.spare, c.entries[c.number].open)
	c.entries[c.number] = entry{rows: c.arena[len(c.arena)-len(rows):], complete: true}
}

var (
	errImpatient = errors.New("the calls have had their turn")
	errTooDeep   = errors.New("the calls are nested too deep")
)

func (w *worker) giveUp(rule *ir.Origin) {
	if w.depth <= maxCallDepth {
		ir.Check(errImpatient)
	}
	failure := rule.Errorf("%s calls itself more than %d deep", rule.Name, maxCallDepth)
	failure.Cause = errTooDeep
	ir.Check(failure.Advise("make sure that each recursive call is about something smaller"))
}

// A Runaway is the failure of calls that kept growing, in components that could also be computed as tables.
type Runaway struct {
	Err      error
	Suspects []*rewrite.Component
	// Final is set unless the calls might end in a run that has more patience.
	Final bool
}

func (r *Runaway) Error() string { return r.Err.Error() }

// asRunaway returns err as a [Runaway], if it is one.
func (w *worker) asRunaway(err error) error {
	failure := &Runaway{Err: err, Final: errors.Is(err, errTooDeep) || errors.Is(err, value.ErrTooLarge) || errors.Is(err, ErrMemoryLimit)}
	for ; w != nil && (failure.Final || errors.Is(err, errImpatient)); w = w.child {
		for id := range w.relationIDs {
			if s := w.relations.at(id).stack; s != nil && s.BottomUp && s.Recursive && len(s.open) > 0 {
				failure.Suspects = append(failure.Suspects, s.Component)
			}
		}
	}
	if len(failure.Suspects) == 0 {
		return err
	}
	return failure
}
