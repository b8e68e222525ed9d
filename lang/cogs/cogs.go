// Package cogs reads and writes the variable-free logical forms of COGS and SLOG.
//
// A role is a functor around its filler, and so is the star of a definite noun. The form
// eat ( theme = * cake ( nmod . on = table ) ) is the term eat(theme('*'(cake('nmod.on'(table))))).
package cogs

import (
	"cmp"
	"iter"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/lang/internal/syntax"
	"github.com/graft/graft/lang/tree"
)

// phrase and argument are the grammar.
type (
	phrase struct {
		Head syntax.Place `parser:"@Word"`
		Args []argument   `parser:"( Open @@ ( Comma @@ )* Close )?"`
	}
	argument struct {
		Role syntax.Place `parser:"@Label"`
		phrase
	}
)

const (
	definite = "*"
	// stray is for a mark or a dotted name that is out of place. The grammar has no use for this type, and so rejects it.
	stray = syntax.Quoted
)

var (
	delimiters = syntax.NewDelimiters("(),=*.")
	parser     = syntax.NewParser[phrase](split, ")")
)

// split makes one Word of a noun and its star, and one Label of a role such as "nmod . on =".
func split(rest string) (lexer.TokenType, int) {
	switch rest[0] {
	case '(', ')', ',':
		return syntax.Marks[rest[0]], 1
	}
	head := syntax.TrimSpace(strings.TrimPrefix(rest, definite))
	end := func(word string) int { return len(rest) - len(word) + delimiters.WordLength(word) }
	if delimiters.WordLength(head) == 0 {
		return stray, 1
	}
	length := end(head)
	for kind := syntax.Word; ; kind = stray {
		ahead := syntax.TrimSpace(rest[length:])
		switch {
		case len(head) < len(rest):
			return kind, length
		case strings.HasPrefix(ahead, "="):
			return syntax.Label, len(rest) - len(ahead) + 1
		case strings.HasPrefix(ahead, "."):
			length = end(syntax.TrimSpace(ahead[1:]))
		default:
			return kind, length
		}
	}
}

// Parse reads one form. With an error, it returns the part before the fault, or nil.
func Parse(src string) (*tree.Term, error) {
	parsed, err := parser.Parse(src)
	if parsed.Rule == nil {
		return nil, err
	}
	b := builder{parsed, syntax.TermsFor(src)}
	return syntax.Limit(src, b.term(parsed.Rule), err)
}

// A builder turns phrases into terms.
type builder struct {
	tokens syntax.Clause[phrase]
	terms  syntax.Terms
}

func (b *builder) term(p *phrase) *tree.Term {
	head := b.tokens.At(&p.Head).Value
	if head == "" {
		return nil
	}
	name, starred := strings.CutPrefix(head, definite)
	t := b.terms.New(tree.Atom(syntax.TrimSpace(name)))
	t.Args = b.terms.Args(len(p.Args))
	for i := range p.Args {
		filler := b.term(&p.Args[i].phrase)
		if filler != nil {
			role := strings.TrimSpace(strings.TrimSuffix(b.tokens.At(&p.Args[i].Role).Value, "="))
			if strings.Contains(role, ".") {
				role = strings.Join(strings.Fields(role), "")
			}
			t.Kind = tree.Compound
			t.Args = append(t.Args, b.wrap(role, filler))
		}
	}
	if starred {
		return b.wrap(definite, t)
	}
	return t
}

func (b *builder) wrap(functor string, t *tree.Term) *tree.Term {
	return b.terms.New(tree.Term{Kind: tree.Compound, Name: functor, Args: append(b.terms.Args(1), t)})
}

// isRole reports whether a term is a role with its filler. Roles and phrases alternate, and a word alone is a phrase.
func isRole(t *tree.Term) bool { return len(t.Args) == 1 && t.Name != definite && !isRole(t.Args[0]) }

// Append appends a form, or a role with its filler. The zero style is COGS's, with spaces around every mark.
func Append(buf []byte, s *tree.Style, t *tree.Term) []byte {
	if isRole(t) {
		return appendRole(buf, s, t)
	}
	return appendPhrase(buf, s, t)
}

func appendRole(buf []byte, s *tree.Style, t *tree.Term) []byte {
	if len(t.Args) != 1 { // rules can build such a term, though no text is read as one
		return appendPhrase(buf, s, t)
	}
	buf = append(append(buf, strings.ReplaceAll(t.Name, ".", " . ")...), " = "...)
	return appendPhrase(buf, s, t.Args[0])
}

func appendPhrase(buf []byte, s *tree.Style, t *tree.Term) []byte {
	buf = append(buf, t.Name...)
	if len(t.Args) == 0 {
		return buf
	}
	if t.Name == definite && len(t.Args) == 1 {
		return appendPhrase(append(buf, ' '), s, t.Args[0])
	}
	buf = append(buf, cmp.Or(s.Open, " ( ")...)
	buf = syntax.AppendArgs(buf, s, t, cmp.Or(s.Comma, " , "), appendRole)
	return append(buf, cmp.Or(s.Close, " )")...)
}

// DetectStyle tells forms with spaces around their brackets and commas from forms without.
func DetectStyle(forms iter.Seq[string]) tree.Style {
	tight := 0
	for form := range forms {
		tight += strings.Count(form, "(") - 2*strings.Count(form, "( ")
	}
	if tight > 0 {
		return tree.Style{Open: "(", Close: ")", Comma: ", "}
	}
	return tree.Style{}
}

var firstRole = pattern.Lazy(`^(\*\s*)?[\pL\pN_-]+\s*\(\s*[\pL_][\pL\pN_ .-]* = `)

// Opens reports whether text starts with a word, a bracket and a role. A text with quotes is some other language's call.
func Opens(text string) bool {
	return strings.Contains(text, " = ") && !strings.ContainsAny(text, `'"`) && firstRole().MatchString(text)
}
