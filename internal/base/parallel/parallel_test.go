package parallel

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"testing"
)

func TestEachOnce(t *testing.T) {
	for n := range 40 {
		calls := make([]int, n)
		err := For(t.Context(), n, func(i int) error { calls[i]++; return nil })
		if err != nil || !slices.Equal(calls, slices.Repeat([]int{1}, n)) {
			t.Errorf("%d: the calls are %v, and the error %v", n, calls, err)
		}
	}
}

func TestLeastFailureWins(t *testing.T) {
	err := For(t.Context(), 1000, func(i int) error {
		if i >= 499 {
			return fmt.Errorf("%d", i)
		}
		return nil
	})
	if err == nil || err.Error() != "499" {
		t.Errorf("got %v", err)
	}
}

func TestShareGivesEachOnce(t *testing.T) {
	for n := range 40 {
		calls := make([]int, n)
		err := Share(t.Context(), 3, n, func(_ context.Context, numbers iter.Seq[int]) error {
			for i := range numbers {
				calls[i]++
			}
			return nil
		})
		if err != nil || !slices.Equal(calls, slices.Repeat([]int{1}, n)) {
			t.Errorf("%d: the calls are %v, and the error %v", n, calls, err)
		}
	}
}

func TestShareStopsAtAFailure(t *testing.T) {
	failure := errors.New("failure")
	err := Share(t.Context(), 3, math.MaxInt, func(ctx context.Context, numbers iter.Seq[int]) error {
		for i := range numbers {
			if i == 0 {
				return failure
			}
			<-ctx.Done()
		}
		return nil
	})
	if !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
}

func TestShareReportsCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	err := Share(ctx, 3, math.MaxInt, func(_ context.Context, numbers iter.Seq[int]) error {
		for range numbers {
			cancel()
		}
		return nil
	})
	cancel()
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
