package memlimit

import (
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

// These figures are guesses.
const (
	leastGarbage   = 48 << 20
	adjustInterval = 50 * time.Millisecond
)

// LimitGarbage sets the collector's pace until stop is called.
//
// Go lets garbage grow as large as the live heap, since a collection takes time in proportion to
// that. But values and tables have no pointers, and cost a collection next to nothing. So here
// garbage may grow only as large as the part of the heap that has to be scanned.
func LimitGarbage() (stop func()) {
	percent, done := 100, make(chan struct{})
	before := debug.SetGCPercent(percent)
	var adjusting sync.WaitGroup
	adjusting.Go(func() {
		heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
		for ticks := time.Tick(adjustInterval); ; {
			select {
			case <-done:
				return
			case <-ticks:
			}
			metrics.Read(heap)
			if wanted := garbagePercent(heap[0].Value.Uint64(), heap[1].Value.Uint64()); wanted != percent {
				percent = wanted
				debug.SetGCPercent(percent)
			}
		}
	})
	return func() {
		close(done)
		adjusting.Wait()
		debug.SetGCPercent(before)
	}
}

// garbagePercent returns the garbage to allow, as a percentage of the live bytes.
func garbagePercent(live, scanned uint64) int {
	const least = 5
	return int(min(max(100*max(scanned, leastGarbage)/(live+1), least), 100))
}
