package syntax

import (
	"cmp"
	"errors"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// A Token is a piece of a text, which starts at the byte Offset.
type Token struct {
	Type lexer.TokenType
	// inner is the number of the clause that the token begins, if it begins one.
	inner  int32
	Value  string
	Offset int
}

// End returns the offset after a token whose Value is its text as written.
func (t Token) End() int { return t.Offset + len(t.Value) }

// A type of token is a number from 1 to 14, to which any of these flags may be added.
const (
	// Opens marks an opening bracket. It begins a clause, which lasts through the matching token that Closes.
	Opens lexer.TokenType = 1 << (4 + iota)
	Closes
	// Leads marks a token that begins a clause with no brackets, which lasts up to the next such token.
	Leads
	// Spelled marks a token whose Value the grammar sees, so that it can ask for 'select':Keyword.
	Spelled
)

// Nested is the type of the one token that stands for a clause within the clause around it.
const Nested lexer.TokenType = 15

// Types gives the names by which a grammar calls the types of token.
type Types map[string]lexer.TokenType

// A Place is what a grammar captures. [Clause.At] and [Clause.Inside] say what stands there in a given text.
type Place = lexer.Token

// A Grammar parses tokens by the participle grammar G, which is compiled on first use. It is safe for concurrent use.
//
// Participle takes twenty times as long as a scanner, so each parse is remembered. A grammar sees only the
// types of the tokens, which are their skeleton, and captures only their places. One parse therefore serves
// all texts with the same skeleton: that of f(a) serves g(b).
//
// Long texts seldom share a skeleton, but their parts do. So a notation may divide a text into clauses, by
// the flags of its types. G then has one alternative for a whole text, and others for the clauses in it.
type Grammar[G any] struct {
	parser func() *participle.Parser[G]

	parses     sync.Map // from a skeleton to its *G
	remembered atomic.Int64
}

// maxRemembered bounds the tokens of the parses that a grammar remembers. Past it, they are all forgotten.
const maxRemembered = 1 << 17

// NewGrammar returns the grammar that the tags of G describe.
func NewGrammar[G any](types Types) *Grammar[G] {
	// With no lookahead the first token of a branch commits to it, so an error falls on the token at fault.
	return &Grammar[G]{parser: sync.OnceValue(func() *participle.Parser[G] {
		return participle.MustBuild[G](participle.Lexer(definition{types: types}), participle.UseLookahead(0))
	})}
}

// A Clause is the parse of a whole text or of one clause in it.
type Clause[G any] struct {
	// Rule is what the grammar matched. Other texts share it, so it must not be changed.
	Rule *G
	// places has the number in the text of the token at each place.
	places []int32
	text   *text[G]
}

// At returns the token at a place, or the first token of the clause that is nested there.
// It returns the zero Token if nothing was captured, or if the place does not come before the text's fault.
func (c Clause[G]) At(place *Place) Token {
	if place.Pos.Column == 0 {
		return Token{}
	}
	n := int(c.places[place.Pos.Column-1])
	if n >= c.text.fault {
		return Token{}
	}
	return c.text.tokens[n]
}

// Inside returns the clause that is nested at a place. Its Rule is nil if there is none.
func (c Clause[G]) Inside(place *Place) Clause[G] { return c.text.clauses[c.At(place).inner] }

// Match parses the tokens of a text. If the grammar refuses them, fault is the number of the first token
// that it cannot accept, or len(tokens) if they end too soon, and the parse is of the part before that.
func (g *Grammar[G]) Match(tokens []Token) (whole Clause[G], fault int, ok bool) {
	t := &text[G]{
		grammar: g, tokens: tokens, fault: len(tokens) + 1,
		clauses: make([]Clause[G], 1, 2+len(tokens)/4),
		places:  make([]int32, 0, len(tokens)+len(tokens)/2),
	}
	whole = t.clause(0)
	return whole, t.fault, t.fault > len(tokens)
}

// A text is a run of tokens, with the parses of its clauses.
type text[G any] struct {
	grammar *Grammar[G]
	tokens  []Token
	next    int // the first token that no clause has taken yet
	fault   int
	clauses []Clause[G] // numbered from 1
	places  []int32     // shared out among the clauses
}

// clause parses the clause that begins with the next token, whose type is head. For the whole text, head is 0.
func (t *text[G]) clause(head lexer.TokenType) Clause[G] {
	places := make([]int32, 0, 32)
	skeleton := make([]byte, 0, 64)
	for t.next < len(t.tokens) {
		token := &t.tokens[t.next]
		isHead := head != 0 && len(places) == 0
		if !isHead && head&token.Type&Leads != 0 {
			break
		}
		places = append(places, int32(t.next))
		if !isHead && token.Type&(Opens|Leads) != 0 {
			inner := t.clause(token.Type)
			token.inner = int32(len(t.clauses))
			t.clauses = append(t.clauses, inner)
			skeleton = append(skeleton, byte(Nested))
			continue
		}
		t.next++
		skeleton = append(skeleton, byte(token.Type))
		if token.Type&Spelled != 0 {
			skeleton = append(skeleton, token.Value...)
			skeleton = append(skeleton, 0)
		}
		if head&Opens != 0 && token.Type&Closes != 0 {
			break
		}
	}
	t.places = append(t.places, places...)
	c := Clause[G]{places: t.places[len(t.places)-len(places):], text: t}
	if known, ok := t.grammar.parses.Load(string(skeleton)); ok {
		c.Rule = known.(*G)
	} else {
		c.Rule = t.parse(c.places, string(skeleton))
	}
	return c
}

// parse runs participle on the clause that has just ended. It remembers the result, or else notes the fault.
func (t *text[G]) parse(places []int32, skeleton string) *G {
	g := t.grammar
	replayed, _ := lexer.Upgrade(&replay{skeleton: skeleton}) // A replay never fails.
	rule, err := g.parser().ParseFromLexer(replayed)
	if err != nil {
		fault := t.next
		refusal, ok := errors.AsType[participle.Error](err)
		if ok && refusal.Position().Column <= len(places) {
			fault = int(places[refusal.Position().Column-1])
		}
		t.fault = min(t.fault, fault)
		return cmp.Or(rule, new(G))
	}
	if g.remembered.Add(int64(len(places))) > maxRemembered {
		g.parses.Clear()
		g.remembered.Store(int64(len(places)))
	}
	g.parses.Store(skeleton, rule)
	return rule
}

// A replay gives participle the tokens of a skeleton. Each has its place, from 1, for its column.
type replay struct {
	skeleton string
	given    int
}

func (r *replay) Next() (lexer.Token, error) {
	r.given++
	token := lexer.EOFToken(lexer.Position{Column: r.given})
	if r.skeleton == "" {
		return token, nil
	}
	token.Type = lexer.TokenType(r.skeleton[0])
	r.skeleton = r.skeleton[1:]
	if token.Type&Spelled != 0 {
		token.Value, r.skeleton, _ = strings.Cut(r.skeleton, "\x00")
	}
	return token, nil
}

// definition tells participle the names of the types. It is never asked for a lexer.
type definition struct {
	lexer.Definition
	types Types
}

func (d definition) Symbols() map[string]lexer.TokenType { return d.types }
