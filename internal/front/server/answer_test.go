package server

import (
	"strconv"
	"strings"
	"testing"
	"time"
)

var onSamples = Config{Store: "none", UseSamples: true, MaxMemory: 1 << 30, Timeout: time.Hour}

// inProcess answers on the samples without a server.
func inProcess(t *testing.T, r request) table {
	t.Helper()
	tables, err := job{Config: onSamples, Request: r}.answer(t.Context())
	if err != nil {
		t.Fatalf("%s: %v", r.Goal, err)
	}
	return tables[0]
}

func TestABarHasAsManyMatchesAsItCounts(t *testing.T) {
	for _, goal := range []string{
		"concept(V, _, Verb, v, _) select Verb, count(V) as N",
		"token(_D, _I, Word) select string_upper(string_lower(Word)) as Upper, count(*) as N",
		"token(D, I, _) select I mod 3 + 1 as Third, count(I) as N",
		"token(D, I, _) select D, count(I) as N",
		"token(D, I, _) select I / 4.0 as Quarter, count(I) as N",
		"subterm(_N, Term), not child(_N, 1, _M) select Term, count(*) as N % a comment",
		"(role(_V, Label, _X) ; constant(_V, Label, _)) select [Label, a] as Pair, count(*) as N",
		"concept(V, _, _, v, _), Roles = list { L : role(V, L, _) } select Roles, count(V) as N",
		`concept(V, _, Verb, v, _), (role(V, "Agent", A) ; role(V, "Theme", T)) select Verb, count(V) as N`,
		`role(V, Label, X) ; constant(V, Label, Y) select Label, count(V) as N`,
		"meaning(D, M) select M, count(D) as N",
	} {
		counts := inProcess(t, request{Goal: goal})
		if counts.BarColumn != 1 || len(counts.Rows) == 0 {
			t.Fatalf("%s: %d rows have bars of column %d", goal, len(counts.Rows), counts.BarColumn)
		}
		for _, row := range counts.Rows[:min(len(counts.Rows), 8)] {
			if got := inProcess(t, request{Goal: row.Matches}).Total; strconv.Itoa(got) != row.Cells[1] {
				t.Errorf("%s has %d rows, but its bar is %v", row.Matches, got, row.Cells)
			}
		}
	}
}

func TestWhyExplainsJustItsRow(t *testing.T) {
	row := inProcess(t, request{Goal: "concept(V, _, Verb, v, _)"}).Rows[5]
	got, err := job{Config: onSamples, Request: request{Goal: row.Matches}}.why(t.Context())
	if err != nil || !strings.HasPrefix(got, "concept("+row.Cells[0]) || strings.Count(got, "\n") != 1 {
		t.Errorf("for %v got %q, %v", row.Cells, got, err)
	}
}

func TestOnlyAmountsHaveBars(t *testing.T) {
	const rules = `sense(L, S) :- concept(_, _, L, v, S).
		uses(L, S, N) :- sense(L, S), N = count { V : concept(V, _, L, v, S) }.
		again(L, S, N) :- uses(L, S, N) ; again(L, S, N).`
	for goal, want := range map[string]int{
		"concept(_, _, Lemma, v, Sense)":                          -1,
		"concept(_, _, Lemma, v, Sense) select Lemma, max(Sense)": -1,
		"concept(V, _, _, v, Sense) select Sense, count(V)":       1,
		"sense(Lemma, Sense)":                                     -1,
		"again(Lemma, Sense, N)":                                  2,
		"uses(L, S, N) select L, N as Uses, S":                    1,
		"sense(L, _), Senses = count { S : sense(L, S) }":         1,
		"concept(_, _, L, v, _), First = min { S : sense(L, S) }": -1,
	} {
		if got := inProcess(t, request{Goal: goal, Rules: rules}).BarColumn; got != want {
			t.Errorf("%s has bars in column %d, want %d", goal, got, want)
		}
	}
}

func TestAQueryMarksTheWordsThatItMatches(t *testing.T) {
	for goal, want := range map[string]string{
		`token(D, I, capital), token(D, I - 1, the), token(D, I + 1, of)`:    "[the capital of]",
		`token(D, I, capital), token(D, I + 1000, _) ; token(D, I, capital)`: " capital ",
		"The Capital": "[the capital]",
	} {
		got := bracketed(inProcess(t, request{Goal: goal, In: []string{"geo"}}).Rows[0].Figures[0].Sentence)
		if !strings.Contains(got, want) {
			t.Errorf("%s shows %q, want %q in it", goal, got, want)
		}
	}
}
