package sbn

import (
	"errors"
	"fmt"
	"slices"
)

// A Reason is a way for a meaning to be ill-formed.
type Reason string

// The reasons. A meaning is ill-formed for the first that holds anywhere in it.
const (
	Empty        Reason = "empty"         // it has no tokens
	Syntax       Reason = "syntax"        // the grammar rejects it
	UnknownLabel Reason = "unknown-label" // a separator, role or operator is not the PMB's
	Dangling     Reason = "dangling"      // an index names no concept or box
	Cycle        Reason = "cycle"         // the edges, as written, form a directed cycle
	Isolated     Reason = "isolated"      // a node has no path to box 0, whatever the direction
)

// An Error says why a meaning is ill-formed.
type Error struct {
	Reason  Reason
	Message string
}

func (e *Error) Error() string { return e.Message }

func fault(reason Reason, format string, args ...any) *Error {
	return &Error{reason, fmt.Sprintf(format, args...)}
}

// ReasonOf returns the reason in an error from [Parse] or [Graph.Check], and "" for nil.
func ReasonOf(err error) Reason {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Reason
	}
	return ""
}

// ParseChecked is [Parse] and then [Graph.Check]: its error is nil just if text is well-formed.
func ParseChecked(text string) (*Graph, error) {
	g, err := Parse(text)
	if err == nil {
		err = g.Check()
	}
	return g, err
}

// Check returns an [*Error] if the graph is ill-formed.
func (g *Graph) Check() error {
	if len(g.Concepts) == 0 && len(g.Boxes) <= 1 {
		return fault(Empty, "the meaning is empty")
	}
	if err := g.checkLabels(); err != nil {
		return err
	}
	if err := g.checkIndices(); err != nil {
		return err
	}
	arcs := g.appendArcs(make([]arc, 0, 2*smallGraph))
	nodes := len(g.Boxes) + len(g.Concepts)
	if isCyclic(nodes, arcs) {
		return fault(Cycle, "the edges form a cycle")
	}
	if b := firstIsolated(nodes, arcs); b > 0 {
		// Boxes are numbered first, and a concept is tied to its box.
		return fault(Isolated, "nothing ties box %d, opened by %s, to the first box", b, g.AppendSeparator(nil, b))
	}
	return nil
}

func (g *Graph) checkLabels() error {
	for _, box := range g.Boxes[1:] {
		if !IsSeparator(box.Separator) {
			return fault(UnknownLabel, "%s is no known separator", box.Separator)
		}
	}
	for i := range g.Concepts {
		for _, e := range g.Concepts[i].Edges {
			if !isRole(e.Label) && !IsOperator(e.Label) {
				return fault(UnknownLabel, "%s is no known role or operator", e.Label)
			}
		}
	}
	return nil
}

func (g *Graph) checkIndices() error {
	for b, box := range g.Boxes {
		if box.From < 0 || box.From >= len(g.Boxes) {
			return fault(Dangling, "%s points to no box", g.AppendSeparator(nil, b))
		}
	}
	for i := range g.Concepts {
		c := &g.Concepts[i]
		for _, e := range c.Edges {
			if g.Dangles(e) {
				return fault(Dangling, "%s %s of %s points outside the meaning", e.Label, e.Text, c)
			}
		}
	}
	return nil
}

// smallGraph is the number of nodes up to which Check works on the stack.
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
		arcs = append(arcs, arc{int32(c.Box), node})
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
