package penman

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/lang/fault"
	"github.com/graft/graft/lang/graph"
	"github.com/graft/graft/lang/internal/syntax"
)

// triples lists what a graph says, with inverted roles turned round.
func triples(g *graph.Graph) (all []string) {
	for _, c := range g.Concepts {
		all = append(all, fmt.Sprintf("%s(%s,%s)", c.Variable, c.Lemma, c.Sense))
		for _, e := range c.Edges {
			switch {
			case e.Kind == graph.ToName:
				all = append(all, fmt.Sprintf("%s(%s,<%s>)", e.Label, c.Variable, e.Text))
			case e.Kind == graph.ToConstant:
				all = append(all, fmt.Sprintf("%s(%s,=%s)", e.Label, c.Variable, e.Text))
			case e.Inverse != "":
				all = append(all, fmt.Sprintf("%s(%s,%s)", e.Inverse, g.Concepts[e.Target].Variable, c.Variable))
			default:
				all = append(all, fmt.Sprintf("%s(%s,%s)", e.Label, c.Variable, g.Concepts[e.Target].Variable))
			}
		}
	}
	return all
}

var sound = map[string]string{
	`(w / want-01~e.2 :ARG0~e.1 (b / boy~3,4) :polarity -~e.5)`: `w(want,01) ARG0(w,b) polarity(w,=-) b(boy,)`,
	"(w/want-01:ARG0(b/boy)\n\t:ARG1 b)":                        `w(want,01) ARG0(w,b) ARG1(w,b) b(boy,)`,
	`(a / and :op1 b :op2 (b / boy :ARG0-of a))`:                `a(and,) op1(a,b) op2(a,b) b(boy,) ARG0(a,b)`,
	`(r / ring :consist-of (g / gold :consist-of-of r))`:        `r(ring,) consist-of(r,g) g(gold,) consist-of(r,g)`,
	`(n / name :op1 "a) :b \"c\" ~e.1" :op2 "n" :op3 "")`:       `n(name,) op1(n,<a) :b "c" ~e.1>) op2(n,<n>) op3(n,<>)`,
	`(d / date-entity :time 16:30 :mode imperative :ARG0 x9)`:   `d(date-entity,) time(d,=16:30) mode(d,=imperative) ARG0(d,=x9)`,
	`(h / have-org-role-91 :mod (f / f-1) :mod (é / été-00))`:   `h(have-org-role,91) mod(h,f) mod(h,é) f(f-1,) é(été,00)`,

	`(n / name :op1 "caf\u00e9" :op2 "x\ty" :op3 "C:\dos")`:                                            "n(name,) op1(n,<café>) op2(n,<x\ty>) op3(n,<C:\\dos>)",
	"# ::snt (Hi.\n(o / owl ~e.1 # wise\n :li #1 :mod\n#\n o)":                                         `o(owl,) li(o,=#1) mod(o,o)`,
	`(a / and :op1(x2/big) :op2(x3/old))`:                                                              `a(and,) op1(a,x2) op2(a,x3) x2(big,) x3(old,)`,
	`(x4 / 睡觉-01 :arg0() (x1 / name :op1 x1/小明) :location(x2/在) x1)`:                                   `x4(睡觉,01) arg0(x4,x1) location(x4,x1) x1(name,) op1(x1,<小明>)`,
	`( <pointer:0> go-02 :ARG0 <pointer:1> :ARG4 ( <pointer:1> city :wiki <lit> Ely (town) </lit> ) )`: `z0(go,02) ARG0(z0,z1) ARG4(z0,z1) z1(city,) wiki(z1,<Ely_(town)>)`,
	`<s> ( <R0> like-01 :ARG0 <R0> :ARG1 <3 ) </AMR></s><pad>`:                                         `z0(like,01) ARG0(z0,z0) ARG1(z0,=<3)`,
}

var broken = map[string]string{
	" ":                          "the meaning is empty",
	"boy":                        "a graph starts with (, not with boy",
	"()":                         "expected a variable after (, but found )",
	"(b)":                        "expected / and a concept after b, but found )",
	"(b / :mod 1)":               "expected a concept after /, but found :mod",
	"(b / big boy)":              "expected a role or ) after big, but found boy",
	"(b / boy :mod)":             "expected a value after :mod, but found )",
	"(b / boy :mod (t / tall":    "the graph lacks 2 of its closing brackets",
	"(b / boy :mod (t / a) :x":   "expected a value after :x, but found the end",
	"(b / boy :mod (t :x 1))":    "expected / and a concept after t, but found :x",
	"(b / boy))":                 ") comes after the graph's last bracket",
	"(b / boy) :mod (t / tall)":  ":mod comes after the graph's last bracket",
	"(b / boy) (g / girl)":       "( comes after the graph's last bracket",
	`(n / name :op1 "Al)`:        `the string "Al) is not closed`,
	"( <pointer:0> :mod 1 )":     "expected a concept after <pointer:0>, but found :mod",
	"( <R0> a :op1 <lit> Al )":   "the string <lit> Al ) is not closed",
	"( <R0> a :mod ( <R0> b ) )": "the variable z0 is defined twice",
	"(b / boy~e.x)":              "expected a role or ) after boy, but found ~e.x",
	"(b / boy :mod (b / big))":   "the variable b is defined twice",
	strings.Repeat("(", 1001):    "the graph is nested more than 1000 deep",
	strings.Repeat(" ", 1<<18+1): "the meaning has 262145 bytes, and the limit is 262144",
}

