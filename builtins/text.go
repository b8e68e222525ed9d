package builtins

import (
	"encoding/binary"
	"errors"
	"iter"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
)

func textBuiltins() []engine.Builtin {
	return []engine.Builtin{
		define("string_length(Text, Length)", "Text has Length characters (code points).",
			`string_length("naïve", N)`,
			function("t-", measureText(countCharacters))),
		define("string_lower(Text, Lower)", "Lower is Text in lower case.",
			`string_lower("New York", Lower)`,
			function("t-", mapCase(unicode.ToLower, math.MaxInt))),
		define("string_upper(Text, Upper)", "Upper is Text in upper case.",
			`string_upper("New York", Upper)`,
			function("t-", mapCase(unicode.ToUpper, math.MaxInt))),
		define("upcase_first(Text, Result)", "Result is Text with its first character a capital.",
			`upcase_first("so does Mary.", Sentence)`,
			function("t-", mapCase(unicode.ToTitle, 1))),
		define("downcase_first(Text, Result)", "Result is Text with its first character in lower case.",
			`downcase_first("The dog saw Tom", Clause)`,
			function("t-", mapCase(unicode.ToLower, 1))),
		define("starts_with(Text, Prefix)", "Text begins with Prefix.",
			`starts_with(unhappy, un)`,
			condition("++", relateTexts(strings.HasPrefix))),
		define("ends_with(Text, Suffix)", "Text ends with Suffix.",
			`ends_with(walking, ing)`,
			condition("++", relateTexts(strings.HasSuffix))),
		define("string_contains(Text, Part)", "Part occurs in Text.",
			`string_contains("what is the capital ?", capital)`,
			condition("++", relateTexts(strings.Contains))),
		define("string_concat(Front, Back, Whole)", "The symbol Whole is the symbol Front and then the symbol Back. Given Whole, it finds the others.",
			`string_concat(Stem, ing, walking)`,
			costing(100, function("ss-", concatenate)),
			costing(100, function("s-s", cutAffix(0, strings.CutPrefix))),
			costing(100, function("-ss", cutAffix(1, strings.CutSuffix))),
			costing(1000, generator("--s", 10, cutAnywhere))),
		define("string_concat(Front, Middle, Back, Whole)", "Whole joins three symbols. It is quicker than joining a list.",
			`string_concat(un, think, able, Word)`,
			costing(100, function("sss-", concatenate))),
		define("atomic_list_concat(Parts, Text)", "Text joins a list of symbols and numbers.",
			`atomic_list_concat([like, ".v.0", 2], Synset)`,
			costing(150, function("l-", func(c *engine.Call) error { return join(c, "", false) }))),
		define("atomic_list_concat(Parts, Separator, Text)", "Text joins a list of symbols and numbers, with Separator between them.",
			`atomic_list_concat([new, york], "_", Name)`,
			costing(150, function("lt-", func(c *engine.Call) error { return join(c, textArg(c, 1), false) }))),
		define("split_string(Text, Separator, Parts)", "Parts lists the symbols between the occurrences of Separator in Text. An empty Separator splits it into characters.",
			`split_string("like.v.02", ".", Parts)`,
			costing(500, function("tt-", splitAtSeparator))),
		define("string_replace(Text, Old, New, Result)", "Result is Text with each occurrence of Old replaced by New.",
			`string_replace(ice_cream, "_", " ", Phrase)`,
			costing(150, function("ttt-", replaceText))),
		define("substring(Text, Start, End, Part)", "Part has the characters of Text from offset Start up to, not including, End, as in token_at.",
			`substring("Tom swims.", 4, 9, Word)`,
			costing(100, function("tii-", substring))),
		define("splice_string(Text, Start, End, New, Result)", "Result is Text with New in place of the characters from offset Start up to, not including, End.",
			`splice_string("Tom swims.", 0, 3, "Mary", Sentence)`,
			costing(150, function("tiit-", spliceString))),
		define("string_index(Text, Part, Start)", "Part occurs in Text at the character offset Start.",
			`string_index(banana, an, Start)`,
			generator("tt-", 1.5, occurrences)),
		define("number_string(Number, Text)", "Number is what the decimal numeral Text stands for; an integer beyond 64 bits becomes a float. For the other direction, use term_string.",
			`number_string(N, "02")`,
			function("-t", parseNumber)),
		define("edit_distance(A, B, Distance)", "It takes Distance insertions, deletions or changes of a character to turn A into B. Each may have up to 10,000 bytes.",
			`edit_distance(colour, color, N)`,
			costing(500, function("tt-", editDistance))),
	}
}

func measureText(measure func(string) int) func(*engine.Call) error {
	return func(c *engine.Call) error { return yield(c, value.SmallInt(measure(textArg(c, 0)))) }
}

// countCharacters is [utf8.RuneCountInString], but passes over ASCII eight bytes at a time.
func countCharacters(s string) int {
	const highBits = 0x8080808080808080
	rest := s
	for len(rest) >= 8 && binary.LittleEndian.Uint64([]byte(rest[:8]))&highBits == 0 {
		rest = rest[8:]
	}
	return len(s) - len(rest) + utf8.RuneCountInString(rest)
}

// mapCase returns a mode that applies change to the characters that start within the first n bytes of a text.
func mapCase(change func(rune) rune, n int) func(*engine.Call) error {
	return func(c *engine.Call) error {
		s := textArg(c, 0)
		c.Bytes = c.Bytes[:0]
		for i, r := range s {
			if i >= n {
				c.Bytes = append(c.Bytes, s[i:]...)
				break
			}
			c.Bytes = utf8.AppendRune(c.Bytes, change(r))
		}
		name, _ := c.AsSymbol(c.Args[0])
		if name == string(c.Bytes) {
			return yield(c, c.Args[0]) // Nothing changed, so the symbol need not be looked up.
		}
		return yieldText(c)
	}
}

