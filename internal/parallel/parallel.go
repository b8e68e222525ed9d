// Package parallel spreads a loop over all cores.
package parallel

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls do with each number below n. It returns the error of the least
// number that fails, whatever the timing, or else that of ctx.
func For(ctx context.Context, n int, do func(i int) error) error {
	cores := runtime.GOMAXPROCS(0)
	// The cores take runs of numbers in order, and finish each that they start.
	failures := make([]error, min(16*cores, n))
	var (
		workers sync.WaitGroup
		next    atomic.Int64
	)
	for range min(cores, n) {
		workers.Go(func() {
			for run := int(next.Add(1) - 1); run < len(failures); run = int(next.Add(1) - 1) {
				for i := run * n / len(failures); i < (run+1)*n/len(failures) && failures[run] == nil; i++ {
					failures[run] = cmp.Or(do(i), ctx.Err())
				}
				if failures[run] != nil {
					next.Store(int64(len(failures)))
				}
			}
		})
	}
	workers.Wait()
	return cmp.Or(failures...)
}
