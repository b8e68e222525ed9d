package plan

import (
	"cmp"
	"slices"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/internal/rewrite"
	"github.com/graft/graft/engine/value"
)

// bestStep returns the cheapest way to run goal i next, if it can run.
func (s *search) bestStep(at *partial, i int) (step Step, ok bool) {
	g := &s.clause.Goals[i]
	step = Step{Goal: g, number: i, Bound: ir.BoundColumns(g.Args, at.bound)}
	if !g.Needs().Within(at.bound) {
		return step, false
	}
	runs := at.rows
	if s.precedesHome(at, g) {
		runs *= float64(max(s.segments, 1))
	}
	switch {
	case g.IsBuiltin():
		step, ok = s.solve(at, step, runs)
	case s.delta != nil && g.Component == s.owner.Component:
		step = s.readFixpoint(at, step)
		ok = true
	case g.IsDerived():
		step, ok = s.readOrCall(at, step, runs)
	default:
		step = s.read(at, step, runs)
		ok = true
	}
	switch {
	case g.Negated:
		step.fanout = max(leastNegationShare, 1-step.fanout/2)
		step.many = false
	case g.IsTotal():
		step.fanout, step.many = 1, false
		if step.Bound.Has(g.Width() - 1) {
			step.fanout = aggregateShare
		}
	case step.fanout < 1 && step.hasVariableInput() && step.isGuessed():
		// Helpers are written to fit each other, so they agree far more often than chance would have it.
		// Without this, a few rules on top of each other make any table look empty, and any plan for it free.
		step.fanout += guessedShare * (1 - step.fanout)
	}
	return step, ok
}

// isGuessed reports whether neither statistics nor a sample describe the step's rows.
func (s *Step) isGuessed() bool { return s.Access == Call || s.Table != nil && !s.Table.measured }

func costOf(m *ir.Mode) float64 { return cmp.Or(m.Cost, builtinCost) }

// solve returns the step that runs a built-in in its cheapest mode, if any applies.
func (s *search) solve(at *partial, step Step, runs float64) (Step, bool) {
	work := func(m *ir.Mode) float64 { return costOf(m) * max(m.Rows, 1) }
	for i := range step.Builtin.Modes {
		m := &step.Builtin.Modes[i]
		if m.Inputs()&^step.Bound == 0 && (s.backwards || !m.Backwards()) && (step.Mode == nil || work(m) < work(step.Mode)) {
			step.Mode = m
		}
	}
	m := step.Mode
	if m == nil {
		return step, false
	}
	step.Inputs = m.Inputs()
	step.many = m.Rows > 1
	step.fanout = cmp.Or(m.Rows, 1)
	if step.Inputs == step.Columns() {
		step.fanout = cmp.Or(m.Rows, testShare)
	} else if step.Bound != step.Inputs {
		step.fanout *= outputShare
	}
	step.cost = runs * (costOf(m) + solutionCost*m.Rows)
	if key, cached := step.cacheKey(); cached {
		misses := cacheWarmUp + cacheMisses*at.sources[key.Variable].distinct
		step.cost = min(step.cost, cacheHitCost*runs+step.cost*misses/runs)
	}
	return step, true
}

// cacheKey returns the one variable input of a built-in, if its solutions are worth remembering.
func (s *Step) cacheKey() (key ir.Arg, cached bool) {
	variable := s.Inputs &^ ir.ConstantColumns(s.Args)
	if costOf(s.Mode) < worthCaching || s.Mode.Rows > 1 || variable.Count() != 1 || s.Width()-s.Inputs.Count() > 1 {
		return key, false
	}
	return s.Args[variable.First()], true
}

// CachedSteps returns the end of the steps from i, short of limit, whose solutions are worth remembering together.
// They are built-ins that have at most one solution, and whose inputs all come from one of the
// variables bound before them, which is the key. The end is i if there are no such steps.
func (p *Plan) CachedSteps(i, limit int, bound ir.Set) (end int, key ir.Arg) {
	var keys ir.Set
	for end = i; end < limit && p.Steps[end].Access == Solve && p.Steps[end].Mode.Rows <= 1; {
		s := &p.Steps[end]
		inputs := keys.Union(ir.VariablesAt(s.Args, s.Inputs).Common(bound))
		compared := s.Variables.Minus(inputs).Meets(bound) // an output is compared with another variable
		if inputs.Count() != 1 || compared && s.Negated {
			break
		}
		keys, end = inputs, end+1
		if compared || s.Dedupe {
			break
		}
	}
	if !slices.ContainsFunc(p.Steps[i:end], func(s Step) bool { return costOf(s.Mode) >= worthCaching }) {
		return i, key
	}
	return end, ir.Arg{Variable: slices.Collect(keys.All())[0]}
}

