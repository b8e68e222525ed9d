package sql

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/lang/internal/syntax"
)

// A scanner finds the keywords among the words, and the subqueries among the brackets. It also puts unwritten brackets
// around each selected item and each condition. Whole queries seldom share a skeleton, but these parts of them do.
type scanner struct {
	syntax.Scanner
	tokens []syntax.Token
	levels []level // the whole text, and each bracket that is open
	cases  int     // the number of CASEs that wait for their END
}

type level struct {
	bracket   int             // its place among the tokens
	selecting bool            // a comma here is followed by an item
	expected  lexer.TokenType // opens the part that starts with the next token, or is 0
	inPart    bool
}

func scan(src string) ([]syntax.Token, error) {
	s := scanner{
		Scanner: syntax.Scanner{Src: src, Split: split},
		tokens:  make([]syntax.Token, 0, min(len(src)/3+4, 256)),
		levels:  make([]level, 1, 4),
	}
	var previous syntax.Token
	for {
		token, err := s.Next()
		switch {
		case err != nil:
			return nil, err
		case token.Type == comment:
			continue
		case token.Type == infix:
			token.Value = strings.Replace(token.Value, " ", "", 1)
		case previous.Value == "from" && wikiTable().MatchString(src[token.Offset:]):
			token.Type, token.Value = syntax.Word, wikiTable().FindString(src[token.Offset:])
			s.Offset = token.End()
		case token.Type == syntax.Word && previous.Value != ".":
			s.readKeyword(&token)
			if token.Type == syntax.Word && endsOperand(previous) && isNoAlias(token.Value) {
				token.Type = stray
			}
		}
		s.divide(token)
		if token.Type == lexer.EOF {
			return s.tokens, nil
		}
		s.add(token, previous)
		previous = token
	}
}

// isNoAlias reports whether a word begins a clause, a join or a test. Were it taken for
// an alias, a query that is cut short after ORDER would be whole, and an ANTI JOIN would be a JOIN.
func isNoAlias(word string) bool {
	switch strings.ToLower(word) {
	case "order", "group", "left", "right", "full", "inner", "outer", "cross", "natural",
		"semi", "anti", "asof", "lateral", "using", "isnull", "notnull":
		return true
	}
	return false
}

func endsOperand(token syntax.Token) bool {
	return token.Type == syntax.Word || token.Type == literal || token.Value == ")"
}

// wikiTable matches WikiSQL's names of tables, which have hyphens and no quotes.
var wikiTable = pattern.Lazy(`^(table_)?\d-\d+-\d+\b`)

// divide adds any unwritten bracket that comes before a token.
func (s *scanner) divide(token syntax.Token) {
	l := &s.levels[len(s.levels)-1]
	ends := token.Type == lexer.EOF || token.Type == syntax.Close || token.Type == join || token.Type == setOp
	var next lexer.TokenType
	if token.Type == spelled {
		switch token.Value {
		case "select":
			ends, next = true, openItem
		case "distinct":
			ends, next = true, l.expected
		case ",":
			ends = true
			if l.selecting {
				next = openItem
			}
		case "where", "having", "on":
			ends, next = true, openCondition
		case "from", "group_by", "order_by", "limit", "offset", ";":
			ends = true
		}
	}
	switch {
	case ends:
		if l.inPart {
			s.tokens = append(s.tokens, syntax.Token{Type: closePart, Offset: token.Offset})
		}
		*l = level{bracket: l.bracket, selecting: next == openItem, expected: next}
	case l.expected != 0:
		s.tokens = append(s.tokens, syntax.Token{Type: l.expected, Offset: token.Offset})
		l.expected, l.inPart = 0, true
	}
}

func (s *scanner) add(token, previous syntax.Token) {
	last := len(s.levels) - 1
	switch {
	case token.Type == syntax.Open:
		s.levels = append(s.levels, level{bracket: len(s.tokens)})
	case token.Type == syntax.Close && last > 0:
		if s.tokens[s.levels[last].bracket].Type == syntax.OpenList {
			token.Type = syntax.CloseList
		}
		s.levels = s.levels[:last]
	case previous.Type == syntax.Open && token.Type == spelled && (token.Value == "select" || strings.HasPrefix(token.Value, "with")):
		s.tokens[s.levels[last].bracket].Type = syntax.OpenList
	}
	s.tokens = append(s.tokens, token)
}

// readKeyword makes a keyword of a word that begins one, and moves past the rest of the phrase.
func (s *scanner) readKeyword(token *syntax.Token) {
	// Setting the bit of a space puts a letter in lower case, and spares a new string for each word. No keyword is longer than this.
	lower := make([]byte, 0, 16)
	for i := range min(len(token.Value), cap(lower)) {
		lower = append(lower, token.Value[i]|' ')
	}
	for _, k := range keywords[string(lower)] {
		after, ok := k.cutRest(s.Src[s.Offset:])
		if !ok || k.functor == "end" && s.cases == 0 {
			continue
		}
		token.Type, token.Value = k.kind, k.functor
		s.Offset = len(s.Src) - len(after)
		switch k.functor { // A CASE nests as a bracket does.
		case "case":
			s.cases++
			s.Depth++
		case "end":
			s.cases--
			s.Depth--
		}
		return
	}
}

// cutRest reports whether text goes on as the keyword does after its first word, and returns what is left.
func (k keyword) cutRest(text string) (after string, ok bool) {
	after = syntax.TrimSpace(text)
	for _, word := range k.rest {
		if wordLength(after) != len(word) || !strings.EqualFold(after[:len(word)], word) {
			return "", false
		}
		after = syntax.TrimSpace(after[len(word):])
	}
	return after, k.before == "" || after != "" && strings.IndexByte(k.before, after[0]) >= 0
}
