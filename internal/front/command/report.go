package command

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/graft/graft"
	"github.com/graft/graft/corpora/format"
	"github.com/graft/graft/internal/front/render"
)

// A Report is what a command has to say. Its result is tables, or else Text.
type Report struct {
	// EachTable, unless it is nil, computes each table and visits it, until the first error.
	// A query's table is a view of its rows, which can be read until the report is closed.
	EachTable func(visit func(Table) error) error
	// Text is whole lines, ready to print.
	Text string
	// Destination is where the request wants the result.
	Destination Destination
	// Notes are remarks that are no part of the result.
	Notes []string
	// Profile, if set, returns what each rule has cost so far.
	Profile func() render.Table

	session *graft.Session
}

// A Table is one table of a report.
type Table struct {
	Cells   render.Table
	Heading string
	// Query is what the table answers, and Rows is the answer. Both are nil in other tables.
	Query *graft.Query
	Rows  *graft.Rows
	// Hints are the likely slips in its query that no earlier table has told of.
	Hints []string
	// Took is the time of its query, if that is the report's only one and has columns.
	Took time.Duration
}

// IsVerdict reports whether the table answers a yes-or-no question. Its one cell is then true or false.
func (t Table) IsVerdict() bool { return t.Rows != nil && len(t.Rows.Columns()) == 0 }

// A Destination is a place and a format for a result.
type Destination struct {
	// Path is empty for standard output.
	Path   string
	Format render.Format
	Screen render.Screen
	// Inputs are the files that the command read, which Path must not replace.
	Inputs []string
}

// HoldsStore reports whether writers must wait for the report to be closed.
func (r *Report) HoldsStore() bool { return r.session != nil }

// Close releases the store. It may be called more than once.
func (r *Report) Close() error {
	if !r.HoldsStore() {
		return nil
	}
	return r.session.Close()
}

// A call is one run of a request: what it is given, and the report that it fills in.
type call struct {
	Env
	Report
	// store is the one at [Env.Store], which may not exist yet.
	store *graft.DB
	// given has the texts that the request's fields were set to.
	given []string
	// lines has what addLines was given. Text shares its bytes.
	lines strings.Builder
}

// db returns what the call works on.
func (c *call) db() *graft.DB { return c.inPlaceOf(c.store) }

// warnIfFleeting warns that a change to the samples will be lost. They are held in memory,
// so only a shell, which runs further commands in the same process, can make use of it.
func (c *call) warnIfFleeting() {
	if c.UseSamples && c.Shell == nil {
		c.warn("a change to the samples lasts only until this command ends; the REPL keeps it for later commands")
	}
}

func (c *call) warn(messages ...string) {
	for _, message := range messages {
		if c.Warn != nil {
			c.Warn(message)
		}
	}
}

func (c *call) notef(format string, args ...any) {
	c.Notes = append(c.Notes, fmt.Sprintf(format, args...))
}

// addLines adds text that may quote a corpus to the result, and ends its last line.
func (c *call) addLines(text string) {
	c.lines.WriteString(render.HarmlessLines(strings.TrimSuffix(text, "\n")))
	c.lines.WriteByte('\n')
	c.Text = c.lines.String()
}

// setTables makes finished tables the result.
func (c *call) setTables(tables ...Table) {
	c.EachTable = func(visit func(Table) error) error {
		for _, t := range tables {
			if err := visit(t); err != nil {
				return err
			}
		}
		return nil
	}
}

// Output is the field of a request that names a file for its result.
type Output struct {
	Path string `name:"output" short:"o" value:"FILE" file:"write" help:"write to this FILE"`
}

// TableOutput has the fields of a request whose result is tables.
type TableOutput struct {
	Output
	Format render.Format `name:"format" short:"f" value:"FORMAT" help:"%s (default: by the extension of the output, table on a terminal, tsv elsewhere)"`
	Rows   uint64        `name:"rows" value:"N" help:"show at most N rows of a table on a terminal, or all for 0"`
}

var defaultTableOutput = TableOutput{Rows: render.DefaultRows}

// destination settles the format that applies, and the screen that will show it.
func (o TableOutput) destination(env Env, inputs ...string) Destination {
	d := Destination{Path: o.Path, Format: o.Format, Inputs: inputs}
	if o.Path == "" && env.Shell != nil {
		d.Format = cmp.Or(d.Format, env.Shell.Format)
	}
	if o.Path == "" && env.Screen.IsTerminal() {
		d.Format = cmp.Or(d.Format, render.Aligned)
		d.Screen = env.Screen
		d.Screen.Rows = int(min(o.Rows, math.MaxInt32))
	}
	d.Format = cmp.Or(d.Format, render.FormatOf(o.Path))
	return d
}

// RecordOutput has the fields of a request that writes the records of a corpus.
type RecordOutput struct {
	Output
	Format layoutName `name:"format" short:"f" value:"FORMAT" help:"%s (default: by the extension of the output, else tsv)"`
}

type layoutName string

func (layoutName) Choices() []string { return format.LayoutNames(true) }

func (RecordOutput) writesRecords() {}

// WritesRecords reports whether the request has a [RecordOutput].
func (f *Form) WritesRecords() bool {
	_, ok := f.Request.(interface{ writesRecords() })
	return ok
}
