package exec

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/internal/plan"
	"github.com/graft/graft/engine/internal/tuples"
	"github.com/graft/graft/engine/value"
)

// A builder computes the tables of a component, bottom-up.
//
// Recursion is semi-naive: each round joins only the rows that the last one
// added. Where rows fall into parts that cannot affect each other, one worker
// takes a part to its fixpoint in a set that fits its cache. The parts are
// segments, or else the values of a pivot: a column that the recursive rules
// pass on unchanged. Failing both, all workers share each round.
type builder struct {
	members []*relation
	// rounds add to the set of one worker, and sharedRounds are the same rules for a shared set.
	base, rounds, sharedRounds []*pipeline
	// keys lists, for each member, the indexes that the recursive rules read it by.
	keys  [][]ir.Mask
	pivot int // or -1

	whole once
	parts []once
}

// A once is like a sync.Once, but work that panics is not done, so that a session outlives a failed query.
type once struct {
	mu   sync.Mutex
	done bool
}

func (o *once) do(work func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.done {
		work()
		o.done = true
	}
}

func (o *once) isDone() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.done
}

// compileTable compiles what it takes to compute t, unless it has already.
func (m *Machine) compileTable(t *plan.Table) {
	if m.relation(t.Members[0]).builder != nil {
		return
	}
	b := &builder{keys: make([][]ir.Mask, len(t.Members)), pivot: t.Pivot()}
	partitioned := t.Members[0].Partitioned()
	for _, r := range t.Members {
		m.relation(r).builder, b.members = b, append(b.members, m.relation(r))
	}
	if partitioned {
		b.parts = make([]once, m.segments)
	}
	for _, p := range t.Base {
		alone := len(t.Base) == 1 && !t.Recursive
		if partitioned && !alone {
			b.base = append(b.base, m.compilePlain(p, true))
		} else {
			b.base = append(b.base, m.compilePipeline(p, alone, nil))
		}
	}
	for _, p := range t.Rounds {
		b.rounds = append(b.rounds, m.compilePlain(p, true))
		if !partitioned && b.pivot < 0 {
			b.sharedRounds = append(b.sharedRounds, m.compilePlain(p, false))
		}
	}
}

// indexSlot returns the place of a member's index in a fixpoint. It adds the index if it is new.
func (b *builder) indexSlot(member int, key ir.Mask) int {
	if !slices.Contains(b.keys[member], key) {
		b.keys[member] = append(b.keys[member], key)
	}
	return slices.Index(b.keys[member], key)
}

// A fixpoint has the state of each member while the recursive rules are being applied.
type fixpoint []tuples.Growing

func (b *builder) newFixpoint() fixpoint {
	state := make(fixpoint, len(b.members))
	for i, p := range b.members {
		state[i] = tuples.NewGrowing(p.Width(), b.keys[i])
	}
	return state
}

// fixpointOf returns the worker's state for the component, emptied.
func (w *worker) fixpointOf(b *builder) fixpoint {
	kept := w.relations.at(b.members[0].id)
	if kept.fixpoint == nil {
		kept.fixpoint = b.newFixpoint()
	}
	state := kept.fixpoint
	for i := range state {
		state[i].Reset()
	}
	return state
}

// addTo runs a plan that was compiled for a set.
func (p *pipeline) addTo(w *worker, state fixpoint, driver []value.Value) {
	f, outer := w.acquire(p.function), w.rule
	f.out = &state[p.Owner.Member].Set
	f.driver = driver
	f.fixpoint = state
	w.rule = p.Origin
	p.function.run(f)
	w.rule = outer
	f.retire()
}

// maxRounds ends a recursion that grows too slowly to reach the memory limit.
const maxRounds = 50_000_000

var errTooManyRounds = fmt.Errorf("its recursion has gone on for %d rounds", maxRounds)

// saturate applies the recursive rules until they add nothing, and then reports true.
// It stops early, and reports false, if a round adds more than limit values.
func (b *builder) saturate(w *worker, state fixpoint, limit int) bool {
	for round := 0; len(b.rounds) > 0; round++ {
		added := 0
		for i := range state {
			added += state[i].NextRound()
		}
		if added == 0 || added > limit {
			return added == 0
		}
		for _, p := range b.rounds {
			if delta := state[p.Steps[0].Member].Delta; len(delta) > 0 {
				p.checkRound(w, round)
				p.addTo(w, state, delta)
			}
		}
	}
	return true
}

func (p *pipeline) checkRound(w *worker, round int) {
	if round >= maxRounds {
		w.rule = p.Origin
		ir.Check(errTooManyRounds)
	}
}

// buildPart computes the members' rows in the worker's segment.
func (b *builder) buildPart(w *worker) {
	state := w.fixpointOf(b)
	if len(b.base) == 1 && !b.members[0].Recursive {
		out := &state[0].Set.Rows
		b.base[0].runMorsel(w, nil, nil, func(_ tuples.Worker, rows []value.Value) { *out = append(*out, rows...) })
	} else {
		for _, p := range b.base {
			p.addTo(w, state, nil)
		}
		b.saturate(w, state, math.MaxInt)
	}
	for i, p := range b.members {
		rows := state[i].Set.Rows
		if p.Aggregation != nil && len(rows) > 0 {
			var g tuples.Groups
			g.Reset(p.Aggregation, p.Aggregation.Keys, b.base[0].function.width)
			g.AddAll(w.pool, rows)
			rows = g.Results(w)
		}
		p.parts[w.segment].hold(p.Width(), slices.Clone(rows))
	}
}

