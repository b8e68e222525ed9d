package parallel

import (
	"fmt"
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
