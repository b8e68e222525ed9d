package draw

import (
	"slices"
	"strings"

	"github.com/graft/graft/internal/front/render"
	"github.com/graft/graft/lang/graph"
)

// hasWords reports whether the picture is of a dependency tree, which is drawn as arcs over its words.
func (p Picture) hasWords() bool { return p.Graph != nil && p.Graph.HasWords() }

// indentedRows writes the sentence in CoNLL-U, which graft can load.
func (p Picture) indentedRows() string {
	lines := []string{"# sent_id = " + render.Harmless(p.Name), "# text = " + render.Harmless(p.Text)}
	for row := range strings.SplitSeq(p.Meaning, "\n") {
		lines = append(lines, strings.Join(harmless(strings.Split(row, "\t")...), "\t"))
	}
	return joinLines(lines)
}

func harmless(texts ...string) []string {
	for i, text := range texts {
		texts[i] = render.Harmless(text)
	}
	return texts
}

func (p Picture) dependencySVG() *drawing {
	g := p.Graph
	cards := make([]post, len(g.Concepts))
	arcs, _ := connect(g, cards, nil, nil)
	lines := make([][]string, len(cards))
	x := 0
	for i, c := range g.Concepts {
		lines[i] = harmless(c.Row.Form, c.Lemma, c.Pos)
		cards[i].width = max(cardWidth(lines[i]...), textWidth(c.Row.Deprel), portWidth*(len(cards[i].arcs)+1))
		cards[i].x = x + cards[i].width/2
		x += cards[i].width + cardGap
	}
	top := stack(arcs, cards)*arcSpacing + lineHeight/2
	var d drawing
	for i, c := range g.Concepts {
		cards[i].y = top
		d.card(i, cards[i].x, top, cards[i].width, slices.Contains(p.Nodes, i), lines[i]...)
		if graph.Place(c.Row.Head) < 0 {
			d.text(cards[i].x, top+len(lines[i])*lineHeight+padding, accent, render.Harmless(c.Row.Deprel))
		}
	}
	d.arcs(arcs, top, -1)
	return &d
}

// A fan is the arcs from a word to its dependents on one side. In text they share a line.
type fan struct {
	// foot is the column in which it rises from the head, and arrows are those in which it comes down.
	foot               int
	arrows             []int
	left, right, level int
}

// fansOf returns the fans of the words, whose middles are in the given columns. Short fans lie under long ones.
func fansOf(g *graph.Graph, middles []int) (fans []fan, levels int) {
	for head, c := range g.Concepts {
		for _, side := range []int{-1, 1} {
			f := fan{foot: middles[head] + side}
			for _, e := range c.Edges {
				if isLink(g, e) && (e.Target < head) == (side < 0) {
					f.arrows = append(f.arrows, middles[e.Target])
				}
			}
			if f.arrows != nil {
				f.left, f.right = min(f.foot, slices.Min(f.arrows)), max(f.foot, slices.Max(f.arrows))
				fans = append(fans, f)
			}
		}
	}
	slices.SortStableFunc(fans, func(a, b fan) int { return (a.right - a.left) - (b.right - b.left) })
	for i := range fans {
		f := &fans[i]
		for _, lower := range fans[:i] {
			if lower.left <= f.right && f.left <= lower.right {
				f.level = max(f.level, lower.level+1)
			}
		}
		levels = max(levels, f.level+1)
	}
	return fans, levels
}

// arcsOverWords draws each word under its relation and over its part of speech.
// A sentence that is wider than columns, unless that is 0, is cut into parts, one below another.
func (p Picture) arcsOverWords(columns int) string {
	labels := make([][]string, len(p.Graph.Concepts))
	middles := make([]int, len(labels))
	starts := []int{0} // the first column of each part
	x := 0
	for i, word := range p.Graph.Concepts {
		labels[i] = harmless(word.Row.Deprel, word.Row.Form, word.Pos)
		width := max(widest(labels[i]), 3)
		if i > 0 && columns > 0 && x+width+2 > starts[len(starts)-1]+columns {
			starts = append(starts, x)
		}
		middles[i] = x + (width-1)/2
		x += width + 2
	}
	var c canvas
	fans, levels := fansOf(p.Graph, middles)
	for _, f := range fans {
		c.fan(f, levels)
	}
	for i, lines := range labels {
		for j, label := range lines {
			c.put(levels+1+j, middles[i]-(render.Width(label)-1)/2, label)
		}
	}
	var parts []string
	for i, end := range append(starts[1:], x) {
		parts = append(parts, strings.TrimLeft(c.between(starts[i], end).String(), "\n"))
	}
	return strings.Join(parts, "\n")
}

// fan draws f, with its arrowheads on the given line.
func (c *canvas) fan(f fan, bottom int) {
	top := bottom - 1 - f.level
	c.put(top, f.left, strings.Repeat("─", f.right-f.left))
	for _, column := range append(f.arrows, f.foot) {
		c.put(top, column, "┬")
		for line := top + 1; line <= bottom; line++ {
			c.cross(line, column)
		}
	}
	c.put(top, f.left, "┌")
	c.put(top, f.right, "┐")
	for _, column := range f.arrows {
		c.put(bottom, column, "▼")
	}
}

// between returns the columns from one up to, not including, another.
func (c *canvas) between(from, to int) *canvas {
	var part canvas
	for _, cells := range *c {
		part = append(part, cells[min(from, len(cells)):min(to, len(cells))])
	}
	return &part
}
