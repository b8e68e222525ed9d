package draw

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/graft/graft/internal/front/render"
	"github.com/graft/graft/lang/graph"
)

// A graph with boxes is drawn as a dependency parse is: its concepts in a row, framed by
// box, with roles as arcs above and separators as arcs below. Such a picture
// needs no acyclic order, and nothing in it overlaps.

// A post is a place where arcs end: a concept's card, or the top or bottom of a box.
type post struct {
	x, width, y int
	arcs        []*arc
}

type arc struct {
	label string
	// owner is the number of the concept that has the role. In a treebank that is the dependent, on whose row the relation is written.
	owner    int
	from, to *post
	// start and end are where it meets its posts, and level how far out it runs, from 1.
	start, end, level int
}

func (a *arc) length() int { return max(a.from.x-a.to.x, a.to.x-a.from.x) }

const (
	arcSpacing = 18
	portWidth  = 12
	cardGap    = 22
	boxPadding = 10
)

func (p Picture) graphSVG() *drawing {
	g := p.Graph
	members := conceptsByBox(g)
	cards, tops, bottoms := make([]post, len(g.Concepts)), make([]post, len(g.Boxes)), make([]post, len(g.Boxes))
	roles, separators := connect(g, cards, tops, bottoms)

	x, tallest := 0, 0
	for box := range g.Boxes {
		left := x
		// The arcs to a box come down beside its cards.
		tops[box].width = portWidth * len(tops[box].arcs)
		tops[box].x = x + boxPadding + tops[box].width/2
		x += boxPadding + tops[box].width
		for _, i := range members[box] {
			lines := cardLines(g, i)
			cards[i].width = max(cardWidth(lines...), cardWidth(p.words(p.Extents, i)), portWidth*(len(cards[i].arcs)+1))
			cards[i].x = x + cards[i].width/2
			x += cards[i].width + cardGap
			tallest = max(tallest, len(lines))
		}
		x = max(x-cardGap+boxPadding, left+cardWidth(boxTitle(g, box))+boxPadding, left+portWidth*(len(bottoms[box].arcs)+1))
		bottoms[box].x = (left + x) / 2
		bottoms[box].width = x - left
		x += boxPadding
	}
	top := stack(roles, cards, tops) * arcSpacing
	if len(roles) > 0 {
		top += lineHeight / 2
	}
	stack(separators, bottoms)
	wordsTop := top + boxPadding + tallest*lineHeight + 2*padding
	bottom := wordsTop + 2*lineHeight + padding

	var d drawing
	for box := range g.Boxes {
		b := &bottoms[box]
		tops[box].y = top
		b.y = bottom
		fmt.Fprintf(&d, `<g data-box="%d">`, box)
		d.rectangle(b.x-b.width/2, top, b.width, bottom-top, "none", wire)
		if slices.Contains(p.Boxes, box) {
			d.highlight(b.x-b.width/2, top, b.width, bottom-top, litBox)
		}
		d.text(b.x, bottom-lineHeight-2, faint, boxTitle(g, box))
		d.WriteString("</g>")
	}
	for i := range cards {
		cards[i].y = top + boxPadding
		d.card(i, cards[i].x, cards[i].y, cards[i].width, slices.Contains(p.Nodes, i), cardLines(g, i)...)
		d.text(cards[i].x, wordsTop, accent, p.words(p.Extents, i))
	}
	d.arcs(roles, top, -1)
	d.arcs(separators, bottom, 1)
	return &d
}

func connect(g *graph.Graph, cards, tops, bottoms []post) (roles, separators []*arc) {
	join := func(label string, from, to *post) *arc {
		a := &arc{label: label, from: from, to: to}
		from.arcs = append(from.arcs, a)
		to.arcs = append(to.arcs, a)
		return a
	}
	for i, c := range g.Concepts {
		for _, e := range c.Edges {
			targets := cards
			if e.Kind == graph.ToBox {
				targets = tops
			}
			if isLink(g, e) {
				role := join(e.Label, &cards[i], &targets[e.Target])
				role.owner = i
				if g.Concepts[i].Row != nil {
					role.owner = e.Target
				}
				roles = append(roles, role)
			}
		}
	}
	for box := range g.Boxes {
		if parent, ok := g.Parent(box); ok {
			separators = append(separators, join("", &bottoms[parent], &bottoms[box]))
		}
	}
	return roles, separators
}

// stack gives each arc its ends and its level, short arcs inside long ones. It returns the greatest level.
func stack(arcs []*arc, posts ...[]post) int {
	for _, row := range posts {
		for i := range row {
			row[i].spread()
		}
	}
	slices.SortStableFunc(arcs, func(a, b *arc) int { return a.length() - b.length() })
	highest := 0
	for i, a := range arcs {
		a.level = 1
		left, right := a.reach()
		for _, lower := range arcs[:i] {
			if l, r := lower.reach(); l <= right && left <= r {
				a.level = max(a.level, lower.level+1)
			}
		}
		highest = max(highest, a.level)
	}
	return highest
}

// spread orders the ends at a post so that arcs that nest do not cross.
func (p *post) spread() {
	// An arc's heading is how far to the right its other end lies. Those that go left get the left
	// ports, and on each side the longest is nearest the middle.
	heading := func(a *arc) int { return a.from.x + a.to.x - 2*p.x }
	order := make([]int, len(p.arcs))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		a, b := heading(p.arcs[i]), heading(p.arcs[j])
		twin := i - j
		if a > 0 {
			twin = j - i
		}
		return cmp.Or(cmp.Compare(max(min(a, 1), -1), max(min(b, 1), -1)), b-a, twin)
	})
	for port, i := range order {
		a := p.arcs[i]
		x := p.x + portWidth*(2*port+1-len(order))/2
		// An arc from a post to itself is listed there twice. The first is its start.
		if a.from == p && (a.to != p || i == slices.Index(p.arcs, a)) {
			a.start = x
		} else {
			a.end = x
		}
	}
}

// reach is the stretch that an arc and its label take.
func (a *arc) reach() (left, right int) {
	middle, half := (a.start+a.end)/2, a.labelWidth()/2
	return min(a.start, a.end, middle-half), max(a.start, a.end, middle+half)
}

func (a *arc) labelWidth() int { return 7*render.Width(a.label) + 4 }

// arcs draws arcs that run above (-1) or below (1) a baseline, and then their labels over them.
func (d *drawing) arcs(arcs []*arc, baseline, side int) {
	height := func(a *arc) int { return baseline + side*a.level*arcSpacing }
	for _, a := range arcs {
		y, bend := height(a), max(min((a.end-a.start)/2, 6), -6)
		fmt.Fprintf(d, `<path d="M%d %dV%dq0 %d %d %[4]dH%[6]dq%[5]d 0 %[5]d %[7]dV%[8]d" fill="none" stroke="%[9]s"/>`,
			a.start, a.from.y, y-6*side, 6*side, bend, a.end-bend, -6*side, a.to.y, faint)
		fmt.Fprintf(d, `<path d="M%d %dl-4 %dh8z" fill="%s"/>`, a.end, a.to.y, 7*side, faint)
		d.reach(0, y)
	}
	d.WriteString(`<g font-size="11">`)
	for _, a := range arcs {
		x, w := (a.start+a.end)/2, a.labelWidth()
		if a.label != "" {
			d.rectangle(x-w/2, height(a)-7, w, 14, "#fff", "none")
			d.role(a.owner, x, height(a)-lineHeight/2-1, ink, a.label)
		}
	}
	d.WriteString("</g>")
}
