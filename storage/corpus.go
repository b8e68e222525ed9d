// Package storage keeps corpora in one bbolt file.
//
// A corpus is immutable and self-contained. It has tables of 32-bit words, a table of symbols, and blobs. The
// tables are divided by rows into segments, each of which also has one blob. This package gives the words and the
// blobs no meaning; that is left to its caller.
//
// A [Builder] makes a corpus in the same form in which a [Store] keeps it. Data is read on demand, and
// is never used before its checksum has been verified. docs/architecture.md describes the format.
package storage

import (
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/zstd"
)

// An Entry describes a corpus in the store's catalogue.
type Entry struct {
	Name string `json:"name"`
	// ID is random, and differs between two loads of one file.
	ID       string `json:"id"`
	Segments int    `json:"segments"`
	Symbols  int    `json:"symbols"`
	Bytes    int64  `json:"bytes"`
	// Attached counts the chunks of the attachment, which is any bytes that belong to the whole corpus.
	Attached int `json:"attached,omitempty"`
	// Tables has the size of each table that has any rows.
	Tables map[string]Shape `json:"tables"`
	// Notes holds whatever the caller passed to [Builder.Finish].
	Notes json.RawMessage `json:"notes"`
}

// Shape is the size of a table.
type Shape struct {
	Rows    int `json:"rows"`
	Columns int `json:"columns"`
}

// A Corpus gives access to the tables, symbols and blobs of one corpus. It is safe for concurrent use. If it came
// from a [View], then reading it may fail once the view is closed. All that it has returned stays valid.
type Corpus struct {
	Entry
	origin origin
	// fetch returns the pack with the given key, or nil.
	fetch func(key string) ([]byte, error)
	// keys lists the packs in order, if the corpus came from a builder.
	keys []string

	blobs, names, index, attachment *series
	tables                          map[string]func() *Table
	copies                          *copies

	mu sync.Mutex // guards what follows
	// uncopied has the series that have no room for copies yet, and fetched the packs that point into the file.
	uncopied []*series
	fetched  []*atomic.Pointer[pack]
}

const (
	blobSeries       = ".blobs"
	attachmentSeries = ".attachment"
	nameSeries       = ".names"
	indexSeries      = ".index"
)

func newCorpus(entry Entry, from origin, fetch func(key string) ([]byte, error), copies *copies) *Corpus {
	c := &Corpus{Entry: entry, origin: from, fetch: fetch, copies: copies, tables: make(map[string]func() *Table, len(entry.Tables))}
	c.blobs = c.series(blobSeries, c.Segments)
	c.attachment = c.series(attachmentSeries, c.Attached)
	c.names = c.series(nameSeries, divideUp(c.Symbols, namesPerChunk))
	c.names.copies = make([]atomic.Pointer[[]byte], min(c.names.length, keptChunks))
	c.index = c.series(indexSeries, divideUp(slotsFor(c.Symbols), slotsPerChunk))
	for name, shape := range c.Tables {
		c.tables[name] = sync.OnceValue(func() *Table { return c.newTable(name, shape) })
	}
	return c
}

// Table returns the named table, or nil if it has no rows.
func (c *Corpus) Table(name string) *Table {
	if table := c.tables[name]; table != nil {
		return table()
	}
	return nil
}

var decompressor = sync.OnceValue(func() *zstd.Decoder {
	d, _ := zstd.NewReader(nil) // only an option can fail
	return d
})

// Blob returns a copy of a segment's blob.
func (c *Corpus) Blob(segment int) ([]byte, error) { return c.blobs.decompress(segment) }

// Attachment returns a copy of chunk i of what was given to [Builder.Attach].
func (c *Corpus) Attachment(i int) ([]byte, error) { return c.attachment.decompress(i) }

func (s *series) decompress(i int) ([]byte, error) {
	chunk, err := s.chunk(i)
	if err != nil {
		return nil, err
	}
	blob, err := decompressor().DecodeAll(chunk, nil)
	if err != nil {
		return nil, s.damaged(i, "cannot be decompressed")
	}
	return blob, nil
}

// verify reads every chunk of the corpus, and returns an error for the first that fails its checksum.
func (c *Corpus) verify(ctx context.Context) error {
	all := []*series{c.blobs, c.names, c.index, c.attachment}
	for _, name := range sortedKeys(c.Tables) {
		table := c.Table(name)
		all = append(append(all, table.summary), table.columns...)
	}
	for _, s := range all {
		for i := range s.length {
			if _, err := s.chunk(i); err != nil {
				return err
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}
