package engine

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

	// backwards marks arithmetic that is solved for an operand.
	backwards bool
}

func (m *Mode) inputs() (columns mask) {
	for c := range len(m.Pattern) {
		if m.Pattern[c] == '+' {
			columns |= 1 << c
		}
	}
	return columns
}

// A Call is one use of a [Mode]. It is valid until Solve returns.
type Call struct {
	*value.Pool
	// Args has a value for each parameter; only the inputs are meaningful.
	Args []value.Value
	// Bytes and Values are scratch space that keeps its capacity between calls.
	// Yield leaves them alone.
	Bytes  []byte
	Values []value.Value

	frame     *frame
	site      *builtinSite
	solutions int
	stopped   bool
	uses      int
	cache     *solutionCache
	cached    *cachedSolution // where this call's solution goes
}

// Context is the query's. A Solve that may take long must return its error once it is done.
func (c *Call) Context() context.Context { return c.frame.worker.ctx }

// Database is the one whose anchors the arguments are.
func (c *Call) Database() Database { return c.frame.worker.database }

// Yield reports a solution: the outputs, in the order of the parameters.
// Solve must return once Yield returns false, and must hold no lock across it.
func (c *Call) Yield(outputs ...value.Value) bool { return c.site.accept(c, outputs) }
