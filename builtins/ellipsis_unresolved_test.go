package builtins_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/testenv"
)

// withoutCopies does what a parser does: it leaves event.v.01 for the head of each copy, and nothing for the rest.
const withoutCopies = `
.use ellipsis.
site(S) :- vpe(S, _), not site_auxiliary(S, gapping).
below(X) :- (site(P) ; below(P)), (role(P, Label, X) ; role(X, Label, P), X > P), Label != "ANA", Label != "EQU", unspoken(X).
below(X) :- (site(P) ; below(P)), embeds(P, _, B), in_box(X, B), unspoken(X).
unspoken(X) :-
    concept(X, D, Lemma, _, _), not leaf(X, _, _), not vpe(X, _), not role(_, "Role", X), not (role(S, "Time", X), vpe(S, _)),
    concept(Original, D, Lemma, _, _), Original != X.
unspoken(X) :- role(Holder, "Role", X), unspoken(Holder).
removed(concept(X, D, Lemma, Pos, Sense)) :- (site(X) ; below(X)), concept(X, D, Lemma, Pos, Sense).
removed(role(P, Label, X)) :- role(P, Label, X), below(X), not embeds(X, _, _).
added(concept(S, D, event, v, 1)) :- (site(S) ; below(S), embeds(S, _, _)), concept(S, D, _, _, _).
`

// The manual quotes these figures. With -v, the test lists each mistake.
func TestEllipsisWithoutCopies(t *testing.T) {
	var cases []ellipsisCase
	for _, path := range testenv.Glob(t, "testdata/ellipsis/*.txt") {
		cases = append(cases, readEllipsisCases(t, path)...)
	}
	db := graft.Memory()
	if _, err := db.Load(t.Context(), "gold", []graft.Input{corpusOf(cases)}, graft.LoadOptions{}); err != nil {
		t.Fatal(err)
	}
	rewrite := func(rules graft.Source, from, into string) {
		program, err := graft.Compile(rules)
		if err == nil {
			_, err = db.Rewrite(t.Context(), program, from, graft.RewriteOptions{Into: into})
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	rewrite(graft.RuleText("strip", withoutCopies), "gold", "stripped")
	rewrite(graft.RuleFile("vpe_resolve"), "stripped", "resolved")

	program, err := graft.Compile(graft.RuleText("figures", `
.use ellipsis.
at(Corpus, Text, I, J) :- vpe(S, A), not site_auxiliary(S, gapping), trigger(S, I), leaf_or_none(A, J), concept(S, D, _, _, _), in(D, Corpus, Text).
in(D, Corpus, Text) :- doc(D, Corpus, _), text(D, Text).
leaf_or_none(A, J) :- leaf(A, J, _) ; concept(A, _, _, _, _), not leaf(A, _, _), J = none.
site(Text, I) :- at(gold, Text, I, _).
flagged(Text, I) :- unresolved(D, I), in(D, stripped, Text).
found(Text, I) :- site(Text, I), flagged(Text, I).
right(Text, I) :- at(gold, Text, I, J), likely_antecedent(D, I, A), in(D, stripped, Text), leaf(A, J, _).
restored(Text, I) :- copied(Text, I), at(gold, Text, I, J), at(resolved, Text, I, J).
mistake(missed, Text) :- site(Text, I), not found(Text, I).
mistake(false_alarm, Text) :- flagged(Text, I), not site(Text, I).
mistake(wrong_antecedent, Text) :- found(Text, I), not right(Text, I).
copied(Text, I) :- at(resolved, Text, I, _), not at(stripped, Text, I, _).
mistake(wrong_copy, Text) :- copied(Text, I), not restored(Text, I).
?- mistake(Kind, Text).
?- Sites = count { T, I : site(T, I) }, Found = count { T, I : found(T, I) }, Right = count { T, I : right(T, I) },
    Restored = count { T, I : restored(T, I) }, Alarms = count { T : mistake(false_alarm, T) },
    WrongCopies = count { T, I : copied(T, I), not restored(T, I) }.
`))
	if err != nil {
		t.Fatal(err)
	}
	figures := map[string]float64{}
	for _, query := range program.Queries() {
		rows, err := db.Run(t.Context(), query)
		if err != nil {
			t.Fatal(err)
		}
		for row := range rows.All() {
			t.Log(row)
			for i, name := range rows.Columns() {
				figures[name], _ = row[i].Float()
			}
		}
		rows.Close()
	}
	for name, least := range map[string]float64{"Sites": 575, "Found": 532, "Right": 491, "Restored": 378} {
		if figures[name] < least {
			t.Errorf("%s is %v, but the manual says %v", name, figures[name], least)
		}
	}
	for name, most := range map[string]float64{"Alarms": 1, "WrongCopies": 5} {
		if figures[name] > most {
			t.Errorf("%s is %v, but the manual says %v", name, figures[name], most)
		}
	}
}

// A case has a text, a parser's graph, and then the resolved graph, "undecided" with the reasons, or "unchanged".
func TestEllipsisResolver(t *testing.T) {
	program, err := graft.Compile(graft.RuleFile("vpe_resolve"))
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range testenv.Glob(t, "testdata/ellipsis/resolver/*.txt") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			cases := readEllipsisCases(t, path)
			db := graft.Memory()
			if _, err := db.Load(t.Context(), "parsed", []graft.Input{corpusOf(cases)}, graft.LoadOptions{}); err != nil {
				t.Fatal(err)
			}
			var written strings.Builder
			if _, err := db.Rewrite(t.Context(), program, "parsed", graft.RewriteOptions{Format: "lines", Writer: &written}); err != nil {
				t.Fatal(err)
			}
			reasons := map[string]string{}
			for _, row := range askingOf(t, corpusOf(cases), ".use vpe_resolve.")("undecided(_D, _, Reason), text(_D, Text)") {
				reasons[row[1]] += " " + row[0]
			}
			for i, line := range strings.Split(strings.TrimSpace(written.String()), "\n") {
				c := cases[i]
				got := strings.TrimPrefix(line, c.text+"\t")
				if reasons[c.text] != "" && got == c.meaning {
					got = "undecided" + reasons[c.text]
				} else if got == c.meaning {
					got = "unchanged"
				}
				if got != c.want[0] {
					t.Errorf("%s\n got %s\nwant %s", c.text, got, c.want[0])
				}
			}
		})
	}
}

