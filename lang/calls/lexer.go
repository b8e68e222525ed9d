package calls

import (
	"iter"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/lang/internal/syntax"
)

var (
	delimiters = syntax.NewDelimiters("()[]{},;:='\"`<>+-*/%")
	// openingTag matches what may stand before calls, and closingTag what may follow them. Any words outside the tags are no part of the meaning.
	openingTag = pattern.Lazy("(?i)(<(tool|function)_?calls?>|\\[TOOL_CALLS]|<\\|python_tag\\|>|```\\w*)\\s*")
	closingTag = pattern.Lazy("(?i)^(</(tool|function)_?calls?>|<\\|\\w+\\|>|```)")
	exponent   = pattern.Lazy(`^[\d.]+[eE][-+]\d+`)
	nameAhead  = pattern.Lazy(`^(` + looseName + `) *[(=]`)
)

// looseName matches a function or key that Python would refuse, such as Get Weather, time-zone or /users/list.
const looseName = `[\pL_/](?: *[\pL\pM\pN_./-])*`

// splitLoosely is like [split], but takes a loose name for one word.
func splitLoosely(rest string) (lexer.TokenType, int) {
	name := nameAhead().FindStringSubmatch(rest)
	if name == nil {
		return split(rest)
	}
	return syntax.Word, len(name[1])
}

// split finds the next token. A comma before a closing bracket is a part of the bracket. All from a closing
// tag through the next opening tag counts as a Comma. A mark that has no place in calls is a Star, which the grammar refuses.
func split(rest string) (lexer.TokenType, int) {
	switch rest[0] {
	case '(', '[', '{':
		return syntax.OpenList, 1
	case ')', ']', '}':
		return syntax.CloseList, 1
	case ',', ';':
		after := syntax.TrimSpace(rest[1:])
		if after != "" && strings.ContainsAny(after[:1], ")]}") {
			return syntax.CloseList, len(rest) - len(after) + 1
		}
		return syntax.Comma, 1
	case '=', ':':
		return syntax.Label, 1
	case '"', '\'':
		return syntax.Quoted, stringLength(rest)
	case '+', '-', '*', '/', '%':
		if strings.HasPrefix(rest, "**") || strings.HasPrefix(rest, "//") {
			return syntax.Infix, 2
		}
		return syntax.Infix, 1
	case '<', '>', '`':
		closing := len(closingTag().FindString(rest))
		if closing == 0 {
			return syntax.Star, 1
		}
		next := openingTag().FindStringIndex(rest[closing:])
		if next != nil {
			return syntax.Comma, closing + next[1]
		}
		return syntax.Comma, len(rest)
	}
	length := delimiters.WordLength(rest)
	switch {
	case rest[0] <= '9' && (rest[length-1] == 'e' || rest[length-1] == 'E'):
		length = max(length, len(exponent().FindString(rest)))
	case rest[:length] == "r" && len(rest) > 1 && (rest[1] == '"' || rest[1] == '\''):
		n := stringLength(rest[1:])
		if n > 0 {
			return syntax.Quoted, 1 + n
		}
	}
	return syntax.Word, length
}

// quoteOf returns the one or three quotes that s starts with.
func quoteOf(s string) string {
	if len(s) >= 3 && s[1] == s[0] && s[2] == s[0] {
		return s[:3]
	}
	return s[:1]
}

// stringLength returns the length of the string that s starts with, or -1 if it is never closed.
func stringLength(s string) int {
	quote := quoteOf(s)
	for i := len(quote); i < len(s); i++ {
		if s[i] == '\\' {
			i++
		} else if s[i] == quote[0] && strings.HasPrefix(s[i:], quote) {
			return i + len(quote)
		}
	}
	return -1
}

