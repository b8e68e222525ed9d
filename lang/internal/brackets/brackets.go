// Package brackets reads and writes nested lists of atoms, of which S-expressions and TOP are two dialects.
package brackets

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/graft/graft/lang/internal/syntax"
	"github.com/graft/graft/lang/tree"
)

// text and list are the grammar. Participle takes about a microsecond for each
// capture, so a bracket's token includes the atoms that follow it, and any lists of atoms alone.
type (
	text struct {
		Atoms lexer.Token `parser:"@Word?"`
		Lists []list      `parser:"@@*"`
	}
	list struct {
		Open  lexer.Token `parser:"@Open"`
		Lists []list      `parser:"@@*"`
		Close lexer.Token `parser:"@Close"`
	}
)

// A Dialect says what the brackets and the atoms are.
type Dialect struct {
	Open, Close string
	// Strings makes one atom of whatever is in double quotes. The quotes stay in its name.
	Strings bool
	// Atom returns the term for an atom.
	Atom func(text string) tree.Term
	// Combine, if set, may merge some of the items of a list before they become a term.
	Combine func(items []*tree.Term) []*tree.Term
	// Roots, if set, is the functor that joins a text of several lists. Otherwise such a text is an error.
	Roots string
}

// A Reader parses one dialect. It is safe for concurrent use.
type Reader struct {
	Dialect
	delimiters *syntax.Delimiters
	parser     *syntax.Parser[text]
}

// NewReader returns the reader of a dialect.
func NewReader(d Dialect) *Reader {
	r := &Reader{Dialect: d, delimiters: syntax.NewDelimiters(d.Open + d.Close)}
	r.parser = syntax.NewParser[text](r.split, d.Close)
	return r
}

func (r *Reader) split(rest string) (kind lexer.TokenType, length int) {
	switch rest[0] {
	case r.Open[0]:
		kind, length = syntax.Open, 1
	case r.Close[0]:
		kind, length = syntax.Close, 1
	default:
		kind = syntax.Word
	}
	for {
		ahead := syntax.TrimSpace(rest[length:])
		switch n := cmp.Or(r.flatLength(ahead), r.atomLength(ahead)); {
		case n > 0:
			length = len(rest) - len(ahead) + n
		case length == 0:
			return kind, n
		default:
			return kind, length
		}
	}
}

// flatLength returns the length of the list that s starts with if it holds only atoms, and otherwise 0.
func (r *Reader) flatLength(s string) int {
	if s == "" || s[0] != r.Open[0] {
		return 0
	}
	for rest, n := s, 1; n > 0; n = r.atomLength(rest) {
		if rest = syntax.TrimSpace(rest[n:]); rest != "" && rest[0] == r.Close[0] {
			return len(s) - len(rest) + 1
		}
	}
	return 0
}

// atomLength returns the length of the atom that s starts with, 0 if there is none, or -1 for an unclosed string.
func (r *Reader) atomLength(s string) int {
	if !r.Strings || s == "" || s[0] != '"' {
		return r.delimiters.WordLength(s)
	}
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return -1
}

// Parse reads one list or atom. A list that starts with an atom has that for its
// functor, and any other list has the empty name. With an error, which is a
// *fault.Error, Parse returns the part before the fault, or nil.
func (r *Reader) Parse(src string) (*tree.Term, error) {
	parsed, tokens, err := r.parser.Parse(src)
	if parsed == nil {
		return nil, err
	}
	b := builder{Reader: r, tokens: tokens, terms: syntax.TermsFor(src), items: make([]*tree.Term, 0, 16)}
	items := b.read(tokens.At(&parsed.Atoms).Value, parsed.Lists)
	if len(items) == 0 {
		return nil, err
	}
	isAtom := func(t *tree.Term) bool { return t.Kind != tree.Compound }
	if len(items) > 1 && r.Roots != "" && !slices.ContainsFunc(items, isAtom) {
		roots := &tree.Term{Kind: tree.Compound, Name: r.Roots, Args: slices.Clone(items)}
		return syntax.Limit(src, roots, err)
	}
	if len(items) > 1 && err == nil {
		err = b.surplus(src, parsed)
	}
	return syntax.Limit(src, items[0], err)
}

