// Package draw makes pictures of a document's meaning: as text, Graphviz DOT, SVG and HTML.
//
// Whatever parsed of an ill-formed meaning is drawn, cycles and dangling
// indices included. A corpus's text stays text in every style.
package draw

import (
	"fmt"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/front/render"
)

// A Style is a way to draw.
type Style string

// The styles. Boxes is for graphs that have boxes, and Tree for other meanings; the rest suit all.
const (
	// Usual is Tree or Boxes, according to the meaning's shape.
	Usual    Style = ""
	Tree     Style = "tree"
	Boxes    Style = "boxes"
	Indented Style = "indented"
	DOT      Style = "dot"
	SVG      Style = "svg"
)

// maxParts bounds the words, nodes, edges and boxes of a picture. The Indented style has no bound.
const maxParts = 3000

// A Picture is a document, and the parts of it to light up.
type Picture struct {
	*corpora.Document
	// Name is what to call the document.
	Name string
	// Position is the document's place in its corpus, from 0, if an answer refers to it.
	Position int
	// Nodes are the numbers of subterms or concepts, and Boxes those of boxes.
	Nodes, Boxes []int
}

// Draw returns the picture in a style. A tree that is wider than columns, unless
// that is 0, is drawn Indented.
func (p Picture) Draw(style Style, columns int) (string, error) {
	switch {
	case style == Boxes && p.isRooted():
		return "", fmt.Errorf("%s is a graph without boxes: try tree or indented", p.Name)
	case style == Boxes && !p.hasBoxes():
		return "", fmt.Errorf("%s is a tree, which has no boxes: try tree or indented", p.Name)
	case style == Tree && p.hasBoxes():
		return "", fmt.Errorf("%s is a graph, not a tree: try boxes or indented", p.Name)
	case style == Indented && p.hasWords():
		return p.indentedRows(), nil
	case style == Indented && p.isRooted():
		return p.indentedRooted(), nil
	case style == Indented && p.hasBoxes():
		return p.indentedGraph(), nil
	case style == Indented:
		return p.heading() + p.branches().outline(), nil
	case p.parts() > maxParts:
		return "", p.errTooLarge()
	case style == DOT:
		return p.dot(), nil
	case style == SVG:
		return p.svg().image(p.Name, nil), nil
	case p.hasWords():
		return p.heading() + p.arcsOverWords(columns), nil
	case p.hasBoxes():
		return p.heading() + p.nestedBoxes(), nil
	}
	return p.heading() + p.treeOverWords(columns), nil
}

func (p Picture) hasBoxes() bool { return p.Graph != nil && p.Graph.HasBoxes() }

func (p Picture) errTooLarge() error {
	return fmt.Errorf("%s has more than %d words, nodes and edges, and can only be drawn indented", p.Name, maxParts)
}

func (p Picture) parts() int {
	n := len(p.Tokens)
	for range p.Term.Preorder() {
		n++
	}
	if p.Graph != nil {
		n += len(p.Graph.Boxes)
		for _, c := range p.Graph.Concepts {
			n += 1 + len(c.Edges)
		}
	}
	return n
}

func (p Picture) heading() string {
	heading := strings.TrimSpace(render.Harmless(p.Name+"  "+p.Text)) + "\n"
	if p.IllFormed != "" {
		heading += render.Harmless(p.defect()) + "\n"
	}
	return heading
}

func (p Picture) defect() string {
	if p.hasWords() {
		return fmt.Sprintf("ill-formed (%s): %v", p.IllFormed, p.Fault)
	}
	return strings.TrimSuffix("ill-formed ("+p.IllFormed+"): "+p.Meaning, ": ")
}

func (p Picture) svg() *drawing {
	if p.hasWords() {
		return p.dependencySVG()
	}
	if p.hasBoxes() {
		return p.graphSVG()
	}
	return p.treeSVG()
}

// extent returns the entry for a node in a table that may be missing.
func extent(table []corpora.Extent, node int) (corpora.Extent, bool) {
	if node >= len(table) {
		return corpora.Unaligned, false
	}
	return table[node], table[node] != corpora.Unaligned
}

// words returns a node's words as the text has them, or "".
func (p Picture) words(table []corpora.Extent, node int) string {
	e, ok := extent(table, node)
	if !ok {
		return ""
	}
	return render.Harmless(string([]rune(p.Text)[p.Tokens[e.From].Start:p.Tokens[e.To].End]))
}

// padded fills text with spaces up to so many columns.
func padded(text string, columns int) string {
	return text + strings.Repeat(" ", max(columns-render.Width(text), 0))
}

func widest(lines []string) int {
	n := 0
	for _, line := range lines {
		n = max(n, render.Width(line))
	}
	return n
}

func joinLines(lines []string) string {
	var b strings.Builder
	for _, line := range lines {
		b.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return b.String()
}
