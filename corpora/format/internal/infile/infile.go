// Package infile has what the reader of a layout works with: a file's text, the user's options, and a place for its records.
package infile

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/base/scratch"
	"github.com/graft/graft/internal/base/textfile"
)

const (
	// MaxRecord bounds the bytes of one record.
	MaxRecord = 1 << 20
	// SampleSize is the number of lines or records by which a file is judged.
	SampleSize = 50
	// BatchRecords is the number of records that travel together.
	BatchRecords = 2048
	// BatchBytes ends a batch early, if its records are long.
	BatchBytes = 16 << 20
)

// ErrNoCorpus marks a file that a folder may hold beside its corpus.
var ErrNoCorpus = errors.New("not a corpus")

// Options are what the user has said about the files.
type Options struct {
	TextKey, MeaningKey, IDKey string
	// Predictions says that a model wrote the meanings, so that an overlong one is no error.
	Predictions bool
	// TextsSuffice is set if a file need have no meanings.
	TextsSuffice bool
	// LayoutName is the layout that was asked for, if any.
	LayoutName string
	// AnyMeaning is set if the notation that was asked for has no look by which to find its column.
	AnyMeaning bool
}

// MayLackMarks reports whether no column may have the look of meanings, so that a table is known only by its shape.
func (o *Options) MayLackMarks() bool { return o.AnyMeaning || o.TextsSuffice }

// A File is being read. Like a bufio.Writer it remembers its first failure, after
// which it yields no more lines and takes no more records. So a reader need not check each step.
type File struct {
	*Options
	Path  string
	Text  *textfile.Text
	Space *scratch.Space
	// Keys are those under which the parts of a record are found. A reader sets them before it adds the first.
	Keys corpora.Keys
	// Err is the first failure.
	Err error

	// Serial is the last that any file of the corpus gave to a record.
	Serial   *int
	inText   bool // this file has given one
	lastTurn turn

	Warn func(format string, args ...any)
	Keep func(line int, record corpora.Record) error
}

// Lines yields the number of each line, from 1, and the line without its end.
func (f *File) Lines(yield func(int, string) bool) {
	for number, line := range f.Text.All() {
		if f.Err != nil || !yield(number, line) {
			return
		}
	}
}

// Head returns the first lines that are not blank, trimmed.
func (f *File) Head() (lines []string) {
	for _, line := range f.Text.All() {
		if len(lines) == SampleSize {
			break
		}
		trimmed := strings.TrimSpace(line)
		if trimmed != "" {
			lines = append(lines, trimmed)
		}
	}
	return lines
}

// Add takes the next record, which starts at the given line.
func (f *File) Add(line int, record corpora.Record) {
	if t, ok := turnOf(&record); ok && record.Serial == 0 {
		record.Serial = f.nextSerial(t != turn{f.lastTurn.dialogue, f.lastTurn.number + 1})
		f.lastTurn = t
	}
	if f.Err == nil {
		f.Err = f.Keep(line, record)
	}
}

// Fail stops the reading for a fault at a line.
func (f *File) Fail(line int, format string, args ...any) {
	f.Err = cmp.Or(f.Err, f.Errorf(line, format, args...))
}

// Errorf returns an error that names the file and a line.
func (f *File) Errorf(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", f.Path, line, fmt.Errorf(format, args...))
}

// Limit stops the reading if the record that starts at a line has grown too large.
func (f *File) Limit(line, size int) {
	if size > MaxRecord && !f.Predictions {
		f.Fail(line, "the record is larger than the limit of %d MiB", MaxRecord>>20)
	}
}

// Sample returns the first items, by which the rest are judged.
func Sample[T any](items []T) []T { return items[:min(len(items), SampleSize)] }