// buildWhole computes the members' whole tables.
func (b *builder) buildWhole(w *worker) {
	chunks, outer := make([][][]value.Value, len(b.members)), w.rule
	if plans := slices.Concat(b.rounds, b.base); len(plans) > 0 {
		w.rule = plans[0].Origin
	}
	switch first := b.members[0]; {
	case first.Partitioned():
		w.parallel(w.segments, func(w *worker, segment int) {
			w.enter(segment)
			w.part(first, segment)
		})
		for i, p := range b.members {
			for segment := range p.parts {
				chunks[i] = append(chunks[i], p.parts[segment].flat())
			}
		}
	case first.Aggregation != nil:
		var rows tuples.Collector
		b.fold(w, rows.Take)
		chunks[0] = rows.All()
	case !first.Recursive:
		var rows tuples.Collector
		derive(w, b.base, rows.Take)
		chunks[0] = rows.All()
	default:
		sets := make([]*tuples.SharedSet, len(b.members))
		for i, p := range b.members {
			sets[i] = tuples.NewSharedSet(p.Width(), w.cores)
		}
		for _, p := range b.base {
			p.run(w, sets[p.Owner.Member].Take)
		}
		if b.pivot >= 0 && !first.Ordered {
			chunks = b.saturateByPivot(w, sets)
		} else if !b.saturateAlone(w, sets, chunks) {
			chunks = b.saturateTogether(w, sets)
		}
	}
	for i, p := range b.members {
		p.whole.hold(p.Width(), chunks[i]...)
	}
	w.rule = outer
}

// saturateByPivot takes the base rows with each value of the pivot to their own fixpoint, and returns each member's rows.
func (b *builder) saturateByPivot(w *worker, base []*tuples.SharedSet) [][][]value.Value {
	seeds, pivots := make([]tuples.Index, len(b.members)), tuples.Set{Width: 1}
	for i, p := range b.members {
		rows := slices.Concat(base[i].NewRows(w)...)
		seeds[i].Build(w, rows, p.Width(), 1<<b.pivot, p.Columns(), ir.Unordered)
		for at := b.pivot; at < len(rows); at += p.Width() {
			pivots.Add(rows[at:][:1])
		}
	}
	slices.Sort(pivots.Rows)
	results := make([]tuples.Collector, len(b.members))
	morsels := tuples.Morsels(w, [][]value.Value{pivots.Rows}, 1, -1)
	w.parallel(len(morsels), func(w *worker, i int) {
		state := w.fixpointOf(b)
		for n, pivot := range morsels[i] {
			size := 0
			for m := range state {
				state[m].Set.AddAll(seeds[m].Find(pivot))
			}
			b.saturate(w, state, math.MaxInt)
			for m := range state {
				size += len(state[m].Set.Rows)
			}
			if size > tuples.SpillAt/2 || n == len(morsels[i])-1 {
				for m := range state {
					results[m].Take(w, state[m].Set.Rows)
				}
				w.fixpointOf(b)
			}
		}
	})
	chunks := make([][][]value.Value, len(b.members))
	for i := range results {
		chunks[i] = results[i].All()
	}
	return chunks
}

// saturateTogether divides each round among the workers, and returns each member's rows.
func (b *builder) saturateTogether(w *worker, sets []*tuples.SharedSet) [][][]value.Value {
	state, deltas := b.newFixpoint(), make([][][]value.Value, len(sets))
	for round := 0; ; round++ {
		size := 0
		for i, set := range sets {
			deltas[i] = set.NewRows(w)
			if round == 0 {
				deltas[i] = set.AllRows()
			}
			for _, rows := range deltas[i] {
				size += len(rows)
				state[i].Index(rows)
			}
		}
		if size == 0 {
			break
		}
		for _, p := range b.sharedRounds {
			p.checkRound(w, round)
			from := &p.Steps[0]
			morsels := tuples.Morsels(w, deltas[from.Member], from.Width(), -1)
			w.parallel(len(morsels), func(w *worker, i int) { p.runMorsel(w, morsels[i], state, sets[p.Owner.Member].Take) })
		}
	}
	for i, set := range sets {
		deltas[i] = set.AllRows()
	}
	return deltas
}

// saturateAlone runs the rounds on one worker for as long as they are too small to share,
// or the rows must stay in order. If that is to the end it fills in result; otherwise it adds its rows to sets.
func (b *builder) saturateAlone(w *worker, sets []*tuples.SharedSet, result [][][]value.Value) bool {
	state, limit := b.newFixpoint(), tuples.SpillAt
	if b.members[0].Ordered {
		limit = math.MaxInt
	}
	for i, set := range sets {
		for _, rows := range set.NewRows(w) {
			if len(state[i].Set.Rows)+len(rows) > limit {
				return false
			}
			state[i].Set.AddAll(rows)
		}
	}
	done := b.saturate(w, state, limit)
	for i, set := range sets {
		result[i] = [][]value.Value{state[i].Set.Rows}
		if !done {
			set.Take(w, state[i].Set.Rows)
		}
	}
	return done
}

// derive gives sink each row of the pipelines once.
func derive(w *worker, pipelines []*pipeline, sink tuples.Sink) {
	if len(pipelines) == 0 {
		return
	}
	if len(pipelines) == 1 && pipelines[0].distinct {
		pipelines[0].run(w, sink)
		return
	}
	set := tuples.NewSharedSet(pipelines[0].function.width, w.cores)
	for _, p := range pipelines {
		p.run(w, set.Take)
	}
	chunks := set.NewRows(w)
	w.parallel(len(chunks), func(w *worker, i int) { sink(w, chunks[i]) })
}
