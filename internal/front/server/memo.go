package server

import (
	"fmt"
	"os"
	"slices"
	"sync"
)

// A memo keeps the replies that cost many queries and that each new tab or page asks for again, until the store changes.
type memo struct {
	sync.Mutex
	replies map[string][]byte
}

const maxRemembered = 200

// recall returns the reply to a job, which it gets from compute unless it has it already.
func (m *memo) recall(j job, compute func() ([]byte, *failure)) ([]byte, *failure) {
	if !slices.Contains([]string{"questions", "offers", "pairings", "comparison"}, j.Action) {
		return compute()
	}
	key := fmt.Sprintf("%s %#v", j.Action, j.Request)
	if store, err := os.Stat(j.Store); err == nil {
		key += fmt.Sprint(store.ModTime(), store.Size())
	}
	m.Lock()
	reply := m.replies[key]
	m.Unlock()
	if reply != nil {
		return reply, nil
	}
	reply, failed := compute()
	m.Lock()
	defer m.Unlock()
	if m.replies == nil || len(m.replies) >= maxRemembered {
		m.replies = map[string][]byte{}
	}
	m.replies[key] = reply
	return reply, failed
}
