package tuples

import (
	"math"
	"math/big"
	"slices"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/lang/datalog"
)

// EmptyResults returns the results for no tuples, or nil if some fold has none.
func EmptyResults(a *ir.Aggregation, pool *value.Pool) (results []value.Value) {
	for _, f := range a.Folds {
		switch f.Kind {
		case ir.FoldCount, ir.FoldSum:
			results = append(results, value.SmallInt(0))
		case ir.FoldList:
			results = append(results, pool.List())
		default:
			return nil
		}
	}
	return results
}

// Groups accumulates an aggregation. The results do not depend on the order
// in which rows arrive, so each worker can have its own, to be merged.
type Groups struct {
	*ir.Aggregation
	keys   numbering
	width  int // of the rows added
	counts []int64
	states []foldState
	out    []value.Value
	// numbers has the group of each row in a batch.
	numbers []uint32
}

type foldState struct {
	// running has each group's best value, or its sum of small integers.
	running []int64
	// kept has pairs of a group and a value that must wait for the end.
	kept   Set
	byKey  Index
	values []value.Value
}

// Reset empties g, for rows of the given width that start with so many keys.
func (g *Groups) Reset(a *ir.Aggregation, keys, width int) {
	g.Aggregation = a
	g.width = width
	g.counts = g.counts[:0]
	g.keys.reset(keys)
	g.states = Sized(g.states, len(a.Folds))
	for i := range g.states {
		s := &g.states[i]
		s.running, s.kept.Width = s.running[:0], 2
		s.kept.Reset()
	}
}

// groupsOf returns the group of each of the first n rows, which are stride values apart. It adds the groups that are new.
func (g *Groups) groupsOf(rows []value.Value, stride, n int) []uint32 {
	g.numbers = Sized(g.numbers, n)
	g.keys.numberAll(rows, stride, g.numbers)
	g.counts = extended(g.counts, g.keys.Count)
	for i := range g.states {
		if !isPlainCount(g.Folds[i]) {
			g.states[i].running = extended(g.states[i].running, g.keys.Count)
		}
	}
	return g.numbers
}

// extended pads s with zeros to a length of n. It doubles the room, since append would grow it more often.
func extended(s []int64, n int) []int64 {
	if n > cap(s) {
		s = append(make([]int64, 0, 2*n), s...)
	}
	clear(s[len(s):n])
	return s[:n]
}

func isPlainCount(f ir.Fold) bool { return f.Kind == ir.FoldCount && !f.Distinct }

// AddAll adds rows, each of which stands for a different solution.
func (g *Groups) AddAll(pool *value.Pool, rows []value.Value) { g.add(pool, rows, len(rows)/g.width) }

// add adds so many rows. The last may end after the columns that are folded.
func (g *Groups) add(pool *value.Pool, rows []value.Value, count int) {
	if g.keys.Width == 0 && count > 0 && g.onlyCounts() {
		g.counts = extended(g.counts, 1)
		g.counts[0] += int64(count)
		return
	}
	for done := 0; done < count; done += batchRows {
		batch := rows[done*g.width:]
		numbers := g.groupsOf(batch, g.width, min(count-done, batchRows))
		for _, number := range numbers {
			g.counts[number]++
		}
		for i, f := range g.Folds {
			if !isPlainCount(f) {
				g.states[i].addAll(pool, f, numbers, batch[g.keys.Width+f.Column:], g.width)
			}
		}
	}
}

func (g *Groups) onlyCounts() bool { return len(g.Folds) == 1 && isPlainCount(g.Folds[0]) }

// addAll is add for a column, with short cuts for the values that their words order.
func (s *foldState) addAll(pool *value.Pool, f ir.Fold, groups []uint32, column []value.Value, stride int) {
	sums := !f.Distinct && (f.Kind == ir.FoldSum || f.Kind == ir.FoldMean)
	for row, group := range groups {
		switch v, best := column[row*stride], value.Value(s.running[group]); {
		case sums && value.OrderedByWord(v, ir.Unit):
			s.running[group] += int64(v) - int64(ir.Unit)
		case f.Kind == ir.FoldMax && value.OrderedByWord(v, best):
			s.running[group] = int64(max(v, best))
		case f.Kind == ir.FoldMin && value.OrderedByWord(v, best):
			s.running[group] = int64(min(v, best))
		default:
			s.add(pool, f, int(group), v)
		}
	}
}

func (s *foldState) add(pool *value.Pool, f ir.Fold, group int, v value.Value) {
	switch best := value.Value(s.running[group]); {
	case f.Kind == ir.FoldMin || f.Kind == ir.FoldMax:
		if best == value.None || pool.Compare(v, best) < 0 == (f.Kind == ir.FoldMin) {
			s.running[group] = int64(v)
		}
	case f.Distinct:
		s.kept.AddPair(value.SmallInt(group), v)
	default:
		s.kept.Reserve()
		s.kept.Rows = append(s.kept.Rows, value.SmallInt(group), v)
	}
}

