// Package sql reads and writes SELECT statements, as text-to-SQL corpora have them.
//
// A query has its clauses for arguments. So SELECT s.name FROM singer AS s WHERE age > 30 is the term
//
//	query(select(column(name, s)), from(as(table(singer), s)), where('>'(column(age), 30)))
//
// Keywords and functions are functors in lower case. Identifiers and strings are atoms, with their case and their quotes.
package sql

import (
	"fmt"
	"slices"
	"strings"

	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/lang/fault"
	"github.com/graft/graft/lang/internal/syntax"
	"github.com/graft/graft/lang/tree"
)

// Parse reads one query. With an error it returns no term.
func Parse(src string) (*tree.Term, error) {
	tokens, err := scan(src)
	if err != nil {
		return nil, err
	}
	if len(tokens) == 0 {
		return nil, fault.Errorf(fault.Empty, "the query is empty")
	}
	parsed, at, ok := grammar.Match(tokens)
	if !ok && (at == len(tokens) || tokens[at].Offset == len(src)) {
		return nil, syntax.ErrorAt(src, len(src), "the query ends too soon")
	}
	if !ok {
		rest := src[tokens[at].Offset:]
		_, length := split(rest)
		return nil, syntax.ErrorAt(src, tokens[at].Offset, fmt.Sprintf("unexpected %.40q", rest[:length]))
	}
	b := builder{Clause: parsed, src: src, terms: syntax.TermsFor(src)}
	t := b.query(parsed.Rule.Query)
	if b.err != nil {
		return nil, b.err
	}
	return syntax.Limit(src, t, nil)
}

var (
	startsAsQuery = pattern.Matcher(`^(?is:\s|\(|--[^\n]*\n|/\*.*?\*/)*(?i:select|with)\b`)
	startsAsCode  = pattern.Matcher(`^(SELECT\s+[^\s(]|WITH\s+(RECURSIVE\s|\S+\s+AS\b)|(?is:select\s.*\sfrom\s.*[*=_]|select\s[^(].*[*_].*\sfrom\s))`)
	hasFrom       = pattern.Matcher(`(?i)\bfrom\b`)
	isSentence    = pattern.Matcher(`^(Select|With) [\pL\pN ,']*$`)
)

// Opens reports whether text starts like a query, and has a FROM. An order such as "select the rivers
// from Ohio" has both, so a text without SQL's capitals or marks counts only if it parses.
func Opens(text string) bool {
	if text == "" || !strings.ContainsAny(text[:1], "SsWw(-/") || !startsAsQuery(text) || !hasFrom(text) {
		return false
	}
	if startsAsCode(text) {
		return true
	}
	if isSentence(text) {
		return false
	}
	_, err := Parse(text)
	return err == nil
}

// A builder turns the parse of a query into terms.
type builder struct {
	syntax.Clause[statement]
	src   string
	terms syntax.Terms
	err   error // for a fault that the grammar allows
}

// node returns a compound term of the arguments that are not nil.
func (b *builder) node(functor string, args ...*tree.Term) *tree.Term {
	t := b.terms.New(tree.Term{Kind: tree.Compound, Name: functor, Args: b.terms.Args(len(args))})
	for _, arg := range args {
		if arg != nil {
			t.Args = append(t.Args, arg)
		}
	}
	return t
}

// each returns a compound term with an argument for each part, or nil if there are none.
func each[Part any](b *builder, functor string, parts []Part, build func(*builder, *Part) *tree.Term) *tree.Term {
	if len(parts) == 0 {
		return nil
	}
	t := b.node(functor)
	t.Args = b.terms.Args(len(parts))
	for i := range parts {
		t.Args = append(t.Args, build(b, &parts[i]))
	}
	return t
}

func (b *builder) expressions(functor string, parts []expression) *tree.Term {
	return each(b, functor, parts, (*builder).expression)
}

// atom returns the token at a place, or nil if there is none.
func (b *builder) atom(p *place) *tree.Term {
	word := b.At(p).Value
	if word == "" {
		return nil
	}
	t := b.terms.New(tree.Atom(word))
	t.Quoted = word[0] == '\''
	return t
}

