package graft

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sync/errgroup"

	"github.com/graft/graft/corpora/facts"
	"github.com/graft/graft/corpora/samples"
	"github.com/graft/graft/engine"
	"github.com/graft/graft/internal/bank"
	"github.com/graft/graft/internal/job/ask"
	"github.com/graft/graft/storage"
)

// The failures of a store that a caller may want to tell apart, with [errors.Is].
var (
	ErrNoStore  = storage.ErrNoStore  // the file does not exist
	ErrNotStore = storage.ErrNotStore // the file is something else
	ErrNoCorpus = storage.ErrNoCorpus // no corpus has that name
	ErrExists   = storage.ErrExists   // a corpus has that name already
	ErrChanged  = storage.ErrChanged  // a corpus was replaced or dropped while it was being worked on
	ErrBusy     = storage.ErrBusy     // another reader or writer kept the file for five seconds
	ErrDamaged  = storage.ErrDamaged  // the file was cut short or altered
)

// ErrMemoryLimit ends a query that has passed [MaxMemory].
var ErrMemoryLimit = engine.ErrMemoryLimit

// ErrUnsuited is the cause of an error that a rule file's .refuse line gives: the corpora are not of the kind that it is for.
var ErrUnsuited = ask.ErrUnsuited

// A DB is a store of corpora. It is safe for concurrent use, and needs no closing.
//
// Any number of readers, in any processes, may share a store's file, but a
// change needs it alone for the moment of writing. A session counts as a reader
// until it is closed.
//
// What a session has read from the store is kept for later sessions, until the store changes. The files
// of a process share an eighth of the default [MaxMemory] for that. Neither answers nor locks are kept.
type DB struct {
	store storage.Store
	path  string
	shelf *bank.Shelf
}

// fileShelf serves all the stores that have a file, so that one bound covers them, however often they are opened.
var fileShelf bank.Shelf

// Open returns the store in the named file. The file need not exist:
// [DB.Load] creates it, and nothing else does.
func Open(path string) (*DB, error) {
	if path == "" {
		return nil, errors.New("the store's path is empty")
	}
	return &DB{storage.File(path), path, &fileShelf}, nil
}

// Memory returns an empty store that has no file.
func Memory() *DB { return &DB{store: storage.Memory(), shelf: new(bank.Shelf)} }

// Samples returns a store in memory with the embedded samples: geo, in FunQL, and pmb, in SBN.
func Samples() (*DB, error) {
	db := Memory()
	var g errgroup.Group
	for _, name := range []string{"geo", "pmb"} {
		g.Go(func() error {
			corpus, err := samples.Read(name)
			if err != nil {
				return err
			}
			return db.put(context.Background(), false, ask.Named{Name: name, Corpus: corpus})
		})
	}
	return db, g.Wait()
}

// Path returns the name of the store's file, or "" if it is in memory.
func (db *DB) Path() string { return db.path }

// Exists reports whether the store exists. It is false only if its file is missing, and so is true of a store in memory.
func (db *DB) Exists() bool {
	_, err := os.Stat(db.path)
	return db.path == "" || !errors.Is(err, fs.ErrNotExist)
}

// A Corpus describes a stored corpus.
type Corpus struct {
	Name string
	// Notation is "funql" or "sbn".
	Notation string
	// Nodes counts FunQL subterms or SBN concepts.
	Documents, Tokens, Nodes int
	// IllFormed counts the documents with a broken meaning, and Reasons divides them by reason.
	IllFormed int
	Reasons   map[string]int
	// Aligned counts the documents in which some node has a span, and Induced
	// those whose spans were learned.
	Aligned, Induced int
	// Bytes is the room that the corpus takes in the store.
	Bytes int64
}

func describe(c *storage.Corpus) (Corpus, error) {
	notes, err := facts.NotesOf(c)
	rows := func(r facts.Relation) int { return c.Tables[r.String()].Rows }
	return Corpus{
		Name:      c.Name,
		Notation:  notes.Spelling.Notation.Name,
		Documents: rows(facts.DocRelation),
		Tokens:    rows(facts.TokenRelation),
		Nodes:     rows(facts.NodeRelation) + rows(facts.ConceptRelation),
		IllFormed: rows(facts.IllFormedRelation),
		Reasons:   notes.IllFormed,
		Aligned:   notes.Aligned,
		Induced:   notes.Induced,
		Bytes:     c.Bytes,
	}, err
}

// Corpora lists the stored corpora in order of name.
func (db *DB) Corpora(ctx context.Context) ([]Corpus, error) {
	s, err := db.snapshot(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer s.close()
	list := make([]Corpus, len(s.corpora))
	for i, c := range s.corpora {
		list[i], err = describe(c)
		if err != nil {
			return nil, err
		}
	}
	return list, nil
}

// Drop removes a corpus. Later loads reuse its room; the file does not shrink.
func (db *DB) Drop(ctx context.Context, name string) error { return db.store.Drop(ctx, name) }

// Check reads the whole store, and returns an error for each damaged corpus, joined.
func (db *DB) Check(ctx context.Context) error {
	s, err := db.snapshot(ctx, nil)
	if err != nil {
		return err
	}
	defer s.close()
	return s.view.Check(ctx)
}
