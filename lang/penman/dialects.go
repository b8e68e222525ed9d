package penman

import (
	"strings"
	"unicode"

	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/lang/internal/syntax"
)

// This file has the tokens of two dialects. SPRING and AMRBART linearise a graph with pointers for its variables:
//
//	( <pointer:0> city :name ( <pointer:1> name :op1 <lit> Ely </lit> ) )
//
// Chinese AMR names a variable after its word's number, and gives each role a bracket for the word that expresses it:
//
//	(x4 / 睡觉-01 :arg0() (x1 / name :op1 x1/小明) :location(x2/在) (x3 / 家))

const literalStart, literalEnd = "<lit>", "</lit>"

var (
	// frameMark matches what a model's tokenizer puts around a linearised graph.
	frameMark = pattern.Lazy(`^<(/?s|/?AMR|pad)>`)
	pointer   = pattern.Lazy(`^<(pointer:|R)[0-9]+>`)
)

// standard spells a token as plain PENMAN does. As in SPRING's own decoder, pointer 7
// is the variable z7, and the words of a literal are joined by underscores.
func standard(word string) string {
	if !strings.HasPrefix(word, "<") {
		return word
	}
	if pointer().MatchString(word) {
		return "z" + strings.TrimFunc(word, func(r rune) bool { return !unicode.IsDigit(r) })
	}
	if words, ok := strings.CutPrefix(word, literalStart); ok {
		words = strings.TrimSuffix(words, literalEnd)
		return string(appendString(nil, strings.Join(strings.Fields(words), "_")))
	}
	return word
}

// isWordNumber reports whether a symbol is like x7, x7_x8 or x7_1_2, by which Chinese AMR refers to words or to their characters.
func isWordNumber(symbol string) bool {
	return len(symbol) > 1 && symbol[0] == 'x' && isDigit(symbol[1]) && strings.Trim(symbol, "x_0123456789") == ""
}

// numberedWordEnd returns the end of a word with its number, such as x2/在, at start, or else start.
func numberedWordEnd(text string, start int) int {
	slash := symbolEnd(text, start)
	if !strings.HasPrefix(text[slash:], "/") || !isWordNumber(text[start:slash]) {
		return start
	}
	end := symbolEnd(text, slash+1)
	if end > slash+1 {
		return end
	}
	return start
}

// roleWordEnd returns the end of a role's bracket, () or (x2/在), at start, or else start.
// A value must follow it, since in :mod(x2/big) the bracket is itself the value.
func roleWordEnd(text string, start int) int {
	if !strings.HasPrefix(text[start:], "(") {
		return start
	}
	end := numberedWordEnd(text, start+1)
	if !strings.HasPrefix(text[end:], ")") {
		return start
	}
	next := syntax.SkipSpace(text, end+1)
	if next == len(text) || strings.IndexByte(":)#", text[next]) >= 0 {
		return start
	}
	return end + 1
}
