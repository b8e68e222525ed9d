package console

import (
	"context"
	"errors"
	"io"
	"math"
	"os"
	"sync"
	"time"
)

// spoolPatience is how long, in all, a spool waits for its reader. It is well
// below the five seconds that a change of the store waits for a query.
const spoolPatience = time.Second

// spoolOutput keeps the readers of stdout and stderr, such as a pager, from
// holding up the command. Drain ends that, and waits until they have taken everything.
func (c *Console) spoolOutput() (drain func(context.Context) error) {
	stdout, stderr := c.Stdout, c.Stderr
	var spools []fileSpool
	spooled := func(w io.Writer) io.Writer {
		file, ok := w.(*os.File)
		if !ok {
			return w
		}
		info, err := file.Stat()
		if err != nil || info.Mode().IsRegular() {
			return w
		}
		for _, s := range spools { // two streams to one reader must stay in order
			if os.SameFile(info, s.info) {
				return s
			}
		}
		s := fileSpool{&spool{to: file, patience: spoolPatience}, file, info}
		spools = append(spools, s)
		return s
	}
	c.Stdout, c.Stderr = spooled(stdout), spooled(stderr)
	return func(ctx context.Context) (err error) {
		c.Stdout, c.Stderr = stdout, stderr
		for _, s := range spools {
			s.mu.Lock()
			err = errors.Join(err, s.drain(ctx))
			s.mu.Unlock()
		}
		return err
	}
}

// A fileSpool is the spool of stdout or stderr.
type fileSpool struct {
	*spool
	file *os.File
	info os.FileInfo
}

// Fd lets a caller find out whether the reader is a terminal.
func (s fileSpool) Fd() uintptr { return s.file.Fd() }

// A spool writes to a pipe or terminal until its patience runs out, and then
// keeps the rest in a temporary file until it is drained.
type spool struct {
	to io.Writer

	mu       sync.Mutex
	patience time.Duration
	buffer   []byte
	// stalled gives the outcome of the write on which the patience ran out, if it has.
	stalled chan error
	backlog *os.File
}

func (s *spool) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stalled == nil {
		return s.offer(p)
	}
	select {
	case err := <-s.stalled:
		s.stalled <- err
		if err != nil { // the reader has gone, so the command may as well stop
			return 0, err
		}
	default:
	}
	kept, err := s.keep(p)
	if err == nil {
		return kept, nil
	}
	// With no room for the backlog, it is better to wait for the reader than to lose output.
	if err := s.drain(context.Background()); err != nil {
		return 0, err
	}
	n, err := s.to.Write(p[kept:])
	return kept + n, err
}

// offer starts to write p, and waits for that as long as its patience lasts.
func (s *spool) offer(p []byte) (int, error) {
	s.buffer = append(s.buffer[:0], p...)
	done, start := make(chan error, 1), time.Now()
	go func() {
		_, err := s.to.Write(s.buffer)
		done <- err
	}()
	select {
	case err := <-done:
		s.patience -= time.Since(start)
		if err != nil {
			return 0, err
		}
	case <-time.After(s.patience):
		s.stalled = done
	}
	return len(p), nil
}

// keep adds p to the backlog.
func (s *spool) keep(p []byte) (n int, err error) {
	if s.backlog == nil {
		s.backlog, err = os.CreateTemp("", "graft-output-")
		if err != nil {
			return 0, err
		}
		_ = os.Remove(s.backlog.Name()) // where an open file can be removed, not even a kill leaves it behind
	}
	return s.backlog.Write(p)
}

// drain waits for the reader to take the stalled write, and then the backlog.
func (s *spool) drain(ctx context.Context) (err error) {
	stalled, backlog := s.stalled, s.backlog
	s.stalled, s.backlog = nil, nil
	if stalled != nil {
		err = <-stalled
	}
	if backlog == nil {
		return err
	}
	defer os.Remove(backlog.Name())
	defer backlog.Close()
	if err == nil {
		_, err = io.Copy(cancellable(ctx, s.to), io.NewSectionReader(backlog, 0, math.MaxInt64))
	}
	return err
}
