package graft

import (
	"fmt"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/internal/base/memlimit"
)

// An Option configures a session.
type Option func(*settings)

type settings struct {
	// in is nil for all corpora, and empty for none.
	in      []string
	params  map[string]Value
	cores   int
	memory  int64
	profile bool
}

// In restricts the stored relations to the named corpora, so with no name they
// are empty. Several uses add up. Without this option, a session sees all corpora.
func In(corpora ...string) Option {
	return func(s *settings) { s.in = append(append([]string{}, s.in...), corpora...) }
}

// Set gives a value to a parameter that the program declares with .param.
func Set(name string, v Value) Option { return func(s *settings) { s.params[name] = v } }

// Cores limits the cores used, if n is positive. The answers do not depend on it.
func Cores(n int) Option { return func(s *settings) { s.cores = max(n, 0) } }

// MaxMemory ends a query with an error once the process's heap has grown by so
// many bytes since the query began. The default is half of the machine's memory, and at most 4 GiB.
func MaxMemory(bytes int64) Option { return func(s *settings) { s.memory = bytes } }

// Profiled makes a session keep the figures that [Session.Profile] returns.
func Profiled() Option { return func(s *settings) { s.profile = true } }

func settingsOf(options []Option) settings {
	s := settings{params: map[string]Value{}}
	for _, option := range options {
		option(&s)
	}
	return s
}

func (s settings) memoryLimit() int64 {
	if s.memory > 0 {
		return s.memory
	}
	return memlimit.Default()
}

func (s settings) engineOptions(pool *value.Pool) (engine.Options, error) {
	options := engine.Options{Params: map[string]value.Value{}, Workers: s.cores, Profile: s.profile, MemoryLimit: s.memoryLimit}
	for name, v := range s.params {
		words, err := appendWords(nil, pool, []Value{v})
		if err != nil {
			return options, fmt.Errorf("parameter %s: %w", name, err)
		}
		options.Params[name] = words[0]
	}
	return options, nil
}
