package sbn

import (
	"cmp"
	"reflect"
	"strings"
	"testing"

	"github.com/graft/graft/lang/fault"
	"github.com/graft/graft/lang/graph"
	"github.com/graft/graft/lang/internal/syntax"
)

const nothing = "(nothing)"

var cases = []struct {
	text    string
	reason  fault.Reason
	message string
	printed string // if it differs from text
}{
	{text: `person.n.01 EQU hearer grow_up.v.01 Patient -1`},
	{text: `2-0.n.01 0.5.n.01 '.a.01 (r).a.01 16:00.v.01 è.v.01 a.n.01.v.02`},
	{text: `x.n.01 EQU A EQU + EQU - EQU ? EQU 4-1 EQU '198X' EQU −10 EQU 55% EQU ABCD EQU Agent`},
	{text: `x.n.01 Name "Mt. Fuji" Name " Ken" Name "" Name "a "b c" Name "NEGATION <1" Name "y.n.01"`},
	{text: "\tx.n.01  Name \"a \t b\" ", printed: `x.n.01 Name "a b"`},
	{text: `NEGATION <1 NEGATION <1 x.n.01 CONTRAST <2`},
	{text: `x.n.01 NEGATION -1 y.v.01 Agent -01`, printed: `x.n.01 NEGATION -1 y.v.01 Agent -1`},
	{text: `say.v.01 Proposition >1 CONTINUATION <0 x.n.01`},
	{text: `x.n.01 CONTINUATION <0 odd.a.02 Proposition <1`},
	{text: `x.n.01 PartOf +1 y.n.01 z.n.01 Part -2`},

	{" \t", fault.Empty, "the meaning is empty", nothing},
	{`x.n.01 stray y.n.01`, fault.Syntax, `"stray" is no concept, label or separator`, `x.n.01`},
	{`.n.01`, fault.Syntax, `".n.01" is no concept, label or separator`, nothing},
	{`x.n.01 Agent +1 -1`, fault.Syntax, `"-1" is no concept, label or separator`, `x.n.01 Agent +1`},
	{`x.n.01 EQU now Agent`, fault.Syntax, "Agent has no argument", `x.n.01 EQU now`},
	{`x.n.01 Agent y.n.01`, fault.Syntax, "Agent has no argument", `x.n.01`},
	{`x.n.01 Agent NEGATION <1`, fault.Syntax, "Agent has no argument", `x.n.01`},
	{`x.n.01 Name "Uni-Kassel.n.01 EQU -1`, fault.Syntax, "Name has no argument", `x.n.01`},
	{`x.n.01 Name "a y.n.01 b"`, fault.Syntax, `the name after Name is not closed`, `x.n.01`},
	{`x.n.01 Name "`, fault.Syntax, `the name after Name is not closed`, `x.n.01`},
	{`x.n.01 NEGATION y.n.01`, fault.Syntax, "NEGATION has no index, such as <1", `x.n.01`},
	{`NEGATION`, fault.Syntax, "NEGATION has no index, such as <1", nothing},
	{`x.n.01 NEGATION <1 Agent -1`, fault.Syntax, "Agent -1 has no concept before it in its box", `x.n.01 NEGATION <1`},
	{`x.n.01 Agent +5 YearOfYear 1`, fault.UnknownLabel, "YearOfYear is no known role or operator", ""},
	{`x.n.01 NEVER <1`, fault.UnknownLabel, "NEVER is no known separator", ""},
	{`x.n.01 EQU +0 EQU -007`, fault.Dangling, "EQU -007 of x.n.01 points outside the meaning", ""},
	{`x.n.01 EQU +99999999999999999999`, fault.Dangling, "EQU +99999999999999999999 of x.n.01 points outside the meaning", ""},
	{`x.n.01 Proposition >1`, fault.Dangling, "Proposition >1 of x.n.01 points outside the meaning", ""},
	{`x.n.01 NEGATION <2`, fault.Dangling, "NEGATION <2 points to no box", ""},
	{`x.n.01 EQU +0`, fault.Cycle, "the edges form a cycle", ""},
	{`entity.n.01 SubOf +1 entity.n.01 ANA -1`, fault.Cycle, "the edges form a cycle", ""},
	{`NEGATION <1 x.n.01 Proposition <1`, fault.Cycle, "the edges form a cycle", ""},
	{`x.n.01 CONTINUATION <0 y.n.01`, fault.Isolated, "nothing ties box 1, opened by CONTINUATION <0, to the first box", ""},
}

