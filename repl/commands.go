package repl

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/repl/render"
)

// A command is one that the shell has and the command line does not, or that it spells differently.
type command struct {
	Command
	group    string
	argument argument
	run      func(s *Shell, ctx context.Context, rest string) error
}

// An argument is the kind of text that follows a command.
type argument int

const (
	nothing    argument = iota
	topic               // of help
	goal                // to the end of the line, with or without a full stop
	statements          // on any number of lines
	subjects            // of passages in the book
	filePath
	flagValue  // for the flag of query that has the command's name
	queryFlags // as on the command line
)

// The groups of commands, in the order of help.
const (
	asking   = "Asking"
	ruling   = "Rules"
	settings = "Settings (with no value, each returns to its default)"
)

func commands() []command {
	ask := func(args ...string) func(*Shell, context.Context, string) error {
		return func(s *Shell, ctx context.Context, goal string) error {
			return s.run(ctx, append(args, "--", goal)...)
		}
	}
	setting := func(usage, summary string) command {
		c := Command{usage, summary}
		return command{c, settings, flagValue, func(s *Shell, ctx context.Context, value string) error {
			return s.set(ctx, c.name(), value)
		}}
	}
	return []command{
		{Command{"help [TOPIC]", "Explain a command, predicate or rule file; also: language, builtins"}, asking, topic, (*Shell).help},
		{Command{"schema [NAME]", "List the relations, or explain one"}, asking, topic, (*Shell).schema},
		{Command{"why GOAL", "Show how a fact, or a goal's first answer, is derived"}, asking, goal, ask("why")},
		{Command{"whynot GOAL", "Show where each rule for it fails"}, asking, goal, ask("whynot")},
		{Command{"explain GOAL", "Show a query's plan"}, asking, goal, ask("query", "--explain")},
		{Command{"profile GOAL", "Run a query, and show the rows and time of each rule"}, asking, goal, ask("query", "--profile")},
		{Command{"again [FLAGS]", "Repeat the last query, as in .again -f bars or .again -o table.xlsx"}, asking, queryFlags, (*Shell).again},
		{Command{"quit", "Leave, as Ctrl-D does"}, asking, nothing, func(*Shell, context.Context, string) error { return errQuit }},

		{Command{"listing [NAME...]", "Print the session's rules"}, ruling, subjects, (*Shell).listing},
		{Command{"add CLAUSE", "Add a fact that would be taken for a query"}, ruling, statements, (*Shell).addCommand},
		{Command{"replace RULE", "Put a rule in place of all that its predicate has"}, ruling, statements, (*Shell).replace},
		{Command{"forget NAME...", "Remove a predicate's rules, or a .use"}, ruling, subjects, (*Shell).forget},
		{Command{"clear", "Remove all the session's rules"}, ruling, nothing, (*Shell).clear},
		{Command{"undo", "Take back the last change to the rules"}, ruling, nothing, (*Shell).undo},
		{Command{"edit [FILE]", "Edit the session's rules, or a file, in $EDITOR"}, ruling, filePath, (*Shell).edit},
		{Command{"save [FILE]", "Write the rules and the last query as a rule file"}, ruling, filePath, (*Shell).save},
		{Command{"open FILE", "Take a file's statements in place of the session's"}, ruling, filePath, (*Shell).open},
		{Command{"reload", "Read the opened or saved file again"}, ruling, nothing, (*Shell).reload},

		setting("in [A,B]", "Let queries see only these corpora"),
		setting("format [FORMAT]", "Draw results as bars, concordance, markdown, latex, tsv, csv or jsonl"),
		setting("rows [N]", "Show at most N rows on screen, or all for 0"),
		setting("set [NAME=VALUE]", "Give a parameter a value"),
		setting("timeout [TIME]", "Give up on a command after, say, 30s"),
		setting("max-memory [SIZE]", "Stop a query that needs more than, say, 2GB"),
		setting("cores [N]", "Use at most N cores"),
		{Command{"settings", "Show the settings that are not at their defaults"}, settings, nothing, (*Shell).showSettings},
	}
}

