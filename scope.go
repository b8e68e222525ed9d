package graft

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/facts"
	"github.com/graft/graft/corpora/format"
	"github.com/graft/graft/corpora/samples"
	"github.com/graft/graft/internal/bank"
	"github.com/graft/graft/internal/rulefile"
	"github.com/graft/graft/storage"
)

// A snapshot is some corpora as they are now. It keeps writers out of the
// file until it is closed, and then its corpora must no longer be in use.
type snapshot struct {
	corpora []*storage.Corpus
	view    *storage.View // nil if the corpora are no store's
}

// snapshot returns the named corpora in order of name, or all if names is nil.
func (db *DB) snapshot(ctx context.Context, names []string) (*snapshot, error) {
	view, err := db.store.View(ctx)
	if err != nil {
		return nil, err
	}
	named, err := view.Named(names)
	if err != nil {
		view.Close()
		return nil, err
	}
	return &snapshot{named, view}, nil
}

// lend returns the bank of what [DB.scope] gives. It comes from the shelf if an earlier session left it there.
func (db *DB) lend(ctx context.Context, p *Program, s settings) (*bank.Loan, error) {
	if p.HasCorpora() {
		own, err := p.corporaIn(ctx, s.in)
		if err != nil {
			return nil, err
		}
		return bank.Unshelved(own...)
	}
	room := int64(math.MaxInt64)
	if s.memory > 0 {
		room = s.memory / 8 // The copies count towards the query's limit.
	}
	return db.shelf.Lend(ctx, bank.Choice{Store: db.store, Path: db.path, Names: s.in}, room)
}

// scope returns the corpora that p sees: its own if it has any, and otherwise the store's.
func (db *DB) scope(ctx context.Context, p *Program, names []string) (*snapshot, error) {
	if !p.HasCorpora() {
		return db.snapshot(ctx, names)
	}
	own, err := p.corporaIn(ctx, names)
	return &snapshot{corpora: own}, err
}

func (s *snapshot) close() error {
	if s.view == nil {
		return nil
	}
	return s.view.Close()
}

// records returns a stored corpus as it was put.
func (db *DB) records(ctx context.Context, name string) (*corpora.Corpus, error) {
	s, err := db.snapshot(ctx, []string{name})
	if err != nil {
		return nil, err
	}
	defer s.close()
	return facts.Restore(ctx, s.corpora[0])
}

// versionedRecords is records, with their source and the ID that tells this load of the corpus from any other.
func (db *DB) versionedRecords(ctx context.Context, name string) (*corpora.Corpus, string, error) {
	s, err := db.snapshot(ctx, []string{name})
	if err != nil {
		return nil, "", err
	}
	defer s.close()
	corpus, err := facts.RestoreWithSource(ctx, s.corpora[0])
	return corpus, s.corpora[0].ID, err
}

// corporaIn returns those of the program's own corpora that are named, or all if names is nil.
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

// ownCorpora reads the program's .corpus lines the first time that it is called.
func (p *Program) ownCorpora(ctx context.Context) ([]*storage.Corpus, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, line := range p.compiled.Corpora()[len(p.own):] {
		var inputs []Input
		for _, path := range line.Paths {
			inputs = append(inputs, Input{Path: rulefile.Path(line.File, path)})
		}
		var (
			corpus   *corpora.Corpus
			warnings []string
			built    *storage.Corpus
			err      error
		)
		if inputs == nil {
			corpus, err = samples.Read(line.Sample)
		} else {
			corpus, warnings, err = format.Read(ctx, inputs, ReadOptions{})
		}
		if err == nil {
			built, err = facts.Build(ctx, line.Name, corpus, nil)
		}
		if err != nil {
			return nil, &Error{Pos: line.Pos, Message: err.Error(), Cause: err}
		}
		p.own = append(p.own, built)
		p.warnings = append(p.warnings, warnings...)
	}
	return p.own, nil
}
