// Package textfile turns the bytes of a file, as people save it, into text.
package textfile

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"github.com/graft/graft/internal/base/scratch"
)

// Limits in bytes, after decompression. A line may be a whole JSON array.
const (
	maxLine = 64 << 20
	MaxSize = 1 << 30
)

// ReadFile is [Read] for the file at path.
func ReadFile(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	return Read(path, f)
}

// Read returns all that [Decode] makes of r.
func Read(name string, r io.Reader) (string, error) {
	text, err := Decode(name, r, nil, false)
	if err != nil {
		return "", err
	}
	return text.String(), nil
}

// Decode returns the text of r in NFC, with \n ending its lines and no byte-order mark.
// The bytes are UTF-8, or UTF-16 after a byte-order mark, and may be gzipped.
// Errors start with name and, where one is at fault, the line.
//
// A NUL is the sign of a binary file, unless allowNULs is set, as it should be for a model's output.
func Decode(name string, r io.Reader, space *scratch.Space, allowNULs bool) (*Text, error) {
	t := &Text{name: name, space: space, allowsNULs: allowNULs}
	r, err := unzipped(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.name, err)
	}
	return t, t.readBlocks(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
}

func unzipped(r io.Reader) (io.Reader, error) {
	raw := bufio.NewReader(r)
	magic, _ := raw.Peek(2)
	if string(magic) == "\x1f\x8b" {
		return gzip.NewReader(raw)
	}
	return raw, nil
}

// readBlocks adds all of r to the text, but fails as soon as a line or the whole passes its limit.
func (t *Text) readBlocks(r io.Reader) error {
	var buf bytes.Buffer
	for open := 0; open <= maxLine; { // open is the length of the line that has not ended yet
		step := min(max(BlockSize, open), maxLine+1-open)
		_, err := io.CopyN(&buf, r, int64(step))
		if errors.Is(err, io.EOF) {
			return t.addLines(buf.String())
		}
		if err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
		end := endOfLines(buf.Bytes())
		open = buf.Len() - end
		if end > BlockSize/2 {
			err = t.addLines(string(buf.Next(end)))
		}
		if err := cmp.Or(err, t.space.Check(2*buf.Len())); err != nil {
			return err
		}
	}
	return fmt.Errorf("%s:%d: the line is longer than the limit of %d MiB", t.name, t.Lines+1+bytes.Count(buf.Bytes(), []byte{'\n'}), maxLine>>20)
}

// endOfLines returns the length of the lines that are surely whole. A last \r may be the start of \r\n.
func endOfLines(buf []byte) int {
	end := bytes.LastIndexByte(buf, '\n') + 1
	return end + bytes.LastIndexByte(bytes.TrimRight(buf[end:], "\r"), '\r') + 1
}

// addLines tidies whole lines, and adds them as a block.
func (t *Text) addLines(lines string) error {
	block := WithLF(lines)
	// Files that were joined by cat may each start with a byte-order mark.
	block = strings.ReplaceAll(block, "\n\ufeff", "\n")
	if t.size > 0 {
		block = strings.TrimPrefix(block, "\ufeff")
	}
	if !utf8.ValidString(block) || !t.allowsNULs && strings.Contains(block, "\x00") {
		return t.notText(block)
	}
	normal := norm.NFC.String(block)
	if normal != block {
		if t.unnormalized == nil {
			t.unnormalized = map[int]scratch.Piece{}
		}
		t.unnormalized[len(t.blocks)] = t.space.Put([]byte(block))
	}
	return t.Add(normal)
}

// TooLarge returns the error for a file that passes [MaxSize].
func TooLarge(name string) error {
	return fmt.Errorf("%s: the file is larger than the limit of %d GiB; split it", name, MaxSize>>30)
}

// binaries are the first bytes of files that people take for data sets, with what to do about each.
var binaries = [][2]string{
	{"PK\x03\x04", "a zip archive or an Excel workbook; unpack it, or save the sheet as CSV"},
	{"\xd0\xcf\x11\xe0", "an Excel workbook; save the sheet as CSV"},
	{"\xff\xff\xff\xff", "an Arrow file; save the data set with to_parquet or to_json"},
	{"ARROW1", "an Arrow file; save the data set with to_parquet or to_json"},
	{"\x80\x04", "a Python pickle; save its records as JSON Lines"},
	{"\x80\x05", "a Python pickle; save its records as JSON Lines"},
	{"SQLite format", "an SQLite database; export its table as CSV"},
	{"PAR1", "Parquet, which is read only as a corpus, and not from inside gzip"},
	{"%PDF", "a PDF"},
	{"BZh", "a bzip2 archive; unpack it"},
	{"\xfd7zXZ", "an xz archive; unpack it"},
	{"\x28\xb5\x2f\xfd", "a Zstandard archive; unpack it"},
}

// notText returns the error for the first byte of the next block that is NUL or invalid UTF-8. There must be one.
func (t *Text) notText(block string) error {
	for _, binary := range binaries {
		if t.size == 0 && strings.HasPrefix(block, binary[0]) {
			return fmt.Errorf("%s: it is not text, and looks like %s", t.name, binary[1])
		}
	}
	offset := 0
	for {
		r, size := utf8.DecodeRuneInString(block[offset:])
		if r == 0 && !t.allowsNULs || r == utf8.RuneError && size == 1 {
			return fmt.Errorf("%s:%d: byte 0x%02X is not UTF-8 text; save the file as UTF-8", t.name, t.Lines+LineAt(block, offset), block[offset])
		}
		offset += size
	}
}

// LineAt returns the line, from 1, that holds the byte at offset.
func LineAt(text string, offset int) int { return strings.Count(text[:offset], "\n") + 1 }

// Extension returns a path's extension in lower case, looking past .gz.
func Extension(path string) string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
}

// WithLF returns text with each line ended by \n alone. An embedded file needs this as much as
// a user's does, since Git may have changed its line ends when it checked the file out.
func WithLF(text string) string {
	if !strings.Contains(text, "\r") {
		return text
	}
	return strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text)
}
