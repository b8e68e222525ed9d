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
	"cmp"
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

	// Annotations are edited by hand, and released ones have misplaced brackets and stray words.
	// So the grammar takes one as a flat run of items, and a fault costs no other triple.
	annotation struct {
		Items []item `parser:"@@*"`
	}
	item struct {
		Kind    syntax.Place `parser:"  @Kind"`
		Open    syntax.Place `parser:"| @Open"`
		From    syntax.Place `parser:"  ( @Symbol"`
		Concept syntax.Place `parser:"    ( Slash @Symbol?"`
		Role    syntax.Place `parser:"    | @Role"`
		To      syntax.Place `parser:"      @Symbol?"`
		Close   syntax.Place `parser:"      @Close? )? )?"`
		Stray   syntax.Place `parser:"| Close | @( Symbol | Role | Range | Slash | Comma | Colon )"`
	}
)

const (
	openToken lexer.TokenType = iota + 1
	closeToken
	slashToken
	commaToken
	colonToken
	roleToken
	kindToken // a role before a bracket, such as :modal
	rangeToken
	symbolToken
)

var (
	tokenTypes = syntax.Types{
		"Open": openToken, "Close": closeToken, "Slash": slashToken, "Comma": commaToken,
		"Colon": colonToken, "Role": roleToken, "Kind": kindToken, "Range": rangeToken, "Symbol": symbolToken,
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
		if strings.HasPrefix(text[syntax.SkipSpace(text, start+len(word)):], "(") {
			kind = kindToken
		}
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
	return parsed, faultAt(text, tokens[at].Offset)
}

func faultAt(text string, offset int) error {
	return fault.Errorf(fault.Syntax, "it goes wrong at %.40q", text[offset:])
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
type Relation struct {
	Kind, From, Label, To string
	start, end            int // of its text
}

// ParseRelations returns all the triples that a document-level annotation has whole, and its first fault.
func ParseRelations(text string) (relations []Relation, err error) {
	c, err := parse(annotationGrammar, text)
	kind := ""
	for _, it := range c.Rule.Items {
		kind = cmp.Or(strings.TrimPrefix(c.At(&it.Kind).Value, ":"), kind)
		open, from, to, end := c.At(&it.Open), c.At(&it.From), c.At(&it.To), c.At(&it.Close)
		if to.Value != "" {
			relations = append(relations, Relation{kind, from.Value, c.At(&it.Role).Value[1:], to.Value, open.Offset, max(to.End(), end.End())})
		}
		stray := c.At(&it.Stray)
		isBroken := from.Value != "" && c.At(&it.Concept).Value == "" && (to.Value == "" || end.Value == "")
		if err == nil && (isBroken || stray.Value != "") {
			err = faultAt(text, max(open.Offset, stray.Offset))
		}
	}
	if err == nil && strings.Count(text, "(") != strings.Count(text, ")") {
		err = fault.Errorf(fault.Syntax, "its brackets do not match")
	}
	return relations, err
}
