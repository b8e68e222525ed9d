package corpora_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format"
	"github.com/graft/graft/corpora/samples"
	"github.com/graft/graft/internal/base/testenv"
	"github.com/graft/graft/lang"
)

func dataPath(t testing.TB, path string) string { return filepath.Join(testenv.Data(t), path) }

func readPaths(t testing.TB, paths ...string) *corpora.Corpus {
	t.Helper()
	var inputs []format.Input
	for _, path := range paths {
		inputs = append(inputs, format.Input{Path: path})
	}
	c, warnings, err := format.Read(t.Context(), inputs, format.ReadOptions{})
	if err != nil || len(warnings) > 0 {
		t.Fatal(err, warnings)
	}
	return c
}

// Once word pieces are recounted, each of SCAN's leaves is the word it is named after.
func TestRealSCANLeaves(t *testing.T) {
	for _, r := range readPaths(t, dataPath(t, "scan/dev_right_spans.json")).Records {
		d := corpora.Analyze(lang.FunQL, r)
		for i, node := range slices.Collect(d.Term.Preorder()) {
			leaf := d.Leaves[i]
			if leaf == corpora.Unaligned || leaf.From != leaf.To || "i_"+d.Tokens[leaf.From].Word != node.Name || d.Extents[i] == corpora.Unaligned {
				t.Fatalf("%q: %s has leaf %v and span %v", r.Text, node.Name, leaf, d.Extents[i])
			}
		}
	}
}

// Every GeoQuery tree ends with its text and has an assignment that breaks no span.
func TestRealGeoQueryTrees(t *testing.T) {
	c := readPaths(t, dataPath(t, "geoquery/query-split"), dataPath(t, "geoquery/question-split"))
	for _, r := range c.Records {
		checkTies(t, r)
	}
}

func checkTies(t *testing.T, r corpora.Record) {
	d := corpora.Analyze(lang.FunQL, r)
	if d.Extents == nil || d.Extents[0] != (corpora.Extent{From: 0, To: len(d.Tokens) - 1}) {
		t.Fatalf("%q has extents %v", r.Text, d.Extents)
	}
	if !corpora.CanTie(&d) {
		t.Errorf("%q: cannot tie %v to %s", r.Text, r.Spans, r.Meaning)
	}
}

func TestGeoSample(t *testing.T) {
	c, err := samples.Read("geo")
	if err != nil || len(c.Records) < 60 {
		t.Fatal(c, err)
	}
	for _, r := range c.Records {
		checkTies(t, r)
	}
}

func TestTemplate(t *testing.T) {
	template := func(notation *lang.Notation, meaning string) string {
		m, _ := notation.Parse(meaning)
		return corpora.TemplateKey(m)
	}
	got, want := template(lang.FunQL, "f(city(all), cityid(_, _), avoid(g(b)))"), "f(city(all), cityid(), avoid(g(b)))"
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	base := template(lang.SBN, `male.n.02 Name "Tom" run.v.01 Agent -1`)
	if base != template(lang.SBN, `female.n.02 Name "Ann" sing.v.02 Agent -1`) || base == template(lang.SBN, `male.n.02 Name "Tom" NEGATION <1 run.v.01 Agent -1`) {
		t.Error("SBN templates must differ in structure alone")
	}
}
