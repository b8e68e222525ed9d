package edit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/graft/graft/lang/graph"
)

// finish numbers the draft's boxes and concepts in the order in which they will be written.
// A new concept comes last in its box. The edges that leave a removed concept go with it.
func (d *draft) finish() (*graph.Graph, map[int]int, error) {
	g := *d.old
	boxes, err := d.numberBoxes(&g)
	if err != nil {
		return nil, nil, err
	}
	order := make([]int, 0, len(d.concepts))
	for n, c := range d.concepts {
		if c.removed {
			continue
		}
		_, hasBox := boxes[c.Box]
		if len(d.boxes) > 0 && (c.unboxed || !hasBox) {
			return nil, nil, fmt.Errorf("%s is left in no box: add in_box(N, B) for it", c.String())
		}
		order = append(order, n)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(boxes[d.concepts[a].Box], boxes[d.concepts[b].Box]) })
	concepts := positions(order)
	g.Concepts = make([]graph.Concept, 0, len(order))
	g.Root = concepts[d.root]
	if d.root < 0 && !d.concepts[d.old.Root].removed {
		return nil, nil, errors.New("the graph is left with no root: add root(N) for one")
	}
	edges := make([]graph.Edge, 0, countEdges(d.old))
	for _, n := range order {
		c := d.concepts[n].Concept
		c.Box = boxes[c.Box]
		for _, e := range d.concepts[n].edges {
			if e.removed {
				continue
			}
			if !isConstant(e.Edge) && e.Target >= 0 {
				numbers := concepts
				remains := false
				if e.Kind == graph.ToBox {
					numbers = boxes
				}
				e.Target, remains = numbers[e.Target]
				if !remains {
					return nil, nil, fmt.Errorf("the edge %s of %s would lead nowhere: remove it too", e.Label, c.String())
				}
			}
			edges = append(edges, e.Edge)
		}
		c.Edges, edges = slices.Clip(edges), edges[len(edges):]
		g.Concepts = append(g.Concepts, c)
	}
	return &g, concepts, nil
}

// prune removes the old concepts that nothing ties to the root any more, so that a subtree goes with the edge that held it.
// A new concept is meant to stay, so it is left to be found ill-formed.
func (d *draft) prune() {
	if d.root < 0 || d.root >= len(d.concepts) || d.concepts[d.root].removed {
		return
	}
	ties := make([][]int, len(d.concepts))
	for n, c := range d.concepts {
		for _, e := range c.edges {
			if !c.removed && !e.removed && e.Kind == graph.ToConcept && e.Target >= 0 {
				ties[n] = append(ties[n], e.Target)
				ties[e.Target] = append(ties[e.Target], n)
			}
		}
	}
	stays := make([]bool, len(d.concepts))
	var visit func(n int)
	visit = func(n int) {
		if !stays[n] {
			stays[n] = true
			for _, next := range ties[n] {
				visit(next)
			}
		}
	}
	visit(d.root)
	for n := len(d.old.Concepts); n < len(d.concepts); n++ {
		visit(n)
	}
	for n := range d.concepts {
		d.concepts[n].removed = d.concepts[n].removed || !stays[n]
	}
}

// numberBoxes sets g's boxes, and returns their new numbers. A new box comes straight after the one that it hangs from,
// or last if it is linked to itself, which is how rules ask for a box with no edge.
func (d *draft) numberBoxes(g *graph.Graph) (map[int]int, error) {
	var order []int
	var place func(b int)
	place = func(b int) {
		order = append(order, b)
		for n := len(d.old.Boxes); n < len(d.boxes); n++ {
			if d.boxes[n].From == b && n != b {
				place(n)
			}
		}
	}
	for b, box := range d.boxes {
		if !box.removed && (b < len(d.old.Boxes) || box.From == b) {
			place(b)
		}
	}
	numbers := positions(order)
	g.Boxes = make([]graph.Box, len(order))
	for b, box := range d.boxes {
		if box.removed {
			continue
		}
		n, placed := numbers[b]
		from, remains := numbers[box.From]
		// An index that points outside the graph stays outside it.
		if box.From < 0 {
			from, remains = box.From, true
		} else if b < len(d.old.Boxes) && box.From == d.old.Boxes[b].From && box.From >= len(d.old.Boxes) {
			from, remains = box.From+len(order)-len(d.old.Boxes), true
		}
		if !placed || !remains {
			return nil, fmt.Errorf("the separator %s would hang from no box", box.Separator)
		}
		box.From = from
		if b >= len(d.old.Boxes) {
			box.Signed = slices.ContainsFunc(d.old.Boxes, func(old graph.Box) bool { return old.Signed })
		}
		g.Boxes[n] = box.Box
	}
	return numbers, nil
}

// positions maps each item to its index.
func positions(items []int) map[int]int {
	index := make(map[int]int, len(items))
	for i, item := range items {
		index[item] = i
	}
	return index
}
