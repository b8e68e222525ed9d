package penman

import (
	"fmt"
	"strings"

	"github.com/graft/graft/lang/graph"
)

// Append appends a graph to buf on one line, without its alignments. It is laid out by
// [Arrange]. A graph in several pieces is written as several, so that it reads back ill-formed rather than smaller.
func Append(buf []byte, g *graph.Graph) []byte { return printer{Graph: Arrange(g)}.appendAll(buf) }

// AppendAligned is like [Append], but writes the graph's alignments, each in the form ~e.2 or as Chinese AMR has it.
func AppendAligned(buf []byte, g *graph.Graph) []byte {
	return printer{Graph: Arrange(g), aligned: true}.appendAll(buf)
}

type printer struct {
	*graph.Graph
	aligned bool
}

func (p printer) appendAll(buf []byte) []byte {
	for n := 0; n < len(p.Concepts); n = nestedUpTo(p.Graph, n) {
		if n > 0 {
			buf = append(buf, ' ')
		}
		buf = p.appendNode(buf, n)
	}
	return buf
}

func (p printer) appendNode(buf []byte, n int) []byte {
	c := &p.Concepts[n]
	buf = append(buf, '(')
	buf = append(buf, c.Variable...)
	buf = append(buf, " / "...)
	buf = c.AppendName(buf)
	buf = p.appendWords(buf, c.Words)
	for i := range c.Edges {
		e := &c.Edges[i]
		buf = append(buf, " :"...)
		buf = append(buf, e.Label...)
		buf = p.appendWords(buf, e.LabelWords)
		buf = append(buf, ' ')
		switch {
		case e.Nested:
			buf = p.appendNode(buf, e.Target)
			continue
		case e.Kind == graph.ToConcept && !p.Dangles(*e):
			buf = append(buf, p.Concepts[e.Target].Variable...)
		case p.aligned && isWordNumber(e.Words) && e.Text != "" && symbolEnd(e.Text, 0) == len(e.Text):
			buf = append(buf, e.Words+"/"+e.Text...)
		case e.Kind == graph.ToName:
			buf = appendString(buf, e.Text)
		default:
			buf = append(buf, e.Text...)
		}
		buf = p.appendWords(buf, e.Words)
	}
	return append(buf, ')')
}

func (p printer) appendWords(buf []byte, words string) []byte {
	switch {
	case !p.aligned, words == "", isWordNumber(words):
		return buf
	case words[0] == '(':
		return append(buf, words...)
	}
	return append(append(buf, "~e."...), words...)
}

// appendString appends text in quotes, with the escapes of JSON. No tab or line break is left in it.
func appendString(buf []byte, text string) []byte {
	buf = append(buf, '"')
	for _, c := range []byte(text) {
		switch {
		case c == '"', c == '\\':
			buf = append(buf, '\\', c)
		case c == '\t':
			buf = append(buf, `\t`...)
		case c == '\n':
			buf = append(buf, `\n`...)
		case 0 < c && c < ' ':
			buf = fmt.Appendf(buf, `\u%04x`, c)
		default:
			buf = append(buf, c)
		}
	}
	return append(buf, '"')
}

// AppendIndented appends the text of a graph with a line for each role, as AMR's releases have it.
// Alignments stay, and pointers become variables, so that other tools can read it. A text that does not parse is appended as it is.
func AppendIndented(buf []byte, text string) []byte {
	if _, err := Parse(text); err != nil {
		return append(buf, text...)
	}
	const indent = "      "
	depth := 0
	inName := false
	for previous, t := (token{}), scan(text, token{}); t.Type != endToken; previous, t = t, scan(text, t) {
		switch {
		case t.Type == roleToken && !inName:
			buf = append(append(buf, '\n'), strings.Repeat(indent, min(depth, maxIndent))...)
		case t.Type != closeToken && previous.Type != openToken && previous.Type != endToken:
			buf = append(buf, ' ')
		}
		buf = append(buf, standard(t.Value)...)
		buf = append(buf, strings.TrimSpace(text[t.End():alignedEnd(text, t)])...)
		switch t.Type {
		case pointerToken:
			buf = append(buf, " /"...)
		case openToken:
			depth++
		case closeToken:
			depth--
			inName = false
		case conceptToken:
			inName = t.Value == "name" // The words of a name share its line.
		}
	}
	return buf
}

// maxIndent bounds the levels of indentation, so that the output stays in proportion to the graph.
const maxIndent = 40
