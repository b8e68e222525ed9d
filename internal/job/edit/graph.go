package edit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/lang/graph"
)

// A draft is a graph that is being edited. Its concepts and boxes keep their old
// numbers, and new ones follow, until finish puts them in their written order.
type draft struct {
	old      *graph.Graph
	concepts []draftConcept
	boxes    []draftBox
	// newConcepts and newBoxes give the number for the term by which the rules name each.
	newConcepts, newBoxes map[string]int
}

type draftConcept struct {
	graph.Concept
	edges []draftEdge
	// removed is set until the concept is added again, and unboxed until it has a box again.
	removed, unboxed bool
}

type draftEdge struct {
	graph.Edge
	removed bool
}

type draftBox struct {
	graph.Box
	removed bool
}

var edgeKinds = map[string]graph.ArgumentKind{"role": graph.ToConcept, "embeds": graph.ToBox, "constant": graph.ToConstant}

var errNoSuchFact = errors.New("there is no such fact")

// editGraph returns the edited graph, and the new number of each old concept that remains.
func editGraph(g *graph.Graph, edits []Edit) (*graph.Graph, map[int]int, error) {
	d := &draft{old: g, newConcepts: map[string]int{}, newBoxes: map[string]int{}}
	for _, c := range g.Concepts {
		concept := draftConcept{Concept: c}
		for _, e := range c.Edges {
			if g.Dangles(e) {
				e.Target = -1 // so that it leads to no new concept
			}
			concept.edges = append(concept.edges, draftEdge{Edge: e})
		}
		d.concepts = append(d.concepts, concept)
	}
	for _, b := range g.Boxes {
		d.boxes = append(d.boxes, draftBox{Box: b})
	}
	for _, e := range edits {
		d.declare(e)
	}
	for _, action := range []Action{Removed, Added} {
		for _, e := range edits {
			if e.Action != action {
				continue
			}
			if err := d.apply(e); err != nil {
				return nil, nil, e.errorf("%v", err)
			}
		}
	}
	return d.finish()
}

// declare gives a number to the concept or box that e adds, so that any other edit can refer to it.
func (d *draft) declare(e Edit) {
	switch {
	case e.Action != Added:
	case e.is("concept", 5) && e.Args[0].Kind != value.Node:
		if _, known := d.newConcepts[e.Args[0].Text]; !known {
			d.newConcepts[e.Args[0].Text] = len(d.concepts)
			d.concepts = append(d.concepts, draftConcept{removed: true, unboxed: true})
		}
	case e.is("link", 3) && e.Args[2].Kind != value.Box && d.old.HasBoxes():
		if _, known := d.newBoxes[e.Args[2].Text]; !known {
			d.newBoxes[e.Args[2].Text] = len(d.boxes)
			d.boxes = append(d.boxes, draftBox{removed: true})
		}
	}
}

func (d *draft) concept(a Argument) (int, error) {
	return number(a, value.Node, d.newConcepts, "concept")
}
func (d *draft) box(a Argument) (int, error) { return number(a, value.Box, d.newBoxes, "box") }

func number(a Argument, kind value.Kind, added map[string]int, noun string) (int, error) {
	if a.Kind == kind {
		return a.Number, nil
	}
	if n, ok := added[a.Text]; ok {
		return n, nil
	}
	return 0, fmt.Errorf("%s is no %s of the graph, and none is added under that name", a.Text, noun)
}

func (d *draft) apply(e Edit) error {
	kind, isEdge := edgeKinds[e.Relation]
	isEdge = isEdge && len(e.Args) == 3
	if e.is("link", 3) {
		return d.editLink(e)
	}
	if !isEdge && !e.is("concept", 5) && !e.is("in_box", 2) {
		return errors.New("a graph is edited by concept/5, role/3, constant/3, embeds/3, in_box/2 and link/3")
	}
	n, err := d.concept(e.Args[0])
	switch {
	case err != nil:
		return err
	case isEdge:
		return d.editEdge(&d.concepts[n], kind, e)
	case e.Relation == "in_box":
		return d.editPlace(&d.concepts[n], e)
	}
	return d.concepts[n].editName(e)
}

// none is what the stored relations have for a missing part of speech, and 0 for a missing sense.
const none = "none"

