// Package tokens reads and writes meanings that are a run of tokens, such as SCAN's actions or SQL.
//
// The run I_JUMP I_LOOK is the term tokens('I_JUMP', 'I_LOOK').
package tokens

import (
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/graft/graft/lang/internal/syntax"
	"github.com/graft/graft/lang/tree"
)

// run is the whole grammar.
type run struct {
	Words []syntax.Place `parser:"@(Word+)"`
}

var (
	spaces = syntax.NewDelimiters("")
	parser = syntax.NewParser[run](func(rest string) (lexer.TokenType, int) { return syntax.Word, spaces.WordLength(rest) }, "")
)

// Parse splits a text at white space. It fails only if the text is blank or too long.
func Parse(src string) (*tree.Term, error) {
	parsed, err := parser.Parse(src)
	if err != nil {
		return nil, err
	}
	atoms := make([]tree.Term, len(parsed.Rule.Words))
	t := &tree.Term{Kind: tree.Compound, Name: "tokens", Args: make([]*tree.Term, len(atoms))}
	for i := range parsed.Rule.Words {
		atoms[i] = tree.Atom(parsed.At(&parsed.Rule.Words[i]).Value)
		t.Args[i] = &atoms[i]
	}
	return syntax.Limit(src, t, nil)
}

// Append appends the atoms of a term with spaces between them. There is only one style.
func Append(buf []byte, _ *tree.Style, t *tree.Term) []byte {
	start := len(buf)
	for atom := range t.Preorder() {
		if atom.Kind == tree.Compound {
			continue
		}
		if len(buf) > start {
			buf = append(buf, ' ')
		}
		buf = append(buf, atom.Name...)
	}
	return buf
}
