package bank

import (
	"bytes"
	"fmt"
	"math"
	"path/filepath"
	"sync"
	"testing"

	"github.com/graft/graft/corpora/facts"
	"github.com/graft/graft/internal/base/testenv"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/storage"
)

// storeOf returns a file that has so many invented corpora, named c0, c1 and so on.
func storeOf(t *testing.T, count, records int) Choice {
	path := filepath.Join(t.TempDir(), "graft.db")
	store := storage.File(path)
	for i := range count {
		must(0, store.Put(t.Context(), false, invented(t, fmt.Sprint("c", i), lang.FunQL, uint64(1+i), records)))
	}
	return Choice{Store: store, Path: path}
}

// borrow returns the bank that the shelf lends, and all the facts that it gave.
func borrow(t *testing.T, shelf *Shelf, choice Choice) (b *Bank, all []byte) {
	loan := must(shelf.Lend(t.Context(), choice, math.MaxInt64))
	b = loan.Bank
	for relation := range facts.RepeatRelation {
		all = append(all, factsOf(b, int(relation))...)
	}
	must(0, loan.Return())
	return b, all
}

func TestABankServesUntilItsStoreChanges(t *testing.T) {
	shelf, choice := new(Shelf), storeOf(t, 6, 100)
	first, want := borrow(t, shelf, choice)
	for range 2 {
		if again, got := borrow(t, shelf, choice); again != first || !bytes.Equal(got, want) {
			t.Errorf("the same bank is %v, and the same facts %v", again == first, bytes.Equal(got, want))
		}
	}
	must(0, choice.Store.Put(t.Context(), true, invented(t, "c0", lang.FunQL, 99, 100)))
	_, got := borrow(t, shelf, choice)
	if _, fresh := borrow(t, new(Shelf), choice); bytes.Equal(got, want) || !bytes.Equal(got, fresh) {
		t.Error("the facts are not those of the changed store")
	}
}

func TestSessionsAtOnceShareAShelf(t *testing.T) {
	shelf, choice := new(Shelf), storeOf(t, 2, 100)
	_, want := borrow(t, shelf, choice)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for range 5 {
				if _, got := borrow(t, shelf, choice); !bytes.Equal(got, want) {
					t.Error("the facts differ")
				}
			}
		})
	}
	group.Wait()
}

func TestAShelfStaysWithinItsBound(t *testing.T) {
	const corpora = 4
	choice := storeOf(t, corpora, 1500)
	heapAfterUse := func(shelf *Shelf) int64 {
		before := testenv.LiveHeap()
		for i := range 2 * corpora {
			choice.Names = []string{fmt.Sprint("c", i/2)}
			borrow(t, shelf, choice)
		}
		grown := testenv.LiveHeap() - before
		borrow(t, shelf, choice)
		return grown
	}
	heapAfterUse(new(Shelf)) // The decompressor and the parsers take their memory once.
	whole := heapAfterUse(new(Shelf))
	for _, bound := range []int64{whole / 2, whole / 10} {
		if kept := heapAfterUse(&Shelf{Bound: bound}); kept > bound {
			t.Errorf("a shelf with a bound of %d bytes keeps %d", bound, kept)
		}
	}
}
