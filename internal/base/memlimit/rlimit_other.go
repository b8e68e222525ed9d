//go:build !linux

package memlimit

import "math"

// addressSpaceLeft finds no limit: macOS and Windows enforce none.
func addressSpaceLeft() uint64 { return math.MaxUint64 }

// FitProcess has nothing to do here; see the version for Linux.
func FitProcess() {}

// TuneHeap has nothing to do here; see the version for Linux.
func TuneHeap() {}
