package format

import (
	"bytes"
	"os"
	"strings"
	"testing"
	"testing/iotest"
)

func TestParquetKeepsTypesAndSpans(t *testing.T) {
	const text = `{"id": "q1", "nl": "a b", "mr": "f(a)", "n": 3, "p": 0.5, "ok": true, "tags": ["x", 1], "gold_spans": [{"span": [0, 1], "type": "span"}]}
{"id": "q2", "nl": "two\nlines", "mr": "f(b)", "p": 2, "note": "=1"}
`
	c, _, err := Read(t.Context(), []Input{{"in", strings.NewReader(text)}}, ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	back := checkRoundTrip(t, c, Parquet, ReadOptions{})
	want := strings.Replace(text, `"p": 2,`, `"p": 2.0,`, 1) // the column is one of floats
	var written strings.Builder
	err = Write(Output{Layout: JSONL, Writer: &written}, back.Spelling, back.All(t.Context()))
	if err != nil || written.String() != want {
		t.Errorf("got %v and\n%s", err, &written)
	}
}

// The file was written by pyarrow, with a struct, a list of structs and a missing value.
func TestParquetFromArrow(t *testing.T) {
	data, err := os.ReadFile("testdata/arrow.parquet")
	if err != nil {
		t.Fatal(err)
	}
	const want = "funql\n1 | list the lakes | lake(all) | mr.n=1 | p=0.5\n2 | list the rivers | river(all) | mr.n=2 | turns=[{\"by\": \"ann\"}]"
	piped := iotest.OneByteReader(bytes.NewReader(data))
	got := describeRead(Read(t.Context(), []Input{{"in", piped}}, ReadOptions{}))
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	got = describeRead(Read(t.Context(), []Input{{"in", bytes.NewReader(data[:len(data)/2])}}, ReadOptions{}))
	if !strings.HasPrefix(got, "error: in: broken Parquet") {
		t.Errorf("half of the file gave %s", got)
	}
}

func TestBinaryFilesAreNamed(t *testing.T) {
	for start, want := range map[string]string{"PK\x03\x04\x00": "Excel", "\xff\xff\xff\xff\x00": "Arrow", "\x80\x04\x95": "pickle"} {
		got := describeRead(Read(t.Context(), []Input{{"in", strings.NewReader(start)}}, ReadOptions{}))
		if !strings.Contains(got, want) {
			t.Errorf("%q gave %s", start, got)
		}
	}
}
