package storage

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"
	bolt "go.etcd.io/bbolt"
	"golang.org/x/sync/errgroup"

	"github.com/graft/graft/internal/base/scratch"
)

// A Builder makes a corpus. Different segments may be set concurrently, and in any order.
type Builder struct {
	Symbols Symbols

	id       string
	space    *scratch.Space
	mu       sync.Mutex
	blobs    []scratch.Piece
	attached []scratch.Piece
	tables   map[string]*tableBuilder
	packs    map[string]func() ([]byte, error)
	bytes    int64
}

type tableBuilder struct {
	rows    []uint32
	columns []columnBuilder
}

type columnBuilder struct {
	chunks []scratch.Piece
	ranges []uint32 // the least and greatest word of each chunk
}

// NewBuilder begins a corpus whose chunks lie in a space, so that it is of use only until that is closed.
// If the space is nil, the corpus is in memory.
func NewBuilder(space *scratch.Space) *Builder {
	return &Builder{
		id:     rand.Text()[:16],
		space:  space,
		tables: map[string]*tableBuilder{},
		packs:  map[string]func() ([]byte, error){},
	}
}

var compressor = sync.OnceValue(func() *zstd.Encoder {
	e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false),
		zstd.WithWindowSize(1<<18), zstd.WithLowerEncoderMem(true)) // only an option can fail
	return e
})

func (b *Builder) compress(data []byte) scratch.Piece {
	return b.space.Put(compressor().EncodeAll(data, make([]byte, 0, len(data)/3)))
}

// Attach adds a compressed copy of a chunk to the corpus's attachment. Calls must not overlap.
func (b *Builder) Attach(chunk []byte) { b.attached = append(b.attached, b.compress(chunk)) }

// SetBlob keeps a compressed copy of a segment's blob. Every segment must get one.
func (b *Builder) SetBlob(segment int, blob []byte) {
	chunk := b.compress(blob)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.blobs = extend(b.blobs, segment+1)
	b.blobs[segment] = chunk
}

// SetRows sets a segment of a table, from rows of the given number of columns laid end to end.
func (b *Builder) SetRows(table string, segment, columns int, rows []uint32) {
	if len(rows) == 0 {
		return
	}
	words := make([]uint32, len(rows)/columns)
	chunks, ranges := make([]scratch.Piece, columns), make([][2]uint32, columns)
	for i := range columns {
		low, high := rows[i], rows[i]
		for row := range words {
			w := rows[row*columns+i]
			words[row] = w
			low = min(low, w)
			high = max(high, w)
		}
		chunks[i] = b.space.Put(encodeColumn(words, low, high))
		ranges[i] = [2]uint32{low, high}
	}

	b.mu.Lock()
	defer b.mu.Unlock()
	t := b.tables[table]
	if t == nil {
		t = &tableBuilder{columns: make([]columnBuilder, columns)}
		b.tables[table] = t
	}
	t.extend(segment + 1)
	t.rows[segment] = uint32(len(words))
	for i, column := range t.columns {
		column.chunks[segment] = chunks[i]
		copy(column.ranges[2*segment:], ranges[i][:])
	}
}

func (t *tableBuilder) extend(segments int) {
	t.rows = extend(t.rows, segments)
	for i, column := range t.columns {
		t.columns[i] = columnBuilder{extend(column.chunks, segments), extend(column.ranges, 2*segments)}
	}
}

// extend appends zeros to s until it has at least the given length.
func extend[T any](s []T, length int) []T { return append(s, make([]T, max(length-len(s), 0))...) }

// Finish returns the corpus. The builder must not be used again.
func (b *Builder) Finish(name string, notes json.RawMessage) (*Corpus, error) {
	entry := Entry{Name: name, ID: b.id, Segments: len(b.blobs), Symbols: b.Symbols.Len(), Tables: map[string]Shape{}, Notes: notes}
	entry.Attached = len(b.attached)
	var g errgroup.Group
	g.SetLimit(runtime.GOMAXPROCS(0))
	g.Go(func() error {
		names, index := b.Symbols.encode(b.space)
		return cmp.Or(b.pack(nameSeries, names), b.pack(indexSeries, index), b.pack(blobSeries, b.blobs), b.pack(attachmentSeries, b.attached))
	})
	for table, t := range b.tables {
		t.extend(entry.Segments)
		entry.Tables[table] = Shape{t.total(), len(t.columns)}
		g.Go(func() error { return b.packTable(table, t) })
	}
	if err := cmp.Or(g.Wait(), b.space.Err()); err != nil {
		return nil, fmt.Errorf("corpus %s: %w", name, err)
	}
	entry.Bytes = b.bytes
	packs := b.packs // The corpus must not keep the whole builder alive.
	c := newCorpus(entry, "in memory", func(key string) ([]byte, error) { return packs[key]() }, new(copies))
	c.keys = sortedKeys(packs)
	return c, nil
}

func (t *tableBuilder) total() (rows int) {
	for _, n := range t.rows {
		rows += int(n)
	}
	return rows
}

func (b *Builder) packTable(name string, t *tableBuilder) error {
	summary := []scratch.Piece{b.space.Put(appendWords(nil, t.rows...))}
	for i, column := range t.columns {
		statistics, err := t.statistics(b.space, column)
		if err := cmp.Or(err, b.pack(columnSeries(name, i), column.chunks)); err != nil {
			return err
		}
		summary = append(summary, b.space.Put(appendWords(nil, column.ranges...)), b.space.Put(statistics.encode()))
	}
	return b.pack(name, summary)
}

// pack groups the chunks of a series into packs, and adds them to the corpus.
// Those in a space are put together only when they are wanted.
func (b *Builder) pack(series string, chunks []scratch.Piece) error {
	for first := 0; first < len(chunks); first += packSize {
		key := packKey(series, first/packSize)
		part := chunks[first:min(first+packSize, len(chunks))]
		size := int64(8 * len(part))
		for _, chunk := range part {
			size += chunk.Len()
		}
		if size > bolt.MaxValueSize {
			return fmt.Errorf("%d segments hold over 2 GB; load the corpus in smaller parts", packSize)
		}
		space, seed := b.space, packSeed(b.id, key)
		fetch := func() ([]byte, error) {
			if err := space.Check(2 * int(size)); err != nil {
				return nil, err
			}
			return encodePack(seed, space, part, size), space.Err()
		}
		if space == nil {
			data := encodePack(seed, nil, part, size)
			fetch = func() ([]byte, error) { return data, nil }
			clear(part)
		}
		b.mu.Lock()
		b.packs[key], b.bytes = fetch, b.bytes+size
		b.mu.Unlock()
	}
	return nil
}

func sortedKeys[K cmp.Ordered, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }
