// Package format reads and writes corpora in the layouts that their files come in.
package format

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format/internal/infile"
	"github.com/graft/graft/internal/base/parallel"
	"github.com/graft/graft/internal/base/scratch"
	"github.com/graft/graft/internal/base/textfile"
	"github.com/graft/graft/lang"
)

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
	// TextsSuffice admits a file that has no meanings, and then looks for none beside it. So does the word texts in As.
	TextsSuffice bool
}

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
	// Source, if set, is filled in if the corpus comes from one text file.
	Source *corpora.Source

	// layout and notation, if set, are known from an earlier reading.
	layout   *Layout
	notation *lang.Notation

	warnings []string
	unshown  int
	expected atomic.Int64
}

// Read gives the records to a sink, and then returns their spelling. It may fail after it has given some.
func (s *Stream) Read(ctx context.Context, sink corpora.Sink) (spelling corpora.Spelling, err error) {
	r, err := s.begin(ctx)
	if err != nil {
		return spelling, err
	}
	sources, err := r.listSources(s.Inputs)
	if err != nil {
		return spelling, err
	}
	if len(sources) == 1 && s.Source != nil {
		r.copy = &corpora.Source{Name: filepath.Base(sources[0].Path), As: s.Options.As, Space: s.Space}
	}
	files, err := r.openAll(sources)
	if err != nil {
		return spelling, err
	}
	files, err = r.pairUp(files)
	if err == nil {
		r.keepSource(files)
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
	stream  *Stream
	ctx     context.Context
	options infile.Options
	// These are nil unless they were asked for.
	givenLayout   *Layout
	givenNotation *lang.Notation
	dropsMeanings bool
	serial        int // see infile.File
	// copy, if set, takes the bytes of the only source, unless that is binary.
	copy *corpora.Source
}

// keepSource gives the copy to the stream, unless it has turned out to be half of a parallel pair.
func (r *reading) keepSource(files []*file) {
	if r.copy != nil && len(r.copy.Chunks) > 0 && len(files) == 1 && files[0].partner == nil {
		r.copy.Layout = files[0].layout.Name
		r.copy.Keys = corpora.Keys{ID: r.options.IDKey, Text: r.options.TextKey, Meaning: r.options.MeaningKey}
		*r.stream.Source = *r.copy
	}
}

func (s *Stream) begin(ctx context.Context) (*reading, error) {
	layout, notation, err := parseAs(s.Options.As)
	options := infile.Options{
		TextKey: s.Options.TextKey, MeaningKey: s.Options.MeaningKey, IDKey: s.Options.IDKey,
		Predictions:  s.Options.Predictions,
		TextsSuffice: s.Options.TextsSuffice || s.Options.AsksForTexts(),
		AnyMeaning:   notation != nil && notation.Opens == nil,
	}
	if layout != nil {
		options.LayoutName = layout.Name
	}
	return &reading{stream: s, ctx: ctx, dropsMeanings: s.Options.AsksForTexts(), options: options, givenLayout: cmp.Or(layout, s.layout), givenNotation: cmp.Or(notation, s.notation)}, err
}

func (r *reading) openAll(sources []source) ([]*file, error) {
	files := make([]*file, len(sources))
	failures := make([]error, len(sources))
	err := parallel.For(r.ctx, len(sources), func(i int) error {
		files[i], failures[i] = r.open(sources[i])
		if sources[i].optional && !hasCorpusExtension(sources[i].Path) && !errors.Is(failures[i], scratch.ErrNoMemory) {
			return nil
		}
		return failures[i]
	})
	for _, failure := range failures {
		if failure != nil {
			r.stream.warn("%v; skipped", failure)
		}
	}
	return slices.DeleteFunc(files, func(f *file) bool { return f == nil }), err
}

// open reads a source's bytes, and finds its layout.
func (r *reading) open(s source) (*file, error) {
	f := &file{reading: r, layout: r.givenLayout, optional: s.optional, onDisk: s.Reader == nil, partition: s.partition}
	f.File = infile.File{Options: &r.options, Path: s.Path, Space: r.stream.Space, Serial: &r.serial, Warn: r.stream.warn, Keep: f.keep}
	if err := f.readBytes(s.Reader); err != nil {
		return nil, err
	}
	if err := f.checkLines(); err != nil {
		return nil, err
	}
	if f.layout == nil {
		head := f.Head()
		f.layout = findLayout(func(l *Layout) bool { return l.recognise != nil && l.recognise(&f.File, head) })
		if f.TextsSuffice && f.hasOnlyProse() {
			f.layout = prose
		}
	}
	return f, nil
}

// readBytes fills in the file's text, from r or else from its path. A binary layout is known by its first bytes.
func (f *file) readBytes(r io.Reader) (err error) {
	if r == nil {
		opened, err := os.Open(f.Path)
		if err != nil {
			return err
		}
		defer opened.Close()
		r = opened
	}
	start, r, err := peek(r)
	if err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("%s: %w", f.Path, err)
	}
	binary := findLayout(func(l *Layout) bool { return l.magic != "" && bytes.HasPrefix(start, []byte(l.magic)) })
	switch {
	case binary != nil:
		f.layout = binary
		f.Text, err = binary.decode(f, r)
	case f.layout != nil && f.layout.magic != "":
		err = fmt.Errorf("%s: it does not start as a %s file does", f.Path, f.layout)
	case f.copy != nil:
		copied := bufio.NewWriterSize(f.copy, textfile.BlockSize)
		f.Text, err = textfile.Decode(f.Path, io.TeeReader(r, copied), f.Space, f.Predictions)
		err = cmp.Or(err, copied.Flush())
	default:
		f.Text, err = textfile.Decode(f.Path, r, f.Space, f.Predictions)
	}
	return err
}

// peek returns the first bytes of r, and a reader of all of r. That is r itself
// if it is a file that can seek, so that Parquet can be read in place.
func peek(r io.Reader) (start []byte, all io.Reader, err error) {
	start = make([]byte, 16)
	if f, ok := r.(*os.File); ok {
		if offset, err := f.Seek(0, io.SeekCurrent); err == nil {
			n, err := f.ReadAt(start, offset)
			return start[:n], r, err
		}
	}
	buffered := bufio.NewReader(r)
	start, err = buffered.Peek(len(start))
	return start, buffered, err
}
