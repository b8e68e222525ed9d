package split

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/lang"
)

// madeCorpus has 600 records of 30 templates, some texts twice, and one predicate only once.
func madeCorpus() *corpora.Corpus {
	c := &corpora.Corpus{Spelling: corpora.Spelling{Notation: lang.FunQL}}
	for i := range 600 {
		c.Records = append(c.Records, corpora.Record{
			Text:    fmt.Sprint("q", i%570, strings.Repeat(" w", i%10)),
			Meaning: fmt.Sprintf("f%d(%sstateid(s%d)%s)", i%5, strings.Repeat("g(", i%6), i, strings.Repeat(")", i%6)),
		})
	}
	c.Records[7].Meaning = "rare(all)"
	return c
}

func divide(t *testing.T, c *corpora.Corpus, method Method, seed uint64) (parts []Part, sizes [3]int) {
	t.Helper()
	result, err := Divide(t.Context(), c, Plan{Method: method, Dev: 60, Test: 0.2, Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	for _, part := range result.Parts {
		sizes[part]++
	}
	return result.Parts, sizes
}

// together checks that records with one key are in one part.
func together(t *testing.T, c *corpora.Corpus, parts []Part, key func(corpora.Record) string) {
	t.Helper()
	seen := map[string]Part{}
	for i, r := range c.Records {
		part, ok := seen[key(r)]
		if ok && part != parts[i] {
			t.Fatalf("%s is in %s and in %s", key(r), part, parts[i])
		}
		seen[key(r)] = parts[i]
	}
}

func textOf(r corpora.Record) string { return r.Text }

func TestRandom(t *testing.T) {
	c := madeCorpus()
	parts, sizes := divide(t, c, Random, 1)
	if sizes != [3]int{420, 60, 120} {
		t.Errorf("the sizes are %v", sizes)
	}
	together(t, c, parts, textOf)
	other, _ := divide(t, c, Random, 2)
	if slices.Equal(parts, other) {
		t.Error("the seed makes no difference")
	}
	slices.Reverse(c.Records)
	reversed, _ := divide(t, c, Random, 1)
	slices.Reverse(reversed)
	if !slices.Equal(parts, reversed) {
		t.Error("the order of the records makes a difference")
	}
}

func TestATextWithTwoLengthsStaysTogether(t *testing.T) {
	c := madeCorpus()
	for i := range 20 {
		c.Records[i].Text = strings.ToUpper(c.Records[599-i].Text) + " ?"
	}
	for _, method := range []Method{Length, MeaningLength} {
		parts, _ := divide(t, c, method, 1)
		together(t, c, parts, func(r corpora.Record) string { return corpora.TextKey(r.Text) })
	}
}

func TestLength(t *testing.T) {
	c := madeCorpus()
	for method, length := range map[Method]func(corpora.Record) int{
		Length:        func(r corpora.Record) int { return len(strings.Fields(r.Text)) },
		MeaningLength: func(r corpora.Record) int { return strings.Count(r.Meaning, "(") },
	} {
		parts, _ := divide(t, c, method, 1)
		var lengths [3][]int
		for i, r := range c.Records {
			lengths[parts[i]] = append(lengths[parts[i]], length(r))
		}
		if slices.Max(lengths[Train]) >= slices.Min(lengths[Dev]) || slices.Max(lengths[Dev]) >= slices.Min(lengths[Test]) {
			t.Errorf("%s: the parts overlap in length", method)
		}
	}
}

func TestTooAlike(t *testing.T) {
	c := madeCorpus()
	c.Records = []corpora.Record{c.Records[0], c.Records[30], c.Records[60]}
	for _, method := range []Method{Length, MeaningLength} {
		_, err := Divide(t.Context(), c, Plan{Method: method, Test: 1})
		if err == nil || !strings.Contains(err.Error(), "too alike") {
			t.Errorf("%s: got %v", method, err)
		}
	}
}

func TestShotsAreNestedAndUniform(t *testing.T) {
	records := madeCorpus().Records[:20]
	chosen := map[string]int{}
	for seed := range uint64(1000) {
		few, _ := Shots(records, 5, seed)
		more, _ := Shots(records, 9, seed)
		for _, r := range few {
			chosen[r.Text]++
			if !slices.ContainsFunc(more, func(m corpora.Record) bool { return m.Text == r.Text }) {
				t.Fatalf("seed %d: %s is among 5 shots but not among 9", seed, r.Text)
			}
		}
	}
	for _, r := range records {
		n := chosen[r.Text]
		if n < 200 || n > 300 {
			t.Errorf("%s was chosen %d times, not about 250", r.Text, n)
		}
	}
}
