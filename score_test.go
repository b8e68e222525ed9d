package graft_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft"
	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format"
	"github.com/graft/graft/internal/base/testenv"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/graph"
	"github.com/graft/graft/lang/sbn"
)

var releasedPredictions = []struct{ name, gold, smatch string }{
	{"en-standard.byt5", "5.1.0/en/test.sbn", "0.938771"},
	{"en-standard.llama2", "5.0.0/seq2seq/en-test.sbn", "0.720486"},
	{"en-long.byt5", "5.1.0/en/test-long.sbn", "0.197262"},
	{"de-standard.byt5", "5.1.0/de/test.sbn", "0.891702"},
}

func scoreOne(t *testing.T, gold, predicted graft.Input, options graft.ScoreOptions) *graft.ParserScore {
	t.Helper()
	scores, err := graft.Memory().Score(t.Context(), gold, []graft.Input{predicted}, options)
	if err != nil {
		t.Fatal(err)
	}
	return &scores.Parsers[0]
}

func pmbFile(t *testing.T, path string) graft.Input {
	return graft.Input{Path: filepath.Join(testenv.Data(t), "pmb", path)}
}

// The expected files hold optima that an integer program proved.
func TestScoreReproducesProvedOptima(t *testing.T) {
	for _, c := range releasedPredictions {
		parser := scoreOne(t, pmbFile(t, c.gold), pmbFile(t, "predictions/"+c.name+".sbn"), graft.ScoreOptions{})
		expected, err := os.ReadFile(pmbFile(t, "predictions/expected/"+c.name+".tsv").Path)
		if err != nil {
			t.Fatal(err)
		}
		rows := slices.Collect(strings.Lines(string(expected)))[1:]
		got := fmt.Sprintf("%.6f", parser.Score.Low)
		if got != c.smatch || !parser.Score.Exact() || len(rows) != len(parser.Pairs) {
			t.Fatalf("%s: %v on %d pairs, want %s on %d", c.name, parser.Score, len(parser.Pairs), c.smatch, len(rows))
		}
		for i, p := range parser.Pairs {
			got := fmt.Sprintf("%d\t%d\t%d\t%d\t%s\n", p.Number, p.Matched, p.Predicted, p.Gold, p.IllFormed)
			if got != rows[i] {
				t.Errorf("%s: got %q, want %q", c.name, got, rows[i])
			}
			f1 := p.F1()
			if f1.Low < 0 || f1.High > 1 {
				t.Errorf("%s: pair %d scores %v", c.name, p.Number, f1)
			}
		}
	}
}

func TestEveryGoldFileScoresOneAgainstItself(t *testing.T) {
	for _, pattern := range []string{"4.0.0/*.sbn", "5.*/*/*.sbn", "automatic/*.sbn"} {
		paths := testenv.Glob(t, pmbFile(t, pattern).Path)
		for _, path := range paths {
			parser := scoreOne(t, graft.Input{Path: path}, graft.Input{Path: path}, graft.ScoreOptions{Resamples: 1})
			if parser.Score.Low != 1 || parser.IllFormed != 0 {
				t.Errorf("%s scores %v, with %d ill-formed", path, parser.Score.Bounds, parser.IllFormed)
			}
		}
	}
}

func TestErrorsAreFoundInJustTheImperfectPairs(t *testing.T) {
	for _, c := range releasedPredictions {
		parser := scoreOne(t, pmbFile(t, c.gold), pmbFile(t, "predictions/"+c.name+".sbn"), graft.ScoreOptions{Errors: true})
		faulted := map[int]bool{}
		for _, e := range parser.Errors {
			faulted[e.Pair.Number] = true
		}
		for _, p := range parser.Pairs {
			if faulted[p.Number] != (p.F1().Low < 1) {
				t.Errorf("%s: pair %d scores %v, and whether it has an error is %v", c.name, p.Number, p.F1().Low, faulted[p.Number])
			}
		}
	}
}

// A plant makes one error at concept or box i of a graph, or reports that it cannot.
type plant func(id string, g *graph.Graph, i int) bool

