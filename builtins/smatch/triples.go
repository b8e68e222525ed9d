package smatch

import (
	"cmp"
	"slices"
	"strings"

	"github.com/graft/graft/lang/graph"
)

// The labels that Smatch adds to those of the graph.
const (
	boxLabel    = "box"
	MemberLabel = "member"
)

// Triples is a graph as Smatch sees it: a set of triples over variables.
// The boxes are the first variables, in order, and the concepts follow.
type Triples struct {
	Boxes int
	// Nodes has each variable's label: boxLabel, or a concept in lower case.
	Nodes []string
	// Attributes and Edges are sorted by their fields, in order, and distinct.
	Attributes []Attribute
	Edges      []Edge
	// Written is the graph without boxes that the triples were read from, if any. Its concepts are the variables.
	Written *graph.Graph
}

// An Attribute ties a concept to a constant or name, unquoted and in lower case.
type Attribute struct {
	Label, Value string
	Of           int
}

// An Edge is a separator, a role, an operator or a box's hold on a member.
type Edge struct {
	Label    string
	From, To int
}

// TriplesOf returns the triples of g, which need not be well-formed:
// an index that dangles counts as a constant. They are those of the PMB's
// scorer if g has boxes. Otherwise they are those that smatch 1.0.4 reads from an AMR,
// quirks included, so that scores can be compared with published ones. MRP has triples of its own.
func TriplesOf(g *graph.Graph) *Triples {
	if g.Source != nil {
		return triplesOfMRP(g)
	}
	boxes := len(g.Boxes)
	t := &Triples{
		Boxes:      boxes,
		Nodes:      make([]string, 0, boxes+len(g.Concepts)),
		Attributes: make([]Attribute, 0, len(g.Concepts)),
		Edges:      make([]Edge, 0, boxes+2*len(g.Concepts)),
	}
	if !g.HasBoxes() && !g.IsEmpty() {
		t.Written = g
		t.Attributes = append(t.Attributes, Attribute{TopLabel, TopLabel, 0})
	}
	for b, box := range g.Boxes {
		t.Nodes = append(t.Nodes, boxLabel)
		if parent, ok := g.Parent(b); ok {
			t.Edges = append(t.Edges, Edge{box.Separator, parent, b})
		}
	}
	for i := range g.Concepts {
		c, v := &g.Concepts[i], boxes+i
		if g.HasBoxes() {
			t.Nodes = append(t.Nodes, strings.ToLower(c.String()))
			t.Edges = append(t.Edges, Edge{MemberLabel, c.Box, v})
		} else {
			t.Nodes = append(t.Nodes, fold(strings.Trim(c.String(), `"`)))
		}
		for _, e := range c.Edges {
			if edge, ok := EdgeOf(g, i, e); ok {
				t.Edges = append(t.Edges, edge)
			} else if g.HasBoxes() {
				t.Attributes = append(t.Attributes, Attribute{e.Label, attributeValue(e), v})
			} else if label, reversed := canonicalRole(e.Label); !reversed { // smatch drops a triple that would start at a constant
				firstWord, _, _ := strings.Cut(strings.TrimSpace(e.Text), " ")
				t.Attributes = append(t.Attributes, Attribute{label, fold(firstWord), v})
			}
		}
	}
	t.Normalize()
	return t
}

// Normalize sorts the attributes and edges, and removes repeats.
func (t *Triples) Normalize() {
	slices.SortFunc(t.Attributes, compareAttributes)
	slices.SortFunc(t.Edges, compareEdges)
	t.Attributes, t.Edges = slices.Compact(t.Attributes), slices.Compact(t.Edges)
}

// Len returns the number of triples.
func (t *Triples) Len() int { return len(t.Nodes) + len(t.Attributes) + len(t.Edges) }

// HasAttribute reports whether a is one of the triples.
func (t *Triples) HasAttribute(a Attribute) bool {
	_, found := slices.BinarySearchFunc(t.Attributes, a, compareAttributes)
	return found
}

