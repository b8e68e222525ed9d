// Package scratch keeps the data of a large job on disk, and stops the job before memory runs out.
package scratch

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"sync"

	"github.com/dustin/go-humanize"

	"github.com/graft/graft/internal/base/memlimit"
)

// ErrNoMemory stops a job that would pass its limit.
var ErrNoMemory = errors.New("not enough memory")

// A Space holds pieces of data: the first in memory, and the rest in a temporary file. It is safe for
// concurrent use. A nil Space keeps everything in memory, and has no limit.
//
// If the file fails, the space goes on and remembers the error. So a job must call [Space.Err] or
// [Space.Check] before it relies on what it has read.
type Space struct {
	folder      string
	base, limit int64 // the heap's size at the start, and by how much it may grow

	mu        sync.Mutex
	allowance int64 // how many more bytes are kept in memory
	file      *os.File
	size      int64
	err       error
}

// A Piece is some data in a space. The zero Piece is empty.
type Piece struct {
	data         []byte
	offset, size int64 // in the file, if size is not 0
}

// Len returns the size of the piece in bytes.
func (p Piece) Len() int64 { return int64(len(p.data)) + p.size }

// New returns a space for a job that may take limit bytes of memory. Pieces past the first allowance bytes go to a file in folder.
func New(folder string, limit, allowance int64) *Space {
	return &Space{folder: folder, base: memlimit.HeapBytes(), limit: limit, allowance: allowance}
}

// Put keeps data, which must not be changed afterwards.
func (s *Space) Put(data []byte) Piece {
	if s == nil || len(data) == 0 {
		return Piece{data: data}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.allowance -= int64(cap(data))
	if s.allowance >= 0 || s.err != nil {
		return Piece{data: data}
	}
	if s.file == nil {
		s.file, s.err = os.CreateTemp(s.folder, ".graft-scratch-*")
		if s.err != nil {
			return Piece{data: data}
		}
		os.Remove(s.file.Name()) // Where an open file can lose its name, even a kill leaves nothing behind.
	}
	_, s.err = s.file.Write(data)
	if s.err != nil {
		return Piece{data: data}
	}
	s.size += int64(len(data))
	return Piece{offset: s.size - int64(len(data)), size: int64(len(data))}
}

// Get returns the data of a piece, which must not be changed.
func (s *Space) Get(p Piece) []byte {
	if p.size == 0 {
		return p.data
	}
	data := make([]byte, p.size)
	if _, err := s.file.ReadAt(data, p.offset); err != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.err = cmp.Or(s.err, err)
	}
	return data
}

// Err returns the first failure of the file.
func (s *Space) Err() error {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if system, ok := errors.AsType[*fs.PathError](s.err); ok {
		return fmt.Errorf("cannot use a temporary file in %s: %w", s.folder, system.Err)
	}
	return s.err
}

// Check is like [Space.Err], but also returns [ErrNoMemory] unless the job has room for some more bytes.
func (s *Space) Check(more int) error {
	if s == nil {
		return nil
	}
	// Garbage may pass the limit by a quarter, so that a job near its limit does not collect at every check.
	room := s.limit + s.base - int64(more)
	if memlimit.HeapBytes() > room+s.limit/4 {
		runtime.GC()
		if memlimit.HeapBytes() > room {
			return fmt.Errorf("%w: over %s are needed, which is all that can be spared here", ErrNoMemory, humanize.IBytes(uint64(s.limit)))
		}
	}
	return s.Err()
}

// Close removes the file. No piece may be read afterwards.
func (s *Space) Close() {
	if s != nil && s.file != nil {
		s.file.Close()
		os.Remove(s.file.Name())
	}
}
