package repl

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/graft/graft/lang/datalog"
)

func TestScriptRefusesAnOversizedStatement(t *testing.T) {
	for name, piece := range map[string]string{"one line": "aaaaaaaa", "many lines": strings.Repeat("a", 1023) + "\n"} {
		text := strings.Repeat(piece, datalog.MaxSourceBytes/len(piece)+1)
		if _, err := readEntry(newScript(strings.NewReader(text)).next); err == nil || !strings.Contains(err.Error(), "longer than the limit") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestScriptKeepsALongLastLine(t *testing.T) {
	last := strings.Repeat("é", 4096)
	lines := newScript(strings.NewReader("first\r\n" + last))
	for _, want := range []string{"first\n", last + "\n"} {
		if got, err := lines.next(""); got != want || err != nil {
			t.Fatalf("got %d bytes and %v, want %d bytes", len(got), err, len(want))
		}
	}
	if _, err := lines.next(""); !errors.Is(err, io.EOF) {
		t.Errorf("got %v at the end", err)
	}
}

func TestEntryEndsAtItsFullStop(t *testing.T) {
	ids := "member(Id, [\n" + strings.Repeat("\"p00/d0001\",\n", 20_000) + "last]).\n"
	for _, want := range []string{ids, "p(X),\nq(X). % so,\n", "p(X),\nq(X). /* a\nb */\n", "p(X), % no.\nq(X).  \n"} {
		if got, err := readEntry(newScript(strings.NewReader(want + "next.\n")).next); got != want || err != nil {
			t.Errorf("%.30q: read %d of %d bytes, %v", want, len(got), len(want), err)
		}
	}
}
