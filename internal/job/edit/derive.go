package edit

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/facts"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/internal/bank"
	"github.com/graft/graft/internal/base/parallel"
	"github.com/graft/graft/internal/job/ask"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/tree"
	"github.com/graft/graft/storage"
)

// Rewrite returns a corpus as the rules edit it.
func Rewrite(ctx context.Context, rules ask.Rules, stored *storage.Corpus) (*corpora.Revision, error) {
	s, err := rules.Open(stored)
	if err != nil {
		return nil, err
	}
	rows, err := derive(ctx, rules, s, stored.Tables[facts.DocRelation.String()].Rows)
	if err != nil {
		return nil, err
	}
	corpus, err := facts.Restore(ctx, stored)
	if err != nil {
		return nil, err
	}
	revision := corpora.NewRevision(corpus)
	change := func(i int) error {
		corpus.Records[i].Detach() // so that the old meanings are freed as the new ones are made
		edits := make([]Edit, len(rows[i]))
		for n, r := range rows[i] {
			edits[n] = r.edit(s, corpus.Notation.Shape)
		}
		rows[i] = nil
		after, err := Apply(corpus.Spelling, corpus.Records[i], edits)
		if err != nil {
			return fmt.Errorf("document %s: %w", corpus.Records[i].ID, err)
		}
		revision.Replace(i, after)
		return nil
	}
	err = parallel.For(ctx, len(rows), func(i int) error {
		return bank.Guard(func() error { return change(i) })
	})
	if err != nil {
		return nil, err
	}
	return revision, mendUMR(ctx, revision)
}

var goals = []struct {
	action Action
	arity  int
	goal   string
}{
	{Removed, 1, "removed(Fact)"},
	{Added, 1, "added(Fact)"},
	{Rewritten, 2, "rewritten(Doc, Meaning)"},
}

// A row is an edit as the rules derived it. It has no pointers, so that very many cost the collector little.
type row struct {
	goal   uint8 // its place among the goals
	values [2]value.Value
}

// derive returns the edits of each of some records, those that remove facts first.
func derive(ctx context.Context, rules ask.Rules, s *ask.Session, count int) ([][]row, error) {
	rows := make([][]row, count)
	records := map[int]bool{}
	defined := false
	for n, g := range goals {
		if !rules.Defines(string(g.action), g.arity) {
			continue
		}
		defined = true
		err := s.Each(ctx, g.goal, func(values []value.Value) error {
			r := row{goal: uint8(n)}
			copy(r.values[:], values)
			clear(records)
			markRecords(s, values[0], records, new(tree.MaxNodes))
			if len(records) != 1 {
				return fmt.Errorf("%s: an edit must name one document, by itself or by its nodes or boxes, and this names %d", r.text(s), len(records))
			}
			for record := range records {
				rows[record] = append(rows[record], r)
			}
			return ctx.Err()
		})
		if err != nil {
			return nil, err
		}
	}
	if !defined {
		return nil, errors.New("the rules must define removed(Fact), added(Fact) or rewritten(Doc, Meaning)")
	}
	return rows, nil
}

func (r row) text(s *ask.Session) string {
	g := goals[r.goal]
	var args []string
	for _, v := range r.values[:g.arity] {
		args = append(args, s.Text(v))
	}
	return fmt.Sprintf("%s(%s)", g.action, strings.Join(args, ", "))
}

func (r row) edit(s *ask.Session, shape lang.Shape) Edit {
	e := Edit{Action: goals[r.goal].action, Text: func() string { return r.text(s) }}
	functor, args, isTerm := s.Bank.Pool().AsTerm(r.values[0])
	if isTerm {
		e.Relation = s.Text(functor)
	}
	if e.Action == Rewritten {
		args = r.values[1:]
	}
	e.Args = make([]Argument, len(args))
	for i, v := range args {
		arg := Argument{Kind: s.Bank.Pool().Kind(v)}
		if arg.Kind == value.Node || arg.Kind == value.Box {
			arg.Number = s.Bank.Locate(v).Number
			arg.Text = arg.Kind.String() + " " + strconv.Itoa(arg.Number) // Its full name would have to be read from the store.
		} else {
			arg.Text = s.Text(v)
		}
		if shape == lang.Tree {
			arg.Term = s.Tree(v)
		}
		e.Args[i] = arg
	}
	return e
}

// markRecords adds the record of each document, node and box within v. The budget
// counts the parts to visit, because a term that shares its parts can be vast.
func markRecords(s *ask.Session, v value.Value, records map[int]bool, budget *int) {
	if v.AnchorKind() != value.Invalid {
		records[s.Bank.Locate(v).Record] = true
	}
	items, isList := s.Bank.Pool().AsList(v)
	if !isList {
		_, items, _ = s.Bank.Pool().AsTerm(v)
	}
	for _, item := range items {
		*budget--
		if *budget >= 0 {
			markRecords(s, item, records, budget)
		}
	}
}
