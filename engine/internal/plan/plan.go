// Package plan chooses how to run rewritten rules. It takes the relation of a
// query's answer and returns a [Plan], from which the plans of all that it uses
// can be reached. A plan is plain data: it holds no rows and no code.
//
// The order of a rule's goals matters most. A beam search builds orders one goal at
// a time, and keeps the few that look cheapest. For each goal on a derived relation
// it also chooses between two methods. One reads the relation's [Table], which is
// computed in full. The other calls a [Procedure] with the arguments that are bound,
// so that path(a, X) explores only what a reaches.
//
// Most rules are about one document at a time. A plan may take that document as its
// home. It then runs once for each segment of the corpus, and the goals about the
// home read only that segment's small tables.
//
// Estimates start from the store's statistics, and go astray after a few rules.
// So when a table looks cheap, the planner has a [Sampler] compute it, or its part
// in two segments, and measures the rows. Where it cannot, it errs towards more rows,
// and towards a table in place of calls that each search the corpus. The costs are in
// cost.go. They do not depend on the machine, so a query on the same data always gets
// the same plan.
//
// A [Planner] keeps the estimates and plans of the program's relations, so a
// later query plans only its own rules and the calls that are new.
package plan

import (
	"slices"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/internal/rewrite"
)

// A Plan is an order for a clause's goals, and a way to run each.
type Plan struct {
	*rewrite.Clause
	Owner *rewrite.Relation
	// Home holds the variables that lie in the current segment. If there are
	// any, the plan must be run once for each segment.
	Home  ir.Set
	Steps []Step
	// Rows estimates the rows of one run over the whole corpus.
	Rows float64

	columns []*distribution // of the head
	// cost is for one such run; setup is paid once, however many runs there are.
	cost, setup float64
	// scans is set if some step may go through a share of the corpus.
	scans bool
}

// A Step is one way to run a goal, given what is bound before it.
type Step struct {
	*rewrite.Goal
	Access Access
	// Bound holds the columns that have values. Inputs are those of them that select
	// rows, as an index's key or a call's arguments. The others are compared afterwards.
	Bound, Inputs ir.Mask
	// Mode is set for a built-in, Procedure for a call, and Table for any other goal on a derived relation.
	Mode      *ir.Mode
	Procedure *Procedure
	Table     *Table
	// Drives marks the scan whose rows are divided among the workers.
	Drives bool
	// Dedupe says to drop the bindings that then repeat in all the variables still needed.
	Dedupe bool
	// Estimated is the number of bindings after it, in one run. Scanned is that of the rows that it looks at for each binding before it.
	Estimated, Scanned float64

	number  int  // of the goal in the body
	many    bool // unless there is at most one match
	columns []*distribution
	// fanout is the number of matches for each binding; cost and setup are totals.
	fanout, cost, setup float64
}

// An Access says where a step gets its rows.
type Access uint8

// The kinds of access.
const (
	Solve        Access = iota // a built-in
	Call                       // a procedure
	ReadHome                   // the table of the current segment
	ReadAnchored               // the table of the segment that a bound anchor lies in
	ReadWhole                  // the whole table
	ReadDelta                  // the rows that the last round of a fixpoint added
	ReadPartial                // all the rows of a fixpoint so far
)

// A Table is the plans for computing a component bottom-up.
type Table struct {
	*rewrite.Component
	// Base has a plan for each rule without recursion. Rounds has a plan for each
	// recursive goal of the other rules, which starts with that goal's newest rows.
	Base, Rounds []*Plan

	// measured is set once it has been sampled, and committed once a query that is run reads it.
	measured, committed bool
}

// BaseCost estimates the nanoseconds that the rules without recursion take.
func (t *Table) BaseCost() (cost float64) {
	for _, p := range t.Base {
		cost += min(p.setup+p.cost, lastResort)
	}
	return cost
}

// A Procedure is the plans for calling a relation with certain columns bound.
type Procedure struct {
	*rewrite.Relation
	callKind
	Plans []*Plan

	// answers and cost are for one call.
	answers     *estimate
	cost, setup float64
	// scans is set if one of the plans does, so that each call takes longer as the corpus grows.
	scans bool
}

type callKind struct {
	Inputs ir.Mask
	// Home is set if only the current segment's answers are wanted.
	Home bool
	// calls is the order of magnitude of the calls expected, which says how much setup pays.
	calls float64
}

// Seldom reports whether few calls are expected.
func (p *Procedure) Seldom() bool { return p.calls == fewCalls }

