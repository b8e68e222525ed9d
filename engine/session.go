package engine

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/graft/graft/engine/internal/exec"
	"github.com/graft/graft/engine/internal/explain"
	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/internal/plan"
	"github.com/graft/graft/engine/internal/rewrite"
	"github.com/graft/graft/engine/internal/tuples"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/lang/datalog"
)

// Options configure a [Session].
type Options struct {
	// Params overrides the defaults of .param lines, with values of the session's pool.
	Params map[string]value.Value
	// Workers is the number of cores to use; zero means all.
	Workers int
	// MemoryLimit, if set, bounds the growth of the heap during a query, in
	// bytes. It is not called for a query that ends at once.
	MemoryLimit func() int64
	// Profile makes the session count the rows and time of each rule, at some cost.
	Profile bool
}

// A Session runs the queries of one program on one database, and keeps the
// tables that they compute for each other. Its methods run one at a time.
type Session struct {
	mu       sync.Mutex
	program  *Program
	database Database
	pool     *value.Pool
	options  Options
	profile  *exec.Profile

	rewriter *rewrite.Rewriter
	planner  *plan.Planner
	machine  *exec.Machine
	// planning is set while the first two are at work. If they fail, what they hold cannot be trusted.
	planning bool
	// tabled lists the recursive predicates whose calls ran away but whose tables did not.
	tabled []*ir.Predicate
	wear   wear
	// batching, if set, has batch for the rows of its source.
	batching *Batching
	batch    []value.Value
}

// NewSession returns a session of p. The pool must be the one whose values the database holds.
func (p *Program) NewSession(database Database, pool *value.Pool, options Options) (*Session, error) {
	for _, name := range slices.Sorted(maps.Keys(options.Params)) {
		if err := p.CheckParam(name); err != nil {
			return nil, err
		}
	}
	s := &Session{program: p, database: database, pool: pool}
	s.configure(options)
	s.restart()
	return s, nil
}

func (s *Session) configure(options Options) {
	if options.Workers <= 0 {
		options.Workers = runtime.GOMAXPROCS(0)
	}
	s.options = options
	if options.Profile {
		s.profile = new(exec.Profile)
	}
}

// Suspend drops every table that s has computed, and keeps only its rewritten rules and its plans.
// It returns about how many bytes those take. Nothing more may be asked of s before [Session.Resume].
func (s *Session) Suspend() (bytes int64) {
	const bytesPerRelation = 16 << 10 // as measured on the shipped rules
	s.machine = nil
	s.planner.Uncommit()
	s.wear.numbers = 0
	s.wear.wastedNumbers = 0
	return bytesPerRelation * int64(1+s.wear.relations)
}

// Fits reports whether the plans of s would serve a session of p with those options.
func (s *Session) Fits(p *Program, options Options) bool {
	return s.program == p && maps.Equal(s.options.Params, options.Params)
}

// Resume makes a suspended session like a new one that has the options, which it must fit.
func (s *Session) Resume(options Options) {
	s.configure(options)
	s.machine = exec.New(s.database, s.pool, s.options.Workers, s.profile)
}

// A Result is the answer to a query: distinct rows, one after another. A
// yes-or-no question has one row, of one meaningless value, or none.
type Result struct {
	Columns []string
	Width   int
	Values  []value.Value
}

// Len returns the number of rows.
func (r *Result) Len() int { return len(r.Values) / r.Width }

// Row returns row i.
func (r *Result) Row(i int) []value.Value { return r.Values[i*r.Width:][:len(r.Columns)] }

// Run answers q, in the order that it asks for and then by each column in turn.
// If q was prepared with given variables, given has their rows, one after another.
func (s *Session) Run(ctx context.Context, q *Query, given ...value.Value) (*Result, error) {
	defer s.begin(q)()
	result := &Result{Columns: q.Columns, Width: max(len(q.Columns), 1)}
	if err := s.evaluate(ctx, func(run *exec.Run) { result.Values = s.answer(run, q, given) }); err != nil {
		return nil, err
	}
	return result, nil
}

