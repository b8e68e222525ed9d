package datalog

import (
	"slices"
	"strings"

	"github.com/graft/graft/lang/internal/syntax"
)

// Parse parses a rule file. Its error, the first in the file, is an [*Error].
func Parse(src *Source) (*File, error) {
	if len(src.Text) > MaxSourceBytes {
		return nil, Pos{Source: src}.Errorf("rule file is larger than %d MiB", MaxSourceBytes>>20).
			Advise("read large tables with .input")
	}
	file := &File{Source: src}
	s := &scanner{Source: src}
	for {
		writing, tokens, err := s.statement()
		if err != nil {
			return nil, err
		}
		if len(tokens) == 0 {
			return file, nil
		}
		statement, err := parseStatement(writing, tokens)
		if err != nil {
			return nil, err
		}
		file.Statements = append(file.Statements, statement)
	}
}

// ParseQuery parses one query, whose "?-" and full stop may be left out.
func ParseQuery(src *Source) (*Query, error) {
	s := &scanner{Source: src}
	writing, tokens, err := s.statement()
	if err != nil {
		return nil, err
	}
	if len(tokens) == 0 {
		return nil, Pos{Source: src}.Errorf("the query is empty")
	}
	end := writing.Offset + len(writing.Text)
	if !isMark(tokens[0], "?-") {
		tokens = slices.Insert(tokens, 0, syntax.Token{Type: tokenMark, Value: "?-", Offset: tokens[0].Offset})
	}
	if !isMark(tokens[len(tokens)-1], ".") {
		tokens = append(tokens, syntax.Token{Type: tokenMark, Value: ".", Offset: end})
	}
	statement, err := parseStatement(writing, tokens)
	if err != nil {
		return nil, err
	}
	extra, tokens, err := s.statement()
	if err != nil || len(tokens) > 0 {
		return nil, s.at(max(extra.Offset, end)).Errorf("there is more text after the query's full stop").
			Advise("join goals with commas; rules go in a rule file")
	}
	return statement.(*Query), nil
}

// ParseTerm parses one term.
func ParseTerm(src *Source) (Term, error) {
	q, err := ParseQuery(&Source{src.Name, "_ = " + src.Text})
	if err != nil {
		return nil, err
	}
	c, ok := q.Body[0].(*Comparison)
	if ok && len(q.Body) == 1 && q.Text == strings.TrimSpace("_ = "+src.Text) &&
		!strings.HasSuffix(q.Text, ".") && q.Select == nil && q.Order == nil && q.Limit == nil {
		return c.Right, nil
	}
	return nil, Pos{Source: src}.Errorf("this is more than one term")
}

// Complete reports whether a prompt should stop asking for more lines. That is so if text has no statement, ends
// with a whole one, or has a mistake that no further line could mend.
func Complete(text string) bool {
	s := &scanner{Source: &Source{Text: text}}
	for {
		_, tokens, err := s.statement()
		if len(tokens) == 0 {
			return err == nil || err.Message != unclosedComment
		}
		if !isMark(tokens[len(tokens)-1], ".") {
			return false
		}
	}
}

func parseStatement(writing Writing, tokens []syntax.Token) (Statement, *Error) {
	whole, at, ok := grammar.Match(tokens)
	if !ok {
		return nil, syntaxError(writing, tokens, at)
	}
	var err *Error
	statement := shaper{whole, writing.Source, &err}.statement(writing)
	return statement, err
}

// syntaxError explains why the grammar stopped at tokens[at], or at their end.
func syntaxError(writing Writing, tokens []syntax.Token, at int) *Error {
	var open []syntax.Token
	for _, t := range tokens[:at] {
		if closer(t) != "" {
			open = append(open, t)
		} else if len(open) > 0 && isMark(t, closer(open[len(open)-1])) {
			open = open[:len(open)-1]
		}
	}
	pos := Pos{writing.Source, writing.Offset + len(writing.Text)}
	ends := at == len(tokens) || isMark(tokens[at], ".")
	if ends && len(open) > 0 {
		last := open[len(open)-1]
		return Pos{writing.Source, last.Offset}.Errorf("this bracket is never closed").Advise("add the missing %s", closer(last))
	}
	if at == len(tokens) {
		return pos.Errorf("the statement is not finished").Advise("end it with a full stop")
	}
	t := tokens[at]
	pos.Offset = t.Offset
	err := pos.Errorf("unexpected %q", t.Value)
	if ends {
		err.Message = "the statement ends too soon"
	}
	if at == 0 {
		return err.Advise("a statement is a fact, a rule, a ?- query or a directive")
	}
	before := tokens[at-1]
	switch {
	case isMark(t, ":-"):
		return err.Advise("a rule has one atom before :-, and a query has no :- in it; is a full stop missing?")
	case isMark(t, "(") && before.Type == tokenLeaf:
		return err.Advise("a name before a bracket starts with a small letter; leave no space between them")
	case t.Type == tokenKeyword && t.Value == "group":
		return err.Advise("leave out group by: the selected columns that are no aggregates make the groups")
	case t.Type == tokenKeyword && (t.Value == "where" || t.Value == "and" || t.Value == "or"):
		return err.Advise("goals come before select, joined by , for and or ; for or")
	case before.Type == tokenKeyword && before.Value == "order":
		return err.Advise("write: order by")
	case before.Type != tokenLeaf && before.Type != tokenClose:
		return err.Advise("a goal or value must follow %q", before.Value)
	case len(open) > 0 && open[len(open)-1].Type == tokenAggregate:
		return err.Advise("an aggregate is written: count { X, Y : goal, goal }")
	case len(open) > 0:
		return err.Advise("expected a comma or %s; a name with spaces needs quotes", closer(open[len(open)-1]))
	case isMark(t, ",") && !slices.ContainsFunc(tokens[:at], func(t syntax.Token) bool { return isMark(t, ":-") }):
		return err.Advise("a query starts with ?-")
	}
	return err.Advise("expected a comma or a full stop before it")
}
