// Package pipe runs commands for the Python package, which keeps one graft process and talks to it through pipes.
//
// Each message is a line of JSON, followed by as many bytes as that line announces. Requests are
// answered one at a time. An idle process holds no lock and no state but its caches, so a client
// stops a command by closing the input, which also happens when the client dies. The two ends ship
// together, so the format may change in any release.
package pipe

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"time"
)

// grace is how long a command has to stop and tidy up, once its client has gone.
const grace = 2 * time.Second

// Serve answers the requests of in until it ends. It changes the process's working directory.
func Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &server{in: bufio.NewReader(in), out: out, ended: make(chan error), turn: make(chan struct{}, 1)}
	go s.serveOne(ctx)
	err := <-s.ended
	cancel()
	select {
	case s.turn <- struct{}{}:
	case <-time.After(grace):
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil
	}
	return err
}

type server struct {
	in  *bufio.Reader
	out io.Writer
	// ended takes the reason that the input has ended.
	ended chan error
	// turn is full while a request is being answered.
	turn chan struct{}
}

// serveOne answers the next request, while another goroutine waits for the one after it or for the end of the input.
// The goroutine that has read a request also answers it, since waking another would take as long as a small query.
func (s *server) serveOne(ctx context.Context) {
	r, err := readRequest(s.in)
	if err != nil {
		s.ended <- err
		return
	}
	s.turn <- struct{}{}
	go s.serveOne(ctx)
	_ = r.answer(ctx).writeTo(s.out) // it fails only if the client has gone, which the input then shows
	<-s.turn
}

func readRequest(in *bufio.Reader) (*request, error) {
	line, err := in.ReadBytes('\n')
	if err != nil {
		return nil, err
	}
	r := &request{texts: map[string][]byte{}}
	if err := json.Unmarshal(line, r); err != nil {
		return nil, err
	}
	for _, text := range r.Texts {
		r.texts[text.Name] = make([]byte, text.Size)
		if _, err := io.ReadFull(in, r.texts[text.Name]); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (r *reply) writeTo(out io.Writer) error {
	for _, buffer := range r.buffers {
		r.Sizes = append(r.Sizes, len(buffer))
	}
	line, err := json.Marshal(r)
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(out, 16<<10)
	for _, part := range append([][]byte{line, {'\n'}}, r.buffers...) {
		_, _ = w.Write(part) // the writer keeps any error for Flush
	}
	return w.Flush()
}
