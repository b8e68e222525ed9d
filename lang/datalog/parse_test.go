package datalog

import (
	"fmt"
	"strings"
	"testing"
)

func reprint(text string) (string, error) {
	file, err := Parse(&Source{Name: "test.dl", Text: text})
	if err != nil {
		return "", err
	}
	var lines []string
	for _, s := range file.Statements {
		lines = append(lines, s.String())
	}
	return strings.Join(lines, "\n"), nil
}

var spellings = []struct{ written, printed string }{
	{`p('texas', "texas", texas, 'New York', 'it''s', "\d+\.").`, `p(texas, texas, texas, "New York", "it's", "\\d+\\.").`},
	{`p(“Agent”, ‘didn’t’, „x“).`, `p("Agent", "didn’t", x).`},
	{"p(e\u0301te\u0301).\r\n", "p(\u00e9t\u00e9)."},
	{`p(-1, 010, 3894.0e+3, 1.5, X-1, - X).`, `p(-1, 10, 3.894e+06, 1.5, X - 1, 0 - X).`},
	{`p(X) :- X is 1 + 2 * 3 - (4 - 5) mod 2.`, `p(X) :- X = 1 + 2 * 3 - (4 - 5) mod 2.`},
	{`p :- a, b ; c, \+ d, not (e ; f), not X <= 1, not(g, h).`, `p :- (a, b ; c, not d, not ((e ; f)), not (X =< 1), not (g, h)).`},
	{`p(f(), [], [A, B | T], count(all), not(x), select, not).`, `p(f(), [], [A, B | T], count(all), "not"(x), select, "not").`},
	{`p(N) :- N = count{X, Y : q(X, Y)}, (N + 1) * 2 > $least.`, `p(N) :- N = count { X, Y : q(X, Y) }, (N + 1) * 2 > $least.`},
	{`?- order(X) select X, count(distinct Y) as N order by N desc, X asc limit 10.`, `?- order(X) select X, count(distinct Y) as N order by N desc, X limit 10.`},
	{`.input freq/2 "freq.tsv" header. /* c */ .param x -3. % c`, ".input freq / 2, \"freq.tsv\", header.\n.param x, -3."},
}

func TestSpellings(t *testing.T) {
	for _, c := range spellings {
		got, err := reprint(c.written)
		if got != c.printed {
			t.Errorf("%s\n got %s (%v)\nwant %s", c.written, got, err, c.printed)
		}
	}
}

func TestErrorsPointAtTheMistake(t *testing.T) {
	for text, want := range map[string]string{
		"p(a, ).":                              `1:6: unexpected ")"`,
		"p(a)\nq(b).":                          `2:1: unexpected "q"`,
		"p(X) :- q(X.":                         "1:9: this bracket is never closed",
		"p(X) :- q(X)":                         "1:13: the statement is not finished",
		"p('a).":                               "1:3: quote is not closed",
		"p(like.v.02).":                        "1:3: a name with a full stop",
		"p(X) :- X.":                           "1:9: X is a value, not a goal",
		"p(X) :- 1 < X < 3.":                   "1:15: a comparison is a goal",
		"p(new york).":                         "needs quotes",
		"p(a), q(b).":                          "1:5: unexpected \",\"",
		"p([a | T, b]).":                       "1:9: unexpected \",\"",
		"p(X) :- X = (a, b).":                  "1:13: brackets around a value hold one",
		"p :- q, r(a), X, s.":                  "1:15: X is a value",
		"p(a, b].":                             "1:7: unexpected \"]\"",
		"?- p(X) select X as f(Y).":            "1:21: unexpected \"f\"",
		"p (a).":                               "leave no space",
		"p :- count { X : q }.":                "an aggregate is a value",
		"p(99999999999999999999).":             "does not fit",
		"p(" + strings.Repeat("f(", 1_000_000): "nested more than 200 deep",
		"p(" + strings.Repeat("- ", 1_000_000): "nested more than 200 deep",
	} {
		_, err := reprint(text)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %s", text, err, want)
		}
	}
}

func TestDocIsTheCommentDirectlyAbove(t *testing.T) {
	file, err := Parse(&Source{Text: "% heading\n\n% one\n% two\np. % aside\nq.\n"})
	if err != nil {
		t.Fatal(err)
	}
	p, q := file.Statements[0].Written().Doc, file.Statements[1].Written().Doc
	if p != "one\ntwo" || q != "" {
		t.Errorf("docs are %q and %q", p, q)
	}
}

func TestComplete(t *testing.T) {
	for text, want := range map[string]bool{"": true, "p(X).": true, "p(X) :-\n": false, "p(1.5": false, "p. /* a": false, "p('a": true, "p % .": false} {
		got := Complete(text)
		if got != want {
			t.Errorf("Complete(%q) = %v", text, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range spellings {
		f.Add(c.written)
	}
	f.Fuzz(func(t *testing.T, text string) {
		printed, err := reprint(text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "test.dl:") {
				t.Fatalf("error has no place: %v", err)
			}
			return
		}
		// Printing adds brackets, so it may pass the limit on nesting.
		again, err := reprint(printed)
		if again != printed && (err == nil || !strings.Contains(err.Error(), "more than")) {
			t.Fatalf("%q prints as %q, and that as %q (%v)", text, printed, again, err)
		}
	})
}

func BenchmarkFacts(b *testing.B) {
	var text strings.Builder
	for i := range 25_000 {
		fmt.Fprintf(&text, "freq(word%d, n, %d).\n", i, i)
	}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Parse(&Source{Text: text.String()}); err != nil {
			b.Fatal(err)
		}
	}
}
