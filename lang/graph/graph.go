// Package graph has the shape that every graph notation is read into: concepts
// joined by labelled edges, and in some notations grouped into boxes.
package graph

import (
	"iter"
	"slices"

	"github.com/graft/graft/lang/tree"
)

// A Graph is one document's meaning. Concepts and boxes are numbered apart, in
// order from 0, and refer to each other by number; printing turns numbers back
// into relative indices.
//
// Code that treats graphs differently asks what a graph has, and never which notation it came
// from: see [Graph.HasBoxes], [Graph.HasRoot], [Graph.HasAnchors] and the field Ordered.
type Graph struct {
	// Concepts are in the order written, so their boxes ascend.
	Concepts []Concept
	// Boxes has an entry for every box. Box 0 has no separator. In a notation
	// without boxes it is empty, and each concept's Box is 0 and means nothing.
	Boxes []Box
	// Rooted is set if the notation gives a graph a root, and Root is then the number of that concept.
	Rooted bool
	Root   int
	// Ordered is set if the concepts come roughly in the order of their words, as in SBN.
	Ordered bool
	// Rows has the lines of a treebank's sentence as they were read, and is nil in any other notation.
	Rows []Row
	// Source is nil in any notation but MRP.
	Source *Source
}

// A Concept is a word sense, such as like.v.02, with the edges written after it.
type Concept struct {
	Lemma string
	Pos   string // empty in a notation without parts of speech
	Sense string // as written, such as "02", or empty
	Box   int
	Edges []Edge
	// Variable names the concept, in a notation that has variables.
	Variable string
	// Words lists the tokens to which the meaning itself aligns the concept, such as "27,28", or is empty.
	// Chinese AMR counts them from 1, and writes "x28_x29".
	Words string
	// Row is the one of [Graph.Rows] that the concept was read from, if any.
	Row *Row
	// Top marks each top, in a notation that allows several. One of them is the root.
	Top bool
}

// NoPos is what rules see as the part of speech of a concept that has none. One with no sense has sense 0.
const NoPos = "none"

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
	// Inverse is set by the parser if the edge is written backwards. It is the label of
	// the same edge from the other end: PartOf from a to b is Part from b to a.
	Inverse string
	Kind    ArgumentKind
	// Nested is set if the target is written inside this edge, in a notation that nests its concepts.
	Nested bool
	// Number is the edge's place from 1, in a notation that lists its edges apart from its concepts.
	Number int32
	// Target is the number of the concept or box. In a dangling graph it may be out of range.
	Target int
	// Text is the constant as written, the name without its quotes, or an index
	// as written if it dangles.
	Text string
	// Words is like [Concept.Words], for the edge's argument, and LabelWords for its label.
	// In Chinese AMR, LabelWords is the role's whole bracket, such as "(x2/在)".
	Words, LabelWords string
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

// String returns the concept's whole name, such as like.v.02 or, with no part of speech, want-01 or boy. A word is like dog.NOUN.
func (c *Concept) String() string { return string(c.AppendName(make([]byte, 0, 64))) }

// AppendName appends the result of [Concept.String] to buf.
func (c *Concept) AppendName(buf []byte) []byte {
	buf = append(buf, c.Lemma...)
	if c.Pos != "" {
		buf = append(buf, '.')
		buf = append(buf, c.Pos...)
	}
	switch {
	case c.Sense == "":
	case c.Pos != "":
		buf = append(buf, '.')
	default:
		buf = append(buf, '-')
	}
	return append(buf, c.Sense...)
}

// IsNamedBy reports whether the constant of an edge is a name, as in SBN's Name 007 and AMR's (n / name :op1 007).
func (c *Concept) IsNamedBy(label string) bool {
	return label == "Name" || c.Lemma == "name" && c.Pos == ""
}

// HasNumber reports whether the constant of an edge of c is a number. 4, 04, -7 and 0.5 are, but not +1,
// .5, 1e3 or anything in quotes. Nor is a name that a number would spell otherwise, such as 007.
func (c *Concept) HasNumber(e *Edge) bool {
	return e.Kind != ToName && tree.IsNumeral(e.Text) && (!c.IsNamedBy(e.Label) || tree.Atom(e.Text).Kind == tree.Number)
}

// IsEmpty reports whether g has neither a concept nor a separator.
func (g *Graph) IsEmpty() bool { return len(g.Concepts) == 0 && len(g.Boxes) <= 1 }

// HasRoot reports whether concept g.Root is the root of g. A graph with no concepts has none, even if its notation has roots.
func (g *Graph) HasRoot() bool { return g.Rooted && g.Root < len(g.Concepts) }

// HasBoxes reports whether the concepts of g are grouped into boxes.
func (g *Graph) HasBoxes() bool { return len(g.Boxes) > 0 }

// HasAnchors reports whether the meaning itself ties some concept or constant to its words, as want-01~e.2 does.
func (g *Graph) HasAnchors() bool {
	return slices.ContainsFunc(g.Concepts, func(c Concept) bool {
		return c.Words != "" || slices.ContainsFunc(c.Edges, func(e Edge) bool { return e.Words != "" })
	})
}

// Written yields the number of each box and concept in the order in which they
// are written, and whether it is that of a box.
func (g *Graph) Written() iter.Seq2[int, bool] {
	return func(yield func(n int, isBox bool) bool) {
		c := 0
		for b := range g.Boxes {
			for ; c < len(g.Concepts) && g.Concepts[c].Box < b; c++ {
				if !yield(c, false) {
					return
				}
			}
			if !yield(b, true) {
				return
			}
		}
		for c < len(g.Concepts) && yield(c, false) {
			c++
		}
	}
}

// Equal reports whether two graphs are written alike. Having just box 0 counts as having no boxes.
func (g *Graph) Equal(h *Graph) bool {
	sameEdge := func(a, b Edge) bool {
		return a.Label == b.Label && a.Kind == b.Kind && a.Target == b.Target && a.Text == b.Text
	}
	return g.Framework() == h.Framework() && (max(len(g.Boxes), len(h.Boxes)) <= 1 || slices.Equal(g.Boxes, h.Boxes)) &&
		slices.EqualFunc(g.Concepts, h.Concepts, func(a, b Concept) bool {
			return a.Lemma == b.Lemma && a.Pos == b.Pos && a.Sense == b.Sense && a.Box == b.Box && slices.EqualFunc(a.Edges, b.Edges, sameEdge)
		})
}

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
