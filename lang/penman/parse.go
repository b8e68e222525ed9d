// Package penman reads and writes PENMAN, the notation of Abstract Meaning Representation:
//
//	(w / want-01~e.2 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b) :polarity -)
package penman

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"
	"golang.org/x/text/unicode/norm"

	"github.com/graft/graft/lang/fault"
	"github.com/graft/graft/lang/graph"
	"github.com/graft/graft/lang/internal/syntax"
)

// The grammar. A meaning is one node. Each node is parsed as a clause of its own, and is a Node where it is nested.
type (
	meaning struct {
		Root syntax.Place `parser:"  @Node"`
		Node *node        `parser:"| @@"`
	}
	node struct {
		Variable syntax.Place `parser:"Open ( @Variable Slash | @Pointer )"`
		Concept  syntax.Place `parser:"@Concept"`
		Edges    []edge       `parser:"@@* Close"`
	}
	edge struct {
		Role   syntax.Place `parser:"@Role"`
		Target syntax.Place `parser:"@( Atom | Node )"`
	}
)

var grammar = syntax.NewGrammar[meaning](tokenTypes)

type clause = syntax.Clause[meaning]

// Parse reads one graph, and passes over comments. Its root is concept 0.
//
// The graph is never nil. With an error, whose reason is [fault.Empty] or
// [fault.Syntax], it holds what came before the fault.
func Parse(text string) (*graph.Graph, error) {
	g := &graph.Graph{Rooted: true}
	tokens, err := syntax.ScanGraph(text, scan)
	if err != nil {
		return g, err
	}
	whole, at, ok := grammar.Match(tokens)
	g.Concepts = make([]graph.Concept, 0, count(tokens, openToken))
	b := builder{
		text:     text,
		graph:    g,
		spare:    make([]graph.Edge, count(tokens, roleToken)),
		concepts: make(map[string]int, cap(g.Concepts)),
	}
	b.addNode(whole.Inside(&whole.Rule.Root))
	b.finish()
	if !ok {
		return g, syntaxError(text, tokens[:at])
	}
	return g, b.err
}

func count(tokens []token, kind lexer.TokenType) (n int) {
	for i := range tokens {
		if tokens[i].Type == kind {
			n++
		}
	}
	return n
}

// syntaxError says why the grammar stopped after some tokens.
func syntaxError(text string, before []token) error {
	var last token
	if len(before) > 0 {
		last = before[len(before)-1]
	}
	at := scan(text, last)
	found := cmp.Or(shorten(at.Value), "the end")
	depth := count(before, openToken) - count(before, closeToken)
	expected := "a role or )"
	switch {
	case at.Type == unclosedToken:
		return fault.Errorf(fault.Syntax, "the string %s is not closed", found)
	case len(before) == 0:
		return fault.Errorf(fault.Syntax, "a graph starts with (, not with %s", found)
	case depth == 0:
		return fault.Errorf(fault.Syntax, "%s comes after the graph's last bracket", found)
	case last.Type == openToken:
		expected = "a variable"
	case last.Type == variableToken:
		expected = "/ and a concept"
	case last.Type == slashToken, last.Type == pointerToken:
		expected = "a concept"
	case last.Type == roleToken:
		expected = "a value"
	case at.Type == endToken:
		return fault.Errorf(fault.Syntax, "the graph lacks %d of its closing brackets", depth)
	}
	return fault.Errorf(fault.Syntax, "expected %s after %s, but found %s", expected, shorten(last.Value), found)
}

func shorten(s string) string {
	const longest = 40
	if len(s) > longest {
		return strings.ToValidUTF8(s[:longest], "") + "…"
	}
	return s
}

// A builder turns nodes into concepts, and notes the first fault that the grammar lets pass.
type builder struct {
	text     string
	graph    *graph.Graph
	spare    []graph.Edge   // of which each concept gets its share
	concepts map[string]int // by their variables
	// numbersWords is set if the graph is Chinese AMR, whose variables are the numbers of their words.
	numbersWords bool
	err          error
}

// addNode adds the concept of a node and those nested in it. It reports false if the text's fault comes before that concept.
func (b *builder) addNode(c clause) bool {
	if c.Rule == nil || c.Rule.Node == nil {
		return false
	}
	rule := c.Rule.Node
	concept := c.At(&rule.Concept)
	if concept.Value == "" {
		return false
	}
	variable := standard(c.At(&rule.Variable).Value)
	n := len(b.graph.Concepts)
	if _, ok := b.concepts[variable]; !ok {
		b.concepts[variable] = n
	} else if b.err == nil {
		b.err = fault.Errorf(fault.Syntax, "the variable %s is defined twice", shorten(variable))
	}
	lemma, sense := CutSense(concept.Value)
	added := graph.Concept{Lemma: lemma, Sense: sense, Variable: variable, Words: alignment(b.text, concept)}
	b.graph.Concepts = append(b.graph.Concepts, added)
	edges := b.spare[:0:len(rule.Edges)]
	b.spare = b.spare[len(rule.Edges):]
	for i := range rule.Edges {
		if e, ok := b.edge(c, &rule.Edges[i]); ok {
			edges = append(edges, e)
		}
	}
	b.graph.Concepts[n].Edges = edges
	return true
}