// Stream passes the rows of q to take as they are found: in batches, in any
// order, perhaps more than once, and from several goroutines, each with its own
// number below Options.Workers. A batch is valid during the call only. The
// query must have no order by or limit.
func (s *Session) Stream(ctx context.Context, q *Query, given []value.Value, take func(worker int, rows []value.Value)) error {
	defer s.begin(q)()
	return s.evaluate(ctx, func(run *exec.Run) {
		p := s.plan(run, q, given)
		s.planner.Commit(p)
		run.Stream(p, func(w tuples.Worker, rows []value.Value) { take(w.Slot(), rows) })
	})
}

// Batch makes rows stand for those of b's source, until end is called. Meanwhile
// each of b's queries may be asked once. They share the tables that rest on the
// rows, and only those are computed again for the next batch. No query outside
// a batch may have rested on the source.
func (s *Session) Batch(b *Batching, rows []value.Value) (end func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.batching, s.batch = b, rows
	return func() {
		defer s.begin(b.Queries[0])()
		s.batching, s.batch = nil, nil
	}
}

// Explain returns the plan for q and for all that it uses, without running it.
func (s *Session) Explain(ctx context.Context, q *Query) (text string, err error) {
	defer s.begin(q)()
	err = s.evaluate(ctx, func(run *exec.Run) { text = explain.Plan(s.plan(run, q, nil), s.pool) })
	return text, err
}

// Why shows how the first solution of q's goals follows from stored facts, with the rule that made each step.
func (s *Session) Why(ctx context.Context, q *Query, name value.Namer) (text string, err error) {
	err = s.inquire(ctx, q, func(i inquiry) { text = explain.Why(i, q, name) })
	return text, err
}

// WhyNot shows the first of q's goals that fails and, for each rule that could
// have derived it, the first condition that fails there.
func (s *Session) WhyNot(ctx context.Context, q *Query, name value.Namer) (text string, err error) {
	err = s.inquire(ctx, q, func(i inquiry) { text = explain.WhyNot(i, q, name) })
	return text, err
}

// Hints compares the user's goals, in q and the rules that it uses, with the data, and reports likely mistakes.
func (s *Session) Hints(ctx context.Context, q *Query) (hints []*datalog.Error, err error) {
	err = s.inquire(ctx, q, func(i inquiry) { hints = explain.Hints(i, q) })
	return hints, err
}

// A Name is a symbol that a query or its rules hold.
type Name struct {
	Symbol string
	// Param is the parameter that has it as its value, if any.
	Param string
	// Required is set if a shipped rule is given the symbol, and so would be of no use without such data.
	Required bool
}

// Names returns the symbols behind q that can meet a stored column of the given name. It reads no stored data.
func (s *Session) Names(q *Query, column string) ([]Name, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var names []Name
	for _, m := range q.Mentions(column) {
		var name Name
		var values []value.Value
		if m.Origin == nil {
			rows, err := m.Pred.Facts(s.pool)
			if err != nil {
				return nil, err
			}
			for i := m.Column; i < len(rows); i += m.Pred.Arity {
				values = append(values, rows[i])
			}
		} else {
			v := s.rewriter.Constant(m.Origin, m.Arg)
			items, isList := s.pool.AsList(v)
			values = items
			if !isList {
				values = []value.Value{v}
			}
			name.Required = !m.Origin.Library && m.Pred.IsLibrary()
			if m.Arg.Param != nil {
				name.Param = m.Arg.Param.Name
				name.Required = name.Required || m.Origin.Library
			}
		}
		for _, v := range values {
			if symbol, ok := s.pool.AsSymbol(v); ok {
				name.Symbol = strings.Clone(symbol)
				names = append(names, name)
			}
		}
	}
	return names, nil
}

// Profile returns the rules that have run, slowest first, if Options.Profile is set.
func (s *Session) Profile() []RuleProfile {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.profile.Rules()
}
