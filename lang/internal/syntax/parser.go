package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/graft/graft/lang/fault"
)

// A Parser joins the scanner of a tree notation to its grammar G. It is safe for concurrent use.
type Parser[G any] struct {
	split   Splitter
	closing string
	grammar *Grammar[G]
}

// NewParser returns a parser. The closing bracket is for messages.
func NewParser[G any](split Splitter, closing string) *Parser[G] {
	return &Parser[G]{split, closing, NewGrammar[G](treeTypes)}
}

// Parse returns the parse of a text. With an error, which is a [*fault.Error], the
// parse is of the part before the fault. Its Rule is nil if the text is empty or cannot be scanned.
func (p *Parser[G]) Parse(src string) (Clause[G], error) {
	tokens := make([]Token, 0, min(len(src)/4+2, 256))
	scan := Scanner{Src: src, Split: p.split}
	for {
		token, err := scan.Next()
		if err != nil {
			return Clause[G]{}, err
		}
		if token.Value == "" {
			break
		}
		tokens = append(tokens, token)
	}
	if len(tokens) == 0 {
		return Clause[G]{}, fault.Errorf(fault.Empty, "%v", ErrorAt(src, len(src), "the program is empty"))
	}
	parsed, at, ok := p.grammar.Match(tokens)
	switch {
	case ok:
		return parsed, nil
	case at == len(tokens):
		return parsed, ErrorAt(src, len(src), fmt.Sprintf("the program ends before its last %q", p.closing))
	}
	return parsed, Unexpected(src, tokens[at])
}

// ErrorAt returns a syntax error that names the column, in code points from 1.
func ErrorAt(src string, offset int, message string) *fault.Error {
	return fault.Errorf(fault.Syntax, "column %d: %s", utf8.RuneCountInString(src[:offset])+1, message)
}

// Unexpected returns the error for a token that is out of place.
func Unexpected(src string, token Token) *fault.Error {
	before := strings.TrimSpace(src[:token.Offset])
	followsComma := strings.HasSuffix(before, ",")
	if token.Type == Close && followsComma || token.Type == Comma && (followsComma || strings.HasSuffix(before, "(")) {
		return ErrorAt(src, token.Offset, fmt.Sprintf("an argument is missing before %q", token.Value))
	}
	return ErrorAt(src, token.Offset, fmt.Sprintf("unexpected %.40q", strings.TrimSpace(token.Value)))
}
