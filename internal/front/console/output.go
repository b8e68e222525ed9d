package console

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/graft/graft/internal/base/outfile"
	"github.com/graft/graft/internal/front/command"
	"github.com/graft/graft/internal/front/render"
)

// Print writes a report, and closes it. An open report locks the store, so its output
// is spooled: a pager left open on a query's rows must not block a load.
func (c *Console) Print(ctx context.Context, report *command.Report) (err error) {
	if report.HoldsStore() {
		drain := c.spoolOutput()
		defer func() { err = cmp.Or(err, report.Close(), drain(ctx)) }()
	}
	switch {
	case report.EachTable != nil:
		err = c.printTables(ctx, report)
	case report.Text != "" || report.Destination.Path != "":
		// The work is already done, so a late Ctrl-C does not cut its report short.
		err = c.writeTo(context.WithoutCancel(ctx), report, func(w io.Writer) error {
			_, err := io.WriteString(w, report.Text)
			return err
		})
	}
	// The profile is printed even after an error, since a query that timed out is the one that needs it.
	if report.Profile != nil {
		err = errors.Join(err, render.NewWriter(c.Stderr, render.Aligned, render.ScreenOf(c.Stderr)).Write("", report.Profile()))
	}
	for _, note := range report.Notes {
		fmt.Fprintln(c.Stderr, render.HarmlessLines(note))
	}
	return err
}

// printTables writes all of a report's tables as one document.
func (c *Console) printTables(ctx context.Context, report *command.Report) error {
	to := report.Destination
	if to.Format == render.XLSX && to.Screen.IsTerminal() {
		return &command.UsageError{Err: errors.New("a spreadsheet cannot be shown on a terminal: add -o FILE.xlsx")}
	}
	var last command.Table
	err := c.writeTo(ctx, report, func(out io.Writer) error {
		w := render.NewWriter(out, to.Format, to.Screen)
		err := report.EachTable(func(table command.Table) error {
			if err := w.Write(table.Heading, table.Cells); err != nil {
				return err
			}
			for _, hint := range table.Hints {
				render.Message(c.Stderr, render.Notice, "hint", hint)
			}
			last = table
			return nil
		})
		if err != nil {
			return err
		}
		return w.Close()
	})
	if err == nil && last.Took > 0 {
		c.printTally(last, to)
	}
	return err
}

// printTally tells someone who watches how many rows there were, and how long they took.
func (c *Console) printTally(table command.Table, to command.Destination) {
	screen := render.ScreenOf(c.Stderr)
	if !screen.IsTerminal() || !to.Screen.IsTerminal() && to.Path == "" {
		return
	}
	took := fmt.Sprintf("%.1f s", table.Took.Seconds())
	if table.Took < time.Second {
		took = fmt.Sprintf("%d ms", max(table.Took.Milliseconds(), 1))
	}
	tally := render.Count(table.Cells.Len(), "row") + " in " + took
	if to.Path != "" {
		tally += ", written to " + render.Harmless(to.Path)
	}
	fmt.Fprintln(c.Stderr, screen.Paint(render.Faint, tally))
}

// writeTo calls write with stdout if the report's destination has no path, and otherwise
// with a file that appears whole or not at all, and is neither the store nor an input.
func (c *Console) writeTo(ctx context.Context, report *command.Report, write func(io.Writer) error) error {
	to := report.Destination
	if to.Path == "" {
		return write(cancellable(ctx, c.Stdout))
	}
	return outfile.Write(to.Path, append([]string{c.Store}, to.Inputs...), func(w io.Writer) error {
		if info, err := os.Stat(to.Path); err != nil || info.Mode().IsRegular() || !report.HoldsStore() {
			return write(cancellable(ctx, w))
		}
		// The path is a pipe or a device, so release the store before waiting for its reader.
		s := &spool{to: w, patience: spoolPatience}
		return cmp.Or(write(cancellable(ctx, s)), report.Close(), s.drain(ctx))
	})
}

// cancellable returns a writer that fails once ctx is done.
func cancellable(ctx context.Context, w io.Writer) io.Writer {
	return render.Gate{To: w, Check: func(int) error { return ctx.Err() }}
}
