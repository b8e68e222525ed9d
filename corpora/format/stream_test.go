package format

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format/internal/infile"
	"github.com/graft/graft/internal/base/scratch"
	"github.com/graft/graft/internal/base/textfile"
	"github.com/graft/graft/lang"
)

// manyRecords is enough for several batches and, with padding, for several blocks.
const manyRecords = 2*infile.BatchRecords + 100

var padding = strings.Repeat("x", 5*textfile.BlockSize/2/manyRecords)

// manyOf repeats a record, in which @ stands for a long text that has the record's number.
func manyOf(record, separator string) string {
	records := make([]string, manyRecords)
	for i := range records {
		records[i] = strings.ReplaceAll(record, "@", fmt.Sprint("é", i, " ", padding))
	}
	return strings.Join(records, separator)
}

// streamAll reads a text through a space that keeps nearly all of it on disk.
func streamAll(t *testing.T, text string) (records []corpora.Record, batches int, err error) {
	t.Helper()
	s := Stream{Inputs: []Input{{Path: "in", Reader: strings.NewReader(text)}}, Space: scratch.New(t.TempDir(), 1<<30, 0)}
	defer s.Space.Close()
	_, err = s.Read(t.Context(), func(_ *lang.Notation, batch []corpora.Record) error {
		records, batches = append(records, batch...), batches+1
		return nil
	})
	return records, batches, err
}

func TestRecordsCrossBlocksAndComeInBatches(t *testing.T) {
	for name, c := range map[string]struct {
		text        string
		first, each int // the first record's line, and the lines that each takes
	}{
		"tsv":         {manyOf("@\tf(a)", "\n") + "\n\n\n", 1, 1},
		"CRLF":        {manyOf("@\tf(a)", "\r\n"), 1, 1},
		"CR":          {manyOf("@\tf(a)", "\r"), 1, 1},
		"csv":         {"note,text,meaning\n" + manyOf("\"a\nb\",\"@\n\",f(a)", "\n"), 2, 3},
		"scan":        {manyOf("IN: @ OUT: A B", "\n"), 1, 1},
		"jsonl":       {manyOf(`{"text": "@", "mr": {"funql": "f(a)"}, "n": NaN}`, "\n"), 1, 1},
		"json array":  {"[\n" + manyOf("{\n\"text\": \"@\",\n\"mr\": \"f(a)\"\n}", ",\n") + "\n]", 2, 4},
		"json inside": {"{\"data\": [\n" + manyOf(`{"text": "@", "mr": "f(a)"}`, ",\n") + "]}", 2, 1},
		"blocks":      {manyOf("p01/d0001\n@\nrain.v.01", "\n\n"), 1, 4},
		"penman":      {manyOf("# ::snt @\n(a / b\n  :c d)", "\n\n"), 1, 4},
	} {
		records, batches, err := streamAll(t, c.text)
		if err != nil || len(records) != manyRecords || batches != 3 {
			t.Fatalf("%s: %d records in %d batches, %v", name, len(records), batches, err)
		}
		for i, r := range records {
			if r.Text != fmt.Sprint("é", i, " ", padding) || r.Line != c.first+i*c.each || r.Meaning != records[0].Meaning {
				t.Fatalf("%s: record %d is %+v", name, i, r)
			}
		}
	}
}

func TestTheWholeFileTypesAField(t *testing.T) {
	records, _, err := streamAll(t, "text,meaning,code,size\n"+manyOf("@,f(a),7,7", "\n")+"\nthe last,f(a),007,8")
	want := []corpora.Field{{Key: "code", JSON: `"7"`}, {Key: "size", JSON: "7"}}
	if err != nil || !slices.Equal(records[0].Fields, want) {
		t.Errorf("the first record has %v, %v", records[0].Fields, err)
	}
}

func TestLateFaultsHaveTheirLines(t *testing.T) {
	for text, want := range map[string]string{
		manyOf("@\tf(a)", "\n") + "\n\xff":                                       "byte 0xFF",
		manyOf("@\tf(a)", "\n") + "\n" + strings.Repeat("x", infile.MaxRecord+1): "the record is larger",
		manyOf(`{"text": "@", "mr": "f(a)"}`, "\n") + "\n{\"text\": ":            "broken JSON",
		"[" + manyOf(`{"text": "@", "mr": "f(a)"}`, ",\n") + "\n{\"text\": 1}]":  "broken JSON",
	} {
		_, _, err := streamAll(t, text)
		if err == nil || !strings.HasPrefix(err.Error(), fmt.Sprintf("in:%d: %s", manyRecords+1, want)) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
