package sbn

import (
	"strings"

	"github.com/graft/graft/lang/internal/syntax"
)

// The types of token. Each concept and each separator leads a clause.
const (
	labelToken = iota + 1 // a role or an operator
	indexToken
	nameToken
	constantToken
	unclosedToken // the first word of a name that never ends
	strayToken

	conceptToken   = 1 | syntax.Leads
	separatorToken = 2 | syntax.Leads
)

var tokenTypes = syntax.Types{
	"Concept": conceptToken, "Separator": separatorToken, "Clause": syntax.Nested,
	"Label": labelToken, "Index": indexToken, "Name": nameToken, "Constant": constantToken,
}

// scan returns the token after the previous one. What a word is depends on that token: A is
// a label, but in "EQU A" it is a constant. Every word gets some type, and errors are the grammar's to find.
func scan(text string, previous syntax.Token) syntax.Token {
	t := wordAfter(text, previous)
	word := t.Value
	isArgument := previous.Type == labelToken
	switch {
	case word == "":
	case IsConcept(word):
		t.Type = conceptToken
	case isIndex(word):
		t.Type = indexToken
	case isArgument && word[0] == '"':
		return scanName(text, t)
	case isArgument && !IsSeparator(word):
		t.Type = constantToken
	case len(word) >= 4 && all(word, isCapital):
		t.Type = separatorToken
	case isCapital(word[0]) && all(word, continuesLabel):
		t.Type = labelToken
	default:
		t.Type = strayToken
	}
	return t
}

// scanName returns the name that starts with a word. It may have several words, but a concept cannot be one of them.
func scanName(text string, first syntax.Token) syntax.Token {
	last := first
	for last.End() == first.Offset+len(`"`) || !strings.HasSuffix(last.Value, `"`) {
		last = wordAfter(text, last)
		if last.Value == "" || IsConcept(last.Value) {
			first.Type = unclosedToken
			return first
		}
	}
	return syntax.Token{Type: nameToken, Value: text[first.Offset:last.End()], Offset: first.Offset}
}

// wordAfter returns the next run of bytes that are not white space, as a token with no type.
func wordAfter(text string, previous syntax.Token) syntax.Token {
	start := syntax.SkipSpace(text, previous.End())
	end := start
	for end < len(text) && !syntax.IsSpace(text[end]) {
		end++
	}
	return syntax.Token{Value: text[start:end], Offset: start}
}

// CutComment splits a line of the multi-line layout at the first lone % outside a name.
func CutComment(line string) (code, comment string, found bool) {
	for t := scan(line, syntax.Token{}); t.Value != ""; t = scan(line, t) {
		if t.Value == "%" {
			return line[:t.Offset], line[t.End():], true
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

func isDigit(c byte) bool   { return '0' <= c && c <= '9' }
func isCapital(c byte) bool { return 'A' <= c && c <= 'Z' }

func continuesLabel(c byte) bool {
	return 'a' <= c && c <= 'z' || isCapital(c) || isDigit(c) || c == '-'
}
