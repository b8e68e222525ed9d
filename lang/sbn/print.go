package sbn

import "strconv"

// String returns the graph in SBN, on one line.
func (g *Graph) String() string { return string(g.Append(nil)) }

// Append appends the graph in SBN to buf. Indices are worked out from the
// numbers of the concepts and boxes.
func (g *Graph) Append(buf []byte) []byte {
	start, next := len(buf), 0
	space := func() {
		if len(buf) > start {
			buf = append(buf, ' ')
		}
	}
	for b := range g.Boxes {
		if b > 0 {
			space()
			buf = g.AppendSeparator(buf, b)
		}
		for ; next < len(g.Concepts) && g.Concepts[next].Box == b; next++ {
			space()
			buf = g.AppendConcept(buf, next)
		}
	}
	return buf
}

// AppendSeparator appends the separator that opens box b, which is not 0, and its index.
func (g *Graph) AppendSeparator(buf []byte, b int) []byte {
	box := g.Boxes[b]
	buf = append(append(buf, box.Separator...), ' ')
	if box.Signed {
		return appendIndex(buf, box.From-b, '-', '-', '+')
	}
	return appendIndex(buf, box.From-b, '<', '<', '>')
}

// AppendConcept appends concept number i and its edges.
func (g *Graph) AppendConcept(buf []byte, i int) []byte {
	c := &g.Concepts[i]
	buf = append(append(buf, c.Lemma...), '.')
	buf = append(append(buf, c.Pos...), '.')
	buf = append(buf, c.Sense...)
	for _, e := range c.Edges {
		buf = append(append(append(buf, ' '), e.Label...), ' ')
		switch {
		case e.Kind == ToName:
			buf = append(append(append(buf, '"'), e.Text...), '"')
		case e.Kind == ToConstant, e.Text != "" && g.Dangles(e):
			buf = append(buf, e.Text...)
		case e.Kind == ToConcept:
			buf = appendIndex(buf, e.Target-i, '-', '+', '+')
		default:
			buf = appendIndex(buf, e.Target-c.Box, '<', '<', '>')
		}
	}
	return buf
}

func appendIndex(buf []byte, distance int, back, here, forward byte) []byte {
	sign := here
	if distance < 0 {
		sign, distance = back, -distance
	} else if distance > 0 {
		sign = forward
	}
	return strconv.AppendInt(append(buf, sign), int64(distance), 10)
}
