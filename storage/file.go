package storage

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// A file has one bucket for each corpus, named by the corpus's ID. One more, headBucket, holds the version of the
// format and the catalogue.
const (
	formatVersion = 1

	headBucket   = "graft"
	formatKey    = "format"
	catalogueKey = "catalogue"
)

// File returns the store at path. It holds the file open only during a call
// or for a [View], and only Put creates it.
func File(path string) Store {
	return &file{path: path, lockTimeout: 5 * time.Second, transactionSize: 32 << 20}
}

type file struct {
	path string
	// lockTimeout is how long to wait for the file's lock.
	lockTimeout time.Duration
	// transactionSize bounds the bytes that one transaction writes, since bbolt
	// holds them in memory until it commits.
	transactionSize int
	// turnstile is held by a writer for the whole of a change, and by a reader only while it opens the file. A waiting
	// writer thus holds back new readers, so that overlapping readers cannot keep it out for ever.
	turnstile sync.RWMutex
}

func (f *file) View(ctx context.Context) (*View, error) { return f.Revisit(ctx, nil, 0) }

func (f *file) Revisit(ctx context.Context, earlier *View, room int64) (*View, error) {
	f.turnstile.RLock()
	defer f.turnstile.RUnlock()
	h, stored, err := f.begin(ctx)
	if err != nil {
		return nil, err
	}
	if earlier == nil || !bytes.Equal(stored, earlier.file.catalogue) {
		return newView(h, stored)
	}
	earlier.file.copies.limit = earlier.Copied() + room
	last := earlier.file.handle.Swap(h)
	if h.pages.isUntouchedSince(last.pages) {
		h.searchable = last.searchable
	}
	for _, c := range earlier.Corpora {
		c.startCopying()
	}
	return earlier, nil
}

// A source is what a view has of a file. Only its handle changes from one visit to the next.
type source struct {
	handle atomic.Pointer[handle]
	// catalogue is as it was stored. It has the corpora's random ids, so no other state of any store has the same.
	catalogue []byte
	copies    copies
}

// newView takes over h, whose catalogue is given.
func newView(h *handle, catalogue []byte) (*View, error) {
	entries, err := decodeCatalogue(h.origin, catalogue)
	if err != nil {
		h.close()
		return nil, err
	}
	from := &source{catalogue: catalogue}
	from.handle.Store(h)
	v := &View{file: from}
	for _, entry := range entries {
		fetch := func(key string) ([]byte, error) { return from.handle.Load().fetch(entry.ID, key) }
		v.Corpora = append(v.Corpora, newCorpus(entry, h.origin, fetch, &from.copies))
	}
	return v, nil
}

// A handle is a file open for reading.
type handle struct {
	origin
	db    *bolt.DB
	tx    *bolt.Tx
	pages *pages

	mu     sync.Mutex // guards tx, and what follows
	closed bool
	// searchable has the ids of the buckets whose pages have been checked.
	searchable map[string]bool
}

// begin opens the file for reading. It also returns a copy of the catalogue as it is stored.
func (f *file) begin(ctx context.Context) (h *handle, catalogue []byte, err error) {
	db, raw, err := f.open(ctx, false)
	if err != nil {
		return nil, nil, err
	}
	h = &handle{origin: origin(f.path), db: db, searchable: map[string]bool{}}
	err = h.guard(func() (err error) {
		h.tx, err = db.Begin(false)
		if err != nil {
			return err
		}
		h.pages, err = newPages(h.origin, raw, h.tx)
		if err != nil {
			return err
		}
		if err := h.pages.checkHead(h.tx); err != nil {
			return err
		}
		catalogue, err = storedCatalogue(h.origin, h.tx)
		return err
	})
	if err != nil {
		h.close()
		return nil, nil, err
	}
	return h, catalogue, nil
}

// fetch returns a pack of the corpus with the given id, or nil.
func (h *handle) fetch(id, key string) ([]byte, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return nil, fmt.Errorf("%s: %w", h.origin, fs.ErrClosed)
	}
	b := h.tx.Bucket([]byte(id))
	if b == nil {
		return nil, nil
	}
	if !h.searchable[id] {
		if err := h.pages.checkSearchable(b); err != nil {
			return nil, err
		}
		h.searchable[id] = true
	}
	return b.Get([]byte(key)), nil
}

func (h *handle) close() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.tx != nil && !h.closed {
		_ = h.tx.Rollback() // it fails only on a closed transaction
	}
	h.closed = true
	return h.db.Close()
}

