package graft

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/facts"
	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/internal/bank"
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

// filtered returns a stored corpus with only the records that the filter picks.
func (db *DB) filtered(ctx context.Context, name string, filter Filter) (*corpora.Corpus, error) {
	corpus, picked, err := db.picked(ctx, name, filter)
	if err != nil {
		return nil, err
	}
	kept := corpus.Records[:0]
	for i, r := range corpus.Records {
		if picked[i] {
			kept = append(kept, r)
		}
	}
	corpus.Records = kept
	return corpus, nil
}

// picked returns a stored corpus and, for each record, whether the filter picks it.
func (db *DB) picked(ctx context.Context, name string, filter Filter) (*corpora.Corpus, []bool, error) {
	banned, err := db.textsOf(ctx, filter.Exclude)
	if err != nil {
		return nil, nil, err
	}
	s, err := db.snapshot(ctx, []string{name})
	if err != nil {
		return nil, nil, err
	}
	defer s.close()
	corpus, err := facts.Restore(ctx, s.corpora[0])
	if err != nil {
		return nil, nil, err
	}
	picked := slices.Repeat([]bool{filter.Where == ""}, len(corpus.Records))
	if filter.Where != "" {
		if err := filter.ask(ctx, s.corpora[0], s.view.Corpora, picked); err != nil {
			return nil, nil, err
		}
	}
	for i, r := range corpus.Records {
		picked[i] = picked[i] && !banned.has(r)
	}
	return corpus, picked, nil
}

// ask marks the records of a corpus that Where picks. Of the others, the goal sees those that it names.
func (f Filter) ask(ctx context.Context, corpus *storage.Corpus, others []*storage.Corpus, picked []bool) error {
	var err error
	program := f.Program
	if program == nil {
		if program, err = Compile(); err != nil {
			return err
		}
	}
	query, err := program.Prepare(f.Where)
	if err != nil {
		return err
	}
	session, err := query.sessionAround(corpus, others, settingsOf(f.Options))
	if err != nil {
		return err
	}
	rows, err := session.Run(ctx, query)
	if err != nil {
		return err
	}
	for _, hint := range rows.Hints() {
		if f.Hint != nil {
			f.Hint(hint)
		}
	}
	return bank.Guard(func() error {
		for i := range rows.Len() {
			row := rows.result.Row(i)
			column := slices.IndexFunc(row, func(v value.Value) bool { return v.AnchorKind() != value.Invalid })
			if column < 0 {
				return fmt.Errorf("the goal %s has no column of documents, nodes or boxes: name one with a variable, as in token(D, _, did)", f.Where)
			}
			at := rows.space.bank.Locate(row[column])
			if at.Corpus == corpus {
				picked[at.Record] = true
			}
		}
		return nil
	})
}

// sessionAround begins a session on a corpus, and on those of the others that q or its rules name.
func (q *Query) sessionAround(corpus *storage.Corpus, others []*storage.Corpus, settings settings) (*Session, error) {
	seen := []*storage.Corpus{corpus}
	alone, err := q.program.sessionOn(seen, settings)
	if err != nil {
		return nil, err
	}
	names, err := alone.corpusNames(q.compiled)
	if err != nil {
		return nil, err
	}
	for _, other := range others {
		named := slices.ContainsFunc(names, func(n engine.Name) bool { return n.Symbol == other.Name })
		if named && other.Name != corpus.Name {
			seen = append(seen, other)
		}
	}
	return q.program.sessionOn(seen, settings)
}

// pickedUnstored is like [DB.picked] for a corpus that is in no store, which the goal sees under the given name.
func (db *DB) pickedUnstored(ctx context.Context, name string, corpus *corpora.Corpus, filter Filter) ([]bool, error) {
	built, err := facts.Build(ctx, name, corpus, nil)
	if err != nil {
		return nil, err
	}
	s, err := db.snapshot(ctx, nil)
	if errors.Is(err, ErrNoStore) {
		s = new(snapshot)
	} else if err != nil {
		return nil, err
	}
	defer s.close()
	picked := make([]bool, len(corpus.Records))
	return picked, filter.ask(ctx, built, s.corpora, picked)
}

// A textSet holds utterances by their [corpora.TextKey].
type textSet map[string]bool

func (s textSet) has(r corpora.Record) bool {
	return len(s) > 0 && r.Text != "" && s[corpora.TextKey(r.Text)]
}

func (s textSet) add(records []corpora.Record) {
	for _, r := range records {
		s[corpora.TextKey(r.Text)] = true
	}
}

func (db *DB) textsOf(ctx context.Context, names []string) (textSet, error) {
	texts := textSet{}
	for _, name := range names {
		corpus, err := db.records(ctx, name)
		if err != nil {
			return nil, err
		}
		texts.add(corpus.Records)
	}
	return texts, nil
}
