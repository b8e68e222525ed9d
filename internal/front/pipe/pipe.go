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
	idle := make(chan struct{}) // closed once the latest request has been answered
	close(idle)
	for reader := bufio.NewReader(in); ; {
		r, err := readRequest(reader)
		if err != nil {
			cancel()
			select {
			case <-idle:
			case <-time.After(grace):
			}
			if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
				return nil
			}
			return err
		}
		<-idle
		done := make(chan struct{})
		idle = done
		go func() {
			defer close(done)
			_ = r.answer(ctx).writeTo(out) // it fails only if the client has gone, which the input then shows
		}()
	}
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
