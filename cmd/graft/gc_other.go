//go:build !linux

package main

func hasRoomToSpare() bool { return true }

func adviseHugePages([]byte) {}