func relateTexts(holds func(a, b string) bool) func(*engine.Call) bool {
	return func(c *engine.Call) bool {
		a, okA := textOf(c, c.Args[0])
		b, okB := textOf(c, c.Args[1])
		return okA && okB && holds(a, b)
	}
}

func concatenate(c *engine.Call) error {
	c.Bytes = c.Bytes[:0]
	for i := range len(c.Args) - 1 {
		c.Bytes = append(c.Bytes, textArg(c, i)...)
	}
	return yieldText(c)
}

// cutAffix returns a mode of string_concat that knows Whole and the given argument, and yields the other part.
func cutAffix(given int, cut func(s, affix string) (string, bool)) func(*engine.Call) error {
	return func(c *engine.Call) error {
		if rest, ok := cut(textArg(c, 2), textArg(c, given)); ok {
			c.Yield(c.Symbol(rest))
		}
		return nil
	}
}

func cutAnywhere(c *engine.Call) error {
	whole := textArg(c, 2)
	for i := range whole {
		if !c.Yield(c.Symbol(whole[:i]), c.Symbol(whole[i:])) {
			return nil
		}
	}
	return yield(c, c.Args[2], c.Symbol(""))
}

// join yields the items of the first argument as one text.
func join(c *engine.Call, separator string, skipEmpty bool) error {
	c.Bytes = c.Bytes[:0]
	between := ""
	for _, item := range listArg(c, 0) {
		s, ok := textOf(c, item)
		switch {
		case !ok:
			return nil
		case len(c.Bytes) > maxTextBytes:
			return errLongText
		case s != "" || !skipEmpty:
			c.Bytes = append(append(c.Bytes, between...), s...)
			between = separator
		}
	}
	return yieldText(c)
}

func splitAtSeparator(c *engine.Call) error {
	return yieldSymbols(c, strings.SplitSeq(textArg(c, 0), textArg(c, 1)))
}

// yieldSymbols yields the list of the symbols with the given names.
func yieldSymbols(c *engine.Call, names iter.Seq[string]) error {
	c.Values = c.Values[:0]
	for name := range names {
		c.Values = append(c.Values, c.Symbol(name))
	}
	return yieldList(c)
}

func replaceText(c *engine.Call) error {
	s, old, replacement := textArg(c, 0), textArg(c, 1), textArg(c, 2)
	c.Bytes = c.Bytes[:0]
	for old != "" && len(c.Bytes) <= maxTextBytes {
		before, after, found := strings.Cut(s, old)
		if !found {
			break
		}
		c.Bytes = append(append(c.Bytes, before...), replacement...)
		s = after
	}
	c.Bytes = append(c.Bytes, s...)
	return yieldText(c)
}

// cutText divides the text in the first argument into three, at the positions in the next two. The function cut
// says what the positions count: characters or words. The middle part ends before the second position plus extra.
func cutText(c *engine.Call, cut func(s string, n int) (front, back string, ok bool), extra int) (before, inside, after string, ok bool) {
	start, end := positionArg(c, 1), positionArg(c, 2)+extra
	before, rest, okStart := cut(textArg(c, 0), start)
	inside, after, okEnd := cut(rest, end-start)
	return before, inside, after, okStart && okEnd
}

// cutAfter divides s after n characters. It reports false if s has fewer.
func cutAfter(s string, n int) (front, back string, ok bool) {
	for i := range s {
		if n == 0 {
			return s[:i], s[i:], true
		}
		n--
	}
	return s, "", n == 0
}

func substring(c *engine.Call) error {
	if _, inside, _, ok := cutText(c, cutAfter, 0); ok {
		c.Yield(c.Symbol(inside))
	}
	return nil
}

func spliceString(c *engine.Call) error {
	before, _, after, ok := cutText(c, cutAfter, 0)
	if !ok {
		return nil
	}
	c.Bytes = append(append(append(c.Bytes[:0], before...), textArg(c, 3)...), after...)
	return yieldText(c)
}

func occurrences(c *engine.Call) error {
	s, part := textArg(c, 0), textArg(c, 1)
	offset := 0
	for i := range s {
		if strings.HasPrefix(s[i:], part) && !c.Yield(value.SmallInt(offset)) {
			break
		}
		offset++
	}
	return nil
}

func parseNumber(c *engine.Call) error {
	s := textArg(c, 1)
	if number, ok := numberOf(c, s); ok {
		return yield(c, number)
	}
	x, err := strconv.ParseFloat(s, 64)
	if !isDecimal(s) || errors.Is(err, strconv.ErrSyntax) {
		return nil
	}
	return yieldFloat(c, x)
}

// isDecimal reports whether s has only the characters of a decimal numeral. It rules out the other spellings that
// strconv accepts, such as inf and 0x1p4.
func isDecimal(s string) bool { return strings.Trim(s, "0123456789+-.eE") == "" }

// numberOf reads a decimal numeral, unless it is too large to hold.
func numberOf(c *engine.Call, s string) (value.Value, bool) {
	if !isDecimal(s) {
		return value.None, false
	}
	if !strings.ContainsAny(s, ".eE") {
		n, err := strconv.ParseInt(s, 10, 64)
		return c.Int(n), err == nil
	}
	x, err := strconv.ParseFloat(s, 64)
	if err != nil {
		return value.None, false
	}
	return c.Float(x), true
}
