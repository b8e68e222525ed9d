package corpora

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Tokenize splits a FunQL utterance at white space, and a PMB text also at
// punctuation, each mark being a token. An apostrophe inside a word (didn't)
// and a point, comma or colon inside a number (14:30) do not split.
func Tokenize(notation Notation, text string) []Token {
	tokens := make([]Token, 0, len(text)/4+2)
	var (
		start    = -1 // in bytes, of the open token
		first    int  // the same in code points
		position int
		previous rune
		inWord   bool // the open token can grow
	)
	finish := func(end int) {
		if start >= 0 {
			tokens = append(tokens, Token{text[start:end], first, position})
		}
		start, inWord = -1, false
	}
	for i, r := range text {
		switch {
		case unicode.IsSpace(r):
			finish(i)
		case inWord && (notation == FunQL || isWordRune(r) || joins(previous, text[i:])):
		case start >= 0 && unicode.IsMark(r):
		default:
			finish(i)
			start, first, inWord = i, position, notation == FunQL || isWordRune(r)
		}
		previous = r
		position++
	}
	finish(len(text))
	return tokens
}

func isWordRune(r rune) bool {
	return 'a' <= r && r <= 'z' || unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)
}

// joins reports whether the mark that rest starts with binds previous to what follows.
func joins(previous rune, rest string) bool {
	mark, size := utf8.DecodeRuneInString(rest)
	next, _ := utf8.DecodeRuneInString(rest[size:])
	switch mark {
	case '\'', '’':
		return unicode.IsLetter(next)
	case '.', ',', ':':
		return unicode.IsDigit(previous) && unicode.IsDigit(next)
	}
	return false
}

// TextKey returns what makes two texts the same utterance, when one must be kept
// away from the other: their characters, whatever the case and spacing, less any final mark.
func TextKey(text string) string {
	key := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
	return cmp.Or(strings.TrimRight(key, ".?!"), key)
}
