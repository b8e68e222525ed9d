package exec

import (
	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/internal/rewrite"
	"github.com/graft/graft/engine/internal/tuples"
	"github.com/graft/graft/engine/value"
)

// A stage is an [operator] for a batch: it runs the rest of a plan for the first n bindings in a frame's vectors.
//
// Its loops are short and seldom branch on the data. A filter, for instance, writes down every
// candidate, and then advances by one or by zero. That is several times as fast as a call for each binding.
type stage func(f *frame, n int) bool

const (
	maxBatch = 1 << 10
	// inBatch leaves a place in a batch as it is, and spares a check of its bounds.
	inBatch = maxBatch - 1
)

// A vector has a variable's value in each binding of a batch. The
// spare room at its end keeps the same place of several vectors from competing for one cache line.
type vector [maxBatch + 16]value.Value

// A selection lists places in a batch, or numbers of rows.
type selection [maxBatch + 16]uint32

// everyPlace selects a whole batch.
var everyPlace = func() (all selection) {
	for i := range all {
		all[i] = uint32(i)
	}
	return all
}()

// A stageSpace is what one stage keeps in a frame.
type stageSpace struct {
	// Match number k extends the binding at places[k] by the row with the number rows[k].
	places, rows selection
	ranges       []tuples.Range
	table        []value.Value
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
	places, rows    *selection
}

// pass runs the next stage for the candidates that pass the checks.
func (m *matcher) pass(f *frame, c candidates) bool {
	f.spend(c.count * (1 + len(m.checks) + len(m.binds) + len(m.carried)))
	for _, check := range m.checks {
		if c.count > 0 {
			space := &f.spaces[m.space]
			m.fetch(f, &c, check.column, &f.vectors[scratchVector])
			c.count = space.keepEqual(f.vectors[scratchVector][:c.count], &f.vectors[check.register], c.places, c.rows)
			c.places, c.rows = &space.places, &space.rows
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
			gatherVector(&f.vectors[v.to], &f.vectors[v.from], c.places[:c.count])
		}
	}
	return m.next(f, c.count)
}

// scratchVector is the one that any stage may use for a moment.
const scratchVector = 0

// fetch copies one column of the candidates' rows to a vector.
func (m *matcher) fetch(f *frame, c *candidates, column int, to *vector) {
	if m.stored != nil {
		f.worker.gather(m.stored, column, ir.Picks{First: c.first, Offsets: c.rows[:c.count], Consecutive: c.rows == &everyPlace}, to)
	} else {
		gatherColumn(to, c.table[column:], m.width, c.rows[:c.count])
	}
}

// keepEqual sets the matches of s to the given ones whose value is the wanted one, and returns their number.
//
//go:noinline
func (s *stageSpace) keepEqual(values []value.Value, wanted *vector, places, rows *selection) (kept int) {
	_, _, _, _ = s.places[0], wanted[0], places[0], rows[0] // so that the loops need not check for nil
	for k, v := range values {
		place := places[k&inBatch]
		s.places[kept&inBatch], s.rows[kept&inBatch] = place, rows[k&inBatch]
		kept += oneIf(v == wanted[place&inBatch])
	}
	return kept
}

//go:noinline
func gatherColumn(to *vector, column []value.Value, stride int, rows []uint32) {
	for k, row := range rows {
		to[k&inBatch] = column[int(row)*stride]
	}
}

//go:noinline
func gatherVector(to, from *vector, places []uint32) {
	for k, place := range places {
		to[k&inBatch] = from[place&inBatch]
	}
}

// oneIf compiles to no branch.
func oneIf(holds bool) (n int) {
	if holds {
		n = 1
	}
	return n
}

