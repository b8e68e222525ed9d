package engine

import (
	"context"
	"fmt"
	"runtime"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/graft/graft/engine/internal/exec"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/internal/base/memlimit"
)

// ErrMemoryLimit ends a query that has passed Options.MemoryLimit.
var ErrMemoryLimit = exec.ErrMemoryLimit

// WithMemoryLimit returns a context that ends once the live heap has grown by more than the limit.
// Its cause is then [ErrMemoryLimit]. It is for work on the rows of a query, which the query's own limit does not cover.
func WithMemoryLimit(ctx context.Context, limit func() int64) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	go watchMemory(ctx, memlimit.HeapBytes(), limit, cancel)
	return ctx, func() { cancel(nil) }
}

// watchMemory cancels a query once the live heap is more than the limit above
// baseline, which is the size that the heap had before the query started.
func watchMemory(ctx context.Context, baseline int64, limitOf func() int64, cancel context.CancelCauseFunc) {
	ticker := time.NewTicker(10 * time.Millisecond)
	defer ticker.Stop()
	var limit, collectAt int64
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if limit == 0 {
			limit = limitOf()
			if baseline > limit {
				go runtime.GC() // or the garbage of earlier queries would add much to the allowance
			}
		}
		// A heap below the baseline shows that the baseline counted garbage.
		heap := memlimit.HeapBytes()
		baseline = min(baseline, heap)
		if heap-baseline <= limit || heap <= collectAt {
			continue
		}
		live := memlimit.LiveBytes() // some of the heap may be garbage
		if live-baseline > limit {
			cancel(fmt.Errorf("%w of %s", ErrMemoryLimit, humanize.IBytes(uint64(limit))))
			return
		}
		collectAt = live + limit/8
	}
}

// wear is what finished queries have left behind.
//
// A query's plans and tables end with it, but two things stay: the values that
// it added to the pool, which tables and earlier answers may refer to, and the
// numbers that the machine gave to its code. A session that is to run any number
// of queries therefore starts again from time to time, on a new pool. The old
// pool lives on for as long as some answer refers to it.
type wear struct {
	wastedBytes   int64
	wastedNumbers int
	// relations and numbers are the totals after the last query.
	relations, numbers int
}

// The waste at which a session is worn. These are guesses. Every worker has
// slices that grow with the numbers taken, so those slow each query down a little.
const (
	maxWastedBytes   = 16 << 20
	maxWastedNumbers = 10_000
)

// note records what a query has left behind. A query that was the first to use some relation of the program
// does not count. Its values are likely to serve later queries, and would only be made again after a renewal.
func (w *wear) note(relations, numbers int, valueBytes int64) {
	if relations <= w.relations {
		w.wastedBytes += valueBytes
		w.wastedNumbers += numbers - w.numbers
	}
	w.relations, w.numbers = relations, numbers
}

// Worn reports whether finished queries have left so much behind that it is time for [Session.Renew].
func (s *Session) Worn() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.wear.wastedBytes > maxWastedBytes || s.wear.wastedNumbers > maxWastedNumbers
}

// Renew drops all that s has computed, and moves it to a database with the same
// facts and a pool of its own. The parameters and the profile carry over.
// Earlier results remain values of the earlier pool.
func (s *Session) Renew(database Database, pool *value.Pool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	params := map[string]value.Value{}
	for name, v := range s.options.Params {
		params[name] = pool.Import(s.pool, v)
	}
	s.database = database
	s.pool = pool
	s.options.Params = params
	s.wear = wear{}
	s.restart()
}
