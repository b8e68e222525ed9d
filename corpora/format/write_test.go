package format

import (
	"io"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/funql"
)

// checkRoundTrip writes c and compares the texts and meanings that are read back.
func checkRoundTrip(t *testing.T, c *corpora.Corpus, layout *Layout, options ReadOptions) *corpora.Corpus {
	t.Helper()
	var written strings.Builder
	out := Output{Layout: layout, Writer: &written}
	if layout == Parallel {
		out.Path = t.TempDir() + "/out"
	}
	if err := Write(out, c.Spelling, c.All(t.Context())); err != nil {
		t.Fatal(err)
	}
	inputs := []Input{{"out", strings.NewReader(written.String())}}
	if layout == Parallel {
		inputs = []Input{{Path: out.Paths()[0]}, {Path: out.Paths()[1]}}
	}
	back, _, err := Read(t.Context(), inputs, options)
	if err != nil || len(back.Records) != len(c.Records) {
		t.Fatalf("%s: %v, or records were lost, in\n%.2000s", layout, err, &written)
	}
	for i, r := range c.Records {
		if layout == Parallel && c.Notation == lang.FunQL {
			r.Meaning = funql.WithoutNeedlessQuotes(r.Meaning)
		}
		got := back.Records[i]
		if got.Text != r.Text || got.Meaning != r.Meaning {
			t.Fatalf("%s: %q, %q came back as %q, %q from\n%.2000s", layout, r.Text, r.Meaning, got.Text, got.Meaning, &written)
		}
	}
	return back
}

func TestAwkwardTextsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	parts := []string{`"`, `"`, `""`, "\t", "\n", ",", ";", "|", "%", "%%% ", " ", `\`, `\n`, "a", "b c", "é", "=", "-", "{", "[", "'", "text", "mrl:"}
	meanings := map[*lang.Notation][]string{
		lang.FunQL: {"f(a)", `f(g(a), "b c", h(d))`, "f('50%')"},
		lang.SBN:   {"a.n.01", `male.n.02 Name "Tom"`, `a.n.01 Value 55% Name "A, %"`},
	}
	for i := range 1500 {
		c := &corpora.Corpus{Spelling: corpora.Spelling{Notation: []*lang.Notation{lang.FunQL, lang.SBN}[i%2]}}
		layouts := []*Layout{CSV, JSONL}
		if i%50 < 2 {
			layouts = append(layouts, Parquet)
		}
		var all string
		for range 1 + random.IntN(4) {
			var text string
			for range random.IntN(6) {
				text += parts[random.IntN(len(parts))]
			}
			all += text
			c.Records = append(c.Records, corpora.Record{Text: strings.TrimSpace(text), Meaning: meanings[c.Notation][random.IntN(3)]})
		}
		if !strings.ContainsAny(all, "\t\n") {
			layouts = append(layouts, TSV)
		}
		if !strings.Contains(all, "\n") {
			layouts = append(layouts, SCAN)
			if i%10 < 2 {
				layouts = append(layouts, Parallel)
			}
			if c.Notation == lang.SBN {
				layouts = append(layouts, Blocks)
			}
		}
		for _, layout := range layouts {
			checkRoundTrip(t, c, layout, ReadOptions{})
		}
	}
}

func TestIDsSpansAndFieldsReadBack(t *testing.T) {
	c, _, err := Read(t.Context(), []Input{{Path: "../samples/geo.jsonl"}}, ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	c.Keys.ID = "id"
	for i := range c.Records {
		c.Records[i].ID = "q" + strconv.Itoa(i)
	}
	c.Records[3].Induced, c.Records[3].Confidence = true, 0.25
	c.Records[5].Fields = []corpora.Field{{Key: "note", JSON: `"a, \"b\"\n"`}}
	for _, layout := range []*Layout{JSONL, CSV} {
		back := checkRoundTrip(t, c, layout, ReadOptions{})
		if !reflect.DeepEqual(back.Spelling, c.Spelling) {
			t.Errorf("%s: got the spelling %+v", layout, back.Spelling)
		}
		content := func(r corpora.Record) []any { return []any{r.ID, r.Spans, r.Induced, r.Confidence, r.Fields} }
		for i, r := range c.Records {
			got, want := content(back.Records[i]), content(r)
			if !reflect.DeepEqual(got, want) {
				t.Errorf("%s: got %v, want %v", layout, got, want)
			}
		}
	}
}

func TestLineBreakIsRefusedWhereItWouldShiftRecords(t *testing.T) {
	c := &corpora.Corpus{Spelling: corpora.Spelling{Notation: lang.SBN}, Records: []corpora.Record{{Text: "a\n\nb", Meaning: "a.n.01"}}}
	dir := t.TempDir()
	for _, out := range []Output{{Layout: Parallel, Path: dir + "/out"}, {Layout: Blocks, Writer: io.Discard}, {Layout: TSV, Path: dir + "/out.tsv"}} {
		err := Write(out, c.Spelling, c.All(t.Context()))
		if err == nil || !strings.Contains(err.Error(), "record 1 has a line break") {
			t.Errorf("%s: got %v", out.Layout, err)
		}
	}
	left, _ := os.ReadDir(dir)
	if len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestTSVIsNeverQuoted(t *testing.T) {
	c := &corpora.Corpus{Spelling: corpora.Spelling{Notation: lang.SBN}, Records: []corpora.Record{{Text: `"Yes, ""sir`, Meaning: `a.n.01 Name "A"`}, {Text: "a\tb", Meaning: "a.n.01"}}}
	row, err := (encoder{}).appendTSV(nil, &c.Records[0], 1)
	if err != nil || string(row) != c.Records[0].Text+"\t"+c.Records[0].Meaning {
		t.Errorf("got %s, %v", row, err)
	}
	err = Write(Output{Layout: TSV, Writer: io.Discard}, c.Spelling, c.All(t.Context()))
	if err == nil || !strings.Contains(err.Error(), "record 2 has a tab") {
		t.Errorf("got %v", err)
	}
}

