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
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/front/command"
	"github.com/graft/graft/internal/front/render"
)

// A shellCommand is a word that may follow a dot. Only the shell's own commands have a run.
type shellCommand struct {
	Usage, Summary string
	group          string
	argument       argument
	run            func(s *Shell, ctx context.Context, rest string) error
}

func (c shellCommand) name() string { return strings.Fields(c.Usage)[0] }

// An argument is the kind of text that follows a command.
type argument int

const (
	nothing    argument = iota
	topic               // of help
	goal                // to the end of the line, with or without a full stop
	statements          // on any number of lines
	subjects            // of passages in the book
	filePath
	flagValue   // for the flag of query that has the command's name
	queryFlags  // as on the command line
	commandLine // the arguments and flags of the command of that name
)

// The groups of commands, in the order of help.
const (
	askingGroup    = "Asking"
	rulesGroup     = "Rules"
	directiveGroup = "Directives"
	settingGroup   = "Settings (with no value, each returns to its default)"
	sharedGroup    = "Commands, as on the command line"
)

// ownCommands returns those that the shell has and the command line does not, or that it spells differently.
func ownCommands() []shellCommand {
	setting := func(usage, summary string) shellCommand {
		return shellCommand{usage, summary, settingGroup, flagValue, func(s *Shell, ctx context.Context, value string) error {
			return s.set(ctx, field.Name(strings.Fields(usage)[0]), value)
		}}
	}
	return []shellCommand{
		{"help [TOPIC]", "Explain a command, predicate or rule file; also: language, builtins", askingGroup, topic, (*Shell).help},
		{"schema [NAME]", "List the relations, or explain one", askingGroup, topic, (*Shell).schema},
		{"why GOAL", "Show how a fact, or a goal's first answer, is derived", askingGroup, goal, asking("why")},
		{"whynot GOAL", "Show where each rule for it fails", askingGroup, goal, asking("whynot")},
		{"explain GOAL", "Show a query's plan", askingGroup, goal, asking("query", "--explain")},
		{"profile GOAL", "Run a query, and show the rows and time of each rule", askingGroup, goal, asking("query", "--profile")},
		{"again [FLAGS]", "Repeat the last query, as in .again -f bars or .again -o table.xlsx", askingGroup, queryFlags, (*Shell).again},
		{"quit", "Leave, as Ctrl-D does", askingGroup, nothing, func(*Shell, context.Context, string) error { return errQuit }},

		{"listing [NAME...]", "Print the session's rules", rulesGroup, subjects, (*Shell).listing},
		{"add CLAUSE", "Add a fact that would be taken for a query", rulesGroup, statements, (*Shell).addCommand},
		{"replace RULE", "Put a rule in place of all that its predicate has", rulesGroup, statements, (*Shell).replace},
		{"forget NAME...", "Remove a predicate's rules, or a .use", rulesGroup, subjects, (*Shell).forget},
		{"clear", "Remove all the session's rules", rulesGroup, nothing, (*Shell).clear},
		{"undo", "Take back the last change to the rules", rulesGroup, nothing, (*Shell).undo},
		{"edit [FILE]", "Edit the session's rules, or a file, in $EDITOR", rulesGroup, filePath, (*Shell).edit},
		{"save [FILE]", "Write the rules and the last query as a rule file", rulesGroup, filePath, (*Shell).save},
		{"open FILE", "Take a file's statements in place of the session's", rulesGroup, filePath, (*Shell).open},
		{"reload", "Read the opened or saved file again", rulesGroup, nothing, (*Shell).reload},

		setting("in [A,B]", "Let queries see only these corpora"),
		setting("format [FORMAT]", "Draw results as bars, concordance, markdown, latex, tsv, csv or jsonl"),
		setting("rows [N]", "Show at most N rows on screen, or all for 0"),
		setting("set [NAME=VALUE]", "Give a parameter a value"),
		setting("timeout [TIME]", "Give up on a command after, say, 30s"),
		setting("max-memory [SIZE]", "Stop a query that needs more than, say, 2GB"),
		setting("cores [N]", "Use at most N cores"),
		{"settings", "Show the settings that are not at their defaults", settingGroup, nothing, (*Shell).showSettings},
	}
}

// allCommands returns all that may follow a dot.
func allCommands() []shellCommand {
	all := append(ownCommands(), directives()...)
	for _, c := range command.All() {
		if !slices.ContainsFunc(all, func(own shellCommand) bool { return own.name() == c.Name() }) {
			all = append(all, shellCommand{c.Usage, c.Summary, sharedGroup, commandLine, nil})
		}
	}
	return all
}

// commandNamed returns the command of that name, or else the zero one, which has no group.
func commandNamed(name string) shellCommand {
	for _, c := range allCommands() {
		if c.name() == name {
			return c
		}
	}
	return shellCommand{}
}

func commandNames() (names []string) {
	for _, c := range allCommands() {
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
	c := commandNamed(name)
	if c.argument != goal && c.argument != statements {
		rest = withoutFullStop(rest)
	}
	required := strings.Contains(c.Usage, " ") && !strings.Contains(c.Usage, "[")
	switch {
	case c.group == sharedGroup:
		args, err := splitWords(rest)
		if err != nil {
			return err
		}
		return s.run(ctx, name, args)
	case c.run == nil:
		if near, ok := engine.Nearest(name, commandNames()); ok {
			return fmt.Errorf("unknown command .%s; did you mean .%s?", name, near)
		}
		return fmt.Errorf("unknown command .%s; .help lists the commands", name)
	case rest == "" && required, rest != "" && c.argument == nothing:
		return fmt.Errorf("expected .%s", c.Usage)
	}
	return c.run(s, ctx, rest)
}

// withoutFullStop drops the full stop that habit puts after a command's last word. A path such as .. keeps its own.
func withoutFullStop(line string) string {
	words, found := strings.CutSuffix(line, ".")
	last, _ := utf8.DecodeLastRuneInString(words)
	if found && (unicode.IsLetter(last) || unicode.IsDigit(last)) {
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

// set changes a field's default, if queries can run with the new one.
func (s *Shell) set(ctx context.Context, name field.Name, value string) error {
	if err := s.settle(); err != nil {
		return err
	}
	changed := settings{}
	maps.Copy(changed, s.settings)
	switch {
	case len(splitNames(value)) == 0:
		delete(s.settings, name)
		s.notef("%s is back at its default.", string(name))
		return nil
	case name == "set":
		changed[name] = append(slices.DeleteFunc(slices.Clone(changed[name]), func(old string) bool {
			return strings.Split(old, "=")[0] == strings.Split(value, "=")[0]
		}), value)
	case name == "in":
		changed[name] = splitNames(value)
	default:
		changed[name] = []string{value}
	}
	if err := s.check(ctx, changed); err != nil {
		return err
	}
	s.settings = changed
	return nil
}

func (s *Shell) showSettings(context.Context, string) error {
	if len(s.settings) == 0 {
		s.notef("Every setting is at its default.")
	}
	for _, name := range slices.Sorted(maps.Keys(s.settings)) {
		fmt.Fprintln(s.Stdout, render.Harmless("."+string(name)+" "+strings.Join(s.settings[name], ", ")))
	}
	return nil
}