func atBox(change func(g *graph.Graph, b int) bool) plant {
	return func(_ string, g *graph.Graph, b int) bool {
		return 0 < b && b < len(g.Boxes) && g.Boxes[b].From != b &&
			!slices.Contains([]string{"NEGATION", "POSSIBILITY", "NECESSITY"}, g.Boxes[b].Separator) && change(g, b)
	}
}

func atEdge(label string, change func(g *graph.Graph, from int, e *graph.Edge) bool) plant {
	return func(_ string, g *graph.Graph, i int) bool {
		edges := g.Concepts[i].Edges
		j := slices.IndexFunc(edges, func(e graph.Edge) bool { return e.Label == label })
		return j >= 0 && change(g, i, &edges[j])
	}
}

// reorder keeps the concepts listed, in that order, and the edges among them.
func reorder(g *graph.Graph, order []int) {
	concepts := make([]graph.Concept, len(order))
	for i, old := range order {
		c := g.Concepts[old]
		for j := range c.Edges {
			e := &c.Edges[j]
			if e.Kind == graph.ToConcept {
				e.Target = slices.Index(order, e.Target)
			}
		}
		c.Edges = slices.DeleteFunc(c.Edges, func(e graph.Edge) bool { return e.Target < 0 })
		concepts[i] = c
	}
	g.Concepts = concepts
}

func numbers(n int) (all []int) {
	for i := range n {
		all = append(all, i)
	}
	return all
}

func moveTime(g *graph.Graph, i, box int) bool {
	if g.Concepts[i].String() != "time.n.08" {
		return false
	}
	g.Concepts[i].Box = box
	order := numbers(len(g.Concepts))
	slices.SortStableFunc(order, func(a, b int) int { return g.Concepts[a].Box - g.Concepts[b].Box })
	reorder(g, order)
	return true
}

// copies has the elided predicates of some gold documents.
var copies = map[string]string{
	"p06/d2816": "order.v.02", "p12/d3550": "wrong.a.01", "p72/d3088": "clever.a.02",
	"p54/d0066": "return.v.01", "p29/d0696": "at_hand.a.02", "p07/d3270": "give.v.03",
}

func atCopy(change func(g *graph.Graph, i int)) plant {
	return func(id string, g *graph.Graph, i int) bool {
		isCopy := func(c graph.Concept) bool { return c.String() == copies[id] }
		if !isCopy(g.Concepts[i]) || !slices.ContainsFunc(g.Concepts[:i], isCopy) {
			return false
		}
		change(g, i)
		return true
	}
}

var plants = []struct {
	class string
	plant plant
}{
	{"wrong_discourse_relation", atBox(func(g *graph.Graph, b int) bool { g.Boxes[b].Separator = "BACKGROUND"; return true })},
	{"wrong_attachment", atBox(func(g *graph.Graph, b int) bool { g.Boxes[b].From = (g.Boxes[b].From + 1) % b; return true })},
	{"wrong_tense_negation_scope", func(_ string, g *graph.Graph, i int) bool {
		box := g.Boxes[g.Concepts[i].Box]
		return box.Separator == "NEGATION" && box.From != g.Concepts[i].Box && moveTime(g, i, box.From)
	}},
	{"wrong_tense_negation_scope", func(_ string, g *graph.Graph, i int) bool {
		b := g.Concepts[i].Box + 1
		return b < len(g.Boxes) && g.Boxes[b].Separator == "NEGATION" && g.Boxes[b].From == b-1 && moveTime(g, i, b)
	}},
	{"wrong_sense", func(_ string, g *graph.Graph, i int) bool { g.Concepts[i].Sense = "77"; return true }},
	{"wrong_concept", func(_ string, g *graph.Graph, i int) bool { g.Concepts[i].Lemma = "quux"; return true }},
	{"wrong_role", atEdge("Agent", func(_ *graph.Graph, _ int, e *graph.Edge) bool { e.Label = "Patient"; return true })},
	{"wrong_role", atEdge("AttributeOf", func(_ *graph.Graph, _ int, e *graph.Edge) bool { e.Label = "Theme"; return true })},
	{"wrong_role", atEdge("Theme", func(g *graph.Graph, _ int, e *graph.Edge) bool {
		if e.Kind == graph.ToConcept {
			e.Target = (e.Target + 1) % len(g.Concepts)
		}
		return e.Kind == graph.ToConcept
	})},
	{"wrong_anaphora", atEdge("ANA", func(g *graph.Graph, _ int, e *graph.Edge) bool {
		e.Target = (e.Target + 1) % len(g.Concepts)
		return true
	})},
	{"wrong_anaphora", atEdge("ANA", func(g *graph.Graph, from int, _ *graph.Edge) bool {
		g.Concepts[from].Edges = slices.DeleteFunc(g.Concepts[from].Edges, func(e graph.Edge) bool { return e.Label == "ANA" })
		return true
	})},
	{"not_copied", atCopy(func(g *graph.Graph, i int) { reorder(g, slices.Delete(numbers(len(g.Concepts)), i, i+1)) })},
	{"not_copied", atCopy(func(g *graph.Graph, i int) { g.Concepts[i].Lemma, g.Concepts[i].Pos = "do", "v" })},
	{"wrong_tense", atEdge("TPR", func(_ *graph.Graph, _ int, e *graph.Edge) bool {
		if e.Text == "now" {
			e.Label = "TSU"
		}
		return e.Text == "now"
	})},
	{"wrong_constant", atEdge("Name", func(_ *graph.Graph, _ int, e *graph.Edge) bool { e.Text += "x"; return true })},
}

