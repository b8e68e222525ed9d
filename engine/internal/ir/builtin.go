package ir

import (
	"context"

	"github.com/graft/graft/engine/value"
)

// A Builtin is a predicate written in Go.
//
// It must be a pure relation between its arguments, and safe for concurrent
// use: the planner calls it whenever some mode's inputs are bound, perhaps
// before the goals that would have ruled those inputs out. So an input of the
// wrong kind gives no rows. An error ends the query, and is for mistakes in
// the rule itself, such as an invalid regular expression.
type Builtin struct {
	Name   string
	Params []string
	// Doc says when the predicate holds, and Example is a goal that shows it.
	Doc, Example string
	// Modes are the ways to compute it. The planner takes the cheapest that applies.
	Modes []Mode
	// Check, if set, vets a call when its rule is compiled. Arguments that are
	// not constants are None.
	Check func(pool *value.Pool, args []value.Value) error
}

// A Mode computes some arguments of a [Builtin] from the others.
type Mode struct {
	// Pattern has a + for each input and a - for each output.
	// An output that is bound already is compared with what Solve yields.
	Pattern string
	// Rows is the usual number of solutions. A mode that can have several must
	// say more than 1. Zero stands for 1, or for a half if there are no outputs.
	Rows float64
	// Cost is the rough time of one call in nanoseconds. Zero stands for 50.
	Cost  float64
	Solve func(*Call) error

	backwards bool
}

// Inputs returns the columns that must be bound.
func (m *Mode) Inputs() (columns Mask) {
	for c := range len(m.Pattern) {
		if m.Pattern[c] == '+' {
			columns |= 1 << c
		}
	}
	return columns
}

// Backwards reports whether m solves a sum or difference for an operand.
func (m *Mode) Backwards() bool { return m.backwards }

// A Host is the query that a built-in is called in.
type Host interface {
	// Context is the query's. A Solve that may take long must return its error once it is done.
	Context() context.Context
	// Database is the one whose anchors the arguments are.
	Database() Database
}

// A Call is one use of a [Mode]. It is valid until Solve returns.
type Call struct {
	*value.Pool
	Host
	// Args has a value for each parameter; only the inputs are meaningful.
	Args []value.Value
	// Bytes and Values are scratch space that keeps its capacity between calls.
	// Yield leaves them alone.
	Bytes  []byte
	Values []value.Value
	// Memo is whatever the mode left there in an earlier call from the same goal, on the same core.
	Memo any

	outputs []value.Value
	accept  func(outputs []value.Value) bool
}

// NewCall returns a call, for any number of uses, whose solutions go to accept.
func NewCall(pool *value.Pool, host Host, arity int, accept func(outputs []value.Value) bool) *Call {
	return &Call{Pool: pool, Host: host, Args: make([]value.Value, arity), accept: accept}
}

// Yield reports a solution: the outputs, in the order of the parameters.
// Solve must return once Yield returns false, and must hold no lock across it.
func (c *Call) Yield(outputs ...value.Value) bool {
	c.outputs = c.outputs[:0]   // a copy, so that the caller's slice need not be on the heap
	for _, v := range outputs { //nolint:staticcheck // for so few values, a loop is quicker than a call to copy them
		c.outputs = append(c.outputs, v)
	}
	return c.accept(c.outputs)
}
