package repl

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/chzyer/readline"

	"github.com/graft/graft/repl/render"
)

// readline edits one line, and takes every tab as a request to complete. So the
// line breaks of a recalled entry and the tabs of a pasted one stand in it as
// these signs. Joining the lines with spaces would let a comment swallow the rest.
const (
	breakSign = "↵"
	tabSign   = "⇥"
)

// Between pasteOn and pasteOff, a terminal puts pasted text between pasteStart and pasteEnd.
const (
	pasteOn    = "\x1b[?2004h"
	pasteOff   = "\x1b[?2004l"
	pasteStart = "\x1b[200~"
	pasteEnd   = "\x1b[201~"
)

// An editor reads lines from a terminal.
type editor struct {
	line    *readline.Instance
	screen  io.Writer
	history *history
}

func newEditor(keys io.Reader, screen io.Writer, completer readline.AutoCompleter) (*editor, error) {
	line, err := readline.NewEx(&readline.Config{
		Stdin:                  io.NopCloser(&pasteReader{keys: keys}),
		Stdout:                 screen,
		AutoComplete:           completer,
		HistoryLimit:           historyLength + 1,
		DisableAutoSaveHistory: true,
		HistorySearchFold:      true,
		EOFPrompt:              "\n",
		FuncIsTerminal:         func() bool { return true },
		FuncGetWidth:           func() int { return cmp.Or(render.ScreenOf(screen).Width, 80) },
	})
	if err != nil {
		return nil, err
	}
	return &editor{line: line, screen: screen, history: &history{path: historyPath()}}, nil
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
	if os.Getenv("TERM") != "dumb" {
		fmt.Fprint(e.screen, pasteOn)
		defer fmt.Fprint(e.screen, pasteOff)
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

// A pasteReader turns the tabs in pasted text into signs.
// It passes on the marks around a paste, which readline ignores.
type pasteReader struct {
	keys    io.Reader
	recent  []byte // the last few bytes read, since a mark may span two reads
	pasting bool
	ready   bytes.Buffer
}

func (r *pasteReader) Read(p []byte) (int, error) {
	if r.ready.Len() == 0 {
		n, err := r.keys.Read(p)
		if n == 0 {
			return 0, err
		}
		for _, c := range p[:n] {
			r.accept(c)
		}
	}
	return r.ready.Read(p)
}

func (r *pasteReader) accept(c byte) {
	r.recent = append(r.recent[max(0, len(r.recent)+1-len(pasteStart)):], c)
	if mark := string(r.recent); mark == pasteStart || mark == pasteEnd {
		r.pasting = mark == pasteStart
	}
	switch {
	case c == '\t' && r.pasting:
		r.ready.WriteString(tabSign)
	case c != 0: // readline takes NUL, which is Ctrl-Space, for the end of input
		r.ready.WriteByte(c)
	}
}
