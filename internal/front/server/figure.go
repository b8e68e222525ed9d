package server

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/internal/front/draw"
	"github.com/graft/graft/internal/front/render"
	"github.com/graft/graft/lang/datalog"
	"github.com/graft/graft/lang/graph"
	"github.com/graft/graft/lang/tree"
)

// A figure is a picture of a meaning under its marked sentence.
type figure struct {
	// HTML is the only markup in any reply. Package draw has escaped the corpus's text in it.
	HTML string `json:"html"`
	// Corpus and ID are empty for a meaning that is in no document.
	Corpus string `json:"corpus"`
	ID     string `json:"id"`
	// Nodes are in the order of their numbers.
	Nodes []node `json:"nodes"`
}

// A node has the questions that clicking on it offers.
type node struct {
	Label  string     `json:"label"`
	Offers []question `json:"offers"`
}

func figuresOf(pictures []draw.Picture) (figures []figure) {
	for _, p := range pictures {
		f := figure{HTML: p.Figure(render.Drawings{}), ID: p.ID, Corpus: strings.TrimSuffix(p.Name, ":"+p.ID)}
		if p.Graph != nil {
			for i := range p.Graph.Concepts {
				f.Nodes = append(f.Nodes, conceptNode(&p.Graph.Concepts[i]))
			}
		}
		for term := range p.Term.Preorder() {
			f.Nodes = append(f.Nodes, subtermNode(term))
		}
		figures = append(figures, f)
	}
	return figures
}

const byFrequency = ", count(X) as N order by N desc"

func conceptNode(c *graph.Concept) node {
	pos, sense := "_", "_"
	if c.Pos != "" {
		pos = datalog.Quote(c.Pos)
	}
	if n, err := strconv.Atoi(c.Sense); err == nil {
		sense = strconv.Itoa(n)
	}
	inSense := func(sense string) string {
		return fmt.Sprintf("concept(X, _, %s, %s, %s)", datalog.Quote(c.Lemma), pos, sense)
	}
	same := inSense(sense)
	offers := []question{{Title: "Every " + c.String(), Goal: same}}
	var labels, roles []string
	for _, e := range c.Edges {
		if e.Kind == graph.ToConcept && !slices.Contains(labels, e.Label) {
			labels = append(labels, e.Label)
			roles = append(roles, fmt.Sprintf("role(X, %s, _)", datalog.Quote(e.Label)))
		}
	}
	if roles != nil {
		offers = append(offers,
			question{Title: "Any concept with " + strings.Join(labels, ", "), Goal: strings.Join(roles, ", ")},
			question{Title: "What fills its roles?", Goal: same + ", role(X, Role, Y), concept(Y, _, Filler, _, _) select Role, Filler" + byFrequency})
	}
	return node{c.String(), append(offers,
		question{Title: "Whose roles does it fill?", Goal: same + ", role(Y, Role, X), concept(Y, _, Head, _, _) select Head, Role" + byFrequency},
		question{Title: "Which senses does " + c.Lemma + " have?", Goal: inSense("Sense") + " select Sense" + byFrequency})}
}

func subtermNode(t *tree.Term) node {
	functor := func(t *tree.Term) string {
		if t.Kind == tree.Number {
			return t.Name
		}
		return datalog.Quote(t.Name)
	}
	same := fmt.Sprintf("node(X, _, %s)", functor(t))
	offers := []question{{Title: "Every " + t.Name, Goal: same}}
	if len(t.Args) > 0 {
		goal := same
		names := []string{}
		for i := range t.Args {
			goal += fmt.Sprintf(", child(X, %d, _Y%[1]d), node(_Y%[1]d, _, %s)", i, functor(t.Args[i]))
			names = append(names, t.Args[i].Name)
		}
		offers = append(offers,
			question{Title: "Every " + t.Name + " of " + strings.Join(names, ", "), Goal: goal},
			question{Title: "What is it applied to?", Goal: same + ", child(X, _, Y), node(Y, _, Argument) select Argument" + byFrequency})
	}
	return node{t.Name, append(offers,
		question{Title: "What is applied to it?", Goal: same + ", child(Y, _, X), node(Y, _, Parent) select Parent" + byFrequency})}
}
