package exec

import (
	"context"
	"errors"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/internal/memo"
	"github.com/graft/graft/engine/internal/rewrite"
	"github.com/graft/graft/engine/internal/tuples"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/lang/datalog"
)

// A Run is one attempt at a query. Its methods must be called from within [Run.Do].
//
// A failure anywhere in it is a [value.Fault] panic, which cancels the run's
// context and so reaches the other workers when they next poll.
type Run struct {
	*Machine
	ctx    context.Context
	cancel context.CancelCauseFunc
	main   *worker
	// budget is how many more polls its operators may reach.
	budget atomic.Int64
	// patience is how many calls of a speculative component may be open.
	patience int
	// trial is the run in which the planner's samples are taken.
	trial *Run

	mu      sync.Mutex
	idle    []*worker
	failure error
}

const unlimited = 1 << 62

var (
	errOverBudget = errors.New("the work took too long")
	errUnreadable = errors.New("the store cannot be read: its file is damaged, or was changed while in use")
	// ErrMemoryLimit is the cause to give when cancelling a run that has used too much memory.
	ErrMemoryLimit = errors.New("the query reached its memory limit")
)

// NewRun returns a run that ends when ctx does. It fails with a [Runaway] if
// more calls than patience are open in a component that may never end.
func (m *Machine) NewRun(ctx context.Context, patience int) *Run {
	r := &Run{Machine: m, patience: patience}
	r.ctx, r.cancel = context.WithCancelCause(ctx)
	r.budget.Store(unlimited)
	return r
}

// Do calls f, and returns the first failure in it or in any worker.
func (r *Run) Do(f func()) error {
	defer r.cancel(nil)
	r.main = r.newWorker()
	r.main.guard(f)
	return r.failed()
}

// Context implements [ir.Host].
func (r *Run) Context() context.Context { return r.ctx }

// Database implements [ir.Host].
func (r *Run) Database() ir.Database { return r.database }

// start returns the main worker, once all is compiled.
func (r *Run) start(rule *ir.Origin) *worker {
	r.main.rule = rule
	return r.main
}

// A worker is the state of one goroutine in a run. It implements [tuples.Worker].
type worker struct {
	*Run
	pool *value.Pool // its fork of the session's
	// segment is the one that the worker is in, or -1; visit counts how often that has changed.
	segment, visit int
	slot, morsel   int
	// cutoff, once a query has enough rows for its limit, is the first sort key of the last.
	cutoff value.Value

	relations paged[relationState]
	functions paged[functionState]
	remote    paged[[]*tuples.Index] // by lookup, for each other segment
	// aimed has the cursors that it has used since it entered its segment.
	aimed []*cursor
	// child computes tables in other segments for it, so that its own tables stay as they are.
	child *worker

	// rule is the innermost one whose rows are being kept, and depth counts the calls that are running.
	rule  *ir.Origin
	depth int
	// nested is the time, while profiling, that other rules have taken.
	nested time.Duration
}

// A relationState is what a worker keeps for one relation.
type relationState struct {
	table table // for the segment that it is in
	// These belong to a component, and are kept with its first relation.
	component *rewrite.Component
	stack     memo.Stack
	fixpoint  fixpoint
}

// A functionState is what a worker keeps for one function.
type functionState struct {
	spare   []*frame
	cursors []cursor // which all its frames share
	calls   *memo.Calls
	visit   int // the worker's, when calls was last used
}

// A paged array allocates its elements when they are first used. Ids run on through a session,
// and with a plain slice each query would pay for all that the earlier ones had compiled.
type paged[T any] []*[pageLength]T

const pageLength = 32

func (p *paged[T]) at(id int) *T {
	page := uint(id) / pageLength
	if page >= uint(len(*p)) || (*p)[page] == nil {
		p.allocate(int(page))
	}
	return &(*p)[page][uint(id)%pageLength]
}

func (p *paged[T]) allocate(page int) {
	*p = append(*p, make(paged[T], max(page+1-len(*p), 0))...)
	(*p)[page] = new([pageLength]T)
}

func (r *Run) newWorker() *worker {
	return &worker{Run: r, pool: r.pool.Fork(), segment: -1, visit: 1}
}

// enter moves the worker to a segment.
func (w *worker) enter(segment int) {
	if segment != w.segment {
		w.segment = segment
		w.visit++
		for _, c := range w.aimed {
			*c = cursor{}
		}
		w.aimed = w.aimed[:0]
	}
}

func (w *worker) Pool() *value.Pool { return w.pool }
func (w *worker) Cores() int        { return w.cores }
func (w *worker) Slot() int         { return w.slot }
func (w *worker) Morsel() int       { return w.morsel }

func (w *worker) Poll() {
	if w.ctx.Err() != nil {
		ir.Check(context.Cause(w.ctx))
	}
}

func (w *worker) Parallel(n int, work func(tuples.Worker, int)) {
	w.parallel(n, func(w *worker, morsel int) { work(w, morsel) })
}

// parallel does n morsels of work on all cores, in order of starting, each with an idle worker.
func (w *worker) parallel(n int, work func(w *worker, morsel int)) {
	w.parallelUntil(n, new(atomic.Bool), work)
}

// parallelUntil is like parallel, but takes no more morsels once enough is set.
func (w *worker) parallelUntil(n int, enough *atomic.Bool, work func(w *worker, morsel int)) {
	var next atomic.Int64
	drain := func(slot int) {
		other := w.borrow()
		other.guard(func() {
			other.slot, other.rule = slot, w.rule
			for !enough.Load() {
				other.morsel = int(next.Add(1) - 1)
				if other.morsel >= n {
					break
				}
				other.Poll()
				work(other, other.morsel)
			}
			w.release(other)
		})
	}
	var group sync.WaitGroup
	for slot := 1; slot < min(n, w.cores); slot++ {
		group.Go(func() { drain(slot) })
	}
	drain(0)
	group.Wait()
	ir.Check(w.failed())
}

func (r *Run) borrow() (w *worker) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.idle) == 0 {
		return r.newWorker()
	}
	w = r.idle[len(r.idle)-1]
	r.idle = r.idle[:len(r.idle)-1]
	return w
}

func (r *Run) release(w *worker) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.idle = append(r.idle, w)
}

// guard calls f, and makes a fault in it the run's failure.
func (w *worker) guard(f func()) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case value.Fault:
			w.fail(w.asRunaway(w.blame(failure.Err)))
		case interface{ Addr() uintptr }: // a fault in mapped memory
			w.fail(errUnreadable)
		default:
			panic(failure)
		}
	}()
	f()
}

// blame names the rule that was running, if err says that something grew too large.
func (w *worker) blame(err error) error {
	if _, placed := errors.AsType[*datalog.Error](err); placed || w.rule == nil {
		return err
	}
	failure := &datalog.Error{Pos: w.rule.Pos, Message: w.rule.Name + " was still growing: " + err.Error(), Cause: err}
	switch {
	case errors.Is(err, ErrMemoryLimit):
		return failure.Advise("bound what it derives, or raise the limit with %s", field.Name("max-memory"))
	case errors.Is(err, value.ErrTooLarge) || errors.Is(err, errTooManyRounds):
		return failure.Advise("add a condition that ends its recursion")
	}
	return err
}

func (r *Run) fail(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.failure == nil {
		r.failure = err
		r.cancel(err)
	}
}

func (r *Run) failed() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.failure
}
