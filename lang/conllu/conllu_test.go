package conllu_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/facts"
	"github.com/graft/graft/internal/front/draw"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/conllu"
	"github.com/graft/graft/lang/fault"
)

func rows(lines ...string) string { return strings.ReplaceAll(strings.Join(lines, "\n"), " ", "\t") }

func word(id, head string) string { return id + " a a X _ _ " + head + " dep _ _" }

func TestFaultsAreNamedWithTheirLines(t *testing.T) {
	for _, c := range []struct {
		text   string
		reason fault.Reason
		line   int
	}{
		{rows(word("0.1", "_"), word("1-2", "_"), word("1", "0"), word("1.1", "_"), word("2", "1")), "", 0},
		{rows(word("1", "_"), word("2", "_")), "", 0},
		{"", fault.Empty, 0},
		{rows(word("0.1", "_")), fault.Syntax, 0},
		{rows(word("01", "0")), fault.Syntax, 0},
		{rows(word("1", "0"), word("1.2", "_")), fault.Syntax, 1},
		{rows(word("1", "0"), word("1-2", "_"), word("2", "1")), fault.Syntax, 1},
		{rows(word("1-2", "_"), word("1", "0"), word("2-3", "_"), word("2", "1"), word("3", "1")), fault.Syntax, 2},
		{rows(word("1-3", "_"), word("1", "0"), word("2", "1")), fault.Syntax, 2},
		{rows(word("1", "0"), word("2", "")), fault.Syntax, 1},
		{rows(word("1", "0"), "# sent_id", word("1", "0")), fault.Syntax, 1},
		{rows(word("1", "0"), word("2", "-1")), fault.Dangling, 1},
		{rows(word("1", "0"), "2 a a X _ _ 1 dep 1.1:dep _"), fault.Dangling, 1},
		{rows(word("1", "0"), word("2", "_")), fault.Isolated, 1},
		{rows(word("1", "0"), word("2", "2")), fault.Cycle, 1},
	} {
		_, err := lang.CoNLLU.ParseChecked(c.text)
		if fault.ReasonOf(err) != c.reason || fault.LineOf(err) != c.line {
			t.Errorf("%q: got %q on line %d (%v), want %q on line %d", c.text, fault.ReasonOf(err), fault.LineOf(err), err, c.reason, c.line)
		}
	}
}

// Whatever its columns hold, a sentence that parses is printed as it was, and any can be stored and drawn.
func TestDamagedSentences(t *testing.T) {
	sound := []string{
		"1-2 ab _ _ _ _ _ _ _ SpaceAfter=No", "1 a a X x A=1|B=2 3 dep 3:dep|3.1:dep _", "2 b b X x _ 1 dep 1:dep K=V",
		"3 c c X x _ 0 root 0:root _", "3.1 c c X x A=1 _ _ 3:conj CopyOf=3", "4 日本 d X x _ 3 dep 3:dep _",
	}
	junk := strings.Split("_ 0 1 2 4 9 3.1 1-9 2-3 | = A= A=1|A=1 : 3: 1:a|1:a é # 99999999999999999999 1-99999999999", " ")
	random := rand.New(rand.NewPCG(1, 1))
	corpus := &corpora.Corpus{Spelling: corpora.Spelling{Notation: lang.CoNLLU}}
	for range 3000 {
		var lines []string
		for _, line := range sound {
			columns := strings.Fields(line)
			if random.IntN(3) == 0 {
				columns[random.IntN(len(columns))] = junk[random.IntN(len(junk))]
			}
			lines = append(lines, strings.Join(columns, " "))
		}
		r := corpora.Record{Text: "abc 日本", Meaning: rows(lines...)}
		corpus.Records = append(corpus.Records, r)
		g, err := conllu.Parse(r.Meaning)
		printed := string(conllu.Append(nil, g))
		if err == nil && printed != r.Meaning {
			t.Fatalf("%s\nis printed as\n%s", r.Meaning, printed)
		}
		d := corpora.Analyze(lang.CoNLLU, r)
		if len(d.Tokens) != len(g.Concepts) {
			t.Fatalf("%s\nhas %d tokens", r.Meaning, len(d.Tokens))
		}
		for _, style := range []draw.Style{draw.Usual, draw.SVG} {
			if _, err := (draw.Picture{Document: &d}).Draw(style, 12); err != nil {
				t.Fatal(err)
			}
		}
	}
	if _, err := facts.Build(t.Context(), "damaged", corpus, nil); err != nil {
		t.Fatal(err)
	}
}
