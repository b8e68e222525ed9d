// Package umr reads the two blocks that Uniform Meaning Representation adds to a sentence's
// PENMAN graph. One aligns the graph's variables to words, which are counted from 1:
//
//	s2w: 7-7  s2g: 2-2, 5-5  s2n: 0-0
//
// The other is the document-level annotation, whose triples may name the variables of other sentences:
//
//	(s2s0 / sentence :modal ((author :full-negative s2w)) :coref ((s1p :same-entity s2p)))
package umr

import (
	"strconv"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/graft/graft/lang/fault"
	"github.com/graft/graft/lang/internal/syntax"
)

// The grammars.
type (
	alignment struct {
		Entries []entry `parser:"@@*"`
	}
	entry struct {
		Variable syntax.Place `parser:"@Symbol Colon"`
		Ranges   []wordRange  `parser:"( @@ Comma? )*"`
	}
	wordRange struct {
		Range syntax.Place `parser:"@Range"`
	}

	annotation struct {
		Variable syntax.Place `parser:"Open @Symbol Slash"`
		Concept  syntax.Place `parser:"@Symbol"`
		Groups   []group      `parser:"@@* Close"`
	}
	group struct {
		Role    syntax.Place `parser:"@Role"`
		Triples []triple     `parser:"Open @@* Close"`
	}
	triple struct {
		From syntax.Place `parser:"Open @Symbol"`
		Role syntax.Place `parser:"@Role"`
		To   syntax.Place `parser:"@Symbol Close"`
	}
)

const (
	openToken lexer.TokenType = iota + 1
	closeToken
	slashToken
	commaToken
	colonToken
	roleToken
	rangeToken
	symbolToken
)

var (
	tokenTypes = syntax.Types{
		"Open": openToken, "Close": closeToken, "Slash": slashToken, "Comma": commaToken,
		"Colon": colonToken, "Role": roleToken, "Range": rangeToken, "Symbol": symbolToken,
	}
	alignmentGrammar  = syntax.NewGrammar[alignment](tokenTypes)
	annotationGrammar = syntax.NewGrammar[annotation](tokenTypes)
)

// marks has the characters that are tokens by themselves, in the order of their types.
const marks = "()/,:"

func scan(text string, previous syntax.Token) syntax.Token {
	start := syntax.SkipSpace(text, previous.End())
	if start == len(text) {
		return syntax.Token{}
	}
	word := text[start:]
	if end := strings.IndexAny(word[1:], marks+" \t\r\n"); end >= 0 {
		word = word[:1+end]
	}
	mark := strings.IndexByte(marks, word[0])
	kind := symbolToken
	switch {
	case word[0] == ':' && len(word) > 1 && !isRange(word[1:]):
		kind = roleToken
	case mark >= 0:
		kind, word = openToken+lexer.TokenType(mark), word[:1]
	case isRange(word):
		kind = rangeToken
	}
	return syntax.Token{Type: kind, Value: word, Offset: start}
}

// isRange reports whether a word is like 2-3, or like -1--1 and undefined, which older files have for 0-0.
func isRange(word string) bool {
	return strings.Trim(word, "-0123456789") == "" || word == "undefined"
}

// parse returns as much of a block as the grammar accepts. Its Rule is never nil.
func parse[G any](grammar *syntax.Grammar[G], text string) (syntax.Clause[G], error) {
	if text == "" {
		return syntax.Clause[G]{Rule: new(G)}, nil
	}
	tokens, err := syntax.ScanGraph(text, scan)
	parsed, at, ok := grammar.Match(tokens)
	switch {
	case ok || err != nil:
		return parsed, err
	case at >= len(tokens):
		return parsed, fault.Errorf(fault.Syntax, "it ends too soon")
	}
	return parsed, fault.Errorf(fault.Syntax, "it goes wrong at %.40q", text[tokens[at].Offset:])
}

// A Link ties a variable to the words First to Last, which are counted from 0.
type Link struct {
	Variable    string
	First, Last int
}

// ParseAlignment returns a link for each range that has words. With an error, it returns those before the fault.
func ParseAlignment(text string) (links []Link, err error) {
	c, err := parse(alignmentGrammar, text)
	for _, e := range c.Rule.Entries {
		for _, r := range e.Ranges {
			if first, last, ok := parseRange(c.At(&r.Range).Value); ok {
				links = append(links, Link{c.At(&e.Variable).Value, first, last})
			}
		}
	}
	return links, err
}

// parseRange returns the first and last word of a range, counted from 0, if it has any.
func parseRange(text string) (first, last int, hasWords bool) {
	from, to, _ := strings.Cut(text, "-")
	first, _ = strconv.Atoi(from) // What is no number stands for no word, as 0 does.
	last, _ = strconv.Atoi(to)
	return first - 1, max(first, last) - 1, first > 0
}

// A Relation is a triple of the document-level annotation. Its Kind is temporal, modal or coref.
// From and To are variables, or constants such as author.
type Relation struct{ Kind, From, Label, To string }

// ParseRelations returns the triples of a document-level annotation. With an error, it returns those before the fault.
func ParseRelations(text string) (relations []Relation, err error) {
	c, err := parse(annotationGrammar, text)
	for _, g := range c.Rule.Groups {
		for _, t := range g.Triples {
			if to := c.At(&t.To).Value; to != "" {
				relations = append(relations, Relation{c.At(&g.Role).Value[1:], c.At(&t.From).Value, c.At(&t.Role).Value[1:], to})
			}
		}
	}
	return relations, err
}
