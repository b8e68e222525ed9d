package textfile

import (
	"bufio"
	"cmp"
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
	pending string            // what is read but not yet returned, which is whole lines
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
	end := 0
	for ; v.lines+1 < line; v.lines++ {
		if end == len(v.pending) {
			if err := v.readMore(); err != nil {
				return "", err
			}
		}
		if end == len(v.pending) {
			break
		}
		end += lineLength(v.pending[end:])
	}
	text := v.pending[:end]
	v.pending = v.pending[end:]
	return text, nil
}

// readMore adds some lines to those that are pending, unless the file has ended.
func (v *Verbatim) readMore() error {
	var more strings.Builder
	size := max(BlockSize, len(v.pending))
	more.Grow(len(v.pending) + size + size/8)
	more.WriteString(v.pending)
	_, err := io.CopyN(&more, v.text, int64(size))
	if err == nil {
		var rest string
		rest, err = v.text.ReadString('\n')
		more.WriteString(rest)
	}
	v.pending = more.String()
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// lineLength returns the length of the first line of a text, with its end.
func lineLength(text string) int {
	line := text[:cmp.Or(strings.IndexByte(text, '\n')+1, len(text))]
	end := strings.IndexByte(line, '\r') + 1
	if end == 0 || line[end:] == "\n" || line[end:] == "\r\n" {
		return len(line)
	}
	return end
}

// Write writes some text in the file's encoding.
func (v *Verbatim) Write(w io.Writer, text string) error {
	if v.utf16 != nil {
		w = v.utf16.NewEncoder().Writer(w)
	}
	_, err := io.WriteString(w, text)
	return err
}
