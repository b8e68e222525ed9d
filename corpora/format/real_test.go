package format

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/base/testenv"
	"github.com/graft/graft/lang"
)

func dataPath(t testing.TB, path string) string { return filepath.Join(testenv.Data(t), path) }

func readPaths(t testing.TB, paths ...string) *corpora.Corpus {
	t.Helper()
	var inputs []Input
	for _, path := range paths {
		inputs = append(inputs, Input{Path: path})
	}
	c, warnings, err := Read(t.Context(), inputs, ReadOptions{})
	if err != nil || len(warnings) > 0 {
		t.Fatal(err, warnings)
	}
	return c
}

func TestRealCounts(t *testing.T) {
	for path, want := range map[string]int{
		"geoquery/query-split/train.json":        519,
		"geoquery/raw/geoFunql-en.corpus":        880,
		"scan/dev_right_spans.json":              3045,
		"pmb/5.1.0/en":                           11990,
		"pmb/5.1.0/de/train-silver.sbn":          6946,
		"pmb/5.1.0/seq2seq":                      1195,
		"pmb/4.0.0/en-dev.sbn":                   1167,
		"pmb/predictions/en-standard.llama2.sbn": 1132,
		"geoquery/subs-reference":                29199,
		"nlmaps/train.en":                        1500,
		"lispress/smcalflow-cs-valid.tgt":        720,
		"lispress/smcalflow-dialogues.jsonl.gz":  3985,
	} {
		got := len(readPaths(t, dataPath(t, path)).Records)
		if got != want {
			t.Errorf("%s has %d records, want %d", path, got, want)
		}
	}
}

// Every real file reads without a warning, and its meanings survive printing.
func TestRealMeaningsRoundTrip(t *testing.T) {
	root := dataPath(t, ".")
	files := 0
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if !strings.HasSuffix(path, ".json") && !strings.HasSuffix(path, ".sbn") && !strings.HasSuffix(path, "en.corpus") {
			return err
		}
		files++
		t.Run(strings.TrimPrefix(path, root), func(t *testing.T) {
			t.Parallel()
			c := readPaths(t, path)
			respelled := 0
			for _, r := range c.Records {
				printed := checkPrinted(t, c, r)
				if c.Notation.Shape == lang.Tree && printed != r.Meaning {
					respelled++
				}
			}
			// The raw corpus is not consistent in the space around its commas.
			if respelled > 0 && !strings.HasSuffix(path, ".corpus") || respelled > 20 {
				t.Errorf("%d programs are not written as they came", respelled)
			}
		})
		return err
	})
	if err != nil || files == 0 {
		t.Fatalf("found %d files, %v", files, err)
	}
}

// checkPrinted prints a record's meaning in its corpus's style, and checks that it reads back the same.
func checkPrinted(t *testing.T, c *corpora.Corpus, r corpora.Record) (printed string) {
	m, err := c.Notation.Parse(r.Meaning)
	switch {
	case c.Notation.Shape == lang.Graph && err != nil:
		return ""
	case c.Notation.Shape == lang.Graph:
		printed = c.Notation.Format(m)
	case err != nil:
		t.Fatalf("record %s: %v", r.ID, err)
	default:
		printed = string(c.Notation.AppendTree(nil, &c.Style, m.Term))
	}
	again, err := c.Notation.Parse(printed)
	if err != nil || c.Notation.Format(again) != c.Notation.Format(m) {
		t.Errorf("record %s is printed as %s: %v", r.ID, printed, err)
	}
	return printed
}

func BenchmarkRead(b *testing.B) {
	for _, path := range []string{"pmb/5.1.0/en/train-gold.sbn", "pmb/4.0.0/en-dev.sbn", "pmb/5.1.0/seq2seq/en-test.sbn", "scan/dev_right_spans.json", "scan/train_right.json"} {
		b.Run(filepath.Base(path), func(b *testing.B) {
			records := 0
			for b.Loop() {
				records += len(readPaths(b, dataPath(b, path)).Records)
			}
			b.ReportMetric(float64(records)/b.Elapsed().Seconds(), "records/s")
		})
	}
}
