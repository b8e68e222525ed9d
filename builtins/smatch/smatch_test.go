package smatch

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/corpora/format"
	"github.com/graft/graft/internal/base/testenv"
	"github.com/graft/graft/lang/fault"
	"github.com/graft/graft/lang/graph"
	"github.com/graft/graft/lang/sbn"
)

func parse(t testing.TB, text string) *graph.Graph {
	t.Helper()
	g, err := sbn.Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return g
}

func TestTriples(t *testing.T) {
	for _, c := range []struct {
		gold, predicted         string
		matched, inGold, inPred int
	}{
		{`person.n.01 EQU hearer grow_up.v.01 Patient -1`, `grow_up.v.01 Patient +1 Person.n.01 EQU Hearer`, 7, 7, 7},
		{`x.n.01 EQU "911" EQU '198X'`, `x.n.01 EQU 911 EQU 198x EQU 911`, 5, 5, 5},
		{`x.n.01 Name "'a'"`, `x.n.01 Name a`, 3, 4, 4},
		{`x.n.01 Name "John Lennon"`, `x.n.01 Name "John Smith"`, 3, 4, 4},
		{`x.n.01 PartOf +1 y.n.01`, `x.n.01 y.n.01 Part -1`, 6, 6, 6},
		{`x.n.01 AgentOf +1 y.n.01`, `x.n.01 y.n.01 Agent -1`, 5, 6, 6},
		{`x.n.01 PartOf speaker`, `x.n.01 Part speaker`, 3, 4, 4},
		{`x.n.01 love.v.01 Stimulus -1 Experiencer -1`, `x.n.01 love.v.01 Experiencer -1`, 6, 7, 6},
		{`x.n.01 EQU -7`, `x.n.01 EQU "-7"`, 4, 4, 4},
		{`x.n.01 NEGATION <5 y.n.01`, `x.n.01 NEGATION -1 y.n.01`, 7, 7, 7},
		{`x.n.01 NEGATION >5 y.n.01`, `x.n.01 NEGATION <0 y.n.01`, 6, 6, 6},
		// A box may stand for a concept.
		{`x.v.01 Theme >1 Topic >1 Time >1 CONTINUATION <0`, `x.v.01 Theme +1 Topic +1 Time +1 y.n.01`, 6, 7, 8},
	} {
		gold, predicted := TriplesOf(parse(t, c.gold)), TriplesOf(parse(t, c.predicted))
		r := Match(t.Context(), gold, predicted, DefaultEffort)
		if !r.Proved() || r.Matched != c.matched || gold.Len() != c.inGold || predicted.Len() != c.inPred {
			t.Errorf("%s against %s: %+v of %d and %d", c.predicted, c.gold, r, predicted.Len(), gold.Len())
		}
	}
}

// randomGraph uses few labels, so that many maps are nearly as good as the best.
// It may have cycles, loops and repeated edges.
func randomGraph(rng *rand.Rand, boxes, concepts int) *graph.Graph {
	pick := func(from ...string) string { return from[rng.IntN(len(from))] }
	g := &graph.Graph{Boxes: make([]graph.Box, 1)}
	for b := 1; b < boxes; b++ {
		g.Boxes = append(g.Boxes, graph.Box{Separator: pick("NEGATION", "CONTRAST"), From: rng.IntN(b + 1)})
	}
	for i := range concepts {
		c := graph.Concept{Lemma: pick("a", "b"), Pos: "n", Sense: pick("01", "01", "02"), Box: i * boxes / concepts}
		for range rng.IntN(4) {
			e := graph.Edge{Label: pick("Agent", "Part", "PartOf"), Target: rng.IntN(concepts)}
			switch rng.IntN(8) {
			case 0:
				e.Kind, e.Target = graph.ToBox, rng.IntN(boxes)
			case 1:
				e.Kind, e.Text = graph.ToConstant, pick("now", "speaker")
			}
			c.Edges = append(c.Edges, e)
		}
		g.Concepts = append(g.Concepts, c)
	}
	return g
}

// count is the definition of a map's score, written apart from the solver's.
func count(gold, predicted *Triples, image []int) (n int) {
	for p, label := range predicted.Nodes {
		if image[p] != Unmapped && gold.Nodes[image[p]] == label {
			n++
		}
	}
	for _, a := range predicted.Attributes {
		if slices.Contains(gold.Attributes, Attribute{a.Label, a.Value, image[a.Of]}) {
			n++
		}
	}
	for _, e := range predicted.Edges {
		if slices.Contains(gold.Edges, Edge{e.Label, image[e.From], image[e.To]}) {
			n++
		}
	}
	return n
}