func TestPlantedErrorsGetTheirClassAlone(t *testing.T) {
	const perPlant = 150
	corpus, _, err := format.Read(t.Context(), []format.Input{pmbFile(t, "5.1.0/en")}, format.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	rng := rand.New(rand.NewPCG(1, 1))
	rng.Shuffle(len(corpus.Records), func(i, j int) { corpus.Records[i], corpus.Records[j] = corpus.Records[j], corpus.Records[i] })
	var gold, predicted strings.Builder
	var planted []string
	for n, p := range plants {
		before := len(planted)
		for i := 0; i < len(corpus.Records) && len(planted) < before+perPlant; i++ {
			record := corpus.Records[i]
			if changed, ok := sow(rng, p.plant, record); ok {
				fmt.Fprintf(&gold, "%s\t%s\n", record.Text, record.Meaning)
				fmt.Fprintln(&predicted, changed)
				planted = append(planted, p.class)
			}
		}
		if len(planted) < before+len(copies) {
			t.Fatalf("plant %d, of %s, took in only %d documents", n, p.class, len(planted)-before)
		}
	}
	parser := scoreOne(t, graft.Input{Path: "gold", Reader: strings.NewReader(gold.String())},
		graft.Input{Path: "predicted", Reader: strings.NewReader(predicted.String())}, graft.ScoreOptions{Errors: true})
	found := make([][]string, len(planted))
	for _, e := range parser.Errors {
		found[e.Pair.Number-1] = append(found[e.Pair.Number-1], e.Class)
	}
	golds := strings.Split(gold.String(), "\n")
	predictions := strings.Split(predicted.String(), "\n")
	for i, class := range planted {
		// A change may happen to give the same graph, numbered differently.
		if parser.Pairs[i].F1().Low < 1 && !slices.Equal(found[i], []string{class}) {
			t.Errorf("planted %s, found %v:\n%s\n%s", class, found[i], golds[i], predictions[i])
		}
	}
	t.Logf("%d errors planted", len(planted))
}

// sow tries a plant at each place of a record in random order, until it gives another well-formed graph.
func sow(rng *rand.Rand, p plant, record corpora.Record) (string, bool) {
	original, err := lang.SBN.ParseChecked(record.Meaning)
	if err != nil {
		return "", false
	}
	g, _ := sbn.Parse(record.Meaning)
	for _, i := range rng.Perm(len(g.Concepts)) {
		if p(record.ID, g, i) {
			return string(sbn.Append(nil, g)), sbn.Check(g) == nil && string(sbn.Append(nil, g)) != string(sbn.Append(nil, original.Graph))
		}
	}
	return "", false
}
