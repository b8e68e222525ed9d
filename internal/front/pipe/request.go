package pipe

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/front/command"
	"github.com/graft/graft/internal/front/console"
	"github.com/graft/graft/internal/front/render"
)

// A request asks for a command to be run or, if it names none, for the manual of them all.
type request struct {
	Command   string
	Arguments []string
	// Fields is an object for [command.Fields.SetJSON]. It may also set the [console.Settings].
	Fields json.RawMessage
	// Directory is where relative paths start.
	Directory string
	// Texts announces the files in memory that follow the request's line.
	Texts []struct {
		Name string
		Size uint
	}

	texts map[string][]byte
}

// A reply is a report, or else an error, or else the manual.
type reply struct {
	Error    *failure         `json:"error,omitempty"`
	Commands map[string]entry `json:"commands,omitempty"`
	Tables   []table          `json:"tables,omitempty"`
	// Records is the number of the buffer that has a corpus's records, as JSON Lines.
	Records *int `json:"records,omitempty"`
	// Printed is the number of the buffer that has any other result.
	Printed  int      `json:"printed"`
	Notes    []string `json:"notes,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	// Sizes announces the buffers that follow the reply's line.
	Sizes []int `json:"sizes,omitempty"`

	buffers [][]byte
}

// attach adds a buffer to the reply, and returns its number.
func (r *reply) attach(buffer []byte) int {
	r.buffers = append(r.buffers, buffer)
	return len(r.buffers) - 1
}

func (r *request) answer(ctx context.Context) *reply {
	if r.Command == "" {
		return &reply{Commands: manual()}
	}
	answer := new(reply)
	if err := r.run(ctx, answer); err != nil {
		return &reply{Error: failureOf(err), Warnings: answer.Warnings}
	}
	return answer
}

func (r *request) run(ctx context.Context, answer *reply) error {
	named := command.Named(r.Command)
	if named == nil {
		return fmt.Errorf("there is no command %q", r.Command)
	}
	form, settings := named.New(), new(console.Settings)
	if len(r.Arguments) > 0 {
		if err := form.SetArguments(r.Arguments...); err != nil {
			return err
		}
	}
	if err := cmp.Or(slices.Concat(form.Fields, command.FieldsOf(settings)).SetJSON(r.Fields), os.Chdir(r.Directory)); err != nil {
		return err
	}
	if settings.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, settings.Timeout)
		defer cancel()
	}
	err := r.fill(ctx, answer, form, *settings)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("timed out after %v", settings.Timeout)
	}
	return err
}

// fill runs a form, and copies all of its report into the reply, so that the store can be released.
func (r *request) fill(ctx context.Context, answer *reply, form *command.Form, settings console.Settings) (err error) {
	var printed, remarks bytes.Buffer
	wantsData := chooseData(form)
	report, err := form.Run(ctx, command.Env{
		Store: settings.Store, UseSamples: settings.UseSamples,
		Texts: r.texts, Stdin: strings.NewReader(""), Stdout: &printed, Spell: keyword,
		Warn: func(message string) { answer.Warnings = append(answer.Warnings, message) },
	})
	defer func() { err = cmp.Or(err, report.Close()) }()
	if err != nil {
		return err
	}
	answer.Notes = report.Notes
	switch {
	case wantsData && report.EachTable != nil:
		err = answer.addTables(ctx, report)
	case wantsData && form.WritesRecords():
		answer.Records = new(answer.attach(printed.Bytes()))
		printed = bytes.Buffer{}
	default:
		err = (&console.Console{Stdout: &printed, Stderr: &remarks, Settings: settings}).Print(ctx, report)
		answer.Notes = strings.Split(strings.TrimSuffix(remarks.String(), "\n"), "\n")
	}
	answer.Printed = answer.attach(printed.Bytes())
	return err
}

// chooseData reports whether a form leaves both the file and the format of its result open.
// If so, it chooses the format that loses least: JSON Lines for records, and HTML for pictures.
func chooseData(form *command.Form) bool {
	output, format := form.Lookup("output"), form.Lookup("format")
	if format == nil || format.Given != nil || output != nil && output.Given != nil {
		return false
	}
	return format.Set(string(render.JSONLines)) == nil || format.Set(string(render.HTML)) == nil
}

// A failure is an error with the parts that a program may want.
type failure struct {
	Message string `json:"message"`
	IsUsage bool   `json:"usage"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Remedy  string `json:"remedy,omitempty"`
}

func failureOf(err error) *failure {
	f := &failure{Message: render.HarmlessLines(field.Spell(err, keyword))}
	_, f.IsUsage = errors.AsType[*command.UsageError](err)
	mistake, ok := errors.AsType[*graft.Error](err)
	if !ok {
		return f
	}
	if mistake.Source != nil {
		before := mistake.Source.Text[:mistake.Offset]
		f.File, f.Line = mistake.Source.Name, mistake.Line()
		f.Column = 1 + len([]rune(before[strings.LastIndexByte(before, '\n')+1:]))
	}
	f.Remedy = mistake.Remedy
	if mistake.Advice() != nil {
		f.Remedy = field.Spell(mistake.Advice(), keyword)
	}
	return f
}
