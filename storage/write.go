package storage

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	bolt "go.etcd.io/bbolt"

	"github.com/graft/graft/internal/base/commit"
)

func (f *file) Put(ctx context.Context, replace bool, corpora ...*Corpus) error {
	f.turnstile.Lock()
	defer f.turnstile.Unlock()
	add := func(c catalogue) (catalogue, error) { return c.with(corpora, replace) }
	err := f.apply(ctx, add)
	if errors.Is(err, ErrNoStore) {
		err = f.create(ctx, add)
		if errors.Is(err, fs.ErrExist) { // another process was quicker
			err = f.apply(ctx, add)
		}
	}
	return err
}

func (f *file) Update(ctx context.Context, id string, corpus *Corpus) error {
	f.turnstile.Lock()
	defer f.turnstile.Unlock()
	return f.apply(ctx, func(c catalogue) (catalogue, error) { return c.updated(id, corpus) })
}

func (f *file) Drop(ctx context.Context, name string) error {
	f.turnstile.Lock()
	defer f.turnstile.Unlock()
	return f.apply(ctx, func(c catalogue) (catalogue, error) { return c.without(name) })
}

// apply makes a change to a file that exists. It returns [ErrNoStore] if there is none.
func (f *file) apply(ctx context.Context, change change) error {
	// bbolt trusts the list of free pages from the moment that it opens a file
	// for writing, and with a damaged list it would overwrite other corpora.
	h, _, err := f.begin(ctx)
	if err != nil {
		return err
	}
	if err := errors.Join(h.checkStructure(), h.close()); err != nil {
		return err
	}
	f.removeDrafts()

	db, _, err := f.open(ctx, true)
	if err != nil {
		return err
	}
	defer db.Close()
	o := origin(f.path)
	return o.guard(func() error {
		var before catalogue
		err := db.View(func(tx *bolt.Tx) error {
			stored, err := storedCatalogue(o, tx)
			if err != nil {
				return err
			}
			entries, err := decodeCatalogue(o, stored)
			for _, entry := range entries {
				before = append(before, &Corpus{Entry: entry})
			}
			return err
		})
		if err != nil {
			return err
		}
		after, err := change(before)
		if err != nil {
			return err
		}
		return f.failed(f.write(ctx, db, before, after))
	})
}

func (f *file) failed(err error) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	if system, ok := errors.AsType[*fs.PathError](err); ok {
		err = system.Err // The path in the error may be that of a draft, which the user never named.
	}
	return fmt.Errorf("cannot write the store %s: %w", f.path, err)
}

// write changes the file's catalogue from before to after. It first writes the buckets of the new corpora, which
// no reader can see yet, and then replaces the catalogue in one transaction. A crash at any point therefore leaves
// the old state or the new one, and at worst some unused buckets for the next change to sweep away.
func (f *file) write(ctx context.Context, db *bolt.DB, before, after catalogue) error {
	db.AllocSize = 0 // grow the file by no more than it needs
	if err := db.Update(func(tx *bolt.Tx) error { return sweep(tx, before) }); err != nil {
		return err
	}
	for _, c := range after {
		for keys := c.keys; len(keys) > 0; {
			if err := ctx.Err(); err != nil {
				return err
			}
			err := db.Update(func(tx *bolt.Tx) (err error) {
				keys, err = f.writePacks(tx, c, keys)
				return err
			})
			if err != nil {
				return err
			}
		}
	}
	if err := commit.Begin(ctx); err != nil {
		return err
	}
	err := db.Update(func(tx *bolt.Tx) error {
		return errors.Join(sweep(tx, after), writeCatalogue(tx, after))
	})
	if err == nil {
		// If bbolt finds its latest meta page damaged, it silently takes the one
		// before. An empty transaction makes both describe the new state.
		// The change stands even if this fails.
		_ = db.Update(func(*bolt.Tx) error { return nil })
	}
	return err
}

// writePacks writes some of a corpus's packs, and returns the keys of the rest.
func (f *file) writePacks(tx *bolt.Tx, c *Corpus, keys []string) ([]string, error) {
	bucket, err := tx.CreateBucketIfNotExists([]byte(c.ID))
	if err != nil {
		return nil, err
	}
	bucket.FillPercent = 1
	for size := 0; size < f.transactionSize && len(keys) > 0; keys = keys[1:] {
		data, err := c.fetch(keys[0])
		if err != nil {
			return nil, err
		}
		if err := bucket.Put([]byte(keys[0]), data); err != nil {
			return nil, err
		}
		size += len(data)
	}
	return keys, nil
}

// sweep deletes the buckets of corpora that are not in the catalogue.
func sweep(tx *bolt.Tx, keep catalogue) error {
	var orphans []string
	err := tx.ForEach(func(name []byte, _ *bolt.Bucket) error {
		id := string(name)
		if id != headBucket && !slices.ContainsFunc(keep, func(c *Corpus) bool { return c.ID == id }) {
			orphans = append(orphans, id)
		}
		return nil
	})
	for _, id := range orphans {
		err = errors.Join(err, tx.DeleteBucket([]byte(id)))
	}
	return err
}

// create writes a new store under a temporary name, as a draft, and then moves it into place, so that it appears
// whole or not at all. The error is [fs.ErrExist] if another process has created the store meanwhile.
func (f *file) create(ctx context.Context, change change) error {
	corpora, err := change(nil)
	if err != nil {
		return err
	}
	draft := filepath.Join(filepath.Dir(f.path), f.draftPrefix()+rand.Text())
	defer os.Remove(draft)
	// bbolt copies all that a transaction holds each time that it has to enlarge its map of the file.
	expected := 0
	for _, c := range corpora {
		expected = int(min(int64(expected)+c.Bytes, int64(f.transactionSize)))
	}
	db, err := bolt.Open(draft, 0o666, &bolt.Options{NoStatistics: true, NoSync: true, NoGrowSync: true, InitialMmapSize: expected})
	if err != nil {
		return f.failed(err)
	}
	err = f.write(ctx, db, nil, corpora)
	if err == nil {
		err = db.Sync()
	}
	if err := errors.Join(err, db.Close()); err != nil {
		return f.failed(err)
	}
	if os.Link(draft, f.path) != nil {
		if _, err := os.Lstat(f.path); err == nil {
			return fs.ErrExist
		}
		if err := os.Rename(draft, f.path); err != nil { // the file system has no links
			return f.failed(err)
		}
	}
	if dir, err := os.Open(filepath.Dir(f.path)); err == nil {
		_ = dir.Sync() // not every system can
		dir.Close()
	}
	f.removeDrafts()
	return nil
}

func (f *file) draftPrefix() string { return "." + filepath.Base(f.path) + ".draft-" }

// removeDrafts removes the drafts that killed processes left behind. It is called only once the store exists, when
// the draft of a process that is still running can no longer become the store either.
func (f *file) removeDrafts() {
	dir := filepath.Dir(f.path)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), f.draftPrefix()) {
			os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
