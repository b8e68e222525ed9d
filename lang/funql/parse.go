// Package funql reads and writes Prolog terms: FunQL, the variable-free programs of
// GeoQuery and SCAN, and GeoQuery's Prolog queries.
//
// The conjunction (a, b, c) is the term ','(a, b, c), the disjunction (a ; b) is ';'(a, b),
// and the negation \+ a is '\\+'(a). Lists and other infix operators are refused.
package funql

import (
	"cmp"
	"fmt"
	"iter"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/lang/fault"
	"github.com/graft/graft/lang/internal/syntax"
	"github.com/graft/graft/lang/tree"
)

// program and phrase are the grammar. A phrase is a name with any arguments, goals in brackets or
// a negation. A semicolon is a Comma too, and the builder tells the two apart.
type (
	program struct {
		Goals []*phrase `parser:"@@ ( Comma @@ )*"`
	}
	phrase struct {
		Pos     lexer.Position
		Head    syntax.Place `parser:"  @(Word | Quoted)"`
		Applied bool         `parser:"  ( @Open"`
		Args    []*phrase    `parser:"    ( @@ ( Comma @@ )* )? Close )?"`
		Goals   []*phrase    `parser:"| Open @@ ( Comma @@ )* Close"`
		Negated *phrase      `parser:"| Label @@"`
	}
)

var (
	parser = syntax.NewParser[program](split, ")")
	spaces = syntax.NewDelimiters("")
	// A name without these marks is not [foreign], which spares most names that pattern.
	foreignMarks = syntax.NewDelimiters(`=<>"[]{}`)
)

var (
	// application matches the start of a program: an identifier and a bracket.
	application = pattern.Lazy(`^[\pL_][\pL\pN_.-]*[\s\pZ]*\(`)
	// aside matches prose that would parse as a program, such as "Paris (France)".
	aside = pattern.Lazy(`^[^(]* \([^() ][^()]*\)$`)
	// foreign matches an unquoted name that is really a part of some syntax that is not read: a
	// keyword argument, an infix comparison, a string after a word, or a piece of a list.
	foreign = pattern.Lazy(`[\pL\pN_]\s*[\\<>!]?=|[\pL\pN_]\s*[<>]\s*[\pL\pN_.-]+$|"|^[\[{][^\]}]*$|^[^\[{]*[\]}]$`)
)

// Opens reports whether text starts like a program. It is stricter than the
// grammar, which accepts any lone word, or "2020-01-05 (09:30)".
func Opens(text string) bool {
	return strings.Contains(text, "(") && application().MatchString(text) && !aside().MatchString(text)
}

// Parse reads one program, whatever its spacing and quotes. An argument may be
// several unquoted words, as in stateid ( new york ). If the program is broken,
// Parse returns a [*fault.Error] along with the part before the fault, which may be nil.
// It is safe for concurrent use.
func Parse(src string) (*tree.Term, error) {
	parsed, err := parser.Parse(src)
	if parsed.Rule == nil {
		return nil, err
	}
	b := builder{src: src, tokens: parsed, terms: syntax.TermsFor(src)}
	term := b.program(parsed.Rule.Goals)
	if b.fault != nil {
		err = b.fault
	}
	term, err = syntax.Limit(src, term, err)
	if b.capitals && term != nil {
		markVariables(term)
	}
	return term, err
}

// isCode reports whether s is a numeral like 007 or 2.50. It is read as a name, since a number would lose its spelling.
func isCode(s string) bool { return tree.IsNumeral(s) && !isNumber(s) }

func isNumber(s string) bool { return tree.Atom(s).Kind == tree.Number }

// A builder turns phrases into terms, and notes the first fault that the grammar lets pass.
type builder struct {
	src    string
	tokens syntax.Clause[program]
	terms  syntax.Terms
	fault  *fault.Error
	// capitals is set if some name may be a variable.
	capitals bool
}

