package exec

import (
	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/internal/tuples"
	"github.com/graft/graft/engine/value"
)

// An operator runs the rest of a plan under the bindings in a frame's registers.
// It returns false to say that no more solutions are wanted.
type operator func(*frame) bool

// A link pairs a column with a register.
type link struct{ column, register int }

// A scan runs the next operator for each of some rows that agrees with the registers.
type scan struct {
	width int
	// checks compare a column with a register, and binds copy a column to one.
	checks, binds []link
	next          operator
}

// each is a [consumer].
func (s *scan) each(f *frame, rows []value.Value) bool {
	for ; len(rows) > pollInterval*s.width; rows = rows[pollInterval*s.width:] { // in pieces, to poll between them
		if !s.each(f, rows[:pollInterval*s.width]) {
			return false
		}
	}
	f.spend(len(rows))
	registers, width := f.registers, s.width
	if len(s.checks) == 0 && len(s.binds) == 1 {
		into, next := &registers[s.binds[0].register], s.next
		for i := s.binds[0].column; i < len(rows); i += width {
			*into = rows[i]
			if !next(f) {
				return false
			}
		}
		return true
	}
rows:
	for i := 0; i < len(rows); i += width {
		for _, c := range s.checks {
			if rows[i+c.column] != registers[c.register] {
				continue rows
			}
		}
		for _, b := range s.binds {
			registers[b.register] = rows[i+b.column]
		}
		if !s.next(f) {
			return false
		}
	}
	return true
}

// eachGroup passes rows to each in groups that agree on a column which the output keeps. No output row
// of one group can come from another, so the set of output rows may be spilled between groups, and stays
// small. Unless grouped promises that equal values lie together, it first checks that they ascend.
func eachGroup(each consumer, width, column, least int, grouped bool) consumer {
	return func(f *frame, rows []value.Value) bool {
		for i := column + width; i < len(rows) && !grouped; i += width {
			if rows[i] < rows[i-width] {
				return each(f, rows)
			}
		}
		for len(rows) > 0 {
			end := tuples.GroupEnd(rows, width, column, least*width)
			if !each(f, rows[:end]) {
				return false
			}
			rows = rows[end:]
			if len(f.out.Rows) > tuples.SpillAt/2 && f.spill != nil {
				f.spill()
			}
		}
		return true
	}
}

// found ends a search at its first solution.
func found(*frame) bool { return false }

// ifAny runs next once if search has a solution. If none is set, it does so if search has no solution.
// The search ends in [found], and so returns false exactly when it has one.
func ifAny(search operator, none bool, next operator) operator {
	return func(f *frame) bool { return search(f) != none || next(f) }
}

func ifEqual(a, b int, next operator) operator {
	return func(f *frame) bool { return f.registers[a] != f.registers[b] || next(f) }
}

func ifCompares(pool *value.Pool, accepts ir.Ordering, left, right int, next operator) operator {
	if accepts == ir.Differs {
		return func(f *frame) bool { return f.registers[left] == f.registers[right] || next(f) }
	}
	return func(f *frame) bool {
		return accepts&compareValues(pool, f.registers[left], f.registers[right]) == 0 || next(f)
	}
}

// compareValues returns the outcome of a comparison, or 0 if the values are not alike.
func compareValues(pool *value.Pool, a, b value.Value) ir.Ordering {
	if order, ok := pool.CompareAlike(a, b); ok {
		return ir.Less << (order + 1)
	}
	return 0
}

// emit adds a row to the frame's output, unless distinct is set and it is there already.
//
//go:noinline
func emit(registers []int, distinct bool) operator {
	switch {
	case distinct && len(registers) == 2:
		a, b := registers[0], registers[1]
		return func(f *frame) bool {
			f.out.AddPair(f.registers[a], f.registers[b])
			return true
		}
	case distinct:
		return func(f *frame) bool {
			f.out.Add(tuples.Project(f.tuple[:], f.registers, registers))
			return true
		}
	}
	return func(f *frame) bool {
		out := f.out
		out.Reserve()
		n := len(out.Rows)
		out.Rows = out.Rows[:n+len(registers)]
		tuples.Project(out.Rows[n:], f.registers, registers)
		if n >= tuples.SpillAt && f.spill != nil {
			f.spill()
		}
		return true
	}
}
