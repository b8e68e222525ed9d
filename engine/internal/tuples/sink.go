package tuples

import (
	"cmp"
	"slices"
	"sync"

	"github.com/graft/graft/engine/value"
)

// A Collector keeps rows in the order of their morsels.
type Collector struct {
	mu     sync.Mutex
	chunks []chunk
}

type chunk struct {
	morsel int
	rows   []value.Value
}

// Take is a [Sink].
func (c *Collector) Take(w Worker, rows []value.Value) {
	rows = slices.Clone(rows)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.chunks = append(c.chunks, chunk{w.Morsel(), rows})
}

// All returns the rows, in chunks.
func (c *Collector) All() (chunks [][]value.Value) {
	slices.SortStableFunc(c.chunks, func(a, b chunk) int { return cmp.Compare(a.morsel, b.morsel) })
	for _, chunk := range c.chunks {
		chunks = append(chunks, chunk.rows)
	}
	return chunks
}

// A SharedSet is a set of tuples that many workers add to. Each sorts its rows
// by shard and adds a batch at a time, so that locks are few and a shard is
// in the cache while it is used.
type SharedSet struct {
	Width  int
	shards [64]struct {
		mu sync.Mutex
		Set
		// read is how much of the rows NewRows has returned.
		read int
	}
	waiting [][64][]value.Value // by worker slot and shard
	filters []*filter           // by worker slot
}

// NewSharedSet returns an empty set for so many workers.
func NewSharedSet(width, workers int) *SharedSet {
	s := &SharedSet{Width: width, waiting: make([][64][]value.Value, workers)}
	for range workers {
		s.filters = append(s.filters, &filter{seen: Set{Width: width}})
	}
	for i := range s.shards {
		s.shards[i].Width = width
	}
	return s
}

// Take is a [Sink].
func (s *SharedSet) Take(w Worker, rows []value.Value) {
	const batch = 2048
	waiting := &s.waiting[w.Slot()]
	for rows = s.filters[w.Slot()].unseen(rows); len(rows) > 0; rows = rows[s.Width:] {
		row := rows[:s.Width]
		// Rows that differ little go to one shard, so that the next round finds them together.
		last := uint64(row[len(row)-1] >> 14)
		shard := (value.Hash(row[:len(row)-1]) + last) * Fibonacci >> 32 % uint64(len(s.shards))
		if len(row) == 2 { // the usual width, which is not worth a call to copy
			waiting[shard] = append(waiting[shard], row[0], row[1])
		} else {
			waiting[shard] = append(waiting[shard], row...)
		}
		if len(waiting[shard]) >= batch {
			s.flush(w.Slot(), int(shard))
		}
	}
}

func (s *SharedSet) flush(slot, shard int) {
	to := &s.shards[shard]
	to.mu.Lock()
	defer to.mu.Unlock()
	to.AddAll(s.waiting[slot][shard])
	s.waiting[slot][shard] = s.waiting[slot][shard][:0]
}

// NewRows returns the rows added since it was last called. They stay valid as more are added.
func (s *SharedSet) NewRows(w Worker) (chunks [][]value.Value) {
	waiting := 0
	for slot := range s.waiting {
		for _, rows := range &s.waiting[slot] {
			waiting += len(rows)
		}
	}
	flush := func(_ Worker, shard int) {
		for slot := range s.waiting {
			if len(s.waiting[slot][shard]) > 0 {
				s.flush(slot, shard)
			}
		}
	}
	if waiting > SpillAt {
		w.Parallel(len(s.shards), flush)
	}
	for i := range s.shards {
		flush(w, i)
		if shard := &s.shards[i]; shard.read < len(shard.Rows) {
			chunks = append(chunks, shard.Rows[shard.read:])
			shard.read = len(shard.Rows)
		}
	}
	return chunks
}

// AllRows returns the rows as of the last call of NewRows.
func (s *SharedSet) AllRows() (chunks [][]value.Value) {
	for i := range s.shards {
		chunks = append(chunks, s.shards[i].Rows)
	}
	return chunks
}

// A filter drops the rows that one worker has seen before, so that few need go on to
// a shared set and its locks. It gives up when it no longer drops enough to pay.
type filter struct {
	seen    Set
	offered int
}

func (f *filter) unseen(rows []value.Value) []value.Value {
	// It gives up once its set outgrows the cache, or three quarters of the rows are new. The figures are guesses.
	if n := f.seen.Count; n > 1<<15+min(f.offered/8, 1<<17) || n > 1024+f.offered*3/4 {
		return rows
	}
	before := len(f.seen.Rows)
	f.offered += len(rows) / f.seen.Width
	f.seen.AddAll(rows)
	return f.seen.Rows[before:]
}

// A Buffer keeps rows that will be sorted, which drops duplicates too. It watches
// a sample of them, and turns into a set only if duplicates prove to be many.
type Buffer struct {
	Collector
	sample  Set
	offered int
	set     *SharedSet
}

// NewBuffer returns an empty buffer.
func NewBuffer(width int) *Buffer { return &Buffer{sample: Set{Width: width}} }

// Take is a [Sink].
func (b *Buffer) Take(w Worker, rows []value.Value) {
	if set := b.watch(w, rows); set != nil {
		set.Take(w, rows)
	} else {
		b.Collector.Take(w, rows)
	}
}

func (b *Buffer) watch(w Worker, rows []value.Value) *SharedSet {
	const sampling = 64 // one row in so many, chosen by hash, so that a row and its duplicates go together
	var buffer [256]value.Value
	chosen := buffer[:0]
	for row := range slices.Chunk(rows, b.sample.Width) {
		if value.Hash(row)%sampling == 0 {
			chosen = append(chosen, row...)
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.set == nil {
		// Few distinct rows may give no sample at all, so the rows are counted, not their sample.
		b.offered += len(rows) / b.sample.Width
		b.sample.AddAll(chosen)
		if distinct := sampling * b.sample.Count; b.offered > 10_000+distinct+distinct/2 {
			b.set = NewSharedSet(b.sample.Width, w.Cores())
		}
	}
	return b.set
}

// All returns the rows, in chunks.
func (b *Buffer) All(w Worker) [][]value.Value {
	if b.set == nil {
		return b.Collector.All()
	}
	return append(b.Collector.All(), b.set.NewRows(w)...)
}

// Morsels cuts rows into enough pieces to keep the cores busy, never between rows that agree on the column groupBy.
// If that is -1, any cut will do.
func Morsels(w Worker, chunks [][]value.Value, width, groupBy int) (morsels [][]value.Value) {
	const maxMorselRows, morselsPerCore = 4096, 32 // guesses
	total := 0
	for _, rows := range chunks {
		total += len(rows) / width
	}
	size := width * min(maxMorselRows, 1+total/(morselsPerCore*w.Cores()))
	for _, rows := range chunks {
		for len(rows) > 0 {
			end := min(size, len(rows))
			if groupBy >= 0 {
				end = GroupEnd(rows, width, groupBy, end)
			}
			morsels = append(morsels, rows[:end])
			rows = rows[end:]
		}
	}
	return morsels
}
