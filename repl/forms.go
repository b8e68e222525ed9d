package repl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/front/command"
	"github.com/graft/graft/internal/front/console"
	"github.com/graft/graft/internal/front/render"
)

// A form is a request for one of graft's commands, with the console that it will run on.
type form struct {
	*command.Form
	console console.Console
	// all has the fields of the request and then those of the console.
	all command.Fields
}

// Inherit takes as the shell's first settings those of the fields that were given.
func (s *Shell) Inherit(fields command.Fields) {
	s.settings = settings{}
	s.Timeout = 0
	for _, f := range fields {
		if commandNamed(string(f.Name)).argument == flagValue && f.Given != nil {
			s.settings[f.Name] = f.Given
			if f.Name == "in" {
				s.settings[f.Name] = strings.FieldsFunc(strings.Join(f.Given, ","), func(r rune) bool { return r == ',' })
			}
		}
	}
}

// settings have the texts of the defaults that the user has given to fields, in every command that has them.
type settings map[field.Name][]string

// blankForm returns a form that has the command's own defaults.
func (s *Shell) blankForm(name string) *form {
	f := &form{Form: command.Named(name).New(), console: s.Console}
	f.console.Stdin = noInput{}
	f.all = slices.Concat(f.Fields, command.FieldsOf(&f.console.Settings))
	return f
}

// newForm returns a form that has the shell's rules, once they are complete, and the given defaults.
func (s *Shell) newForm(name string, defaults settings) (*form, error) {
	if err := s.settle(); err != nil {
		return nil, err
	}
	f := s.blankForm(name)
	f.console.Shell = &command.Shell{Rules: s.book.text()}
	for name, texts := range defaults {
		target := f.all.Lookup(name)
		if name == "format" {
			// The setting is only for tables on the screen: export and -o table.csv keep their formats.
			// So the shell holds it, and a spare form checks its spelling.
			f.console.Shell.Format = render.Format(texts[0])
			target = s.blankForm("query").Lookup(name)
		}
		if target == nil {
			continue
		}
		for _, text := range texts {
			if err := target.Set(text); err != nil {
				return nil, fmt.Errorf("%q will not do for .%s: %w", text, string(name), err)
			}
		}
		target.Given = nil // so that a list given to the command replaces this one
	}
	return f, nil
}

// noInput is standard input for a command in the shell.
type noInput struct{}

func (noInput) Read([]byte) (int, error) {
	return 0, errors.New("the REPL has standard input; name a file")
}

// flags returns the form's fields as they are typed after a command.
func (f *form) flags() *pflag.FlagSet {
	flags := pflag.NewFlagSet(f.Name(), pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	console.AddFlags(flags, f.all)
	return flags
}

// run carries out a command, with the words that the user typed after it and then any further arguments.
func (s *Shell) run(ctx context.Context, name string, typed []string, arguments ...string) error {
	f, err := s.newForm(name, s.settings)
	if err != nil {
		return err
	}
	flags := f.flags()
	if err := flags.Parse(typed); errors.Is(err, pflag.ErrHelp) {
		return s.help(ctx, name)
	} else if err != nil {
		return fmt.Errorf("%w; see .help %s", err, name)
	}
	s.noticeStore()
	defer s.noticeStore()
	err = f.SetArguments(append(flags.Args(), arguments...)...)
	if err == nil {
		err = f.console.Run(ctx, f.Form)
	}
	if _, ok := errors.AsType[*command.UsageError](err); ok {
		return fmt.Errorf("%v; see .help %s", field.Spell(err, field.Name.Flag), f.Name())
	}
	return err
}

// asking returns a command of the shell that puts its goal to one of graft's, with some flags.
func asking(name string, flags ...string) func(*Shell, context.Context, string) error {
	return func(s *Shell, ctx context.Context, goal string) error { return s.run(ctx, name, flags, goal) }
}

// check reports whether queries could run with some settings. It opens a query's report, and reads no table.
func (s *Shell) check(ctx context.Context, defaults settings) error {
	f, err := s.newForm("query", defaults)
	if err == nil {
		err = f.SetArguments("1 = 1")
	}
	if err != nil {
		return err
	}
	report, err := f.Run(ctx, f.console.Env())
	return cmp.Or(err, report.Close())
}

// complete returns what the last of the words after a command may become.
func (f *form) complete(ctx context.Context, words []string) (candidates []string) {
	last := len(words) - 1
	typed := words[last]
	flags := f.flags()
	if strings.HasPrefix(typed, "-") {
		flags.VisitAll(func(flag *pflag.Flag) { candidates = append(candidates, "--"+flag.Name) })
		return candidates
	}
	err := flags.Parse(slices.DeleteFunc(slices.Clone(words[:last]), func(word string) bool { return word == "" }))
	if open, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return f.completeField(ctx, f.all.Lookup(field.Name(open.GetFlag().Name)), typed)
	}
	return f.completeField(ctx, f.Argument(flags.NArg()), typed)
}

func (f *form) completeField(ctx context.Context, target *command.Field, typed string) []string {
	if target == nil {
		return nil
	}
	words := target.Complete(ctx, f.console.Env(), typed)
	if target.NamesFile() {
		words = append(words, paths(typed)...)
	}
	return words
}

// describe writes a command's help.
func (f *form) describe(out *render.Page) {
	out.Heading("." + f.Usage)
	out.Verbatim(cmp.Or(f.Help, f.Summary+".") + "\n")
	if f.Example != "" {
		out.Heading("Examples")
		out.Verbatim(strings.ReplaceAll("\n"+f.Example, "\ngraft ", "\n  .")[1:] + "\n")
	}
	out.Heading("Flags")
	out.Verbatim(f.flags().FlagUsages())
}
