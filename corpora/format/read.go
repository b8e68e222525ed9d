// Package format reads and writes corpora in the layouts that their files come in.
package format

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync/atomic"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/base/parallel"
	"github.com/graft/graft/internal/base/scratch"
	"github.com/graft/graft/internal/base/textfile"
	"github.com/graft/graft/lang"
)

// maxRecord bounds the bytes of one record.
const maxRecord = 1 << 20

// maxWarnings bounds the warnings of one Read.
const maxWarnings = 20

// An Input is a file or folder. If Reader is set, it is read instead and Path only names it.
type Input struct {
	Path   string
	Reader io.Reader
}

// ReadText returns the text of an input that is no folder.
func ReadText(input Input) (string, error) {
	if input.Reader != nil {
		return textfile.Read(input.Path, input.Reader)
	}
	return textfile.ReadFile(input.Path)
}

// ReadOptions override what [Read] would recognise.
type ReadOptions struct {
	// As names a [Layout], a [lang.Notation], or one of each with a comma between.
	// With it, a file in which no record parses is accepted.
	As string
	// The keys or columns that hold the parts of a record, in any case.
	// In a table with no header they are column numbers from 1.
	TextKey, MeaningKey, IDKey string
	// Predictions says that a model wrote the meanings. One that no record can hold, for its
	// size or for a NUL in it, is then read as blank with a warning, and the rest are read as usual.
	Predictions bool
}

// errNoCorpus marks a file that a folder may hold beside its corpus.
var errNoCorpus = errors.New("not a corpus")

// Read returns all that a [Stream] of the inputs reads, and its warnings.
func Read(ctx context.Context, inputs []Input, options ReadOptions) (corpus *corpora.Corpus, warnings []string, err error) {
	stream := Stream{Inputs: inputs, Options: options}
	var batches [][]corpora.Record
	spelling, err := stream.Read(ctx, func(_ *lang.Notation, records []corpora.Record) error {
		batches = append(batches, records)
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	return &corpora.Corpus{Spelling: spelling, Records: slices.Concat(batches...)}, stream.Warnings(), nil
}

// A Stream reads some inputs as one corpus, in order. Broken meanings are kept:
// [corpora.Analyze] finds them. Each warning, and each error in an input, starts with a file's name.
type Stream struct {
	Inputs  []Input
	Options ReadOptions
	// Space holds the inputs' text, which may have to be read several times. If it is nil, the text is in memory.
	Space *scratch.Space

	warnings []string
	unshown  int
	expected atomic.Int64
}

// Read gives the records to a sink, and then returns their spelling. It may fail after it has given some.
func (s *Stream) Read(ctx context.Context, sink corpora.Sink) (spelling corpora.Spelling, err error) {
	r := &reading{Stream: s, ctx: ctx, options: s.Options}
	if r.layout, r.notation, err = parseAs(s.Options.As); err != nil {
		return spelling, err
	}
	sources, err := r.listSources(s.Inputs)
	if err != nil {
		return spelling, err
	}
	files, err := r.openAll(sources)
	if err != nil {
		return spelling, err
	}
	if files, err = r.pairUp(files); err == nil {
		spelling, err = r.join(files, sink)
	}
	// If the text could not be read back, any other error follows from that.
	return spelling, cmp.Or(s.Space.Err(), err)
}

// Expected estimates the number of records, from the share of the lines that has been read. It is
// never less than the sink has been given, and may be called while the stream is being read.
func (s *Stream) Expected() int { return int(s.expected.Load()) }

// Warnings tells of what was skipped or repaired.
func (s *Stream) Warnings() []string {
	if s.unshown > 0 {
		return append(slices.Clip(s.warnings), fmt.Sprintf("and %d more warnings", s.unshown))
	}
	return s.warnings
}

func (s *Stream) warn(format string, args ...any) {
	if len(s.warnings) < maxWarnings {
		s.warnings = append(s.warnings, fmt.Sprintf(format, args...))
	} else {
		s.unshown++
	}
}

// A reading is the state of one Read.
type reading struct {
	*Stream
	ctx      context.Context
	options  ReadOptions
	layout   Layout         // if given
	notation *lang.Notation // if given
}

func (r *reading) openAll(sources []source) ([]*file, error) {
	files, failures := make([]*file, len(sources)), make([]error, len(sources))
	err := parallel.For(r.ctx, len(sources), func(i int) error {
		files[i], failures[i] = r.open(sources[i])
		if sources[i].optional && !hasCorpusExtension(sources[i].Path) && !errors.Is(failures[i], scratch.ErrNoMemory) {
			return nil
		}
		return failures[i]
	})
	for _, failure := range failures {
		if failure != nil {
			r.warn("%v; skipped", failure)
		}
	}
	return slices.DeleteFunc(files, func(f *file) bool { return f == nil }), err
}

func (r *reading) open(s source) (*file, error) {
	f := &file{reading: r, source: s, layout: r.layout}
	err := f.readBytes()
	if err != nil {
		return nil, err
	}
	if err := f.checkLines(); err != nil {
		return nil, err
	}
	if f.layout == "" {
		f.layout = f.recognise()
	}
	if raw, ok := rawTextPath(s); ok && f.layout == Multiline {
		f.partner = &file{reading: r, source: source{Input: Input{Path: raw}}}
		if err := f.partner.readBytes(); err != nil {
			return nil, err
		}
	}
	return f, nil
}

// readBytes fills in the file's text. A Parquet file is known by its first bytes, and its text is JSON Lines.
func (f *file) readBytes() (err error) {
	r := f.Reader
	if r == nil {
		opened, err := os.Open(f.Path)
		if err != nil {
			return err
		}
		defer opened.Close()
		r = opened
	}
	start, r := peek(r, len(parquetMagic))
	switch {
	case start == parquetMagic:
		f.layout = Parquet
		f.text, err = parquetToJSON(f.source, r, f.Space)
	case f.layout == Parquet:
		err = fmt.Errorf("%s: it does not start as a Parquet file does", f.Path)
	case f.options.Predictions:
		f.text, err = textfile.DecodeWithNULs(f.Path, r, f.Space)
	default:
		f.text, err = textfile.Decode(f.Path, r, f.Space)
	}
	return err
}

// peek returns up to n bytes from the start of r, and a reader of all of r. That is
// r itself if it can seek, so that a file's size stays known.
func peek(r io.Reader, n int) (string, io.Reader) {
	if seeker, ok := r.(io.Seeker); ok {
		if offset, err := seeker.Seek(0, io.SeekCurrent); err == nil {
			if at, ok := r.(io.ReaderAt); ok {
				start := make([]byte, n)
				n, _ = at.ReadAt(start, offset) // an error recurs when r is read
				return string(start[:n]), r
			}
		}
	}
	buffered := bufio.NewReader(r)
	start, err := buffered.Peek(n)
	if err != nil && err != io.EOF {
		return "", io.MultiReader(buffered, failing{err})
	}
	return string(start), buffered
}

// failing is a reader that gives an error.
type failing struct{ error }

func (f failing) Read([]byte) (int, error) { return 0, f.error }
