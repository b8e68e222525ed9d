package ask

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
		names, err = s.Engine.Names(q, "Corpus")
		return err
	})
	return names, err
}

// CheckNeeds returns an error if the session's corpora lack what the rules behind q need. Without
// it, the answer would be empty or wrong, and would look like any other.
func (s *Session) CheckNeeds(ctx context.Context, q *engine.Query) error {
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
	for _, refusal := range s.rules.RefusalQueries(q) {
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
	err := fmt.Errorf("%w named %q, which the rules need: the query sees %s", storage.ErrNoCorpus, name.Symbol, cmp.Or(strings.Join(seen, ", "), "none"))
	if name.Param == "" {
		return field.Errorf("%w; load it, and list it in any %s", err, field.Name("in"))
	}
	return field.Errorf("%w; name another with %s %s=NAME", err, field.Name("set"), name.Param)
}

// messages returns the rows of the query of a .hint or .refuse line.
func (s *Session) messages(ctx context.Context, q *engine.Query) ([]string, error) {
	result, err := s.Engine.Run(ctx, q)
	if err != nil {
		return nil, err
	}
	var messages []string
	err = bank.Guard(func() error {
		for _, message := range result.Values {
			messages = append(messages, s.Text(message))
		}
		return nil
	})
	return messages, err
}

// DerivedHints returns what the .hint lines of the files behind q have not yet said in this session.
func (s *Session) DerivedHints(ctx context.Context, q *engine.Query) ([]string, error) {
	var hints []string
	for _, hint := range s.rules.HintQueries(q) {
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
