package corpora_test

import (
	"bytes"
	"reflect"
	"regexp"
	"slices"
	"testing"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format"
	"github.com/graft/graft/lang"
)

func TestWordsOfAMR(t *testing.T) {
	none := corpora.Unaligned
	for _, c := range []struct {
		text, meaning   string
		leaves, extents []corpora.Extent
	}{
		{
			"B @-@ Raf binds cells to cells", `(b / bind-01~e.3,99 :ARG1 (n / name :op1 "B-Raf"~e.0,2) :ARG2 (c / cell~e.6,4))`,
			[]corpora.Extent{{3, 3}, none, {4, 4}}, []corpora.Extent{{3, 3}, {0, 2}, {4, 4}},
		},
		{
			"A red car passed the blue car in New York.",
			`(p / pass-01 :ARG1 (c / car :mod (b / blue)) :ARG0 (c2 / car :mod (r / red)) :location (n / name :op1 "New" :op2 "York"))`,
			[]corpora.Extent{{3, 3}, {6, 6}, {5, 5}, {2, 2}, {1, 1}, none}, []corpora.Extent{{3, 3}, {6, 6}, {5, 5}, {2, 2}, {1, 1}, {8, 9}},
		},
	} {
		d := corpora.Analyze(lang.Penman, corpora.Record{Text: c.text, Meaning: c.meaning})
		if !slices.Equal(d.Leaves, c.leaves) || !slices.Equal(d.Extents, c.extents) {
			t.Errorf("%s has leaves %v and extents %v", c.text, d.Leaves, d.Extents)
		}
	}
}

func TestRealAMRReadsBack(t *testing.T) {
	for path, want := range map[string]int{"amr/prince.amr": 1562, "amr/bio-dev-aligned.amr": 500} {
		c := readPaths(t, dataPath(t, path))
		var out bytes.Buffer
		if err := format.Write(format.Output{Layout: format.Penman, Writer: &out}, c.Spelling, c.All(t.Context())); err != nil {
			t.Fatal(err)
		}
		again, _, err := format.Read(t.Context(), []format.Input{{Path: "again", Reader: &out}}, format.ReadOptions{})
		if err != nil || len(c.Records) != want || len(again.Records) != want {
			t.Fatalf("%s has %d records (%v)", path, len(c.Records), err)
		}
		for i, r := range c.Records {
			s := again.Records[i]
			a, b := corpora.Analyze(c.Notation, r), corpora.Analyze(again.Notation, s)
			if a.Fault != nil || r.ID != s.ID || r.Text != s.Text || !slices.Equal(r.Fields, s.Fields) || !reflect.DeepEqual(a.Graph, b.Graph) {
				t.Fatalf("%+v (%v) reads back as %+v", r, a.Fault, s)
			}
		}
	}
}

// A concept that the file leaves unaligned counts against the aligner.
func TestRealAMRAlignment(t *testing.T) {
	marks := regexp.MustCompile(`~e\.[0-9,]+`)
	var tied, agreed int
	for _, r := range readPaths(t, dataPath(t, "amr/bio-dev-aligned.amr")).Records {
		given := corpora.Analyze(lang.Penman, r).Leaves
		r.Meaning, r.Fields = marks.ReplaceAllString(r.Meaning, ""), nil
		for i, found := range corpora.Analyze(lang.Penman, r).Leaves {
			if found != corpora.Unaligned {
				tied++
				if found.From <= given[i].To && given[i].From <= found.To {
					agreed++
				}
			}
		}
	}
	t.Logf("%d of %d agree", agreed, tied)
	if tied < 5594 || 1000*agreed < 915*tied {
		t.Error("the manual says that 5,594 are tied, and that 92% of those agree")
	}
}

// The file gives each alignment twice: in its graph, and above it in ISI's form.
func TestRealAMRAlignmentsInMetadata(t *testing.T) {
	marks := regexp.MustCompile(`~e\.[0-9,]+`)
	for _, r := range readPaths(t, dataPath(t, "amr/bio-dev-aligned.amr")).Records {
		want := corpora.Analyze(lang.Penman, r)
		r.Meaning = marks.ReplaceAllString(r.Meaning, "")
		got := corpora.Analyze(lang.Penman, r)
		if !slices.Equal(got.Leaves, want.Leaves) || !slices.Equal(got.Extents, want.Extents) {
			t.Errorf("%s has the extents %v, want %v", r.ID, got.Extents, want.Extents)
		}
	}
}
