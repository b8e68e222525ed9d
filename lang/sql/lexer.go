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
	// The grammar sees the spelling of these keywords and marks.
	spelled = syntax.Label | syntax.Spelled
)

var types = syntax.Types{
	"Name": syntax.Word, "Literal": literal, "Infix": infix, "Join": join, "SetOp": setOp, "Open": syntax.Open, "Close": syntax.Close,
	"OpenQuery": syntax.OpenList, "CloseQuery": syntax.CloseList, "Subquery": syntax.Nested,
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
	add(join, "", "join inner_join cross_join natural_join left_join left_outer_join right_join right_outer_join full_join full_outer_join")
	add(setOp, "", "union_all union intersect except")
	add(literal, "", "null true false")
	add(spelled, "", "with_recursive with select distinct from on where group_by having order_by asc desc nulls_first nulls_last limit")
	add(spelled, "", "as not case when then else end collate partition_by")
	add(spelled, "(", "cast extract exists all any some over filter using")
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
	word := wordLength(rest)
	numeral := numeralLength(rest)
	if numeral > 0 && numeral >= word { // 18_49_share is an identifier
		return literal, numeral
	}
	if word > 0 {
		return syntax.Word, word
	}
	_, size := utf8.DecodeRuneInString(rest)
	if strings.IndexByte(",.;*+-~", rest[0]) >= 0 {
		return spelled, size
	}
	return syntax.Label, size // which the grammar has no use for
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
	return syntax.Label, 1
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

// A scanner finds the keywords among the words, and the subqueries among the brackets.
type scanner struct {
	syntax.Scanner
	tokens []syntax.Token
	open   []int // the places among the tokens of the brackets that are open
	cases  int   // the number of CASEs that wait for their END
}

func scan(src string) ([]syntax.Token, error) {
	s := scanner{Scanner: syntax.Scanner{Src: src, Split: split}, tokens: make([]syntax.Token, 0, min(len(src)/4+2, 256))}
	for {
		token, err := s.Next()
		if err != nil || token.Type == lexer.EOF {
			return s.tokens, err
		}
		s.add(token)
	}
}

func (s *scanner) add(token syntax.Token) {
	var previous syntax.Token
	if len(s.tokens) > 0 {
		previous = s.tokens[len(s.tokens)-1]
	}
	switch token.Type {
	case comment:
		return
	case infix:
		token.Value = strings.Replace(token.Value, " ", "", 1)
	case syntax.Open:
		s.open = append(s.open, len(s.tokens))
	case syntax.Close:
		last := len(s.open) - 1
		if last >= 0 {
			if s.tokens[s.open[last]].Type == syntax.OpenList {
				token.Type = syntax.CloseList
			}
			s.open = s.open[:last]
		}
	case syntax.Word:
		if previous.Value != "." {
			s.readKeyword(&token)
		}
	}
	if previous.Type == syntax.Open && (token.Value == "select" || token.Value == "with" || token.Value == "with_recursive") {
		s.tokens[len(s.tokens)-1].Type = syntax.OpenList
	}
	s.tokens = append(s.tokens, token)
}

// readKeyword makes a keyword of a word that begins one, and moves past the rest of the phrase.
func (s *scanner) readKeyword(token *syntax.Token) {
	lower := make([]byte, 0, 16)
	for i := range min(len(token.Value), cap(lower)) {
		lower = append(lower, token.Value[i]|' ')
	}
	for _, k := range keywords[string(lower)] {
		after, ok := k.cutRest(s.Src[s.Offset:])
		if !ok || k.functor == "end" && s.cases == 0 {
			continue
		}
		token.Type, token.Value = k.kind, k.functor
		s.Offset = len(s.Src) - len(after)
		switch k.functor { // A CASE nests as a bracket does.
		case "case":
			s.cases++
			s.Depth++
		case "end":
			s.cases--
			s.Depth--
		}
		return
	}
}

// cutRest reports whether text goes on as the keyword does after its first word, and returns what is left.
func (k keyword) cutRest(text string) (after string, ok bool) {
	after = syntax.TrimSpace(text)
	for _, word := range k.rest {
		if wordLength(after) != len(word) || !strings.EqualFold(after[:len(word)], word) {
			return "", false
		}
		after = syntax.TrimSpace(after[len(word):])
	}
	return after, k.before == "" || after != "" && strings.IndexByte(k.before, after[0]) >= 0
}

// CloseComments respells each comment that a line break ends as /* ... */. On one line, it would hide the rest of the query.
func CloseComments(src string) string {
	var out strings.Builder
	copied := 0
	s := syntax.Scanner{Src: src, Split: split}
	for {
		token, err := s.Next()
		if err != nil || token.Type == lexer.EOF {
			return out.String() + src[copied:]
		}
		remark, isComment := strings.CutPrefix(token.Value, "--")
		if isComment && token.End() < len(src) {
			out.WriteString(src[copied:token.Offset] + "/*" + strings.ReplaceAll(remark, "*/", "* /") + " */")
			copied = token.End()
		}
	}
}
