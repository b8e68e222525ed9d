package repl

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/chzyer/readline"
	"golang.org/x/term"
)

// Between pasteOn and pasteOff, a terminal marks the start and end of pasted text.
const (
	pasteOn  = "\x1b[?2004h"
	pasteOff = "\x1b[?2004l"
)

// A terminalMode switches a terminal to the raw mode in which a line is edited, and back,
// even if the process is told to end meanwhile.
type terminalMode struct {
	keys   *os.File
	screen io.Writer

	mu sync.Mutex
	// usual is the state to go back to, or nil if the terminal is in it.
	usual *term.State
	// signals catches the fatal signals, but only in raw mode: a suspended job could not act on them.
	signals chan os.Signal
}

func (m *terminalMode) enterRaw() (err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.usual, err = term.GetState(int(m.keys.Fd()))
	if err != nil {
		return err
	}
	m.signals = make(chan os.Signal, 1)
	for _, fatal := range []os.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		if !signal.Ignored(fatal) {
			signal.Notify(m.signals, fatal)
		}
	}
	go m.dieOnSignal(m.signals)
	// Unlike that of package term, readline's raw mode leaves line breaks in the output as they are.
	_, err = readline.MakeRaw(int(m.keys.Fd()))
	m.send(pasteOn)
	return err
}

func (m *terminalMode) leaveRaw() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.restore()
}

func (m *terminalMode) restore() error {
	if m.usual == nil {
		return nil
	}
	err := term.Restore(int(m.keys.Fd()), m.usual)
	m.usual = nil
	signal.Stop(m.signals)
	close(m.signals)
	m.send(pasteOff)
	return err
}

func (m *terminalMode) send(sequence string) {
	if os.Getenv("TERM") != "dumb" {
		fmt.Fprint(m.screen, sequence)
	}
}

// dieOnSignal leaves raw mode if a signal arrives, and then lets the signal end the process.
func (m *terminalMode) dieOnSignal(signals <-chan os.Signal) {
	fatal, received := <-signals
	if !received {
		return
	}
	m.mu.Lock()     // for good, so that raw mode is not entered again
	_ = m.restore() // it fails if the terminal has gone
	// The signal is sent again so that the parent learns what ended the process.
	if self, err := os.FindProcess(os.Getpid()); err != nil || self.Signal(fatal) != nil {
		os.Exit(1)
	}
}
