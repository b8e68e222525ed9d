package engine

import (
	"math"
	"slices"

	"github.com/graft/graft/engine/value"
)

// returned gives the columns that the call at move i must return.
func (c *compiler) returned(i int) (columns mask) {
	m := &c.moves[i]
	free := firstColumns(m.width) &^ m.inputs
	if m.recursive || m.aggregation != nil {
		return free
	}
	for column := range free.all() {
		a := m.args[column]
		repeated := slices.Index(m.args, a) < column || slices.Contains(m.args[column+1:], a)
		if a != wildcard && (m.bound.has(column) || repeated || c.after[i+1].has(a.variable)) {
			columns |= 1 << column
		}
	}
	return columns
}

func (c *compiler) call(i int, next step, choice *move) step {
	m, returned := &c.moves[i], c.returned(i)
	callee := c.routineOf(m.procedure, returned)
	s, _ := c.scanOf(i, returned, next, choice)
	each, inputs := c.scanner(m, s, returned), c.registersOf(m.args, m.inputs)
	if m.procedure.memoised() && (m.inputs != 0 || !m.drives || m.recursive) {
		return func(f *frame) bool {
			rows, open := f.worker.recall(callee, project(f.tuple[:], f.registers, inputs))
			if open == nil {
				return each(f, rows)
			}
			for done := 0; done < len(open.rows); { // this very loop may add answers
				rows, done = open.rows[done:], len(open.rows)
				if !each(f, rows) {
					return false
				}
			}
			return true
		}
	}
	return func(f *frame) bool {
		w := f.worker
		inner := w.acquire(callee)
		project(inner.registers, f.registers, inputs)
		more := each(f, callee.answer(inner))
		w.retire(callee, inner)
		return more
	}
}

// routineOf compiles p to return the given columns.
func (s *Session) routineOf(p *procedure, returned mask) *routine {
	if r := p.routines[returned]; r != nil {
		return r
	}
	r := s.newRoutine(returned.count())
	if p.routines == nil {
		p.routines = map[mask]*routine{}
	}
	p.routines[returned] = r
	r.procedure, r.registers = p, make([]value.Value, p.inputs.count())
	for _, plan := range p.plans {
		var outputs []arg
		for column := range returned.all() {
			outputs = append(outputs, plan.head[min(column, len(plan.head)-1)])
		}
		if p.aggregation != nil {
			outputs = plan.head[p.aggregation.keys:]
			r.width = max(len(outputs), 1)
		}
		if r.origin == nil || p.recursesIn(plan.rule) {
			r.origin = plan.origin
		}
		r.rules = append(r.rules, s.newCompiler(plan, r, p.inputs, outputs).entry(p))
	}
	return r
}

// entry compiles a rule of p, whose inputs are in the first registers.
func (c *compiler) entry(p *procedure) step {
	var guards []link
	for register, column := range slices.Collect(p.inputs.all()) {
		if a := c.head[column]; a.isVariable() && c.variables[a.variable] < 0 {
			c.variables[a.variable] = register
		} else {
			guards = append(guards, link{column, register})
		}
	}
	body := c.body(p.recursive || len(p.plans) > 1 || !c.unique())
	for _, g := range guards {
		body = equalStep(g.register, c.registerOf(c.head[g.column]), body)
	}
	return body
}

// answer runs a procedure's routine on the inputs in f, and returns the rows, which are f's.
func (r *routine) answer(f *frame) []value.Value {
	if !r.hasTail {
		r.run(f)
	} else {
		inputs := f.registers[:r.procedure.inputs.count()]
		f.pending.width = len(inputs)
		f.pending.reset()
		f.pending.add(inputs)
		for i := 0; i < f.pending.count; i++ {
			if copy(inputs, f.pending.row(i)); !r.run(f) {
				break
			}
		}
	}
	if a := r.procedure.aggregation; a != nil {
		f.groups.reset(a, 0, r.width)
		f.groups.addAll(f.worker.pool, f.out.rows)
		return f.groups.results(f.worker)
	}
	return f.out.rows
}

// isTailCall reports whether move i ends the rule by passing on the answers of
// its own procedure. Such calls can share one set of answers, so that a
// closure from one node takes linear time, whichever way it is written. With
// many calls, a set for each key is better.
func (c *compiler) isTailCall(i int) bool {
	m, p := &c.moves[i], c.routine.procedure
	if i+1 < len(c.moves) || m.access != call || m.procedure != p || p.calls != fewCalls || m.bound != m.inputs || m.inputs == 0 {
		return false
	}
	var passed []arg
	for column := range (firstColumns(m.width) &^ m.inputs).all() {
		if slices.Contains(passed, m.args[column]) {
			return false
		}
		passed = append(passed, m.args[column])
	}
	return slices.Equal(passed, c.outputs) && !p.topDown
}

