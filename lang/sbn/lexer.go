package sbn

import (
	"io"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"
)

const (
	conceptToken lexer.TokenType = iota + 1
	edgeToken                    // a role or operator with its argument
	openingToken                 // a separator with its index

	// The grammar accepts none of the rest.
	labelToken     // a role or operator with no argument
	unclosedToken  // one with a name that never ends
	separatorToken // a separator with no index
	strayToken
)

// definition presents the scanner to participle.
type definition struct{}

func (definition) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"EOF": lexer.EOF, "Concept": conceptToken, "Edge": edgeToken, "Opening": openingToken,
	}
}

func (definition) Lex(_ string, r io.Reader) (lexer.Lexer, error) {
	text, err := io.ReadAll(r)
	return &scanner{text: string(text)}, err
}

// A scanner splits text at white space. An argument can be told only by what
// precedes it (A is a label, but in "EQU A" a constant), so it makes one token
// with its label, as does an index with its separator. Every word gets some
// type, and errors are the grammar's to find.
type scanner struct {
	text   string
	offset int
}

func (s *scanner) Next() (lexer.Token, error) { return s.token(), nil }

func (s *scanner) token() lexer.Token {
	word := s.word()
	start := s.offset - len(word)
	kind := strayToken
	switch {
	case word == "":
		kind = lexer.EOF
	case IsConcept(word):
		kind = conceptToken
	case len(word) >= 4 && all(word, isCapital):
		kind = s.index()
	case isCapital(word[0]) && all(word, continuesLabel):
		kind = s.argument()
	}
	return lexer.Token{Type: kind, Value: s.text[start:s.offset]}
}

// index moves past the index of the separator just read, if it has one.
func (s *scanner) index() lexer.TokenType {
	ahead := *s
	if !isIndex(ahead.word()) {
		return separatorToken
	}
	s.offset = ahead.offset
	return openingToken
}

// argument moves past the argument of the label just read, if it has one.
func (s *scanner) argument() lexer.TokenType {
	ahead := *s
	word := ahead.word()
	if word == "" || IsConcept(word) || IsSeparator(word) {
		return labelToken
	}
	if word[0] == '"' {
		for word = word[1:]; !strings.HasSuffix(word, `"`); {
			if word = ahead.word(); word == "" || IsConcept(word) {
				return unclosedToken
			}
		}
	}
	s.offset = ahead.offset
	return edgeToken
}

// cut splits an edge or an opening after its first word.
func cut(token string) (label, argument string) {
	s := scanner{text: token}
	label = s.word()
	for s.offset < len(token) && isSpace(token[s.offset]) {
		s.offset++
	}
	return label, token[s.offset:]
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

// CutComment splits a line of the multi-line layout at the first lone % outside a name.
func CutComment(line string) (code, comment string, found bool) {
	s := scanner{text: line}
	for t := s.token(); !t.EOF(); t = s.token() {
		if _, argument := cut(t.Value); t.Value == "%" || argument == "%" {
			return line[:s.offset-1], line[s.offset:], true
		}
	}
	return line, "", false
}

// IsConcept reports whether word is a concept: it matches .+\.[nvarx]\.[0-9]+
func IsConcept(word string) bool {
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
