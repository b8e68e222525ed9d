package bank

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// A lazy value is computed when first needed. A failure is not kept.
type lazy[T any] struct {
	mu    sync.Mutex
	value atomic.Pointer[T]
}

func (l *lazy[T]) get(compute func() (T, error)) (T, error) {
	if v := l.value.Load(); v != nil {
		return *v, nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if v := l.value.Load(); v != nil {
		return *v, nil
	}
	v, err := compute()
	if err == nil {
		l.value.Store(&v)
	}
	return v, err
}

// counted adds the size of a slice that a part is about to keep to its bank's, and returns the slice.
func counted[T any](p *part, kept []T) []T {
	p.derivedBytes.Add(int64(cap(kept)) * int64(unsafe.Sizeof(kept[0])))
	return kept
}

// partBytes is a guess at what the tables and statistics of a corpus take.
const partBytes = 64 << 10

// bytes returns about how much memory the bank holds, apart from its corpora.
func (b *Bank) bytes() int64 {
	total := b.derivedBytes.Load() + b.pool.Bytes() + b.Suspended.Weight() + int64(len(b.segments))*int64(unsafe.Sizeof(segment{}))
	for _, p := range b.parts {
		total += partBytes + 4*int64(p.Symbols) // A symbol has a slot for its translation.
	}
	return total
}
