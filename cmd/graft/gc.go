package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// deferCollection puts off the first garbage collection until the heap is
// 64 MB, which most commands never reach. From then on the collector runs as usual.
func deferCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	// The first collection comes at 4 MB times this percentage.
	usual := debug.SetGCPercent(1600)
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
