package main

import "syscall"

// hasRoomToSpare reports whether memory that is never touched costs nothing.
func hasRoomToSpare() bool {
	for _, resource := range []int{syscall.RLIMIT_AS, syscall.RLIMIT_DATA} {
		var limit syscall.Rlimit
		if syscall.Getrlimit(resource, &limit) != nil || limit.Cur < 1<<40 {
			return false
		}
	}
	return true
}

func adviseHugePages(block []byte) {
	_ = syscall.Madvise(block, syscall.MADV_HUGEPAGE) // it is only advice
}
