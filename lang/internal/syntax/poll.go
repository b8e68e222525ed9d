package syntax

import (
	"strings"
	"unicode"
)

// A Poll counts the spellings of one mark in a corpus.
type Poll map[string]int

// Winner returns the commonest spelling, or "" if there is none. It ignores one with a tab or the like, which would break an output line.
func (p Poll) Winner() (best string) {
	for spelling, votes := range p {
		if !strings.ContainsFunc(spelling, isOddSpace) && (votes > p[best] || votes == p[best] && spelling < best) {
			best = spelling
		}
	}
	return best
}

func isOddSpace(r rune) bool { return r != ' ' && unicode.IsSpace(r) }