// Memoised reports whether answers are remembered, as they must be in recursion.
func (p *Procedure) Memoised() bool {
	// The groups that are asked for most are the largest, so an aggregate's mean cost says too little.
	spansCorpus := (p.Partitioned() || p.Aggregation != nil && p.BottomUp) && p.Inputs&p.Anchored == 0
	return p.Recursive || p.Inputs == 0 || p.cost > worthMemoising || spansCorpus
}

// Driver returns the step whose rows can be divided among workers, or -1.
func (p *Plan) Driver() int { return slices.IndexFunc(p.Steps, func(s Step) bool { return s.Drives }) }

// Walk calls f once for p and for each plan that it depends on, with a step that uses that plan.
func (p *Plan) Walk(f func(p *Plan, from *Step)) { p.walk(map[*Plan]bool{}, f, nil) }

func (p *Plan) walk(seen map[*Plan]bool, f func(*Plan, *Step), from *Step) {
	if seen[p] {
		return
	}
	seen[p] = true
	f(p, from)
	for i, s := range p.Steps {
		var used []*Plan
		if s.Access == Call {
			used = s.Procedure.Plans
		} else if s.Table != nil {
			used = slices.Concat(s.Table.Base, s.Table.Rounds)
		}
		for _, other := range used {
			other.walk(seen, f, &p.Steps[i])
		}
	}
}

// A Planner holds the estimates and plans of one session. After a panic it must not be used again.
type Planner struct {
	database ir.Database
	segments int
	known    map[*rewrite.Relation]*knowledge
	local    []*rewrite.Relation // those of them that end with the query
	safety   ir.Safety
	sampler  Sampler
}

// knowledge is what a planner has worked out about a relation.
type knowledge struct {
	estimate   *estimate
	table      *Table
	procedures map[callKind]*Procedure
}

// New returns a planner that reads only the statistics and bounds of database.
func New(database ir.Database) *Planner {
	return &Planner{database: database, segments: database.Segments(), known: map[*rewrite.Relation]*knowledge{}}
}

// Query returns the plan for a query's answer.
func (pl *Planner) Query(answer *rewrite.Relation, sampler Sampler) *Plan {
	pl.sampler = sampler
	q := request{owner: answer, runs: 1, parallel: true}
	if answer.Repeated {
		q.runs = repeatedRuns
	}
	return pl.planClause(answer.Clauses[0], q)
}

// Table returns the plans for computing a derived relation bottom-up.
func (pl *Planner) Table(r *rewrite.Relation, sampler Sampler) *Table {
	pl.sampler = sampler
	pl.estimateOf(r)
	return pl.about(r).table
}

// Commit notes that p is going to run, so that later queries can have its tables for nothing.
func (pl *Planner) Commit(p *Plan) {
	p.Walk(func(_ *Plan, from *Step) {
		if from != nil && from.Table != nil {
			from.Table.committed = true
		}
	})
}

// Uncommit notes that the tables of the queries so far are gone.
func (pl *Planner) Uncommit() {
	for _, k := range pl.known {
		if k.table != nil {
			k.table.committed = false
		}
	}
}

// Forget drops what is known of the relations that were local to the queries so far.
func (pl *Planner) Forget() {
	for _, r := range pl.local {
		delete(pl.known, r)
	}
	pl.local = nil
	pl.safety = ir.Safety{}
	pl.sampler = nil
}

func (pl *Planner) about(r *rewrite.Relation) *knowledge {
	k := pl.known[r]
	if k == nil {
		k = &knowledge{procedures: map[callKind]*Procedure{}}
		pl.known[r] = k
		if r.Local {
			pl.local = append(pl.local, r)
		}
	}
	return k
}

// A request is the setting in which a clause will run.
type request struct {
	owner *rewrite.Relation
	// inputs are the head's bound columns, and runs says how often they are given.
	inputs ir.Mask
	runs   float64
	// caller is set when planning a procedure.
	caller *Procedure
	// delta, when planning a round of a fixpoint, is the goal that reads the newest rows.
	delta *rewrite.Goal
	// home asks for the rows of the current segment only. parallel says that
	// the plan will have all the cores, and may choose a home for itself.
	home, parallel bool
}

