package main

import (
	"runtime"
	"runtime/debug"
)

// ballast is never touched, so it takes no memory. The collector counts it as
// live, and so leaves a small heap alone for longer.
var ballast []byte

// tuneHeap suits the heap to a short command, which otherwise spends up to a
// third of its time on collections and page faults.
func tuneHeap() {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	ballast = make([]byte, 24<<20)
	adviseHugePages()
	runtime.GC()
	runtime.KeepAlive(ballast)
}
