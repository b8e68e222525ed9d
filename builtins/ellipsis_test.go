package builtins_test

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/testenv"
)

// ellipsisView puts the results in the terms of the expected answers: ids, offsets and concept numbers.
const ellipsisView = `
.use ellipsis.
found(Id, Offset, SiteNumber, AntecedentNumber, Candidates) :-
    vpe(Site, Antecedent), trigger(Site, I), concept(Site, D, _, _, _), doc(D, _, Id), token_at(D, I, Offset, _),
    position(Site, SiteNumber), position(Antecedent, AntecedentNumber), candidate_count(Site, N),
    Numbers = list { K : candidate(Site, C), position(C, K) }, length(Numbers, N), atomic_list_concat(Numbers, ",", Candidates).
described(Id, Auxiliary, Polarity, Relation, Recent, Readings) :-
    site_auxiliary(Site, Auxiliary), site_polarity(Site, Polarity), site_relation(Site, Relation), site_recent(Site, Recent),
    Readings = list { R : site_reading(Site, R) }, concept(Site, D, _, _, _), doc(D, _, Id).
near(Id, Offset, Kind, Antecedents) :-
    near_ellipsis(D, I, Kind), doc(D, _, Id), token_at(D, I, Offset, _),
    Antecedents = list { K : near_antecedent(D, I, A), position(A, K) }.
`

func ellipsisIn(t *testing.T, input graft.Input) func(goal string) [][]string {
	t.Helper()
	return askingOf(t, input, ellipsisView)
}

// askingOf loads a corpus, and returns a function that gives the rows of a goal over it and the rules.
func askingOf(t *testing.T, input graft.Input, rules string) func(goal string) [][]string {
	t.Helper()
	db := graft.Memory()
	if _, err := db.Load(t.Context(), "corpus", []graft.Input{input}, graft.LoadOptions{}); err != nil {
		t.Fatal(err)
	}
	program, err := graft.Compile(graft.RuleText("view", rules))
	if err != nil {
		t.Fatal(err)
	}
	session, err := db.Session(t.Context(), program)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return func(goal string) (table [][]string) {
		t.Helper()
		query, err := program.Prepare(goal)
		if err != nil {
			t.Fatal(err)
		}
		rows, err := session.Run(t.Context(), query)
		if err != nil {
			t.Fatal(err)
		}
		for row := range rows.All() {
			cells := make([]string, len(row))
			for i, v := range row {
				cells[i] = string(v.AppendText(nil))
			}
			table = append(table, cells)
		}
		return table
	}
}

// An ellipsisCase is a block of a file in testdata/ellipsis, whose opening comment gives the layout.
type ellipsisCase struct {
	text, meaning string
	triggers      []int // character offsets
	want          []string
}

func readEllipsisCases(t *testing.T, path string) (cases []ellipsisCase) {
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for block := range strings.SplitSeq(strings.TrimSpace(string(file)), "\n\n") {
		if strings.HasPrefix(block, "#") {
			continue
		}
		lines := strings.Split(block, "\n")
		c := ellipsisCase{meaning: lines[1], want: lines[2:]}
		for _, r := range lines[0] {
			if r == '[' {
				c.triggers = append(c.triggers, len([]rune(c.text)))
			} else if r != ']' {
				c.text += string(r)
			}
		}
		cases = append(cases, c)
	}
	if len(cases) == 0 {
		t.Fatalf("%s has no cases", path)
	}
	return cases
}

func corpusOf(cases []ellipsisCase) graft.Input {
	var lines strings.Builder
	for _, c := range cases {
		fmt.Fprintf(&lines, "%s\t%s\n", c.text, c.meaning)
	}
	return graft.Input{Path: "cases.sbn", Reader: strings.NewReader(lines.String())}
}

func TestEllipsisCases(t *testing.T) {
	for _, path := range testenv.Glob(t, "testdata/ellipsis/*.txt") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			cases := readEllipsisCases(t, path)
			ask := ellipsisIn(t, corpusOf(cases))
			for _, row := range ask("ill_formed(_D, Reason), text(_D, Text)") {
				t.Errorf("ill-formed: %s", row)
			}
			found := map[string][]string{}
			for _, row := range ask("found(Id, Offset, Site, Antecedent, Candidates)") {
				line := fmt.Sprintf("at %s site %s antecedent %s candidates %s", row[1], row[2], row[3], strings.ReplaceAll(row[4], ",", " "))
				found[row[0]] = append(found[row[0]], strings.TrimSpace(line))
			}
			for i, c := range cases {
				var want []string
				for j, offset := range c.triggers {
					want = append(want, fmt.Sprintf("at %d %s", offset, c.want[j]))
				}
				got := found[fmt.Sprint(i+1)]
				if !slices.Equal(got, want) {
					t.Errorf("%s\n got %q\nwant %q", c.text, got, want)
				}
			}
		})
	}
}

