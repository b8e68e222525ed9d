package graph

import (
	"slices"

	"github.com/graft/graft/lang/fault"
)

// CheckCycles returns an error if the edges, as written, form a cycle. The graph must pass [Graph.CheckIndices].
func (g *Graph) CheckCycles() error {
	if isCyclic(len(g.Boxes)+len(g.Concepts), g.appendArcs(make([]arc, 0, 2*smallGraph))) {
		return fault.Errorf(fault.Cycle, "the edges form a cycle")
	}
	return nil
}

// CheckConnected returns an error if the graph is in several pieces. It must pass [Graph.CheckIndices].
func (g *Graph) CheckConnected() error {
	switch n := firstIsolated(len(g.Boxes)+len(g.Concepts), g.appendArcs(make([]arc, 0, 2*smallGraph))); {
	case n == 0:
		return nil
	case !g.HasBoxes():
		return fault.Errorf(fault.Isolated, "nothing ties %s to the first concept", &g.Concepts[n])
	default: // Boxes are numbered first, and a concept is tied to its box.
		return fault.Errorf(fault.Isolated, "nothing ties box %d, opened by %s, to the first box", n, g.AppendSeparator(nil, n))
	}
}

// CheckIndices returns an error if a separator or an edge points outside the graph.
func (g *Graph) CheckIndices() error {
	for b, box := range g.Boxes {
		if box.From < 0 || box.From >= len(g.Boxes) {
			return fault.Errorf(fault.Dangling, "%s points to no box", g.AppendSeparator(nil, b))
		}
	}
	for i := range g.Concepts {
		c := &g.Concepts[i]
		for _, e := range c.Edges {
			if g.Dangles(e) {
				return fault.Errorf(fault.Dangling, "%s %s of %s points outside the meaning", e.Label, e.Text, c)
			}
		}
	}
	return nil
}

// smallGraph is the number of nodes up to which the checks work on the stack.
const smallGraph = 48

// An arc joins two nodes: the boxes are numbered first, then the concepts.
type arc struct{ from, to int32 }

func (g *Graph) appendArcs(arcs []arc) []arc {
	boxes := len(g.Boxes)
	for b := range g.Boxes {
		if parent, ok := g.Parent(b); ok {
			arcs = append(arcs, arc{int32(parent), int32(b)})
		}
	}
	for i := range g.Concepts {
		c, node := &g.Concepts[i], int32(boxes+i)
		if boxes > 0 {
			arcs = append(arcs, arc{int32(c.Box), node})
		}
		for _, e := range c.Edges {
			switch e.Kind {
			case ToConcept:
				arcs = append(arcs, arc{node, int32(boxes + e.Target)})
			case ToBox:
				arcs = append(arcs, arc{node, int32(e.Target)})
			}
		}
	}
	return arcs
}

// isCyclic removes nodes that no arc enters for as long as it can, and sees whether any remain.
func isCyclic(nodes int, arcs []arc) bool {
	// The arcs that leave a node are chained from latest through earlier, numbered from 1.
	type node struct{ entering, latest int32 }
	state := slices.Grow(make([]node, 0, smallGraph), nodes)[:nodes]
	earlier := make([]int32, 1, 2*smallGraph)
	for i, a := range arcs {
		earlier = append(earlier, state[a.from].latest)
		state[a.from].latest = int32(i + 1)
		state[a.to].entering++
	}
	removed := make([]int32, 0, smallGraph)
	for n := range state {
		if state[n].entering == 0 {
			removed = append(removed, int32(n))
		}
	}
	for i := 0; i < len(removed); i++ {
		for a := state[removed[i]].latest; a > 0; a = earlier[a] {
			to := arcs[a-1].to
			if state[to].entering--; state[to].entering == 0 {
				removed = append(removed, to)
			}
		}
	}
	return len(removed) < nodes
}

// firstIsolated returns the first node that is not connected to node 0, or 0 if all are.
func firstIsolated(nodes int, arcs []arc) int {
	leader := make([]int32, 0, smallGraph)
	for n := range int32(nodes) {
		leader = append(leader, n)
	}
	find := func(n int32) int32 {
		for leader[n] != n {
			leader[n] = leader[leader[n]]
			n = leader[n]
		}
		return n
	}
	for _, a := range arcs {
		x, y := find(a.from), find(a.to)
		leader[max(x, y)] = min(x, y)
	}
	for n := range int32(nodes) {
		if find(n) != 0 {
			return int(n)
		}
	}
	return 0
}
