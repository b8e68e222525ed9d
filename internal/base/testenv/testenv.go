// Package testenv finds the files that tests read.
package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// Data returns the folder that GRAFT_DATA names, and skips the test if it is not set.
func Data(t testing.TB) string {
	t.Helper()
	dir := os.Getenv("GRAFT_DATA")
	if dir == "" {
		t.Skip("set GRAFT_DATA to the folder of real corpora to run this test")
	}
	return dir
}

// Glob returns the paths that match a pattern. It fails the test if there are none,
// since a loop over them would then pass without checking anything.
func Glob(t testing.TB, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no file matches %s (%v)", pattern, err)
	}
	return paths
}