// surplus returns the error for a text that goes on after its first list or atom.
func (b *builder) surplus(src string, parsed *text) error {
	rest := syntax.TrimSpace(src)
	if b.tokens.At(&parsed.Atoms).Value != "" {
		rest = syntax.TrimSpace(rest[b.atomLength(rest):])
	} else {
		rest = syntax.TrimSpace(src[b.tokens.At(&parsed.Lists[0].Close).Offset+1:])
	}
	return syntax.ErrorAt(src, len(src)-len(rest), fmt.Sprintf("unexpected %.40q", rest[:max(b.atomLength(rest), 1)]))
}

// A builder turns lists into terms.
type builder struct {
	*Reader
	tokens syntax.Tokens
	terms  syntax.Terms
	items  []*tree.Term // a stack: those of each list that is being read
}

func (b *builder) push(t tree.Term) { b.items = append(b.items, b.terms.New(t)) }

func (b *builder) pushAtoms(atoms string) {
	for atoms = syntax.TrimSpace(atoms); atoms != ""; {
		n := b.flatLength(atoms)
		if n > 0 {
			b.pushList(atoms[1:n-1], nil)
		} else {
			n = b.atomLength(atoms)
			b.push(b.Atom(atoms[:n]))
		}
		atoms = syntax.TrimSpace(atoms[n:])
	}
}

func (b *builder) pushList(atoms string, lists []list) {
	t, items := tree.Term{Kind: tree.Compound}, b.read(atoms, lists)
	if len(items) > 0 && items[0].Kind != tree.Compound {
		t.Name, items = items[0].Name, items[1:]
	}
	t.Args = append(b.terms.Args(len(items)), items...)
	b.push(t)
}

// read returns the terms of some atoms and of the lists after them. The slice is valid until the next push.
func (b *builder) read(atoms string, lists []list) []*tree.Term {
	first := len(b.items)
	b.pushAtoms(atoms)
	for i := range lists {
		l := &lists[i]
		open := b.tokens.At(&l.Open).Value
		if open == "" {
			break
		}
		b.pushList(open[1:], l.Lists)
		b.pushAtoms(strings.TrimPrefix(b.tokens.At(&l.Close).Value, b.Close))
	}
	items := b.items[first:]
	if b.items = b.items[:first]; b.Combine != nil {
		return b.Combine(items)
	}
	return items
}

// DetectStyle returns the spacing that most of the brackets have on their inner side.
func (r *Reader) DetectStyle(programs iter.Seq[string]) tree.Style {
	var open, closing int // the votes for a space less the votes against
	for p := range programs {
		open += 2*strings.Count(p, r.Open+" ") - strings.Count(p, r.Open)
		closing += 2*strings.Count(p, " "+r.Close) - strings.Count(p, r.Close)
	}
	style := tree.Style{Open: r.Open, Close: r.Close}
	if open > 0 {
		style.Open += " "
	}
	if closing > 0 {
		style.Close = " " + style.Close
	}
	return style
}

// AppendList appends a compound term as a list, and calls appendItem for each argument.
// The brackets are spaced as in the style, or else as in usual.
func AppendList(buf []byte, s, usual *tree.Style, t *tree.Term, appendItem func([]byte, *tree.Style, *tree.Term) []byte) []byte {
	open := cmp.Or(s.Open, usual.Open)
	if t.Name == "" && len(t.Args) == 0 {
		open = strings.TrimSpace(open)
	}
	buf = append(append(buf, open...), t.Name...)
	for i, arg := range t.Args {
		if i > 0 || t.Name != "" {
			buf = append(buf, ' ')
		}
		buf = appendItem(buf, s, arg)
	}
	return append(buf, cmp.Or(s.Close, usual.Close)...)
}
