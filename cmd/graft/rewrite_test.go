package main

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graft/graft/internal/base/testenv"
	"github.com/graft/graft/internal/base/textfile"
)

// verbatim returns the text of a file, which may be gzipped.
func (w workspace) verbatim(path string) string {
	w.Helper()
	f, err := os.Open(path)
	if err != nil {
		w.Fatal(err)
	}
	defer f.Close()
	in, err := textfile.NewVerbatim(f)
	if err != nil {
		w.Fatal(err)
	}
	text, err := in.ReadTo(math.MaxInt)
	if err != nil {
		w.Fatal(err)
	}
	return text
}

const renaming = `
removed(role(A, %[1]q, B)) :- role(A, %[1]q, B).          added(role(A, %[2]q, B)) :- role(A, %[1]q, B).
removed(constant(A, %[1]q, B)) :- constant(A, %[1]q, B).  added(constant(A, %[2]q, B)) :- constant(A, %[1]q, B).
removed(node(N, D, %[1]q)) :- node(N, D, %[1]q).          added(node(N, D, %[2]q)) :- node(N, D, %[1]q).`

func TestRewriteChangesNothingElseInRealFiles(t *testing.T) {
	data := testenv.Data(t)
	for _, c := range []struct{ pattern, old, renamed, option string }{
		{"amr/*.amr", "ARG1", "ARG9", ""},
		{"calls/seal*", "location", "whereabouts", ""},
		{"cogs/dev*", "cake", "gateau", ""},
		{"cogs/recogs*", "agent", "doer", ""},
		{"geoquery/*.csv", "loc_2", "inside_2", ""},
		{"geoquery/*-split/t*[nd].json", "loc_2", "inside_2", ""},
		{"geoquery/raw/*-en.corpus", "loc_2", "inside_2", ""},
		{"lispress/*.gz", "Yield", "Give", ""},
		{"logic/atis*", "_from", "_leaving", ""},
		{"logic/geo_prolog*fixed.tsv", "next_to", "beside", ""},
		{"logic/overnight*", "string", "word", ""},
		{"mrp/*", "ARG1", "ARG9", ""},
		{"pmb/4.0.0/*.sbn", "Time", "CauserOf", ""},
		{"pmb/5.1.0/*/*test*.sbn", "Time", "CauserOf", ""},
		{"pmb/5.1.0/[de]?/train*.sbn", "Time", "CauserOf", ""},
		{"pmb/[ap]*/*.sbn", "Time", "CauserOf", ""},
		{"scan/dev*.json", "i_twice", "i_double", ""},
		{"sql/*.jsonl", "avg", "mean", ""},
		{"top/PIZZA*", "TOPPING", "EXTRA", "--meaning-key=dev.TOP"},
		{"top/hinglish*", "SL:DATE_TIME", "SL:WHEN", "--meaning-key=cs_parse"},
		{"ud/ewt/train*", "nsubj", "nsubj:zq", ""},
		{"umr/*", "aspect", "aktionsart", ""},
	} {
		for _, path := range testenv.Glob(t, filepath.Join(data, c.pattern)) {
			t.Run(strings.TrimPrefix(path, data+"/"), func(t *testing.T) {
				w := workspace{t, t.TempDir()}
				w.run(append([]string{"graft", "load", "c", path}, strings.Fields(c.option)...)...)
				old, renamed := c.old, c.renamed
				source, out := w.verbatim(path), filepath.Join(w.dir, "out"+textfile.Extension(path))
				w.write("none.dl", `rewritten(D, M) :- meaning(D, M), text(D, "no such text").`)
				w.run("graft", "rewrite", "none.dl", "--in", "c", "-o", out)
				if w.verbatim(out) != source {
					t.Error("rules that match nothing have changed the file")
				}
				w.write("rename.dl", fmt.Sprintf(renaming, old, renamed))
				w.run("graft", "rewrite", "rename.dl", "--in", "c", "-o", out)
				got := w.verbatim(out)
				if got == source {
					t.Errorf("%s is not renamed", old)
				}
				gotLines := strings.Split(strings.ReplaceAll(got, renamed, old), "\n")
				for i, want := range strings.Split(strings.ReplaceAll(source, renamed, old), "\n") {
					if i >= len(gotLines) || gotLines[i] != want {
						t.Fatalf("line %d differs in more than %s", i+1, old)
					}
				}
			})
		}
	}
}

func TestOtherReadersFindTheEditsThatWereMeant(t *testing.T) {
	w := workspace{t, t.TempDir()}
	w.need("penman and conllu", "python3", "-c", "import penman, conllu")
	graft, err := exec.LookPath("graft")
	if err != nil {
		t.Fatal(err)
	}
	t.Log(w.run("python3", filepath.Join(repository(t), "cmd/graft/testdata/readers/edits.py"), graft, testenv.Data(t)))
}