func TestEllipsisResolverLeavesGoldAlone(t *testing.T) {
	ask := askingOf(t, graft.Input{Path: filepath.Join(testenv.Data(t), "pmb/5.1.0/en")}, ".use vpe_resolve.")
	for _, row := range ask("added(Fact) ; removed(Fact)") {
		t.Error(row)
	}
}

func TestEllipsisInAutomaticGraphs(t *testing.T) {
	folder := filepath.Join(testenv.Data(t), "pmb/automatic")
	labels, err := os.ReadFile(filepath.Join(folder, "labels.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	ask := ellipsisIn(t, graft.Input{Path: filepath.Join(folder, "en.sbn")})
	for _, row := range ask("vpe(Site, _)") {
		t.Errorf("%s is no resolved site", row)
	}
	flagged := slices.Concat(ask("unresolved(Doc, _)")...)
	likely := ask("likely_antecedent(Doc, _, _C), concept(_C, _, Lemma, _, _)")
	labelled := map[string]int{}
	for line := range strings.Lines(string(labels)) {
		cells := strings.Split(line, "\t")
		labelled[cells[1]]++
		if cells[1] == "no" && slices.Contains(flagged, cells[0]) {
			t.Errorf("false alarm: %s", line)
		}
		if cells[1] == "yes" && !slices.ContainsFunc(likely, func(row []string) bool { return row[0] == cells[0] && row[1] == cells[2] }) {
			t.Errorf("missed: %s", line)
		}
	}
	if labelled["yes"] != 8 || labelled["no"] != 26 {
		t.Errorf("the labels are %v, but the manual says 8 sites and 26 negatives", labelled)
	}
}

// Each case must be right, or fail in the way that its fourth column says.
func TestEllipsisFromTextAlone(t *testing.T) {
	for _, path := range testenv.Glob(t, "testdata/ellipsis/*.tsv") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			cases := readUnresolvedCases(t, path)
			likely := map[string]string{}
			for _, row := range ellipsisIn(t, corpusOf(cases))(`unresolved(_D, _I), text(_D, Text), token_at(_D, _I, Offset, _),
				Lemmas = list { L : likely_antecedent(_D, _I, C), concept(C, _, L, _, _) }`) {
				likely[row[0]+row[1]] = row[2]
			}
			outcomes := map[string]int{}
			for _, c := range cases {
				site, outcome := c.text+strconv.Itoa(c.triggers[0]), "right"
				if got, found := likely[site]; !found {
					outcome = "missed"
				} else if got != "["+c.want[0]+"]" {
					outcome = "wrong antecedent"
				}
				if outcome != c.want[1] {
					t.Errorf("%s: %s %s, and not %s", c.text, outcome, likely[site], c.want[1])
				}
				outcomes[outcome]++
				delete(likely, site)
			}
			for site := range likely {
				t.Errorf("false alarm: %s", site)
			}
			t.Log(outcomes)
		})
	}
}

// readUnresolvedCases gives each case two expectations: the lemma of its antecedent, and how the rules fare.
func readUnresolvedCases(t *testing.T, path string) (cases []ellipsisCase) {
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(file)) {
		cells := append(strings.Split(strings.TrimSpace(line), "\t"), "right")
		if !strings.HasPrefix(line, "#") {
			text := strings.NewReplacer("[", "", "]", "").Replace(cells[0])
			cases = append(cases, ellipsisCase{text: text, meaning: cells[2], triggers: []int{strings.Index(cells[0], "[")}, want: []string{cells[1], cells[3]}})
		}
	}
	if len(cases) == 0 {
		t.Fatalf("%s has no cases", path)
	}
	return cases
}
