package smatch

import (
	"slices"
	"strings"

	"github.com/graft/graft/lang/graph"
)

// TopLabel is the label and the value of the attribute that marks the root of a graph without boxes.
const TopLabel = "top"

// rootedTriples returns the triples of a graph without boxes, whose root is its first concept.
// They are the ones that smatch 1.0.4 reads from an AMR, quirks included, so that
// scores can be compared with published ones. docs/scoring.md lists the quirks.
func rootedTriples(g *graph.Graph) *Triples {
	t := &Triples{
		Nodes:      make([]string, len(g.Concepts)),
		Attributes: make([]Attribute, 0, len(g.Concepts)),
		Edges:      make([]Edge, 0, 3*len(g.Concepts)/2),
		Written:    g,
	}
	if len(g.Concepts) > 0 {
		t.Attributes = append(t.Attributes, Attribute{TopLabel, TopLabel, 0})
	}
	for v := range g.Concepts {
		c := &g.Concepts[v]
		t.Nodes[v] = fold(strings.Trim(c.String(), `"`))
		for _, e := range c.Edges {
			if edge, ok := EdgeOf(g, v, e); ok {
				t.Edges = append(t.Edges, edge)
			} else if label, reversed := canonicalRole(e.Label); !reversed { // smatch drops a triple that would start at a constant
				firstWord, _, _ := strings.Cut(strings.TrimSpace(e.Text), " ")
				t.Attributes = append(t.Attributes, Attribute{label, fold(firstWord), v})
			}
		}
	}
	t.Normalize()
	return t
}

// uninverted lists the roles that end in -of without being the inverse of another.
var uninverted = []string{"consist-of", "prep-on-behalf-of", "prep-out-of"}

// canonicalRole returns the label of a role's triple, and whether the triple runs against the way it is written.
func canonicalRole(role string) (label string, reversed bool) {
	if role == "mod" {
		return "domain", true
	}
	base, inverse := strings.CutSuffix(role, "-of")
	if inverse && !slices.Contains(uninverted, role) {
		return fold(base), true
	}
	return fold(role), false
}

// fold removes what smatch ignores in a label or a value: case, and underscores at the end.
func fold(s string) string { return strings.TrimRight(strings.ToLower(s), "_") }