// readFixpoint returns the step that reads a table which is still being computed.
func (s *search) readFixpoint(at *partial, step Step) Step {
	k := s.about(step.Relation)
	step.Access = ReadPartial
	step.Inputs = step.Bound
	step.Table = k.table
	step.columns = k.estimate.columns
	step.many = true
	step.fanout = k.estimate.rows * k.estimate.selectivity(step.Goal, step.Bound, at.sources)
	step.cost = at.rows * (partialLookupCost + matchCost*step.fanout)
	if step.Goal == s.delta {
		step.Access, step.Inputs = ReadDelta, 0
	}
	return step
}

// readOrCall returns the cheaper way to run a goal on a derived relation.
func (s *search) readOrCall(at *partial, step Step, runs float64) (Step, bool) {
	if step.Tabled && step.BottomUp && !step.Recursive {
		return s.read(at, step, runs), true
	}
	var read Step
	tableFirst := step.BottomUp && !step.TopDown && step.Role == ir.Named && !s.recursesInto(step.Goal)
	if tableFirst {
		read = s.read(at, step, runs)
		if read.cost+read.setup < planningCost*float64(len(step.Clauses))+leastCallCost*runs {
			return read, true
		}
	}
	called, callable := s.call(at, step, runs)
	risk := 0.0
	if callable {
		risk = s.riskOf(at, &called)
	}
	if !step.BottomUp || callable && risk == 0 && s.beatsAnyTable(&called) {
		return called, callable
	}
	if !tableFirst {
		read = s.read(at, step, runs)
	}
	if callable && called.cost+called.setup+risk < read.cost+read.setup {
		return called, true
	}
	return read, true
}

// riskOf returns the margin by which a call must beat the table. The table is computed
// only once, however wrong the estimates are, while the cost of the calls has no such bound.
func (s *search) riskOf(at *partial, call *Step) (risk float64) {
	if call.Recursive || call.Speculative {
		return 0
	}
	// A recursion may repeat a goal far more often than it seems to.
	if s.owner.Recursive && call.Procedure.cost > costlyCall {
		risk += someCalls * call.Procedure.cost
	}
	// The number of calls and the rows that each scans may both be too low, and the errors multiply.
	if call.Procedure.scans && call.hasVariableInput() && !at.single {
		risk += scanningRisk * (call.cost + call.setup)
	}
	return risk
}

func (s *Step) hasVariableInput() bool { return s.Inputs&^ir.ConstantColumns(s.Args) != 0 }

// scans reports whether a step may go through a share of the corpus for each binding. It does if
// it has no key, or if it searches a helper's rows in all documents by a value, which may be a common one.
func (s *search) scans(step *Step) bool {
	keyed := step.hasVariableInput()
	switch {
	case step.Access == Call && keyed:
		return step.Procedure.scans
	case step.Access == Solve || !step.many:
		return false
	case keyed:
		return step.Access == ReadWhole && step.IsDerived() && step.Partitioned()
	}
	return step.Access == Call || !s.estimateOf(step.Relation).exact || step.Scanned > tinyTable
}

// recursesInto reports whether a procedure is being planned, and g leads back to it.
func (s *search) recursesInto(g *rewrite.Goal) bool {
	return s.caller != nil && g.Component == s.owner.Component
}

// beatsAnyTable reports whether a call is so good that the table need not be planned.
func (s *search) beatsAnyTable(call *Step) bool {
	if call.Recursive {
		return call.TopDown && call.setup < lastResort || s.recursesInto(call.Goal)
	}
	return s.about(call.Relation).estimate == nil &&
		(call.Inputs&call.Anchored != 0 && call.Procedure.cost < cheapCallCost || call.cost+call.setup < cheapCallsCost)
}

// staysHome reports whether g must be confined to the current segment, as no variable that is bound confines it.
func (s *search) staysHome(at *partial, g *rewrite.Goal) bool {
	return g.Tied.Meets(s.homeVariables) && !g.Tied.Meets(at.resident)
}

// call returns the step that calls the goal's rules, if that is possible and of any use.
func (s *search) call(at *partial, step Step, runs float64) (Step, bool) {
	kind := callKind{Inputs: step.Bound & step.Pushable & step.HeadColumns(), Home: s.staysHome(at, step.Goal)}
	// A relation with one reader need not be kept: its rows can stream to the reader, a segment at a time.
	streams := kind.Home && !step.Recursive && step.References == 1
	if step.Aggregation != nil && kind.Inputs != step.Key() || kind.Inputs == 0 && step.BottomUp && !streams ||
		!step.BottomUp && !s.safety.Callable(step.Predicate, kind.Inputs) {
		return step, false
	}
	inner := s.recursesInto(step.Goal)
	switch {
	case inner:
		kind.calls = s.caller.calls
	case runs < someCallsFrom || kind.Inputs == 0:
		kind.calls = fewCalls
	case runs < manyCallsFrom:
		kind.calls = someCalls
	default:
		kind.calls = manyCalls
	}
	callee := s.procedureOf(step.Relation, kind)
	step.Access = Call
	step.Inputs = kind.Inputs
	step.Procedure = callee
	step.columns = callee.answers.columns
	step.setFanout(callee.answers.rows * callee.answers.selectivity(step.Goal, step.Bound&^kind.Inputs, at.sources))
	step.Drives = kind.Home && at.single && step.many
	evaluations := runs
	if callee.Memoised() {
		evaluations = min(runs, at.distinctInputs(&step, 1))
	}
	step.cost = evaluations*callee.cost + runs*(callCost+answerCost*callee.answers.rows)
	if kind.Home {
		step.cost += runs * callCost * float64(s.segments)
	}
	if !inner {
		step.setup = callee.setup
	}
	if step.TopDown && (kind.Inputs == 0 || step.Structural != 0 && step.Structural&kind.Inputs == 0) {
		step.setup += lastResort
	}
	return step, true
}