func bruteForce(gold, predicted *Triples, image []int) (best int) {
	if len(image) == len(predicted.Nodes) {
		return count(gold, predicted, image)
	}
	for g := Unmapped; g < len(gold.Nodes); g++ {
		if g == Unmapped || !slices.Contains(image, g) {
			best = max(best, bruteForce(gold, predicted, append(image, g)))
		}
	}
	return best
}

// checkResult checks that a result's map is one to one and has the score that it claims.
func checkResult(t *testing.T, gold, predicted *Triples, r Result) {
	t.Helper()
	for p, g := range r.Image {
		if g != Unmapped && slices.Index(r.Image, g) != p {
			t.Fatalf("two variables share an image in %v", r.Image)
		}
	}
	n := count(gold, predicted, r.Image)
	if n != r.Matched || r.AtMost < n || r.AtMost > min(gold.Len(), predicted.Len()) {
		t.Fatalf("%+v, but the map matches %d triples of %d and %d", r, n, predicted.Len(), gold.Len())
	}
}

func TestBruteForceAgrees(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 1500 {
		g, p := randomGraph(rng, 1+rng.IntN(2), 1+rng.IntN(4)), randomGraph(rng, 1+rng.IntN(2), 1+rng.IntN(4))
		gold, predicted := TriplesOf(g), TriplesOf(p)
		want := bruteForce(gold, predicted, make([]int, 0, len(predicted.Nodes)))
		for _, r := range []Result{Match(t.Context(), gold, predicted, DefaultEffort), Align(t.Context(), gold, predicted, DefaultEffort)} {
			checkResult(t, gold, predicted, r)
			if !r.Proved() || r.Matched != want {
				t.Fatalf("%s against %s: %+v, want %d", sbn.Append(nil, p), sbn.Append(nil, g), r, want)
			}
		}
	}
}

// renumber shuffles the variables. The result need not have its boxes first.
func renumber(rng *rand.Rand, t *Triples) *Triples {
	to := rng.Perm(len(t.Nodes))
	u := &Triples{Nodes: make([]string, len(t.Nodes))}
	for v, label := range t.Nodes {
		u.Nodes[to[v]] = label
	}
	for _, a := range t.Attributes {
		u.Attributes = append(u.Attributes, Attribute{a.Label, a.Value, to[a.Of]})
	}
	for _, e := range t.Edges {
		u.Edges = append(u.Edges, Edge{e.Label, to[e.From], to[e.To]})
	}
	u.Normalize()
	return u
}

// Graphs too large for brute force are the ones that need branching. Searches
// that take different paths must still meet, and every bound must hold on the way.
func TestOptimumIgnoresNumberingAndDirection(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 150 {
		a, b := TriplesOf(randomGraph(rng, 1+rng.IntN(4), 8+rng.IntN(8))), TriplesOf(randomGraph(rng, 1+rng.IntN(4), 8+rng.IntN(8)))
		want := Match(t.Context(), a, b, DefaultEffort)
		checkResult(t, a, b, want)
		r := Match(t.Context(), renumber(rng, b), a, DefaultEffort)
		if !r.Proved() || !want.Proved() || r.Matched != want.Matched {
			t.Fatalf("%+v one way and %+v the other", want, r)
		}
		r = Match(t.Context(), a, renumber(rng, a), DefaultEffort)
		if r.Matched != a.Len() {
			t.Fatalf("%+v against a renumbering of itself, which has %d triples", r, a.Len())
		}
		for _, effort := range []int{0, 5_000, 300_000} {
			r := Match(t.Context(), a, b, effort)
			checkResult(t, a, b, r)
			if r.Matched > want.Matched || r.AtMost < want.Matched {
				t.Fatalf("effort %d gave %+v, but the optimum is %d", effort, r, want.Matched)
			}
		}
	}
}

func TestLimitsLeaveBothBounds(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for name, c := range map[string]struct {
		ctx              context.Context
		concepts, effort int
	}{
		"effort": {t.Context(), 60, 100_000},
		"cancel": {cancelled, 60, DefaultEffort},
		"size":   {t.Context(), 2000, DefaultEffort},
	} {
		gold, predicted := TriplesOf(randomGraph(rng, 5, c.concepts)), TriplesOf(randomGraph(rng, 5, c.concepts))
		r := Align(c.ctx, gold, predicted, c.effort)
		checkResult(t, gold, predicted, r)
		if r.Proved() {
			t.Errorf("%s: proved %d", name, r.Matched)
		}
	}
}

