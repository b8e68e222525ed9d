package funql

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/graft/graft/lang/internal/syntax"
)

// The functors of Prolog's (a, b), (a ; b) and \+ a.
const (
	conjunction = ","
	disjunction = ";"
	negation    = `\+`
)

// split finds the next token. A Word may be several words, as in new york.
func split(rest string) (lexer.TokenType, int) {
	switch rest[0] {
	case '(', ')':
		return syntax.Marks[rest[0]], 1
	case ',', ';':
		return syntax.Comma, 1
	}
	opening, closing := quotesOf(rest)
	if opening != "" {
		return syntax.Quoted, quotedLength(rest, opening, closing)
	}
	if strings.HasPrefix(rest, negation) {
		return syntax.Label, len(negation)
	}
	return syntax.Word, len(strings.TrimRightFunc(rest[:bareLength(rest)], unicode.IsSpace))
}

func isMark(c byte) bool { return c == '(' || c == ')' || c == ',' || c == ';' }

// bareLength returns the length of the unquoted name that s starts with.
func bareLength(s string) int {
	for i := range len(s) {
		if isMark(s[i]) {
			return i
		}
	}
	return len(s)
}

// quotesOf returns the quote that s starts with, if any, and the one that closes it.
func quotesOf(s string) (opening, closing string) {
	r, _ := utf8.DecodeRuneInString(s)
	switch r {
	case '\'':
		return "'", "'"
	case '"':
		return `"`, `"`
	case '‘':
		return "‘", "’"
	case '“':
		return "“", "”"
	}
	return "", ""
}

// quotedLength returns the length of the quoted name that s starts with, or -1.
// A quote does not close the name if it is escaped, doubled, or an apostrophe.
func quotedLength(s, opening, closing string) int {
	for i := len(opening); i < len(s); i++ {
		if s[i] == '\\' {
			i++
		} else if after, ok := strings.CutPrefix(s[i:], closing); ok {
			if strings.HasPrefix(after, closing) {
				i += 2*len(closing) - 1
			} else if !followsApostrophe(after, closing) {
				return i + len(closing)
			}
		}
	}
	return -1
}

// followsApostrophe reports whether the text after a quote goes on with the name. It does if
// it starts with a letter, as in 'coeur d'alene', or is more words and a quote, as in 'Queens' Hall'.
func followsApostrophe(after, closing string) bool {
	words, spaced := strings.CutPrefix(after, " ")
	next, _ := utf8.DecodeRuneInString(words)
	if !unicode.IsLetter(next) {
		return false
	}
	if !spaced {
		return true
	}
	end := strings.IndexAny(words, "(),;"+closing)
	return end >= 0 && !isMark(words[end])
}

// unquote returns the name in a quoted token. Tokenised corpora pad their
// names, ' new york ', and the padding is no part of the name.
func unquote(token string) (name string, padded bool) {
	opening, closing := quotesOf(token)
	name = token[len(opening) : len(token)-len(closing)]
	padded = len(name) > 2 && name[0] == ' ' && name[len(name)-1] == ' '
	if padded {
		name = name[1 : len(name)-1]
	}
	if !strings.Contains(name, `\`) && !strings.Contains(name, closing) {
		return name, padded
	}
	return strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\r`, "\r", `\t`, "\t", `\ `, " ",
		`\'`, "'", `\`+closing, closing, closing+closing, closing).Replace(name), padded
}
