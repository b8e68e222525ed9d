package draw

import (
	"fmt"
	"strings"

	"github.com/graft/graft/internal/front/render"
	"github.com/graft/graft/lang/graph"
)

// conceptsByBox lists the numbers of each box's concepts. A graph with no boxes has one list.
func conceptsByBox(g *graph.Graph) [][]int {
	members := make([][]int, max(len(g.Boxes), 1))
	for i, c := range g.Concepts {
		members[c.Box] = append(members[c.Box], i)
	}
	return members
}

// isLink reports whether an edge leads to a concept or box that exists.
func isLink(g *graph.Graph, e graph.Edge) bool {
	return (e.Kind == graph.ToConcept || e.Kind == graph.ToBox) && !g.Dangles(e)
}

// constant spells the argument of an edge that is no link.
func constant(e graph.Edge) string {
	if e.Kind == graph.ToName {
		return render.Harmless(`"` + e.Text + `"`)
	}
	return render.Harmless(e.Text)
}

// boxTitle names a box, and the separator that opened it.
func boxTitle(g *graph.Graph, box int) string {
	return strings.TrimSpace(fmt.Sprintf("b%d %s", box, g.Boxes[box].Separator))
}

// nestedBoxes draws a discourse representation structure. A box goes inside the
// one that has it in its scope or as an argument. The segments of a discourse
// come one below the other, each titled with the box that it relates to.
func (p Picture) nestedBoxes() string {
	g := p.Graph
	d := drs{Graph: g, members: conceptsByBox(g), inner: make([][]int, len(g.Boxes)), drawn: make([]bool, len(g.Boxes))}
	nested := make([]bool, len(g.Boxes))
	nest := func(outer, inner int) {
		if outer != inner && !nested[inner] {
			d.inner[outer] = append(d.inner[outer], inner)
			nested[inner] = true
		}
	}
	for box := range g.Boxes {
		if outer, ok := g.Parent(box); ok && operatorSigns[g.Boxes[box].Separator] != "" {
			nest(outer, box)
		}
	}
	for _, c := range g.Concepts {
		for _, e := range c.Edges {
			if e.Kind == graph.ToBox && !g.Dangles(e) {
				nest(c.Box, e.Target)
			}
		}
	}
	var lines []string
	// The second pass finds the boxes that are nested in a circle, or too deep.
	for _, nestedToo := range []bool{false, true} {
		for box := range g.Boxes {
			if !d.drawn[box] && (nestedToo || !nested[box]) {
				lines = append(lines, d.draw(box, -1, 0)...)
			}
		}
	}
	return joinLines(lines)
}

// operatorSigns has the separators that take a box in their scope. Any other relates two segments of a discourse.
var operatorSigns = map[string]string{"NEGATION": "¬", "POSSIBILITY": "◇", "NECESSITY": "□", "CONJUNCTION": "∧", "ALTERNATION": "∨"}

const deepestBox = 20

type drs struct {
	*graph.Graph
	members, inner [][]int
	drawn          []bool
}

// referent is a concept's variable: a letter for its sort, and its number.
func (d *drs) referent(concept int) string {
	letter := "x"
	switch c := d.Concepts[concept]; {
	case c.Pos == "v":
		letter = "e"
	case c.Pos == "a" || c.Pos == "r":
		letter = "s"
	case c.Lemma == "time":
		letter = "t"
	}
	return fmt.Sprint(letter, concept)
}

func (d *drs) argument(e graph.Edge) string {
	switch {
	case !isLink(d.Graph, e):
		return constant(e)
	case e.Kind == graph.ToBox:
		return fmt.Sprint("b", e.Target)
	default:
		return d.referent(e.Target)
	}
}

func (d *drs) draw(box, outer, depth int) []string {
	d.drawn[box] = true
	var referents, conditions []string
	for _, i := range d.members[box] {
		x := d.referent(i)
		referents = append(referents, x)
		conditions = append(conditions, fmt.Sprintf("%s(%s)", render.Harmless(d.Concepts[i].String()), x))
		for _, e := range d.Concepts[i].Edges {
			conditions = append(conditions, fmt.Sprintf("  %s(%s, %s)", e.Label, x, d.argument(e)))
		}
	}
	for _, inner := range d.inner[box] {
		if d.drawn[inner] || depth == deepestBox {
			continue
		}
		margin := padded(operatorSigns[d.Boxes[inner].Separator], 2)
		for _, line := range d.draw(inner, box, depth+1) {
			conditions = append(conditions, margin+line)
			margin = "  "
		}
	}
	title := boxTitle(d.Graph, box)
	if parent, ok := d.Parent(box); !ok {
		title = fmt.Sprint("b", box)
	} else if parent != outer {
		title += fmt.Sprint(" of b", parent)
	}
	return frame(title, strings.Join(referents, " "), conditions)
}

func frame(title, referents string, conditions []string) []string {
	columns := max(render.Width(title)+1, render.Width(referents), widest(conditions))
	rule := strings.Repeat("─", columns+2)
	lines := []string{"┌ " + title + " " + strings.Repeat("─", columns-render.Width(title)) + "┐"}
	if referents != "" {
		lines = append(lines, "│ "+padded(referents, columns)+" │", "├"+rule+"┤")
	}
	for _, line := range conditions {
		lines = append(lines, "│ "+padded(line, columns)+" │")
	}
	return append(lines, "└"+rule+"┘")
}
