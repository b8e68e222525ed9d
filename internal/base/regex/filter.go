package regex

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// mayMatch reports false if the text lacks something that every match has.
func (re *Regexp) mayMatch(text string) bool {
	if re.signs == nil {
		return strings.Contains(text, re.needle)
	}
	for i := range len(text) {
		if re.signs.has[text[i]] {
			return true
		}
	}
	return false
}

// needleOf returns a text that every match contains, such as "ing" for [a-z]+ing. It may be empty.
func needleOf(tree *syntax.Regexp) (longest string) {
	switch tree.Op {
	case syntax.OpLiteral:
		// The replacement character also matches any byte that is not UTF-8.
		text := string(tree.Rune)
		if tree.Flags&syntax.FoldCase == 0 && !strings.ContainsRune(text, utf8.RuneError) {
			return text
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, part := range tree.Sub {
			needle := needleOf(part)
			if len(needle) > len(longest) {
				longest = needle
			}
		}
	}
	return longest
}

// A byteSet has the bytes of some characters. For any character beyond ASCII, it has all such bytes.
type byteSet struct {
	has  [256]bool
	size int
}

func (s *byteSet) add(low, high rune) {
	if high >= utf8.RuneSelf {
		low, high = min(low, utf8.RuneSelf), 255
	}
	for b := low; b <= high; b++ {
		if !s.has[b] {
			s.has[b] = true
			s.size++
		}
	}
}

// signsOf returns a few bytes, one of which every match contains, such as the digits for [a-z]*[0-9]+. It returns nil if there are none.
func signsOf(tree *syntax.Regexp) *byteSet {
	signs := new(byteSet)
	switch {
	case tree.Op == syntax.OpLiteral && tree.Flags&syntax.FoldCase == 0:
		signs.add(tree.Rune[0], tree.Rune[0])
	case tree.Op == syntax.OpCharClass:
		for bounds := range slices.Chunk(tree.Rune, 2) {
			signs.add(bounds[0], bounds[1])
		}
	case tree.Op == syntax.OpAlternate:
		for _, branch := range tree.Sub {
			theirs := signsOf(branch)
			if theirs == nil {
				return nil
			}
			for b, has := range theirs.has {
				if has {
					signs.add(rune(b), rune(b))
				}
			}
		}
	case tree.Op == syntax.OpConcat, tree.Op == syntax.OpCapture, tree.Op == syntax.OpPlus, tree.Op == syntax.OpRepeat && tree.Min > 0:
		signs = nil
		for _, part := range tree.Sub {
			theirs := signsOf(part)
			if signs == nil || theirs != nil && theirs.size < signs.size {
				signs = theirs
			}
		}
	default:
		return nil
	}
	return signs
}
