// Package ask puts questions to rules about corpora, whether or not those are in a store.
//
// The public API and every job open their sessions here, so all of them check
// what a rule file needs, and pass on its hints, in the same way.
package ask

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/facts"
	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/internal/bank"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/lang/datalog"
	"github.com/graft/graft/storage"
)

// Rules are a program and the settings of its sessions.
type Rules struct {
	*engine.Program
	// Options gives those of a session whose values are in the pool.
	Options func(*value.Pool) (engine.Options, error)
	// Recompile compiles the program again, with some files before its own.
	Recompile func(files ...*engine.File) (*engine.Program, error)
	// Hint, if set, is told of each likely slip that [Session.Each] finds.
	Hint func(string)
}

// File returns a rule file that a job embeds.
func File(name, text string) *engine.File {
	return &engine.File{Source: datalog.Source{Name: name, Text: text}, Key: "embedded " + name}
}

// After returns the rules with some files before them, whose predicates they may extend or override.
func (r Rules) After(files ...*engine.File) (_ Rules, err error) {
	recompile := r.Recompile
	r.Recompile = func(earlier ...*engine.File) (*engine.Program, error) {
		return recompile(slices.Concat(earlier, files)...)
	}
	r.Program, err = r.Recompile()
	return r, err
}

// Set returns the rules with a parameter set to the value that of makes. Rules that lack the parameter stay as they are.
func (r Rules) Set(param string, of func(*value.Pool) value.Value) Rules {
	if r.CheckParam(param) != nil {
		return r
	}
	others := r.Options
	r.Options = func(pool *value.Pool) (engine.Options, error) {
		options, err := others(pool)
		options.Params[param] = of(pool)
		return options, err
	}
	return r
}

// A Session answers queries about corpora that its caller keeps open.
type Session struct {
	Bank   *bank.Bank
	Engine *engine.Session

	rules   Rules
	corpora []*storage.Corpus
	// hinted has the queries of .hint lines that have been answered.
	hinted []*engine.Query
}

// Open begins a session on some corpora.
func (r Rules) Open(corpora ...*storage.Corpus) (*Session, error) {
	b, err := bank.New(corpora...)
	if err != nil {
		return nil, err
	}
	return r.On(b)
}

// On begins a session on a bank, which no other session may be using.
func (r Rules) On(b *bank.Bank) (*Session, error) {
	options, err := r.Options(b.Pool())
	if err != nil {
		return nil, err
	}
	session, ok := b.Suspended.Take(func(s *engine.Session) bool { return s.Fits(r.Program, options) })
	if ok {
		session.Resume(options)
	} else {
		session, err = r.NewSession(b, b.Pool(), options)
	}
	return &Session{Bank: b, Engine: session, rules: r, corpora: b.Corpora()}, err
}

// Suspend ends the session, and leaves its plans with its bank, for a later session of the same program and parameters.
func (s *Session) Suspend() {
	const capacity = 32 << 20
	s.Bank.Suspended.Put(s.Engine, s.Engine.Suspend(), capacity)
}

// Renew moves the session to a new bank and pool. That is how a long session frees its values.
func (s *Session) Renew() error {
	b, err := s.Bank.Renewed()
	if err != nil {
		return err
	}
	return bank.Guard(func() error {
		s.Engine.Renew(b, b.Pool())
		s.Bank = b
		return nil
	})
}

// Run answers q, and returns the likely slips in it too.
func (s *Session) Run(ctx context.Context, q *engine.Query) (result *engine.Result, hints []string, err error) {
	if err := s.CheckNeeds(ctx, q); err != nil {
		return nil, nil, err
	}
	result, err = s.Engine.Run(ctx, q)
	if err != nil {
		return nil, nil, err
	}
	slips, err := s.Engine.Hints(ctx, q)
	if err != nil {
		return nil, nil, err
	}
	derived, err := s.DerivedHints(ctx, q)
	return result, slices.Concat(Messages(q.Warnings), Messages(slips), derived), err
}

// Messages returns the text of each error.
func Messages(errs []*datalog.Error) (texts []string) {
	for _, err := range errs {
		texts = append(texts, err.Error())
	}
	return texts
}

// Each calls visit with each row of a goal, in order. Visit may read the session's bank.
func (s *Session) Each(ctx context.Context, goal string, visit func(row []value.Value) error) error {
	query, err := s.rules.Prepare(goal)
	if err != nil {
		return err
	}
	result, hints, err := s.Run(ctx, query)
	if err != nil {
		return err
	}
	if s.rules.Hint != nil {
		for _, hint := range hints {
			s.rules.Hint(hint)
		}
	}
	return bank.Guard(func() error {
		for i := range result.Len() {
			if err := visit(result.Row(i)); err != nil {
				return err
			}
		}
		return nil
	})
}

// Stream is like [Session.Each], for a goal with more rows than are worth keeping. They come
// in any order and perhaps more than once, but one at a time. It looks for no slips.
func (s *Session) Stream(ctx context.Context, goal string, visit func(row []value.Value)) error {
	query, err := s.rules.Prepare(goal)
	if err != nil {
		return err
	}
	if err := s.CheckNeeds(ctx, query); err != nil {
		return err
	}
	var mu sync.Mutex
	return s.Engine.Stream(ctx, query, nil, func(_ int, rows []value.Value) {
		mu.Lock()
		defer mu.Unlock()
		for row := range slices.Chunk(rows, len(query.Columns)) {
			visit(row)
		}
	})
}

// A Named is a corpus and the name by which rules and stores know it.
type Named struct {
	Name string
	*corpora.Corpus
}

// Build returns the corpora as a store would hold them.
func Build(ctx context.Context, all ...Named) ([]*storage.Corpus, error) {
	var built []*storage.Corpus
	for _, n := range all {
		c, err := facts.Build(ctx, n.Name, n.Corpus, nil)
		if err != nil {
			return nil, err
		}
		built = append(built, c)
	}
	return built, nil
}

// BatchSize is the number of records to ask [Rules.About] at a time, if the
// rules look at each by itself. It bounds the memory of the relations.
const BatchSize = 1 << 13

// About begins a session on records that are in no store.
func (r Rules) About(ctx context.Context, unstored ...Named) (*Session, error) {
	built, err := Build(ctx, unstored...)
	if err != nil {
		return nil, err
	}
	return r.Open(built...)
}

// ExplainLimit returns err, unless that says only that ctx has ended, and [engine.WithMemoryLimit] ended it.
// Then it returns that cause, with its remedy.
func ExplainLimit(ctx context.Context, err error) error {
	cause := context.Cause(ctx)
	if errors.Is(err, context.Canceled) && errors.Is(cause, engine.ErrMemoryLimit) {
		return field.Errorf("%w; raise it with %s", cause, field.Name("max-memory"))
	}
	return err
}

// Warnings collects messages, each once.
type Warnings []string

// Add adds a message, unless it is there already.
func (w *Warnings) Add(message string) {
	if !slices.Contains(*w, message) {
		*w = append(*w, message)
	}
}
