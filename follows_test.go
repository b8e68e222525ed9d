package graft_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft"
)

// A sentence has one word, and a place in its text, from 0.
type sentence struct{ word, place int }

func randomTexts(n int) []sentence {
	random := rand.New(rand.NewPCG(1, 2))
	all := make([]sentence, n)
	for i := range all {
		all[i].word = random.IntN(4)
		if i > 0 && (i%1024 == 0 || random.IntN(6) > 0) {
			all[i].place = all[i-1].place + 1
		}
	}
	return all
}

// The engine works on a segment of 1,024 documents at a time, and follows alone leads from one to another.
func TestFollowsAgreesWithAPlainReading(t *testing.T) {
	all := randomTexts(3500)
	var treebank, turns strings.Builder
	for i, s := range all {
		if s.place == 0 {
			treebank.WriteString("# newdoc\n")
		}
		fmt.Fprintf(&treebank, "1\tw%d\tw%[1]d\tX\t_\t_\t0\troot\t_\t_\n\n", s.word)
		fmt.Fprintf(&turns, `{"dialogue_id": %d, "turn_index": %d, "text": "w%d", "program": "f(a)"}`+"\n", i-s.place, s.place, s.word)
	}
	rules := ruleText(`
		.table previous/2, earlier/2.
		previous(D, Word) :- follows(D, B), token(B, 0, Word).
		earlier(D, B) :- follows(D, B).
		earlier(D, B) :- earlier(D, Between), follows(Between, B).
		since(D) :- token(D, 0, w0).
		since(D) :- follows(D, B), since(B).`)
	inText := func(i int) []sentence { return all[i-all[i].place : i] }
	isFirstWord := func(s sentence) bool { return s.word == 0 }
	goals := map[string]func(i int) bool{
		"follows(D, _)":                                 func(i int) bool { return all[i].place > 0 },
		"doc(D, _, _), not follows(_, D)":               func(i int) bool { return i+1 == len(all) || all[i+1].place == 0 },
		"previous(D, W), token(D, 0, W)":                func(i int) bool { return all[i].place > 0 && all[i-1].word == all[i].word },
		"follows(A, D), token(A, 0, w1)":                func(i int) bool { return i+1 < len(all) && all[i+1].place > 0 && all[i+1].word == 1 },
		"follows(D, A), follows(A, _)":                  func(i int) bool { return all[i].place > 1 },
		"earlier(D, B), token(B, 0, w0)":                func(i int) bool { return slices.ContainsFunc(inText(i), isFirstWord) },
		"since(D)":                                      func(i int) bool { return isFirstWord(all[i]) || slices.ContainsFunc(inText(i), isFirstWord) },
		"doc(D, _, _), 3 = count { B : earlier(D, B) }": func(i int) bool { return all[i].place == 3 },
	}
	for _, text := range []string{treebank.String(), turns.String()} {
		db, err := graft.Open(filepath.Join(t.TempDir(), "graft.db"))
		if err != nil {
			t.Fatal(err)
		}
		load := func(name, text string) {
			if _, err := db.Load(t.Context(), name, []graft.Input{{Path: name, Reader: strings.NewReader(text)}}, graft.LoadOptions{}); err != nil {
				t.Fatal(err)
			}
		}
		check := func(corpus, goal string, holds func(i int) bool) {
			count, sum := 0, 0
			for i := range all {
				if holds(i) {
					count++
					sum += i + 1
				}
			}
			ids := fmt.Sprintf("{ Id : %s, doc(D, %s, Name), number_string(Id, Name) }", goal, corpus)
			got, err := answer(t.Context(), db, "N = count "+ids+", Sum = sum "+ids, rules)
			want := fmt.Sprintf("N = %d, Sum = %d", count, sum)
			if err != nil || got != want {
				t.Errorf("%s in %s: got %s (%v), want %s", goal, corpus, got, err, want)
			}
		}
		load("a", text)
		load("b", text)
		for goal, holds := range goals {
			check("a", goal, holds)
			check("b", goal, holds)
		}

		var kept bytes.Buffer
		options := graft.ExportOptions{Writer: &kept, Format: "jsonl", Filter: graft.Filter{Where: "token(D, 0, W), W != w2"}}
		if text == treebank.String() {
			options.Format = "conllu"
		}
		if _, err := db.Export(t.Context(), "a", options); err != nil {
			t.Fatal(err)
		}
		load("kept", kept.String())
		pairs := 0
		for i, s := range all {
			if s.place > 0 && s.word != 2 && all[i-1].word != 2 {
				pairs++
			}
		}
		got, err := answer(t.Context(), db, "N = count { D : follows(D, _), doc(D, kept, _) }", nil)
		if err != nil || got != fmt.Sprint("N = ", pairs) {
			t.Errorf("after a filter, got %s (%v), want %d", got, err, pairs)
		}
	}
}
