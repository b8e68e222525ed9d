// Package syntax has what the parsers share: the link between a scanner and participle
// with its cache of parses, the limits on nesting and size, and the wording of errors in trees.
package syntax

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/graft/graft/lang/tree"
)

// The types of token in tree notations. A token's value is its text as written.
const (
	Word   lexer.TokenType = iota + 1 // a name without quotes
	Quoted                            // a name with its quotes
	Label                             // a role, or an operator before its operand
	Open                              // an opening bracket
	Close                             // a closing bracket
	Comma
	Infix // an operator between its operands
	Star

	// OpenList and CloseList are brackets around a clause, which is parsed apart from the text around it.
	OpenList  = Open | Opens
	CloseList = Close | Closes
)

var treeTypes = Types{
	"Word": Word, "Quoted": Quoted, "Label": Label, "Open": Open, "Close": Close, "Comma": Comma, "Infix": Infix, "Star": Star,
	"OpenList": OpenList, "CloseList": CloseList, "List": Nested,
}

// Marks gives the type of each mark that is a token by itself, in the notations that have it.
var Marks = [utf8.RuneSelf]lexer.TokenType{'(': Open, ')': Close, ',': Comma, ';': Infix, '*': Star}

// A Splitter returns the type and the length of the token at the start of rest, which
// is not empty and starts with no white space. A length below 0 means an unclosed quote.
type Splitter func(rest string) (kind lexer.TokenType, length int)

// A Scanner yields the tokens of one program. It stops at the limits, because
// participle recurses without any.
type Scanner struct {
	Src   string
	Split Splitter
	// Offset is where the last token ended, and Depth counts the brackets that are open there.
	Offset, Depth int
	nodes         int
	// labels counts the latest tokens that are all of that type. They nest without brackets.
	labels int
}

// Next returns the next token, whose type is [lexer.EOF] at the end.
func (s *Scanner) Next() (Token, error) {
	rest := TrimSpace(s.Src[s.Offset:])
	s.Offset = len(s.Src) - len(rest)
	token := Token{Type: lexer.EOF, Offset: s.Offset}
	if rest == "" {
		return token, nil
	}
	kind, length := s.Split(rest)
	switch kind {
	case Open, OpenList:
		s.Depth++
	case Close, CloseList:
		s.Depth = max(s.Depth-1, 0)
	case Word, Quoted, Label:
		s.nodes++
	}
	s.labels++
	if kind != Label {
		s.labels = 0
	}
	if length < 0 {
		return token, ErrorAt(s.Src, s.Offset, "this quote is never closed")
	}
	depth := max(s.Depth, s.labels)
	if depth > tree.MaxDepth || s.nodes > tree.MaxNodes {
		return token, checkLimits(s.Src, s.Offset, depth, s.nodes)
	}
	token.Type = kind
	token.Value = rest[:length]
	s.Offset += length
	return token, nil
}

// TrimSpace returns s without its leading white space.
func TrimSpace(s string) string {
	s = strings.TrimPrefix(s, " ")
	if s != "" && ' ' < s[0] && s[0] < utf8.RuneSelf {
		return s
	}
	return strings.TrimLeftFunc(s, unicode.IsSpace)
}

// A Delimiters says which ASCII characters end a word, besides white space.
type Delimiters [utf8.RuneSelf]bool

// NewDelimiters returns the set of white space and some ASCII marks.
func NewDelimiters(marks string) *Delimiters {
	var d Delimiters
	for _, c := range marks + " \t\n\v\f\r" {
		d[c] = true
	}
	return &d
}

// WordLength returns the length of the word that s starts with, which may be 0.
func (d *Delimiters) WordLength(s string) int {
	for i, r := range s {
		if r < utf8.RuneSelf && d[r] || r >= utf8.RuneSelf && unicode.IsSpace(r) {
			return i
		}
	}
	return len(s)
}

func checkLimits(src string, offset, depth, nodes int) error {
	switch {
	case depth > tree.MaxDepth:
		return ErrorAt(src, offset, fmt.Sprintf("nested more than %d deep", tree.MaxDepth))
	case nodes > tree.MaxNodes:
		return ErrorAt(src, offset, fmt.Sprintf("more than %d subterms", tree.MaxNodes))
	}
	return nil
}

// Limit returns a parser's result, unless the term is past the limits. A scanner
// cannot always tell, because some terms have neither a bracket nor a token of their own.
func Limit(src string, t *tree.Term, err error) (*tree.Term, error) {
	if t != nil && len(src) > tree.MaxDepth {
		depth, nodes := measure(t)
		if err := checkLimits(src, 0, depth, nodes); err != nil {
			return nil, err
		}
	}
	return t, err
}

func measure(t *tree.Term) (depth, nodes int) {
	for _, arg := range t.Args {
		d, n := measure(arg)
		depth = max(depth, d+1)
		nodes += n
	}
	return depth, nodes + 1
}

// StringLength returns the length of the string in double quotes that s starts with, or -1 if it is never closed.
func StringLength(s string) int {
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return -1
}
