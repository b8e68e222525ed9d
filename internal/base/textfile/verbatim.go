package textfile

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// A Verbatim reads a file that [Decode] accepts, and leaves its marks, line ends and accents as they are.
type Verbatim struct {
	text    *bufio.Reader
	utf16   encoding.Encoding // nil for UTF-8
	pending string            // what is read but not yet returned, which ends at the first line feed
	lines   int               // how many are returned
}

// NewVerbatim returns a reader at the start of a file.
func NewVerbatim(r io.Reader) (*Verbatim, error) {
	r, err := unzipped(r)
	if err != nil {
		return nil, err
	}
	v := &Verbatim{text: bufio.NewReader(r)}
	mark, _ := v.text.Peek(2) // An error comes again with the first line.
	switch string(mark) {
	case "\xff\xfe":
		v.utf16 = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case "\xfe\xff":
		v.utf16 = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	default:
		return v, nil
	}
	v.text = bufio.NewReader(v.utf16.NewDecoder().Reader(v.text))
	return v, nil
}

// ReadTo returns what is unread before the line with a given number, or else before the end. It counts lines as [Decode] does.
func (v *Verbatim) ReadTo(line int) (string, error) {
	var lines []string
	for ; v.lines+1 < line; v.lines++ {
		if v.pending == "" {
			var err error
			v.pending, err = v.text.ReadString('\n')
			if err != nil && !errors.Is(err, io.EOF) {
				return "", err
			}
		}
		if v.pending == "" {
			break
		}
		end := strings.IndexByte(v.pending, '\r') + 1
		if end == 0 || v.pending[end:] == "\n" || v.pending[end:] == "\r\n" {
			end = len(v.pending)
		}
		lines = append(lines, v.pending[:end])
		v.pending = v.pending[end:]
	}
	return strings.Join(lines, ""), nil
}

// Write writes some text in the file's encoding.
func (v *Verbatim) Write(w io.Writer, text string) error {
	if v.utf16 != nil {
		w = v.utf16.NewEncoder().Writer(w)
	}
	_, err := io.WriteString(w, text)
	return err
}
