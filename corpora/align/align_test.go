package align_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/align"
	"github.com/graft/graft/corpora/format"
	"github.com/graft/graft/internal/base/testenv"
	"github.com/graft/graft/lang"
)

func analyze(text, meaning string) corpora.Document {
	return corpora.Analyze(lang.SBN, corpora.Record{Text: text, Meaning: meaning})
}

func words(tokens []lang.Token) []string {
	list := make([]string, len(tokens))
	for i, token := range tokens {
		list[i] = token.Word
	}
	return list
}

func TestCases(t *testing.T) {
	file, err := os.ReadFile("testdata/cases.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range strings.Split(strings.TrimSpace(string(file)), "\n\n")[1:] {
		lines := strings.Split(block, "\n")
		d := analyze(lines[0], lines[1])
		var found []string
		for concept, e := range d.Leaves {
			if e != corpora.Unaligned {
				found = append(found, fmt.Sprint(concept, " ", strings.Join(words(d.Tokens[e.From:e.To+1]), " ")))
			}
		}
		got := strings.Join(found, " | ")
		if got != lines[2] || d.IllFormed != "" {
			t.Errorf("%s %s\n got %s\nwant %s", d.Text, d.IllFormed, got, lines[2])
		}
	}
}

func TestLongDocumentKeepsItsPlace(t *testing.T) {
	const (
		repeats  = 2000
		sentence = "Tom left, and so did Mary. "
		meaning  = `male.n.02 Name "Tom" leave.v.01 Theme -1 CONTINUATION <1 leave.v.01 Theme +1 female.n.02 Name "Mary"`
	)
	d := analyze(strings.Repeat(sentence, repeats), meaning+strings.Repeat(" CONTINUATION <1 "+meaning, repeats-1))
	for i := range repeats {
		spoken, copied := d.Leaves[4*i+1], d.Leaves[4*i+2]
		if spoken.From != 8*i+1 || copied != corpora.Unaligned {
			t.Fatalf("sentence %d: the verb is at %v and its copy at %v", i, spoken, copied)
		}
	}
}

func readReal(t testing.TB, path string) []corpora.Document {
	corpus, _, err := format.Read(t.Context(), []format.Input{{Path: filepath.Join(testenv.Data(t), path)}}, format.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	documents := make([]corpora.Document, len(corpus.Records))
	for i, record := range corpus.Records {
		documents[i] = corpora.Analyze(lang.SBN, record)
	}
	return documents
}

// PMB 4 gives a concept the function words around it too, so a match is an overlap.
func TestAgreesWithPMB4(t *testing.T) {
	var given, found, agreed int
	for _, d := range readReal(t, "pmb/4.0.0/en-dev.sbn") {
		for i, theirs := range d.Extents {
			if theirs == corpora.Unaligned || d.Graph.Concepts[i].Lemma == "time" {
				continue
			}
			given++
			ours := d.Leaves[i]
			if ours != corpora.Unaligned {
				found++
				if ours.From <= theirs.To && theirs.From <= ours.To {
					agreed++
				}
			}
		}
	}
	t.Logf("the file aligns %d concepts other than times; %d are found, and %d of those agree", given, found, agreed)
	if found < 3653 || 100*agreed < 98*found {
		t.Error("the manual says that 3,653 are found, and that 98% of those agree")
	}
}

func FuzzConcepts(f *testing.F) {
	f.Add("Tom's picked up twenty-two ice creams, hasn’t he?", `male.n.02 Name "Tom" pick_up.v.01 Time +9 NEGATION <1 quantity.n.01 EQU 22 ice_cream.n.01 Role -7`)
	f.Add("n't ' É", `_.v.01 '.a.01 x.n.01 Name " é"`)
	f.Fuzz(func(t *testing.T, text, meaning string) {
		d := analyze(text, meaning)
		for _, e := range d.Leaves {
			if e != corpora.Unaligned && (e.From < 0 || e.From > e.To || e.To >= len(d.Tokens)) {
				t.Errorf("extent %v in %d tokens", e, len(d.Tokens))
			}
		}
	})
}

func BenchmarkConcepts(b *testing.B) {
	documents := readReal(b, "pmb/5.1.0/en")
	texts := make([][]string, len(documents))
	for i, d := range documents {
		texts[i] = words(d.Tokens)
	}
	for i := 0; b.Loop(); i = (i + 1) % len(documents) {
		align.Concepts[corpora.Extent](documents[i].Graph, texts[i])
	}
}
