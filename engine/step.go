package engine

import (
	"github.com/graft/graft/engine/value"
)

// A step runs the rest of a plan under the bindings in a frame's registers.
// It returns false to say that no more solutions are wanted.
type step func(*frame) bool

// A frame is the state of one activation of a routine.
type frame struct {
	// registers hold variables and constants alike.
	registers []value.Value
	cursors   []cursor
	// fuel is the work left until the next poll.
	fuel int
	// out receives the rows; spill, if set, may be asked to take them away.
	out   *tupleSet
	spill func()
	// driver holds the rows of the move that a pass or fixpoint feeds.
	driver  []value.Value
	working []working

	worker  *worker
	own     tupleSet
	calls   []*Call
	seen    []tupleSet // by dedupe move
	pending tupleSet   // the keys of tail calls
	groups  groups
	tuple   [MaxArity]value.Value
}

// fullTank is the work between polls, in units of about one value scanned.
const fullTank = 1 << 14

func (f *frame) burn(work int) {
	if f.fuel -= work + 1; f.fuel < 0 {
		f.refuel()
	}
}

//go:noinline
func (f *frame) refuel() {
	f.fuel = fullTank
	if w := f.worker; w.rationed && w.rations.Add(-1) < 0 {
		check(errTrialTooLong)
	}
	f.worker.poll()
}

// A link pairs a column with a register.
type link struct{ column, register int }

// A scan runs the next step for each of some rows that agrees with the registers.
type scan struct {
	width  int
	checks []link
	binds  []link
	// sieve, if it has values, is a check before the others: its column must hold one of them.
	sieve struct {
		column int
		values []value.Value
	}
	next step
}

// maxChoice is the number of values that a sieve can hold.
const maxChoice = 4