// HasEdge reports whether e is one of the triples.
func (t *Triples) HasEdge(e Edge) bool {
	_, found := slices.BinarySearchFunc(t.Edges, e, compareEdges)
	return found
}

func attributeValue(e graph.Edge) string {
	text := e.Text
	n := len(text)
	if e.Kind == graph.ToConstant && n >= 2 && text[0] == '\'' && text[n-1] == '\'' {
		text = text[1 : n-1]
	}
	return strings.ToLower(text)
}

// EdgeOf returns the triple of an edge that is written after concept i, unless its argument is a constant or dangles.
func EdgeOf(g *graph.Graph, i int, e graph.Edge) (_ Edge, ok bool) {
	if e.Kind == graph.ToName || e.Kind == graph.ToConstant || g.Dangles(e) {
		return Edge{}, false
	}
	from, to := len(g.Boxes)+i, e.Target
	if e.Kind == graph.ToConcept {
		to += len(g.Boxes)
	}
	label, reversed := cmp.Or(e.Inverse, e.Label), e.Inverse != ""
	if g.Source != nil {
		label, reversed = normalRole(e)
	} else if !g.HasBoxes() {
		label, reversed = canonicalRole(e.Label)
	}
	if reversed {
		return Edge{label, to, from}, true
	}
	return Edge{label, from, to}, true
}

func compareAttributes(a, b Attribute) int { return cmp.Or(compareValues(a, b), a.Of-b.Of) }

func compareValues(a, b Attribute) int {
	return cmp.Or(strings.Compare(a.Label, b.Label), strings.Compare(a.Value, b.Value))
}

func compareLabels(a, b Edge) int { return strings.Compare(a.Label, b.Label) }

func compareEdges(a, b Edge) int { return cmp.Or(compareLabels(a, b), a.From-b.From, a.To-b.To) }

// runLength returns how many items at the start of a list are equal to the first.
func runLength[T any](items []T, compare func(T, T) int) int {
	n := 1
	for n < len(items) && compare(items[0], items[n]) == 0 {
		n++
	}
	return n
}

// commonRuns calls visit with each run of equal items that two sorted lists share.
func commonRuns[T any](a, b []T, compare func(T, T) int, visit func(a, b []T)) {
	for len(a) > 0 && len(b) > 0 {
		order := compare(a[0], b[0])
		switch {
		case order < 0:
			a = a[1:]
		case order > 0:
			b = b[1:]
		default:
			i, j := runLength(a, compare), runLength(b, compare)
			visit(a[:i], b[:j])
			a, b = a[i:], b[j:]
		}
	}
}

// Overlap returns the size of the intersection of two sorted bags.
func Overlap[T any](a, b []T, compare func(T, T) int) (n int) {
	commonRuns(a, b, compare, func(a, b []T) { n += min(len(a), len(b)) })
	return n
}

// ceiling returns how many triples would match if variables did not matter.
func ceiling(gold, predicted *Triples) int {
	goldNodes := slices.Sorted(slices.Values(gold.Nodes))
	predictedNodes := slices.Sorted(slices.Values(predicted.Nodes))
	return Overlap(goldNodes, predictedNodes, strings.Compare) +
		Overlap(gold.Attributes, predicted.Attributes, compareValues) +
		Overlap(gold.Edges, predicted.Edges, compareLabels)
}

// matches calls visit with the variables of each predicted triple that image
// turns into a gold triple. For a node or an attribute they are the same.
func matches(gold, predicted *Triples, image []int, visit func(from, to int)) {
	for v, label := range predicted.Nodes {
		if image[v] != Unmapped && gold.Nodes[image[v]] == label {
			visit(v, v)
		}
	}
	for _, a := range predicted.Attributes {
		if gold.HasAttribute(Attribute{a.Label, a.Value, image[a.Of]}) {
			visit(a.Of, a.Of)
		}
	}
	for _, e := range predicted.Edges {
		if gold.HasEdge(Edge{e.Label, image[e.From], image[e.To]}) {
			visit(e.From, e.To)
		}
	}
}