func TestParse(t *testing.T) {
	for text, want := range sound {
		g, err := Parse(text)
		if err != nil || strings.Join(triples(g), " ") != want || !Opens(text) {
			t.Errorf("%s gives %v, %v", text, triples(g), err)
		}
	}
	for text, want := range broken {
		_, err := Parse(text)
		if err == nil || err.Error() != want || fault.ReasonOf(err) == "" {
			t.Errorf("%.50s gives %v, want %s", text, err, want)
		}
	}
	for _, text := range []string{"(1 / 2)", "(a / b / c)", "(a/b c)", "(/ a b)", "(lambda $0 e)", "a / b"} {
		if Opens(text) {
			t.Errorf("%s is taken for a graph", text)
		}
	}
}

func TestAlignmentsPrintAsWritten(t *testing.T) {
	for _, text := range []string{
		`(w / want-01~e.2 :ARG0~e.1 (b / boy~e.3,4) :op1 "x\ty"~e.5)`,
		`(x4 / 睡觉-01 :arg0() (x1 / name :op1 x1/小明) :location(x2/在) (x3 / 家))`,
	} {
		g, err := Parse(text)
		got := string(AppendAligned(nil, g))
		if err != nil || got != text {
			t.Errorf("%s is written as %s (%v)", text, got, err)
		}
	}
}

// Whatever its edges, a connected graph is written with the same triples.
func TestEditedGraphsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		g := &graph.Graph{Concepts: make([]graph.Concept, 1+random.IntN(90))}
		order := random.Perm(len(g.Concepts))
		join := func(a, b int) {
			label := []string{"ARG0", "ARG1-of", "consist-of"}[random.IntN(3)]
			g.Concepts[a].Edges = append(g.Concepts[a].Edges, graph.Edge{Label: label, Inverse: Inverse(label), Target: b, Nested: random.IntN(2) == 0})
		}
		for i, n := range order {
			g.Concepts[n].Lemma = "c"
			g.Concepts[n].Variable = fmt.Sprint("v", n)
			other := order[random.IntN(max(i, 1))]
			if random.IntN(2) == 0 {
				n, other = other, n
			}
			join(n, other)
		}
		text := string(Append(nil, g))
		read, err := Parse(text)
		if err != nil || read.Concepts[0].Variable != "v0" || !slices.Equal(slices.Sorted(slices.Values(triples(read))), slices.Sorted(slices.Values(triples(g)))) {
			t.Fatalf("%v is written as %s (%v)", triples(g), text, err)
		}
	}
}

func TestNewVariablesAvoidConstants(t *testing.T) {
	g := &graph.Graph{Concepts: []graph.Concept{
		{Lemma: "boy", Edges: []graph.Edge{{Label: "mod", Target: 1}, {Label: "li", Kind: graph.ToConstant, Text: "b"}}},
		{Lemma: "big"},
		{Lemma: "apart"},
	}}
	got, want := string(Append(nil, g)), "(b2 / boy :mod (b3 / big) :li b) (a / apart)"
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzParse(f *testing.F) {
	for text := range sound {
		f.Add(text)
	}
	for text := range broken {
		f.Add(text[:min(len(text), 100)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		Opens(text)
		CutComment(text)
		g, err := Parse(text)
		printed := string(Append(nil, g))
		if err != nil {
			_, again := Parse(printed)
			if len(g.Concepts) > 0 && again != nil && len(printed) <= syntax.MaxGraphLength {
				t.Fatalf("the sound part of %q is written as %q: %v", text, printed, again)
			}
			return
		}
		for _, respelled := range []string{printed, string(AppendIndented(nil, text))} {
			again, err := Parse(respelled)
			if len(respelled) <= syntax.MaxGraphLength && (err != nil || !again.Equal(g)) {
				t.Fatalf("%q is written as %q, which reads otherwise (%v)", text, respelled, err)
			}
		}
	})
}
