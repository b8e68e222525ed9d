package draw

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/graft/graft/lang/graph"
)

// addForest adds the branches of a graph that may have several tops, or be in several pieces.
func (p Picture) addForest(all *branches) {
	tops := len(p.Graph.Tops())
	nested, roots := asForest(p.Graph)
	document := *p.Document
	document.Graph = nested
	p.Document = &document
	for i, root := range roots {
		b := branch{node: root}
		if i < tops {
			b.constants = []string{"top"}
		}
		p.addConcept(all, -1, b)
	}
}

// asForest returns a copy of a graph whose notation nests nothing, in which each concept is
// nested in one edge or else is one of the roots. The tops are the first roots. A concept
// that no root leads to, such as a determiner in DM, hangs from its argument by an edge like BV-of.
func asForest(original *graph.Graph) (g *graph.Graph, roots []int) {
	f := forest{Graph: &graph.Graph{Concepts: slices.Clone(original.Concepts)}, placed: make([]bool, len(original.Concepts))}
	f.sources = make([][]int, len(f.Concepts))
	for n := range f.Concepts {
		c := &f.Concepts[n]
		c.Edges = slices.Clone(c.Edges)
		for i, e := range c.Edges {
			c.Edges[i].Label = edgeLabel(original, e)
			if isLink(original, e) {
				f.sources[e.Target] = append(f.sources[e.Target], n)
			}
		}
	}
	roots = original.Tops()
	f.grow(roots...)
	for n := range f.Concepts {
		if !f.placed[n] {
			roots = append(roots, n)
			f.grow(n)
		}
	}
	for _, root := range roots {
		f.sortByWords(root, original.Source.Anchors)
	}
	return f.Graph, roots
}

// sortByWords puts the edges under a concept in the order of the text, and returns where its words start. Edges with no words come last.
func (f *forest) sortByWords(n int, anchors map[string][]graph.Range) int {
	c := &f.Concepts[n]
	start := math.MaxInt
	for _, a := range anchors[c.Variable] {
		start = min(start, a.Start)
	}
	starts := map[graph.Edge]int{}
	for _, e := range c.Edges {
		starts[e] = math.MaxInt
		if e.Nested {
			starts[e] = f.sortByWords(e.Target, anchors)
		}
		start = min(start, starts[e])
	}
	slices.SortStableFunc(c.Edges, func(a, b graph.Edge) int { return cmp.Compare(starts[a], starts[b]) })
	return start
}

type forest struct {
	*graph.Graph
	// sources lists, for each concept, those that have an edge to it.
	sources [][]int
	placed  []bool
	// order lists the concepts that grow has placed, and serves as its queue.
	order []int
}

// grow places all that is tied to some roots. It prefers plain edges to those with attributes, such
// as UCCA's remote ones, and turns an edge round only when no other leads to a new concept.
func (f *forest) grow(roots ...int) {
	f.order = nil
	for _, n := range roots {
		f.place(n)
	}
	var plain, marked, turned int // how far along the queue each kind of edge has been followed
	for turned < len(f.order) {
		switch {
		case plain < len(f.order):
			f.nestTargets(f.order[plain], false)
			plain++
		case marked < len(f.order):
			f.nestTargets(f.order[marked], true)
			marked++
		default:
			f.nestSources(f.order[turned])
			turned++
		}
	}
}

func (f *forest) place(n int) {
	f.placed[n] = true
	f.order = append(f.order, n)
}

func (f *forest) nestTargets(n int, marked bool) {
	for i, e := range f.Concepts[n].Edges {
		if isLink(f.Graph, e) && !f.placed[e.Target] && strings.HasSuffix(e.Label, "]") == marked {
			f.Concepts[n].Edges[i].Nested = true
			f.place(e.Target)
		}
	}
}

func (f *forest) nestSources(n int) {
	for _, source := range f.sources[n] {
		if f.placed[source] {
			continue
		}
		edges := f.Concepts[source].Edges
		i := slices.IndexFunc(edges, func(e graph.Edge) bool { return isLink(f.Graph, e) && e.Target == n })
		f.Concepts[n].Edges = append(f.Concepts[n].Edges, graph.Edge{Label: edges[i].Label + "-of", Target: source, Nested: true})
		f.Concepts[source].Edges = slices.Delete(edges, i, i+1)
		f.place(source)
	}
}

// edgeLabel returns an edge's label with any attributes, as in A[remote].
func edgeLabel(g *graph.Graph, e graph.Edge) string {
	label := e.Label
	if g.Source != nil {
		for _, a := range g.Source.Attributes[e.Number] {
			label += "[" + strings.TrimSuffix(a.Label+"="+a.Text, "=true") + "]"
		}
	}
	return label
}
