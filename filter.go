package graft

import (
	"context"
	"errors"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/facts"
	"github.com/graft/graft/internal/job/ask"
	"github.com/graft/graft/storage"
)

// A Filter picks some of a corpus's records. The zero Filter picks all.
type Filter struct {
	// Where is a goal that sees that corpus, and any other that it or its rules name. It picks
	// that corpus's documents in its first column of documents, nodes or boxes.
	Where string
	// Program, if set, has the rules that Where uses, and Options configure its session.
	Program *Program
	Options []Option
	// Exclude names corpora whose texts are left out, whatever their case, spacing and final mark.
	Exclude []string
	// Hint, if set, is told of each likely slip in Where.
	Hint func(string)
}

// RuleFiles returns the files that the filter's program was read from, which no output should replace.
func (f Filter) RuleFiles() []string {
	if f.Program == nil {
		return nil
	}
	return f.Program.Files()
}

// rules returns the filter's program, or else one that has only the built-ins.
func (f Filter) rules() (_ ask.Rules, err error) {
	if f.Program == nil {
		f.Program, err = Compile()
		if err != nil {
			return ask.Rules{}, err
		}
	}
	rules := f.Program.rules(settingsOf(f.Options))
	rules.Hint = f.Hint
	return rules, nil
}

// pick returns the records of a corpus that Where picks, or nil if there is no goal.
// Where sees another corpus only if it, or one of its rules, names that corpus.
func (f Filter) pick(ctx context.Context, corpus *storage.Corpus, others []*storage.Corpus) (map[int]bool, error) {
	if f.Where == "" {
		return nil, nil
	}
	rules, err := f.rules()
	if err != nil {
		return nil, err
	}
	return rules.Pick(ctx, f.Where, corpus, others)
}

// selected returns all the records of a stored corpus, and which of them the filter picks.
func (db *DB) selected(ctx context.Context, name string, f Filter) (_ *corpora.Corpus, selection ask.Selection, err error) {
	selection.Banned, err = db.textsOf(ctx, f.Exclude)
	if err != nil {
		return nil, selection, err
	}
	s, err := db.snapshot(ctx, []string{name})
	if err != nil {
		return nil, selection, err
	}
	defer s.close()
	selection.Picked, err = f.pick(ctx, s.corpora[0], s.view.Corpora)
	if err != nil {
		return nil, selection, err
	}
	corpus, err := facts.Restore(ctx, s.corpora[0])
	return corpus, selection, err
}

// selectUnstored returns the records that the filter picks of a corpus that is in no store.
func (db *DB) selectUnstored(ctx context.Context, corpus ask.Named, f Filter) (selection ask.Selection, err error) {
	selection.Banned, err = db.textsOf(ctx, f.Exclude)
	if err != nil || f.Where == "" {
		return selection, err
	}
	built, err := ask.Build(ctx, corpus)
	if err != nil {
		return selection, err
	}
	s, err := db.snapshot(ctx, nil)
	if errors.Is(err, ErrNoStore) {
		s = new(snapshot)
	} else if err != nil {
		return selection, err
	}
	defer s.close()
	selection.Picked, err = f.pick(ctx, built[0], s.corpora)
	return selection, err
}

func (db *DB) textsOf(ctx context.Context, names []string) (ask.TextSet, error) {
	texts := ask.TextSet{}
	for _, name := range names {
		corpus, err := db.records(ctx, name)
		if err != nil {
			return nil, err
		}
		texts.Add(corpus.Records)
	}
	return texts, nil
}
