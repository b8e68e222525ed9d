//go:build !unix

package outfile

import (
	"errors"
	"os"
)

// duplicate is never reached here, where no path names a descriptor.
func duplicate(int, string) (*os.File, error) { return nil, errors.ErrUnsupported }
