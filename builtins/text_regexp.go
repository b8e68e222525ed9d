package builtins

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/internal/base/regex"
)

func regexpBuiltins() []engine.Builtin {
	all := []engine.Builtin{
		define("re_match(Pattern, Text)", `The regular expression Pattern matches somewhere in Text. The syntax is RE2's: ^ and $ anchor it, and (?i) ignores case. \b, \w, \d, \s and classes such as [[:alpha:]] hold for every script, so write [0-9] for those digits alone.`,
			`re_match("^un.*able$", unthinkable)`,
			costing(150, function("tt", withRegexp(1, matchRegexp)))),
		define("re_find(Pattern, Text, Start, Match)", "Match is one of the successive matches of Pattern in Text, at the character offset Start.",
			`re_find("[a-z]+ing", "singing and dancing", Start, Match)`,
			costing(1000, generator("tt--", 1.5, withRegexp(1, findRegexp)))),
		define("re_groups(Pattern, Text, Groups)", `Groups lists what the parentheses of Pattern capture in one of its successive matches in Text. A group that takes no part gives "".`,
			`re_groups("^(.+)_([12])$", next_to_2, [Relation, Side])`,
			costing(1000, generator("tt-", 1.5, withRegexp(1, captureGroups)))),
		define("re_replace(Pattern, With, Text, Result)", "Result is Text with every match of Pattern replaced by With, in which ${1} stands for the first group.",
			`re_replace("([^aeiou])y$", "${1}ies", city, Plural)`,
			costing(1000, function("ttt-", withRegexp(2, replaceRegexp)))),
		define("re_split(Pattern, Text, Parts)", "Parts lists the symbols between the matches of Pattern in Text.",
			`re_split("[-_]", "mother-in_law", Parts)`,
			costing(1000, function("tt-", withRegexp(1, splitRegexp)))),
	}
	for i := range all {
		all[i].Check = checkPattern
	}
	return all
}

func checkPattern(pool *value.Pool, args []value.Value) error {
	pattern, ok := pool.AsSymbol(args[0])
	if !ok {
		return nil
	}
	_, err := compileRegexp(pattern)
	return err
}

// compiled caches the regular expressions in use, by pattern. Patterns may come from data and be without number, so
// the cache is emptied whenever it is full.
var (
	compiled     sync.Map
	compilations atomic.Uint32
)

func compileRegexp(pattern string) (*regex.Regexp, error) {
	const capacity = 4096
	if re, ok := compiled.Load(pattern); ok {
		return re.(*regex.Regexp), nil
	}
	owned := strings.Clone(pattern) // or the cache would keep the block of symbols that the pattern lies in
	re, err := regex.Compile(owned)
	if err != nil {
		return nil, fmt.Errorf("invalid regular expression: %s", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	if compilations.Add(1)%capacity == 0 {
		compiled.Clear()
	}
	compiled.Store(owned, re)
	return re, nil
}

// A goalPattern is what a goal remembers of its last pattern.
type goalPattern struct {
	pattern value.Value
	re      *regex.Regexp
}

// withRegexp calls solve with the pattern in the first argument and the text in another.
func withRegexp(textAt int, solve func(c *engine.Call, re *regex.Regexp, text string) error) func(*engine.Call) error {
	return func(c *engine.Call) error {
		last, _ := c.Memo.(*goalPattern)
		if last == nil || last.pattern != c.Args[0] {
			re, err := compileRegexp(textArg(c, 0))
			if err != nil {
				return err
			}
			last = &goalPattern{pattern: c.Args[0], re: re}
			c.Memo = last
		}
		return solve(c, last.re, textArg(c, textAt))
	}
}

func matchRegexp(c *engine.Call, re *regex.Regexp, text string) error {
	if re.Matches(text) {
		c.Yield()
	}
	return nil
}

func findRegexp(c *engine.Call, re *regex.Regexp, text string) error {
	counted, offset := 0, 0
	for _, match := range re.FindAll(text) {
		offset += utf8.RuneCountInString(text[counted:match[0]])
		counted = match[0]
		if !c.Yield(value.SmallInt(offset), c.Symbol(text[match[0]:match[1]])) {
			break
		}
	}
	return nil
}

func captureGroups(c *engine.Call, re *regex.Regexp, text string) error {
	for _, match := range re.FindAll(text) {
		c.Values = c.Values[:0]
		for group := range slices.Chunk(match[2:], 2) {
			from, to := max(group[0], 0), max(group[1], 0)
			c.Values = append(c.Values, c.Symbol(text[from:to]))
		}
		if !c.Yield(c.List(c.Values...)) {
			break
		}
	}
	return nil
}

func replaceRegexp(c *engine.Call, re *regex.Regexp, text string) error {
	template := textArg(c, 1)
	references := strings.Count(template, "$")
	c.Bytes = c.Bytes[:0]
	copied := 0
	for _, match := range re.FindAll(text) {
		if len(c.Bytes)+references*(match[1]-match[0]) > maxTextBytes {
			return errLongText
		}
		c.Bytes = re.Expand(append(c.Bytes, text[copied:match[0]]...), template, text, match)
		copied = match[1]
	}
	c.Bytes = append(c.Bytes, text[copied:]...)
	return yieldText(c)
}

func splitRegexp(c *engine.Call, re *regex.Regexp, text string) error {
	return yieldSymbols(c, slices.Values(re.Split(text)))
}
