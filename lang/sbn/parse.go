package sbn

import (
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/lang/fault"
	"github.com/graft/graft/lang/graph"
	"github.com/graft/graft/lang/internal/syntax"
)

// The grammar. A meaning is a run of clauses, each of which is a concept with its edges or a separator with its index.
type (
	meaning struct {
		Clauses []syntax.Place `parser:"  @( Clause+ )"`
		Concept *concept       `parser:"| @@"`
		Opening *opening       `parser:"| @@"`
	}
	concept struct {
		Name  syntax.Place `parser:"@Concept"`
		Edges []edge       `parser:"@@*"`
	}
	edge struct {
		Label    syntax.Place `parser:"@Label"`
		Argument syntax.Place `parser:"@( Index | Name | Constant )"`
	}
	opening struct {
		Separator syntax.Place `parser:"@Separator"`
		Index     syntax.Place `parser:"@Index"`
	}
)

var grammar = syntax.NewGrammar[meaning](tokenTypes)

type clause = syntax.Clause[meaning]

// Parse reads one meaning, without comments, in the dialect of PMB 4 or 5.
//
// The graph is never nil. With an error, whose reason is [fault.Empty] or
// [fault.Syntax], it holds what came before the fault. A graph that
// parses may still be ill-formed: see [Check].
func Parse(text string) (*graph.Graph, error) {
	g := &graph.Graph{Concepts: []graph.Concept{}, Boxes: make([]graph.Box, 1, 2), Ordered: true}
	tokens, err := syntax.ScanGraph(text, scan)
	if err != nil {
		return g, err
	}
	whole, at, ok := grammar.Match(tokens)
	build(g, whole)
	if !ok {
		return g, syntaxError(text, tokens, at)
	}
	return g, nil
}

// syntaxError says why the grammar stopped at tokens[at], or at their end.
func syntaxError(text string, tokens []syntax.Token, at int) error {
	var last syntax.Token
	if at > 0 {
		last = tokens[at-1]
	}
	found := scan(text, last)
	next := scan(text, found)
	switch {
	case found.Type == unclosedToken:
		return fault.Errorf(fault.Syntax, "the name after %s is not closed", last.Value)
	case last.Type == labelToken:
		return fault.Errorf(fault.Syntax, "%s has no argument", last.Value)
	case last.Type == separatorToken:
		return fault.Errorf(fault.Syntax, "%s has no index, such as <1", last.Value)
	case found.Type != labelToken:
		return fault.Errorf(fault.Syntax, "%q is no concept, label or separator", found.Value)
	case next.Type == indexToken, next.Type == nameToken, next.Type == constantToken:
		return fault.Errorf(fault.Syntax, "%s has no concept before it in its box", text[found.Offset:next.End()])
	}
	return syntaxError(text, tokens, at+1) // The label's argument is at fault too.
}

// build adds to g what the grammar matched.
func build(g *graph.Graph, whole clause) {
	g.Concepts = make([]graph.Concept, 0, len(whole.Rule.Clauses))
	for i := range whole.Rule.Clauses {
		c := whole.Inside(&whole.Rule.Clauses[i])
		switch {
		case c.Rule == nil: // It comes after the fault.
		case c.Rule.Concept != nil:
			addConcept(g, c, c.Rule.Concept)
		case c.Rule.Opening != nil:
			addBox(g, c, c.Rule.Opening)
		}
	}
	// Only an index that dangles keeps its spelling, and which do is known only now.
	for _, c := range g.Concepts {
		for i, e := range c.Edges {
			if e.Kind <= graph.ToBox && !g.Dangles(e) {
				c.Edges[i].Text = ""
			}
		}
	}
}

func addBox(g *graph.Graph, c clause, rule *opening) {
	index := c.At(&rule.Index).Value
	if index != "" {
		g.Boxes = append(g.Boxes, graph.Box{Separator: c.At(&rule.Separator).Value, From: len(g.Boxes) + distance(index), Signed: isSigned(index)})
	}
}

func addConcept(g *graph.Graph, c clause, rule *concept) {
	name := c.At(&rule.Name).Value
	dot := strings.LastIndexByte(name, '.')
	added := graph.Concept{Lemma: name[:dot-2], Pos: name[dot-1 : dot], Sense: name[dot+1:], Box: len(g.Boxes) - 1}
	for i := range rule.Edges {
		label, argument := c.At(&rule.Edges[i].Label), c.At(&rule.Edges[i].Argument)
		if argument.Value != "" {
			added.Edges = slices.Grow(added.Edges, len(rule.Edges)-i)
			added.Edges = append(added.Edges, newEdge(g, label.Value, argument))
		}
	}
	g.Concepts = append(g.Concepts, added)
}

// newEdge returns an edge of the concept that comes next in g.
func newEdge(g *graph.Graph, label string, argument syntax.Token) graph.Edge {
	text := argument.Value
	switch {
	case argument.Type == nameToken:
		words := strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' && syntax.IsSpace(byte(r)) })
		name := strings.Join(words, " ")
		return graph.Edge{Label: label, Kind: graph.ToName, Text: name[1 : len(name)-1]}
	case argument.Type != indexToken:
		return graph.Edge{Label: label, Kind: graph.ToConstant, Text: text}
	case isSigned(text):
		return graph.Edge{Label: label, Inverse: inverse(label), Kind: graph.ToConcept, Target: len(g.Concepts) + distance(text), Text: text}
	}
	return graph.Edge{Label: label, Inverse: inverse(label), Kind: graph.ToBox, Target: len(g.Boxes) - 1 + distance(text), Text: text}
}

func isSigned(index string) bool { return index[0] == '-' || index[0] == '+' }

// distance returns how far an index counts forward.
func distance(index string) int {
	n, _ := strconv.ParseUint(index[1:], 10, 30) // a huge index saturates, and dangles all the same
	if index[0] == '-' || index[0] == '<' {
		return -int(n)
	}
	return int(n)
}