// program returns the term for a whole text. Goals need no brackets around them there, but each
// must have arguments, so that a line such as "f(a),train" is not taken for a conjunction.
func (b *builder) program(goals []*phrase) *tree.Term {
	if len(goals) == 0 {
		return nil
	}
	for i, goal := range goals[1:] {
		if b.isAtom(goal) || b.isAtom(goals[i]) {
			first := b.term(goals[0], true)
			mark := b.before(goal)
			b.fault = cmp.Or(b.fault, syntax.Unexpected(b.src, mark))
			return first
		}
	}
	if len(goals) == 1 {
		return b.term(goals[0], true)
	}
	return b.goals(goals)
}

func (b *builder) isAtom(p *phrase) bool {
	return !p.Applied && b.tokens.At(&p.Head).Value != ""
}

// before returns the token before a phrase that does not start the text.
func (b *builder) before(p *phrase) syntax.Token {
	return b.tokens.At(&syntax.Place{Pos: lexer.Position{Column: max(p.Pos.Column-1, 0)}})
}

// runs divides phrases wherever a mark stands between two.
func (b *builder) runs(phrases []*phrase, mark string) iter.Seq[[]*phrase] {
	return func(yield func([]*phrase) bool) {
		start := 0
		for end := 1; end <= len(phrases); end++ {
			if end < len(phrases) && b.before(phrases[end]).Value != mark {
				continue
			}
			if !yield(phrases[start:end]) {
				return
			}
			start = end
		}
	}
}

// goals returns a conjunction, or a disjunction of them, since a comma binds more tightly than a semicolon.
func (b *builder) goals(phrases []*phrase) *tree.Term {
	t := b.terms.New(tree.Term{Kind: tree.Compound, Name: disjunction})
	for run := range b.runs(phrases, disjunction) {
		if len(run) == len(phrases) {
			t.Name = conjunction
			return b.withArgs(t, phrases...)
		}
		b.addRun(t, run)
	}
	return t
}

// addRun gives t one more argument: a phrase, or several with the marks between them.
func (b *builder) addRun(t *tree.Term, run []*phrase) {
	if len(run) > 1 {
		t.Args = append(t.Args, b.goals(run))
		return
	}
	arg := b.term(run[0], false)
	if arg != nil {
		t.Args = append(t.Args, arg)
	}
}

func (b *builder) term(p *phrase, outermost bool) *tree.Term {
	switch {
	case p == nil || b.fault != nil:
		return nil
	case p.Negated != nil:
		return b.withArgs(b.terms.New(tree.Term{Kind: tree.Compound, Name: negation}), p.Negated)
	case p.Goals != nil:
		return b.goals(p.Goals)
	}
	head := b.tokens.At(&p.Head)
	if head.Value == "" {
		return nil
	}
	t := b.named(head, p.Applied, outermost)
	if t == nil {
		return nil
	}
	return b.withArgs(t, p.Args...)
}

// named returns the term for a name, without any arguments. Only an argument with none of its own may be several words.
func (b *builder) named(token syntax.Token, applied, outermost bool) *tree.Term {
	t := b.terms.New(tree.Atom(token.Value))
	firstWord := spaces.WordLength(t.Name)
	switch {
	case token.Type == syntax.Quoted:
		t.Name, _ = unquote(t.Name)
		t.Quoted = true
	case isForeign(t.Name):
		b.fault = syntax.ErrorAt(b.src, token.Offset, fmt.Sprintf("%.40q is no name: keyword arguments, lists and infix operators are not read", t.Name))
		return nil
	case firstWord < len(t.Name):
		if applied || outermost {
			b.fault = syntax.ErrorAt(b.src, token.Offset+firstWord, fmt.Sprintf("expected a bracket or a comma after %.40q", t.Name[:firstWord]))
			return nil
		}
		t.Name = strings.Join(strings.Fields(t.Name), " ")
	}
	if applied {
		t.Kind = tree.Compound
	}
	b.capitals = b.capitals || mayBeVariable(t)
	return t
}

func isForeign(word string) bool {
	return foreignMarks.WordLength(word) < len(word) && foreign().MatchString(word)
}

func (b *builder) withArgs(t *tree.Term, args ...*phrase) *tree.Term {
	t.Args = b.terms.Args(len(args))
	for run := range b.runs(args, conjunction) {
		b.addRun(t, run)
	}
	return t
}