// edge returns an edge, and adds any node that is nested in it. It reports false if the text's fault comes before its target.
func (b *builder) edge(c clause, rule *edge) (e graph.Edge, ok bool) {
	role, target := c.At(&rule.Role), c.At(&rule.Target)
	label := strings.TrimPrefix(role.Value, ":")
	switch target.Type {
	case endToken:
		return e, false
	case openToken:
		e = graph.Edge{Label: label, Inverse: Inverse(label), Target: len(b.graph.Concepts), Nested: true}
		ok = b.addNode(c.Inside(&rule.Target))
	default:
		e = edgeToAtom(label, standard(target.Value), alignment(b.text, target))
		ok = true
	}
	e.LabelWords = alignment(b.text, role)
	b.numbersWords = b.numbersWords || strings.HasPrefix(e.LabelWords, "(")
	return e, ok
}

// finish does what needs the whole graph. A bare constant that is a variable, defined before or after it, becomes an edge to its concept.
func (b *builder) finish() {
	for i := range b.graph.Concepts {
		c := &b.graph.Concepts[i]
		if b.numbersWords && c.Words == "" && isWordNumber(c.Variable) {
			c.Words = c.Variable
		}
		for j := range c.Edges {
			e := &c.Edges[j]
			if e.Kind != graph.ToConstant {
				continue
			}
			if target, ok := b.concepts[e.Text]; ok {
				*e = graph.Edge{Label: e.Label, Inverse: Inverse(e.Label), Target: target, Words: e.Words, LabelWords: e.LabelWords}
			}
		}
	}
}

func edgeToAtom(label, atom, words string) graph.Edge {
	if atom[0] == '"' {
		return graph.Edge{Label: label, Kind: graph.ToName, Text: unquote(atom), Words: words}
	}
	if number, word, ok := strings.Cut(atom, "/"); ok {
		return graph.Edge{Label: label, Kind: graph.ToName, Text: word, Words: number}
	}
	return graph.Edge{Label: label, Kind: graph.ToConstant, Text: atom, Words: words}
}

// CutSense splits want-01 into want and 01. A sense has two or three digits.
func CutSense(name string) (lemma, sense string) {
	i := len(name)
	for i > 0 && isDigit(name[i-1]) {
		i--
	}
	digits := len(name) - i
	if i > 1 && name[i-1] == '-' && (digits == 2 || digits == 3) {
		return name[:i-1], name[i:]
	}
	return name, ""
}

// Inverse returns the role that a label such as ARG0-of turns round, or "". Three of AMR's own roles merely end in -of.
func Inverse(label string) string {
	role, ok := strings.CutSuffix(label, "-of")
	if !ok || role == "consist" || role == "prep-on-behalf" || role == "prep-out" {
		return ""
	}
	return role
}

var unescaper = strings.NewReplacer(`\"`, `"`, `\\`, `\`)

// unquote reads a string as JSON, as the penman library does. In one that is no JSON,
// such as "C:\dos", or that spells a NUL, a backslash escapes only a quote or another backslash.
func unquote(quoted string) string {
	text := quoted[1 : len(quoted)-1]
	if !strings.Contains(text, `\`) {
		return text
	}
	var decoded string
	err := json.Unmarshal([]byte(quoted), &decoded)
	if err != nil || strings.Contains(decoded, "\x00") {
		return unescaper.Replace(text)
	}
	return norm.NFC.String(decoded)
}

// Opens reports whether text starts with a bracket, and a variable and a slash or a pointer. It
// does not take (1 / 2) or (a / b / c) for a graph.
func Opens(text string) bool {
	if text == "" || strings.IndexByte("(#<", text[0]) < 0 {
		return false
	}
	bracket := scan(text, token{})
	if bracket.Type != openToken {
		return false
	}
	variable := scan(text, bracket)
	if variable.Type == pointerToken {
		return true
	}
	slash := scan(text, variable)
	if variable.Type != variableToken || slash.Type != slashToken {
		return false
	}
	concept := scan(text, slash)
	if concept.Type == conceptToken && isDigit(text[variable.Offset]) && isDigit(text[concept.Offset]) {
		return false
	}
	// In an S-expression such as (a/b c), the slash is part of a name.
	after := scan(text, concept).Type
	return after != slashToken && (variable.End() < slash.Offset || after == roleToken || after == closeToken)
}

// Check returns a [*fault.Error] if a graph that parsed is ill-formed. None is, except one
// with no concept: the notation connects every graph, any label is allowed, and so are cycles.
func Check(g *graph.Graph) error {
	if g.IsEmpty() {
		return fault.Errorf(fault.Empty, "the meaning is empty")
	}
	return nil
}
