// Command graft queries, augments and scores corpora of meaning representations.
// Run it without arguments for an interactive shell, or see docs/commands.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/memlimit"
)

// The exit codes.
const (
	exitSuccess = 0
	exitFailure = 1
	exitUsage   = 2
)

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	memlimit.FitProcess()
	tuneHeap()
	// Writing to a closed pipe then gives an error, so deferred clean-up still runs.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, samples: sync.OnceValues(graft.Samples)}
	err := a.execute(context.Background(), args)
	if err == nil || errors.Is(err, syscall.EPIPE) {
		return exitSuccess
	}
	a.report(err)
	if wrong, ok := errors.AsType[*usageError](err); ok {
		fmt.Fprintf(a.stderr, "See '%s --help'.\n", wrong.command)
		return exitUsage
	}
	return exitFailure
}
