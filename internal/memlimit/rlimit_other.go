//go:build !linux

package memlimit

import "math"

// addressSpaceLeft finds no limit: macOS and Windows enforce none.
func addressSpaceLeft() uint64 { return math.MaxUint64 }
