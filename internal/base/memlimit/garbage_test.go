package memlimit

import (
	"runtime/debug"
	"testing"
)

func TestGarbageFollowsWhatIsScanned(t *testing.T) {
	const mb = 1 << 20
	for _, c := range []struct {
		live, scanned uint64
		want          int
	}{{0, 0, 100}, {30 * mb, mb, 100}, {500 * mb, 10 * mb, 9}, {1001 * mb, 501 * mb, 50}, {100_000 * mb, mb, 5}} {
		if got := garbagePercent(c.live, c.scanned); got != c.want {
			t.Errorf("with %d bytes live and %d scanned, garbage may be %d%%, want %d%%", c.live, c.scanned, got, c.want)
		}
	}
}

func TestLimitGarbageRestoresThePace(t *testing.T) {
	before := debug.SetGCPercent(77)
	LimitGarbage()()
	if got := debug.SetGCPercent(before); got != 77 {
		t.Errorf("the pace is left at %d%%, want 77%%", got)
	}
}
