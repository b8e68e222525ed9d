package smatch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/graft/graft/lang/graph"
)

// anchorLabel is that of the attribute which says what characters a node covers.
const anchorLabel = "anchors"

// triplesOfMRP returns a triple for each node, top, property, edge and attribute of an edge, and one for all
// the anchors of a node. Case does not count, and an edge that has a normal form is turned round.
func triplesOfMRP(g *graph.Graph) *Triples {
	t := &Triples{Written: g}
	text := []rune(g.Source.Text)
	for _, top := range g.Tops() {
		t.Attributes = append(t.Attributes, Attribute{TopLabel, TopLabel, top})
	}
	for v, c := range g.Concepts {
		t.Nodes = append(t.Nodes, strings.ToLower(c.String()))
		if anchors := g.Source.Anchors[c.Variable]; anchors != nil {
			t.Attributes = append(t.Attributes, Attribute{anchorLabel, covered(text, anchors), v})
		}
		for _, e := range c.Edges {
			edge, ok := EdgeOf(g, v, e)
			if !ok {
				t.Attributes = append(t.Attributes, Attribute{strings.ToLower(e.Label), strings.ToLower(e.Text), v})
				continue
			}
			t.Edges = append(t.Edges, edge)
			for _, a := range g.Source.Attributes[e.Number] {
				// An attribute that is false says no more than its absence does.
				if !strings.EqualFold(a.Text, "false") {
					t.Edges = append(t.Edges, Edge{strings.ToLower(edge.Label + " " + a.Label + "=" + a.Text), edge.From, edge.To})
				}
			}
		}
	}
	t.Normalize()
	return t
}

// normalRole is like canonicalRole, for an edge of MRP.
func normalRole(e graph.Edge) (label string, reversed bool) {
	return strings.ToLower(cmp.Or(e.Inverse, e.Label)), e.Inverse != ""
}

// covered lists the characters under some anchors, less any spaces. So two
// words are the same anchor whether they are written as one range or as two.
func covered(text []rune, anchors []graph.Range) string {
	var places []int
	for _, a := range anchors {
		for i := a.Start; i < a.End; i++ {
			if !unicode.IsSpace(text[i]) {
				places = append(places, i)
			}
		}
	}
	slices.Sort(places)
	return fmt.Sprint(slices.Compact(places))
}