// drive cuts the rows of a plan's driver into batches. The uniforms are vectors that have a register's value throughout.
func (m *matcher) drive(size int, uniforms []link) consumer {
	return func(f *frame, rows []value.Value) bool {
		if len(rows) > 0 && f.vectors == nil {
			f.vectors, f.spaces = make([]vector, f.function.vectors), make([]stageSpace, f.function.spaces)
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
			if !m.pass(f, candidates{rows, first, n, n, &everyPlace, &everyPlace}) {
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
	// ordinal, unless it is -1, is the vector of a stored relation's second key column, which is decoded.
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
		narrowToOrdinal(ranges, &f.vectors[j.ordinal], table, j.width)
	}
	if j.once {
		return j.pass(f, candidates{table, 0, n, space.matchFirst(ranges), &space.places, &space.rows})
	}
	for place := 0; place < n; {
		var count int
		if count, place = space.matchAll(ranges, place, j.size); !j.pass(f, candidates{table, 0, n, count, &space.places, &space.rows}) {
			return false
		}
	}
	return true
}

// narrowToOrdinal cuts ranges down to the one row that can match, where that is quickly found.
// A second key column mostly numbers the rows of the first from 0, as it does tokens and arguments.
func narrowToOrdinal(ranges []tuples.Range, ordinals *vector, rows []value.Value, width int) {
	for i, r := range ranges {
		v := ordinals[i&inBatch]
		if n := uint32(v - value.SmallInt(0)); n < r.To-r.From && rows[int(r.From+n)*width+1] == v {
			ranges[i] = tuples.Range{From: r.From + n, To: r.From + n + 1}
		}
	}
}

// matchFirst matches each binding with the first row of its range, if it has any.
//
//go:noinline
func (s *stageSpace) matchFirst(ranges []tuples.Range) (count int) {
	for place, r := range ranges {
		s.places[count&inBatch], s.rows[count&inBatch] = uint32(place), r.From
		count += oneIf(r.From < r.To)
	}
	return count
}

// matchAll matches the bindings from a place on with their rows, up to a limit. It returns
// the place to go on from. It always writes four matches, and then counts those that are real.
//
//go:noinline
func (s *stageSpace) matchAll(ranges []tuples.Range, place, limit int) (count, next int) {
	for ; place < len(ranges); place++ {
		for from, left := ranges[place].From, int(ranges[place].To-ranges[place].From); ; from, left = from+4, left-4 {
			if count+min(left, 4) > limit {
				ranges[place].From = from
				return count, place
			}
			places, rows := (*[4]uint32)(s.places[count:]), (*[4]uint32)(s.rows[count:])
			places[0], places[1], places[2], places[3] = uint32(place), uint32(place), uint32(place), uint32(place)
			rows[0], rows[1], rows[2], rows[3] = from, from+1, from+2, from+3
			if count += min(left, 4); left <= 4 {
				break
			}
		}
	}
	return count, place
}

// filter returns the stage that passes on the bindings which choose lists in places.
// The rows of its table are those of the space, one for each binding.
func (m *matcher) filter(choose func(f *frame, space *stageSpace, n int) (count int)) stage {
	return func(f *frame, n int) bool {
		space := &f.spaces[m.space]
		space.table = tuples.Sized(space.table, n*m.width)
		count := choose(f, space, n)
		return m.pass(f, candidates{space.table, 0, n, count, &space.places, &space.places})
	}
}

func (m *matcher) compare(pool *value.Pool, accepts ir.Ordering, left, right int) stage {
	return m.filter(func(f *frame, space *stageSpace, n int) (count int) {
		if count, ok := space.keepOrdered(f.vectors[left][:n], &f.vectors[right], accepts); ok {
			return count
		}
		for i, a := range f.vectors[left][:n] {
			space.places[count&inBatch] = uint32(i)
			count += oneIf(accepts&compareValues(pool, a, f.vectors[right][i]) != 0)
		}
		return count
	})
}

// keepOrdered selects the places at which a comparison holds. It reports false unless the words alone decide that.
//
//go:noinline
func (s *stageSpace) keepOrdered(left []value.Value, right *vector, accepts ir.Ordering) (count int, ok bool) {
	outcomes := accepts
	if accepts == ir.Differs {
		outcomes = ir.Less | ir.Greater
	}
	// The difference a-b is accepted if it lies in a range, which may wrap around.
	from, length := uint32(0), uint32(0)
	const half = 1 << 31
	switch outcomes {
	case ir.Less:
		from, length = half, half
	case ir.Less | ir.Alike:
		from, length = half, half+1
	case ir.Alike:
		length = 1
	case ir.Greater | ir.Alike:
		length = half
	case ir.Greater:
		from, length = 1, half-1
	default:
		from, length = 1, 2*half-1
	}
	differing := value.None
	for i, a := range left {
		b := right[i&inBatch]
		s.places[count&inBatch] = uint32(i)
		count += oneIf(uint32(a-b)-from < length)
		differing |= (a ^ left[0]) | (b ^ left[0])
	}
	return count, accepts == ir.Differs || value.OrderedByWord(left[0], left[0]^differing)
}

// oneOf passes on the bindings in which a vector has one of a few values, or if negated is set, none of them.
func (m *matcher) oneOf(tested int, values [rewrite.MaxChoice]value.Value, negated bool) stage {
	return m.filter(func(f *frame, space *stageSpace, n int) (count int) {
		for i, v := range f.vectors[tested][:n] {
			space.places[count&inBatch] = uint32(i)
			count += oneIf(min(v^values[0], v^values[1], v^values[2], v^values[3]) == 0 != negated)
		}
		return count
	})
}

// cached has a table of the cache's entries, without their keys.
func (m *matcher) cached(site *cacheSite, keys int, inputs []link) stage {
	return m.filter(func(f *frame, space *stageSpace, n int) int {
		site.recallAll(f, f.vectors[keys][:n], space.table)
		count := space.keepSolved(m.width, n)
		for i := 0; site.verify != nil && count < n && i < n; i++ {
			if space.table[i*m.width] == unsolved {
				f.load(inputs, i)
				site.verify(f)
			}
		}
		return count
	})
}

//go:noinline
func (s *stageSpace) keepSolved(width, n int) (count int) {
	table := s.table
	for i := range n {
		s.places[count&inBatch] = uint32(i)
		count += oneIf(table[i*width] > unsolved)
	}
	return count
}

// beforeCutoff drops the bindings that sort too late to come within a query's limit.
func (m *matcher) beforeCutoff(pool *value.Pool, lead int, descending bool) stage {
	return m.filter(func(f *frame, space *stageSpace, n int) (count int) {
		cutoff := f.worker.cutoff
		for i, v := range f.vectors[lead][:n] {
			if space.places[count&inBatch] = uint32(i); value.OrderedByWord(v, cutoff) {
				count += oneIf(v == cutoff) | oneIf(v > cutoff == descending)
			} else {
				count += oneIf(withinCutoff(pool, v, cutoff, descending))
			}
		}
		return count
	})
}

// unseen drops the bindings in which some vectors have values that they have had before.
func (m *matcher) unseen(slot int, vectors []int) stage {
	return m.filter(func(f *frame, space *stageSpace, n int) (count int) {
		seen, tuple := &f.seen[slot], f.tuple[:len(vectors)]
		for i := range n {
			for c, v := range vectors {
				tuple[c] = f.vectors[v][i]
			}
			space.places[count&inBatch] = uint32(i)
			count += oneIf(seen.Add(tuple))
		}
		return count
	})
}

// load copies one binding from the vectors, which are the columns of the links, to the registers.
func (f *frame) load(links []link, place int) {
	for _, l := range links {
		f.registers[l.register] = f.vectors[l.column][place&inBatch]
	}
}

// searchEach chooses the bindings for which search, which ends in [found], has a solution. The table gets the outputs.
func searchEach(inputs []link, search operator, outputs []int) func(*frame, *stageSpace, int) int {
	return func(f *frame, space *stageSpace, n int) (count int) {
		for i := range n {
			if f.load(inputs, i); !search(f) {
				tuples.Project(space.table[i*len(outputs):], f.registers, outputs)
				space.places[count&inBatch] = uint32(i)
				count++
			}
		}
		return count
	}
}

// oneByOne leaves the rest of a plan to an operator.
func oneByOne(inputs []link, next operator) stage {
	return func(f *frame, n int) bool {
		for i := range n {
			if f.load(inputs, i); !next(f) {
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
		scatterColumn(rows[c:], width, f.vectors[v][:n])
	}
	if distinct {
		out.AddAll(rows)
	}
}

//go:noinline
func scatterColumn(column []value.Value, stride int, values []value.Value) {
	for i, v := range values {
		column[i*stride] = v
	}
}

// emitBatch is [emit] for a batch.
func emitBatch(vectors []int, distinct bool) stage {
	return func(f *frame, n int) bool {
		if f.addRows(f.out, vectors, n, distinct); !distinct && len(f.out.Rows) >= tuples.SpillAt && f.spill != nil {
			f.spill()
		}
		return true
	}
}