// planClause returns the cheapest plan among the forms of c and the homes that they allow.
func (pl *Planner) planClause(c *rewrite.Clause, q request) (best *Plan) {
	forms, least := []*rewrite.Clause{c}, 0.0
	if c.Outlined != nil {
		// A flat join on values multiplies duplicates, which estimates miss. It pays only if anchors are given.
		forms = append(forms, c.Outlined)
		if !slices.ContainsFunc(c.Documents, ir.VariablesAt(c.Head, q.inputs).Meets) {
			forms = forms[1:]
		}
	}
	for _, form := range forms {
		homes := []ir.Set{{}}
		if q.home {
			homes[0] = q.owner.HomeOf(form)
		} else if q.parallel {
			homes = slices.Concat(form.Documents, homes)
		}
		for _, home := range homes {
			p := pl.search(form, q, home)
			if p == nil {
				continue
			}
			cost := p.cost * q.runs
			if q.parallel && (!home.Empty() && pl.segments > 1 || home.Empty() && p.Driver() >= 0) {
				cost /= assumedCores
			}
			cost += p.setup
			if best == nil || cost < least {
				best, least = p, cost
			}
		}
	}
	if best == nil {
		ir.Check(c.Origin.Errorf("no order of this rule's goals binds all its variables"))
	}
	return best
}

// planTable plans the bottom-up evaluation of c, and estimates its members.
func (pl *Planner) planTable(c *rewrite.Component) {
	t, cost := &Table{Component: c}, 0.0
	for _, r := range c.Members {
		first := len(t.Base)
		for _, clause := range r.Clauses {
			if !clause.RecursesIn(c) {
				p := pl.planClause(clause, request{owner: r, runs: 1, home: r.Partitioned(), parallel: !r.Partitioned()})
				t.Base = append(t.Base, p)
				cost += p.setup + p.cost + insertCost*p.Rows
			}
		}
		pl.about(r).table, pl.about(r).estimate = t, unionOf(r, t.Base[first:])
	}
	if c.Recursive {
		cost += pl.planRounds(t)
	}
	for _, r := range c.Members {
		pl.estimateOf(r).cap(r).cost = cost
	}
	pl.sample(t)
}

// planRounds guesses how far the members of t grow, and plans their recursive rules.
func (pl *Planner) planRounds(t *Table) (cost float64) {
	largest := 0.0
	for _, r := range t.Members {
		largest = max(largest, pl.estimateOf(r).rows)
	}
	for _, r := range t.Members {
		e, growth := pl.estimateOf(r), float64(recursiveGrowth)
		if r.Partitioned() {
			growth = growthWithinDocument
		}
		if e.rows == 0 {
			e.columns = slices.Repeat([]*distribution{uniform(largest)}, r.Width())
		}
		for column, known := range e.columns {
			if known.distinct < largest/seedRatio && known.common == nil {
				e.columns[column] = uniform(known.distinct * seedGrowth)
			}
		}
		e.rows = growth * max(e.rows, largest/memberRatio, 1)
	}
	for _, r := range t.Members {
		for _, clause := range r.Clauses {
			for i, g := range clause.Goals {
				if g.Component == t.Component {
					p := pl.planClause(clause, request{owner: r, runs: 1, delta: &clause.Goals[i], home: r.Partitioned()})
					t.Rounds = append(t.Rounds, p)
					cost += p.setup + p.cost
				}
			}
		}
	}
	if t.TopDown {
		cost += 2 * lastResort // even worse than a call that may never end
	}
	return cost
}

// procedureOf plans the calls of one kind on r, unless it has already.
func (pl *Planner) procedureOf(r *rewrite.Relation, kind callKind) *Procedure {
	procedures := pl.about(r).procedures
	if known := procedures[kind]; known != nil {
		return known
	}
	// Recursive calls see these figures while the rules are being planned.
	result := &Procedure{Relation: r, callKind: kind, cost: unknownCallCost}
	result.answers = &estimate{rows: unknownAnswers, columns: slices.Repeat([]*distribution{unknownValues}, r.Width())}
	procedures[kind] = result
	cost := 0.0
	for _, clause := range r.Clauses {
		p := pl.planClause(clause, request{owner: r, inputs: kind.Inputs, runs: kind.calls, caller: result, home: kind.Home})
		result.Plans = append(result.Plans, p)
		result.setup += p.setup
		result.scans = result.scans || p.scans
		cost += ruleCost + p.cost
	}
	result.answers = unionOf(r, result.Plans)
	result.cost = cost
	switch {
	case r.Aggregation != nil:
		result.answers.rows = min(result.answers.rows, 1)
		result.cost = cost + foldCost
	case r.TopDown:
		result.answers.rows = min(result.answers.rows, topDownAnswers)
		result.cost = topDownDepth * cost
	case r.Recursive:
		table := pl.estimateOf(r)
		keys := max(1, min(table.rows, table.combinations(r, kind.Inputs&-kind.Inputs)))
		result.answers.rows = table.rows / max(keys, min(table.rows, table.combinations(r, kind.Inputs)))
		result.cost = max(recursiveDepth*cost, callOverhead*table.cost/keys)
	}
	return result
}
