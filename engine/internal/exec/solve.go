package exec

import (
	"fmt"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/internal/plan"
	"github.com/graft/graft/engine/internal/tuples"
	"github.com/graft/graft/engine/internal/vector"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/lang/datalog"
)

// A builtinSite is the compiled form of a step that solves a built-in.
type builtinSite struct {
	*ir.Goal
	mode  *ir.Mode
	work  int // of one call
	width int // of a solution
	slot  int // among the frame's solvers
	// An operator has inputs and outputs, and a stage has neither.
	inputs  []link
	outputs *scan
	origin  *ir.Origin
	// unsolved runs when there is no solution.
	unsolved operator
}

// A solver is the state of one site in one frame.
type solver struct {
	*ir.Call
	solutions int
	stopped   bool
	// row takes the solution, in a stage.
	row []value.Value
}

func (c *compiler) solve(i int, next operator) operator {
	s, site := &c.Steps[i], c.newBuiltinSite(i)
	for column := range s.Inputs.All() {
		site.inputs = append(site.inputs, link{column, c.registerOf(s.Args[column])})
	}
	site.outputs, _ = c.scanOf(i, s.Columns()&^s.Inputs, next)
	return site.run
}

func (c *compiler) newBuiltinSite(i int) *builtinSite {
	s := &c.Steps[i]
	site := &builtinSite{Goal: s.Goal.Goal, mode: s.Mode, width: s.Width() - s.Inputs.Count(), slot: c.function.builtins, origin: c.Origin}
	c.function.builtins++
	const overhead = 32 // a guess at the work of any call
	site.work = overhead + int(min(s.Mode.Cost/2, pollInterval))
	site.unsolved = c.unsolved(i)
	return site
}

// unsolved returns what to do when the built-in at step i has no solution, which is nothing unless it is required.
//
// In an aggregate over N > 0, X = 1 / N, a division without a value is an error, as it would silently drop a row.
// But the planner may divide before it tests N. So the error is raised only if the rest of the
// rule, as far as that does not depend on the missing value, has a solution.
func (c *compiler) unsolved(i int) operator {
	s := &c.Steps[i]
	if s.Required == nil {
		return nil
	}
	if c.postponed != nil {
		return c.postponed.unsolved
	}
	rest, missing := &plan.Plan{Clause: c.Clause, Owner: c.Owner}, c.BoundBy(i, i+1)
	for _, later := range c.Steps[i+1:] {
		if later.Variables.Meets(missing) || later.Required != nil || later.Access == plan.Call && later.Procedure == c.function.procedure {
			missing = missing.Union(ir.VariablesAt(later.Args, later.Columns()&^later.Bound))
		} else {
			later.Dedupe = false
			rest.Steps = append(rest.Steps, later)
		}
	}
	search := c.newCompiler(rest, c.function, c.Before[i], nil)
	inputs := c.registersOf(s.InputArgs())
	search.registers = c.registers
	return search.chain(0, len(rest.Steps), func(f *frame) bool {
		panic(value.Fault{Err: s.Required(f.worker.pool, tuples.Project(f.tuple[:], f.registers, inputs))})
	}, false)
}

func (b *builtinSite) run(f *frame) bool {
	s := f.solvers[b.slot]
	if s == nil {
		s = b.newSolver(f)
	}
	for _, input := range b.inputs {
		s.Args[input.column] = f.registers[input.register]
	}
	s.solutions, s.stopped = 0, false
	b.call(f, s)
	if s.solutions == 0 && b.unsolved != nil {
		return b.unsolved(f)
	}
	return !s.stopped
}

// chooseSolved chooses the bindings for which the built-in has its one solution, and puts that in the table.
// The inputs link its columns to vectors, and the variables link vectors to registers.
//
//go:noinline
func (b *builtinSite) chooseSolved(inputs, variables []link) chooser {
	return func(f *frame, space *stageSpace, n int) (count int) {
		s := f.solvers[b.slot]
		if s == nil {
			s = b.newSolver(f)
		}
		for place := range n {
			for _, input := range inputs {
				s.Args[input.column] = f.vectors[input.register][place&vector.Mask]
			}
			s.solutions = 0
			s.row = space.table[place*b.width:]
			b.call(f, s)
			if s.solutions == 0 && b.unsolved != nil {
				f.load(variables, place)
				b.unsolved(f)
			}
			space.Places[count&vector.Mask] = uint32(place)
			count += s.solutions
		}
		return count
	}
}

func (b *builtinSite) call(f *frame, s *solver) {
	f.spend(b.work)
	if err := b.mode.Solve(s.Call); err != nil {
		f.worker.Poll() // it may have given up because the query has ended
		b.fail(err)
	}
}

func (b *builtinSite) newSolver(f *frame) *solver {
	s := new(solver)
	s.Call = ir.NewCall(f.worker.pool, f.worker, len(b.Args), func(outputs []value.Value) bool {
		s.solutions++
		switch {
		case s.stopped:
		case len(outputs) != b.width:
			b.fail(fmt.Errorf("mode %s yielded %d values", b.mode.Pattern, len(outputs)))
		case s.solutions > 1 && b.mode.Rows <= 1:
			b.fail(fmt.Errorf("mode %s has several solutions, so its Rows must be more than 1", b.mode.Pattern))
		case b.outputs == nil:
			for c, v := range outputs { //nolint:staticcheck // for so few values, a loop is quicker than a call to copy them
				s.row[c] = v
			}
		case len(outputs) == 0:
			s.stopped = !b.outputs.next(f)
		default:
			s.stopped = !b.outputs.each(f, outputs)
		}
		return !s.stopped
	})
	f.solvers[b.slot] = s
	return s
}

func (b *builtinSite) fail(err error) {
	pos := b.origin.Pos
	if b.Source != nil {
		pos = b.Source.Position()
	}
	if b.Pred.Role == ir.Named {
		err = fmt.Errorf("%s: %w", b.Pred.Name, err)
	}
	ir.Check(&datalog.Error{Pos: pos, Message: err.Error(), Cause: err})
}
