package corpora

import (
	"fmt"
	"strings"

	"github.com/graft/graft/lang/funql"
	"github.com/graft/graft/lang/sbn"
)

// Template returns the shape of a document's meaning. In FunQL that is the
// program less the names of its entities, as in capital(loc_2(stateid())). In
// SBN it is the graph less its lemmas, senses and constants.
func Template(d *Document) string {
	switch {
	case d.Term != nil:
		return string(funql.Append(nil, new(funql.Style), d.Term, func(t *funql.Term) (funql.Kind, string, []*funql.Term) {
			if isEntity(t) {
				return t.Kind, t.Name, nil
			}
			return t.Kind, t.Name, t.Args
		}))
	case d.Graph != nil:
		return graphTemplate(d.Graph)
	}
	return ""
}

// isEntity reports whether t is like cityid(austin, tx).
func isEntity(t *funql.Term) bool {
	return strings.HasSuffix(strings.ToLower(t.Name), "id") && count(t.Args, func(arg *funql.Term) bool { return arg.Kind == funql.Compound }) == 0
}

func graphTemplate(g *sbn.Graph) string {
	var buf []byte
	for _, box := range g.Boxes {
		buf = fmt.Append(buf, box.Separator, box.From, " ")
	}
	for _, c := range g.Concepts {
		buf = fmt.Append(buf, c.Pos, c.Box, " ")
		for _, e := range c.Edges {
			if buf = append(buf, e.Label...); e.Kind == sbn.ToConcept || e.Kind == sbn.ToBox {
				buf = fmt.Append(buf, e.Kind, e.Target)
			}
			buf = append(buf, ' ')
		}
	}
	return string(buf)
}
