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
	"github.com/graft/graft/lang/tree"
)

// A draft is a graph that is being edited. Its concepts and boxes keep their old
// numbers, and new ones follow, until finish puts them in their written order.
type draft struct {
	old      *graph.Graph
	concepts []draftConcept
	boxes    []draftBox
	// newConcepts and newBoxes give the number for the term by which the rules name each.
	newConcepts, newBoxes map[string]int
	// root is -1 while it is removed.
	root int
}

type draftConcept struct {
	graph.Concept
	edges []draftEdge
	// removed is set until the concept is added again, and unboxed until it has a box again.
	removed, unboxed bool
}

type draftEdge struct {
	graph.Edge
	// replaced is set once another edge has taken the place of this removed one.
	removed, replaced bool
}

type draftBox struct {
	graph.Box
	removed bool
}

var edgeKinds = map[string]graph.ArgumentKind{"role": graph.ToConcept, "embeds": graph.ToBox, "constant": graph.ToConstant}

var errNoSuchFact = errors.New("there is no such fact")

// editGraph returns the edited graph, and the new number of each old concept that remains.
// If the notation nests its concepts, then those that the edits cut off from the root are removed.
func editGraph(g *graph.Graph, edits []Edit, nests bool) (*graph.Graph, map[int]int, error) {
	d := &draft{old: g, root: g.Root, newConcepts: map[string]int{}, newBoxes: map[string]int{}}
	d.concepts = make([]draftConcept, 0, len(g.Concepts))
	edges := make([]draftEdge, 0, countEdges(g))
	for _, c := range g.Concepts {
		for _, e := range c.Edges {
			if g.Dangles(e) {
				e.Target = -1 // so that it leads to no new concept
			}
			edges = append(edges, draftEdge{Edge: e})
		}
		d.concepts = append(d.concepts, draftConcept{Concept: c, edges: slices.Clip(edges)})
		edges = edges[len(edges):]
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
	if nests {
		d.prune()
	}
	return d.finish()
}

func countEdges(g *graph.Graph) (n int) {
	for i := range g.Concepts {
		n += len(g.Concepts[i].Edges)
	}
	return n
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
	if d.old.HasWords() && e.isAboutRow() {
		return d.editRow(e)
	}
	if !isEdge && !e.is("concept", 5) && !e.is("in_box", 2) && !e.is("root", 1) && !e.is("arc", 3) {
		return errors.New("a graph is edited by concept/5, role/3, arc/3, constant/3, embeds/3, in_box/2, link/3 and root/1, " +
			"a treebank also by form/2, xpos/2, misc/3 and enhanced/4, and a record by text/2 and field/3")
	}
	n, err := d.concept(e.Args[0])
	switch {
	case err != nil:
		return err
	case isEdge:
		return d.editEdge(&d.concepts[n], kind, e)
	case e.Relation == "arc":
		return d.editArc(n, e)
	case e.Relation == "root":
		return d.editRoot(n, e)
	case e.Relation == "in_box":
		return d.editPlace(&d.concepts[n], e)
	}
	return d.concepts[n].editName(e, d.old.HasBoxes())
}

func (d *draft) editRoot(n int, e Edit) error {
	switch {
	case d.old.Source != nil && (e.Action == Added || d.concepts[n].Top): // MRP has any number of tops.
		d.concepts[n].Top = e.Action == Added
	case d.old.Source != nil:
		return errNoSuchFact
	case !d.old.Rooted:
		return errors.New("the notation has no roots")
	case e.Action == Removed && n != d.root:
		return errNoSuchFact
	case e.Action == Removed:
		d.root = -1
	case d.root >= 0 && d.root != n && !d.concepts[d.root].removed:
		return fmt.Errorf("it conflicts with the root %s, which is not removed", d.concepts[d.root].String())
	default:
		d.root = n
	}
	return nil
}

// editArc edits the role that an arc stands for. One that is written backwards, as ARG0-of is, stays so if it gets another label.
func (d *draft) editArc(from int, e Edit) error {
	to, err := d.concept(e.Args[2])
	if err != nil {
		return err
	}
	label := e.Args[1].Text
	isAsWritten := func(o draftEdge) bool {
		return o.Kind == graph.ToConcept && o.Target == to && o.Label == label && o.Inverse == ""
	}
	found := slices.ContainsFunc(d.concepts[from].edges, isAsWritten)
	for _, o := range d.concepts[to].edges {
		isRelabelled := e.Action == Added && !found && o.removed && o.Nested
		if o.Kind == graph.ToConcept && o.Target == from && o.Inverse != "" && (o.Inverse == label || isRelabelled) {
			backwards := e
			backwards.Args = []Argument{e.Args[2], {Text: o.Label}, e.Args[0]}
			if o.Inverse != label {
				backwards.Args[1].Text = label + strings.TrimPrefix(o.Label, o.Inverse)
			}
			if err := d.editEdge(&d.concepts[to], graph.ToConcept, backwards); err != nil || !found {
				return err
			}
		}
	}
	return d.editEdge(&d.concepts[from], graph.ToConcept, e)
}

// none is what the stored relations have for a missing part of speech, and 0 for a missing sense.
const none = "none"

func (c *draftConcept) editName(e Edit, needsSense bool) error {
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
		if c.Pos == none {
			c.Pos = ""
		}
		if sense.Text == "0" && (c.Pos == "" || !needsSense) {
			c.Sense = ""
		} else if !sense.sameText(c.Sense) {
			c.Sense = fmt.Sprintf("%02s", sense.Text)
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
	if max(box.From, 0) != from { // so that an index which counts back too far stays as it is
		box.From = from
	}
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
			return c.hasConstant(other.Edge, argument)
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
	// A changed edge is written where the old one was. It keeps all else that it had, but the words of another target.
	i := slices.IndexFunc(c.edges, func(o draftEdge) bool { return o.removed && !o.replaced && sameArgument(o) })
	if i < 0 {
		i = slices.IndexFunc(c.edges, func(o draftEdge) bool { return o.removed && !o.replaced && o.Label == edge.Label })
	}
	if kind == graph.ToConstant && d.isQuoted(c, edge.Label, argument) {
		edge.Kind = graph.ToName
	}
	if i < 0 {
		c.edges = append(c.edges, draftEdge{Edge: edge})
		return nil
	}
	// An edge that is written twice is one fact, and changes in both places.
	for old := c.edges[i]; i < len(c.edges); i++ {
		o := c.edges[i]
		if !o.removed || o.replaced || o.Label != old.Label || o.Kind != old.Kind || o.Target != old.Target || o.Text != old.Text {
			continue
		}
		changed := o.Edge
		changed.Label, changed.Inverse = edge.Label, ""
		if !sameArgument(o) {
			if !isConstant(changed) || !isConstant(edge) {
				changed.Words = ""
			}
			changed.Kind, changed.Target, changed.Text, changed.Nested = edge.Kind, edge.Target, edge.Text, false
		}
		c.edges[i].replaced = true
		c.edges = slices.Insert(c.edges, i, draftEdge{Edge: changed})
	}
	return nil
}

func isConstant(e graph.Edge) bool { return e.Kind == graph.ToConstant || e.Kind == graph.ToName }

// hasConstant reports whether the stored relations give an edge of c this constant. The number 7 is neither "7" nor "007".
func (c *draftConcept) hasConstant(e graph.Edge, constant Argument) bool {
	return (isConstant(e) || e.Target < 0) && c.HasNumber(&e) == (constant.Kind != value.Symbol) && constant.sameText(e.Text)
}

// isQuoted reports whether a new constant of c is written in quotes. A symbol is written as the graph has it elsewhere. Or else it
// is quoted if it is a name, replaces a word in quotes, or could be read as something else.
func (d *draft) isQuoted(c *draftConcept, label string, constant Argument) bool {
	text := constant.Text
	if constant.Kind != value.Symbol {
		return false
	}
	if text == "" || tree.IsNumeral(text) {
		return true
	}
	for _, other := range d.old.Concepts {
		for _, e := range other.Edges {
			if isConstant(e) && e.Text == text {
				return e.Kind == graph.ToName
			}
		}
	}
	if strings.ContainsAny(text, `()"/:~#%<>`) {
		return true
	}
	wasQuoted := slices.ContainsFunc(c.edges, func(o draftEdge) bool { return o.Label == label && o.Kind == graph.ToName })
	return (wasQuoted || c.IsNamedBy(label)) && strings.Trim(text, "-+?") != "" ||
		strings.ContainsFunc(text, func(r rune) bool { return unicode.IsUpper(r) || unicode.IsSpace(r) })
}