func TestAlignBreaksTies(t *testing.T) {
	for _, c := range []struct{ why, gold, predicted, image string }{
		{"lemma", `cat.n.01 dog.n.01`, `dog.n.02 cat.n.02`, "[0 2 1]"},
		{"part of speech", `cat.n.01 run.v.01`, `walk.v.01 dog.n.01`, "[0 2 1]"},
		{"position", `a.n.01 b.n.01 c.n.01 b.n.01`, `c.n.01 a.n.01 d.v.01 e.v.01 b.n.01`, "[0 3 1 2 -1 4]"},
		{"a lemma in another box", `a.n.01 b.n.01 NEGATION <1 c.n.01`, `a.n.01 NEGATION <1 b.n.02 c.n.01`, "[0 1 2 3 4]"},
		{"nothing in common", `a.n.01 b.n.01 NEGATION <1 c.n.01`, `a.n.01 NEGATION <1 d.n.01 c.n.01`, "[0 1 2 -1 4]"},
	} {
		r := Align(t.Context(), TriplesOf(parse(t, c.gold)), TriplesOf(parse(t, c.predicted)), DefaultEffort)
		got := fmt.Sprint(r.Image)
		if got != c.image {
			t.Errorf("%s: got %s, want %s", c.why, got, c.image)
		}
	}
}

func realGraphs(t testing.TB, path string) (graphs []*graph.Graph) {
	t.Helper()
	corpus, _, err := format.Read(t.Context(), []format.Input{{Path: filepath.Join(testenv.Data(t), "pmb", path)}}, format.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range corpus.Records {
		graphs = append(graphs, parse(t, record.Meaning))
	}
	return graphs
}

func TestTriplesOfRealCorpora(t *testing.T) {
	for path, want := range map[string]struct{ documents, triples int }{
		"5.1.0/en/train-gold.sbn":   {9560, 168964},
		"5.1.0/de/train-silver.sbn": {6946, 175928},
		"5.1.0/seq2seq/en-test.sbn": {1195, 20986},
		"4.0.0/en-dev.sbn":          {1167, 18845},
	} {
		graphs, triples, cyclic := realGraphs(t, path), 0, 0
		for _, g := range graphs {
			triples += TriplesOf(g).Len()
			if fault.ReasonOf(sbn.Check(g)) == fault.Cycle {
				cyclic++
			}
		}
		if len(graphs) != want.documents || triples != want.triples || strings.HasPrefix(path, "4") && cyclic != 4 {
			t.Errorf("%s: %d documents, %d triples, %d cyclic; want %v", path, len(graphs), triples, cyclic, want)
		}
	}
}

// perturb changes a third of a graph's concepts and a third of its edges.
func perturb(rng *rand.Rand, original *graph.Graph) *graph.Graph {
	g, _ := sbn.Parse(string(sbn.Append(nil, original)))
	for i := range g.Concepts {
		c := &g.Concepts[i]
		other := original.Concepts[rng.IntN(len(g.Concepts))]
		if rng.IntN(3) == 0 {
			c.Lemma, c.Pos, c.Sense = other.Lemma, other.Pos, other.Sense
		}
		for j := range c.Edges {
			switch rng.IntN(6) {
			case 0:
				c.Edges[j].Kind, c.Edges[j].Target = graph.ToConcept, rng.IntN(len(g.Concepts))
			case 1:
				c.Edges[j].Label = []string{"Agent", "Theme", "Time"}[rng.IntN(3)]
			}
		}
	}
	return g
}

func TestLongDocumentsAreProved(t *testing.T) {
	rng, graphs := rand.New(rand.NewPCG(4, 4)), realGraphs(t, "5.1.0/en/test-long.sbn")
	for i, g := range graphs {
		gold := TriplesOf(g)
		for _, other := range []*graph.Graph{g, perturb(rng, g), graphs[(i+1)%len(graphs)]} {
			predicted := renumber(rng, TriplesOf(other))
			r := Match(t.Context(), gold, predicted, DefaultEffort/10)
			checkResult(t, gold, predicted, r)
			if !r.Proved() || other == g && r.Matched != gold.Len() {
				t.Errorf("document %d against %s: %+v", i+1, sbn.Append(nil, other), r)
			}
		}
	}
}

// BenchmarkUnrelated matches every long document with every other.
func BenchmarkUnrelated(b *testing.B) {
	graphs := realGraphs(b, "5.1.0/en/test-long.sbn")
	for b.Loop() {
		for i, gold := range graphs {
			for _, predicted := range graphs[:i] {
				Match(b.Context(), TriplesOf(gold), TriplesOf(predicted), DefaultEffort)
			}
		}
	}
}
