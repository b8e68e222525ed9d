package penman

import (
	"io"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"
)

// A kind is the type of a token.
type kind uint8

const (
	endToken kind = iota
	openToken
	variableToken
	slashToken
	conceptToken
	roleToken
	atomToken // a constant, a string or a reference to a variable
	closeToken
	pointerToken // a variable that needs no slash

	// The grammar accepts neither of these.
	unclosedToken // a string that never ends
	strayToken
)

// A token is text[start:end], and then its alignment, such as ~e.2, up to next.
type token struct {
	kind             kind
	start, end, next int32
}

func (t token) in(text string) string { return text[t.start:t.end] }

// alignment returns the numbers of the token's alignment, such as 2,3, or a role's bracket in Chinese AMR, or "".
func (t token) alignment(text string) string {
	mark := text[t.end:t.next]
	if strings.HasPrefix(mark, "(") {
		return mark
	}
	for mark != "" && !isDigit(mark[0]) {
		mark = mark[1:]
	}
	return mark
}

// endsSymbol has the bytes that cannot be part of a variable, concept, role or bare constant.
var endsSymbol = [256]bool{' ': true, '\t': true, '\n': true, '\r': true, '"': true, '(': true, ')': true, '/': true, ':': true, '~': true}

// scan returns the token after the previous one. What a symbol is depends on that
// token. Any text can be scanned, and errors are the grammar's to find.
func scan(text string, previous token) token {
	start := tokenStart(text, previous)
	mark := func(k kind, end int) token { return token{k, int32(start), int32(end), int32(end)} }
	if start == len(text) {
		return mark(endToken, start)
	}
	t := token{kind: atomToken}
	if previous.kind == slashToken || previous.kind == pointerToken {
		t.kind = conceptToken
	}
	switch text[start] {
	case '(':
		return mark(openToken, start+1)
	case ')':
		return mark(closeToken, start+1)
	case '/':
		return mark(slashToken, start+1)
	case '~':
		return mark(strayToken, symbolEnd(text, start+1))
	case ':':
		t = mark(roleToken, symbolEnd(text, start+1))
		if t.end == t.start+1 {
			return mark(strayToken, start+1)
		}
		t.next = int32(roleWordEnd(text, int(t.end)))
		if t.next > t.end {
			return t
		}
	case '"':
		end, closed := stringEnd(text, start)
		if !closed {
			return mark(unclosedToken, end)
		}
		t = mark(t.kind, end)
	case '<':
		_, pointer := cutPointer(text[start:])
		switch {
		case pointer > 0 && previous.kind == openToken:
			return mark(pointerToken, start+pointer)
		case pointer > 0:
			return mark(atomToken, start+pointer)
		case strings.HasPrefix(text[start:], literalStart):
			length := strings.Index(text[start:], literalEnd)
			if length < 0 {
				return mark(unclosedToken, len(text))
			}
			return mark(atomToken, start+length+len(literalEnd))
		}
		fallthrough
	default:
		end := symbolEnd(text, start)
		switch {
		case previous.kind == openToken:
			return mark(variableToken, end)
		case previous.kind == roleToken && text[start] == 'x':
			end = max(end, numberedWordEnd(text, start))
		}
		t = mark(t.kind, end)
	}
	t.next = int32(alignmentEnd(text, int(t.end)))
	return t
}

// tokenStart returns where the token after the previous one starts. It passes over white space, comments and
// frame marks. Where a concept or value is due, as in :op1 #tag, a comment must have a line of its own.
func tokenStart(text string, previous token) int {
	valueDue := previous.kind == roleToken || previous.kind == slashToken || previous.kind == pointerToken
	for i := int(previous.next); ; {
		start := skipSpace(text, i)
		switch rest := text[start:]; {
		case rest == "":
			return start
		case rest[0] == '#' && (!valueDue || strings.Contains(text[i:start], "\n")):
			comment, _, _ := strings.Cut(rest, "\n")
			i = start + len(comment)
		case rest[0] == '<' && (previous.kind == endToken || previous.kind == closeToken) && frameMarkLength(rest) > 0:
			i = start + frameMarkLength(rest)
		default:
			return start
		}
	}
}

func skipSpace(text string, i int) int {
	for i < len(text) && isSpace(text[i]) {
		i++
	}
	return i
}

// symbolEnd returns where the symbol at i ends. A colon between digits, as in 16:30, is part of it.
func symbolEnd(text string, i int) int {
	for i < len(text) && (!endsSymbol[text[i]] || text[i] == ':' && i > 0 && isDigit(text[i-1]) && i+1 < len(text) && isDigit(text[i+1])) {
		i++
	}
	return i
}

func stringEnd(text string, start int) (end int, closed bool) {
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1, true
		}
	}
	return len(text), false
}

// alignmentEnd returns the end of a match of \s*~([a-zA-Z]\.?)?[0-9]+(,[0-9]+)* at start, or else start.
func alignmentEnd(text string, start int) int {
	tilde := skipSpace(text, start)
	if tilde == len(text) || text[tilde] != '~' {
		return start
	}
	i, end := tilde+1, start
	if i < len(text) && isLetter(text[i]) {
		if i++; i < len(text) && text[i] == '.' {
			i++
		}
	}
	for ; i < len(text); i++ {
		if isDigit(text[i]) {
			end = i + 1
		} else if text[i] != ',' || end != i {
			break
		}
	}
	return end
}

func isSpace(c byte) bool  { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// CountTokens counts the brackets, variables, slashes, concepts, roles and constants of a graph.
func CountTokens(text string) (n int) {
	for t := scan(text, token{}); t.kind != endToken; t = scan(text, t) {
		n++
	}
	return n
}

// CutComment returns a line of a file without the comment, from # on, that may end it.
func CutComment(line string) string {
	if !strings.Contains(line, "#") {
		return line
	}
	last := token{}
	for t := scan(line, last); t.kind != endToken; t = scan(line, t) {
		last = t
	}
	return line[:last.next]
}

// definition presents the scanner to participle.
type definition struct{}

func (definition) Symbols() map[string]lexer.TokenType {
	symbols := map[string]lexer.TokenType{"EOF": lexer.EOF}
	for name, k := range map[string]kind{
		"Open": openToken, "Variable": variableToken, "Slash": slashToken, "Concept": conceptToken,
		"Role": roleToken, "Atom": atomToken, "Close": closeToken, "Pointer": pointerToken,
	} {
		symbols[name] = lexer.TokenType(k)
	}
	return symbols
}

func (definition) Lex(_ string, r io.Reader) (lexer.Lexer, error) {
	text, err := io.ReadAll(r)
	return &scanner{text: string(text)}, err
}

type scanner struct {
	text string
	last token
}

func (s *scanner) Next() (lexer.Token, error) {
	s.last = scan(s.text, s.last)
	t := lexer.Token{Type: lexer.TokenType(s.last.kind), Pos: lexer.Position{Offset: int(s.last.start)}}
	if s.last.kind == endToken {
		t.Type = lexer.EOF
	}
	return t, nil
}
