package main

import "syscall"

// adviseHugePages marks a block of the heap, which is then garbage for the heap
// to use. Go has no setting for this. Under a limit on memory it takes none.
func adviseHugePages() {
	for _, resource := range []int{syscall.RLIMIT_AS, syscall.RLIMIT_DATA} {
		var limit syscall.Rlimit
		if syscall.Getrlimit(resource, &limit) != nil || limit.Cur < 1<<40 {
			return
		}
	}
	_ = syscall.Madvise(make([]byte, 256<<20), syscall.MADV_HUGEPAGE) // it is only advice
}