// A token can be copied if it is in the utterance just as it is in the program.
func TestEntitiesCanBeCopiedFromParallelFiles(t *testing.T) {
	c := readPaths(t, dataPath(t, "geoquery/query-split/test.json"))
	back := checkRoundTrip(t, c, Parallel, ReadOptions{})
	copyable := 0
	for _, r := range back.Records {
		tokens := strings.Fields(r.Meaning)
		for i, inEntity := 1, false; i < len(tokens); i++ {
			switch tokens[i] {
			case "(", ")":
				inEntity = tokens[i] == "(" && strings.HasSuffix(tokens[i-1], "id")
			default:
				if inEntity && slices.Contains(strings.Fields(r.Text), tokens[i]) {
					copyable++
				}
			}
		}
	}
	if copyable != 171 {
		t.Errorf("%d entity tokens can be copied", copyable)
	}
}

func TestRealFilesReadBack(t *testing.T) {
	for _, path := range []string{"pmb/5.1.0/it/train-silver.sbn", "pmb/5.1.0/en/test-long.sbn", "pmb/4.0.0/en-dev.sbn", "pmb/predictions/en-standard.llama2.sbn"} {
		c := readPaths(t, dataPath(t, path))
		for _, layout := range []*Layout{TSV, CSV, JSONL, Parallel, Blocks} {
			checkRoundTrip(t, c, layout, ReadOptions{})
		}
	}
}

func TestRealFilesAreWrittenAsTheyCame(t *testing.T) {
	for path, layout := range map[string]*Layout{"geoquery/query-split/train-induced.json": JSONL, "scan/test_right.json": JSONL, "pmb/5.1.0/seq2seq/en-test.sbn": TSV} {
		c := readPaths(t, dataPath(t, path))
		var written strings.Builder
		if err := Write(Output{Layout: layout, Writer: &written}, c.Spelling, c.All(t.Context())); err != nil {
			t.Fatal(err)
		}
		original, err := os.ReadFile(dataPath(t, path))
		if err != nil {
			t.Fatal(err)
		}
		got := splitLines(written.String())
		for i, want := range splitLines(strings.ReplaceAll(string(original), "\r", "")) {
			if got[i] != want {
				t.Fatalf("%s:%d: got\n%s\nwant\n%s", path, i+1, got[i], want)
			}
		}
	}
}

func splitLines(text string) []string { return strings.Split(strings.TrimSuffix(text, "\n"), "\n") }
