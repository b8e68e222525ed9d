package sql

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/graft/graft/lang/internal/syntax"
)

// The types of token, besides [syntax.Word] for an identifier. A keyword's value is its functor, such as group_by.
const (
	literal = syntax.Quoted
	infix   = syntax.Infix
	join    = syntax.Star + 1
	setOp   = syntax.Star + 2
	comment = syntax.Star + 3
	// These brackets are not written: see [scanner].
	openItem      = (syntax.Star + 4) | syntax.Opens
	openCondition = (syntax.Star + 5) | syntax.Opens
	closePart     = (syntax.Star + 6) | syntax.Closes
	// The grammar has no place for a stray token.
	stray = syntax.Label
	// The grammar sees the spelling of these keywords and marks.
	spelled = syntax.Label | syntax.Spelled
)

var types = syntax.Types{
	"Name": syntax.Word, "Literal": literal, "Infix": infix, "Join": join, "SetOp": setOp, "Open": syntax.Open, "Close": syntax.Close,
	"OpenQuery": syntax.OpenList, "CloseQuery": syntax.CloseList, "OpenItem": openItem, "OpenCondition": openCondition, "ClosePart": closePart,
	"Subquery": syntax.Nested, "Part": syntax.Nested,
}

// A keyword is a word or a phrase, such as LEFT OUTER JOIN.
type keyword struct {
	functor string
	rest    []string // the words after the first
	kind    lexer.TokenType
	// before, unless it is empty, has the characters of which one must follow. So a table may be called cast, and a column date.
	before string
}

// keywords lists, by their first word, the longest phrases first. isKeyword has their functors.
var keywords, isKeyword = func() (map[string][]keyword, map[string]bool) {
	byWord, functors := map[string][]keyword{}, map[string]bool{}
	add := func(kind lexer.TokenType, before, list string) {
		for functor := range strings.FieldsSeq(list) {
			words := strings.Split(functor, "_")
			byWord[words[0]] = append(byWord[words[0]], keyword{functor, words[1:], kind, before})
			functors[functor] = true
		}
	}
	add(infix, "", "and or between not_between in not_in like not_like ilike not_ilike glob not_glob regexp not_regexp")
	add(infix, "", "is_not_distinct_from is_distinct_from is_not is")
	add(infix, `'"`, "escape")
	add(join, "", "join inner_join cross_join left_join left_outer_join right_join right_outer_join full_join full_outer_join")
	add(join, "", "natural_join natural_inner_join natural_left_join natural_left_outer_join natural_right_join natural_full_join")
	add(setOp, "", "union_all union intersect except")
	add(literal, "", "null true false")
	add(spelled, "", "with_recursive with select distinct from on where group_by having order_by asc desc nulls_first nulls_last limit")
	add(spelled, "", "as not all case when then else end collate partition_by")
	add(spelled, "(", "cast extract exists any some over filter using")
	add(spelled, `'"0123456789`, "offset interval separator")
	add(spelled, "'", "date time timestamp")
	return byWord, functors
}()

// split finds the end of a token. It takes every keyword for an identifier.
func split(rest string) (lexer.TokenType, int) {
	switch c := rest[0]; {
	case c == '\'':
		return literal, quotedLength(rest, c)
	case c == '"' || c == '`':
		return syntax.Word, quotedLength(rest, c)
	case c == '[':
		return syntax.Word, quotedLength(rest, ']')
	case c == '(' || c == ')':
		return syntax.Marks[c], 1
	case strings.HasPrefix(rest, "--"):
		line, _, _ := strings.Cut(rest, "\n")
		return comment, len(line)
	case strings.HasPrefix(rest, "/*"):
		_, after, _ := strings.Cut(rest[2:], "*/")
		return comment, len(rest) - len(after)
	case strings.HasPrefix(rest, "::"):
		return spelled, 2
	case c == '?' || (c == ':' || c == '@' || c == '$') && wordLength(rest[1:]) > 0: // a parameter
		return literal, 1 + wordLength(rest[1:])
	case strings.IndexByte("<>=!|&/%", c) >= 0:
		return operatorAt(rest)
	}
	numeral := numeralLength(rest)
	if numeral > 0 && wordLength(rest[numeral:]) == 0 { // 18_49_share is an identifier
		return literal, numeral
	}
	word := wordLength(rest)
	if word > 0 {
		return syntax.Word, word
	}
	_, size := utf8.DecodeRuneInString(rest)
	if strings.IndexByte(",.;*+-~", rest[0]) >= 0 {
		return spelled, size
	}
	return stray, size
}

// operatorAt also reads an operator that a tokenizer has cut in two, as in "> =".
func operatorAt(rest string) (lexer.TokenType, int) {
	after := strings.TrimPrefix(rest[1:], " ")
	switch {
	case after != "" && precedence[rest[:1]+after[:1]] > 0:
		return infix, len(rest) - len(after) + 1
	case precedence[rest[:1]] > 0:
		return infix, 1
	}
	return stray, 1
}

// quotedLength returns -1 if the quote is never closed. A doubled quote stands for itself.
func quotedLength(s string, closing byte) int {
	for i := 1; i < len(s); i++ {
		if s[i] == closing {
			i++
			if i == len(s) || s[i] != closing {
				return i
			}
		}
	}
	return -1
}

func wordLength(s string) int {
	for i, r := range s {
		if r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) && (r < utf8.RuneSelf || !unicode.IsMark(r)) {
			return i
		}
	}
	return len(s)
}

// numeralLength returns the length of a numeral such as 7, .5 or 1.5e-3 at the start of s, or 0.
func numeralLength(s string) int {
	rest := skipDigits(strings.TrimPrefix(skipDigits(s), "."))
	if rest == s || s[:len(s)-len(rest)] == "." {
		return 0
	}
	if len(rest) > 1 && (rest[0] == 'e' || rest[0] == 'E') {
		exponent := strings.TrimPrefix(strings.TrimPrefix(rest[1:], "+"), "-")
		if skipDigits(exponent) != exponent {
			rest = skipDigits(exponent)
		}
	}
	return len(s) - len(rest)
}

func skipDigits(s string) string {
	for s != "" && '0' <= s[0] && s[0] <= '9' {
		s = s[1:]
	}
	return s
}

// EscapeBreaks respells a query so that it means the same on one line. A comment that a line
// break ends becomes /* ... */, and a string gets char(10) for a line break, since SQL has no escapes.
func EscapeBreaks(src string) string {
	var out strings.Builder
	copied := 0
	s := syntax.Scanner{Src: src, Split: split}
	for {
		token, err := s.Next()
		if err != nil || token.Type == lexer.EOF {
			return out.String() + src[copied:]
		}
		text := token.Value
		switch {
		case strings.HasPrefix(text, "--") && token.End() < len(src):
			text = "/*" + strings.ReplaceAll(text[2:], "*/", "* /") + " */"
		case text[0] == '\'' && strings.ContainsAny(text, "\t\n\r"):
			text = "(" + breaksAsCalls.Replace(text) + ")"
		}
		out.WriteString(src[copied:token.Offset] + text)
		copied = token.End()
	}
}

var breaksAsCalls = strings.NewReplacer("\t", "' || char(9) || '", "\n", "' || char(10) || '", "\r", "' || char(13) || '")
