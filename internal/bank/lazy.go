package bank

import (
	"sync"
	"sync/atomic"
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
