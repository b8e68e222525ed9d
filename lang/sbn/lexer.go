package sbn

import (
	"io"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"
)

const (
	conceptToken lexer.TokenType = iota + 1
	separatorToken
	labelToken
	argumentToken // an index, a name or a constant, after a label
	indexToken    // an index after a separator
	unclosedToken // the first word of a name that never ends
	strayToken
)

// definition presents the scanner to participle.
type definition struct{}

func (definition) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"EOF":       lexer.EOF,
		"Concept":   conceptToken,
		"Separator": separatorToken,
		"Label":     labelToken,
		"Argument":  argumentToken,
		"Index":     indexToken,
	}
}

func (definition) Lex(_ string, r io.Reader) (lexer.Lexer, error) {
	text, err := io.ReadAll(r)
	return &scanner{text: string(text)}, err
}

// A scanner splits text at white space, except within names. A word's type
// depends on the token before it: A is a label, but in "EQU A" it is a constant.
// Every word gets some type, so that all errors are the grammar's to find.
type scanner struct {
	text     string
	offset   int
	previous lexer.TokenType
}

func (s *scanner) Next() (lexer.Token, error) { return s.token(), nil }

func (s *scanner) token() lexer.Token {
	word := s.word()
	start := s.offset - len(word)
	kind := strayToken
	switch {
	case word == "":
		kind = lexer.EOF
	case isConcept(word):
		kind = conceptToken
	case s.previous == labelToken && word[0] == '"':
		kind = unclosedToken
		if s.closeName(word) {
			kind, word = argumentToken, s.text[start:s.offset]
		}
	case s.previous == labelToken && !IsSeparator(word):
		kind = argumentToken
	case s.previous == separatorToken && isIndex(word):
		kind = indexToken
	case len(word) >= 4 && all(word, isCapital):
		kind = separatorToken
	case isCapital(word[0]) && all(word, continuesLabel):
		kind = labelToken
	}
	s.previous = kind
	return lexer.Token{Type: kind, Value: word, Pos: lexer.Position{Offset: start}}
}

// word returns the next run of bytes that are not white space, or "" at the end.
func (s *scanner) word() string {
	text, start := s.text, s.offset
	for start < len(text) && isSpace(text[start]) {
		start++
	}
	end := start
	for end < len(text) && !isSpace(text[end]) {
		end++
	}
	s.offset = end
	return text[start:end]
}

// closeName moves to the end of the name that opens with the word just read.
// If a concept or the end of the text comes first, it stays put and reports false.
func (s *scanner) closeName(opening string) bool {
	ahead := *s
	for word := opening[1:]; !strings.HasSuffix(word, `"`); {
		if word = ahead.word(); word == "" || isConcept(word) {
			return false
		}
	}
	*s = ahead
	return true
}

// CutComment splits a line of the multi-line layout at the first lone % outside a name.
func CutComment(line string) (code, comment string, found bool) {
	s := scanner{text: line}
	for t := s.token(); !t.EOF(); t = s.token() {
		if t.Value == "%" {
			return line[:t.Pos.Offset], line[s.offset:], true
		}
	}
	return line, "", false
}

// isConcept matches .+\.[nvarx]\.[0-9]+
func isConcept(word string) bool {
	i := len(word)
	for i > 0 && isDigit(word[i-1]) {
		i--
	}
	return i < len(word) && i > len(".n.") &&
		word[i-1] == '.' && word[i-3] == '.' && strings.IndexByte("nvarx", word[i-2]) >= 0
}

// isIndex matches [-+<>][0-9]+
func isIndex(word string) bool {
	return len(word) > 1 && (word[0] == '-' || word[0] == '+' || word[0] == '<' || word[0] == '>') &&
		all(word[1:], isDigit)
}

func all(word string, holds func(byte) bool) bool {
	for i := range len(word) {
		if !holds(word[i]) {
			return false
		}
	}
	return true
}

func isSpace(c byte) bool   { return c <= ' ' && (c == ' ' || c == '\t' || c == '\n' || c == '\r') }
func isDigit(c byte) bool   { return '0' <= c && c <= '9' }
func isCapital(c byte) bool { return 'A' <= c && c <= 'Z' }

func continuesLabel(c byte) bool {
	return 'a' <= c && c <= 'z' || isCapital(c) || isDigit(c) || c == '-'
}
