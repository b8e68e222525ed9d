package outfile

import (
	"os"
	"path/filepath"
	"strconv"
)

// IsStream reports whether path names a descriptor, a device or a pipe. These are
// written in place, so their output does not appear whole or not at all.
func IsStream(path string) bool {
	_, isDescriptor := descriptorOf(path)
	info, err := os.Stat(path)
	return isDescriptor || err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// descriptorOf returns the descriptor of this process that path names, as
// /dev/stdout and /dev/fd/3 do. Such a path leads on to whatever file the shell
// opened, which must be neither replaced nor opened again at its start.
func descriptorOf(path string) (descriptor int, ok bool) {
	const maxLinks = 40
	for range maxLinks {
		folder := resolve(filepath.Dir(path))
		if folder == resolve("/dev/fd") {
			descriptor, err := strconv.Atoi(filepath.Base(path))
			return descriptor, err == nil
		}
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		path = target
		if !filepath.IsAbs(target) {
			path = filepath.Join(folder, target)
		}
	}
	return 0, false
}
