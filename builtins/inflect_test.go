package builtins_test

import (
	"strings"
	"testing"

	"github.com/graft/graft"
)

func TestInflectAndEnglish(t *testing.T) {
	program, err := graft.Compile(graft.RuleFile("english"))
	if err != nil {
		t.Fatal(err)
	}
	for goal, want := range map[string]string{
		`inflect(learn, past, W)`:                      "learned",
		`inflect_any(learn, past, W)`:                  "learned learnt",
		`inflect(put, F, put)`:                         "base participle past",
		`inflect(L, past, "gave up"), L = give_up`:     "give_up",
		`inflect(L, plural, mice)`:                     "mouse",
		`inflect(L, past, learnt)`:                     "",
		`inflect(3, past, W)`:                          "",
		`auxiliary(W, be, present), agrees(W, 2, _)`:   "are",
		`auxiliary(W, do, _), agrees(W, 3, singular)`:  "did does",
		`negative(will, _N), written(W, _N)`:           "WON'T WON’T Won't Won’t won't won’t",
		`pronoun(W, 3, singular, female, independent)`: "hers",
	} {
		query, err := program.Prepare(goal)
		if err != nil {
			t.Fatal(err)
		}
		rows, err := graft.Memory().Run(t.Context(), query)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for row := range rows.All() {
			got = append(got, string(row[0].AppendText(nil)))
		}
		joined := strings.Join(got, " ")
		if joined != want {
			t.Errorf("%s: got %q, want %q", goal, joined, want)
		}
		rows.Close()
	}
	_, err = program.Prepare(`inflect(go, ing, W)`)
	if err == nil || !strings.Contains(err.Error(), "gerund") {
		t.Errorf("an unknown form gave the error %v, want a list of the forms", err)
	}
}
