// Package recent keeps the few things that were used last.
package recent

import (
	"slices"
	"sync"
)

// A List holds items that nobody is using. It is searched from end to end, so it suits
// a few costly items that have no simple key. The zero value is empty. It is safe for concurrent use.
type List[T any] struct {
	mu sync.Mutex
	// entries has the latest last.
	entries []entry[T]
}

type entry[T any] struct {
	item   T
	weight int64
}

// Take removes the latest item that matches, and returns it.
func (l *List[T]) Take(matches func(T) bool) (item T, ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for i, e := range slices.Backward(l.entries) {
		if matches(e.item) {
			l.entries = slices.Delete(l.entries, i, i+1)
			return e.item, true
		}
	}
	return item, false
}

// Drop removes every item that matches.
func (l *List[T]) Drop(matches func(T) bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.entries = slices.DeleteFunc(l.entries, func(e entry[T]) bool { return matches(e.item) })
}

// maxItems bounds the length of a search.
const maxItems = 16

// Put adds an item, and drops the oldest until the rest weigh no more than the capacity. An item that is too heavy by itself is left out.
func (l *List[T]) Put(item T, weight, capacity int64) {
	if weight > capacity {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.entries = append(l.entries, entry[T]{item, weight})
	for l.weight() > capacity || len(l.entries) > maxItems {
		l.entries = slices.Delete(l.entries, 0, 1)
	}
}

// Weight returns that of all the items.
func (l *List[T]) Weight() int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.weight()
}

func (l *List[T]) weight() (total int64) {
	for _, e := range l.entries {
		total += e.weight
	}
	return total
}