func TestParseCheckPrint(t *testing.T) {
	for _, c := range cases {
		g, err := parseChecked(c.text)
		if fault.ReasonOf(err) != c.reason || err != nil && err.Error() != c.message {
			t.Errorf("%s: got %q (%v), want %q (%s)", c.text, fault.ReasonOf(err), err, c.reason, c.message)
		}
		printed := strings.TrimPrefix(cmp.Or(c.printed, c.text), nothing)
		if format(g) != printed {
			t.Errorf("%s: printed as %q, want %q", c.text, format(g), printed)
		}
	}
}

func TestIndicesBecomeNumbers(t *testing.T) {
	got, err := Parse(`male.n.02 Name "Tom" NEGATION <1 say.v.01 PartOf -1 Time now Proposition >1 CONTINUATION -0`)
	want := &graph.Graph{
		Concepts: []graph.Concept{
			{Lemma: "male", Pos: "n", Sense: "02", Edges: []graph.Edge{{Label: "Name", Kind: graph.ToName, Text: "Tom"}}},
			{Lemma: "say", Pos: "v", Sense: "01", Box: 1, Edges: []graph.Edge{
				{Label: "PartOf", Inverse: "Part"}, {Label: "Time", Kind: graph.ToConstant, Text: "now"}, {Label: "Proposition", Kind: graph.ToBox, Target: 2},
			}},
		},
		Boxes:   []graph.Box{{}, {Separator: "NEGATION"}, {Separator: "CONTINUATION", From: 2, Signed: true}},
		Ordered: true,
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, %v", got, err)
	}
}

func TestLengthLimit(t *testing.T) {
	const concept = "x.n.01 EQU +1 "
	longest := strings.Repeat(concept, syntax.MaxGraphLength/len(concept)-1) + "x.n.01"
	if _, err := parseChecked(longest); err != nil {
		t.Errorf("within the limit: %v", err)
	}
	_, err := Parse(longest + longest)
	if fault.ReasonOf(err) != fault.Syntax || !strings.Contains(err.Error(), "limit") {
		t.Errorf("past the limit: %v", err)
	}
}

func TestCutComment(t *testing.T) {
	for _, c := range [][2]string{
		{`time.n.08 TSU now `, ` will be [5-12]`},
		{`x.n.01 Name "100 % Wool" Value 5% `, ` "100 % Wool"`},
		{`x.n.01 Name "open `, ` open`},
		{`x.n.01 Name `, ` no argument`},
		{``, ``},
	} {
		code, comment, found := CutComment(c[0] + "%" + c[1])
		if !found || code != c[0] || comment != c[1] {
			t.Errorf("%q: got %q and %q", c, code, comment)
		}
		code, _, found = CutComment(c[0])
		if found || code != c[0] {
			t.Errorf("%q: found a comment after %q", c[0], code)
		}
	}
}

// Whatever parsed, even before an error, prints as text that parses to the same graph.
func FuzzParse(f *testing.F) {
	for _, c := range cases {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		g, _ := Parse(text)
		again, err := Parse(format(g))
		if fault.ReasonOf(err) == fault.Syntax || !reflect.DeepEqual(g, again) {
			t.Fatalf("%q printed as %q, which parsed as %q, %v", text, format(g), format(again), err)
		}
		a, b := Check(g), Check(again)
		if fault.ReasonOf(a) != fault.ReasonOf(b) {
			t.Fatalf("%q: %v, but after printing: %v", text, a, b)
		}
	})
}

func BenchmarkParseChecked(b *testing.B) {
	const text = `male.n.02 Name "Tom" NEGATION <1 time.n.08 TPR now want.v.01 Pivot -2 Time -1 Theme +1 buy.v.01 Agent -3 Theme +1 car.n.01`
	b.ReportAllocs()
	for b.Loop() {
		if _, err := parseChecked(text); err != nil {
			b.Fatal(err)
		}
	}
}

func format(g *graph.Graph) string { return string(Append(nil, g)) }

func parseChecked(text string) (*graph.Graph, error) {
	g, err := Parse(text)
	return g, cmp.Or(err, Check(g))
}
