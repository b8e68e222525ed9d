package builtins_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/testenv"
)

// leastPercent has what the rules must reach on each measure of the report.
var leastPercent = map[string]float64{
	"sites that are found":                                   90,
	"triggers found that are sites":                          90,
	"antecedents that are right":                             75,
	"antecedents that are right, in the more confident half": 90,
}

// A file such as ewt-train.tsv has model-made labels for ud/ewt/train.conllu, in the form that
// ellipsis_report reads. With -v, the test prints each part's figures. A part may have only twenty
// sites, so the least figures are asked of all parts together.
func TestEllipsisInTreebanks(t *testing.T) {
	right, tried := map[string]float64{}, map[string]float64{}
	for _, labels := range testenv.Glob(t, "testdata/ellipsis/ud/*.tsv") {
		name := strings.TrimSuffix(filepath.Base(labels), ".tsv")
		t.Run(name, func(t *testing.T) {
			treebank, part, _ := strings.Cut(name, "-")
			path := testenv.Glob(t, filepath.Join(testenv.Data(t), "ud", treebank, part+".conllu*"))[0]
			rules := fmt.Sprintf(".use ellipsis_report. .extend annotation/4. .input annotation/4 %q header.", labels)
			ask := askingOf(t, graft.Input{Path: path}, rules)
			t.Log(ask("ellipsis_total(_, What, Count)"))
			scores := ask("ranking_score(_, file, Measure, Right, Of, Percent)")
			if len(scores) != len(leastPercent) {
				t.Errorf("the measures are %q", scores)
			}
			for _, score := range scores {
				t.Log(score)
				var partRight, partTried float64
				if _, err := fmt.Sscan(score[1]+" "+score[2], &partRight, &partTried); err != nil {
					t.Fatal(err)
				}
				right[score[0]] += partRight
				tried[score[0]] += partTried
			}
			for _, row := range ask(`ellipsis_total(_, "sites", Total), member(Trait, [all, auxiliary, construction, distance, candidates, polarity]),
				Sum = sum { N, S, V : nearest_wins(_, S, Trait, V, N, _, _, _) }, Listed = count { D, I, T : listed_site(D, I, _, _, _, _, _, T) },
				(Sum != Total ; Listed != Total)`) {
				t.Errorf("the total, the table and the list differ: %q", row)
			}
		})
	}
	for measure, sites := range tried {
		if 100*right[measure] < leastPercent[measure]*sites {
			t.Errorf("%s: %v of %v, want at least %v%%", measure, right[measure], sites, leastPercent[measure])
		}
	}
}
