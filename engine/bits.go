package engine

import (
	"iter"
	"math/bits"
)

// Limits on a rule, far above real ones. They size the sets below.
const (
	MaxArity = 64
	// MaxRuleSize bounds a rule's goals and its variables. Each term or
	// operator with a variable in it counts as one of both.
	MaxRuleSize = 256
)

// A mask is a set of columns.
type mask uint64

func firstColumns(n int) mask { return 1<<n - 1 }

func (m mask) has(column int) bool { return m>>column&1 != 0 }
func (m mask) count() int          { return bits.OnesCount64(uint64(m)) }
func (m mask) first() int          { return bits.TrailingZeros64(uint64(m)) }

func (m mask) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := m; rest != 0; rest &= rest - 1 {
			if !yield(rest.first()) {
				return
			}
		}
	}
}

// A set holds some of a rule's variables, or some of its goals.
type set [MaxRuleSize / 64]mask

func (s *set) add(i int)      { s[i>>6] |= 1 << (i & 63) }
func (s *set) has(i int) bool { return s[i>>6].has(i & 63) }

func (s set) empty() bool      { return s == set{} }
func (s set) union(t set) set  { return set{s[0] | t[0], s[1] | t[1], s[2] | t[2], s[3] | t[3]} }
func (s set) common(t set) set { return set{s[0] & t[0], s[1] & t[1], s[2] & t[2], s[3] & t[3]} }
func (s set) minus(t set) set  { return set{s[0] &^ t[0], s[1] &^ t[1], s[2] &^ t[2], s[3] &^ t[3]} }
func (s set) meets(t set) bool { return !s.common(t).empty() }

func (s set) count() int { return s[0].count() + s[1].count() + s[2].count() + s[3].count() }

func (s set) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for word, m := range s {
			for i := range m.all() {
				if !yield(word<<6 + i) {
					return
				}
			}
		}
	}
}
