package graft

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/graft/graft/internal/bank"
	"github.com/graft/graft/internal/job/ask"
)

// A Session runs a program's queries, one at a time, on the corpora as they
// were when it began. Its queries share the relations that they compute. For
// concurrent queries, begin a session for each. Its memory does not grow with
// the number of queries: rows that the caller has let go of are freed.
//
// A session keeps writers out of the store until it is closed.
type Session struct {
	program *Program
	asked   *ask.Session
	// space is that of the next query. Earlier rows may have earlier ones.
	space *space
	loan  *bank.Loan
	// leavesPlans is set if a later session may take over the engine's.
	leavesPlans bool
	// missing is why there are no corpora, if there are none.
	missing error
	// notes have yet to be passed on as hints.
	notes []string
	mu    sync.Mutex
}

// Session begins a session of p, which the caller must close.
func (db *DB) Session(ctx context.Context, p *Program, options ...Option) (*Session, error) {
	settings := settingsOf(options)
	var missing error
	loan, err := db.lend(ctx, p, settings)
	switch {
	case errors.Is(err, ErrNoStore) && settings.in == nil:
		loan, _ = bank.Unshelved() // With no corpora, it cannot fail.
		missing = err
	case err != nil:
		return nil, err
	case len(loan.Bank.Corpora()) == 0 && settings.in == nil:
		missing = fmt.Errorf("the store is empty: %w", ErrNoCorpus)
	}
	asked, err := p.rules(settings).On(loan.Bank)
	if err != nil {
		return nil, errors.Join(err, loan.Return())
	}
	first := &space{pool: asked.Bank.Pool(), bank: asked.Bank, closed: new(atomic.Bool)}
	return &Session{
		program: p, asked: asked, space: first, loan: loan, missing: missing, notes: p.warnings,
		leavesPlans: p.from.isKept && !settings.profile,
	}, nil
}

// Close ends the session, once any query in it has returned. Its rows and their values can no longer be read.
func (s *Session) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.space.closed.Swap(true) {
		return nil
	}
	if s.leavesPlans {
		s.asked.Suspend()
	}
	s.loan.Bank = s.asked.Bank
	return s.loan.Return()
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
	s.leavesPlans = s.leavesPlans && err == nil // A sample that was cut short leaves a wrong estimate.
	// A rule file has only so many queries, and they are written to share their relations.
	if s.asked.Engine.Worn() && !slices.Contains(s.program.compiled.Queries(), q.compiled) {
		err = cmp.Or(err, s.asked.Renew())
		s.space = &space{pool: s.asked.Bank.Pool(), bank: s.asked.Bank, closed: s.space.closed}
	}
	return err
}

// Run answers q. The rows are distinct, in the order that q asks for and then
// by each column in turn. They are valid until the session is closed.
func (s *Session) Run(ctx context.Context, q *Query) (rows *Rows, err error) {
	err = s.use(q, func() error {
		result, hints, err := s.asked.Run(ctx, q.compiled)
		if err != nil {
			return err
		}
		rows = &Rows{result: result, space: s.space, hints: slices.Concat(s.notes, hints)}
		s.notes = nil
		return nil
	})
	return rows, err
}

// Explain returns the plan for q, without running it.
func (s *Session) Explain(ctx context.Context, q *Query) (plan string, err error) {
	return s.describe(ctx, q, func() (string, error) { return s.asked.Engine.Explain(ctx, q.compiled) })
}

// Why shows how the first solution of q's goals follows from stored facts, with each rule's file and line.
func (s *Session) Why(ctx context.Context, q *Query) (derivation string, err error) {
	return s.describe(ctx, q, func() (string, error) { return s.asked.Engine.Why(ctx, q.compiled, s.space.bank.AppendName) })
}

// WhyNot shows the first of q's goals that fails, and the first condition that fails in each of its rules.
func (s *Session) WhyNot(ctx context.Context, q *Query) (failures string, err error) {
	return s.describe(ctx, q, func() (string, error) { return s.asked.Engine.WhyNot(ctx, q.compiled, s.space.bank.AppendName) })
}

func (s *Session) describe(ctx context.Context, q *Query, f func() (string, error)) (text string, err error) {
	err = s.use(q, func() (err error) {
		if err := s.asked.CheckNeeds(ctx, q.compiled); err != nil {
			return err
		}
		text, err = f()
		return err
	})
	return text, err
}

// A RuleProfile is what one rule has cost so far. The work of a helper that was inlined counts for its caller.
type RuleProfile struct {
	// Name is the predicate's, and Place the rule's file and line.
	Name, Place string
	// Rows counts the rows derived, duplicates included.
	Rows int64
	// Time is summed over the cores, and leaves out that of other rules.
	Time time.Duration
}

// Profile returns the rules that have run, slowest first, in a session begun with [Profiled].
func (s *Session) Profile() (rules []RuleProfile) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.leavesPlans {
		return nil
	}
	for _, rule := range s.asked.Engine.Profile() {
		rules = append(rules, RuleProfile(rule))
	}
	return rules
}
