// Package console runs commands for someone at a terminal or a pipe. It has what the
// command line and the REPL share: fields as flags, printed reports, and Ctrl-C.
package console

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"github.com/graft/graft/internal/base/commit"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/front/command"
	"github.com/graft/graft/internal/front/render"
)

// Settings are the flags that every command has.
type Settings struct {
	Store      string        `name:"db" value:"PATH" file:"read" help:"PATH of the store; GRAFT_DB sets the default"`
	UseSamples bool          `name:"samples" help:"use the embedded sample corpora, geo and pmb, in place of the store"`
	Timeout    time.Duration `name:"timeout" value:"TIME" help:"give up after this TIME, such as 30s or 5m"`
}

// A Console is the streams and settings that commands run with.
type Console struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Settings
	// Shell is set if the REPL is running the command.
	Shell *command.Shell
}

// Env returns what a command is given.
func (c *Console) Env() command.Env {
	return command.Env{
		Store: c.Store, UseSamples: c.UseSamples, Shell: c.Shell,
		Stdin: c.Stdin, Stdout: c.Stdout, Screen: render.ScreenOf(c.Stdout),
		Spell:    field.Name.Flag,
		Warn:     func(message string) { render.Message(c.Stderr, render.Notice, "warning", message) },
		Progress: c.Stderr,
	}
}

// grace is how long a command has to stop, before the process ends without it.
const grace = 2 * time.Second

// Run carries out a request and prints its report, unless Ctrl-C or the timeout comes first.
// Once a command has begun to commit a change, neither stops it.
func (c *Console) Run(ctx context.Context, form *command.Form) error {
	signals := []os.Signal{os.Interrupt}
	if c.Shell == nil {
		signals = append(signals, syscall.SIGTERM)
	}
	ctx, stop := signal.NotifyContext(ctx, signals...)
	defer stop()
	if c.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.Timeout)
		defer cancel()
	}
	ctx, gate := commit.WithGate(ctx)
	reason := func() error {
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return fmt.Errorf("timed out after %v (--timeout)", c.Timeout)
		}
		return errors.New("interrupted")
	}
	if c.Shell == nil {
		// No context can cancel a read from a silent pipe, or a write to a full one.
		// So if the command has not ended soon after it was told to, the process exits.
		stderr := c.Stderr
		defer context.AfterFunc(ctx, func() {
			time.Sleep(grace)
			if gate.Passed() {
				stop() // so that a further signal kills a process that is stuck
				return
			}
			PrintError(stderr, reason())
			os.Exit(1)
		})()
	}
	report, err := form.Run(ctx, c.Env())
	if err == nil && gate.Passed() {
		c.printCommitted(context.WithoutCancel(ctx), report)
		return nil
	}
	if err == nil {
		err = c.Print(ctx, report)
	}
	err = cmp.Or(err, report.Close())
	if err == nil || ctx.Err() == nil || gate.Passed() {
		return err
	}
	return reason()
}

// printCommitted prints the report of a command that has made its change, and so has succeeded even if this fails.
func (c *Console) printCommitted(ctx context.Context, report *command.Report) {
	err := cmp.Or(c.Print(ctx, report), report.Close())
	if err != nil && !errors.Is(err, syscall.EPIPE) {
		render.Message(c.Stderr, render.Notice, "warning", "the change was made, but its report could not be printed: "+err.Error())
	}
}

// PrintError writes an error, with the fields that it names spelt as flags.
func PrintError(w io.Writer, err error) {
	render.Message(w, render.Failure, "error", field.Spell(err, field.Name.Flag))
}

// AddFlags adds a flag for each field that is not given by position.
func AddFlags(flags *pflag.FlagSet, fields command.Fields) {
	for _, f := range fields {
		if f.IsArgument() {
			continue
		}
		flag := flags.VarPF(flagValue{f}, string(f.Name), f.Short, f.Help)
		if f.IsSwitch() {
			flag.NoOptDefVal = "true"
		}
	}
}

// A flagValue makes a field a [pflag.Value].
type flagValue struct{ *command.Field }

func (v flagValue) Type() string { return cmp.Or(v.Placeholder, "bool") }