func TestEllipsisDescriptions(t *testing.T) {
	cases := readEllipsisCases(t, "testdata/ellipsis/constructions.txt")
	ask := ellipsisIn(t, corpusOf(cases))
	got := map[string]string{}
	for _, goal := range []string{"described(_Id, Aux, Polarity, Relation, Recent, Readings)", "near(_Id, _, Kind, Antecedents)"} {
		for _, row := range ask("text(_D, Text), doc(_D, _, _Id), " + goal) {
			got[row[0]] = strings.Join(row[1:], " ")
		}
	}
	for text, want := range map[string]string{
		"Ann sold her house, and so did Bill.":               "do positive CONTINUATION yes [sloppy]",
		"Sue wants to resign, and so does Ken.":              "do positive CONTINUATION no []",
		"Mia said that she was ill, and so did Zoe.":         "do positive CONTINUATION no [sloppy]",
		"I don't drive. Nor does my brother.":                "do negative CONTINUATION yes []",
		"Kate is angry, but Tom's not.":                      "be negative CONTRAST yes []",
		"He said he would write, but he never did.":          "do positive CONTRAST yes []",
		"Rosa wants to help, but she cannot.":                "modal negative CONTRAST yes []",
		"I didn't apologize, but I should have.":             "have positive CONTRAST yes []",
		"Tom danced, but Mary didn't want to.":               "to negative CONTRAST yes []",
		"Bill planned to move but decided not to.":           "to negative CONTRAST yes []",
		"Ann wants to stay, but I don't think Tom wants to.": "to positive CONTRAST yes []",
		"She sang because her father told her to.":           "to positive EXPLANATION yes []",
		"Tom ordered fish, and Mary steak.":                  "gapping positive CONTINUATION yes []",
		"Kate left before I did.":                            "do positive none yes []",
		"Although Tom didn't, Mary signed the letter.":       "do negative none no []",
		"It's late, isn't it?":                               "tag [2]",
		"Tom signed, and Mary did so too.":                   "do_so [1]",
		"Ann wanted to jump, and she did it.":                "do_it [3]",
		"Sue cheated, but I would never do that.":            "do_it []",
	} {
		if got[text] != want {
			t.Errorf("%s: got %q, want %q", text, got[text], want)
		}
	}
}

// A PMB 4 file ties the copy to its auxiliary, and has another separator for complements.
func TestEllipsisInPMB4(t *testing.T) {
	ask := ellipsisIn(t, graft.Input{Path: "testdata/ellipsis/pmb4.sbn"})
	got := ask("found(_, Offset, Site, Antecedent, Candidates)")
	want := [][]string{{"44", "8", "2", "2"}}
	if !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEllipsisLabels(t *testing.T) {
	ask := ellipsisIn(t, graft.Input{Path: filepath.Join(testenv.Data(t), "pmb/5.1.0/en")})
	file, err := os.Open(filepath.Join(testenv.Data(t), "vpe/labels.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	reader := csv.NewReader(file)
	reader.Comma = '\t'
	labels, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}

	var sites, described, near []string
	for _, row := range labels[1:] {
		field := func(name string) string { return row[slices.Index(labels[0], name)] }
		id, kind := field("id"), field("kind")
		switch {
		case field("vpe") == "yes":
			sites = append(sites, strings.Join([]string{id, field("site"), field("antecedent"), field("candidates")}, " "))
			polarity := map[string]string{"yes": "negative", "no": "positive"}[field("negated")]
			described = append(described, strings.Join([]string{id, field("trigger"), field("aux"), polarity, field("recent_right")}, " "))
		case kind == "tag" || kind == "do_it" || kind == "do_so":
			near = append(near, fmt.Sprintf("%s %s [%s]", id, kind, strings.Trim(field("antecedent"), "-")))
		}
	}
	covered := regexp.MustCompile(`^p\d+/d\d+[02468] `)
	for goal, want := range map[string][]string{
		"found(Id, _, Site, Antecedent, Candidates)": sites,
		"near(Id, _, Kind, Antecedents)":             near,
		"doc(_D, _, Id), trigger(_S, _I), concept(_S, _D, _, _, _), token(_D, _I, Word), described(Id, Aux, Polarity, _, Recent, _)": described,
	} {
		if len(want) == 0 {
			t.Fatalf("%s: no labels", goal)
		}
		var got []string
		for _, row := range ask(goal) {
			line := strings.Join(row, " ")
			if covered.MatchString(line) {
				got = append(got, line)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s\n got %q\nwant %q", goal, got, want)
		}
	}
}
