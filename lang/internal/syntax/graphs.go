package syntax

import "github.com/graft/graft/lang/fault"

// The limits on the text of one graph.
const (
	MaxGraphLength = 1 << 18 // in bytes
	maxGraphDepth  = 1000
)

// ScanGraph returns the tokens of a graph's text. The function scan returns the token after
// the previous one. The zero type stands both for the start of the text and for its end.
func ScanGraph(text string, scan func(text string, previous Token) Token) ([]Token, error) {
	if len(text) > MaxGraphLength {
		return nil, fault.Errorf(fault.Syntax, "the meaning has %d bytes, and the limit is %d", len(text), MaxGraphLength)
	}
	tokens := make([]Token, 0, min(len(text)/4+2, 256))
	depth := 0
	for t := scan(text, Token{}); t.Type != 0; t = scan(text, t) {
		tokens = append(tokens, t)
		if t.Type&Opens != 0 {
			depth++
		} else if t.Type&Closes != 0 {
			depth = max(depth-1, 0)
		}
		if depth > maxGraphDepth {
			return nil, fault.Errorf(fault.Syntax, "the graph is nested more than %d deep", maxGraphDepth)
		}
	}
	if len(tokens) == 0 {
		return nil, fault.Errorf(fault.Empty, "the meaning is empty")
	}
	return tokens, nil
}

// IsSpace reports whether c is white space in a graph notation, where a no-break space may be part of a name.
func IsSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\t' || c == '\n' || c == '\r') }

// SkipSpace returns the offset of the first byte from i on that is not white space in a graph notation.
func SkipSpace(text string, i int) int {
	for i < len(text) && IsSpace(text[i]) {
		i++
	}
	return i
}
