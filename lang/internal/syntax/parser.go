package syntax

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/graft/graft/lang/fault"
)

// A Parser parses texts by the grammar G, which is compiled on first use. It is safe for concurrent use.
//
// A grammar sees only the types of a text's tokens, which are its skeleton, and captures only their places. The programs
// of a corpus have few skeletons, and participle takes twenty times as long as the scan. So each parse is remembered,
// and serves every text with the same skeleton.
type Parser[G any] struct {
	split   Splitter
	closing string
	grammar func() *participle.Parser[G]

	parses     sync.Map // from a skeleton to its *G
	remembered atomic.Int64
}

// maxRemembered bounds the tokens of the parses that a parser remembers. Past it, they are all forgotten.
const maxRemembered = 1 << 17

// NewParser returns a parser. The closing bracket is for messages.
func NewParser[G any](split Splitter, closing string) *Parser[G] {
	// With no lookahead the first token of a branch commits to it, so an error falls on the token at fault.
	return &Parser[G]{split: split, closing: closing, grammar: sync.OnceValue(func() *participle.Parser[G] {
		return participle.MustBuild[G](participle.Lexer(definition{}), participle.UseLookahead(0))
	})}
}

// Parse returns the parse of a text, which must not be changed, and the tokens that it refers to.
// With an error, which is a [*fault.Error], the parse is of the part before the fault, or nil.
func (p *Parser[G]) Parse(src string) (*G, Tokens, error) {
	tokens, skeleton := make(Tokens, 0, min(len(src)/8+2, 64)), make([]byte, 0, 64)
	for scan := (Scanner{Src: src, Split: p.split}); ; {
		token, err := scan.Next()
		if err != nil {
			return nil, nil, err
		}
		if tokens = append(tokens, token); token.Type == lexer.EOF {
			break
		}
		skeleton = append(skeleton, byte(token.Type))
	}
	if len(skeleton) == 0 {
		return nil, nil, fault.Errorf(fault.Empty, "%v", ErrorAt(src, len(src), "the program is empty"))
	}
	if parsed, ok := p.parses.Load(string(skeleton)); ok {
		return parsed.(*G), tokens, nil
	}
	places, _ := lexer.Upgrade(&replay{tokens: tokens}) // a replay never fails
	parsed, err := p.grammar().ParseFromLexer(places)
	if err != nil {
		return parsed, tokens, p.explain(src, tokens, err)
	}
	if p.remembered.Add(int64(len(skeleton))) > maxRemembered {
		p.parses.Clear()
		p.remembered.Store(int64(len(skeleton)))
	}
	p.parses.Store(string(skeleton), parsed)
	return parsed, tokens, nil
}

// Tokens are those of a text, with one more for its end.
type Tokens []Token

// At returns the token whose place a grammar has captured, or the zero Token if it captured none.
func (t Tokens) At(place *lexer.Token) Token {
	if place.Pos.Column == 0 {
		return Token{}
	}
	return t[place.Pos.Column-1]
}

// A replay gives participle the type of each token, and its place from 1 as a column.
type replay struct {
	tokens Tokens
	given  int
}

func (r *replay) Next() (lexer.Token, error) {
	r.given++
	return lexer.Token{Type: r.tokens[r.given-1].Type, Pos: lexer.Position{Column: r.given}}, nil
}

// definition tells participle the names of the types. It is never asked for a lexer.
type definition struct{ lexer.Definition }

func (definition) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"EOF": lexer.EOF, "Word": Word, "Quoted": Quoted, "Label": Label, "Open": Open, "Close": Close, "Comma": Comma,
		"Infix": Infix, "Star": Star,
	}
}

// ErrorAt returns a syntax error that names the column, in code points from 1.
func ErrorAt(src string, offset int, message string) *fault.Error {
	return fault.Errorf(fault.Syntax, "column %d: %s", utf8.RuneCountInString(src[:offset])+1, message)
}

// explain rewords participle's error, which quotes the grammar.
func (p *Parser[G]) explain(src string, tokens Tokens, err error) *fault.Error {
	unexpected, ok := errors.AsType[*participle.UnexpectedTokenError](err)
	if !ok {
		return ErrorAt(src, 0, err.Error())
	}
	token := tokens.At(&unexpected.Unexpected)
	// A token may have a functor's arguments in it too.
	if i := strings.IndexByte(token.Value, '('); i > 0 && token.Type == Word {
		token.Value = token.Value[:i]
	}
	message := fmt.Sprintf("unexpected %.40q", strings.TrimSpace(token.Value))
	switch before := strings.TrimSpace(src[:token.Offset]); {
	case token.Type == lexer.EOF:
		message = fmt.Sprintf("the program ends before its last %q", p.closing)
	case token.Type == Close && strings.HasSuffix(before, ",") && token.Value == ")",
		token.Type == Comma && (strings.HasSuffix(before, ",") || strings.HasSuffix(before, "(")):
		message = fmt.Sprintf("an argument is missing before %q", token.Value)
	}
	return ErrorAt(src, token.Offset, message)
}
