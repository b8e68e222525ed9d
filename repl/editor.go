package repl

import (
	"cmp"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/chzyer/readline"

	"github.com/graft/graft/internal/front/render"
)

// readline edits one line, and takes every tab as a request to complete. So the
// line breaks of a recalled entry and the tabs of a pasted one stand in it as
// these signs. Joining the lines with spaces would let a comment swallow the rest.
const (
	breakSign = "↵"
	tabSign   = "⇥"
)

// An editor reads lines from a terminal.
type editor struct {
	line    *readline.Instance
	history *history
	mode    *terminalMode
}

func newEditor(keys *os.File, screen io.Writer, completer readline.AutoCompleter) (*editor, error) {
	mode := &terminalMode{keys: keys, screen: screen}
	deletion := new(forwardDeletion)
	line, err := readline.NewEx(&readline.Config{
		Stdin:                  io.NopCloser(&keyReader{keys: keys}),
		Stdout:                 screen,
		AutoComplete:           completer,
		HistoryLimit:           historyLength + 1,
		DisableAutoSaveHistory: true,
		HistorySearchFold:      true,
		EOFPrompt:              "\n",
		FuncFilterInputRune:    deletion.filter,
		Listener:               deletion,
		FuncMakeRaw:            mode.enterRaw,
		FuncExitRaw:            mode.leaveRaw,
		FuncIsTerminal:         func() bool { return true },
		FuncGetWidth:           func() int { return cmp.Or(render.ScreenOf(screen).Width, 80) },
	})
	if err != nil {
		return nil, err
	}
	return &editor{line: line, mode: mode, history: &history{path: historyPath()}}, nil
}

// errAbandoned is Ctrl-C at the prompt.
var errAbandoned = errors.New("abandoned")

// readLine returns the next line, which is several if it was recalled from history.
func (e *editor) readLine(prompt string) (string, error) {
	// SaveHistory ignores its argument once a line has been recalled, so start afresh.
	e.line.ResetHistory()
	for _, entry := range e.history.entries {
		_ = e.line.SaveHistory(entry) // it has no file to fail on
	}
	e.line.SetPrompt(prompt)
	line, err := e.line.Readline()
	if errors.Is(err, readline.ErrInterrupt) {
		return "", errAbandoned
	}
	return withoutSigns(line) + "\n", err
}

func withoutSigns(line string) string {
	return strings.NewReplacer(breakSign, "\n", tabSign, "\t").Replace(line)
}

func withSigns(entry string) string {
	return strings.NewReplacer("\n", breakSign, "\t", tabSign).Replace(entry)
}
