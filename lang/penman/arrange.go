package penman

import (
	"slices"
	"strconv"

	"github.com/graft/graft/lang/graph"
)

// Arrange returns a graph as it will be written, with its root as concept 0. A graph that [Parse] gave is
// returned as it is. Of one that was built or edited it returns a copy in which every concept has a variable
// and is nested in one edge. The concepts keep their order if they can be written in it, or else stay nested where they were. An edge is turned
// round if that is the only way to reach its source. Concepts that nothing ties to the root come last, and are nested in nothing.
func Arrange(g *graph.Graph) *graph.Graph {
	if len(g.Concepts) == 0 || g.Root == 0 && nestedUpTo(g, 0) == len(g.Concepts) && hasVariables(g) {
		return g
	}
	a := newArrangement(g)
	a.nest(g.Root, func(_, _, target int) bool { return target == len(a.order) })
	if len(a.order) < len(g.Concepts) {
		a = newArrangement(g)
		a.nest(g.Root, whereNested(g))
	}
	if len(a.order) < len(g.Concepts) {
		a = newArrangement(g)
		a.nestAll(g.Root)
	}
	arranged := &graph.Graph{Boxes: g.Boxes, Rooted: true}
	for _, old := range a.order {
		c := a.concepts[old]
		for i, e := range c.Edges {
			if a.isRole(e) {
				c.Edges[i].Target = a.number[e.Target]
			}
		}
		arranged.Concepts = append(arranged.Concepts, c)
	}
	nameVariables(arranged)
	return arranged
}

// nestedUpTo returns the number after those of concept n and all that is nested in it, or -1 if they are not in preorder.
func nestedUpTo(g *graph.Graph, n int) int {
	next := n + 1
	for i := range g.Concepts[n].Edges {
		e := &g.Concepts[n].Edges[i]
		if e.Nested {
			if e.Kind != graph.ToConcept || e.Target != next || next == len(g.Concepts) {
				return -1
			}
			next = nestedUpTo(g, next)
			if next < 0 {
				return -1
			}
		}
	}
	return next
}

// hasVariables reports whether each concept has a variable that is no other's and no constant's.
func hasVariables(g *graph.Graph) bool {
	taken := reservedNames(g)
	for _, c := range g.Concepts {
		if taken[c.Variable] {
			return false
		}
		taken[c.Variable] = true
	}
	return true
}

// reservedNames returns the names that no variable may have: the empty one and those of the bare constants, which would read back as references.
func reservedNames(g *graph.Graph) map[string]bool {
	names := make(map[string]bool, len(g.Concepts))
	names[""] = true
	for _, c := range g.Concepts {
		for _, e := range c.Edges {
			if e.Kind == graph.ToConstant {
				names[e.Text] = true
			}
		}
	}
	return names
}

// An arrangement is a spanning tree, while it is found.
type arrangement struct {
	concepts []graph.Concept // a copy
	order    []int           // of the concepts placed so far
	number   []int           // each concept's place in order, or -1
}

func newArrangement(g *graph.Graph) *arrangement {
	a := &arrangement{concepts: slices.Clone(g.Concepts), number: slices.Repeat([]int{-1}, len(g.Concepts))}
	for i := range a.concepts {
		edges := slices.Clone(a.concepts[i].Edges)
		for j := range edges {
			edges[j].Nested = false
		}
		a.concepts[i].Edges = edges
	}
	return a
}

func (a *arrangement) isRole(e graph.Edge) bool {
	return e.Kind == graph.ToConcept && 0 <= e.Target && e.Target < len(a.concepts)
}

// A choice says whether an edge, given by its concept and its place there, may have its target nested in it.
type choice func(n, edge, target int) bool

func anywhere(_, _, _ int) bool { return true }

// whereNested leaves a concept in the edge that g nests it in, if there is one.
func whereNested(g *graph.Graph) choice {
	isNested := map[int]bool{}
	for _, c := range g.Concepts {
		for _, e := range c.Edges {
			isNested[e.Target] = isNested[e.Target] || e.Nested
		}
	}
	return func(n, edge, target int) bool { return g.Concepts[n].Edges[edge].Nested || !isNested[target] }
}

// nest places concept n, and then each concept that it leads to at the first mention that suits.
func (a *arrangement) nest(n int, suits choice) {
	a.number[n] = len(a.order)
	a.order = append(a.order, n)
	for i, e := range a.concepts[n].Edges {
		if a.isRole(e) && a.number[e.Target] < 0 && suits(n, i, e.Target) {
			a.concepts[n].Edges[i].Nested = true
			a.nest(e.Target, suits)
		}
	}
}

// nestAll turns edges round until the root leads to all that is tied to it, and then places every concept.
func (a *arrangement) nestAll(root int) {
	sources := make([][]int, len(a.concepts))
	for n, c := range a.concepts {
		for _, e := range c.Edges {
			if a.isRole(e) {
				sources[e.Target] = append(sources[e.Target], n)
			}
		}
	}
	a.nest(root, anywhere)
	for i := 0; i < len(a.order); i++ {
		n := a.order[i]
		for _, source := range sources[n] {
			if a.number[source] < 0 {
				a.turn(source, n)
				a.nest(source, anywhere)
			}
		}
	}
	// The edges now lead everywhere, but the order is not yet that of writing.
	*a = *newArrangement(&graph.Graph{Concepts: a.concepts})
	a.nest(root, anywhere)
	for n := range a.concepts {
		if a.number[n] < 0 {
			a.nest(n, anywhere)
		}
	}
}

// turn replaces the first edge from one concept to another by its inverse.
func (a *arrangement) turn(from, to int) {
	edges := a.concepts[from].Edges
	i := slices.IndexFunc(edges, func(e graph.Edge) bool { return a.isRole(e) && e.Target == to })
	label := Inverse(edges[i].Label)
	if label == "" {
		label = edges[i].Label + "-of"
	}
	turned := graph.Edge{Label: label, Inverse: Inverse(label), Target: from, LabelWords: edges[i].LabelWords}
	a.concepts[to].Edges = append(a.concepts[to].Edges, turned)
	a.concepts[from].Edges = slices.Delete(edges, i, i+1)
}

// nameVariables gives a variable, made of its initial and perhaps a number, to each concept that lacks one of its own.
func nameVariables(g *graph.Graph) {
	taken := reservedNames(g)
	var unnamed []*graph.Concept
	for i := range g.Concepts {
		c := &g.Concepts[i]
		if taken[c.Variable] {
			unnamed = append(unnamed, c)
		} else {
			taken[c.Variable] = true
		}
	}
	used := map[string]int{}
	for _, c := range unnamed {
		initial := "x"
		if c.Lemma != "" && isLetter(c.Lemma[0]) {
			initial = c.Lemma[:1]
		}
		for c.Variable = initial; taken[c.Variable]; used[initial]++ {
			c.Variable = initial + strconv.Itoa(used[initial]+2)
		}
		taken[c.Variable] = true
	}
}
