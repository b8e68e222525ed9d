// Package repl is graft's interactive shell.
//
// The shell keeps a book of rules and a few settings, and nothing else: it
// holds no store open. It answers a query, and runs a command such as .load, by
// filling in a request of package command, as the command line does.
package repl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/front/command"
	"github.com/graft/graft/internal/front/console"
	"github.com/graft/graft/internal/front/render"
)

// Session is the name of the shell's own rules, wherever a rule file is named.
const Session = command.Session

// The prompts for a new entry and for its further lines.
const (
	Prompt       = "graft> "
	Continuation = "  ...> "
)

// A Shell reads rules, queries and commands.
type Shell struct {
	console.Console
	// Uses are the rule files to start with.
	Uses []string

	settings settings
	// seen is the path of the store that the user expects to query, or "" for the samples.
	seen        string
	interactive bool
	book        book
	// comment is the comment lines that wait for the rule they describe.
	comment  string
	lastGoal string
}

var errQuit = errors.New("quit")

// Run reads until the input ends. Input that is not a terminal is a script, which stops at its first failure.
func (s *Shell) Run(ctx context.Context) error {
	s.interactive = isTerminal(s.Stdin)
	if !s.UseSamples {
		s.seen = s.Store
	}
	empty, err := graft.Compile()
	if err != nil {
		return err
	}
	s.book = book{program: empty, warn: s.warn}
	s.Shell = new(command.Shell)
	for _, name := range s.Uses {
		if err := s.enter(ctx, useDirective(name)); err != nil {
			return err
		}
	}
	if err := s.settle(); err != nil {
		return err
	}
	if len(s.settings) > 0 {
		if err := s.check(ctx, s.settings); err != nil {
			return err
		}
	}
	if s.interactive {
		return s.converse(ctx)
	}
	return s.runScript(ctx)
}

func isTerminal(r io.Reader) bool {
	file, ok := r.(*os.File)
	return ok && render.ScreenOf(file).IsTerminal()
}

func (s *Shell) converse(ctx context.Context) error {
	// Ctrl-C between the prompt and a query must not end the session.
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)

	screen := s.Stdout
	if !render.ScreenOf(screen).IsTerminal() {
		screen = s.Stderr
	}
	completer := &completer{shell: s, ctx: ctx}
	editor, err := newEditor(s.Stdin.(*os.File), screen, completer)
	if err != nil {
		return err
	}
	s.warnOfHistory(editor.history.load())
	s.greet(ctx, screen)
	for {
		entry, err := readEntry(func(sofar string) (string, error) {
			completer.earlier = sofar
			return s.ask(editor, sofar)
		})
		s.warnOfHistory(editor.history.add(entry))
		switch {
		case errors.Is(err, errAbandoned):
			s.comment = ""
			continue
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		if err := s.enter(ctx, entry); errors.Is(err, errQuit) {
			return nil
		} else if err != nil {
			console.PrintError(s.Stderr, err)
		}
	}
}

// ask reads the next line of an entry from the terminal.
func (s *Shell) ask(editor *editor, sofar string) (string, error) {
	if sofar == "" {
		return editor.readLine(Prompt)
	}
	if strings.HasSuffix(sofar, "\n\n") {
		s.notef("End the statement with a full stop, or drop it with Ctrl-C. A command starts with a dot.")
	} else if words := strings.Fields(sofar); strings.Count(sofar, "\n") == 1 && len(words) > 0 && slices.Contains(commandNames(), words[0]) {
		s.notef("For the command, press Ctrl-C and start with a dot: .%s", words[0])
	}
	return editor.readLine(Continuation)
}

func (s *Shell) greet(ctx context.Context, screen io.Writer) {
	db, corpora, err := s.Env().Corpora(ctx)
	if err != nil {
		s.warn(field.Spell(err, field.Name.Flag))
		return
	}
	var names []string
	for _, c := range corpora {
		names = append(names, fmt.Sprintf("%s (%s)", c.Name, render.Count(c.Documents, "document")))
	}
	const most = 4
	if len(names) > most {
		names = append(names[:most-1], fmt.Sprintf("and %d more", len(names)-most+1))
	}
	s.seen = db.Path()
	where := cmp.Or(s.seen, "No store is open, so these are the embedded samples")
	fmt.Fprintln(screen, render.Harmless(where+": "+cmp.Or(strings.Join(names, ", "), "no corpora")))
	fmt.Fprintln(screen, "End a query with a full stop. Try .help, .schema or Tab; Ctrl-D leaves.")
}

// noticeStore says so when the store comes or goes, since the samples then go or come.
func (s *Shell) noticeStore() {
	db, err := s.Env().DB()
	if err != nil || db.Path() == s.seen {
		return
	}
	s.seen = db.Path()
	if s.seen == "" {
		s.warn("no store is open, so queries see the embedded samples")
	} else {
		s.notef("Queries now see %s in place of the samples.", s.seen)
	}
}

// notef tells a person, but not a script, what has been done.
func (s *Shell) notef(format string, args ...any) {
	if s.interactive {
		fmt.Fprintln(s.Stderr, render.ScreenOf(s.Stderr).Paint(render.Faint, render.Harmless(fmt.Sprintf(format, args...))))
	}
}

func (s *Shell) warn(message string) { s.Env().Warn(message) }

// warnOfHistory tells of an error, if there is one, with the file that keeps the history.
func (s *Shell) warnOfHistory(err error) {
	if err != nil {
		s.warn("history is not kept: " + err.Error())
	}
}
