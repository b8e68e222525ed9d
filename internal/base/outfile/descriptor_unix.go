//go:build unix

package outfile

import (
	"os"
	"syscall"
)

// duplicate returns a file that shares an open descriptor's position and append mode.
func duplicate(descriptor int, path string) (*os.File, error) {
	copied, err := syscall.Dup(descriptor)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(copied), path), nil
}
