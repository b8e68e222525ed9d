package graft

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/internal/bank"
	"github.com/graft/graft/internal/memlimit"
	"github.com/graft/graft/lang/datalog"
	"github.com/graft/graft/storage"
)

// An Option configures a session.
type Option func(*settings)

type settings struct {
	in      []string
	params  map[string]Value
	cores   int
	memory  int64
	profile bool
}

// In restricts the stored relations to the named corpora.
func In(corpora ...string) Option { return func(s *settings) { s.in = append(s.in, corpora...) } }

// Set gives a value to a parameter that the program declares with .param.
func Set(name string, v Value) Option { return func(s *settings) { s.params[name] = v } }

// Cores limits the cores used. The answers do not depend on it.
func Cores(n int) Option { return func(s *settings) { s.cores = n } }

// MaxMemory ends a query with an error once the process's heap has grown by
// so many bytes. The default is half of the machine's memory, and at most 4 GiB.
func MaxMemory(bytes int64) Option { return func(s *settings) { s.memory = bytes } }

// Profiled makes a session keep the figures that [Session.Profile] returns.
func Profiled() Option { return func(s *settings) { s.profile = true } }

func settingsOf(options []Option) settings {
	s := settings{params: map[string]Value{}}
	for _, option := range options {
		option(&s)
	}
	return s
}

// A Session runs a program's queries, one at a time, on the corpora as they
// were when it began. Its queries share the relations that they compute. For
// concurrent queries, begin a session for each.
//
// A session keeps writers out of the store until it is closed.
type Session struct {
	program *Program
	engine  *engine.Session
	space   *space
	// snapshot is nil if the corpora are not the store's.
	snapshot *snapshot
	// missing is why there are no corpora, if there are none.
	missing error
	// notes have yet to be passed on as hints.
	notes []string
	mu    sync.Mutex
}

// Session begins a session of p, which the caller must close.
func (db *DB) Session(ctx context.Context, p *Program, options ...Option) (*Session, error) {
	settings := settingsOf(options)
	if p.HasCorpora() {
		own, err := p.corporaIn(ctx, settings.in)
		if err != nil {
			return nil, err
		}
		s, err := p.sessionOn(own, settings)
		if err == nil {
			s.notes = p.warnings
		}
		return s, err
	}
	snapshot, err := db.snapshot(ctx, settings.in)
	if errors.Is(err, ErrNoStore) && settings.in == nil {
		s, failure := p.sessionOn(nil, settings)
		if failure == nil {
			s.missing = err
		}
		return s, failure
	}
	if err != nil {
		return nil, err
	}
	s, err := p.sessionOn(snapshot.corpora, settings)
	if err != nil {
		return nil, errors.Join(err, snapshot.close())
	}
	if s.snapshot = snapshot; len(snapshot.corpora) == 0 {
		s.missing = fmt.Errorf("the store is empty: %w", ErrNoCorpus)
	}
	return s, nil
}

// corporaIn returns those of the program's own corpora that are named, or all if none is.
func (p *Program) corporaIn(ctx context.Context, names []string) ([]*storage.Corpus, error) {
	own, err := p.ownCorpora(ctx)
	if err != nil || names == nil {
		return own, err
	}
	var declared []string
	for _, c := range own {
		declared = append(declared, c.Name)
	}
	for _, name := range names {
		if !slices.Contains(declared, name) {
			return nil, fmt.Errorf("%w: %s; the rules see only their own .corpus lines (%s)", ErrNoCorpus, name, strings.Join(declared, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(own), func(c *storage.Corpus) bool { return !slices.Contains(names, c.Name) }), nil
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
	s := &Session{program: p, space: &space{pool: b.Pool(), bank: b}}
	s.engine, err = p.compiled.NewSession(b, b.Pool(), options)
	return s, err
}

func (s settings) engineOptions(pool *value.Pool) (engine.Options, error) {
	options := engine.Options{Params: map[string]value.Value{}, Workers: s.cores, Profile: s.profile, MemoryLimit: memlimit.Default}
	if s.memory > 0 {
		options.MemoryLimit = func() int64 { return s.memory }
	}
	for name, v := range s.params {
		words, err := appendWords(nil, pool, []Value{v})
		if err != nil {
			return options, fmt.Errorf("parameter %s: %w", name, err)
		}
		options.Params[name] = words[0]
	}
	return options, nil
}

// Close ends the session, once any query in it has returned. Its rows and their values can no longer be read.
func (s *Session) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.space.closed.Swap(true) || s.snapshot == nil {
		return nil
	}
	return s.snapshot.close()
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
	return f()
}

// Run answers q. The rows are distinct, in the order that q asks for and then
// by each column in turn. They are valid until the session is closed.
func (s *Session) Run(ctx context.Context, q *Query) (rows *Rows, err error) {
	err = s.use(q, func() error {
		result, err := s.engine.Run(ctx, q.compiled)
		if err != nil {
			return err
		}
		hints, err := s.engine.Hints(ctx, q.compiled)
		rows = &Rows{result: result, space: s.space, hints: slices.Concat(s.notes, messages(q.compiled.Warnings), messages(hints))}
		s.notes = nil
		return err
	})
	return rows, err
}

// Explain returns the plan for q, without running it.
func (s *Session) Explain(ctx context.Context, q *Query) (plan string, err error) {
	return s.describe(q, func() (string, error) { return s.engine.Explain(ctx, q.compiled) })
}

// Why shows how the first solution of q's goals follows from stored facts, with each rule's file and line.
func (s *Session) Why(ctx context.Context, q *Query) (derivation string, err error) {
	return s.describe(q, func() (string, error) { return s.engine.Why(ctx, q.compiled, s.space.bank.AppendName) })
}

// WhyNot shows the first of q's goals that fails, and the first condition that fails in each of its rules.
func (s *Session) WhyNot(ctx context.Context, q *Query) (failures string, err error) {
	return s.describe(q, func() (string, error) { return s.engine.WhyNot(ctx, q.compiled, s.space.bank.AppendName) })
}

func (s *Session) describe(q *Query, f func() (string, error)) (text string, err error) {
	err = s.use(q, func() (err error) {
		text, err = f()
		return err
	})
	return text, err
}

// A RuleProfile is what one rule has cost: its Name and Place, the Rows that it derived, and its Time.
type RuleProfile = engine.RuleProfile

// Profile returns the rules that have run, slowest first, in a session begun with [Profiled].
func (s *Session) Profile() []RuleProfile { return s.engine.Profile() }

// Run answers q in a session of its own, which closing the rows ends.
func (db *DB) Run(ctx context.Context, q *Query, options ...Option) (*Rows, error) {
	s, err := db.Session(ctx, q.program, options...)
	if err != nil {
		return nil, err
	}
	rows, err := s.Run(ctx, q)
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	rows.session = s
	return rows, nil
}

// Query is [DB.Run] for a goal that needs no rules, and may use as $name whatever [Set] gives. The caller must close the rows.
func (db *DB) Query(ctx context.Context, goal string, options ...Option) (*Rows, error) {
	declarations := ""
	for name := range settingsOf(options).params {
		declarations += ".param " + datalog.Quote(name) + " 0.\n"
	}
	p, err := Compile(RuleText("parameters", declarations))
	if err != nil {
		return nil, err
	}
	q, err := p.Prepare(goal)
	if err != nil {
		return nil, err
	}
	return db.Run(ctx, q, options...)
}
