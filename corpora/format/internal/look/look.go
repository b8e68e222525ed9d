// Package look tells what a value is from its look alone: a meaning, a phrase, an id or a name.
package look

import (
	"slices"
	"strings"
	"sync"

	"github.com/graft/graft/corpora/format/internal/infile"
	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/lang"
)

// ResemblesMeaning reports whether text starts like a meaning, though it may be broken.
func ResemblesMeaning(text string) bool { return lang.Recognize(text) != nil }

// IsMeaning reports whether text both starts like a meaning and parses.
func IsMeaning(text string) bool {
	notation := lang.Recognize(text)
	if notation == nil || len(text) > infile.MaxRecord {
		return false
	}
	_, err := notation.Parse(text)
	return err == nil
}

var calls = lang.With(lang.CallsTools)

// IsCalls reports whether text starts like tool calls.
func IsCalls(text string) bool { return calls.Opens(strings.TrimSpace(text)) }

// fence matches a block of code in Markdown, which may be cut short. On one line, only a known word is taken to name its language.
var fence = pattern.Lazy("(?is)```(?:[\\w+-]*[ \t\r]*\n|(?:json|python|sql|sqlite|lisp|prolog|text|funql|amr|penman|sbn) )?(.*?)(?:```|$)")

// Unfenced returns the meaning in a text that may have a code fence. A model may write anything in and
// around a fence, and think aloud before it. In any other text, the fence must come first and hold a meaning.
func Unfenced(text string, isPrediction bool) string {
	if isPrediction {
		text = afterThought(text)
	}
	before, _, isFenced := strings.Cut(text, "```")
	if !isFenced || IsMeaning(text) {
		return text
	}
	code := fence().FindStringSubmatch(text)[1]
	switch {
	case isPrediction && IsMeaning(before):
		return before // The prompt has opened the fence.
	case isPrediction, strings.TrimSpace(before) == "" && ResemblesMeaning(code):
		return code
	}
	return text
}

// afterThought drops a model's reasoning, which may have drafts of its answer. The prompt may have had the opening tag.
func afterThought(text string) string {
	_, answer, hasThought := strings.Cut(text, "</think>")
	if hasThought && (strings.HasPrefix(strings.TrimSpace(text), "<think>") || !IsMeaning(text)) {
		return answer
	}
	return text
}

// Votes is the number of values by which the notation of a column is judged.
const Votes = 1000

// NotationOf returns the notation of a column of values, or nil if it holds no
// meanings. At least half of its first values that are not blank must start like
// meanings in that notation, and one must parse. So a corpus may have many broken
// meanings, but a script or XML is not taken for one because of a few lines.
func NotationOf(values []string) *lang.Notation {
	var (
		total  int
		counts = map[*lang.Notation]int{}
		best   *lang.Notation
	)
	hasCalls := sync.OnceValue(func() bool { return slices.ContainsFunc(values[:min(len(values), Votes)], IsCalls) })
	for _, value := range values {
		if total == Votes {
			break
		} else if strings.TrimSpace(value) != "" {
			total++
		}
		notation := lang.Recognize(value)
		if isPlainCall(value) && hasCalls() {
			notation = calls
		}
		if notation != nil {
			counts[notation]++
			if counts[notation] > counts[best] {
				best = notation
			}
		}
	}
	if 2*counts[best] < total || !slices.ContainsFunc(values, IsMeaning) {
		return nil
	}
	return best
}

// isPlainCall reports whether a value is like get_time(), say("hi") or an empty list. It is a tool call only among others, since FunQL has such terms too.
var isPlainCall = pattern.Matcher(`^\s*([\pL_][\pL\pN_.]*\([)"'\d]|\[]\s*$)`)

// IsPMBID reports whether s is like p10/d3384.
var IsPMBID = pattern.Matcher(`^p\d+/d\d+$`)

// IsID reports whether a cell is like 17, q17 or p01/d0001.
var IsID = pattern.Matcher(`^[\w/.:-]*\d$`)

// IsDigits reports whether s is one or more digits.
func IsDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// IsName reports whether a cell is one word that could name a column.
var IsName = pattern.Matcher(`^\s*[\pL_]([\pL\pN_.-]*[\pL\pN_])?\s*$`)

// IsPhrase reports whether a value has several words and is no meaning.
func IsPhrase(value string) bool { return strings.Contains(value, " ") && !IsMeaning(value) }

// IsInteger reports whether s is an integer as JSON spells it.
var IsInteger = pattern.Matcher(`^(0|-?[1-9]\d*)$`)

// IsWholeFloat reports whether a numeral is like 7.0. One missing value makes pandas turn a column of integers into these.
var IsWholeFloat = pattern.Matcher(`^-?[0-9]+\.0$`)

// HasTab reports whether a line has a tab.
func HasTab(line string) bool { return strings.Contains(line, "\t") }

// Count returns the number of items that pass a test.
func Count[T any](items []T, holds func(T) bool) (n int) {
	for _, item := range items {
		if holds(item) {
			n++
		}
	}
	return n
}

// Most reports whether more than half of the items pass a test.
func Most[T any](items []T, holds func(T) bool) bool { return 2*Count(items, holds) > len(items) }

// OneLine trims a meaning and turns its tabs and line breaks into spaces. A
// no-break space may be part of a name, unless a web page has put one for every space.
func OneLine(meaning string) string {
	meaning = strings.TrimSpace(meaning)
	has := func(space string) bool { return strings.Contains(meaning, space) }
	if !has("\t") && !has("\n") && !has("\r") && !has("\u00a0") {
		return meaning
	}
	if n := lang.Recognize(meaning); n != nil && n.EscapeBreaks != nil {
		meaning = n.EscapeBreaks(meaning)
	}
	if !strings.Contains(meaning, " ") {
		meaning = strings.ReplaceAll(meaning, "\u00a0", " ")
	}
	for _, space := range []string{"\t", "\n", "\r"} {
		meaning = strings.ReplaceAll(meaning, space, " ")
	}
	return meaning
}
