package engine

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/metrics"
	"time"

	"github.com/dustin/go-humanize"
)

// ErrMemoryLimit ends a query that has passed Options.MemoryLimit.
var ErrMemoryLimit = errors.New("the query reached its memory limit")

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
			if limit = limitOf(); heap() > limit {
				runtime.GC() // or the garbage of earlier queries would add much to the allowance
			}
			ceiling = heap() + limit
			collectAt = ceiling
		}
		if heap() <= collectAt {
			continue
		}
		runtime.GC() // some of it may be garbage
		live := heap()
		if live > ceiling {
			cancel(fmt.Errorf("%w of %s", ErrMemoryLimit, humanize.IBytes(uint64(limit))))
			return
		}
		collectAt = max(ceiling, live+limit/8)
	}
}
