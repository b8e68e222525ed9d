package datalog

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/graft/graft/lang/internal/syntax"
)

// A shaper turns what the grammar matched into a syntax tree. It tells goals from terms, and applies the
// precedence of operators. It records the first error and carries on with placeholders, so its methods return no
// errors.
type shaper struct {
	syntax.Clause[statementRule] // the statement, or the brackets in it that are being read

	source *Source
	err    **Error // shared by the shapers of one statement
}

func (s shaper) pos(t syntax.Token) Pos { return Pos{s.source, t.Offset} }

func (s shaper) fail(err *Error) {
	if *s.err == nil {
		*s.err = err
	}
}

// group returns the body in an operand such as (a, b), or nil, and the shaper that reads it.
func (s shaper) group(r *operandRule) (shaper, *bodyRule) {
	s.Clause = s.Inside(&r.Simple)
	if s.Rule == nil {
		return s, nil
	}
	return s, s.Rule.Bracket.Group
}

func (s shaper) statement(writing Writing) Statement {
	r := s.Rule
	switch {
	case r.Clause != nil:
		return &Clause{writing, s.atom(s.operand(r.Clause.Head)), s.body(r.Clause.Body)}
	case r.Directive != nil:
		return &Directive{writing, s.At(&r.Directive.Name).Value, s.terms(r.Directive.Args)}
	}
	q := &Query{Writing: writing, Body: s.body(r.Query.Body)}
	for _, c := range r.Query.Select {
		column := Column{Value: s.term(c.Value)}
		name := s.At(&c.As)
		if name.Type == tokenLeaf {
			column.As = &Variable{s.pos(name), name.Value}
		}
		q.Select = append(q.Select, column)
	}
	for _, k := range r.Query.Order {
		q.Order = append(q.Order, SortKey{s.term(k.Value), k.Descending})
	}
	if r.Query.Limit != nil {
		q.Limit = s.operand(r.Query.Limit)
	}
	return q
}

func (s shaper) body(r *bodyRule) Body {
	var branches []Body
	for ; r != nil; r = r.Else {
		var branch Body
		for _, e := range r.Conjuncts {
			branch = append(branch, s.goals(e)...)
		}
		branches = append(branches, branch)
	}
	switch len(branches) {
	case 0:
		return nil
	case 1:
		return branches[0]
	}
	return Body{&Or{branches[0][0].Position(), branches}}
}

// goals reads an expression as a goal. The result has several goals if the expression is a conjunction in
// brackets.
func (s shaper) goals(e *expressionRule) Body {
	prefix := s.At(&e.First.Prefix)
	if prefix.Value == "not" {
		return Body{&Not{s.pos(prefix), s.goals(&expressionRule{e.First.Operand, e.Rest})}}
	}
	inner, group := s.group(e.First)
	if group != nil && len(e.Rest) == 0 {
		return inner.body(group)
	}
	for i, o := range e.Rest {
		op := s.At(&o.Op)
		if precedence(op.Value) == 0 {
			left, right := s.arithmetic(e.First, e.Rest[:i]), s.arithmetic(o.Operand, e.Rest[i+1:])
			return Body{&Comparison{s.pos(op), op.Value, left, right}}
		}
	}
	return Body{s.atom(s.term(e))}
}

func (s shaper) atom(t Term) *Atom {
	switch t := t.(type) {
	case *Compound:
		return &Atom{t.Pos, t.Functor, t.Args}
	case *Symbol:
		return &Atom{Pos: t.Pos, Name: t.Name}
	case *Aggregate:
		s.fail(t.Errorf("an aggregate is a value, not a goal").Advise("write: N = %s { ... }", t.Name))
	default:
		s.fail(t.Position().Errorf("%s is a value, not a goal", t).Advise("a goal is an atom such as p(X), or a comparison"))
	}
	return &Atom{Pos: t.Position()}
}

