package memlimit

import (
	"runtime"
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

// LiveBytes starts a collection, and returns the size of the heap that it finds in use. It does not wait
// for the sweep, in which [runtime.GC] yields after each span, and so takes seconds while all cores are busy.
func LiveBytes() int64 {
	state := []metrics.Sample{{Name: "/gc/cycles/forced:gc-cycles"}, {Name: "/gc/heap/live:bytes"}}
	metrics.Read(state)
	before, done := state[0].Value.Uint64(), make(chan struct{})
	go func() {
		runtime.GC()
		close(done)
	}()
	// The collection may merge with one that is not counted as forced, so its end counts too.
	for ended := false; !ended && state[0].Value.Uint64() == before; metrics.Read(state) {
		select {
		case <-done:
			ended = true
		case <-time.After(time.Millisecond):
		}
	}
	return int64(state[1].Value.Uint64())
}

// garbagePercent returns the garbage to allow, as a percentage of the live bytes.
func garbagePercent(live, scanned uint64) int {
	const least = 5
	return int(min(max(100*max(scanned, leastGarbage)/(live+1), least), 100))
}
