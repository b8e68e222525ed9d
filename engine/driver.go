package engine

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/graft/graft/engine/internal/exec"
	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/internal/plan"
	"github.com/graft/graft/engine/internal/rewrite"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/internal/base/memlimit"
)

// restart gives s stages that know nothing yet.
func (s *Session) restart() {
	s.rewriter = rewrite.New(s.pool, s.options.Params, s.tabled)
	s.planner = plan.New(s.database)
	s.machine = exec.New(s.database, s.pool, s.options.Workers, s.profile)
	s.planning = false
	s.wear.relations = 0
	s.wear.numbers = 0
}

// begin locks s for the work on q. The function that it returns unlocks s, and drops
// all that was local to q, unless a batch is under way.
func (s *Session) begin(q *Query) (end func()) {
	s.mu.Lock()
	valueBytes := s.pool.ForkedBytes()
	return func() {
		defer s.mu.Unlock()
		if s.planning {
			s.restart()
		}
		if s.batching != nil {
			return
		}
		s.planner.Forget()
		s.wear.note(s.rewriter.Forget(), s.machine.Forget(), s.pool.ForkedBytes()-valueBytes+int64(len(q.Text)))
	}
}

// plan rewrites and plans q.
func (s *Session) plan(run *exec.Run, q *Query, given []value.Value) *plan.Plan {
	var file []*Query
	if slices.Contains(s.program.Queries(), q) { // the rest of the file will want the same tables
		file = s.program.Queries()
	}
	s.planning = true
	if s.batching != nil {
		file = s.batching.Queries
		s.rewriter.Supply(s.batching.Source, s.batch)
	}
	answer := s.rewriter.Query(run, q, given, file)
	p := s.planner.Query(answer, run)
	s.planning = false
	return p
}

// answer takes q through all the stages.
func (s *Session) answer(run *exec.Run, q *Query, given []value.Value) []value.Value {
	limit, p := s.limitOf(q), s.plan(run, q, given)
	if limit == 0 {
		return nil
	}
	s.planner.Commit(p)
	return run.Answer(p, max(len(q.Columns), 1), q.SortKeys, limit)
}

// table computes a derived relation bottom-up. Its allowance is the cost of its non-recursive rules, plus work.
func (s *Session) table(run *exec.Run, r *rewrite.Relation, work float64) []value.Value {
	s.planning = true
	t := s.planner.Table(r, run)
	s.planning = false
	return run.Table(t, t.BaseCost()+work)
}

// limitOf returns the most rows that q wants, or math.MaxInt for all.
func (s *Session) limitOf(q *Query) int {
	limit := int64(math.MaxInt)
	if q.MaxRows != nil {
		var ok bool
		limit, ok = s.pool.AsInt(s.rewriter.Constant(q.Answer.Rules[0].Origin, *q.MaxRows))
		if !ok || limit < 0 {
			ir.Check(q.Limit.Position().Errorf("%s is not a whole number", q.Limit))
		}
	}
	if len(q.Columns) == 0 {
		limit = min(limit, 1)
	}
	if limit > math.MaxInt32 {
		return math.MaxInt
	}
	return int(limit)
}

// These figures are guesses.
const (
	// firstPatience is how many calls of a speculative component may be open at first.
	firstPatience = 1024
	// patienceGrowth multiplies that after each turn.
	patienceGrowth = 8
	// workPerCall is the nanoseconds that a table gets for each call that was allowed.
	workPerCall = 128
)

// evaluate calls f in a run, and again if calls run away in it.
//
// Whether a recursion ends from the top down or from the bottom up cannot be
// decided from its rules. So when its calls run deep and it could also be
// computed as a table, the two methods take turns, each with a growing
// allowance. If the calls fail for good, the table has a last turn without one.
// A bound goal therefore ends whenever its relation is finite.
func (s *Session) evaluate(ctx context.Context, f func(*exec.Run)) error {
	for patience := firstPatience; ; {
		err := s.attempt(ctx, patience, f)
		runaway, ok := errors.AsType[*exec.Runaway](err)
		if !ok {
			return err
		}
		work := float64(patience) * workPerCall
		if runaway.Final {
			work = math.Inf(1)
		}
		finite := slices.IndexFunc(runaway.Suspects, func(c *rewrite.Component) bool {
			return s.attempt(ctx, patience, func(run *exec.Run) { s.table(run, c.Members[0], work) }) == nil
		})
		switch {
		case finite >= 0:
			for _, member := range runaway.Suspects[finite].Members {
				s.tabled = append(s.tabled, member.Source)
			}
			s.restart()
		case runaway.Final:
			return runaway.Err
		default:
			patience *= patienceGrowth
		}
	}
}

// attempt calls f in one run, under the context and the memory limit.
func (s *Session) attempt(ctx context.Context, patience int, f func(*exec.Run)) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if s.planning {
		s.restart()
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if s.options.MemoryLimit != nil {
		go watchMemory(ctx, memlimit.HeapBytes(), s.options.MemoryLimit, cancel)
	}
	run := s.machine.NewRun(ctx, patience)
	return run.Do(func() { f(run) })
}

// An inquiry is the session as package explain sees it.
type inquiry struct {
	ir.Host
	s *Session
}

// inquire calls f, and returns the failure with which it panics, if any. Each question that f asks has a run of its own.
func (s *Session) inquire(ctx context.Context, q *Query, f func(inquiry)) error {
	defer s.begin(q)()
	run := s.machine.NewRun(ctx, 0)
	return run.Do(func() { f(inquiry{run, s}) })
}

func (i inquiry) Pool() *value.Pool                           { return i.s.pool }
func (i inquiry) Constant(o *ir.Origin, a ir.Arg) value.Value { return i.s.rewriter.Constant(o, a) }

func (i inquiry) Relation(p *ir.Predicate) *rewrite.Relation {
	i.s.planning = true
	r := i.s.rewriter.Relation(i, p)
	i.s.planning = false
	return r
}

func (i inquiry) Answer(q *Query) (rows []value.Value) {
	ir.Check(i.s.evaluate(i.Context(), func(run *exec.Run) { rows = i.s.answer(run, q, nil) }))
	return rows
}

func (i inquiry) Table(p *ir.Predicate) (rows []value.Value) {
	ir.Check(i.s.evaluate(i.Context(), func(run *exec.Run) {
		r := i.Relation(p)
		rows = r.Rows
		if r.IsDerived() {
			rows = i.s.table(run, r, math.Inf(1))
		}
	}))
	return rows
}
