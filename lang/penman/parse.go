// Package penman reads and writes PENMAN, the notation of Abstract Meaning Representation:
//
//	(w / want-01~e.2 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b) :polarity -)
package penman

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/alecthomas/participle/v2"
	"golang.org/x/text/unicode/norm"

	"github.com/graft/graft/lang/fault"
	"github.com/graft/graft/lang/graph"
)

// The limits on one graph.
const (
	maxLength = 1 << 18 // in bytes
	maxDepth  = 1000
)

// node and edge are the grammar.
type (
	node struct {
		Edges []edge `parser:"Open ( Variable Slash | Pointer ) Concept @@* Close"`
	}
	edge struct {
		Node *node `parser:"Role ( Atom | @@ )"`
	}
)

var parser = sync.OnceValue(func() *participle.Parser[node] {
	return participle.MustBuild[node](participle.Lexer(definition{}), participle.UseLookahead(0))
})

// acceptedPairs has a bit for each two kinds of token that were adjacent in a text
// that the grammar accepted. In this grammar, what may follow a token depends only on its
// kind and on whether a bracket is still open. So a text that is one bracket, and has
// only such pairs, would be accepted too, and is spared a parse that costs twenty times its scan.
var acceptedPairs atomic.Uint64

// An outline is what the scan of a text finds besides its tokens.
type outline struct {
	pairs        uint64
	oneBracket   bool // the first bracket closes at the end, and every kind of token has its bits in pairs
	nodes, edges int
	tooDeep      bool
}

// scanAll appends the tokens of text, the end included.
func scanAll(tokens []token, text string) ([]token, outline) {
	o, depth := outline{oneBracket: true}, 0
	for t := (token{}); ; {
		previous := t.kind
		t = scan(text, t)
		tokens = append(tokens, t)
		o.pairs |= 1 << (previous%8*8 + t.kind%8)
		if t.kind > closeToken || previous != endToken && (depth == 0) != (t.kind == endToken) {
			o.oneBracket = false
		}
		switch t.kind {
		case endToken:
			return tokens, o
		case openToken:
			depth++
			o.nodes++
			o.tooDeep = o.tooDeep || depth > maxDepth
		case closeToken:
			depth--
		case roleToken:
			o.edges++
		}
	}
}

// Parse reads one graph, and passes over comments. Its root is concept 0.
//
// The graph is never nil. With an error, whose reason is [fault.Empty] or
// [fault.Syntax], it holds what came before the fault.
func Parse(text string) (*graph.Graph, error) {
	if len(text) > maxLength {
		return new(graph.Graph), fault.Errorf(fault.Syntax, "the meaning has %d bytes, and the limit is %d", len(text), maxLength)
	}
	tokens, o := scanAll(make([]token, 0, 256), text)
	switch {
	case len(tokens) == 1:
		return new(graph.Graph), fault.Errorf(fault.Empty, "the meaning is empty")
	case o.tooDeep:
		return new(graph.Graph), fault.Errorf(fault.Syntax, "the graph is nested more than %d deep", maxDepth)
	case !o.oneBracket || o.pairs&^acceptedPairs.Load() != 0:
		if offset, ok := accepts(text); !ok {
			at := slices.IndexFunc(tokens, func(t token) bool { return int(t.start) >= offset })
			g, _ := build(text, tokens[:at], o) // The syntax error is the one to report.
			return g, syntaxError(text, tokens[:at], tokens[at])
		}
		if o.oneBracket {
			acceptedPairs.Or(o.pairs)
		}
	}
	return build(text, tokens, o)
}

// accepts runs the grammar. If it refuses text, offset is that of the token at fault.
func accepts(text string) (offset int, ok bool) {
	_, err := parser().ParseString("", text)
	if refusal, ok := err.(participle.Error); ok { //nolint:errorlint // Participle does not wrap its errors.
		offset = refusal.Position().Offset
	}
	return offset, err == nil
}

// syntaxError says why the grammar stopped at a token.
func syntaxError(text string, before []token, at token) error {
	found := "the end"
	if at.kind != endToken {
		found = shorten(at.in(text))
	}
	if at.kind == unclosedToken {
		return fault.Errorf(fault.Syntax, "the string %s is not closed", found)
	} else if len(before) == 0 {
		return fault.Errorf(fault.Syntax, "a graph starts with (, not with %s", found)
	}
	depth := 0
	for _, t := range before {
		switch t.kind {
		case openToken:
			depth++
		case closeToken:
			depth--
		}
	}
	last := before[len(before)-1]
	expected := "a role or )"
	switch {
	case depth == 0:
		return fault.Errorf(fault.Syntax, "%s comes after the graph's last bracket", found)
	case last.kind == openToken:
		expected = "a variable"
	case last.kind == variableToken:
		expected = "/ and a concept"
	case last.kind == slashToken, last.kind == pointerToken:
		expected = "a concept"
	case last.kind == roleToken:
		expected = "a value"
	case at.kind == endToken:
		return fault.Errorf(fault.Syntax, "the graph lacks %d of its closing brackets", depth)
	}
	return fault.Errorf(fault.Syntax, "expected %s after %s, but found %s", expected, shorten(last.in(text)), found)
}

func shorten(s string) string {
	const longest = 40
	if len(s) > longest {
		return strings.ToValidUTF8(s[:longest], "") + "…"
	}
	return s
}

