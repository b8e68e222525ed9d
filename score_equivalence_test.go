package graft_test

import (
	"os"
	"strings"
	"testing"

	"github.com/graft/graft"
)

// The pairs are model-written.
func TestWhichTreesAreEquivalent(t *testing.T) {
	table, err := os.ReadFile("testdata/equivalent.tsv")
	if err != nil {
		t.Fatal(err)
	}
	file := func(meaning string) graft.Input {
		return graft.Input{Path: "meaning.txt", Reader: strings.NewReader(meaning + "\n")}
	}
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		cells := strings.Split(row, "\t")
		scores, err := graft.Memory().Score(t.Context(), file(cells[0]), []graft.Input{file(cells[1])}, graft.ScoreOptions{Errors: true})
		if err != nil {
			t.Errorf("%s: %v", row, err)
			continue
		}
		parser := scores.Parsers[0]
		want := cells[2] == "1"
		pair := parser.Pairs[0]
		if pair.IllFormed != "" || (pair.Equivalent.Low == 1) != want || (len(parser.Errors) == 0) != want || pair.Matched == 1 && !want {
			t.Errorf("%s: got %+v, with %d errors", row, pair, len(parser.Errors))
		}
	}
}
