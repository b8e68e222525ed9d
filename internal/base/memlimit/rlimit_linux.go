package memlimit

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"syscall"
)

// reserve is the address space kept for threads yet to start, and for the
// runtime, which takes it 64 MiB at a time.
const reserve = 128 << 20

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

// FitProcess adapts the process to a limit on its address space, such as batch systems set, and does nothing if
// there is none. If the C library is linked in, it reserves 64 MiB for every thread unless MALLOC_ARENA_MAX is set
// when the process starts. FitProcess may therefore execute the program again, and main must call it first.
func FitProcess() {
	const arenas = "MALLOC_ARENA_MAX"
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &limit) != nil || limit.Cur == math.MaxUint64 {
		return
	}
	if self, err := os.Executable(); err == nil && os.Getenv(arenas) == "" && os.Setenv(arenas, "1") == nil {
		_ = syscall.Exec(self, os.Args, os.Environ()) // if it fails, there is just less room
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(int64(min(max(addressSpaceLeft()/4*3, 4*floor), math.MaxInt64)))
	}
}

// ballast is never touched, so it takes no memory. The collector counts it as live, and so leaves a small heap alone.
var ballast []byte //nolint:unused // it has only to exist

// TuneHeap spends 4 ms to save a large query an eighth of its time, unless memory is limited.
// Go has no setting for huge pages, so it asks for them on a block, and frees that for the heap to use.
func TuneHeap() {
	var data syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_DATA, &data) == nil && data.Cur == math.MaxUint64 && debug.SetMemoryLimit(-1) == math.MaxInt64 {
		defer debug.SetGCPercent(debug.SetGCPercent(-1))
		ballast = make([]byte, 96<<20)
		_ = syscall.Madvise(make([]byte, 256<<20), syscall.MADV_HUGEPAGE) // it is only advice
		runtime.GC()
	}
}
