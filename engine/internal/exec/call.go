package exec

import (
	"slices"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/internal/plan"
	"github.com/graft/graft/engine/internal/tuples"
	"github.com/graft/graft/engine/value"
)

// A functionKey names compiled code. A procedure is compiled once for each set of columns that its callers need back.
type functionKey struct {
	procedure *plan.Procedure
	returned  ir.Mask
}

// call compiles the call at step i, whose answers have the returned columns.
func (c *compiler) call(i int, each consumer) operator {
	s := &c.Steps[i]
	callee := c.functionOf(s.Procedure, c.Returned(i))
	inputs := c.registersOf(s.InputArgs())
	once := s.Inputs == 0 && s.Drives && !s.Recursive
	if once || !s.Procedure.Memoised() {
		return func(f *frame) bool {
			inner := f.worker.acquire(callee)
			tuples.Project(inner.registers, f.registers, inputs)
			more := each(f, callee.answer(inner))
			inner.retire()
			return more
		}
	}
	return func(f *frame) bool {
		rows, open := f.worker.recall(callee, tuples.Project(f.tuple[:], f.registers, inputs))
		if open == nil {
			return each(f, rows)
		}
		for done := 0; done < len(open.Rows); { // this very loop may add answers
			rows = open.Rows[done:]
			done = len(open.Rows)
			if !each(f, rows) {
				return false
			}
		}
		return true
	}
}

// functionOf compiles p to return the given columns, unless it has already.
func (m *Machine) functionOf(p *plan.Procedure, returned ir.Mask) *function {
	functions, key := m.relation(p.Relation).functions, functionKey{p, returned}
	if fn := functions[key]; fn != nil {
		return fn
	}
	fn := m.newFunction(returned.Count())
	fn.procedure = p
	fn.component = m.relation(p.Members[0]).id
	fn.registers = make([]value.Value, p.Inputs.Count())
	functions[key] = fn
	for _, rule := range p.Plans {
		var outputs []ir.Arg
		if p.Aggregation != nil {
			outputs = rule.Head[p.Aggregation.Keys:]
			fn.width = max(len(outputs), 1)
		} else {
			for column := range returned.All() {
				outputs = append(outputs, rule.Head[column])
			}
		}
		if fn.origin == nil || rule.RecursesIn(p.Component) {
			fn.origin = rule.Origin
		}
		fn.rules = append(fn.rules, m.newCompiler(rule, fn, ir.VariablesAt(rule.Head, p.Inputs), outputs).entry(p))
	}
	return fn
}

// entry compiles a rule of p, whose inputs are in the first registers.
func (c *compiler) entry(p *plan.Procedure) operator {
	var guards []link // the inputs that meet a constant, or a variable for the second time
	for register, column := range slices.Collect(p.Inputs.All()) {
		if a := c.Head[column]; a.IsVariable() && c.registers[a.Variable] < 0 {
			c.registers[a.Variable] = register
		} else {
			guards = append(guards, link{column, register})
		}
	}
	body := c.body(p.Recursive || len(p.Plans) > 1 || !c.Unique())
	for _, g := range guards {
		body = ifEqual(g.register, c.registerOf(c.Head[g.column]), body)
	}
	return body
}

// answer runs a procedure on the inputs in f, and returns the rows, which are f's.
func (fn *function) answer(f *frame) []value.Value {
	if !fn.hasTail {
		fn.run(f)
	} else {
		inputs := f.registers[:fn.procedure.Inputs.Count()]
		f.pending.Width = len(inputs)
		f.pending.Reset()
		f.pending.Add(inputs)
		for i := 0; i < f.pending.Count; i++ {
			copy(inputs, f.pending.Row(i))
			if !fn.run(f) {
				break
			}
		}
	}
	if a := fn.procedure.Aggregation; a != nil {
		f.groups.Reset(a, 0, fn.width)
		f.groups.AddAll(f.worker.pool, f.out.Rows)
		return f.groups.Results(f.worker)
	}
	return f.out.Rows
}

func (c *compiler) tailCall(s *plan.Step) operator {
	c.function.hasTail = true
	inputs := c.registersOf(s.InputArgs())
	return func(f *frame) bool {
		f.pending.Add(tuples.Project(f.tuple[:], f.registers, inputs))
		return true
	}
}