func (c *compiler) tailCall(m *move) step {
	c.routine.hasTail = true
	inputs := c.registersOf(m.args, m.inputs)
	return func(f *frame) bool {
		f.pending.add(project(f.tuple[:], f.registers, inputs))
		return true
	}
}

// A memo holds a worker's answers to the calls of one routine.
//
// Recursive calls are evaluated depth first. A call that meets itself, or an
// earlier one that is still open, reads the answers so far. As in Tarjan's
// algorithm, the first call of such a cycle leads it: it runs again until no
// call in the cycle gains an answer, and then they are all complete.
type memo struct {
	keys    tupleSet
	entries []entry
	visit   int
	arena   []value.Value
}

type entry struct {
	rows     []value.Value // once complete
	open     *tupleSet     // until then
	complete bool
	// place is 1 more than its index among the open calls, or 0 if it must be run (again).
	place int32
}

// A tabling is the open calls of one component.
type tabling struct {
	open []openCall
	// low is the earliest place that the current call depends on.
	low   int32
	gains int
	spare []*tupleSet
}

type openCall struct {
	*memo
	number int
}

const (
	// MaxCallDepth bounds the nesting of recursive calls, well within Go's stack.
	MaxCallDepth = 200_000
	maxMemo      = 1 << 19
)

// recall returns the answers to a call: complete rows, or else a set that may still grow.
func (w *worker) recall(r *routine, key []value.Value) (rows []value.Value, open *tupleSet) {
	m, t := w.memoOf(r)
	number, fresh := m.keys.number(key)
	if fresh {
		m.entries = append(m.entries, entry{})
	}
	if e := &m.entries[number]; !e.complete && e.place == 0 {
		w.evaluate(r, openCall{m, number}, t)
	}
	e := &m.entries[number]
	if !e.complete {
		t.low = min(t.low, e.place)
	}
	return e.rows, e.open
}

func (w *worker) memoOf(r *routine) (*memo, *tabling) {
	p := r.procedure
	if w.memos[r.id] == nil {
		w.memos[r.id] = &memo{keys: tupleSet{width: p.inputs.count()}}
		if w.tablings[p.serial] == nil {
			w.tablings[p.serial] = new(tabling)
		}
	}
	m, t := w.memos[r.id], w.tablings[p.serial]
	moved := m.visit != w.visit && (p.home || p.inputs&p.anchored() != 0)
	if m.visit = w.visit; moved || len(m.entries) > maxMemo && len(t.open) == 0 {
		m.keys.reset()
		m.entries = m.entries[:0]
	}
	return m, t
}

func (w *worker) evaluate(r *routine, c openCall, t *tabling) {
	if w.depth++; w.depth > MaxCallDepth {
		check(r.origin.Errorf("%s calls itself more than %d deep", r.origin.name, MaxCallDepth).
			Advise("make sure that each recursive call is about something smaller"))
	}
	w.poll()
	outerRule, outerLow := w.rule, t.low
	t.open = append(t.open, c)
	place := int32(len(t.open))
	c.entries[c.number].place = place
	if c.entries[c.number].open == nil {
		c.entries[c.number].open = t.newSet(r.width)
	}
	f := w.acquire(r)
	f.out, w.rule = c.entries[c.number].open, r.origin
	var rows []value.Value
	for {
		gains, before := t.gains, len(f.out.rows)
		t.low = math.MaxInt32
		copy(f.registers, c.keys.row(c.number))
		rows = r.answer(f)
		t.gains += len(f.out.rows) - before
		if t.low != place || t.gains == gains {
			break
		}
		for _, inner := range t.open[place:] {
			inner.entries[inner.number].place = 0
		}
		t.open = t.open[:place]
	}
	if t.low >= place {
		for _, inner := range t.open[place:] {
			t.close(inner, inner.entries[inner.number].open.rows)
		}
		t.close(c, rows)
		t.open, t.low = t.open[:place-1], outerLow
	}
	t.low = min(t.low, outerLow)
	w.retire(r, f)
	w.rule = outerRule
	w.depth--
}

func (t *tabling) newSet(width int) (s *tupleSet) {
	if len(t.spare) == 0 {
		return &tupleSet{width: width}
	}
	s, t.spare = t.spare[len(t.spare)-1], t.spare[:len(t.spare)-1]
	s.reset()
	s.width = width
	return s
}

// close completes a call with a copy of rows.
func (t *tabling) close(c openCall, rows []value.Value) {
	if len(rows) > cap(c.arena)-len(c.arena) {
		c.arena = make([]value.Value, 0, max(len(rows), min(2*cap(c.arena)+64, 1<<14)))
	}
	c.arena = append(c.arena, rows...)
	t.spare = append(t.spare, c.entries[c.number].open)
	c.entries[c.number] = entry{rows: c.arena[len(c.arena)-len(rows):], complete: true}
}
