package penman

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/graft/graft/lang/internal/syntax"
)

// The types of token. A pair of brackets holds a clause, which is a Node in the clause around it.
const (
	endToken lexer.TokenType = iota // also what comes before the first token
	variableToken
	slashToken
	conceptToken
	roleToken
	atomToken     // a constant, a string or a reference to a variable
	pointerToken  // a variable that needs no slash
	unclosedToken // a string that never ends
	strayToken

	openToken  = syntax.OpenList
	closeToken = syntax.CloseList
)

var tokenTypes = syntax.Types{
	"Open": openToken, "Close": closeToken, "Node": syntax.Nested, "Variable": variableToken, "Pointer": pointerToken,
	"Slash": slashToken, "Concept": conceptToken, "Role": roleToken, "Atom": atomToken,
}

// A token's Value leaves out any alignment that follows it, such as ~e.2.
type token = syntax.Token

// alignedEnd returns the end of a token's alignment, or of the token itself if it has none.
func alignedEnd(text string, t token) int {
	switch t.Type {
	case roleToken:
		return max(roleWordEnd(text, t.End()), alignmentEnd(text, t.End()))
	case conceptToken, atomToken:
		return alignmentEnd(text, t.End())
	}
	return t.End()
}

// alignment returns the numbers of a token's alignment, such as 2,3, or a role's bracket in Chinese AMR, or "".
func alignment(text string, t token) string {
	mark := text[t.End():alignedEnd(text, t)]
	if mark == "" || mark[0] == '(' {
		return mark
	}
	return mark[strings.IndexAny(mark, "0123456789"):]
}

// endsSymbol has the bytes that cannot be part of a variable, concept, role or bare constant.
var endsSymbol = [256]bool{' ': true, '\t': true, '\n': true, '\r': true, '"': true, '(': true, ')': true, '/': true, ':': true, '~': true}

// scan returns the token after the previous one. What a symbol is depends on that
// token. Any text can be scanned, and errors are the grammar's to find.
func scan(text string, previous token) token {
	start := tokenStart(text, previous)
	kind, end := endToken, start
	if start < len(text) {
		kind, end = split(text, start, previous.Type)
	}
	return token{Type: kind, Value: text[start:end], Offset: start}
}

// split returns the type and the end of the token at start.
func split(text string, start int, previous lexer.TokenType) (kind lexer.TokenType, end int) {
	kind = atomToken
	if previous == slashToken || previous == pointerToken {
		kind = conceptToken
	}
	switch text[start] {
	case '(':
		return openToken, start + 1
	case ')':
		return closeToken, start + 1
	case '/':
		return slashToken, start + 1
	case '~':
		return strayToken, symbolEnd(text, start+1)
	case ':':
		end = symbolEnd(text, start+1)
		if end == start+1 {
			return strayToken, end
		}
		return roleToken, end
	case '"':
		length := syntax.StringLength(text[start:])
		if length < 0 {
			return unclosedToken, len(text)
		}
		return kind, start + length
	case '<':
		length := len(pointer().FindString(text[start:]))
		switch {
		case length > 0 && previous == openToken:
			return pointerToken, start + length
		case length > 0:
			return atomToken, start + length
		case strings.HasPrefix(text[start:], literalStart):
			length = strings.Index(text[start:], literalEnd)
			if length < 0 {
				return unclosedToken, len(text)
			}
			return atomToken, start + length + len(literalEnd)
		}
	}
	end = symbolEnd(text, start)
	switch {
	case previous == openToken:
		return variableToken, end
	case previous == roleToken && text[start] == 'x':
		return kind, max(end, numberedWordEnd(text, start))
	}
	return kind, end
}

// tokenStart returns where the token after the previous one starts. It passes over white space, comments and
// frame marks. Where a concept or value is due, as in :op1 #tag, a comment must have a line of its own.
func tokenStart(text string, previous token) int {
	valueDue := previous.Type == roleToken || previous.Type == slashToken || previous.Type == pointerToken
	for i := alignedEnd(text, previous); ; {
		start := syntax.SkipSpace(text, i)
		rest := text[start:]
		switch {
		case rest == "":
			return start
		case rest[0] == '#' && (!valueDue || strings.Contains(text[i:start], "\n")):
			comment, _, _ := strings.Cut(rest, "\n")
			i = start + len(comment)
		case rest[0] == '<' && (previous.Type == endToken || previous.Type == closeToken) && frameMark().MatchString(rest):
			i = start + len(frameMark().FindString(rest))
		default:
			return start
		}
	}
}

// symbolEnd returns where the symbol at i ends. A colon between digits, as in 16:30, is part of it.
func symbolEnd(text string, i int) int {
	for i < len(text) && (!endsSymbol[text[i]] || isColonInNumber(text, i)) {
		i++
	}
	return i
}

func isColonInNumber(text string, i int) bool {
	return text[i] == ':' && 0 < i && i+1 < len(text) && isDigit(text[i-1]) && isDigit(text[i+1])
}

// alignmentEnd returns the end of a match of \s*~([a-zA-Z]\.?)?[0-9]+(,[0-9]+)* at start, or else start.
func alignmentEnd(text string, start int) int {
	tilde := syntax.SkipSpace(text, start)
	if tilde == len(text) || text[tilde] != '~' {
		return start
	}
	i := tilde + 1
	end := start
	if i < len(text) && isLetter(text[i]) {
		i++
		if i < len(text) && text[i] == '.' {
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

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// CountTokens counts the brackets, variables, slashes, concepts, roles and constants of a graph.
func CountTokens(text string) (n int) {
	for t := scan(text, token{}); t.Type != endToken; t = scan(text, t) {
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
	for t := scan(line, last); t.Type != endToken; t = scan(line, t) {
		last = t
	}
	return line[:alignedEnd(line, last)]
}
