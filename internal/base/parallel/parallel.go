// Package parallel spreads a loop over all cores.
package parallel

import (
	"cmp"
	"context"
	"iter"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// For calls do with each number from 0 to n-1, on all cores. If calls fail, it returns the error for the least
// such number, so the result does not depend on timing. Otherwise it returns the error of ctx, if any.
func For(ctx context.Context, n int, do func(i int) error) error {
	cores := runtime.GOMAXPROCS(0)
	// The cores take runs of numbers in order, and finish each that they start.
	failures := make([]error, min(16*cores, n))
	err := Share(ctx, cores, len(failures), func(_ context.Context, runs iter.Seq[int]) error {
		for run := range runs {
			for i := run * n / len(failures); i < (run+1)*n/len(failures); i++ {
				if err := cmp.Or(do(i), ctx.Err()); err != nil {
					failures[run] = err
					return err
				}
			}
		}
		return nil
	})
	return cmp.Or(cmp.Or(failures...), err)
}

// Share runs work on up to the given number of goroutines, which share the numbers from 0 to n-1: each takes the
// next whenever it is free. It suits costly steps, and workers that keep some state. When one worker fails, the
// context of the others is cancelled and their sequences end.
func Share(ctx context.Context, workers, n int, work func(ctx context.Context, numbers iter.Seq[int]) error) error {
	group, shared := errgroup.WithContext(ctx)
	var next atomic.Int64
	numbers := func(yield func(int) bool) {
		for shared.Err() == nil {
			if i := int(next.Add(1)) - 1; i >= n || !yield(i) {
				return
			}
		}
	}
	for range min(workers, n) {
		group.Go(func() error { return work(shared, numbers) })
	}
	return cmp.Or(group.Wait(), ctx.Err())
}
