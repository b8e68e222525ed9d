package textfile

import (
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// Verbatim returns the text of a file that [Decode] accepts, with its marks, line ends and
// accents as they are. It also returns the function that writes a text in the file's encoding. Size is a guess at its length.
func Verbatim(r io.Reader, size int) (text string, write func(io.Writer, string) error, err error) {
	r, err = unzipped(r)
	if err != nil {
		return "", nil, err
	}
	var raw strings.Builder
	raw.Grow(size)
	if _, err := io.Copy(&raw, r); err != nil {
		return "", nil, err
	}
	for mark, order := range map[string]unicode.Endianness{"\xff\xfe": unicode.LittleEndian, "\xfe\xff": unicode.BigEndian} {
		if strings.HasPrefix(raw.String(), mark) {
			utf16 := unicode.UTF16(order, unicode.IgnoreBOM)
			text, err = utf16.NewDecoder().String(raw.String())
			return text, func(w io.Writer, s string) error {
				_, err := io.WriteString(utf16.NewEncoder().Writer(w), s)
				return err
			}, err
		}
	}
	return raw.String(), func(w io.Writer, s string) error {
		_, err := io.WriteString(w, s)
		return err
	}, nil
}

// LineStarts returns the offset in a verbatim text of each line that [Decode] counts, after any byte-order mark.
func LineStarts(text string) (starts []int) {
	for rest := text; ; {
		rest = strings.TrimPrefix(rest, "\ufeff")
		starts = append(starts, len(text)-len(rest))
		end := strings.IndexAny(rest, "\r\n")
		if end < 0 {
			return starts
		}
		for _, lineEnd := range [...]string{"\r\r\n", "\r\n", "\r", "\n"} {
			if after, ok := strings.CutPrefix(rest[end:], lineEnd); ok {
				rest = after
				break
			}
		}
	}
}
