package jsontext

import (
	"encoding/json"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
)

func TestReadsBackAfterNFC(t *testing.T) {
	for _, text := range []string{"", "plain", `a "b" \ c`, "\x00\r\n\t\x1f", "Zoë 山田", "\n\u0303\u0301"} {
		var got string
		err := json.Unmarshal(norm.NFC.Bytes(AppendQuote(nil, text)), &got)
		if err != nil || got != text {
			t.Errorf("%q came back as %q, %v", text, got, err)
		}
	}
}

func TestAllocatesNothing(t *testing.T) {
	text, buf := []byte(strings.Repeat("a \"word\"\n", 20)), make([]byte, 0, 1000)
	n := testing.AllocsPerRun(10, func() { AppendQuote(buf, text) })
	if n > 0 {
		t.Errorf("%v allocations", n)
	}
}
