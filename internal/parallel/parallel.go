// Package parallel spreads a loop over all cores.
package parallel

import (
	"cmp"
	"context"
	"runtime"
	"sync"
)

// For calls do with each number below n, giving each core one run of them, so
// the calls should cost about the same. It returns the error of the least
// number that fails, whatever the timing, or else that of ctx.
func For(ctx context.Context, n int, do func(i int) error) error {
	var workers sync.WaitGroup
	failures := make([]error, min(runtime.GOMAXPROCS(0), n))
	for w := range failures {
		workers.Go(func() {
			for i := w * n / len(failures); i < (w+1)*n/len(failures) && failures[w] == nil; i++ {
				failures[w] = cmp.Or(do(i), ctx.Err())
			}
		})
	}
	workers.Wait()
	return cmp.Or(failures...)
}
