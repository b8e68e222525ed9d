package edit

import (
	"cmp"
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
	var order []int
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
	g.Concepts = nil
	for _, n := range order {
		c := d.concepts[n].Concept
		c.Box = boxes[c.Box]
		c.Edges = nil
		for _, e := range d.concepts[n].edges {
			if e.removed {
				continue
			}
			if !isConstant(e.Edge) {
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
			c.Edges = append(c.Edges, e.Edge)
		}
		g.Concepts = append(g.Concepts, c)
	}
	return &g, concepts, nil
}

// numberBoxes sets g's boxes, and returns their new numbers. A new box comes straight after the one that it hangs from.
func (d *draft) numberBoxes(g *graph.Graph) (map[int]int, error) {
	var order []int
	var place func(b int)
	place = func(b int) {
		order = append(order, b)
		for n := len(d.old.Boxes); n < len(d.boxes); n++ {
			if d.boxes[n].From == b {
				place(n)
			}
		}
	}
	for b := range d.old.Boxes {
		if !d.boxes[b].removed {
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
		from, remains := numbers[max(box.From, 0)]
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
