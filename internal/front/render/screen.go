package render

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"
)

// A Screen describes the terminal that shows some output.
// The zero Screen is a file or a pipe, in which nothing is fitted, cut or coloured.
type Screen struct {
	Width int
	// Rows is the most rows of a table to show, or 0 for all.
	Rows   int
	Colour bool
}

// DefaultRows is how many rows of a table a terminal shows unless told otherwise.
const DefaultRows = 40

// ScreenOf returns the screen that w writes to.
func ScreenOf(w io.Writer) Screen {
	file, ok := w.(interface{ Fd() uintptr })
	if !ok {
		return Screen{}
	}
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil {
		return Screen{}
	}
	return Screen{
		Width:  cmp.Or(width, 80),
		Rows:   DefaultRows,
		Colour: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb",
	}
}

// IsTerminal reports whether a person is watching.
func (s Screen) IsTerminal() bool { return s.Width > 0 }

// A Style is a way to set text off: the parameters of an SGR escape sequence.
type Style string

// The styles.
const (
	Bold    Style = "1"
	Faint   Style = "2"
	Failure Style = "1;31"
	Match   Style = "1;36"
	Notice  Style = "33"
)

// Paint returns text in a style, if the screen has colour.
func (s Screen) Paint(style Style, text string) string {
	if !s.Colour || style == "" || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}

// Harmless replaces each character that a terminal would obey with a visible sign.
func Harmless(text string) string { return strings.Map(harmless, text) }

// HarmlessLines is [Harmless] for a message, which keeps its lines and tabs.
func HarmlessLines(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' {
			return r
		}
		return harmless(r)
	}, text)
}

func harmless(r rune) rune {
	const controlPictures, deletePicture = '\u2400', '\u2421'
	switch {
	case r < ' ':
		return controlPictures + r
	case r < 0x7f:
		return r
	case r == 0x7f:
		return deletePicture
	case r < 0xa0, 0x2028 <= r && r <= 0x202e, 0x2066 <= r && r <= 0x2069:
		// C1 controls, line separators, and changes of direction that outlast the cell.
		return unicode.ReplacementChar
	}
	return r
}

// Message writes a labelled message, such as an error, that may quote a corpus.
func Message(w io.Writer, style Style, label, text string) {
	fmt.Fprintln(w, ScreenOf(w).Paint(style, label+":"), HarmlessLines(strings.TrimRight(text, "\n")))
}
