// Package exec runs plans, and holds the tables that they compute. It takes the
// plan of a query and returns its rows. It makes no choice by cost.
//
// Take the plan role(V, "Agent", A), concept(A, _, Who, _, _). It is compiled to a
// chain of closures, called operators, one for each step. The first scans role. For
// each row that matches, it puts V and A in registers and calls the second, which
// looks up A and calls a last one that emits Who. No intermediate result is stored.
//
// A call for each row is slow when there are millions. So if the first scan, the
// driver, has many rows, the leading steps are compiled to stages instead. A stage
// does the same work for a batch of about a thousand bindings at once (batch.go).
//
// A pipeline runs the chain on all cores. Each worker takes one piece of the work, a
// morsel, at a time. That is a segment of the corpus if the plan is about one
// document at a time, and otherwise a slice of the driver's table (pipeline.go).
//
// A derived relation is either computed as a table when it is first read (build.go),
// or called with its bound arguments (call.go, tabling.go). A large aggregate hands its
// groups to its reader as they are finished (aggregate.go). A worker decodes only the
// stored columns that a plan reads, into buffers that serve again for its next segment.
//
// A function that returns a closure with an inner loop is marked noinline. If it were
// inlined, the compiler would copy the closure, and inline nothing into the copy.
//
// Much of the speed comes from removing duplicates in the smallest set that can find
// them. If the output determines every choice that a plan makes, there are none to
// remove. Otherwise a set covers one segment, or one value of a column. Only as a
// last resort do the workers share a set.
package exec

import (
	"math"
	"slices"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/internal/plan"
	"github.com/graft/graft/engine/internal/rewrite"
	"github.com/graft/graft/engine/internal/tuples"
	"github.com/graft/graft/engine/value"
)

// A Machine holds the tables and the compiled code of one session. It has one [Run] at a time.
type Machine struct {
	database ir.Database
	segments int
	bounds   [3][]int // of documents, nodes and boxes
	pool     *value.Pool
	cores    int
	profile  *Profile

	relations map[*rewrite.Relation]*relation
	local     []*rewrite.Relation // those of them that end with the query
	// Relations, lookups and functions are numbered, so that a worker can keep its state for them in slices.
	relationIDs, lookupIDs, functionIDs int
}

// A relation is the rows and the code of a rewritten one.
type relation struct {
	*rewrite.Relation
	id    int
	whole table
	parts []table // by segment
	// builder is set once the plans for its table are compiled.
	builder   *builder
	functions map[functionKey]*function
}

// New returns a machine that uses so many cores. If profile is not nil, it counts the work of each rule there.
func New(database ir.Database, pool *value.Pool, cores int, profile *Profile) *Machine {
	m := &Machine{
		database: database, segments: database.Segments(), pool: pool, cores: cores, profile: profile,
		relations: map[*rewrite.Relation]*relation{},
	}
	for i := range m.bounds {
		m.bounds[i] = database.Bounds(value.Doc + value.Kind(i))
	}
	return m
}

// Forget drops the tables and code of the relations that were local to the queries so far. It returns how many
// ids the machine has handed out. They are never used again, so the session starts afresh when there are too many.
func (m *Machine) Forget() (numbers int) {
	for _, r := range m.local {
		delete(m.relations, r)
	}
	m.local = nil
	return m.relationIDs + m.lookupIDs + m.functionIDs
}

// relation returns the state of a relation, which it makes if need be. It takes no lock, so it is only for compiling, when no worker runs.
func (m *Machine) relation(of *rewrite.Relation) *relation {
	if r := m.relations[of]; r != nil {
		return r
	}
	r := &relation{Relation: of, id: m.relationIDs, functions: map[functionKey]*function{}}
	if r.Partitioned() {
		r.parts = make([]table, m.segments)
	} else if r.Facts != nil {
		r.whole.hold(r.Width(), r.Rows)
	}
	m.relations[of] = r
	if of.Local {
		m.local = append(m.local, of)
	}
	m.relationIDs++
	return r
}

// Answer returns the distinct rows of p, at most limit of them, sorted by the
// keys and then by each column. It shows only so many leading columns.
func (r *Run) Answer(p *plan.Plan, shown int, keys []ir.SortKey, limit int) []value.Value {
	width := len(p.Head)
	order := tuples.NewSorter(width, keys)
	if limit < math.MaxInt && width == shown {
		pipe := r.compilePipeline(p, false, new(order.Lead()))
		return pipe.first(r.start(p.Origin), order, limit)
	}
	pipe, all := r.compilePipeline(p, true, nil), tuples.NewBuffer(width)
	w, sink := r.start(p.Origin), all.Take
	if pipe.distinct {
		sink = all.Collector.Take
	}
	pipe.run(w, sink)
	rows := order.Sorted(w, all.All(w)...)
	if width == shown {
		return rows
	}
	visible := tuples.Set{Width: shown}
	for ; len(rows) > 0 && visible.Count < limit; rows = rows[width:] {
		visible.Add(rows[:shown])
	}
	return visible.Rows
}

// Stream gives the rows of p to sink as they are found, in any order and perhaps more than once.
func (r *Run) Stream(p *plan.Plan, sink tuples.Sink) {
	pipe := r.compilePipeline(p, false, nil)
	pipe.run(r.start(p.Origin), sink)
}

// Table computes t, and returns the rows of its first member. It fails if that
// takes more than about so many nanoseconds of work, which may be infinite.
func (r *Run) Table(t *plan.Table, work float64) []value.Value {
	r.compileTable(t)
	r.budget.Store(int64(min(work/pollInterval, unlimited)))
	return slices.Concat(r.start(nil).wholeChunks(r.relation(t.Members[0]), 0)...)
}

// sampleBudget is the most polls that a sample may take. It is a guess, of about ten milliseconds.
const sampleBudget = 600

// Sample implements [plan.Sampler]. The rows stay in their tables, for the query to use.
func (r *Run) Sample(t *plan.Table, segments []int) (rows [][]value.Value, ok bool) {
	r.compileTable(t)
	if r.trial == nil {
		r.trial = r.NewRun(r.ctx, r.patience)
	}
	r.trial.budget.Store(sampleBudget)
	first, w := r.relation(t.Members[0]), r.trial.borrow()
	w.guard(func() {
		w.Poll()
		if !first.Partitioned() {
			w.fillWhole(first, 0)
			return
		}
		for _, segment := range segments {
			w.enter(segment)
			w.part(first, segment)
		}
	})
	r.trial.release(w)
	if r.trial.failed() != nil { // if the query needs this table, it will meet the error itself
		r.trial = nil
		return nil, false
	}
	for _, member := range first.builder.members {
		chunks := member.whole.chunks
		if member.Partitioned() {
			chunks = nil
			for _, segment := range segments {
				chunks = append(chunks, member.parts[segment].flat())
			}
		}
		rows = append(rows, slices.Concat(chunks...))
	}
	return rows, true
}
