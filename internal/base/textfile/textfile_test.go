package textfile

import (
	"bytes"
	"compress/gzip"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func zipped(s string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write([]byte(s))
	w.Close()
	return b.String()
}

func TestRead(t *testing.T) {
	for name, raw := range map[string]string{
		"plain":         "é\nb\n",
		"CRLF":          "é\r\nb\r\n",
		"CRLF twice":    "é\r\r\nb\r\r\n",
		"CR":            "é\rb\r",
		"decomposed":    "e\u0301\nb\n",
		"BOM":           "\ufeffé\nb\n",
		"BOMs from cat": "\ufeffé\n\ufeffb\n",
		"UTF-16LE":      "\xff\xfe\xe9\x00\n\x00b\x00\n\x00",
		"UTF-16BE":      "\xfe\xff\x00\xe9\x00\n\x00b\x00\n",
		"gzip":          zipped("\ufeffé\r\n") + zipped("b\r\n"),
	} {
		got, err := Read("in", iotest.OneByteReader(strings.NewReader(raw)))
		if got != "é\nb\n" || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	whole := zipped(strings.Repeat("line\n", 100))
	for raw, want := range map[string]string{
		"a\r\nb\r\ncaf\xe9\r\n": "in:3: byte 0xE9 is not UTF-8 text; save the file as UTF-8",
		"\ufeff\ufffd\n\xff":    "in:2: byte 0xFF is not UTF-8 text; save the file as UTF-8",
		"a\x00b\x00":            "in:1: byte 0x00 is not UTF-8 text; save the file as UTF-8",
		whole[:len(whole)-5]:    "in: unexpected EOF",
	} {
		_, err := Read("in", strings.NewReader(raw))
		if err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %s", raw, err, want)
		}
	}
}

// endless is a line that never ends.
type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, strings.Repeat("x", len(p))), nil }

func TestEndlessLineIsRefused(t *testing.T) {
	_, err := Read("in", io.MultiReader(strings.NewReader("a\n"), endless{}))
	want := "in:2: the line is longer than the limit of 64 MiB"
	if err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
