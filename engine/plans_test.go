package engine_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/testenv"
)

// This test keeps a record of plans in testdata/plans, so that a change to the
// planner shows what it does to them. A plan that differs is
// not wrong for that: read the difference, and time the query if in doubt.
var update = flag.Bool("update", false, "record the plans in testdata/plans anew")

func TestPlansOfWorkloads(t *testing.T) {
	db, data := graft.Memory(), testenv.Data(t)
	for name, path := range map[string]string{"pmb": "pmb/5.1.0/en", "funql": "geoquery/raw/geoFunql-en.corpus", "cogs": "cogs/train.tsv", "amr": "amr/prince.amr"} {
		must(db.Load(t.Context(), name, []graft.Input{{Path: filepath.Join(data, path)}}, graft.LoadOptions{}))
	}
	var edges strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&edges, "%d\t%d\n", i/5, i*i%1999)
	}
	graph := filepath.Join(t.TempDir(), "graph.tsv")
	must(0, os.WriteFile(graph, []byte(edges.String()), 0o666))
	for _, path := range testenv.Glob(t, "../bench/workloads/*.dl") {
		name, corpus := strings.TrimSuffix(filepath.Base(path), ".dl"), "pmb"
		if notation, _, _ := strings.Cut(name, "_"); slices.Contains([]string{"funql", "cogs", "amr"}, notation) {
			corpus = notation
		}
		text := regexp.MustCompile(`"\w+\.tsv"`).ReplaceAllLiteralString(string(must(os.ReadFile(path))), `"`+filepath.ToSlash(graph)+`"`)
		program := must(graft.Compile(graft.RuleText(name, text)))
		session := must(db.Session(t.Context(), program, graft.In(corpus)))
		plan := must(session.Explain(t.Context(), program.Queries()[0]))
		must(0, session.Close())
		checkPlans(t, filepath.Join("testdata/plans/workloads", name+".txt"), name, []string{plan})
	}
}

// checkPlans takes the plans of the rules in one file. It leaves out line
// numbers, estimates and repeats, so that only a change of order or method shows.
func checkPlans(t *testing.T, path, file string, plans []string) {
	noise := regexp.MustCompile(`(?m) at \S+:\d+| +(a row or so|about [\d,]+ rows)$`)
	gap := regexp.MustCompile(`(\S)  +`)
	got, seen := "", map[string]bool{}
	for rule := range strings.SplitSeq(strings.Join(plans, "\n"), "\n\n") {
		own := strings.Contains(rule, " at "+file+":") || strings.Contains(rule, " at "+file+".dl:") || strings.Contains(rule, " at query:")
		rule = strings.TrimSpace(gap.ReplaceAllString(noise.ReplaceAllString(rule, ""), "$1: "))
		if own && !seen[rule] {
			got, seen[rule] = got+rule+"\n\n", true
		}
	}
	if *update {
		must(0, os.MkdirAll(filepath.Dir(path), 0o777))
		must(0, os.WriteFile(path, []byte(got), 0o666))
	}
	if want, _ := os.ReadFile(path); got != strings.ReplaceAll(string(want), "\r\n", "\n") {
		t.Errorf("the plans differ from %s; to see how, run \"go test ./engine -run Plans -update\" and then \"git diff\"", path)
	}
}
