package corpora

import (
	"fmt"

	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/graph"
	"github.com/graft/graft/lang/tree"
)

// Hole stands for the name of an entity in the template of a tree.
const Hole = "_"

// TemplateKey returns a string that equal templates share. The template of a tree is what the
// rule file entities makes of it, and the key leaves its holes out, so that it does not
// matter how many words a name has. A graph is its own template, and the key leaves out its lemmas, senses and constants.
func TemplateKey(template lang.Meaning) string {
	switch {
	case template.Term != nil:
		return lang.With(lang.SpellsQueries).Format(lang.Meaning{Term: withoutHoles(template.Term)})
	case template.Graph != nil:
		return graphTemplate(template.Graph)
	}
	return ""
}

func withoutHoles(t *tree.Term) *tree.Term {
	pruned := &tree.Term{Kind: t.Kind, Name: t.Name}
	for _, arg := range t.Args {
		if arg.Kind != tree.Name || arg.Name != Hole {
			pruned.Args = append(pruned.Args, withoutHoles(arg))
		}
	}
	return pruned
}

func graphTemplate(g *graph.Graph) string {
	var buf []byte
	for _, box := range g.Boxes {
		buf = fmt.Append(buf, box.Separator, box.From, " ")
	}
	for _, c := range g.Concepts {
		buf = fmt.Append(buf, c.Pos, c.Box, " ")
		for _, e := range c.Edges {
			buf = append(buf, e.Label...)
			if e.Kind == graph.ToConcept || e.Kind == graph.ToBox {
				buf = fmt.Append(buf, e.Kind, e.Target)
			}
			buf = append(buf, ' ')
		}
	}
	return string(buf)
}
