package engine

import (
	"cmp"
	"slices"
	"sync/atomic"
	"time"
)

type profile struct {
	counters map[*origin]*counter
	order    []*origin
}

type counter struct{ rows, nanoseconds atomic.Int64 }

// A RuleProfile is what one rule has cost so far. The work of a helper that was inlined counts for its caller.
type RuleProfile struct {
	// Name is the predicate's, and Place the rule's file and line.
	Name, Place string
	// Rows counts the rows derived, duplicates included.
	Rows int64
	// Time is summed over the cores, and leaves out that of other rules.
	Time time.Duration
}

// Profile returns the rules that have run, slowest first, if Options.Profile is set.
func (s *Session) Profile() (rules []RuleProfile) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.profile == nil {
		return nil
	}
	for _, o := range s.profile.order {
		c := s.profile.counters[o]
		rules = append(rules, RuleProfile{o.name, o.Place(), c.rows.Load(), time.Duration(c.nanoseconds.Load())})
	}
	slices.SortStableFunc(rules, func(a, b RuleProfile) int { return cmp.Compare(b.Time, a.Time) })
	return rules
}

func (p *profile) counterOf(o *origin) *counter {
	if p.counters[o] == nil {
		p.counters[o], p.order = new(counter), append(p.order, o)
	}
	return p.counters[o]
}

func (s *Session) counted(o *origin, emit step) step {
	if s.profile == nil {
		return emit
	}
	c := s.profile.counterOf(o)
	return func(f *frame) bool {
		c.rows.Add(1)
		return emit(f)
	}
}

func (s *Session) profiled(o *origin, body step) step {
	if s.profile == nil {
		return body
	}
	c := s.profile.counterOf(o)
	return func(f *frame) bool {
		w := f.worker
		start, before := time.Now(), w.nested
		more := body(f)
		elapsed := time.Since(start)
		c.nanoseconds.Add(int64(elapsed - (w.nested - before)))
		w.nested = before + elapsed
		return more
	}
}

// exclude leaves the time until stop is called out of the current rule's.
func (w *worker) exclude() (stop func()) {
	start, before := time.Now(), w.nested
	return func() { w.nested = before + time.Since(start) }
}
