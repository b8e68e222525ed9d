package graft_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graft/graft"
	"github.com/graft/graft/corpora/format"
	"github.com/graft/graft/internal/base/testenv"
	"github.com/graft/graft/lang"
)

func dataFile(t *testing.T, path string) graft.Input {
	return graft.Input{Path: filepath.Join(testenv.Data(t), path)}
}

// The expected files hold the optima of an integer program, on the triples of smatch 1.0.4.
func TestScoreReproducesProvedOptimaOfAMR(t *testing.T) {
	for _, name := range []string{"bart", "t5"} {
		parser := scoreOne(t, dataFile(t, "amr/prince-200.gold.amr"), dataFile(t, "amr/prince-200."+name+".amr"), graft.ScoreOptions{})
		expected, err := os.ReadFile(dataFile(t, "amr/prince-200."+name+".expected.tsv").Path)
		if err != nil {
			t.Fatal(err)
		}
		got := "line\tmatched\tpredicted\tgold\n"
		for _, p := range parser.Pairs {
			got += fmt.Sprintf("%d\t%d\t%d\t%d\n", p.Number, p.Matched, p.Predicted, p.Gold)
		}
		if got != string(expected) || parser.Unproved > 0 {
			t.Errorf("%s has %d unproved pairs, and the counts\n%s", name, parser.Unproved, got)
		}
	}
}

// The figures are amrlib 0.8.1's. It climbs hills, so those by Smatch may fall a little short of the optimum.
func TestAMRBreakdownAgreesWithAmrlib(t *testing.T) {
	for name, figures := range map[string]map[string]float64{
		"t5":   {"unlabelled": 0.7972, "no_senses": 0.7559, "concepts": 0.8377, "names": 0.3636, "negation": 0.7593, "reentrancy": 0.6258, "roles": 0.7088},
		"bart": {"unlabelled": 0.8039, "no_senses": 0.7560, "concepts": 0.8343, "names": 0.5455, "negation": 0.7238, "reentrancy": 0.6422, "roles": 0.7062},
	} {
		parser := scoreOne(t, dataFile(t, "amr/prince-200.gold.amr"), dataFile(t, "amr/prince-200."+name+".amr"), graft.ScoreOptions{})
		got := map[string]float64{}
		for _, kind := range parser.Kinds {
			got[kind.Name] = kind.F1()
		}
		for aspect, want := range figures {
			gap := got[aspect] - want
			if !(-0.0001 < gap && gap < 0.002) {
				t.Errorf("%s has %.4f for %s, and amrlib %.4f", name, got[aspect], aspect, want)
			}
		}
	}
}

func TestShuffledAndRenamedProgramsAreEquivalent(t *testing.T) {
	gold := dataFile(t, "logic/atis_lambda_train.tsv")
	corpus, _, err := format.Read(t.Context(), []graft.Input{gold}, graft.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	var predictions strings.Builder
	rng := rand.New(rand.NewPCG(1, 2))
	for _, r := range corpus.Records {
		program, err := corpus.Notation.ParseTree(r.Meaning)
		if err != nil {
			t.Fatal(err)
		}
		for s := range program.Preorder() {
			if s.Name == "_and" || s.Name == "_or" {
				rng.Shuffle(len(s.Args), func(i, j int) { s.Args[i], s.Args[j] = s.Args[j], s.Args[i] })
			} else if name, ok := strings.CutPrefix(s.Name, "$"); ok {
				s.Name = "$y" + name
			}
		}
		fmt.Fprintln(&predictions, corpus.Notation.Format(lang.Meaning{Term: program}))
	}
	parser := scoreOne(t, gold, graft.Input{Path: "shuffled.txt", Reader: strings.NewReader(predictions.String())}, graft.ScoreOptions{Errors: true})
	if parser.Equivalent.Low != 1 || parser.Score.High > 0.1 || len(parser.Errors) > 0 {
		t.Errorf("exact match %v, equivalent %v, %d errors", parser.Score.Bounds, parser.Equivalent.Bounds, len(parser.Errors))
	}
}
