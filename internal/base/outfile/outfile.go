// Package outfile writes output files that appear whole or not at all.
package outfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
)

// Write makes the file at path from what write produces, gzipped if the path ends in .gz. The writer is buffered.
// On any error, the path keeps what it had.
//
// Protected lists the files and folders that the command reads. Write refuses to overwrite any of those files,
// even through a link, a file in any of those folders, the file that is standard input, or a store.
func Write(path string, protected []string, write func(io.Writer) error) error {
	return WriteAll([]string{path}, protected, func(w []io.Writer) error { return write(w[0]) }, nil)
}

// WriteAll is [Write] for files that belong together. None is put in place
// until all are complete, and commit, unless it is nil, has then succeeded.
func WriteAll(paths, protected []string, write func([]io.Writer) error, commit func() error) error {
	var (
		files   []*file
		writers []io.Writer
	)
	for i, path := range paths {
		if err := Check(path, slices.Concat(protected, paths[:i])); err != nil {
			return err
		}
		f, err := create(path)
		if err != nil {
			return describe(path, err)
		}
		defer f.discard()
		files = append(files, f)
		writers = append(writers, f.buffer)
	}
	if err := write(writers); err != nil {
		for _, f := range files {
			if failure := f.buffer.Flush(); failure != nil {
				return describe(f.target, failure)
			}
		}
		return err
	}
	if err := forEach(files, (*file).finish); err != nil {
		return err
	}
	if commit != nil {
		if err := commit(); err != nil {
			return err
		}
	}
	return forEach(files, (*file).publish)
}

func forEach(files []*file, step func(*file) error) error {
	for _, f := range files {
		if err := step(f); err != nil {
			return describe(f.target, err)
		}
	}
	return nil
}

// Check returns the error with which [Write] would refuse path, so that a
// command can fail before its work rather than after.
func Check(path string, protected []string) error {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		return fmt.Errorf("cannot write %s: it is a folder", path)
	}
	if err == nil && !info.Mode().IsRegular() {
		return nil
	}
	stdin, _ := os.Stdin.Stat()
	if os.SameFile(info, stdin) {
		return fmt.Errorf("will not overwrite %s, which is standard input; choose another output file", path)
	}
	for _, other := range protected {
		otherInfo, _ := os.Stat(other)
		if os.SameFile(info, otherInfo) || other != "" && resolve(path) == resolve(other) {
			return fmt.Errorf("will not overwrite %s, which this command uses; choose another output file", other)
		}
		if info != nil && other != "" && strings.HasPrefix(resolve(path), resolve(other)+string(filepath.Separator)) {
			return fmt.Errorf("will not overwrite %s, since this command reads the folder %s; choose another output file", path, other)
		}
	}
	if isStore(path) {
		return fmt.Errorf("will not overwrite %s, which is a store; choose another output file", path)
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return describe(path, err)
	}
	return nil
}

// isStore looks for bbolt's magic number, which follows the first page's header.
func isStore(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	var magic [4]byte
	_, err = f.ReadAt(magic[:], 16)
	return err == nil && string(magic[:]) == "\xed\xda\x0c\xed"
}

// resolve returns the file that path leads to, so that a link is written through, not replaced.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

// describe returns an error that names the user's path rather than the temporary file's.
func describe(path string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// A file is an output that is being written. Unless it is a stream, it has a temporary name until it is published.
type file struct {
	target    string
	temporary bool // false for a stream, which is written in place
	out       *os.File
	zip       *gzip.Writer
	buffer    *bufio.Writer
}

func create(path string) (*file, error) {
	var err error
	f := &file{target: path, temporary: !IsStream(path)}
	descriptor, isDescriptor := descriptorOf(path)
	switch {
	case f.temporary:
		name := filepath.Join(filepath.Dir(resolve(path)), fmt.Sprintf(".graft-%x.tmp", rand.Uint64()))
		f.out, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	case isDescriptor:
		f.out, err = duplicate(descriptor, path)
	default:
		f.out, err = os.OpenFile(path, os.O_WRONLY, 0)
	}
	if err != nil {
		return nil, err
	}
	old, err := os.Stat(path)
	if f.temporary && err == nil {
		_ = f.out.Chmod(old.Mode().Perm()) // not every file system has modes
	}
	var w io.Writer = f.out
	if strings.HasSuffix(path, ".gz") {
		f.zip = gzip.NewWriter(w)
		w = f.zip
	}
	f.buffer = bufio.NewWriterSize(w, 256<<10)
	return f, nil
}

func (f *file) finish() error {
	err := f.buffer.Flush()
	if err == nil && f.zip != nil {
		err = f.zip.Close()
	}
	if err == nil && f.temporary {
		err = f.out.Sync()
	}
	if err != nil {
		return err
	}
	return f.out.Close()
}

func (f *file) publish() error {
	if !f.temporary {
		return nil
	}
	return os.Rename(f.out.Name(), resolve(f.target))
}

// discard closes the file, and removes it unless it has been published.
func (f *file) discard() {
	f.out.Close()
	if f.temporary {
		os.Remove(f.out.Name())
	}
}
