package graph

import (
	"slices"

	"github.com/graft/graft/lang/fault"
)

// CheckCycles returns an error if the edges, as written, form a cycle. The graph must pass [Graph.CheckIndices].
func (g *Graph) CheckCycles() error {
	s := newSearch(g, false)
	for n := range s.next {
		s.visit(n)
	}
	if s.cyclic {
		return fault.Errorf(fault.Cycle, "the edges form a cycle")
	}
	return nil
}

// CheckConnected returns an error if the graph is in several pieces. It must pass [Graph.CheckIndices].
func (g *Graph) CheckConnected() error {
	s := newSearch(g, true)
	if len(s.next) > 0 {
		s.visit(0)
	}
	n := slices.Index(s.state, unseen)
	switch {
	case n < 0:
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

// A search goes depth first through the nodes of a graph. The boxes are numbered first, then the concepts.
type search struct {
	next   [][]int // the nodes to which each one leads
	state  []progress
	cyclic bool // some node has led back to one that was still open
}

type progress uint8

const (
	unseen progress = iota
	open
	finished
)

// newSearch returns a search that follows the edges as they are written, or both ways.
func newSearch(g *Graph, bothWays bool) *search {
	boxes := len(g.Boxes)
	next := make([][]int, boxes+len(g.Concepts))
	// Most nodes have few neighbours, so one allocation gives each of them room.
	const few = 4
	room := make([]int, few*len(next))
	for n := range next {
		next[n] = room[few*n : few*n : few*(n+1)]
	}
	join := func(from, to int) {
		next[from] = append(next[from], to)
		if bothWays {
			next[to] = append(next[to], from)
		}
	}
	for b := range g.Boxes {
		if parent, ok := g.Parent(b); ok {
			join(parent, b)
		}
	}
	for i, c := range g.Concepts {
		if g.HasBoxes() {
			join(c.Box, boxes+i)
		}
		for _, e := range c.Edges {
			switch e.Kind {
			case ToConcept:
				join(boxes+i, boxes+e.Target)
			case ToBox:
				join(boxes+i, e.Target)
			}
		}
	}
	return &search{next: next, state: make([]progress, len(next))}
}

func (s *search) visit(n int) {
	switch s.state[n] {
	case open:
		s.cyclic = true
	case unseen:
		s.state[n] = open
		for _, next := range s.next[n] {
			s.visit(next)
		}
		s.state[n] = finished
	}
}