func (c *draftConcept) editName(e Edit) error {
	lemma, pos, sense := e.Args[2], e.Args[3], e.Args[4]
	switch {
	case !lemma.isAtom() || pos.Kind != value.Symbol || sense.Kind != value.Int:
		return errors.New("a concept needs a lemma, a part of speech and a sense number")
	case e.Action == Removed:
		if lemma.Text != c.Lemma || pos.Text != cmp.Or(c.Pos, none) || !sense.sameText(cmp.Or(c.Sense, "0")) {
			return errNoSuchFact
		}
	case !c.removed:
		return fmt.Errorf("it conflicts with the name %s, which is not removed", c.String())
	default:
		c.Lemma = lemma.Text
		c.Pos = pos.Text
		c.Sense = fmt.Sprintf("%02s", sense.Text)
		if c.Pos == none {
			c.Pos = ""
			if sense.Text == "0" {
				c.Sense = ""
			}
		}
	}
	c.removed = e.Action == Removed
	return nil
}

func (d *draft) editPlace(c *draftConcept, e Edit) error {
	b, err := d.box(e.Args[1])
	switch {
	case err != nil:
		return err
	case e.Action == Removed && (c.unboxed || c.Box != b):
		return errNoSuchFact
	case e.Action == Added && !c.unboxed && c.Box != b:
		return errors.New("the concept is in another box, from which it is not removed")
	}
	c.Box = b
	c.unboxed = e.Action == Removed
	return nil
}

func (d *draft) editLink(e Edit) error {
	from, err := d.box(e.Args[0])
	if err != nil {
		return err
	}
	n, err := d.box(e.Args[2])
	if err != nil {
		return err
	}
	box := &d.boxes[n]
	separator := e.Args[1].Text
	same := !box.removed && n > 0 && max(box.From, 0) == from && box.Separator == separator
	switch {
	case e.Action == Removed && !same:
		return errNoSuchFact
	case e.Action == Added && !same && !box.removed:
		return errors.New("the box is the first, or has a separator that is not removed")
	}
	box.From = from
	box.Separator = separator
	box.removed = e.Action == Removed
	return nil
}

func (d *draft) editEdge(c *draftConcept, kind graph.ArgumentKind, e Edit) (err error) {
	edge := graph.Edge{Label: e.Args[1].Text, Kind: kind}
	argument := e.Args[2]
	switch kind {
	case graph.ToConcept:
		edge.Target, err = d.concept(argument)
	case graph.ToBox:
		edge.Target, err = d.box(argument)
	case graph.ToConstant, graph.ToName:
		edge.Text = argument.Text
		if !argument.isAtom() {
			err = errors.New("a constant is a symbol or a number")
		}
	}
	if err != nil {
		return err
	}
	sameArgument := func(other draftEdge) bool {
		if kind == graph.ToConstant {
			return isConstant(other.Edge) && argument.sameText(other.Text)
		}
		return other.Kind == kind && other.Target == edge.Target
	}
	found := false
	for i, other := range c.edges {
		if other.Label == edge.Label && sameArgument(other) {
			c.edges[i].removed = e.Action == Removed
			found = true
		}
	}
	if found {
		return nil
	}
	if e.Action == Removed {
		return errNoSuchFact
	}
	if kind == graph.ToConstant && d.isQuoted(argument) {
		edge.Kind = graph.ToName
	}
	// A changed edge is written where the old one was, and has its words.
	i := slices.IndexFunc(c.edges, func(o draftEdge) bool { return o.removed && (o.Label == edge.Label || sameArgument(o)) })
	if i >= 0 {
		old := c.edges[i]
		edge.Nested = old.Nested && sameArgument(old)
		edge.LabelWords = old.LabelWords
		if sameArgument(old) || isConstant(old.Edge) && isConstant(edge) {
			edge.Words = old.Words
		}
		c.edges = slices.Insert(c.edges, i, draftEdge{Edge: edge})
	} else {
		c.edges = append(c.edges, draftEdge{Edge: edge})
	}
	return nil
}

func isConstant(e graph.Edge) bool { return e.Kind == graph.ToConstant || e.Kind == graph.ToName }

// isQuoted reports whether a new constant is written as a name: as the graph has
// it elsewhere, or else if it has a capital or a space.
func (d *draft) isQuoted(constant Argument) bool {
	for _, c := range d.old.Concepts {
		for _, e := range c.Edges {
			if isConstant(e) && constant.sameText(e.Text) {
				return e.Kind == graph.ToName
			}
		}
	}
	return strings.ContainsFunc(constant.Text, func(r rune) bool { return unicode.IsUpper(r) || unicode.IsSpace(r) })
}
