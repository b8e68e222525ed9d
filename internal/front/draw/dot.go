package draw

import (
	"fmt"
	"strings"

	"github.com/graft/graft/internal/front/render"
	"github.com/graft/graft/lang/graph"
)

// dotString quotes lines as one label. Graphviz reads both backslash escapes and HTML entities in it.
func dotString(lines ...string) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	for i, line := range lines {
		lines[i] = escape.Replace(render.Harmless(line))
	}
	return `"` + strings.Join(lines, `\n`) + `"`
}

func (p Picture) dot() string {
	var b strings.Builder
	fmt.Fprintf(&b, "digraph {\n  label=%s; labelloc=t; fontname=Helvetica\n", dotString(strings.Split(strings.TrimSpace(p.heading()), "\n")...))
	b.WriteString("  node [shape=box, style=rounded, fontname=Helvetica]\n  edge [fontname=Helvetica, fontsize=11]\n")
	if p.Graph != nil {
		graphDOT(&b, p.Graph)
	} else {
		p.treeDOT(&b)
	}
	return b.String() + "}\n"
}

func (p Picture) treeDOT(b *strings.Builder) {
	b.WriteString("  ordering=out\n")
	for i, branch := range p.branches() {
		label := []string{branch.label}
		if branch.isOverWords() {
			label = append(label, "“"+branch.words+"”")
		}
		fmt.Fprintf(b, "  n%d [label=%s]\n", i, dotString(label...))
		if branch.parent >= 0 {
			fmt.Fprintf(b, "  n%d -> n%d\n", branch.parent, i)
		}
	}
}

// graphDOT makes each box, if there are any, a cluster with a node at which its edges meet.
func graphDOT(b *strings.Builder, g *graph.Graph) {
	// By default Graphviz ranks each cluster alone, and can then fail on the edges between them.
	b.WriteString("  newrank=true\n")
	for box, members := range conceptsByBox(g) {
		if !g.HasBoxes() {
			for _, i := range members {
				fmt.Fprintf(b, "  c%d [label=%s]\n", i, dotString(cardLines(g, i)...))
			}
			break
		}
		fmt.Fprintf(b, "  subgraph cluster%d {\n    label=\"\"; color=gray\n    b%[1]d [shape=plaintext]\n", box)
		for _, i := range members {
			fmt.Fprintf(b, "    c%d [label=%s]\n", i, dotString(cardLines(g, i)...))
		}
		b.WriteString("  }\n")
	}
	for box := range g.Boxes {
		if parent, ok := g.Parent(box); ok {
			fmt.Fprintf(b, "  b%d -> b%d [label=%s, style=dashed]\n", parent, box, dotString(g.Boxes[box].Separator))
		}
	}
	for i, c := range g.Concepts {
		for _, e := range c.Edges {
			target := "c"
			if e.Kind == graph.ToBox {
				target = "b"
			}
			if isLink(g, e) {
				fmt.Fprintf(b, "  c%d -> %s%d [label=%s]\n", i, target, e.Target, dotString(edgeLabel(g, e)))
			}
		}
	}
}

// cardLines returns a concept, after its variable if it has one, and then its edges to constants.
func cardLines(g *graph.Graph, concept int) []string {
	c := &g.Concepts[concept]
	name := c.String()
	if c.Variable != "" {
		name = strings.TrimSuffix(c.Variable+" / "+name, " / ")
	}
	lines := []string{render.Harmless(name)}
	for _, e := range c.Edges {
		if !isLink(g, e) {
			lines = append(lines, render.Harmless(e.Label)+" "+constant(e))
		}
	}
	return lines
}
