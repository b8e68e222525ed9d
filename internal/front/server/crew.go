package server

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http/httputil"
	"os/exec"
	"strings"
)

// maxIdle is how many workers wait for a request. A page seldom makes more at once.
const maxIdle = 2

// A crew starts workers, and keeps a few for the next requests.
type crew struct {
	start func() (*process, error)
	idle  chan *process
}

// newCrew returns a crew whose workers run a command line, and end with ctx.
func newCrew(ctx context.Context, command []string) crew {
	return crew{func() (*process, error) { return startProcess(ctx, command) }, make(chan *process, maxIdle)}
}

// hire returns a worker that has no job.
func (c crew) hire() (*process, error) {
	for {
		select {
		case p := <-c.idle:
			if p.life.Err() == nil {
				return p, nil
			}
		default:
			return c.start()
		}
	}
}

// release takes back a worker that has finished its job.
func (c crew) release(p *process) {
	select {
	case c.idle <- p:
	default:
		p.kill()
	}
}

// A process is the server's end of a worker.
type process struct {
	// jobs stays open for as long as the server lives, and the worker watches it.
	jobs    io.Writer
	replies *bufio.Reader
	kill    func()
	// life ends once the process has, with its status as the cause. Then complaint has what it wrote to stderr.
	life      context.Context
	complaint bytes.Buffer
}

func startProcess(ctx context.Context, command []string) (*process, error) {
	ctx, kill := context.WithCancel(ctx)
	p := &process{kill: kill}
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Stderr = &p.complaint
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		kill()
		return nil, err
	}
	life, end := context.WithCancelCause(context.WithoutCancel(ctx))
	p.jobs, p.replies, p.life = stdin, bufio.NewReader(stdout), life
	go func() {
		end(cmd.Wait())
		kill()
	}()
	return p, nil
}

// exchange sends a job, and reads what [Work] writes for it. After an error, the process is of no more use.
func (p *process) exchange(j job) (reply []byte, failed *failure, err error) {
	if err := json.NewEncoder(p.jobs).Encode(j); err != nil {
		return nil, nil, err
	}
	reply, err = io.ReadAll(httputil.NewChunkedReader(p.replies))
	if err != nil {
		return nil, nil, err
	}
	outcome, err := p.replies.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(outcome, &failed)
	}
	return reply, failed, err
}

// stop ends the process, and says how it ended.
func (p *process) stop() *failure {
	p.kill()
	<-p.life.Done()
	firstLine, _, _ := strings.Cut(p.complaint.String(), "\n")
	return &failure{Message: fmt.Sprint("the query's process failed: ", context.Cause(p.life)), Remedy: firstLine}
}
