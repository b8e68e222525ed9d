// Package sbn reads and writes Sequence Box Notation, the meanings of the
// Parallel Meaning Bank.
package sbn

// A Graph is one document's meaning. Concepts and boxes are numbered apart, in
// order from 0, and refer to each other by number; printing turns numbers back
// into relative indices.
type Graph struct {
	// Concepts are in the order written, so their boxes ascend.
	Concepts []Concept
	// Boxes has an entry for every box. Box 0 has no separator.
	Boxes []Box
}

// A Concept is a word sense, such as like.v.02, with the edges written after it.
type Concept struct {
	Lemma string
	Pos   string
	Sense string // as written: "02"
	Box   int
	Edges []Edge
}

// A Box is opened by a separator.
type Box struct {
	Separator string
	// From is the box that the separator's edge leaves, or the box's own number
	// if it has no edge. In a dangling graph it may be out of range.
	From int
	// Signed is set if the index is spelled as in PMB 4: -1 for <1.
	Signed bool
}

// An Edge is a role or operator with its argument.
type Edge struct {
	Label string
	Kind  ArgumentKind
	// Target is the number of the concept or box. In a dangling graph it may be out of range.
	Target int
	// Text is the constant as written, the name without its quotes, or an index
	// as written if it dangles.
	Text string
}

// ArgumentKind says what an [Edge] points to.
type ArgumentKind uint8

// The kinds of argument.
const (
	ToConcept ArgumentKind = iota
	ToBox
	ToConstant
	ToName
)

// String returns the concept's token, such as like.v.02.
func (c *Concept) String() string { return c.Lemma + "." + c.Pos + "." + c.Sense }

// Dangles reports whether e names a concept or box that g lacks.
func (g *Graph) Dangles(e Edge) bool {
	switch e.Kind {
	case ToConcept:
		return e.Target < 0 || e.Target >= len(g.Concepts)
	case ToBox:
		return e.Target < 0 || e.Target >= len(g.Boxes)
	}
	return false
}

// Parent returns the box from which a separator's edge leads to box b, if one does.
// A separator that counts back too far hangs from box 0; too far forward, it has no edge.
func (g *Graph) Parent(b int) (parent int, ok bool) {
	from := g.Boxes[b].From
	return max(from, 0), b > 0 && from != b && from < len(g.Boxes)
}
