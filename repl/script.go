package repl

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/graft/graft/lang/datalog"
)

// A script is input that is not a terminal. It is read line by line, so that
// another program can hold a conversation with the shell through pipes.
type script struct {
	input  *bufio.Reader
	number int
}

func newScript(r io.Reader) *script {
	return &script{input: bufio.NewReader(transform.NewReader(r, textunicode.BOMOverride(encoding.Nop.NewDecoder())))}
}

// next returns the line that follows sofar in an entry.
func (s *script) next(sofar string) (string, error) {
	s.number++
	var line []byte
	for {
		part, more, err := s.input.ReadLine()
		line = append(line, part...)
		switch {
		case errors.Is(err, io.EOF) && len(line) == 0:
			return "", io.EOF
		case err != nil && !errors.Is(err, io.EOF):
			return "", fmt.Errorf("line %d of the input: %w", s.number, err)
		case len(sofar)+len(line) > datalog.MaxSourceBytes:
			return "", fmt.Errorf("line %d of the input: the statement is longer than the limit of %d MiB", s.number, datalog.MaxSourceBytes>>20)
		case more:
		case !utf8.Valid(line):
			return "", fmt.Errorf("line %d of the input is not UTF-8", s.number)
		default:
			return string(line) + "\n", nil
		}
	}
}

func (s *Shell) runScript(ctx context.Context) error {
	lines := newScript(s.Stdin)
	for {
		first := lines.number + 1
		entry, err := readEntry(lines.next)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		ended := err != nil
		err = s.enter(ctx, entry)
		if errors.Is(err, errQuit) || err == nil && ended {
			return s.settle()
		} else if err != nil {
			return fmt.Errorf("line %d of the input: %w", first, err)
		}
	}
}
