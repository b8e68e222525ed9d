package draw

import (
	"slices"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/front/render"
	"github.com/graft/graft/lang"
)

// caption returns the words to write under the branch's card, for want of a place over them.
func (b branch) caption() string {
	if b.isOverWords() {
		return ""
	}
	return b.words
}

// width and height measure the branch's card with its caption. The width has room for the role too.
func (b branch) width() int { return cardWidth(append(b.card(), b.caption(), b.role)...) }

func (b branch) height() int { return (len(b.card())+min(len(b.caption()), 1))*lineHeight + padding }

// treeSVG draws the branches in rows by depth. A program that is aligned hangs over
// its words, with a dotted line from each branch to its own.
func (p Picture) treeSVG() *drawing {
	const wordGap = 3
	branches := p.branches()
	if len(branches) == 1 && p.Notation.Has(lang.IsFlat) {
		return p.tokensSVG()
	}
	row := p.wordRow(branches, wordGap)
	if !slices.ContainsFunc(branches, branch.isOverWords) {
		row.words = nil
	}
	rowGap, roleHeight := lineHeight, 0
	if p.isRooted() {
		rowGap, roleHeight = 3*lineHeight, lineHeight
	}
	// Every word is centred in its columns.
	centre := func(e corpora.Extent) int {
		return (row.starts[e.From]+row.starts[e.To+1]-wordGap)*columnWidth/2 + padding
	}
	xs := placeBranches(branches, centre)
	tops := make([]int, len(branches)+1) // by depth
	for _, b := range branches {
		tops[b.depth+1] = max(tops[b.depth+1], b.height()+rowGap)
	}
	for depth := range branches {
		tops[depth+1] += tops[depth]
	}
	bottom := tops[len(branches)]

	var d drawing
	for i, b := range branches {
		// Lines fan out from below the row's tallest card, so that they cross none of its cards.
		foot := tops[b.depth] + b.height()
		fork := tops[b.depth+1] - rowGap
		if b.children != nil && foot < fork {
			d.line(xs[i], foot, xs[i], fork, "none")
		}
		if b.parent >= 0 {
			d.line(xs[b.parent], tops[b.depth]-rowGap, xs[i], tops[b.depth]-roleHeight, "none")
		}
		if b.isOverWords() {
			d.line(xs[i], foot, centre(b.leaf), bottom, "2 3")
			d.line(row.starts[b.leaf.From]*columnWidth+padding, bottom, (row.starts[b.leaf.To+1]-wordGap)*columnWidth+padding, bottom, "none")
		}
	}
	for i, b := range branches {
		lit := slices.ContainsFunc(p.Nodes, func(n int) bool { return b.node <= n && n < b.end })
		if b.role != "" && b.parent >= 0 {
			d.role(branches[b.parent].node, xs[i], tops[b.depth]-lineHeight, faint, b.role)
		}
		d.branch(b, xs[i], tops[b.depth], lit)
	}
	for i, word := range row.words {
		colour := faint
		if slices.ContainsFunc(branches, func(b branch) bool { return b.leaf.From <= i && i <= b.leaf.To }) {
			colour = ink
		}
		d.text(centre(corpora.Extent{From: i, To: i}), bottom+3, colour, word)
	}
	return &d
}

// tokensSVG draws a flat run of tokens as lines of cards. Node 0 is the whole run, and has no card.
func (p Picture) tokensSVG() *drawing {
	const lineWidth = 100 * columnWidth
	var d drawing
	x, y := 0, 0
	for i, token := range p.Term.Args {
		label := render.Harmless(token.Name)
		width := cardWidth(label)
		if x > 0 && x+width > lineWidth {
			x, y = 0, y+lineHeight+2*padding
		}
		d.card(i+1, x+width/2, y, width, slices.Contains(p.Nodes, i+1), label)
		x += width + padding
	}
	return &d
}

// branch draws a card with its caption below.
func (d *drawing) branch(b branch, x, y int, lit bool) {
	if b.mention {
		d.WriteString(`<g stroke-dasharray="3 3" opacity=".6">`)
		defer d.WriteString("</g>")
	}
	d.card(b.node, x, y, b.width(), lit, b.card()...)
	d.text(x, y+b.height()-lineHeight, accent, b.caption())
}

// placeBranches puts each branch over its words, or else over its children, and then parts those that collide.
func placeBranches(branches []branch, centre func(corpora.Extent) int) []int {
	xs := make([]int, len(branches))
	free := 0 // where the next childless branch may start, in a tree with no words
	for i, b := range branches {
		switch {
		case b.isOverWords():
			xs[i] = centre(b.leaf)
		case branches[0].hull != corpora.Unaligned && b.parent >= 0:
			xs[i] = xs[b.parent]
		case len(b.children) == 0:
			xs[i] = free + b.width()/2
			free += b.width() + 2*padding
		}
	}
	for i, b := range slices.Backward(branches) {
		if n := len(b.children); n > 0 && !b.isOverWords() {
			xs[i] = (xs[b.children[0]] + xs[b.children[n-1]]) / 2
		}
	}
	order := make([]int, len(branches))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return xs[a] - xs[b] })
	taken := make([]int, len(branches)) // by depth
	for _, i := range order {
		b := branches[i]
		xs[i] = max(xs[i], taken[b.depth]+b.width()/2)
		taken[b.depth] = xs[i] + b.width()/2 + padding
	}
	return xs
}