// open opens and locks the file, which must exist. It also returns the underlying file, which closes with db.
func (f *file) open(ctx context.Context, write bool) (db *bolt.DB, raw *os.File, err error) {
	info, err := os.Stat(f.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil, fmt.Errorf("%w at %s: graft load creates one", ErrNoStore, f.path)
	case err != nil:
		return nil, nil, err
	case !info.Mode().IsRegular():
		return nil, nil, fmt.Errorf("%s is %w: it is not a regular file", f.path, ErrNotStore)
	case info.Size() == 0:
		return nil, nil, fmt.Errorf("%s is %w: it is empty; remove it, or name another file", f.path, ErrNotStore)
	}
	options := &bolt.Options{
		ReadOnly:     !write,
		NoStatistics: true,
		Timeout:      time.Nanosecond, // one try: bbolt's own wait is coarse, and cannot be cancelled
		OpenFile: func(path string, flag int, mode os.FileMode) (_ *os.File, err error) {
			raw, err = os.OpenFile(path, flag&^os.O_CREATE, mode)
			return raw, err
		},
	}
	for start := time.Now(); ; time.Sleep(2 * time.Millisecond) {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		err = origin(f.path).guard(func() (err error) {
			db, err = bolt.Open(f.path, 0, options)
			return err
		})
		if err == nil {
			return db, raw, nil
		}
		if raw != nil {
			raw.Close() // in case bbolt panicked
		}
		if !errors.Is(err, bolterrors.ErrTimeout) || time.Since(start) > f.lockTimeout {
			return nil, nil, f.explain(err, write)
		}
	}
}

// explain rewords bbolt's reason for not opening the file.
func (f *file) explain(err error, write bool) error {
	var system *fs.PathError
	switch busy := errors.Is(err, bolterrors.ErrTimeout); {
	case busy && write:
		return fmt.Errorf("the store %s is %w: a query or another change still has it open after %v", f.path, ErrBusy, f.lockTimeout)
	case busy:
		return fmt.Errorf("the store %s is %w: it is still being changed after %v", f.path, ErrBusy, f.lockTimeout)
	case errors.Is(err, bolterrors.ErrInvalid), errors.Is(err, bolterrors.ErrVersionMismatch):
		return fmt.Errorf("%s is %w, or its beginning is damaged", f.path, ErrNotStore)
	case errors.Is(err, bolterrors.ErrChecksum):
		return origin(f.path).damaged("its header fails its checksum")
	case strings.Contains(err.Error(), "too small"): // bbolt has no error to compare with
		return origin(f.path).damaged("it is cut short")
	case errors.As(err, &system), errors.Is(err, ErrDamaged):
		return err
	}
	return fmt.Errorf("cannot open the store %s: %w", f.path, err)
}

// storedCatalogue returns a copy of the catalogue's JSON.
func storedCatalogue(o origin, tx *bolt.Tx) ([]byte, error) {
	head := tx.Bucket([]byte(headBucket))
	if head == nil {
		return nil, fmt.Errorf("%s is %w: it is another program's bbolt file, or damaged", o, ErrNotStore)
	}
	format := head.Get([]byte(formatKey))
	switch version, _ := strconv.Atoi(string(format[:min(len(format), 9)])); {
	case version > formatVersion:
		return nil, fmt.Errorf("the store %s has format %d, and this graft reads only format %d: use a newer graft", o, version, formatVersion)
	case version != formatVersion:
		return nil, o.damaged("its format's version is missing")
	}
	data := head.Get([]byte(catalogueKey))
	if len(data) < 4 || wordAt(data, 0) != checksum(0, data[4:]) {
		return nil, o.damaged("its catalogue fails its checksum")
	}
	return bytes.Clone(data[4:]), nil
}

func decodeCatalogue(o origin, stored []byte) (entries []Entry, err error) {
	if json.Unmarshal(stored, &entries) != nil {
		return nil, o.damaged("its catalogue cannot be read")
	}
	return entries, nil
}

func writeCatalogue(tx *bolt.Tx, corpora catalogue) error {
	entries := make([]Entry, len(corpora))
	for i, c := range corpora {
		entries[i] = c.Entry
	}
	data, err := json.Marshal(entries)
	if err != nil {
		return err
	}
	head, err := tx.CreateBucketIfNotExists([]byte(headBucket))
	if err != nil {
		return err
	}
	return errors.Join(
		head.Put([]byte(formatKey), []byte(strconv.Itoa(formatVersion))),
		head.Put([]byte(catalogueKey), append(appendWords(nil, checksum(0, data)), data...)))
}

// Check verifies the file's structure and every chunk of every corpus.
// It reports each damaged corpus.
func (v *View) Check(ctx context.Context) error {
	var problems []error
	if v.file != nil {
		h := v.file.handle.Load()
		problems = append(problems, h.checkStructure(), h.pages.checkMetas())
	}
	for _, c := range v.Corpora {
		problems = append(problems, c.verify(ctx))
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return errors.Join(problems...)
}

// checkStructure verifies that bbolt's pages are well formed, so that it is safe to write to the file.
func (h *handle) checkStructure() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.guard(func() error { return h.pages.checkAll(h.tx) })
}
