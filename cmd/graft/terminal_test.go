//go:build unix

package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/graft/graft/repl"
)

const terminalWidth = 100

// A terminal is a pseudo-terminal in which a shell command runs.
type terminal struct {
	t      *testing.T
	cmd    *exec.Cmd
	device *os.File
	output chan string
	unread string
}

// startTerminal runs a shell command in dir, which is also its home.
func startTerminal(t *testing.T, dir, command string, env ...string) *terminal {
	t.Helper()
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "HOME="+dir, "GRAFT_DB=", "GRAFT_HISTORY=", "TERM=xterm", "NO_COLOR=1", "REPO="+repository(t))
	cmd.Env = append(cmd.Env, env...)
	device, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 50, Cols: terminalWidth})
	if err != nil {
		t.Fatal(err)
	}
	term := &terminal{t: t, cmd: cmd, device: device, output: make(chan string, 1024)}
	go func() {
		defer close(term.output)
		buf := make([]byte, 1<<16)
		for {
			n, err := device.Read(buf)
			if err != nil {
				return
			}
			term.output <- string(buf[:n])
		}
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Kill() // it has usually ended
		device.Close()
	})
	return term
}

// await returns what the terminal shows from the last call until done accepts it or the command ends.
func (term *terminal) await(done func(shown string) bool) string {
	term.t.Helper()
	for !done(shown(term.unread)) {
		select {
		case text, open := <-term.output:
			if !open {
				done = func(string) bool { return true }
			}
			term.unread += text
		case <-time.After(2 * time.Minute):
			term.t.Fatalf("stuck after:\n%s", shown(term.unread))
		}
	}
	text := shown(term.unread)
	term.unread = ""
	return text
}

var prompt = regexp.MustCompile(`\n(` + repl.Prompt + `|` + regexp.QuoteMeta(repl.Continuation) + `)$`)

// awaitPrompt returns the whole lines that the REPL shows before its next prompt.
func (term *terminal) awaitPrompt() string {
	term.t.Helper()
	return prompt.ReplaceAllString(term.await(prompt.MatchString), "\n")
}

func (term *terminal) press(keys string) {
	term.t.Helper()
	if _, err := term.device.WriteString(keys); err != nil {
		term.t.Fatal(err)
	}
}

// enter types a line in the REPL, and returns the reply.
func (term *terminal) enter(line string) string {
	term.t.Helper()
	term.press(line + "\r")
	_, reply, _ := strings.Cut(term.awaitPrompt(), "\n")
	return reply
}

// finish returns the rest of the output, and the command's error.
func (term *terminal) finish() (string, error) {
	term.t.Helper()
	text := term.await(func(string) bool { return false })
	return text, term.cmd.Wait()
}

var (
	redrawn = regexp.MustCompile(`(?m)^.*\r`)
	erasure = regexp.MustCompile(`\x1b\[[0-9?]*[A-Zhl]| \x08|[\x07\x08]`)
)

// shown returns what is left on screen of output that redraws its lines.
func shown(output string) string {
	output = strings.ReplaceAll(strings.TrimSuffix(output, "\r"), "\r\n", "\n")
	return erasure.ReplaceAllString(redrawn.ReplaceAllString(output, ""), "")
}
