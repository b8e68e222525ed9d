// Command graft queries, augments and scores corpora of meaning representations.
// Run it without arguments for an interactive shell, or see docs/commands.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/graft/graft/internal/base/memlimit"
	"github.com/graft/graft/internal/front/command"
	"github.com/graft/graft/internal/front/console"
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
	// Writing to a closed pipe then gives an error, so deferred clean-up still runs.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	a := &app{Console: console.Console{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}}
	cmd, err := a.execute(context.Background(), args)
	if err == nil || errors.Is(err, syscall.EPIPE) {
		return exitSuccess
	}
	console.PrintError(os.Stderr, err)
	if _, ok := errors.AsType[*command.UsageError](err); ok {
		fmt.Fprintf(os.Stderr, "See '%s --help'.\n", cmd.CommandPath())
		return exitUsage
	}
	return exitFailure
}
