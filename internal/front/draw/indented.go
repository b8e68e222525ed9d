package draw

import (
	"fmt"
	"slices"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/front/render"
	"github.com/graft/graft/lang"
)

// indentedRooted writes the graph with a role on each line, which graft can load.
func (p Picture) indentedRooted() string {
	if p.Graph.Source != nil {
		return p.heading() + p.branches().outline() // MRP has no indented form of its own.
	}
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

// indentedGraph writes the PMB's layout of one concept on each line, which graft can load.
func (p Picture) indentedGraph() string {
	g := p.Graph
	names := make([]string, len(g.Concepts))
	for i := range g.Concepts {
		names[i] = render.Harmless(g.Concepts[i].String())
	}
	glosses := p.glosses()
	var lines, comments []string
	indent := widest(names)
	for box, members := range conceptsByBox(g) {
		if box > 0 {
			lines = append(lines, padded("", indent+1)+string(g.AppendSeparator(nil, box)))
			comments = append(comments, "")
		}
		for _, i := range members {
			edges := strings.TrimPrefix(render.Harmless(string(g.AppendConcept(nil, i))), names[i])
			comment := ""
			if e, ok := extent(glosses, i); ok {
				comment = fmt.Sprintf(" %% %s [%d-%d]", p.words(glosses, i), p.Tokens[e.From].Start, p.Tokens[e.To].End)
			}
			lines = append(lines, padded(names[i], indent)+edges)
			comments = append(comments, comment)
		}
	}
	var b strings.Builder
	for line := range strings.Lines(p.heading()) {
		b.WriteString("%%% " + line)
	}
	columns := widest(lines)
	for i, comment := range comments {
		lines[i] = padded(lines[i], columns) + comment
	}
	return b.String() + joinLines(lines)
}

// glosses widens the concepts' extents to cover the text, as the PMB's do, because
// that layout has no other copy of it. A concept takes the free words before its own, the marks
// that touch its end, and whatever ends the text: in "The cat sleeps." they are "The cat" and "sleeps.".
func (p Picture) glosses() []corpora.Extent {
	glosses := slices.Clone(p.Extents)
	taken := make([]bool, len(p.Tokens))
	take := func() {
		for _, e := range glosses {
			for i := max(e.From, 0); i <= e.To; i++ {
				taken[i] = true
			}
		}
	}
	take()
	last := len(taken) - 1
	if last >= 0 && !slices.Contains(taken, true) {
		return []corpora.Extent{{From: 0, To: last}}
	}
	for i := range glosses {
		e := &glosses[i]
		for e.To >= 0 && e.To < last && !taken[e.To+1] && (p.Tokens[e.To].End == p.Tokens[e.To+1].Start || !slices.Contains(taken[e.To+1:], true)) {
			e.To++
		}
	}
	take()
	for i := range glosses {
		for e := &glosses[i]; e.From > 0 && !taken[e.From-1]; {
			e.From--
		}
	}
	return glosses
}
