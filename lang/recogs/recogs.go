// Package recogs reads and writes the logical forms with variables of COGS, ReCOGS and SLOG.
//
// The form * cake ( 1 ) ; eat ( 2 ) AND theme ( 2 , 1 ) is the term ';'('*'(cake(1)), 'AND'(eat(2), theme(2, 1))).
// A name loses the spaces within it, so eat . theme is 'eat.theme' and x _ 1 is x_1.
// LAMBDA a . cake ( a ) is 'LAMBDA'(a, cake(a)).
package recogs

import (
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/lang/internal/syntax"
	"github.com/graft/graft/lang/tree"
)

// form and conjunct are the grammar. A Label is LAMBDA with its variable.
type (
	form struct {
		Lambdas []syntax.Place `parser:"@( Label* )"`
		First   *conjunct      `parser:"@@"`
		Rest    []next         `parser:"@@*"`
	}
	next struct {
		Separator syntax.Place `parser:"@Infix"`
		Conjunct  *conjunct    `parser:"@@"`
	}
	conjunct struct {
		Starred   bool         `parser:"@Star?"`
		Predicate syntax.Place `parser:"@Word"`
		Args      []argument   `parser:"( Open @@ ( Comma @@ )* Close )?"`
	}
	argument struct {
		Token syntax.Place `parser:"@Word"`
	}
)

// The functors that are no predicates.
const (
	sequence = ";"
	and      = "AND"
	definite = "*"
	lambda   = "LAMBDA"
)

var (
	delimiters = syntax.NewDelimiters("(),;*._")
	parser     = syntax.NewParser[form](split, ")")
	binding    = pattern.Lazy(`^LAMBDA\s+\w+\s*\.`)
	// opening matches a first conjunct that has an index, and either an x before that or another conjunct after it.
	opening = pattern.Lazy(`^(\*\s*)?[^\s().,;]+(\s*\.\s*[^\s().,;]+)*\s*\(\s*(x\s*_\s*\d+\s*[,)]|\d+\s*(,[^()]*)?\)\s*(;|AND\s))`)
)

// Opens reports whether text starts like a form.
func Opens(text string) bool { return opening().MatchString(text) || binding().MatchString(text) }

func split(rest string) (lexer.TokenType, int) {
	switch rest[0] {
	case '(', ')', ',', ';', '*':
		return syntax.Marks[rest[0]], 1
	}
	length := delimiters.WordLength(rest)
	switch {
	case length == 0:
		return syntax.Quoted, 1 // a stray dot or underscore: the grammar has no use for this type, and so rejects it
	case rest[:length] == and:
		return syntax.Infix, length
	case rest[:length] == lambda && binding().MatchString(rest):
		return syntax.Label, len(binding().FindString(rest))
	}
	for {
		ahead := syntax.TrimSpace(rest[length:])
		if ahead == "" || ahead[0] != '.' && ahead[0] != '_' {
			return syntax.Word, length
		}
		part := syntax.TrimSpace(ahead[1:])
		length = len(rest) - len(part) + delimiters.WordLength(part)
	}
}

// Parse reads one form. With an error, it returns the part before the fault, or nil.
func Parse(src string) (*tree.Term, error) {
	tokens, err := parser.Parse(src)
	parsed := tokens.Rule
	if parsed == nil || parsed.First == nil {
		return nil, err
	}
	b := builder{tokens: tokens}
	for _, prefix := range parsed.Lambdas {
		variable := strings.Trim(strings.TrimPrefix(tokens.At(&prefix).Value, lambda), ".")
		b.bound = append(b.bound, strings.TrimSpace(variable))
	}
	var sections []*tree.Term
	conjuncts := b.add(nil, parsed.First)
	for _, n := range parsed.Rest {
		if tokens.At(&n.Separator).Value == sequence {
			sections = addJoined(sections, and, conjuncts)
			conjuncts = nil
		}
		conjuncts = b.add(conjuncts, n.Conjunct)
	}
	whole := addJoined(nil, sequence, addJoined(sections, and, conjuncts))
	if whole == nil {
		return nil, err
	}
	t := whole[0]
	for _, name := range slices.Backward(b.bound) {
		t = compound(lambda, &tree.Term{Name: name, Variable: true}, t)
	}
	return syntax.Limit(src, t, err)
}

func compound(functor string, args ...*tree.Term) *tree.Term {
	return &tree.Term{Kind: tree.Compound, Name: functor, Args: args}
}

// addJoined appends to terms the only one of parts, or else all of them under a functor.
func addJoined(terms []*tree.Term, functor string, parts []*tree.Term) []*tree.Term {
	if len(parts) <= 1 {
		return append(terms, parts...)
	}
	return append(terms, compound(functor, parts...))
}

// A builder turns conjuncts into terms.
type builder struct {
	tokens syntax.Clause[form]
	bound  []string // by LAMBDA
}

func (b *builder) name(token *syntax.Place) string {
	return strings.Join(strings.Fields(b.tokens.At(token).Value), "")
}

// add appends the term for a conjunct, unless none of it parsed.
func (b *builder) add(terms []*tree.Term, c *conjunct) []*tree.Term {
	if c == nil || b.name(&c.Predicate) == "" {
		return terms
	}
	t := new(tree.Atom(b.name(&c.Predicate)))
	for i := range c.Args {
		name := b.name(&c.Args[i].Token)
		if name != "" {
			arg := tree.Atom(name)
			arg.Variable = IsVariable(name) || slices.Contains(b.bound, name)
			t.Kind = tree.Compound
			t.Args = append(t.Args, &arg)
		}
	}
	if c.Starred {
		t = compound(definite, t)
	}
	return append(terms, t)
}

// IsVariable reports whether an argument is an index, such as 4 or x_4.
func IsVariable(name string) bool {
	index := strings.TrimPrefix(name, "x_")
	return index != "" && strings.Trim(index, "0123456789") == ""
}

// Append appends a form or a part of one. There is only one style, with spaces around every mark.
func Append(buf []byte, s *tree.Style, t *tree.Term) []byte {
	switch {
	case t.Name == definite && len(t.Args) == 1:
		return Append(append(buf, "* "...), s, t.Args[0])
	case t.Name == lambda && len(t.Args) == 2:
		buf = Append(append(buf, "LAMBDA "...), s, t.Args[0])
		return Append(append(buf, " . "...), s, t.Args[1])
	case len(t.Args) > 0 && (t.Name == sequence || t.Name == and):
		return syntax.AppendArgs(buf, s, t, " "+t.Name+" ", Append)
	case strings.HasPrefix(t.Name, "x_"):
		buf = append(append(buf, "x _ "...), t.Name[len("x_"):]...)
	default:
		buf = append(buf, strings.ReplaceAll(t.Name, ".", " . ")...)
	}
	if len(t.Args) == 0 {
		return buf
	}
	buf = syntax.AppendArgs(append(buf, " ( "...), s, t, " , ", Append)
	return append(buf, " )"...)
}
