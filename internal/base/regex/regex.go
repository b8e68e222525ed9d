// Package regex is package regexp with word boundaries and classes that hold for every script.
//
// Package regexp takes \w, \d, \s and the POSIX classes to be ASCII, so to it "café" ends after the f. Here they are
// replaced by Unicode's classes before a pattern is compiled. A word boundary cannot be written in other terms, so a
// pattern that has one is run by a [machine] on any text that is not ASCII. Time is linear in the text either way.
package regex

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Regexp is a compiled regular expression. It is safe for concurrent use.
type Regexp struct {
	standard *regexp.Regexp
	// bounded is the compiled pattern if it has \b or \B, and otherwise nil.
	bounded *syntax.Prog
	// needle is in every match. Most texts lack it, and looking for it is far quicker than running the pattern.
	needle string
	// signs, unless it is nil, likewise has some bytes, one of which is in every match.
	signs *byteSet
}

// Compile compiles a pattern in the syntax of package regexp.
func Compile(pattern string) (*Regexp, error) {
	// The pattern is first read as it was written, so that an error quotes the user's own text.
	if _, err := syntax.Parse(pattern, syntax.Perl); err != nil {
		return nil, err
	}
	pattern = widenClasses(pattern)
	standard, err := regexp.Compile(pattern)
	if err != nil {
		return nil, err
	}
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil, err
	}
	re := &Regexp{standard: standard, needle: needleOf(tree)}
	if re.needle == "" {
		re.signs = signsOf(tree)
	}
	if hasBoundary(tree) {
		re.bounded, err = syntax.Compile(tree.Simplify())
	}
	return re, err
}

func hasBoundary(tree *syntax.Regexp) bool {
	return tree.Op == syntax.OpWordBoundary || tree.Op == syntax.OpNoWordBoundary || slices.ContainsFunc(tree.Sub, hasBoundary)
}

// machineFor returns a machine for the text, or nil if package regexp is right about it.
func (re *Regexp) machineFor(text string) *machine {
	if re.bounded == nil || !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return nil
	}
	return newMachine(re.bounded, re.standard.NumSubexp(), text)
}

// Matches reports whether the pattern matches somewhere in text.
func (re *Regexp) Matches(text string) bool {
	if !re.mayMatch(text) {
		return false
	}
	m := re.machineFor(text)
	if m != nil {
		return m.find(0) != nil
	}
	return re.standard.MatchString(text)
}

// A Match has the byte offsets at which a match starts and ends, and then those of each group, or -1 if it took no part.
type Match = []int

// FindAll returns the successive matches in text. An empty one straight after another does not count.
func (re *Regexp) FindAll(text string) []Match {
	if !re.mayMatch(text) {
		return nil
	}
	m := re.machineFor(text)
	if m != nil {
		return m.findAll()
	}
	return re.standard.FindAllStringSubmatchIndex(text, -1)
}

// Expand appends a template to buf, with the text of a match's groups in place of references such as ${1}.
func (re *Regexp) Expand(buf []byte, template, text string, match Match) []byte {
	return re.standard.ExpandString(buf, template, text, match)
}

// Split returns the parts of text between the matches. An empty match at either end of the text divides nothing.
func (re *Regexp) Split(text string) (parts []string) {
	if text == "" {
		return re.standard.Split(text, -1)
	}
	from := 0
	for _, match := range re.FindAll(text) {
		if match[1] > 0 && match[0] < len(text) {
			parts = append(parts, text[from:match[0]])
			from = match[1]
		}
	}
	return append(parts, text[from:])
}
