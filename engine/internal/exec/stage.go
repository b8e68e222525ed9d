package exec

import (
	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/internal/memo"
	"github.com/graft/graft/engine/internal/rewrite"
	"github.com/graft/graft/engine/internal/tuples"
	"github.com/graft/graft/engine/internal/vector"
	"github.com/graft/graft/engine/value"
)

// A stage is an [operator] for a batch: it runs the rest of a plan for the first n bindings in a frame's vectors.
type stage func(f *frame, n int) bool

// A stageSpace is what one stage keeps in a frame.
type stageSpace struct {
	vector.Matches
	ranges []tuples.Range
	table  []value.Value
	// These gather the solutions of a nested plan.
	counts    []int64
	solutions tuples.Set
	groups    tuples.Groups
}

// A move copies the values of one vector to another, or within one.
type move struct{ from, to int }

// A matcher ends a stage. It extends bindings by the rows that were found for them, and passes them on.
// In its links, the register is the number of a vector.
type matcher struct {
	space, width  int
	checks, binds []link
	// stored is set if the rows are those of a stored relation in the worker's segment, in their
	// stored order. Their columns are then decoded only for the rows that get that far.
	stored *relation
	// carried has the vectors that are needed afterwards. If inPlace is set,
	// no binding has more than one match, and they move within themselves.
	carried []move
	inPlace bool
	next    stage
}

// candidates pair some bindings of a batch with rows of a table.
type candidates struct {
	// table starts at row number first. The batch has n bindings, and there are count pairs.
	table           []value.Value
	first, n, count int
	places, rows    *vector.Selection
}

// pass runs the next stage for the candidates that pass the checks.
func (m *matcher) pass(f *frame, c candidates) bool {
	f.spend(c.count * (1 + len(m.checks) + len(m.binds) + len(m.carried)))
	for _, check := range m.checks {
		if c.count > 0 {
			space := &f.spaces[m.space]
			m.fetch(f, &c, check.column, &f.vectors[scratchVector])
			c.count = space.KeepEqual(f.vectors[scratchVector][:c.count], &f.vectors[check.register], c.places, c.rows)
			c.places, c.rows = &space.Places, &space.Rows
		}
	}
	if c.count == 0 {
		return true
	}
	for _, b := range m.binds {
		m.fetch(f, &c, b.column, &f.vectors[b.register])
	}
	if !m.inPlace || c.count < c.n {
		for _, v := range m.carried {
			vector.Gather(&f.vectors[v.to], &f.vectors[v.from], c.places[:c.count])
		}
	}
	return m.next(f, c.count)
}

// scratchVector is the one that any stage may use for a moment.
const scratchVector = 0

// fetch copies one column of the candidates' rows to a vector.
func (m *matcher) fetch(f *frame, c *candidates, column int, to *vector.Values) {
	if m.stored != nil {
		f.worker.gather(m.stored, column, ir.Picks{First: c.first, Offsets: c.rows[:c.count], Consecutive: c.rows == &vector.Every}, to)
	} else {
		vector.GatherColumn(to, c.table[column:], m.width, c.rows[:c.count])
	}
}

// drive cuts the rows of a plan's driver into batches. The uniforms are vectors that have a register's value throughout.
func (m *matcher) drive(size int, uniforms []link) consumer {
	return func(f *frame, rows []value.Value) bool {
		if len(rows) > 0 && f.vectors == nil {
			f.vectors = make([]vector.Values, f.function.vectors)
			f.spaces = make([]stageSpace, f.function.spaces)
		}
		for _, u := range uniforms {
			if v := f.registers[u.register]; len(rows) > 0 && f.vectors[u.column][0] != v {
				for i := range size {
					f.vectors[u.column][i] = v
				}
			}
		}
		for first := 0; len(rows) > 0; first += size {
			n := min(len(rows)/m.width, size)
			if !m.pass(f, candidates{rows, first, n, n, &vector.Every, &vector.Every}) {
				return false
			}
			rows = rows[n*m.width:]
		}
		return true
	}
}

// A batchJoin finds the rows of a table for each binding.
type batchJoin struct {
	*lookup
	*matcher
	key  []int // vectors
	size int   // of a batch
	// once is set if any one of a key's rows will do.
	once bool
	// ordinal, unless it is -1, is the vector of the wanted row's place among those of its key.
	ordinal int
}

// find returns the rows of the table, and the range of them that has each binding's key.
func (j *batchJoin) find(f *frame, n int) ([]value.Value, []tuples.Range) {
	x, space := j.index(f), &f.spaces[j.space]
	space.ranges = tuples.Sized(space.ranges, j.size)
	ranges := space.ranges[:n]
	if len(j.key) == 1 {
		x.Ranges(f.vectors[j.key[0]][:n], ranges)
	} else {
		for i := range ranges {
			for c, v := range j.key {
				f.tuple[c] = f.vectors[v][i]
			}
			ranges[i] = x.RangeOf(f.tuple[:len(j.key)])
		}
	}
	f.spend(n)
	return x.Rows, ranges
}

func (j *batchJoin) run(f *frame, n int) bool {
	table, ranges := j.find(f, n)
	space := &f.spaces[j.space]
	if j.ordinal >= 0 {
		vector.NarrowToOrdinal(ranges, &f.vectors[j.ordinal])
	}
	if j.once {
		return j.pass(f, candidates{table, 0, n, space.MatchFirst(ranges), &space.Places, &space.Rows})
	}
	for place := 0; place < n; {
		var count int
		count, place = space.MatchAll(ranges, place, j.size)
		if !j.pass(f, candidates{table, 0, n, count, &space.Places, &space.Rows}) {
			return false
		}
	}
	return true
}

