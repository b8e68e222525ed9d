package memlimit

import (
	"fmt"
	"math"
	"os"
	"syscall"
)

// reserve is the address space kept for threads yet to start, and for the
// runtime, which takes it 64 MiB at a time.
const reserve = 192 << 20

// addressSpaceLeft returns what remains under ulimit -v and ulimit -d.
func addressSpaceLeft() uint64 {
	var total, data, unused uint64 // in pages; 0 if they cannot be read
	statm, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(statm), &total, &unused, &unused, &unused, &unused, &data)
	return min(left(syscall.RLIMIT_AS, total), left(syscall.RLIMIT_DATA, data))
}

func left(resource int, pages uint64) uint64 {
	var limit syscall.Rlimit
	if syscall.Getrlimit(resource, &limit) != nil {
		return math.MaxUint64
	}
	return limit.Cur - min(limit.Cur, pages*uint64(os.Getpagesize())+reserve)
}
