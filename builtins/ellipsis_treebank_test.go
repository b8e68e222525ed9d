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
	tally := rankingTally{}
	for _, labels := range testenv.Glob(t, "testdata/ellipsis/ud/*.tsv") {
		name := strings.TrimSuffix(filepath.Base(labels), ".tsv")
		t.Run(name, func(t *testing.T) {
			treebank, part, _ := strings.Cut(name, "-")
			path := testenv.Glob(t, filepath.Join(testenv.Data(t), "ud", treebank, part+".conllu*"))[0]
			tally.add(t, path, labels)
		})
	}
	tally.check(t)
}

// This treebank is model-written, and has conversation, interviews, fiction, instructions and academic prose.
func TestEllipsisInOtherGenres(t *testing.T) {
	tally := rankingTally{}
	tally.add(t, "testdata/ellipsis/genres/treebank.conllu", "testdata/ellipsis/genres/labels.tsv")
	tally.check(t)
}

// A rankingTally sums each measure of the report over several treebanks.
type rankingTally map[string]struct{ right, tried float64 }

// add scores the rules against the labels of a treebank, and checks that the report's totals agree.
func (tally rankingTally) add(t *testing.T, path, labels string) {
	rules := fmt.Sprintf(".use ellipsis_report. .extend annotation/4. .input annotation/4 %q header.", labels)
	ask := askingOf(t, graft.Input{Path: path}, rules)
	t.Log(ask("ellipsis_total(_, What, Count)"))
	scores := ask("ranking_score(_, file, Measure, Right, Of, Percent)")
	if len(scores) != len(leastPercent) {
		t.Errorf("the measures are %q", scores)
	}
	for _, score := range scores {
		t.Log(score)
		var right, tried float64
		if _, err := fmt.Sscan(score[1]+" "+score[2], &right, &tried); err != nil {
			t.Fatal(err)
		}
		sum := tally[score[0]]
		sum.right += right
		sum.tried += tried
		tally[score[0]] = sum
	}
	for _, row := range ask(`ellipsis_total(_, "sites", Total), member(Trait, [all, auxiliary, construction, distance, candidates, polarity]),
				Sum = sum { N, S, V : nearest_wins(_, S, Trait, V, N, _, _, _) }, Listed = count { D, I, T : listed_site(D, I, _, _, _, _, _, T) },
				(Sum != Total ; Listed != Total)`) {
		t.Errorf("the total, the table and the list differ: %q", row)
	}
}

func (tally rankingTally) check(t *testing.T) {
	for measure, sum := range tally {
		if 100*sum.right < leastPercent[measure]*sum.tried {
			t.Errorf("%s: %v of %v, want at least %v%%", measure, sum.right, sum.tried, leastPercent[measure])
		}
	}
}