// A chooser lists, in the Places of a space, those of n bindings that are to go on, and returns their number.
type chooser func(f *frame, space *stageSpace, n int) (count int)

// filter returns the stage that passes on the bindings that are chosen.
// The rows of its table are those of the space, one for each binding.
func (m *matcher) filter(choose chooser) stage {
	return func(f *frame, n int) bool {
		space := &f.spaces[m.space]
		space.table = tuples.Sized(space.table, n*m.width)
		count := choose(f, space, n)
		return m.pass(f, candidates{space.table, 0, n, count, &space.Places, &space.Places})
	}
}

// compare passes on the bindings in which a comparison holds. The words mostly decide it, or else the first bytes of symbols.
func (m *matcher) compare(accepts ir.Ordering, left, right int) stage {
	return m.filter(func(f *frame, space *stageSpace, n int) int {
		lefts, rights, pool := f.vectors[left][:n], &f.vectors[right], f.worker.pool
		var prefixes value.Prefixes
		if accepts != ir.Differs && pool.Kind(lefts[0]) == value.Symbol {
			prefixes = pool.Prefixes()
		} else if count, ok := space.KeepOrdered(lefts, rights, accepts); ok {
			return count
		}
		return space.KeepByPrefix(lefts, rights, accepts, prefixes, func(a, b value.Value) ir.Ordering {
			prefixes.Learn(pool, a)
			prefixes.Learn(pool, b)
			return compareValues(pool, a, b)
		})
	})
}

// oneOf passes on the bindings in which a vector has one of a few values, or if negated is set, none of them.
//
//go:noinline
func (m *matcher) oneOf(tested int, values [rewrite.MaxChoice]value.Value, negated bool) stage {
	return m.filter(func(f *frame, space *stageSpace, n int) (count int) {
		for i, v := range f.vectors[tested][:n] {
			space.Places[count&vector.Mask] = uint32(i)
			count += vector.OneIf(min(v^values[0], v^values[1], v^values[2], v^values[3]) == 0 != negated)
		}
		return count
	})
}

// cached passes on the bindings for which some cached built-ins have a solution. Its table has their outputs.
func (m *matcher) cached(site *cacheSite, keys int, inputs []link) stage {
	return m.filter(func(f *frame, space *stageSpace, n int) int {
		site.shared.FindAll(&f.caches[site.slot], f.worker.pool, f.vectors[keys][:n], space.table, site.computer(f))
		count := space.KeepAbove(space.table, m.width, n, memo.Unsolved)
		for i := 0; site.verify != nil && count < n && i < n; i++ {
			if space.table[i*m.width] == memo.Unsolved {
				f.load(inputs, i)
				site.verify(f)
			}
		}
		return count
	})
}

// load copies one binding from the vectors, which are the columns of the links, to the registers.
func (f *frame) load(links []link, place int) {
	for _, l := range links {
		f.registers[l.register] = f.vectors[l.column][place&vector.Mask]
	}
}

// chooseEach chooses the bindings for which search, which ends in [found], has a solution. The table gets the output registers.
//
//go:noinline
func chooseEach(inputs []link, search operator, outputs []int) chooser {
	return func(f *frame, space *stageSpace, n int) (count int) {
		for place := range n {
			f.load(inputs, place)
			if !search(f) {
				tuples.Project(space.table[place*len(outputs):], f.registers, outputs)
				space.Places[count&vector.Mask] = uint32(place)
				count++
			}
		}
		return count
	}
}

// chooseEarly chooses the bindings whose first sort key, in the vector lead, may come within the query's limit.
//
//go:noinline
func chooseEarly(lead int, descending bool) chooser {
	return func(f *frame, space *stageSpace, n int) (count int) {
		accepts := ir.Less | ir.Alike
		if descending {
			accepts = ir.Greater | ir.Alike
		}
		cutoffs := &f.vectors[scratchVector]
		for i := range cutoffs[:n] {
			cutoffs[i] = f.worker.cutoff
		}
		if count, ok := space.KeepOrdered(f.vectors[lead][:n], cutoffs, accepts); ok {
			return count
		}
		for i, v := range f.vectors[lead][:n] {
			space.Places[count&vector.Mask] = uint32(i)
			count += vector.OneIf(!f.worker.isLate(v, descending))
		}
		return count
	}
}

// oneByOne leaves the rest of a plan to an operator.
//
//go:noinline
func oneByOne(inputs []link, next operator) stage {
	return func(f *frame, n int) bool {
		for i := range n {
			f.load(inputs, i)
			if !next(f) {
				return false
			}
		}
		return true
	}
}

// addRows adds a row to out for each binding, from the given vectors. If distinct is set, out is a set.
func (f *frame) addRows(out *tuples.Set, vectors []int, n int, distinct bool) {
	width := len(vectors)
	var rows []value.Value
	if distinct {
		f.batch = tuples.Sized(f.batch, n*width)
		rows = f.batch
	} else {
		rows = out.Extend(n)
	}
	for c, v := range vectors {
		vector.ScatterColumn(rows[c:], width, f.vectors[v][:n])
	}
	if distinct {
		out.AddAll(rows)
	}
}

// emitBatch is [emit] for a batch.
func emitBatch(vectors []int, distinct bool) stage {
	return func(f *frame, n int) bool {
		f.addRows(f.out, vectors, n, distinct)
		if !distinct && len(f.out.Rows) >= tuples.SpillAt && f.spill != nil {
			f.spill()
		}
		return true
	}
}
