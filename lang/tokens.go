package lang

import (
	"unicode"
	"unicode/utf8"
)

// A Token is a word and its place in the text: code points from Start up to, not including, End.
type Token struct {
	Word       string
	Start, End int
}

// A Tokenizer is a way to split utterances into tokens.
type Tokenizer uint8

const (
	// AtSpaces splits at white space.
	AtSpaces Tokenizer = iota
	// AtPunctuation also makes each mark a token. It does not split at an apostrophe
	// inside a word (didn't), or at a point, comma or colon inside a number (14:30).
	AtPunctuation
)

// Count returns the number of tokens in text, for reports. For speed, AtSpaces
// counts only spaces, tabs and line feeds as white space.
func (t Tokenizer) Count(text string) int {
	if t == AtSpaces {
		return spaces.count(text)
	}
	return len(t.Split(text))
}

// Split returns the tokens of text.
func (t Tokenizer) Split(text string) []Token {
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
		start = -1
		inWord = false
	}
	for i, r := range text {
		switch {
		case unicode.IsSpace(r):
			finish(i)
		case inWord && (t == AtSpaces || isWordRune(r) || joins(previous, text[i:])):
		case start >= 0 && unicode.IsMark(r):
		default:
			finish(i)
			start = i
			first = position
			inWord = t == AtSpaces || isWordRune(r)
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

// byteClasses says which bytes end a token. Any other byte is part of a word.
type byteClasses [256]uint8

const (
	separator = 1
	mark      = 3 // a separator that is a token too
)

var (
	spaces    = byteClasses{' ': separator, '\t': separator, '\n': separator}
	listMarks = byteClasses{' ': separator, '\t': separator, '\n': separator, '(': mark, ')': mark}
	// The SUBS paper counts each bracket and comma of a program, and each word of a name without its quotes.
	programMarks = byteClasses{' ': separator, '\'': separator, '"': separator, '(': mark, ')': mark, ',': mark}
)

// count counts words and marks. Its loop has no branch, because it reads every byte that augment writes.
// A mark adds 1 through its higher bit, and a word adds 1 where the separator's bit is set in one byte and clear in the next.
func (classes *byteClasses) count(s string) (n int) {
	previous := separator
	for i := range len(s) {
		class := int(classes[s[i]])
		n += class>>1 + previous&^class&separator
		previous = class
	}
	return n
}
