// Package memlimit says how much memory a query or a load may safely take.
package memlimit

import (
	"math"
	"runtime/metrics"

	system "github.com/KimMachineGun/automemlimit/memlimit"
)

const (
	ceiling = 4 << 30
	floor   = 16 << 20
)

// Default returns the heap size, in bytes, at which a query should be stopped. It is the least of 4 GiB, half of
// the machine's or the container's memory, and a quarter of the address space that ulimit leaves to the process.
//
// Only a quarter is safe because the runtime never gives address space back, so a table that grows by doubling has
// taken four times the limit by the time that it passes it. An open store takes address space too, so call Default
// after opening it.
func Default() int64 { return halfOfMemory(min(ceiling, addressSpaceLeft()/4)) }

// ForLoad returns by how many bytes the heap may grow during a load. That is like [Default], but has no ceiling, and
// may be twice as much of the address space, since a load's memory grows mostly in small steps.
func ForLoad() int64 { return halfOfMemory(min(math.MaxInt64/4, addressSpaceLeft()/2)) }

// HeapBytes returns the size of the process's heap, garbage included.
func HeapBytes() int64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

// halfOfMemory returns half of the machine's or the container's memory, unless limit is less.
func halfOfMemory(limit uint64) int64 {
	for _, total := range []system.Provider{system.FromSystem, system.FromCgroup} {
		if bytes, err := total(); err == nil {
			limit = min(limit, bytes/2)
		}
	}
	return int64(max(limit, floor))
}
