package graft

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/internal/bank"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/storage"
)

// ErrUnsuited is the cause of an error that a rule file's .refuse line gives: the corpora are not of the kind that it is for.
var ErrUnsuited = errors.New("the rules do not suit the corpora")

// corpusNames returns the names of corpora that q and its rules hold.
func (s *Session) corpusNames(q *engine.Query) (names []engine.Name, err error) {
	err = bank.Guard(func() error {
		names, err = s.engine.Names(q, "Corpus")
		return err
	})
	return names, err
}

// checkNeeds returns an error if the session's corpora lack what the rules behind q need. Without
// it, the answer would be empty or wrong, and would look like any other.
func (s *Session) checkNeeds(ctx context.Context, q *engine.Query) error {
	if !q.NeedsCorpus() {
		return nil
	}
	names, err := s.corpusNames(q)
	if err != nil {
		return err
	}
	for _, name := range names {
		seen := slices.ContainsFunc(s.corpora, func(c *storage.Corpus) bool { return c.Name == name.Symbol })
		if name.Required && !seen {
			return s.missingCorpus(name)
		}
	}
	for _, refusal := range s.program.compiled.RefusalQueries(q) {
		reasons, err := s.messages(ctx, refusal)
		if err != nil {
			return err
		}
		if len(reasons) > 0 {
			return fmt.Errorf("%w: %s", ErrUnsuited, strings.Join(reasons, "; "))
		}
	}
	return nil
}

func (s *Session) missingCorpus(name engine.Name) error {
	var seen []string
	for _, c := range s.corpora {
		seen = append(seen, c.Name)
	}
	err := fmt.Errorf("%w named %q, which the rules need: the query sees %s", ErrNoCorpus, name.Symbol, cmp.Or(strings.Join(seen, ", "), "none"))
	if name.Param == "" {
		return field.Errorf("%w; load it, and list it in any %s", err, field.Name("in"))
	}
	return field.Errorf("%w; name another with %s %s=NAME", err, field.Name("set"), name.Param)
}

// messages returns the rows of the query of a .hint or .refuse line.
func (s *Session) messages(ctx context.Context, q *engine.Query) ([]string, error) {
	result, err := s.engine.Run(ctx, q)
	if err != nil {
		return nil, err
	}
	var messages []string
	for _, message := range s.space.values(result.Values) {
		messages = append(messages, message.String())
	}
	return messages, nil
}

// derivedHints returns what the .hint lines of the files behind q have not yet said in this session.
func (s *Session) derivedHints(ctx context.Context, q *engine.Query) ([]string, error) {
	var hints []string
	for _, hint := range s.program.compiled.HintQueries(q) {
		if slices.Contains(s.hinted, hint) {
			continue
		}
		messages, err := s.messages(ctx, hint)
		if err != nil {
			return nil, err
		}
		hints = append(hints, messages...)
		s.hinted = append(s.hinted, hint)
	}
	return hints, nil
}

// vet checks that the corpora in scope have what a goal needs, without answering it, and returns its files' hints.
func (db *DB) vet(ctx context.Context, p *Program, goal string, options []Option) ([]string, error) {
	q, err := p.Prepare(goal)
	if err != nil {
		return nil, err
	}
	s, err := db.Session(ctx, p, options...)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	if err := s.checkNeeds(ctx, q.compiled); err != nil {
		return nil, err
	}
	return s.derivedHints(ctx, q.compiled)
}