// unquote returns the text of a string. JSON and Python agree on every escape that both have, except that Python keeps the backslash of \/.
func unquote(token string, isPython bool) string {
	token, isRaw := strings.CutPrefix(token, "r")
	quote := quoteOf(token)
	rest := token[len(quote) : len(token)-len(quote)]
	if isRaw || !strings.Contains(rest, `\`) {
		return rest
	}
	var text strings.Builder
	text.Grow(len(rest))
	for {
		plain, _, isEscaped := strings.Cut(rest, `\`)
		text.WriteString(plain)
		if !isEscaped {
			return text.String()
		}
		rest = rest[len(plain):]
		r, _, after, err := strconv.UnquoteChar(rest, 0)
		switch {
		case err == nil:
		case rest[1] == '"', rest[1] == '\'', rest[1] == '/' && !isPython:
			r, after = rune(rest[1]), rest[2:]
		case rest[1] == 'u' && codeUnit(rest) != 0:
			r, after = utf16.DecodeRune(codeUnit(rest), codeUnit(rest[6:])), rest[6:]
			if r != utf8.RuneError {
				after = after[6:]
			}
		default:
			r, after = '\\', rest[1:]
		}
		text.WriteRune(r)
		rest = after
	}
}

// codeUnit returns the number in the escape \uXXXX that s starts with, or 0.
func codeUnit(s string) rune {
	if len(s) < 6 || !strings.HasPrefix(s, `\u`) {
		return 0
	}
	n, _ := strconv.ParseUint(s[2:6], 16, 16)
	return rune(n)
}

// untagged returns src with spaces for all that precedes its first call, so that columns stay as they were, and the tag that ends that part.
func untagged(src string) (blanked, tag string) {
	if !strings.Contains(src, "<") && !strings.Contains(src, "```") && !strings.Contains(src, "[TOOL") {
		return src, ""
	}
	answer := src
	if strings.HasPrefix(src, "<think>") { // A model's reasoning may have drafts of its calls.
		_, answer, _ = strings.Cut(src, "</think>")
	}
	at := openingTag().FindStringIndex(answer)
	// A tag that follows the start of a call is in one of its strings.
	if at == nil || beginning().MatchString(answer[:at[0]]) {
		return src, ""
	}
	calls := answer[at[1]:]
	return strings.Repeat(" ", len(src)-len(calls)) + calls, answer[at[0]:at[1]]
}

var escapeBreaks = strings.NewReplacer("\t", `\t`, "\n", `\n`, "\r", `\r`, "\u00a0", `\u00a0`)

// EscapeBreaks returns calls whose strings have escapes for their tabs and line breaks, so that they can be put on one line.
func EscapeBreaks(src string) string {
	var escaped strings.Builder
	copied := 0
	blanked, _ := untagged(src)
	for token := range tokens(blanked) {
		if token.Type == syntax.Quoted && token.Value[0] != 'r' {
			escaped.WriteString(src[copied:token.Offset])
			escaped.WriteString(escapeBreaks.Replace(token.Value))
			copied = token.End()
		}
	}
	return escaped.String() + src[copied:]
}

// AppendIndented appends calls with the line breaks that a chat has beside their tags, or beside their fence.
func AppendIndented(buf []byte, src string) []byte {
	start := len(buf)
	buf = append(buf, src...)
	blanked, tag := untagged(src)
	breakAt := func(i int) {
		if i > 0 && i < len(src) && src[i] == ' ' {
			buf[start+i] = '\n'
		}
	}
	if tag == "" || tag[0] == '[' || !strings.Contains(src, "</") && tag[0] == '<' {
		return buf
	}
	opened := len(src) - len(strings.TrimLeft(blanked, " ")) - len(tag)
	breakAt(opened - 1)
	breakAt(opened + len(tag) - 1)
	for token := range tokens(blanked) {
		if token.Type == syntax.Comma && len(token.Value) > 1 {
			breakAt(token.Offset - 1)
			breakAt(token.Offset + len(closingTag().FindString(token.Value)))
			breakAt(token.End() - 1)
		}
	}
	return buf
}

// tokens yields the tokens of src, up to any fault.
func tokens(src string) iter.Seq[syntax.Token] {
	return func(yield func(syntax.Token) bool) {
		scan := syntax.Scanner{Src: src, Split: split}
		for {
			token, err := scan.Next()
			if err != nil || token.Value == "" || !yield(token) {
				return
			}
		}
	}
}
