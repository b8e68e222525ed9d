package edit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/facts"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/internal/base/parallel"
	"github.com/graft/graft/internal/job/ask"
	"github.com/graft/graft/lang/tree"
	"github.com/graft/graft/storage"
)

// Rewrite returns a corpus, with its source, as the rules edit it. It also returns what each changed record was, by its number.
func Rewrite(ctx context.Context, rules ask.Rules, stored *storage.Corpus) (*corpora.Corpus, map[int]corpora.Record, error) {
	edits, err := derive(ctx, rules, stored)
	if err != nil {
		return nil, nil, err
	}
	corpus, err := facts.RestoreWithSource(ctx, stored)
	if err != nil {
		return nil, nil, err
	}
	var mu sync.Mutex
	originals := map[int]corpora.Record{}
	err = parallel.For(ctx, len(edits), func(i int) error {
		if edits[i] == nil {
			return nil
		}
		before := corpus.Records[i]
		after, err := Apply(corpus.Spelling, before, edits[i])
		if err != nil {
			return fmt.Errorf("document %s: %w", before.ID, err)
		}
		edits[i] = nil // to free their memory
		if after.Meaning != before.Meaning || after.Text != before.Text || !slices.Equal(after.Fields, before.Fields) {
			corpus.Records[i] = after
			mu.Lock()
			defer mu.Unlock()
			originals[i] = before
		}
		return nil
	})
	if err == nil {
		err = mendUMR(corpus, originals)
	}
	return corpus, originals, err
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

// derive returns the edits of each record, those that remove facts first.
func derive(ctx context.Context, rules ask.Rules, stored *storage.Corpus) ([][]Edit, error) {
	s, err := rules.Open(stored)
	if err != nil {
		return nil, err
	}
	edits := make([][]Edit, stored.Tables[facts.DocRelation.String()].Rows)
	defined := false
	for _, g := range goals {
		if !rules.Defines(string(g.action), g.arity) {
			continue
		}
		defined = true
		err := s.Each(ctx, g.goal, func(row []value.Value) error {
			e := editOf(s, g.action, row)
			records := map[int]bool{}
			markRecords(s, row[0], records, new(tree.MaxNodes))
			if len(records) != 1 {
				return fmt.Errorf("%s: an edit must name one document, by itself or by its nodes or boxes, and this names %d", e.Text, len(records))
			}
			for record := range records {
				edits[record] = append(edits[record], e)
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
	return edits, nil
}

func editOf(s *ask.Session, action Action, row []value.Value) Edit {
	e := Edit{Action: action, Text: string(action) + "(" + s.Text(row[0]) + ")"}
	functor, args, isTerm := s.Bank.Pool().AsTerm(row[0])
	if isTerm {
		e.Relation = s.Text(functor)
	}
	if action == Rewritten {
		e.Text = fmt.Sprintf("%s(%s, %s)", action, s.Text(row[0]), s.Text(row[1]))
		args = row[1:]
	}
	e.Args = make([]Argument, 0, len(args))
	for _, v := range args {
		arg := Argument{Kind: s.Bank.Pool().Kind(v), Text: s.Text(v), Term: s.Tree(v)}
		if arg.Kind == value.Node || arg.Kind == value.Box {
			arg.Number = s.Bank.Locate(v).Number
		}
		e.Args = append(e.Args, arg)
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
