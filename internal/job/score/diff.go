package score

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/graft/graft/builtins/smatch"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/graph"
	"github.com/graft/graft/results"
)

// diff lays the meanings of a pair of the kth prediction side by side, in the
// order of the gold. It shows as much of an ill-formed meaning as parsed.
func (c *Comparison) diff(ctx context.Context, k int, pair *Pair) []Line {
	if c.Gold.Notation.Shape == lang.Tree {
		return c.diffTrees(k, pair).lines
	}
	gold := c.Gold.Records[pair.Number-1].Meaning
	predicted := c.predictions[k].Records[pair.Number-1].Meaning
	if c.hasWords {
		g, _ := c.Gold.Notation.ParseGraph(gold)
		p, _ := c.Gold.Notation.ParseGraph(predicted)
		return diffWords(g, p)
	}
	return diffGraphs(ctx, c.newListing(gold), c.newListing(predicted), c.Effort)
}

func diffGraphs(ctx context.Context, gold, predicted *listing, effort int) []Line {
	predicted.image = smatch.Align(ctx, gold.Triples, predicted.Triples, effort).Image
	gold.image = smatch.Inverse(predicted.image, len(gold.Nodes))
	missed, spurious := gold.unmatched(predicted), predicted.unmatched(gold)

	// A predicted variable with no image follows the one that is written before it.
	extra := map[int][]Line{}
	previous := smatch.Unmapped
	for _, p := range predicted.order {
		g := predicted.image[p]
		if g != smatch.Unmapped {
			previous = g
		} else {
			extra[previous] = append(extra[previous], Line{Predicted: predicted.text(p), PredictedPart: predicted.part(p)})
		}
	}
	lines := extra[smatch.Unmapped]
	for _, g := range gold.order {
		line := Line{Gold: gold.text(g), GoldPart: gold.part(g)}
		p := gold.image[g]
		if p != smatch.Unmapped {
			line.Predicted = predicted.text(p)
			line.PredictedPart = predicted.part(p)
			for _, name := range append(missed[g], spurious[p]...) {
				if !slices.Contains(line.Unmatched, name) {
					line.Unmatched = append(line.Unmatched, name)
				}
			}
		}
		if g != 0 || gold.Boxes == 0 || line.Gold != line.Predicted {
			lines = append(lines, line)
		}
		lines = append(lines, extra[g]...)
	}
	return lines
}

// A listing is one side of a difference.
type listing struct {
	*smatch.Triples
	graph *graph.Graph
	order []int // the variables as written
	image []int // on the other side
}

func (c *Comparison) newListing(text string) *listing {
	g, _ := c.Gold.Notation.ParseGraph(text)
	l := &listing{Triples: smatch.TriplesOf(g), graph: g}
	for v, isBox := range g.Written() {
		if !isBox {
			v += l.Boxes
		}
		l.order = append(l.order, v)
	}
	return l
}

func (l *listing) part(v int) results.Part {
	if v < l.Boxes {
		return results.Part{Number: v, IsBox: true}
	}
	return results.Part{Number: v - l.Boxes}
}

func (l *listing) text(v int) string {
	switch {
	case v == 0 && l.Boxes > 0:
		return "(first box)"
	case v < l.Boxes:
		return string(l.graph.AppendSeparator(nil, v))
	case l.Boxes > 0:
		return string(l.graph.AppendConcept(nil, v-l.Boxes))
	}
	// The two sides of a rooted graph seldom share their order or their variables, so a target is shown by its concept.
	concept := &l.graph.Concepts[v]
	words := []string{nameOf(concept)}
	for _, e := range concept.Edges {
		target := e.Text
		if e.Kind == graph.ToName {
			target = `"` + e.Text + `"`
		} else if e.Kind == graph.ToConcept && !l.graph.Dangles(e) {
			target = nameOf(&l.graph.Concepts[e.Target])
		}
		words = append(words, ":"+e.Label, target)
	}
	return strings.Join(words, " ")
}

// nameOf returns a concept's name or, if it has no label, its id.
func nameOf(c *graph.Concept) string { return cmp.Or(c.String(), "#"+c.Variable) }

// unmatched names the triples that the other side lacks, under the variable on whose line each is written.
func (l *listing) unmatched(other *listing) [][]string {
	names := make([][]string, len(l.Nodes))
	for v, label := range l.Nodes {
		w := l.image[v]
		if w == smatch.Unmapped || other.Nodes[w] != label {
			names[v] = append(names[v], "concept")
		}
	}
	for _, a := range l.Attributes {
		if !other.HasAttribute(smatch.Attribute{Label: a.Label, Value: a.Value, Of: l.image[a.Of]}) {
			names[a.Of] = append(names[a.Of], a.Label)
		}
	}
	for _, e := range l.Edges {
		if !other.HasEdge(smatch.Edge{Label: e.Label, From: l.image[e.From], To: l.image[e.To]}) {
			v, name := l.written(e)
			names[v] = append(names[v], name)
		}
	}
	return names
}

// written returns the variable on whose line an edge is written, and its name there.
func (l *listing) written(e smatch.Edge) (v int, name string) {
	switch {
	case e.Label == smatch.MemberLabel && l.Boxes > 0:
		return e.To, "box"
	case e.To < l.Boxes && e.From < l.Boxes:
		return e.To, e.Label
	}
	for _, v := range []int{e.From, e.To} {
		i := v - l.Boxes
		if i >= 0 {
			for _, w := range l.graph.Concepts[i].Edges {
				edge, ok := smatch.EdgeOf(l.graph, i, w)
				if ok && edge == e {
					return v, w.Label
				}
			}
		}
	}
	return e.From, e.Label
}
