// Package testenv finds the real corpora that tests read.
package testenv

import (
	"os"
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