// under puts t under the keyword at a place, if there is one.
func (b *builder) under(p *place, t *tree.Term) *tree.Term {
	functor := b.At(p).Value
	if functor != "" {
		return b.node(functor, t)
	}
	return t
}

func (b *builder) aliased(t *tree.Term, alias *place) *tree.Term {
	name := b.atom(alias)
	if name != nil {
		return b.node("as", t, name)
	}
	return t
}

// subquery returns the query that is nested at a place, or nil.
func (b *builder) subquery(p *place) *tree.Term {
	if b.At(p).Value == "" {
		return nil
	}
	return b.part(&part{*p})
}

func (b *builder) part(p *part) *tree.Term {
	outer := b.Clause
	b.Clause = b.Inside(&p.Inside)
	defer func() { b.Clause = outer }()
	switch inner := b.Rule; {
	case inner.Item != nil:
		return b.aliased(b.expression(&inner.Item.Value), &inner.Item.Alias)
	case inner.Condition != nil:
		return b.expression(inner.Condition)
	}
	return b.query(b.Rule.Query)
}

func (b *builder) parts(functor string, parts []part) *tree.Term {
	return each(b, functor, parts, (*builder).part)
}

// query reads set operations from left to right, as SQLite does. The clauses before and after them belong to the whole.
func (b *builder) query(q *query) *tree.Term {
	body := b.selection(&q.First)
	for i := range q.Rest {
		body = b.node(b.At(&q.Rest[i].Operator).Value, body, b.selection(&q.Rest[i].Right))
	}
	with := each(b, b.At(&q.With).Value, q.Tables, (*builder).definition)
	order := each(b, "order_by", q.Order, (*builder).key)
	limit := b.expressions("limit", q.Limit)
	offset := b.expressions("offset", q.Offset)
	if with == nil && order == nil && limit == nil && offset == nil && body.Name == "query" {
		return body
	}
	clauses := []*tree.Term{body}
	if body.Name == "query" {
		clauses = body.Args
	}
	return b.node("query", slices.Concat([]*tree.Term{with}, clauses, []*tree.Term{order, limit, offset})...)
}

func (b *builder) definition(d *definition) *tree.Term {
	return b.node("define", b.atom(&d.Name), each(b, "list", d.Columns, (*builder).column), b.subquery(&d.Query))
}

func (b *builder) column(n *name) *tree.Term { return b.node("column", b.atom(&n.Word)) }

func (b *builder) selection(s *selection) *tree.Term {
	inner := b.subquery(&s.Bracketed)
	if inner != nil {
		return b.node("brackets", inner)
	}
	items := b.parts("select", s.Items)
	if s.Distinct {
		items.Name = "distinct"
		items = b.node("select", items)
	}
	return b.node("query", items, b.sources(s.From),
		b.parts("where", s.Where), b.expressions("group_by", s.Groups), b.parts("having", s.Having))
}

func (b *builder) key(k *key) *tree.Term {
	return b.under(&k.Nulls, b.under(&k.Direction, b.expression(&k.Value)))
}

func (b *builder) sources(s *sources) *tree.Term {
	if s == nil {
		return nil
	}
	from := b.node("from", b.source(&s.First))
	for i := range s.Rest {
		j := &s.Rest[i]
		t := b.node(b.At(&j.Kind).Value, b.source(&j.Source), b.parts("on", j.On), each(b, "using", j.Using, (*builder).column))
		switch {
		case t.Name == "" && len(t.Args) == 1:
			t = t.Args[0]
		case t.Name == "": // SQLite takes a comma for JOIN.
			t.Name = "join"
		}
		from.Args = append(from.Args, t)
	}
	return from
}

func (b *builder) source(s *source) *tree.Term {
	t := b.subquery(&s.Subquery)
	if s.Table != nil {
		t = b.reference("table", s.Table)
	} else if s.Bracketed != nil {
		t = b.node("brackets", b.sources(s.Bracketed))
	}
	return b.aliased(t, &s.Alias)
}
