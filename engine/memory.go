package engine

import (
	"context"
	"errors"
	"runtime"
	"runtime/metrics"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/graft/graft/lang/datalog"
)

var errSumTooLarge = errors.New("a sum is too large for 64 bits")

// A MemoryError ends a query that has passed Options.MemoryLimit.
type MemoryError struct {
	Limit int64
	rule  *origin
}

func (e *MemoryError) Error() string {
	pos, subject := datalog.Pos{}, "the query"
	if e.rule != nil {
		pos, subject = e.rule.Pos, e.rule.name
	}
	return pos.Errorf("%s was still growing at the memory limit of %s", subject, humanize.IBytes(uint64(e.Limit))).
		Advise("bound what it derives, or raise the limit with --max-memory").Error()
}

// watchMemory cancels a query once the live heap has grown by more than limit.
func watchMemory(ctx context.Context, limitOf func() int64, cancel context.CancelCauseFunc) {
	ticker := time.NewTicker(10 * time.Millisecond)
	defer ticker.Stop()
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	heap := func() int64 {
		metrics.Read(sample)
		return int64(sample[0].Value.Uint64())
	}
	var limit, ceiling, collectAt int64
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if ceiling == 0 {
			limit = limitOf()
			ceiling = heap() + limit
			collectAt = ceiling
		}
		if heap() <= collectAt {
			continue
		}
		runtime.GC() // some of it may be garbage
		live := heap()
		if live > ceiling {
			cancel(&MemoryError{Limit: limit})
			return
		}
		collectAt = max(ceiling, live+limit/8)
	}
}