// setFanout records the expected matches, of which there is at most one if the key is bound.
func (s *Step) setFanout(matches float64) {
	s.fanout, s.many = matches, s.Key()&^s.Bound != 0
	if !s.many {
		s.fanout = min(matches, 1)
	}
}

// read returns the step that looks the goal up in its table.
func (s *search) read(at *partial, step Step, runs float64) Step {
	e := s.estimateOf(step.Relation)
	step.Table = s.about(step.Relation).table
	step.columns = e.columns
	step.setFanout(e.rows * e.selectivity(step.Goal, step.Bound, at.sources))
	anchors, home := step.Bound&step.Anchored, s.staysHome(at, step.Goal)
	switch {
	case home:
		step.Access = ReadHome
	case anchors != 0:
		step.Access = ReadAnchored
	default:
		step.Access = ReadWhole
	}

	// A bound anchor is the key, if it narrows enough. Otherwise a table that is read just once is scanned.
	step.Inputs = step.Bound
	switch {
	case step.IsTotal():
		step.Inputs = step.Key()
	case anchors != 0:
		if lead := step.LeadAnchor(); e.rows*e.columns[lead].collision <= narrowAnchor {
			step.Inputs = 1 << lead
		}
	case at.single && (home || s.homeVariables.Empty()):
		step.Inputs, step.Drives = 0, step.many && (s.parallel || home) && step.Binds()
	}
	step.Scanned = e.rows * e.selectivity(step.Goal, step.Inputs, at.sources)
	if step.FindsByPlace() {
		step.Scanned = min(step.Scanned, 1)
	}
	step.cost = runs * (lookupCost + scanCost*step.Scanned + matchCost*step.fanout)
	if step.IsChoice() && step.Bound != 0 {
		step.cost = runs
	}
	s.chargeForTable(at, &step, e, runs)
	return step
}

// chargeForTable adds the cost of decoding or computing the table that a step
// reads, and of indexing it. Only the segments that are visited count.
func (s *search) chargeForTable(at *partial, step *Step, e *estimate, runs float64) {
	anchors := step.Bound & step.Anchored
	home := step.Access == ReadHome
	visited := 1.0
	if step.Access == ReadAnchored {
		visited = min(1, runs/float64(max(s.segments, 1)))
	} else if home {
		step.cost += runs * lookupCost * float64(s.segments)
	}
	if step.Stored != nil {
		step.setup = visited * e.cost
	} else if step.Table != nil && !step.Table.committed {
		step.setup = e.cost
		if e.cost < lastResort { // the goals that use the table share its cost
			step.setup *= visited / float64(step.References)
		}
	}
	switch byAnchor := step.Inputs.Count() == 1 && step.Inputs&anchors != 0; {
	case byAnchor && step.Stored != nil:
		step.setup += visited * e.rows * storedIndexCost[step.Stored.Columns[step.Inputs.First()].Order]
	case byAnchor:
		step.setup += visited * e.rows * derivedIndexCost
	case step.Inputs != 0:
		step.setup += visited * e.rows * hashIndexCost
	}
	away := step.Access == ReadWhole || s.parallel && !home && !ir.VariablesAt(step.Args, anchors).Meets(at.resident)
	if away && step.Partitioned() { // its rows are kept, in memory that no cache holds
		step.setup += visited * e.rows * float64(keepCost*step.Width())
		step.cost += runs * min(cacheMissCost, e.rows/rowsPerCacheMiss)
	}
}

// LeadAnchor returns the bound anchor column that is best to look rows up by: a node or box, if there is one.
func (s *Step) LeadAnchor() int {
	anchors := s.Bound & s.Anchored
	for c := range anchors.All() {
		if s.Anchors[c] != value.Doc {
			return c
		}
	}
	return anchors.First()
}

// Share estimates the share of a table's or a call's rows that agree with the step's argument in a bound column.
func (s *Step) Share(column int) float64 {
	if a := s.Args[column]; !a.IsVariable() {
		return s.columns[column].share(a.Constant)
	}
	return s.columns[column].collision
}

// Distinct estimates the number of values in a column of those rows.
func (s *Step) Distinct(column int) float64 { return s.columns[column].distinct }
