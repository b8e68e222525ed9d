package engine

import (
	"cmp"
	"slices"
	"sync"

	"github.com/graft/graft/engine/value"
)

// A collector keeps rows in the order of their morsels.
type collector struct {
	mu     sync.Mutex
	chunks []chunk
}

type chunk struct {
	morsel int
	rows   []value.Value
}

func (c *collector) take(w *worker, rows []value.Value) {
	rows = slices.Clone(rows)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.chunks = append(c.chunks, chunk{w.morsel, rows})
}

func (c *collector) all() (chunks [][]value.Value) {
	slices.SortStableFunc(c.chunks, func(a, b chunk) int { return cmp.Compare(a.morsel, b.morsel) })
	for _, chunk := range c.chunks {
		chunks = append(chunks, chunk.rows)
	}
	return chunks
}

// A sharedSet is a set of tuples that many workers add to. Each sorts its rows
// by shard and adds a batch at a time, so that locks are few and a shard is
// in the cache while it is used.
type sharedSet struct {
	width  int
	shards [64]struct {
		mu sync.Mutex
		tupleSet
		// read is how much of the rows newRows has returned.
		read int
	}
	waiting [][64][]value.Value // by worker slot and shard
	filters []*filter           // by worker slot
}

func newSharedSet(width, workers int) *sharedSet {
	s := &sharedSet{width: width, waiting: make([][64][]value.Value, workers)}
	for range workers {
		s.filters = append(s.filters, &filter{seen: tupleSet{width: width}})
	}
	for i := range s.shards {
		s.shards[i].width = width
	}
	return s
}

func (s *sharedSet) take(w *worker, rows []value.Value) {
	const batch = 2048
	waiting := &s.waiting[w.slot]
	for rows = s.filters[w.slot].unseen(rows); len(rows) > 0; rows = rows[s.width:] {
		row := rows[:s.width]
		// Rows that differ little go to one shard, so that the next round finds them together.
		last := uint64(row[len(row)-1] >> 14)
		shard := (value.Hash(row[:len(row)-1]) + last) * fibonacci >> 32 % uint64(len(s.shards))
		buffer := waiting[shard]
		if len(row) == 2 { // the usual width, which is not worth a call to copy
			buffer = append(buffer, row[0], row[1])
		} else {
			buffer = append(buffer, row...)
		}
		if waiting[shard] = buffer; len(buffer) >= batch {
			s.flush(w.slot, int(shard))
		}
	}
}

func (s *sharedSet) flush(slot, shard int) {
	to := &s.shards[shard]
	to.mu.Lock()
	defer to.mu.Unlock()
	to.addAll(s.waiting[slot][shard])
	s.waiting[slot][shard] = s.waiting[slot][shard][:0]
}

// newRows returns the rows added since it was last called. They stay valid as more are added.
func (s *sharedSet) newRows(w *worker) (chunks [][]value.Value) {
	waiting := 0
	for slot := range s.waiting {
		for _, rows := range &s.waiting[slot] {
			waiting += len(rows)
		}
	}
	flush := func(_ *worker, shard int) {
		for slot := range s.waiting {
			if len(s.waiting[slot][shard]) > 0 {
				s.flush(slot, shard)
			}
		}
	}
	if waiting > spillAt {
		w.parallel(len(s.shards), flush)
	}
	for i := range s.shards {
		flush(w, i)
		if shard := &s.shards[i]; shard.read < len(shard.rows) {
			chunks, shard.read = append(chunks, shard.rows[shard.read:]), len(shard.rows)
		}
	}
	return chunks
}

func (s *sharedSet) allRows() (chunks [][]value.Value) {
	for i := range s.shards {
		chunks = append(chunks, s.shards[i].rows)
	}
	return chunks
}

// A filter drops the rows that one worker has seen before, for as long as
// nearly all are such. Then few need go on to a shared set.
type filter struct {
	seen    tupleSet
	offered int
}

func (f *filter) unseen(rows []value.Value) []value.Value {
	if n := f.seen.count; n > 1<<15+min(f.offered/8, 1<<17) || n > 1024+f.offered*3/4 {
		return rows
	}
	before := len(f.seen.rows)
	f.offered += len(rows) / f.seen.width
	f.seen.addAll(rows)
	return f.seen.rows[before:]
}

// A pile keeps rows that will be sorted, which drops duplicates too. It watches
// a sample of them, and turns into a set only if duplicates prove to be many.
type pile struct {
	collector
	sample  tupleSet
	offered int
	set     *sharedSet
}

func (p *pile) take(w *worker, rows []value.Value) {
	if set := p.watch(w, rows); set != nil {
		set.take(w, rows)
	} else {
		p.collector.take(w, rows)
	}
}

func (p *pile) watch(w *worker, rows []value.Value) *sharedSet {
	const sampling = 64 // one row in so many, chosen by hash, so that a row and its duplicates go together
	var buffer [256]value.Value
	chosen := buffer[:0]
	for row := range slices.Chunk(rows, p.sample.width) {
		if value.Hash(row)%sampling == 0 {
			chosen = append(chosen, row...)
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.set == nil {
		// Few distinct rows may give no sample at all, so the rows are counted, not their sample.
		p.offered += len(rows) / p.sample.width
		p.sample.addAll(chosen)
		if distinct := sampling * p.sample.count; p.offered > 10_000+distinct+distinct/2 {
			p.set = newSharedSet(p.sample.width, w.options.Workers)
		}
	}
	return p.set
}

func (p *pile) all(w *worker) [][]value.Value {
	if p.set == nil {
		return p.collector.all()
	}
	return append(p.collector.all(), p.set.newRows(w)...)
}