// precedence is 0 for a comparison, and higher for operators that bind tighter.
func precedence(op string) int {
	switch op {
	case "+", "-":
		return 1
	case "*", "/", "//", "mod":
		return 2
	}
	return 0
}

func (s shaper) terms(rules []*expressionRule) []Term {
	terms := make([]Term, 0, len(rules))
	for _, e := range rules {
		terms = append(terms, s.term(e))
	}
	return terms
}

// term reads an expression as a value.
func (s shaper) term(e *expressionRule) Term { return s.arithmetic(e.First, e.Rest) }

// arithmetic applies operations to an operand, by precedence climbing. All operators associate to the left.
func (s shaper) arithmetic(first *operandRule, rest []*operationRule) Term {
	left := s.operand(first)
	for len(rest) > 0 {
		op := s.At(&rest[0].Op)
		if precedence(op.Value) == 0 {
			s.fail(s.pos(op).Errorf("a comparison is a goal, not a value").Advise("make it a goal of its own"))
		}
		tighter := 1
		for tighter < len(rest) && precedence(s.At(&rest[tighter].Op).Value) > precedence(op.Value) {
			tighter++
		}
		left = &Arithmetic{s.pos(op), op.Value, left, s.arithmetic(rest[0].Operand, rest[1:tighter])}
		rest = rest[tighter:]
	}
	return left
}

func (s shaper) operand(r *operandRule) Term {
	first := s.At(&r.Simple)
	switch {
	case r.Operand != nil:
		return s.prefixed(s.At(&r.Prefix), r.Operand)
	case first.Type == tokenLeaf:
		return s.leaf(first)
	}
	s.Clause = s.Inside(&r.Simple)
	return s.bracket(first, s.Rule.Bracket)
}

// prefixed reads a prefix and its operand as a value, in which not and distinct are functors.
func (s shaper) prefixed(prefix syntax.Token, r *operandRule) Term {
	pos := s.pos(prefix)
	inner, group := s.group(r)
	switch {
	case prefix.Value == "-":
		return &Arithmetic{pos, "-", &Int{pos, 0}, s.operand(r)}
	case group != nil && group.Else == nil:
		return &Compound{pos, prefix.Value, inner.terms(group.Conjuncts)}
	}
	return &Compound{pos, prefix.Value, []Term{s.operand(r)}}
}

// leaf reads a token as a variable, parameter, symbol or number. It goes by the token's first character in the
// source, because the token's value has lost any quotes or $.
func (s shaper) leaf(t syntax.Token) Term {
	pos := s.pos(t)
	text := t.Value
	first, _ := utf8.DecodeRuneInString(s.source.Text[pos.Offset:])
	switch {
	case startsVariable(first):
		return &Variable{pos, text}
	case first == '$':
		return &Param{pos, text}
	case first != '-' && (first < '0' || first > '9'):
		return &Symbol{pos, text}
	case strings.ContainsAny(text, ".eE"):
		f, err := strconv.ParseFloat(text, 64)
		if err != nil {
			s.fail(pos.Errorf("number is too large"))
		}
		return &Float{pos, f}
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		s.fail(pos.Errorf("integer does not fit in 64 bits"))
	}
	return &Int{pos, n}
}

func (s shaper) bracket(opening syntax.Token, r *bracketRule) Term {
	pos := s.pos(opening)
	switch {
	case opening.Type == tokenFunctor:
		return &Compound{pos, opening.Value, s.terms(r.Args)}
	case opening.Type == tokenAggregate:
		return &Aggregate{pos, opening.Value, s.terms(r.Tuple), s.body(r.Body)}
	case r.Group != nil:
		if len(r.Group.Conjuncts) > 1 || r.Group.Else != nil {
			s.fail(pos.Errorf("brackets around a value hold one value").Advise("for several, write a list: [A, B]"))
		}
		return s.term(r.Group.Conjuncts[0])
	}
	list := &List{Pos: pos, Items: s.terms(r.Items)}
	if r.Tail != nil {
		list.Tail = s.term(r.Tail)
	}
	return list
}
