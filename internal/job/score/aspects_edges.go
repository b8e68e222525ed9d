package score

import (
	"cmp"
	"slices"
	"strings"

	"github.com/graft/graft/builtins/smatch"
	"github.com/graft/graft/lang/graph"
)

// reentrancies keeps the edges into each concept that several edges enter.
func reentrancies(t *smatch.Triples) view {
	edges := legacyEdges(conceptsOf(t))
	entering := make([]int, len(t.Nodes))
	for _, e := range edges {
		entering[e.To]++
	}
	edges = slices.DeleteFunc(edges, func(e smatch.Edge) bool { return entering[e.To] < 2 })
	slices.SortStableFunc(edges, func(a, b smatch.Edge) int { return a.To - b.To })
	return subgraph(t, edges, nil)
}

// coreRoles keeps the :ARG edges, and the concepts that have a constant for an :ARG. Chinese AMR writes :arg.
func coreRoles(t *smatch.Triples) view {
	isCore := func(label string) bool { return strings.HasPrefix(label, "ARG") || strings.HasPrefix(label, "arg") }
	edges := slices.DeleteFunc(legacyEdges(conceptsOf(t)), func(e smatch.Edge) bool { return !isCore(e.Label) })
	for i, e := range edges {
		edges[i] = turned(e)
	}
	var lone []int
	for _, a := range t.Attributes {
		if isCore(a.Label) {
			lone = append(lone, a.Of)
		}
	}
	return subgraph(t, lastOfEachPair(edges), lone)
}

// legacyEdges returns the edges between concepts, by their sources, as the early version of Smatch reads them that
// amrlib keeps for these two aspects. It does not turn :mod round. It turns a role in -of only if the value is a nested
// node, or the role is the last of its node. Of several edges from one concept to another it keeps the last, and it takes
// edges to concepts that are not yet defined after all the others.
func legacyEdges(concepts []graph.Concept) []smatch.Edge {
	var (
		edges, forward []smatch.Edge
		latest         int // the last concept to have been defined
		visit          func(v int)
	)
	visit = func(v int) {
		latest = v
		for i, e := range concepts[v].Edges {
			edge := smatch.Edge{Label: e.Label, From: v, To: e.Target}
			isLast := i == len(concepts[v].Edges)-1
			switch {
			case e.Kind != graph.ToConcept:
			case e.Nested:
				edges = append(edges, turned(edge))
				visit(e.Target)
			case isLast && strings.HasSuffix(e.Label, "-of"):
				edges = append(edges, turned(edge))
			case e.Target > latest:
				forward = append(forward, edge)
			default:
				edges = append(edges, edge)
			}
		}
	}
	if len(concepts) > 0 {
		visit(0)
	}
	edges = lastOfEachPair(append(edges, forward...))
	slices.SortStableFunc(edges, func(a, b smatch.Edge) int { return cmp.Compare(a.From, b.From) })
	return edges
}

// turned returns the same edge from its other end if its label ends in -of.
func turned(e smatch.Edge) smatch.Edge {
	if label, ok := strings.CutSuffix(e.Label, "-of"); ok {
		return smatch.Edge{Label: label, From: e.To, To: e.From}
	}
	return e
}

// lastOfEachPair leaves one edge from any concept to another. It has the place of the first, and the label of the last.
func lastOfEachPair(edges []smatch.Edge) []smatch.Edge {
	places := make(map[[2]int]int, len(edges))
	kept := edges[:0]
	for _, e := range edges {
		pair := [2]int{e.From, e.To}
		if i, ok := places[pair]; ok {
			kept[i] = e
			continue
		}
		places[pair] = len(kept)
		kept = append(kept, e)
	}
	return kept
}

// subgraph returns some edges, the concepts at their ends and some lone concepts, in the order that they had.
// An edge counts twice: its source also gets an attribute, whose value is the concept at its other end.
// Of several edges with one source and label, only the last gives an attribute.
func subgraph(t *smatch.Triples, edges []smatch.Edge, lone []int) view {
	number := slices.Repeat([]int{smatch.Unmapped}, len(t.Nodes))
	for _, e := range edges {
		number[e.From], number[e.To] = 0, 0
	}
	for _, v := range lone {
		number[v] = 0
	}
	u := new(smatch.Triples)
	for v, concept := range t.Nodes {
		if number[v] != smatch.Unmapped {
			number[v] = len(u.Nodes)
			u.Nodes = append(u.Nodes, concept)
		}
	}
	values := make(map[smatch.Attribute]string, len(edges))
	for _, e := range edges {
		label := strings.ToLower(e.Label)
		u.Edges = append(u.Edges, smatch.Edge{Label: label, From: number[e.From], To: number[e.To]})
		values[smatch.Attribute{Label: label, Of: number[e.From]}] = t.Nodes[e.To]
	}
	for a, value := range values {
		a.Value = value
		u.Attributes = append(u.Attributes, a)
	}
	u.Normalize()
	return view{u, number}
}
