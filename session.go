package graft

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/internal/bank"
	"github.com/graft/graft/storage"
)

// A Session runs a program's queries, one at a time, on the corpora as they
// were when it began. Its queries share the relations that they compute. For
// concurrent queries, begin a session for each. Its memory does not grow with
// the number of queries: rows that the caller has let go of are freed.
//
// A session keeps writers out of the store until it is closed.
type Session struct {
	program *Program
	engine  *engine.Session
	// space is that of the next query. Earlier rows may have earlier ones.
	space   *space
	corpora []*storage.Corpus
	// scope is nil if the corpora are another's to close.
	scope *snapshot
	// missing is why there are no corpora, if there are none.
	missing error
	// notes have yet to be passed on as hints.
	notes []string
	// hinted has the queries of .hint lines that have been answered.
	hinted []*engine.Query
	mu     sync.Mutex
}

// Session begins a session of p, which the caller must close.
func (db *DB) Session(ctx context.Context, p *Program, options ...Option) (*Session, error) {
	settings := settingsOf(options)
	var missing error
	scope, err := db.scope(ctx, p, settings.in)
	switch {
	case errors.Is(err, ErrNoStore) && settings.in == nil:
		scope, missing = new(snapshot), err
	case err != nil:
		return nil, err
	case len(scope.corpora) == 0 && settings.in == nil:
		missing = fmt.Errorf("the store is empty: %w", ErrNoCorpus)
	}
	s, err := p.sessionOn(scope.corpora, settings)
	if err != nil {
		return nil, errors.Join(err, scope.close())
	}
	s.scope, s.missing, s.notes = scope, missing, p.warnings
	return s, nil
}

// sessionOn begins a session on corpora that the caller keeps open.
func (p *Program) sessionOn(corpora []*storage.Corpus, settings settings) (*Session, error) {
	b, err := bank.New(corpora...)
	if err != nil {
		return nil, err
	}
	options, err := settings.engineOptions(b.Pool())
	if err != nil {
		return nil, err
	}
	s := &Session{program: p, corpora: corpora, space: &space{pool: b.Pool(), bank: b, closed: new(atomic.Bool)}}
	s.engine, err = p.compiled.NewSession(b, b.Pool(), options)
	return s, err
}

// Close ends the session, once any query in it has returned. Its rows and their values can no longer be read.
func (s *Session) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.space.closed.Swap(true) || s.scope == nil {
		return nil
	}
	return s.scope.close()
}

// use calls f, if the session can run q.
func (s *Session) use(q *Query, f func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.space.closed.Load():
		return errClosed
	case q.program != s.program:
		return errors.New("the query belongs to another program than the session")
	case s.missing != nil && q.compiled.NeedsCorpus():
		return fmt.Errorf("this query needs a corpus, but %w", s.missing)
	}
	err := f()
	// A rule file has only so many queries, and they are written to share their relations.
	if s.engine.Worn() && !slices.Contains(s.program.compiled.Queries(), q.compiled) {
		if renewal := s.renew(); err == nil {
			err = renewal
		}
	}
	return err
}

// renew moves the session to a new space, so that the old one is freed once no rows or values refer to it.
func (s *Session) renew() error {
	b, err := bank.New(s.corpora...)
	if err != nil {
		return err
	}
	return bank.Guard(func() error {
		s.engine.Renew(b, b.Pool())
		s.space = &space{pool: b.Pool(), bank: b, closed: s.space.closed}
		return nil
	})
}

// Run answers q. The rows are distinct, in the order that q asks for and then
// by each column in turn. They are valid until the session is closed.
func (s *Session) Run(ctx context.Context, q *Query) (rows *Rows, err error) {
	err = s.use(q, func() error {
		if err := s.checkNeeds(ctx, q.compiled); err != nil {
			return err
		}
		result, err := s.engine.Run(ctx, q.compiled)
		if err != nil {
			return err
		}
		hints, err := s.engine.Hints(ctx, q.compiled)
		if err != nil {
			return err
		}
		derived, err := s.derivedHints(ctx, q.compiled)
		if err != nil {
			return err
		}
		rows = &Rows{result: result, space: s.space, hints: slices.Concat(s.notes, messages(q.compiled.Warnings), messages(hints), derived)}
		s.notes = nil
		return nil
	})
	return rows, err
}

// Explain returns the plan for q, without running it.
func (s *Session) Explain(ctx context.Context, q *Query) (plan string, err error) {
	return s.describe(ctx, q, func() (string, error) { return s.engine.Explain(ctx, q.compiled) })
}

// Why shows how the first solution of q's goals follows from stored facts, with each rule's file and line.
func (s *Session) Why(ctx context.Context, q *Query) (derivation string, err error) {
	return s.describe(ctx, q, func() (string, error) { return s.engine.Why(ctx, q.compiled, s.space.bank.AppendName) })
}

// WhyNot shows the first of q's goals that fails, and the first condition that fails in each of its rules.
func (s *Session) WhyNot(ctx context.Context, q *Query) (failures string, err error) {
	return s.describe(ctx, q, func() (string, error) { return s.engine.WhyNot(ctx, q.compiled, s.space.bank.AppendName) })
}

func (s *Session) describe(ctx context.Context, q *Query, f func() (string, error)) (text string, err error) {
	err = s.use(q, func() (err error) {
		if err := s.checkNeeds(ctx, q.compiled); err != nil {
			return err
		}
		text, err = f()
		return err
	})
	return text, err
}

// A RuleProfile is what one rule has cost: its Name and Place, the Rows that it derived, and its Time.
type RuleProfile = engine.RuleProfile

// Profile returns the rules that have run, slowest first, in a session begun with [Profiled].
func (s *Session) Profile() []RuleProfile { return s.engine.Profile() }
