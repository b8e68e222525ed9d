package repl

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"github.com/chzyer/readline"
)

// deleteKey stands for the Delete key, which readline would take for Ctrl-D and
// so, on an empty line, for the end of input. Unicode keeps it out of all text.
const deleteKey = '\ufdd0'

// A keyReader translates what a terminal sends into what readline understands:
// the several spellings of Home, End and Delete, and the tabs in pasted text.
type keyReader struct {
	keys io.Reader
	// sequence is an escape sequence that has begun, and may end in a later read.
	sequence []byte
	pasting  bool
	ready    bytes.Buffer
}

func (r *keyReader) Read(p []byte) (int, error) {
	for r.ready.Len() == 0 {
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

func (r *keyReader) accept(c byte) {
	isParameter := c == ';' || '0' <= c && c <= '9'
	switch length := len(r.sequence); {
	case c == 0: // readline takes NUL, which is Ctrl-Space, for the end of input
	case c == readline.CharEsc: // it cancels any sequence before it
		r.sequence = append(r.sequence[:0], c)
	case length == 0 && c == '\t' && r.pasting:
		r.ready.WriteString(tabSign)
	case length == 0:
		r.ready.WriteByte(c)
	case length == 1 && c == '[', length > 1 && isParameter:
		r.sequence = append(r.sequence, c)
	default:
		r.translate(string(r.sequence), c)
		r.sequence = r.sequence[:0]
	}
}

// translate passes on an escape sequence. Those of the editing keys are ESC [,
// the key's number, and ~. With Shift or Ctrl, xterm adds a second number, and rxvt ends them otherwise.
func (r *keyReader) translate(start string, final byte) {
	number, _, _ := strings.Cut(strings.TrimPrefix(start, "\x1b["), ";")
	if strings.IndexByte("~$^@", final) < 0 {
		number = ""
	}
	switch number {
	case "1", "7":
		r.ready.WriteByte(readline.CharLineStart)
	case "4", "8":
		r.ready.WriteByte(readline.CharLineEnd)
	case "3":
		r.ready.WriteRune(deleteKey)
	case "200", "201": // the marks before and after pasted text
		r.pasting = number == "200"
	default:
		r.ready.WriteString(start)
		r.ready.WriteByte(final)
	}
}

// A forwardDeletion carries out the Delete key, as a filter and a listener of readline's.
type forwardDeletion struct{ pressed bool }

// filter gives readline Ctrl-G in place of Delete. That only ends a search or a completion.
func (d *forwardDeletion) filter(key rune) (rune, bool) {
	d.pressed = key == deleteKey
	if d.pressed {
		key = readline.CharBell
	}
	return key, true
}

// OnChange removes the character under the cursor, once readline has dealt with the key.
func (d *forwardDeletion) OnChange(line []rune, cursor int, key rune) ([]rune, int, bool) {
	if key != readline.CharBell || !d.pressed || cursor >= len(line) {
		return nil, 0, false
	}
	return slices.Delete(line, cursor, cursor+1), cursor, true
}
