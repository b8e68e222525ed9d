package builtins

import (
	"strings"
	"unicode"

	"github.com/graft/graft/engine"
)

// wordBuiltins returns the predicates on words, which are separated by white space, as in a FunQL utterance. To
// cut a text at other tokens, a rule passes the offsets from token_at to substring or splice_string.
func wordBuiltins() []engine.Builtin {
	return []engine.Builtin{
		define("split_words(Text, Words)", "Words lists the parts of Text that white space separates.",
			`split_words("name the rivers .", Words)`,
			costing(700, function("t-", splitWords))),
		define("join_words(Phrases, Text)", "Text joins a list of words or phrases with single spaces, leaving out the empty ones.",
			`join_words(["name the", "", rivers], Text)`,
			costing(150, function("l-", func(c *engine.Call) error { return join(c, " ", true) }))),
		define("count_words(Text, Count)", "White space separates Text into Count words.",
			`count_words("name the rivers .", N)`,
			function("t-", measureText(countWords))),
		define("word_range(Text, From, To, Phrase)", `Phrase has the words of Text from From to To, both included. It is "" if To is From - 1.`,
			`word_range("name the longest river .", 2, 3, Phrase)`,
			costing(200, function("tii-", wordRange))),
		define("splice_words(Text, From, To, Phrase, Result)", "Result is Text with Phrase in place of the words from From to To, both included. If To is From - 1, Phrase is inserted.",
			`splice_words("name the longest river .", 2, 3, "largest city", Result)`,
			costing(300, function("tiit-", spliceWords))),
		define("normalize_space(Text, Result)", "Result is Text with single spaces between its words and none around them.",
			`normalize_space("  so  does Mary ", Text)`,
			costing(200, function("t-", normalizeSpace))),
	}
}

func splitWords(c *engine.Call) error { return yieldSymbols(c, strings.FieldsSeq(textArg(c, 0))) }

func countWords(s string) int {
	n := 0
	for range strings.FieldsSeq(s) {
		n++
	}
	return n
}

// appendWords appends the words of s to a text, with single spaces.
func appendWords(text []byte, s string) []byte {
	for word := range strings.FieldsSeq(s) {
		if len(text) > 0 {
			text = append(text, ' ')
		}
		text = append(text, word...)
	}
	return text
}

// cutAfterWords divides s after n words. It reports false if s has fewer.
func cutAfterWords(s string, n int) (front, back string, ok bool) {
	inWord := false
	for i, r := range s {
		space := unicode.IsSpace(r)
		if !space && !inWord {
			if n == 0 {
				return s[:i], s[i:], true
			}
			n--
		}
		inWord = !space
	}
	return s, "", n == 0
}

func wordRange(c *engine.Call) error {
	_, inside, _, ok := cutText(c, cutAfterWords, 1)
	if !ok {
		return nil
	}
	c.Bytes = appendWords(c.Bytes[:0], inside)
	return yieldText(c)
}

func spliceWords(c *engine.Call) error {
	before, _, after, ok := cutText(c, cutAfterWords, 1)
	if !ok {
		return nil
	}
	c.Bytes = appendWords(appendWords(appendWords(c.Bytes[:0], before), textArg(c, 3)), after)
	return yieldText(c)
}

func normalizeSpace(c *engine.Call) error {
	c.Bytes = appendWords(c.Bytes[:0], textArg(c, 0))
	return yieldText(c)
}
