package penman

import (
	"strings"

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

// frameMarks are what a model's tokenizer puts around a linearised graph.
var frameMarks = []string{"<s>", "</s>", "<AMR>", "</AMR>", "<pad>"}

// frameMarkLength returns the length of the frame mark that text starts with, or 0.
func frameMarkLength(text string) int {
	for _, mark := range frameMarks {
		if strings.HasPrefix(text, mark) {
			return len(mark)
		}
	}
	return 0
}

// cutPointer returns the number and the length of the pointer, <pointer:7> or <R7>, that text starts with. Without one, the length is 0.
func cutPointer(text string) (number string, length int) {
	for _, prefix := range []string{"<pointer:", "<R"} {
		if !strings.HasPrefix(text, prefix) {
			continue
		}
		end := len(prefix)
		for end < len(text) && isDigit(text[end]) {
			end++
		}
		if end > len(prefix) && strings.HasPrefix(text[end:], ">") {
			return text[len(prefix):end], end + 1
		}
	}
	return "", 0
}

// standard spells a token as plain PENMAN does. As in SPRING's own decoder, pointer 7
// is the variable z7, and the words of a literal are joined by underscores.
func standard(word string) string {
	if !strings.HasPrefix(word, "<") {
		return word
	}
	if number, length := cutPointer(word); length > 0 {
		return "z" + number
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
	if end := symbolEnd(text, slash+1); end > slash+1 {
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
