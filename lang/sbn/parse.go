package sbn

import (
	"strconv"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/graft/graft/lang/fault"
	"github.com/graft/graft/lang/graph"
)

// maxLength is the size in bytes of the longest meaning that [Parse] accepts.
const maxLength = 1 << 18

// document is the grammar. SBN is flat and participle pays dearly for each
// capture, so there is just one, of the tokens that the grammar accepted.
type document struct {
	Accepted []lexer.Token `parser:"@( ( Concept Edge* )* ( Opening ( Concept Edge* )* )* )"`
}

var parser = sync.OnceValue(func() *participle.Parser[document] {
	return participle.MustBuild[document](participle.Lexer(definition{}), participle.UseLookahead(0))
})

// Parse reads one meaning, without comments, in the dialect of PMB 4 or 5.
//
// The graph is never nil. With an error, whose reason is [fault.Empty] or
// [fault.Syntax], it holds what came before the fault. A graph that
// parses may still be ill-formed: see [Check].
func Parse(text string) (*graph.Graph, error) {
	if len(text) > maxLength {
		return build(nil), fault.Errorf(fault.Syntax, "the meaning has %d bytes, and the limit is %d", len(text), maxLength)
	}
	scanned, pattern := scanPattern(make([]lexer.Token, 0, 64), text)
	if pattern.isAccepted() {
		return build(scanned), nil
	}
	tokens, err := lexer.Upgrade(&scanner{text: text})
	if err != nil {
		return build(nil), err
	}
	if tokens.Peek().EOF() {
		return build(nil), fault.Errorf(fault.Empty, "the meaning is empty")
	}
	doc, err := parser().ParseFromLexer(tokens)
	if err != nil {
		return build(doc.Accepted), syntaxError(tokens.Peek())
	}
	pattern.accept()
	return build(doc.Accepted), nil
}

// syntaxError says why the grammar stopped at a token.
func syntaxError(at *lexer.Token) *fault.Error {
	switch at.Type {
	case unclosedToken:
		return fault.Errorf(fault.Syntax, "the name after %s is not closed", at.Value)
	case labelToken:
		return fault.Errorf(fault.Syntax, "%s has no argument", at.Value)
	case separatorToken:
		return fault.Errorf(fault.Syntax, "%s has no index, such as <1", at.Value)
	case edgeToken:
		return fault.Errorf(fault.Syntax, "%s has no concept before it in its box", at.Value)
	}
	return fault.Errorf(fault.Syntax, "%q is no concept, label or separator", at.Value)
}

// build makes the graph of tokens that the grammar accepted.
func build(tokens []lexer.Token) *graph.Graph {
	var count [openingToken + 1]int
	for i := range tokens {
		count[tokens[i].Type]++
	}
	g := &graph.Graph{
		Concepts: make([]graph.Concept, 0, count[conceptToken]),
		Boxes:    make([]graph.Box, 1, 1+count[openingToken]),
		Ordered:  true,
	}
	edges := make([]graph.Edge, 0, count[edgeToken])
	for i := range tokens {
		switch word := tokens[i].Value; tokens[i].Type {
		case conceptToken:
			dot := strings.LastIndexByte(word, '.')
			g.Concepts = append(g.Concepts, graph.Concept{
				Lemma: word[:dot-2], Pos: word[dot-1 : dot], Sense: word[dot+1:], Box: len(g.Boxes) - 1,
			})
			edges = edges[len(edges):]
		case edgeToken:
			edges = append(edges, edge(g, word))
			g.Concepts[len(g.Concepts)-1].Edges = edges[:len(edges):len(edges)]
		case openingToken:
			separator, index := cut(word)
			g.Boxes = append(g.Boxes, graph.Box{Separator: separator, From: len(g.Boxes) + distance(index), Signed: isSigned(index)})
		}
	}
	for _, c := range g.Concepts {
		for i, e := range c.Edges {
			if e.Kind <= graph.ToBox && !g.Dangles(e) {
				c.Edges[i].Text = ""
			}
		}
	}
	return g
}

// edge reads an edge of the latest concept.
func edge(g *graph.Graph, token string) graph.Edge {
	label, argument := cut(token)
	switch {
	case argument[0] == '"':
		name := squeeze(argument)
		return graph.Edge{Label: label, Kind: graph.ToName, Text: name[1 : len(name)-1]}
	case !isIndex(argument):
		return graph.Edge{Label: label, Kind: graph.ToConstant, Text: argument}
	case isSigned(argument):
		return graph.Edge{Label: label, Inverse: inverse(label), Kind: graph.ToConcept, Target: len(g.Concepts) - 1 + distance(argument), Text: argument}
	}
	return graph.Edge{Label: label, Inverse: inverse(label), Kind: graph.ToBox, Target: len(g.Boxes) - 1 + distance(argument), Text: argument}
}

// squeeze joins the words of text by single spaces.
func squeeze(text string) string {
	words := make([]string, 0, 4)
	s := scanner{text: text}
	for word := s.word(); word != ""; word = s.word() {
		words = append(words, word)
	}
	return strings.Join(words, " ")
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
