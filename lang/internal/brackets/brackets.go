// Package brackets reads and writes nested lists of atoms, of which S-expressions and TOP are two dialects.
package brackets

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/graft/graft/lang/internal/syntax"
	"github.com/graft/graft/lang/tree"
)

// sequence is the grammar, both of a list and of a whole text. Each list is parsed as a clause of its own, and is a List where it is nested.
type sequence struct {
	Items []syntax.Place `parser:"OpenList @( ( Word | List )* ) CloseList | @( ( Word | List )+ )"`
}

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
	parser     *syntax.Parser[sequence]
}

// NewReader returns the reader of a dialect.
func NewReader(d Dialect) *Reader {
	r := &Reader{Dialect: d, delimiters: syntax.NewDelimiters(d.Open + d.Close)}
	r.parser = syntax.NewParser[sequence](r.split, d.Close)
	return r
}

func (r *Reader) split(rest string) (kind lexer.TokenType, length int) {
	switch {
	case rest[0] == r.Open[0]:
		return syntax.OpenList, 1
	case rest[0] == r.Close[0]:
		return syntax.CloseList, 1
	case rest[0] == '"' && r.Strings:
		return syntax.Word, syntax.StringLength(rest)
	}
	return syntax.Word, r.delimiters.WordLength(rest)
}

// Parse reads one list or atom. A list that starts with an atom has that for its
// functor, and any other list has the empty name. With an error, which is a
// *fault.Error, Parse returns the part before the fault, or nil.
func (r *Reader) Parse(src string) (*tree.Term, error) {
	parsed, err := r.parser.Parse(src)
	if parsed.Rule == nil {
		return nil, err
	}
	terms := syntax.TermsFor(src)
	roots := r.read(parsed, &terms)
	if len(roots) == 0 {
		return nil, err
	}
	isAtom := func(t *tree.Term) bool { return t.Kind != tree.Compound }
	if len(roots) > 1 && r.Roots != "" && !slices.ContainsFunc(roots, isAtom) {
		return syntax.Limit(src, &tree.Term{Kind: tree.Compound, Name: r.Roots, Args: roots}, err)
	}
	if len(roots) > 1 && err == nil {
		err = syntax.Unexpected(src, parsed.At(&parsed.Rule.Items[1]))
	}
	return syntax.Limit(src, roots[0], err)
}

// read returns the terms for the items of a list or of a whole text.
func (r *Reader) read(c syntax.Clause[sequence], terms *syntax.Terms) []*tree.Term {
	read := terms.Args(len(c.Rule.Items))
	for i := range c.Rule.Items {
		place := &c.Rule.Items[i]
		token := c.At(place)
		switch token.Type {
		case syntax.Word:
			read = append(read, terms.New(r.Atom(token.Value)))
		case syntax.OpenList:
			read = append(read, terms.New(list(r.read(c.Inside(place), terms))))
		}
	}
	if r.Combine != nil {
		return r.Combine(read)
	}
	return read
}

func list(items []*tree.Term) tree.Term {
	if len(items) > 0 && items[0].Kind != tree.Compound {
		return tree.Term{Kind: tree.Compound, Name: items[0].Name, Args: items[1:]}
	}
	return tree.Term{Kind: tree.Compound, Args: items}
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
func AppendList(buf []byte, s, usual *tree.Style, t *tree.Term, appendItem syntax.Printer) []byte {
	open := cmp.Or(s.Open, usual.Open)
	if t.Name == "" && len(t.Args) == 0 {
		open = strings.TrimSpace(open)
	}
	buf = append(append(buf, open...), t.Name...)
	if t.Name != "" && len(t.Args) > 0 {
		buf = append(buf, ' ')
	}
	buf = syntax.AppendArgs(buf, s, t, " ", appendItem)
	return append(buf, cmp.Or(s.Close, usual.Close)...)
}