func (s *scan) each(f *frame, rows []value.Value) bool {
	for ; len(rows) > fullTank*s.width; rows = rows[fullTank*s.width:] { // in pieces, to poll between them
		if !s.each(f, rows[:fullTank*s.width]) {
			return false
		}
	}
	f.burn(len(rows))
	registers, width := f.registers, s.width
	if len(s.checks) == 0 && len(s.binds) == 1 && s.sieve.values == nil {
		into, next := &registers[s.binds[0].register], s.next
		for i := s.binds[0].column; i < len(rows); i += width {
			if *into = rows[i]; !next(f) {
				return false
			}
		}
		return true
	}
	checks := s.checks
	// The first check has a loop of its own, which most rows get no further than.
	column, wanted := 0, value.None
	if len(checks) > 0 && s.sieve.values == nil {
		column, wanted, checks = checks[0].column, registers[checks[0].register], checks[1:]
	}
rows:
	for i := 0; i < len(rows); i += width {
		if wanted != value.None {
			i = seek(rows, i+column, width, wanted) - column
		} else if s.sieve.values != nil {
			i = sift(rows, i+s.sieve.column, width, (*[maxChoice]value.Value)(s.sieve.values)) - s.sieve.column
		}
		if i >= len(rows) {
			break
		}
		for _, c := range checks {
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

// seek returns the first place from i, in strides, that holds v, or the first past the end.
func seek(rows []value.Value, i, stride int, v value.Value) int {
	for uint(i) < uint(len(rows)) && rows[i] != v {
		i += stride
	}
	return i
}

// sift is seek for any of several values.
func sift(rows []value.Value, i, stride int, values *[maxChoice]value.Value) int {
	a, b, c, d := values[0], values[1], values[2], values[3]
	for ; uint(i) < uint(len(rows)); i += stride {
		if v := rows[i]; v == a || v == b || v == c || v == d {
			break
		}
	}
	return i
}

// spillAt is the number of values after which a pass hands its rows on, so that they stay in the cache.
// Tests lower it, to take tiny tables down the paths of large ones.
var spillAt = 4096

// eachGroup is like each, for a plan whose output has the values of column.
// If they ascend, no row can recur once they change, so the rows are spilled then.
func (s *scan) eachGroup(f *frame, rows []value.Value, column int, grouped bool) bool {
	for i := column + s.width; i < len(rows) && !grouped; i += s.width {
		if rows[i] < rows[i-s.width] {
			return s.each(f, rows)
		}
	}
	for len(rows) > 0 {
		end := groupEnd(rows, s.width, column, s.width)
		if !s.each(f, rows[:end]) {
			return false
		}
		if rows = rows[end:]; len(f.out.rows) > spillAt/2 && f.spill != nil {
			f.spill()
		}
	}
	return true
}

// groupEnd returns the first row boundary from the given one at which column changes.
func groupEnd(rows []value.Value, width, column, from int) int {
	for from < len(rows) && rows[from+column] == rows[from+column-width] {
		from += width
	}
	return min(from, len(rows))
}

// locate returns the index for the anchor in a register.
func (l *lookup) locate(f *frame, anchor value.Value) *index {
	c := &f.cursors[l.cursor]
	if uint32(anchor-c.from) >= c.span {
		l.aim(f.worker, c, anchor)
	}
	return c.index
}

// finder returns the function that fetches a lookup's rows.
func (l *lookup) finder(anchor int, key []int) func(*frame) []value.Value {
	switch len(key) {
	case 0:
		return func(f *frame) []value.Value { return l.locate(f, value.None).rows }
	case 1:
		register := key[0]
		return func(f *frame) []value.Value { return l.locate(f, f.registers[anchor]).find(f.registers[register]) }
	}
	return func(f *frame) []value.Value {
		x := l.locate(f, f.registers[anchor])
		return x.findAll(project(f.tuple[:], f.registers, key))
	}
}

// lookupStep is the commonest step, with nothing between it and its index.
func lookupStep(l *lookup, register int, s *scan) step {
	return func(f *frame) bool {
		key := f.registers[register]
		c := &f.cursors[l.cursor]
		if uint32(key-c.from) >= c.span {
			l.aim(f.worker, c, key)
		}
		rows := c.find(key)
		return len(rows) == 0 || s.each(f, rows)
	}
}

func found(*frame) bool { return false }

// ifAny runs next once if search has a solution, or with none set, if it has none.
func ifAny(search step, none bool, next step) step {
	return func(f *frame) bool { return search(f) != none || next(f) }
}

func equalStep(a, b int, next step) step {
	return func(f *frame) bool { return f.registers[a] != f.registers[b] || next(f) }
}

func compareStep(pool *value.Pool, accepts ordering, left, right int, next step) step {
	if accepts == differs {
		return func(f *frame) bool { return f.registers[left] == f.registers[right] || next(f) }
	}
	return func(f *frame) bool {
		a, b := f.registers[left], f.registers[right]
		outcome := alike
		if value.OrderedByWord(a, b) {
			if a < b {
				outcome = less
			}
			if a > b {
				outcome = greater
			}
		} else if order, ok := pool.CompareAlike(a, b); ok {
			outcome = less << (order + 1)
		} else {
			return true
		}
		return accepts&outcome == 0 || next(f)
	}
}

// cutoffStep drops the bindings that sort too late to come within a query's limit.
func cutoffStep(pool *value.Pool, register int, descending bool, next step) step {
	return func(f *frame) bool {
		v, cutoff := f.registers[register], f.worker.cutoff
		return cutoff != value.None && v != cutoff && pool.Compare(v, cutoff) > 0 != descending || next(f)
	}
}

func dedupeStep(slot int, registers []int, next step) step {
	return func(f *frame) bool { return !f.seen[slot].add(project(f.tuple[:], f.registers, registers)) || next(f) }
}

// emitStep adds a row to the frame's output, unless distinct is set and it is there already.
func emitStep(registers []int, distinct bool) step {
	switch {
	case distinct && len(registers) == 2:
		a, b := registers[0], registers[1]
		return func(f *frame) bool {
			f.out.addPair(f.registers[a], f.registers[b])
			return true
		}
	case distinct:
		return func(f *frame) bool {
			f.out.add(project(f.tuple[:], f.registers, registers))
			return true
		}
	}
	return func(f *frame) bool {
		out := f.out
		out.reserve()
		n := len(out.rows)
		out.rows = out.rows[:n+len(registers)]
		if row := out.rows[n:]; len(row) == 2 && len(registers) == 2 {
			row[0], row[1] = f.registers[registers[0]], f.registers[registers[1]]
		} else {
			project(row, f.registers, registers)
		}
		if n >= spillAt && f.spill != nil {
			f.spill()
		}
		return true
	}
}
