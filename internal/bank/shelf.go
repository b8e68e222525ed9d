package bank

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/graft/graft/internal/base/memlimit"
	"github.com/graft/graft/internal/base/recent"
	"github.com/graft/graft/storage"
)

// A Shelf keeps banks between sessions, with all that they have read, translated and derived. A bank depends only on
// its corpora, so it holds no answer, and it serves for as long as the store's catalogue stays the same. On the shelf
// it holds no lock. Each bank is lent to one session at a time, and a second session meanwhile gets a new one.
//
// The zero value is an empty shelf. It is safe for concurrent use.
type Shelf struct {
	// Bound is the most bytes to keep. Zero means an eighth of what a query may take.
	Bound int64

	idle recent.List[*Loan]
}

// These figures are guesses.
const (
	// maxWaste is the bytes of queries' own values at which a bank starts a new pool.
	maxWaste   = 16 << 20
	leastBound = 16 << 20
)

var defaultBound = sync.OnceValue(func() int64 { return max(memlimit.Default()/8, leastBound) })

// boundFor returns the bound, or some lower one that has room for so many bytes. That
// spares a command with one small query the time that it takes to ask the system.
func (s *Shelf) boundFor(bytes int64) int64 {
	switch {
	case s.Bound > 0:
		return s.Bound
	case bytes <= leastBound:
		return leastBound
	}
	return defaultBound()
}

// A Choice is some corpora of a store.
type Choice struct {
	Store storage.Store
	// Path tells the store from the others on its shelf.
	Path string
	// Names is nil for all corpora.
	Names []string
}

func (c Choice) isOf(l *Loan) bool {
	return l.Path == c.Path && (l.Names == nil) == (c.Names == nil) && slices.Equal(l.Names, c.Names)
}

// A Loan is a bank and the view that it reads. It keeps writers out of the store until it is returned.
type Loan struct {
	// Bank may be replaced by its renewal.
	Bank *Bank

	Choice
	shelf *Shelf
	view  *storage.View
}

// Lend returns the bank of the chosen corpora, as they are now. The loan will copy at most room bytes from the store.
func (s *Shelf) Lend(ctx context.Context, choice Choice, room int64) (*Loan, error) {
	earlier, ok := s.idle.Take(choice.isOf)
	if !ok {
		view, err := choice.Store.View(ctx)
		if err != nil {
			return nil, err
		}
		return s.newLoan(choice, view)
	}
	// A quarter of the bound is left for what the bank makes of the copies.
	view, err := choice.Store.Revisit(ctx, earlier.view, min(room, s.boundFor(math.MaxInt64)/4*3-earlier.view.Copied()))
	if err != nil {
		return nil, err
	}
	if view == earlier.view {
		return earlier, nil
	}
	s.idle.Drop(func(l *Loan) bool { return l.Path == choice.Path }) // The store has changed.
	return s.newLoan(choice, view)
}

func (s *Shelf) newLoan(choice Choice, view *storage.View) (*Loan, error) {
	corpora, err := view.Named(choice.Names)
	if err != nil {
		return nil, errors.Join(err, view.Close())
	}
	b, err := New(corpora...)
	if err != nil {
		return nil, errors.Join(err, view.Close())
	}
	return &Loan{Bank: b, Choice: choice, shelf: s, view: view}, nil
}

// Unshelved returns a loan of corpora that are in no store.
func Unshelved(corpora ...*storage.Corpus) (*Loan, error) {
	b, err := New(corpora...)
	return &Loan{Bank: b}, err
}

// Return releases the store, and puts the bank on the shelf. No goroutine may be using the bank.
func (l *Loan) Return() error {
	if l.shelf == nil {
		return nil
	}
	bound := l.shelf.boundFor(l.shelf.idle.Weight() + l.bytes())
	if l.Bank.pool.ForkedBytes() > maxWaste || l.bytes() > bound {
		renewed, err := l.Bank.Renewed()
		if err != nil {
			return errors.Join(err, l.view.Close())
		}
		l.Bank = renewed
	}
	if err := l.view.Close(); err != nil {
		return err
	}
	l.shelf.idle.Put(l, l.bytes(), bound)
	return nil
}

func (l *Loan) bytes() int64 { return l.view.Copied() + l.Bank.bytes() }
