// Package memo remembers answers, so that they are computed once. It knows nothing of plans.
// [Calls] has those of a derived predicate, and a [Cache] those of built-ins.
//
// Recursive calls are evaluated depth first. A call that meets itself, or an
// earlier one that is still open, reads the answers so far. As in Tarjan's
// algorithm, the first call of such a cycle leads it: it runs again until no
// call in the cycle gains an answer, and then they are all complete.
package memo

import (
	"math"

	"github.com/graft/graft/engine/internal/tuples"
	"github.com/graft/graft/engine/value"
)

// Calls holds one worker's answers to the calls of one procedure.
type Calls struct {
	// Stack is shared by the procedures that can call each other.
	Stack *Stack

	width   int // of an answer
	keys    tuples.Set
	entries []entry       // by the number of the key
	arena   []value.Value // holds the rows of complete entries
}

type entry struct {
	rows     []value.Value // once complete
	open     *tuples.Set   // until then
	complete bool
	// place is 1 more than its index among the open calls, or 0 if it must be run, perhaps again.
	place int32
}

// A Stack holds the calls that have started and are not complete. The zero value is empty.
type Stack struct {
	open []Call
	// low is the earliest place that the current call depends on, and gains counts the answers found.
	low   int32
	gains int
	spare []*tuples.Set
}

// Depth returns the number of open calls.
func (s *Stack) Depth() int { return len(s.open) }

// NewCalls returns an empty memo for calls with so many inputs and outputs.
func NewCalls(stack *Stack, inputs, outputs int) *Calls {
	return &Calls{Stack: stack, width: outputs, keys: tuples.Set{Width: inputs}}
}

// Len returns the number of calls that are remembered.
func (m *Calls) Len() int { return len(m.entries) }

// Reset forgets every call. None may be open.
func (m *Calls) Reset() {
	m.keys.Reset()
	m.entries = m.entries[:0]
}

// A Call is the entry for one key.
type Call struct {
	*Calls
	number int
}

// Find returns the call with the given inputs, which it adds if it is new.
func (m *Calls) Find(key []value.Value) Call {
	number, fresh := m.keys.Number(key)
	if fresh {
		m.entries = append(m.entries, entry{})
	}
	return Call{m, number}
}

// entry is valid only until the next call is added, which may move the entries.
func (c Call) entry() *entry { return &c.entries[c.number] }

// MustRun reports whether c is neither complete nor under way.
func (c Call) MustRun() bool { return !c.entry().complete && c.entry().place == 0 }

// Answers returns the rows of a complete call, or else a set that may still grow. The caller then depends on c.
func (c Call) Answers() (rows []value.Value, open *tuples.Set) {
	e := c.entry()
	if !e.complete {
		c.Stack.low = min(c.Stack.low, e.place)
	}
	return e.rows, e.open
}

// Run evaluates c by its rules, which add to a set of answers and return the rows to remember.
// It runs them again and again if c leads a cycle.
func (c Call) Run(rules func(key []value.Value, answers *tuples.Set) []value.Value) {
	s, outerLow := c.Stack, c.Stack.low
	s.open = append(s.open, c)
	place := int32(len(s.open))
	c.entry().place = place
	if c.entry().open == nil {
		c.entry().open = s.newSet(c.width)
	}
	answers := c.entry().open
	var rows []value.Value
	for {
		gains, before := s.gains, len(answers.Rows)
		s.low = math.MaxInt32
		rows = rules(c.keys.Row(c.number), answers)
		s.gains += len(answers.Rows) - before
		if s.low != place || s.gains == gains {
			break
		}
		for _, inner := range s.open[place:] { // this call leads a cycle, which must run again
			inner.entry().place = 0
		}
		s.open = s.open[:place]
	}
	if s.low >= place { // it depends on no earlier call
		for _, inner := range s.open[place:] {
			inner.close(inner.entry().open.Rows)
		}
		c.close(rows)
		s.open = s.open[:place-1]
		s.low = outerLow
	}
	s.low = min(s.low, outerLow)
}

func (s *Stack) newSet(width int) (set *tuples.Set) {
	if len(s.spare) == 0 {
		return &tuples.Set{Width: width}
	}
	set = s.spare[len(s.spare)-1]
	s.spare = s.spare[:len(s.spare)-1]
	set.Reset()
	set.Width = width
	return set
}

// close completes c with a copy of rows.
func (c Call) close(rows []value.Value) {
	if len(rows) > cap(c.arena)-len(c.arena) {
		c.arena = make([]value.Value, 0, max(len(rows), min(2*cap(c.arena)+64, 1<<14)))
	}
	c.arena = append(c.arena, rows...)
	c.Stack.spare = append(c.Stack.spare, c.entry().open)
	*c.entry() = entry{rows: c.arena[len(c.arena)-len(rows):], complete: true}
}