// build makes the graph of tokens that the grammar accepted. They may stop short.
func build(text string, tokens []token, o outline) (*graph.Graph, error) {
	var (
		g     = &graph.Graph{Concepts: make([]graph.Concept, 0, o.nodes), Rooted: true}
		edges = make([]graph.Edge, o.edges)
		open  = make([]int, 0, 32)
		names variables
		err   error
	)
	// Each concept gets its share of one array of edges, so they are counted first.
	degrees := make([]int, 0, 128)
	for _, t := range tokens {
		switch t.kind {
		case conceptToken:
			open, degrees = append(open, len(degrees)), append(degrees, 0)
		case roleToken:
			degrees[open[len(open)-1]]++
		case closeToken:
			open = open[:len(open)-1]
		}
	}
	open = open[:0]
	var (
		variable, label, labelWords string
		numbersWords                bool // the graph is Chinese AMR
	)
	add := func(e graph.Edge) {
		c := &g.Concepts[open[len(open)-1]]
		e.LabelWords = labelWords
		c.Edges = append(c.Edges, e)
	}
	for _, t := range tokens {
		switch word := t.in(text); t.kind {
		case variableToken, pointerToken:
			variable = standard(word)
		case roleToken:
			label, labelWords = word[1:], t.alignment(text)
			numbersWords = numbersWords || strings.HasPrefix(labelWords, "(")
		case conceptToken:
			n := len(g.Concepts)
			if _, defined := names.find(g, variable); defined && err == nil {
				err = fault.Errorf(fault.Syntax, "the variable %s is defined twice", shorten(variable))
			}
			if n > 0 {
				add(graph.Edge{Label: label, Inverse: inverse(label), Target: n, Nested: true})
			}
			lemma, sense := cutSense(word)
			g.Concepts = append(g.Concepts, graph.Concept{Lemma: lemma, Sense: sense, Variable: variable, Words: t.alignment(text), Edges: edges[:0:degrees[n]]})
			open, edges = append(open, n), edges[degrees[n]:]
		case atomToken:
			add(edgeToAtom(label, standard(word), t.alignment(text)))
		case closeToken:
			open = open[:len(open)-1]
		}
	}
	names.resolve(g)
	for i := 0; numbersWords && i < len(g.Concepts); i++ {
		if c := &g.Concepts[i]; c.Words == "" && isWordNumber(c.Variable) {
			c.Words = c.Variable
		}
	}
	return g, err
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

// variables finds concepts by their variables. It searches a small graph, and indexes a large one.
type variables struct {
	index   map[string]int
	indexed int
}

func (v *variables) find(g *graph.Graph, name string) (concept int, ok bool) {
	const small = 64
	if len(g.Concepts) <= small {
		for i := range g.Concepts {
			if other := g.Concepts[i].Variable; len(other) == len(name) && other[0] == name[0] && other[len(other)-1] == name[len(name)-1] && other == name {
				return i, true
			}
		}
		return 0, false
	}
	if v.index == nil {
		v.index = map[string]int{}
	}
	for ; v.indexed < len(g.Concepts); v.indexed++ {
		v.index[g.Concepts[v.indexed].Variable] = v.indexed
	}
	concept, ok = v.index[name]
	return concept, ok
}

// resolve turns each bare constant that is a variable, defined before or after it, into an edge to its concept.
func (v *variables) resolve(g *graph.Graph) {
	for i := range g.Concepts {
		for j := range g.Concepts[i].Edges {
			if e := &g.Concepts[i].Edges[j]; e.Kind == graph.ToConstant {
				if target, ok := v.find(g, e.Text); ok {
					e.Kind, e.Target, e.Text, e.Inverse = graph.ToConcept, target, "", inverse(e.Label)
				}
			}
		}
	}
}

// cutSense splits want-01 into want and 01. A sense has two or three digits.
func cutSense(name string) (lemma, sense string) {
	i := len(name)
	for i > 0 && isDigit(name[i-1]) {
		i--
	}
	if digits := len(name) - i; i > 1 && name[i-1] == '-' && (digits == 2 || digits == 3) {
		return name[:i-1], name[i:]
	}
	return name, ""
}

// inverse returns the role that a label such as ARG0-of turns round, or "". Three of AMR's own roles merely end in -of.
func inverse(label string) string {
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
	if err := json.Unmarshal([]byte(quoted), &decoded); err != nil || strings.Contains(decoded, "\x00") {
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
	if bracket.kind != openToken {
		return false
	}
	variable := scan(text, bracket)
	if variable.kind == pointerToken {
		return true
	}
	slash := scan(text, variable)
	if variable.kind != variableToken || slash.kind != slashToken {
		return false
	}
	concept := scan(text, slash)
	if concept.kind == conceptToken && isDigit(text[variable.start]) && isDigit(text[concept.start]) {
		return false
	}
	// In an S-expression such as (a/b c), the slash is part of a name.
	after := scan(text, concept).kind
	return after != slashToken && (variable.end < slash.start || after == roleToken || after == closeToken)
}

// Check returns a [*fault.Error] if a graph that parsed is ill-formed. None is, except one
// with no concept: the notation connects every graph, any label is allowed, and so are cycles.
func Check(g *graph.Graph) error {
	if g.IsEmpty() {
		return fault.Errorf(fault.Empty, "the meaning is empty")
	}
	return nil
}
