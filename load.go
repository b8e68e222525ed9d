package graft

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/facts"
	"github.com/graft/graft/corpora/format"
	"github.com/graft/graft/internal/base/memlimit"
	"github.com/graft/graft/internal/base/scratch"
	"github.com/graft/graft/internal/job/ask"
	"github.com/graft/graft/internal/job/learn"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/storage"
)

// ErrNoMemory ends a load that needs more memory than the machine, or a limit on the process, leaves to it.
var ErrNoMemory = scratch.ErrNoMemory

// An Input is a file or folder. If its Reader is set, that is read instead and Path only names it.
type Input = format.Input

// ReadOptions override what graft would recognise in a corpus's files.
type ReadOptions = format.ReadOptions

// LoadOptions adjust [DB.Load].
type LoadOptions struct {
	ReadOptions
	// Replace allows overwriting a corpus of the same name.
	Replace bool
	// Progress, if set, is told how many records have been analysed, and how many there
	// seem to be, to judge by the share of the input that has been read. Calls do not overlap.
	Progress func(done, total int)
}

// A LoadSummary describes the corpus that was loaded.
type LoadSummary struct {
	Corpus
	// Warnings tell of what was skipped or repaired, and of the first few ill-formed
	// records. Each starts with a file's name.
	Warnings []string
}

// Load stores the inputs as one corpus. If it fails or is cancelled, the store is as it was.
// A record with a broken meaning is kept, and counted in the summary. If the texts of
// a corpus of SBN are not English, Load learns the words of its concepts, as [DB.Induce] does.
//
// A large input goes through a temporary file beside the store, so that only its distinct symbols
// must fit in memory. If they do not, the error is [ErrNoMemory].
func (db *DB) Load(ctx context.Context, name string, inputs []Input, options LoadOptions) (*LoadSummary, error) {
	if err := db.admit(ctx, options.Replace, name); err != nil {
		return nil, err
	}
	const ample = 64 << 20 // to keep an ordinary corpus off the disk
	space := db.scratch(ample)
	defer space.Close()
	summary, err := db.load(ctx, name, &format.Stream{Inputs: inputs, Options: options.ReadOptions, Space: space, Source: new(corpora.Source)}, options)
	if errors.Is(err, ErrNoMemory) {
		err = fmt.Errorf("%w; load the input in parts, as several corpora", err)
	}
	return summary, err
}

// scratch returns a space that keeps about so many bytes in memory, and the rest beside the store. It is nil if the store is in memory.
func (db *DB) scratch(allowance int64) *scratch.Space {
	if db.path == "" {
		return nil
	}
	limit := memlimit.ForLoad()
	return scratch.New(filepath.Dir(db.path), limit, min(allowance, limit/8))
}

func (db *DB) load(ctx context.Context, name string, stream *format.Stream, options LoadOptions) (*LoadSummary, error) {
	const few = 3
	var faults []string
	job := facts.Job{Name: name, Source: stream.Source, Space: stream.Space, IllFormed: func(d *corpora.Document) {
		if len(faults) < few && !options.AsksForTexts() {
			faults = append(faults, fmt.Sprintf("%s:%d: ill-formed (%s): %v", d.File, d.FaultLine(), d.IllFormed, d.Fault))
		}
	}}
	if options.Progress != nil {
		job.Progress = func(done int) { options.Progress(done, stream.Expected()) }
	}
	stored, err := job.Run(ctx, func(add corpora.Sink) (corpora.Spelling, error) { return readFilled(ctx, stream, add) })
	if err != nil {
		return nil, err
	}
	stored, unlearned, err := learn.ForeignWords(ctx, stored)
	if err != nil {
		return nil, err
	}
	description, err := describe(stored)
	if err != nil {
		return nil, err
	}
	if err := db.store.Put(ctx, options.Replace, stored); err != nil {
		return nil, err
	}
	return &LoadSummary{description, slices.Concat(stream.Warnings(), faults, unlearned)}, nil
}

// readFilled reads a stream, and fails if all its records are blank. Those
// may be a parser's predictions, which can be scored, but must not replace a corpus.
func readFilled(ctx context.Context, stream *format.Stream, add corpora.Sink) (corpora.Spelling, error) {
	filled := false
	spelling, err := stream.Read(ctx, func(notation *lang.Notation, records []corpora.Record) error {
		filled = filled || slices.ContainsFunc(records, func(r corpora.Record) bool { return r.Text != "" || r.Meaning != "" })
		return add(notation, records)
	})
	if err == nil && !filled {
		err = fmt.Errorf("%s: not a corpus: no record has a text or a meaning", stream.Inputs[0].Path)
	}
	return spelling, err
}

// admit reports what would keep a corpus out, before the work of making it is spent.
func (db *DB) admit(ctx context.Context, replace bool, name string) error {
	if err := checkCorpusName(name); err != nil {
		return err
	}
	view, err := db.store.View(ctx)
	if errors.Is(err, ErrNoStore) {
		return nil
	} else if err != nil {
		return err
	}
	defer view.Close()
	_, err = view.Corpus(name)
	if err == nil && !replace {
		return storage.ExistsError(name)
	}
	return nil
}

// checkCorpusName refuses what would be misread in a list of names or in a
// document's name, and paths, which are there because the name was forgotten.
func checkCorpusName(name string) error {
	const longest = 100
	switch {
	case name == "" || utf8.RuneCountInString(name) > longest:
		return fmt.Errorf("a corpus's name must have from 1 to %d characters", longest)
	case strings.ContainsAny(name, `/\`):
		return fmt.Errorf("%q is a path: give a name for the corpus first, such as train", name)
	case name[0] == '-', strings.ContainsAny(name, ",:"), name != strings.TrimSpace(name),
		!utf8.ValidString(name), strings.ContainsFunc(name, unicode.IsControl):
		return fmt.Errorf("%q cannot name a corpus: use letters, digits, _, . and -, and do not start with -", name)
	}
	return nil
}

// put stores all the corpora, or none.
func (db *DB) put(ctx context.Context, replace bool, all ...ask.Named) error {
	for _, n := range all {
		if err := db.admit(ctx, replace, n.Name); err != nil {
			return err
		}
	}
	stored, err := ask.Build(ctx, all...)
	if err != nil {
		return err
	}
	return db.store.Put(ctx, replace, stored...)
}
