package main

import "syscall"

func adviseHugePages(block []byte) {
	_ = syscall.Madvise(block, syscall.MADV_HUGEPAGE) // it is only advice
}