func commandNamed(name string) *command {
	all := commands()
	if i := slices.IndexFunc(all, func(c command) bool { return c.name() == name }); i >= 0 {
		return &all[i]
	}
	return nil
}

// hostCommands returns the command line's commands, less those that the shell has in its own way.
func (s *Shell) hostCommands() []Command {
	return slices.DeleteFunc(s.Host.Commands(), func(c Command) bool { return commandNamed(c.name()) != nil })
}

func (s *Shell) isHostCommand(name string) bool {
	return slices.ContainsFunc(s.hostCommands(), func(c Command) bool { return c.name() == name })
}

// commandNames returns all that may follow a dot.
func (s *Shell) commandNames() []string {
	var names []string
	for _, c := range commands() {
		names = append(names, c.name())
	}
	for _, c := range append(directives(), s.hostCommands()...) {
		names = append(names, c.name())
	}
	return names
}

func (s *Shell) command(ctx context.Context, name, rest string) error {
	if name == "exit" {
		name = "quit"
	}
	if !s.interactive {
		if err := s.settle(); err != nil {
			return err
		}
	}
	if c := commandNamed(name); c != nil {
		required := strings.Contains(c.Usage, " ") && !strings.Contains(c.Usage, "[")
		if rest == "" && required || rest != "" && c.argument == nothing {
			return fmt.Errorf("expected .%s", c.Usage)
		}
		if c.argument != goal && c.argument != statements {
			rest = withoutFullStop(rest)
		}
		return c.run(s, ctx, rest)
	}
	if !s.isHostCommand(name) {
		if near, ok := engine.Nearest(name, s.commandNames()); ok {
			return fmt.Errorf("unknown command .%s; did you mean .%s?", name, near)
		}
		return fmt.Errorf("unknown command .%s; .help lists the commands", name)
	}
	args, err := splitWords(withoutFullStop(rest))
	if err != nil {
		return err
	}
	return s.run(ctx, append([]string{name}, args...)...)
}

// withoutFullStop drops the full stop that habit puts after a command's last word. A path such as .. keeps its own.
func withoutFullStop(line string) string {
	words, found := strings.CutSuffix(line, ".")
	if last, _ := utf8.DecodeLastRuneInString(words); found && (unicode.IsLetter(last) || unicode.IsDigit(last)) {
		return words
	}
	return line
}

func (s *Shell) again(ctx context.Context, rest string) error {
	if s.lastGoal == "" {
		return errors.New("there has been no query yet")
	}
	flags, err := splitWords(rest)
	if err != nil {
		return err
	}
	if len(flags) > 0 && !strings.HasPrefix(flags[0], "-") {
		return errors.New(".again takes flags: -f FORMAT to draw the result, or -o FILE to write it")
	}
	return s.query(ctx, s.lastGoal, flags...)
}

// set changes a flag's default, if queries can run with the new one.
func (s *Shell) set(ctx context.Context, flag, value string) error {
	if err := s.settle(); err != nil {
		return err
	}
	state := State{Rules: s.book.text(), Flags: map[string][]string{}}
	maps.Copy(state.Flags, s.Flags)
	switch {
	case value == "":
		delete(s.Flags, flag)
		s.notef("%s is back at its default.", flag)
		return nil
	case flag == "set":
		state.Flags[flag] = append(slices.DeleteFunc(slices.Clone(s.Flags[flag]), func(old string) bool {
			return strings.Split(old, "=")[0] == strings.Split(value, "=")[0]
		}), value)
	case flag == "in":
		state.Flags[flag] = splitNames(value)
	default:
		state.Flags[flag] = []string{value}
	}
	if err := s.Host.Check(ctx, state); err != nil {
		return err
	}
	s.Flags = state.Flags
	return nil
}

func (s *Shell) showSettings(context.Context, string) error {
	if len(s.Flags) == 0 {
		s.notef("Every setting is at its default.")
	}
	for _, flag := range slices.Sorted(maps.Keys(s.Flags)) {
		fmt.Fprintln(s.Stdout, render.Harmless("."+flag+" "+strings.Join(s.Flags[flag], ", ")))
	}
	return nil
}
