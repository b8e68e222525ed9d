package draw

import (
	"fmt"
	"slices"
	"strings"

	"github.com/graft/graft/internal/front/render"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/graph"
)

// A graph with no boxes is drawn as it is written: as a tree that hangs from its root.
// An edge to a concept that is written elsewhere ends at a mention of it, so no lines cross.

// isRooted reports whether the picture is of a graph in a notation without boxes.
func (p Picture) isRooted() bool { return p.Graph != nil && len(p.Graph.Boxes) == 0 }

// A limb is a concept, or a mention of one, with the role that leads to it.
type limb struct {
	concept       int
	role          string
	mention       bool
	parent, depth int
	children      []int
}

// limbs lists the tree's limbs in preorder.
func limbs(g *graph.Graph) (all []limb) {
	var walk func(l limb)
	walk = func(l limb) {
		self := len(all)
		all = append(all, l)
		for _, e := range g.Concepts[l.concept].Edges {
			if !l.mention && isLink(g, e) {
				all[self].children = append(all[self].children, len(all))
				walk(limb{concept: e.Target, role: render.Harmless(e.Label), mention: !e.Nested, parent: self, depth: l.depth + 1})
			}
		}
	}
	if g.HasRoot() {
		walk(limb{parent: -1})
	}
	return all
}

// lines returns the text of a limb: its variable and concept, and then any constants.
func (l limb) lines(g *graph.Graph) []string {
	lines := cardLines(g, l.concept)
	if l.mention {
		return lines[:1]
	}
	return lines
}

// rootedOutline draws a limb on each line, with its words beside it.
func (p Picture) rootedOutline() string {
	all := limbs(p.Graph)
	lines, indents := make([]string, len(all)), make([]string, len(all))
	for i, l := range all {
		if lines[i] = strings.Join(l.lines(p.Graph), "  :"); l.mention {
			lines[i] = "→ " + lines[i]
		}
		if l.parent >= 0 {
			joint, below := "├ ", "│ "
			if siblings := all[l.parent].children; siblings[len(siblings)-1] == i {
				joint, below = "└ ", "  "
			}
			lines[i], indents[i] = indents[l.parent]+joint+":"+l.role+" "+lines[i], indents[l.parent]+below
		}
	}
	columns := widest(lines) + 2
	for i, l := range all {
		if !l.mention {
			lines[i] = padded(lines[i], columns) + p.words(p.Extents, l.concept)
		}
	}
	return joinLines(lines)
}

// indentedRooted writes the graph with a role on each line, which graft can load.
func (p Picture) indentedRooted() string {
	var lines []string
	for _, metadata := range [][2]string{{"id", p.Name}, {"snt", p.Text}, {"ill-formed", p.IllFormed}} {
		if metadata[1] != "" {
			lines = append(lines, "# ::"+metadata[0]+" "+metadata[1])
		}
	}
	indented := p.Meaning
	if notation := lang.OfGraph(p.Meaning); notation.AppendIndented != nil {
		indented = string(notation.AppendIndented(nil, p.Meaning))
	}
	lines = append(lines, strings.Split(indented, "\n")...)
	for i, line := range lines {
		lines[i] = render.Harmless(line)
	}
	return joinLines(lines)
}

// rootedSVG gives each limb a strip as wide as those of its children together, and centres it over them.
func (p Picture) rootedSVG() *drawing {
	const gap, drop, roleHeight = 10, 42, 16
	type card struct {
		lines              []string
		words              string
		x, left            int
		width, strip, kids int
	}
	all := limbs(p.Graph)
	cards := make([]card, len(all))
	tops := make([]int, len(all)+1) // by depth
	for i, l := range slices.Backward(all) {
		c := &cards[i]
		if c.lines = l.lines(p.Graph); !l.mention {
			c.words = p.words(p.Extents, l.concept)
		}
		c.width = max(cardWidth(c.lines...), cardWidth(c.words))
		c.strip = max(c.width+gap, textWidth(l.role)+gap, c.kids)
		if l.parent >= 0 {
			cards[l.parent].kids += c.strip
		}
		tops[l.depth+1] = max(tops[l.depth+1], (len(c.lines)+min(len(c.words), 1))*lineHeight+padding+drop)
	}
	for depth := 1; depth < len(tops); depth++ {
		tops[depth] += tops[depth-1]
	}
	for i, l := range all {
		left := cards[i].left + (cards[i].strip-cards[i].kids)/2
		for _, child := range l.children {
			cards[child].left = left
			left += cards[child].strip
		}
	}
	for i, l := range slices.Backward(all) {
		c := &cards[i]
		c.x = c.left + c.strip/2
		if n := len(l.children); n > 0 {
			half := max(c.width, textWidth(l.role)) / 2
			c.x = min(max((cards[l.children[0]].x+cards[l.children[n-1]].x)/2, c.left+half), c.left+c.strip-half-gap/2)
		}
	}

	var d drawing
	for i, l := range all {
		c, y := &cards[i], tops[l.depth]
		if l.parent >= 0 {
			// The line runs down from the parent, along a rail between the two rows, and down to the role.
			parent := &cards[l.parent]
			start := tops[l.depth-1] + (len(parent.lines)+min(len(parent.words), 1))*lineHeight + padding
			fmt.Fprintf(&d, `<path d="M%d %dV%dH%dV%d" fill="none" stroke="%s"/>`, parent.x, start, y-drop+gap, c.x, y-roleHeight-2, wire)
			d.WriteString(`<g font-size="11">`)
			d.text(c.x, y-roleHeight-2, ink, l.role)
			d.WriteString("</g>")
		}
		if l.mention {
			fmt.Fprintf(&d, `<g data-node="%d" stroke-dasharray="3 3">`, l.concept)
			d.rectangle(c.x-c.width/2, y, c.width, cardHeight, "#fff", wire)
			d.text(c.x, y+padding/2, faint, c.lines[0])
			d.WriteString("</g>")
			continue
		}
		d.card(l.concept, c.x, y, c.width, slices.Contains(p.Nodes, l.concept), c.lines...)
		if c.words != "" {
			d.text(c.x, y+len(c.lines)*lineHeight+padding, accent, c.words)
		}
	}
	return &d
}