// mergeInto adds the rows that g has been given to one other set of groups, or to the shards of a [SharedGroups].
func (g *Groups) mergeInto(w Worker, shards []Groups) {
	keys, step := g.keys.Width, batchRows
	target := func(int) *Groups { return &shards[0] }
	if len(shards) > 1 {
		step = 1
		target = func(group int) *Groups { return &shards[shardOf(g.keys.Row(group))] }
	}
	numbers := make([]uint32, 0, len(g.counts))
	for done := 0; done < len(g.counts); done = len(numbers) {
		pollAt(w, done-1)
		to := target(done)
		for i, number := range to.groupsOf(g.keys.Rows[done*keys:], keys, min(len(g.counts)-done, step)) {
			to.counts[number] += g.counts[done+i]
			numbers = append(numbers, number)
		}
	}
	for i, f := range g.Folds {
		for group, running := range g.states[i].running {
			to := &target(group).states[i]
			if f.Kind == ir.FoldMin || f.Kind == ir.FoldMax {
				to.add(w.Pool(), f, int(numbers[group]), value.Value(running))
			} else {
				to.running[numbers[group]] += running
			}
		}
		for kept := range slices.Chunk(g.states[i].kept.Rows, 2) {
			group := int(kept[0] - ir.Unit)
			target(group).states[i].add(w.Pool(), f, int(numbers[group]), kept[1])
		}
	}
}

// Results returns a row for each group; the rows are g's.
func (g *Groups) Results(w Worker) []value.Value {
	keys, width := g.keys.Width, g.keys.Width+len(g.Folds)
	g.out = Sized(g.out, len(g.counts)*width)
	if len(g.counts) == 0 {
		return nil
	}
	for c := range keys {
		for group := range g.counts {
			g.out[group*width+c] = g.keys.Rows[group*keys+c]
		}
	}
	pool := w.Pool()
	for i, f := range g.Folds {
		column := g.out[keys+i:]
		switch {
		case isPlainCount(f):
			for group, count := range g.counts {
				column[group*width] = pool.Int(count)
			}
		case f.Kind == ir.FoldMin || f.Kind == ir.FoldMax:
			for group, best := range g.states[i].running {
				column[group*width] = value.Value(best)
			}
		default:
			g.finish(w, i, column, width)
		}
	}
	return g.out
}

// finish fills a column with the results of fold i, which has kept values for the end.
func (g *Groups) finish(w Worker, i int, column []value.Value, stride int) {
	s := &g.states[i]
	if len(g.counts) > 1 {
		s.byKey.Build(w, s.kept.Rows, 2, 1, 3, ir.Unordered)
	}
	for group, count := range g.counts {
		pollAt(w, group)
		kept := s.kept.Rows
		if len(g.counts) > 1 {
			kept = s.byKey.Find(value.SmallInt(group))
		}
		for s.values = s.values[:0]; len(kept) > 0; kept = kept[2:] {
			s.values = append(s.values, kept[1])
		}
		column[group*stride] = result(g.Folds[i], w.Pool(), g.Pos, count, s.running[group], s.values)
	}
}

// result returns, for a sum or mean of values that are not all numbers, the
// greatest of them, which is no number. That is an error only if a rule uses the group.
func result(f ir.Fold, pool *value.Pool, pos datalog.Pos, count, running int64, kept []value.Value) value.Value {
	if f.Distinct {
		count = int64(len(kept))
	}
	switch f.Kind {
	case ir.FoldCount:
		return pool.Int(count)
	case ir.FoldList:
		slices.SortFunc(kept, pool.Compare)
		return pool.List(kept...)
	}
	if len(kept) == 0 && f.Kind == ir.FoldSum {
		return pool.Int(running)
	}
	if len(kept) == 0 && max(running, -running, count) < 1<<53 { // both are exact as floats
		return pool.Float(float64(running) / float64(count))
	}
	// The sum is exact, and so the same in any order, until it is rounded once.
	const enoughBits = 2200
	sum := new(big.Float).SetPrec(enoughBits).SetInt64(running)
	term := new(big.Float).SetPrec(64)
	whole := true
	for _, v := range kept {
		if n, ok := pool.AsInt(v); ok {
			sum.Add(sum, term.SetInt64(n))
		} else if x, ok := pool.AsFloat(v); ok {
			sum.Add(sum, term.SetFloat64(x))
			whole = false
		} else {
			return slices.MaxFunc(kept, pool.Compare)
		}
	}
	if n, accuracy := sum.Int64(); f.Kind == ir.FoldSum && whole && accuracy == big.Exact {
		return pool.Int(n)
	}
	if f.Kind == ir.FoldMean {
		sum = new(big.Float).SetPrec(53).Quo(sum, term.SetInt64(count))
	}
	x, _ := sum.Float64()
	if math.IsInf(x, 0) || f.Kind == ir.FoldSum && whole {
		ir.Check(pos.Errorf("a sum is too large for 64 bits"))
	}
	return pool.Float(x)
}
