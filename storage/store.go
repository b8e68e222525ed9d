package storage

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/graft/graft/internal/base/commit"
	"github.com/graft/graft/internal/base/field"
)

// A Store holds corpora under their names. It is safe for concurrent use.
type Store interface {
	// View returns the store as it is now.
	View(ctx context.Context) (*View, error)
	// Revisit is View for a reader that has closed an earlier view, and still has it. If the store has the same corpora
	// as then, it opens that view again and returns it. The view then keeps copies of the chunks that it reads, up to
	// room more bytes, so that no later visit need fetch and verify them.
	Revisit(ctx context.Context, earlier *View, room int64) (*View, error)
	// Put adds corpora that a [Builder] made: all of them, or none.
	// A name in use is an error unless replace is set.
	Put(ctx context.Context, replace bool, corpora ...*Corpus) error
	// Update replaces the corpus of c's name, provided that it is still the one
	// with the given ID. The error is otherwise [ErrChanged].
	Update(ctx context.Context, id string, c *Corpus) error
	// Drop removes a corpus.
	Drop(ctx context.Context, name string) error
}

// A View is one state of a store. A view of a file keeps writers out until it is closed.
type View struct {
	// Corpora are in order of name.
	Corpora []*Corpus
	file    *source // nil in memory
}

// Corpus returns the named corpus.
func (v *View) Corpus(name string) (*Corpus, error) {
	i, err := catalogue(v.Corpora).find(name)
	if err != nil {
		return nil, err
	}
	return v.Corpora[i], nil
}

// Named returns the named corpora in order of name, or all if names is nil.
func (v *View) Named(names []string) (corpora []*Corpus, err error) {
	if names == nil {
		return v.Corpora, nil
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		c, err := v.Corpus(name)
		if err != nil {
			return nil, err
		}
		corpora = append(corpora, c)
	}
	return corpora, nil
}

// Copied returns the bytes that the view has copied from its file, and keeps when it is closed.
func (v *View) Copied() int64 {
	if v.file == nil {
		return 0
	}
	return v.file.copies.bytes.Load()
}

// Close releases the view. No goroutine may be reading its corpora meanwhile.
func (v *View) Close() error {
	if v.file == nil {
		return nil
	}
	for _, c := range v.Corpora {
		c.forgetPacks()
	}
	return v.file.handle.Load().close()
}

// A change computes a store's next catalogue from its current one.
type change func(catalogue) (catalogue, error)

// A catalogue lists corpora in order of name. It is never changed in place.
type catalogue []*Corpus

func (c catalogue) search(name string) (int, bool) {
	return slices.BinarySearchFunc(c, name, func(a *Corpus, name string) int { return cmp.Compare(a.Name, name) })
}

func (c catalogue) find(name string) (int, error) {
	if i, ok := c.search(name); ok {
		return i, nil
	}
	if len(c) == 0 {
		return 0, fmt.Errorf("%w named %q: the store is empty", ErrNoCorpus, name)
	}
	var names []string
	for _, corpus := range c {
		names = append(names, corpus.Name)
	}
	return 0, fmt.Errorf("%w named %q: the store has %s", ErrNoCorpus, name, strings.Join(names, ", "))
}

func (c catalogue) with(corpora []*Corpus, replace bool) (catalogue, error) {
	c = slices.Clone(c)
	for _, corpus := range corpora {
		switch i, found := c.search(corpus.Name); {
		case !found:
			c = slices.Insert(c, i, corpus)
		case slices.Contains(corpora, c[i]):
			return nil, fmt.Errorf("two new corpora are both named %s", corpus.Name)
		case replace:
			c[i] = corpus
		default:
			return nil, ExistsError(corpus.Name)
		}
	}
	return c, nil
}

func (c catalogue) updated(id string, corpus *Corpus) (catalogue, error) {
	if i, found := c.search(corpus.Name); !found || c[i].ID != id {
		return nil, fmt.Errorf("corpus %s %w, and is left as it now is", corpus.Name, ErrChanged)
	}
	return c.with([]*Corpus{corpus}, true)
}

// ExistsError says that a name is in use.
func ExistsError(name string) error {
	return field.Errorf("corpus %s %w; use %s to overwrite it", name, ErrExists, field.Name("replace"))
}

func (c catalogue) without(name string) (catalogue, error) {
	i, err := c.find(name)
	if err != nil {
		return nil, err
	}
	return slices.Delete(slices.Clone(c), i, i+1), nil
}

// Memory returns an empty store that has no file.
func Memory() Store { return new(memory) }

type memory struct {
	mu      sync.Mutex
	corpora catalogue
}

func (m *memory) View(context.Context) (*View, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return &View{Corpora: slices.Clone(m.corpora)}, nil
}

func (m *memory) Revisit(ctx context.Context, earlier *View, _ int64) (*View, error) {
	now, err := m.View(ctx)
	if err == nil && slices.Equal(now.Corpora, earlier.Corpora) {
		return earlier, nil
	}
	return now, err
}

func (m *memory) Put(ctx context.Context, replace bool, corpora ...*Corpus) error {
	return m.apply(ctx, func(c catalogue) (catalogue, error) { return c.with(corpora, replace) })
}

func (m *memory) Update(ctx context.Context, id string, corpus *Corpus) error {
	return m.apply(ctx, func(c catalogue) (catalogue, error) { return c.updated(id, corpus) })
}

func (m *memory) Drop(ctx context.Context, name string) error {
	return m.apply(ctx, func(c catalogue) (catalogue, error) { return c.without(name) })
}

func (m *memory) apply(ctx context.Context, change change) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	changed, err := change(m.corpora)
	if err != nil {
		return err
	}
	if err := commit.Begin(ctx); err != nil {
		return err
	}
	m.corpora = changed
	return nil
}
