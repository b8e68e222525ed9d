package testenv

import "runtime"

// LiveHeap collects the garbage, and returns the bytes that are still in use.
func LiveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
