// Package command has what graft can be asked to do, in a form that any front end can call.
//
// A command's request is a plain struct, whose tags describe its fields. A front end
// gets a [Form] from [Command.New], sets the fields that its user gave, runs it in an
// [Env], and shows the [Report]. Nothing here knows of flags, prints or exits.
package command

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/front/render"
)

// All returns the commands, in the order in which help lists them.
func All() []*Command {
	return []*Command{
		&loadCommand,
		&listCommand,
		&dropCommand,
		&checkCommand,
		&queryCommand,
		&runCommand,
		&whyCommand,
		&whyNotCommand,
		&rulesCommand,
		&augmentCommand,
		&rewriteCommand,
		&scoreCommand,
		&splitCommand,
		&pickCommand,
		&exportCommand,
		&induceCommand,
		&showCommand,
	}
}

// Named returns the command of that name, or nil.
func Named(name string) *Command {
	all := All()
	if i := slices.IndexFunc(all, func(c *Command) bool { return c.Name() == name }); i >= 0 {
		return all[i]
	}
	return nil
}

// A Command is one thing that graft does, with its help.
type Command struct {
	// Usage is the command's name followed by its arguments.
	Usage, Summary, Help, Example string
	// Quick marks a command that does too little to gain from a tuned heap.
	Quick bool
	// defaults returns a request as it is before the user has set any field.
	defaults func() Request
}

// Name returns the word by which the command is called.
func (c *Command) Name() string { return strings.Fields(c.Usage)[0] }

// A Request is a pointer to a struct with the tags that [Field] describes.
type Request interface {
	run(context.Context, *call) error
}

// A Form is a request that is being filled in.
type Form struct {
	*Command
	Fields
	Request Request
}

// New returns a form whose fields have their defaults.
func (c *Command) New() *Form {
	request := c.defaults()
	return &Form{c, FieldsOf(request), request}
}

// Argument returns the field that the word at a position sets, or nil if there is none.
func (f *Form) Argument(position int) *Field {
	for _, argument := range f.Fields {
		if argument.IsArgument() {
			if position == 0 || argument.isList() {
				return argument
			}
			position--
		}
	}
	return nil
}

// SetArguments sets the fields that are given by position.
func (f *Form) SetArguments(words ...string) error {
	next := f.Argument(len(words))
	last := f.Argument(len(words) - 1)
	tooMany := len(words) > 0 && last == nil
	tooFew := next != nil && next.isRequired() && next != last
	if tooMany || tooFew {
		return usagef("expected %s, but got %s", f.Usage, render.Count(len(words), "argument"))
	}
	for i, word := range words {
		if err := f.Argument(i).Set(word); err != nil {
			return &UsageError{err}
		}
	}
	return nil
}

// Run carries out the request. Even after a failure there is a report, which the caller must close.
func (f *Form) Run(ctx context.Context, env Env) (*Report, error) {
	store, err := graft.Open(env.Store)
	c := &call{Env: env, store: store}
	if err := cmp.Or(f.Check(), f.checkExtension(), err); err != nil {
		return &c.Report, err
	}
	for _, each := range f.Fields {
		c.given = append(c.given, each.Given...)
	}
	return &c.Report, f.Request.run(ctx, c)
}

// checkExtension refuses an output that names a kind of file which the command cannot write,
// since its default format under that name would be a file that nothing opens.
func (f *Form) checkExtension() error {
	output, format := f.Lookup("output"), f.Lookup("format")
	if output == nil || format == nil || format.Given != nil {
		return nil
	}
	kind := extensionOf(output.String())
	if slices.Contains(strings.Fields("doc docx html jpg ods odt parquet pdf png svg xls xlsx"), kind) && !slices.Contains(format.Choices, kind) {
		return usagef("%s cannot write .%s files: its formats are %s", f.Name(), kind, strings.Join(format.Choices, ", "))
	}
	return nil
}

func extensionOf(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
}

// A UsageError is a mistake in the request itself, rather than a failure to carry it out.
type UsageError struct{ Err error }

func (e *UsageError) Error() string { return e.Err.Error() }
func (e *UsageError) Unwrap() error { return e.Err }

func usagef(format string, args ...any) error { return &UsageError{field.Errorf(format, args...)} }
