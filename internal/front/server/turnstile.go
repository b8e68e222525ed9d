package server

import (
	"slices"
	"sync"
	"time"
)

const (
	// patience is well under the five seconds for which a load waits for the store.
	patience = 2 * time.Second
	// gap is long enough for a waiting load to take the store.
	gap = 20 * time.Millisecond
)

// A turnstile lets a load into the store. The system's locks favour readers, so queries that keep
// overlapping would shut a writer out for ever. Once they have overlapped for a while, the turnstile
// holds new ones back until the rest have ended. It does not wait for a slow one, which may be a runaway.
type turnstile struct {
	// entrance is held by the query that is passing or being held back.
	entrance  sync.Mutex
	busySince time.Time

	mu sync.Mutex
	// starts has the time at which each running query began, oldest first.
	starts []time.Time
}

// enter returns when a query may begin. The query calls leave when it has ended.
func (t *turnstile) enter() (leave func()) {
	t.entrance.Lock()
	defer t.entrance.Unlock()
	oldest, busy := t.oldest()
	for busy && time.Since(t.busySince) > patience && time.Since(oldest) < patience {
		time.Sleep(gap)
		oldest, busy = t.oldest()
		if !busy {
			time.Sleep(gap)
		}
	}
	start := time.Now()
	if !busy {
		t.busySince = start
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.starts = append(t.starts, start)
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		i := slices.Index(t.starts, start)
		t.starts = slices.Delete(t.starts, i, i+1)
	}
}

func (t *turnstile) oldest() (start time.Time, ok bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.starts) == 0 {
		return start, false
	}
	return t.starts[0], true
}
