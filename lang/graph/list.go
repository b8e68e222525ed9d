package graph

import "strconv"

// Diffs, pictures and messages list any graph with a line for each separator and
// concept, and with relative indices. Joined by spaces, the lines are SBN.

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
	buf = c.AppendName(buf)
	for _, e := range c.Edges {
		buf = append(buf, ' ')
		buf = append(buf, e.Label...)
		buf = append(buf, ' ')
		switch {
		case e.Kind == ToName:
			buf = append(buf, '"')
			buf = append(buf, e.Text...)
			buf = append(buf, '"')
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

// appendIndex appends a relative index, such as -2 or >1. Its sign is one of three, as the distance is below, at or above 0.
func appendIndex(buf []byte, distance int, back, here, forward byte) []byte {
	sign := here
	if distance < 0 {
		sign = back
		distance = -distance
	} else if distance > 0 {
		sign = forward
	}
	return strconv.AppendInt(append(buf, sign), int64(distance), 10)
}
