package exec

import (
	"errors"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/internal/memo"
	"github.com/graft/graft/engine/internal/rewrite"
	"github.com/graft/graft/engine/internal/tuples"
	"github.com/graft/graft/engine/value"
)

const (
	// maxCallDepth bounds the nesting of recursive calls, well within Go's stack.
	maxCallDepth = 200_000
	// maxMemo is the number of calls after which a memo starts afresh, to bound its memory. It is a guess.
	maxMemo = 1 << 19
)

// recall returns the answers to a call: complete rows, or else a set that may still grow.
func (w *worker) recall(fn *function, key []value.Value) (rows []value.Value, open *tuples.Set) {
	calls := w.memoOf(fn)
	call := calls.Find(key)
	if call.MustRun() {
		w.evaluate(fn, call)
	}
	return call.Answers()
}

// memoOf returns the worker's memo for fn. It drops the answers that are about a segment which the worker has left.
func (w *worker) memoOf(fn *function) *memo.Calls {
	p, state := fn.procedure, w.functions.at(fn.id)
	if state.calls == nil {
		component := w.relations.at(fn.component)
		component.component = p.Component
		state.calls = memo.NewCalls(&component.stack, p.Inputs.Count(), fn.width)
	}
	moved := state.visit != w.visit && (p.Home || p.Inputs&p.Anchored != 0)
	state.visit = w.visit
	if moved || state.calls.Len() > maxMemo && state.calls.Stack.Depth() == 0 {
		state.calls.Reset()
	}
	return state.calls
}

// evaluate runs the rules of fn for a call.
func (w *worker) evaluate(fn *function, call memo.Call) {
	w.depth++
	if p := fn.procedure; w.depth > maxCallDepth || call.Stack.Depth() > w.patience && p.Speculative && p.BottomUp {
		w.giveUp(fn.origin)
	}
	w.Poll()
	f, outer := w.acquire(fn), w.rule
	w.rule = fn.origin
	call.Run(func(key []value.Value, answers *tuples.Set) []value.Value {
		copy(f.registers, key)
		f.out = answers
		return fn.answer(f)
	})
	f.retire()
	w.rule = outer
	w.depth--
}

var (
	errImpatient = errors.New("the calls have had their turn")
	errTooDeep   = errors.New("the calls are nested too deep")
)

// giveUp ends the run because calls are nested too deep: either for good, or so that the driver can try a table instead.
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
			if s := w.relations.at(id); s.stack.Depth() > 0 && s.component.BottomUp && s.component.Recursive {
				failure.Suspects = append(failure.Suspects, s.component)
			}
		}
	}
	if len(failure.Suspects) == 0 {
		return err
	}
	return failure
}
