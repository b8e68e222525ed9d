// Package memlimit says how much memory a query may safely take.
package memlimit

import system "github.com/KimMachineGun/automemlimit/memlimit"

const (
	ceiling = 4 << 30
	floor   = 16 << 20
)

// Default returns the size in bytes at which to stop a query's heap: half of
// the machine's memory or of the container's, a quarter of what the process's
// own limits leave, and at most 4 GiB.
//
// Those limits count address space, which the runtime never gives back. A table
// that doubles until it passes the figure has by then taken four times as much.
// An open store takes address space too, so call Default after opening it.
func Default() int64 {
	limit := min(ceiling, addressSpaceLeft()/4)
	for _, total := range []system.Provider{system.FromSystem, system.FromCgroup} {
		if bytes, err := total(); err == nil {
			limit = min(limit, bytes/2)
		}
	}
	return int64(max(limit, floor))
}
