package format

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format/internal/infile"
	"github.com/graft/graft/corpora/format/internal/look"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/tree"
)

// A joiner makes one corpus of the batches of several files.
type joiner struct {
	*reading
	sink     corpora.Sink
	spelling corpora.Spelling
	first    string           // the first file of known notation
	waiting  []corpora.Record // for the notation to be known

	records, numbered int             // numbered counts those with no id of their own
	lines, linesRead  int             // of all the files, and of those that are done
	seen              map[string]bool // the keys of one record

	// The style is found by a goroutine of its own, which is sent each batch.
	batches chan []corpora.Record
	style   chan tree.Style
}

// join reads the files into the sink.
func (r *reading) join(files []*file, sink corpora.Sink) (corpora.Spelling, error) {
	j := &joiner{reading: r, sink: sink, seen: map[string]bool{}}
	for _, f := range files {
		j.lines += f.Text.Lines
	}
	err := j.readAll(files)
	if j.batches != nil {
		close(j.batches)
		j.spelling.Style = <-j.style
	}
	keys := &j.spelling.Keys
	if j.numbered == j.records {
		keys.ID = ""
	} else {
		keys.ID = cmp.Or(keys.ID, "id")
	}
	return j.spelling, err
}

func (j *joiner) readAll(files []*file) error {
	kept := 0
	refusal := errors.New("there is no file to read")
	for i, f := range files {
		f.joiner = j
		f.widths = map[string]int{}
		err := cmp.Or(f.read(), j.ctx.Err())
		j.linesRead += f.Text.Lines
		files[i] = nil
		switch {
		case errors.Is(err, infile.ErrNoCorpus) && f.optional && f.given == 0:
			j.stream.warn("%s; skipped", field.Spell(err, field.Name.Words))
			refusal = err
			continue
		case err != nil:
			return err
		}
		// The numbers of columns are no keys to write a corpus with.
		if !look.IsDigits(f.Keys.Meaning) {
			j.spelling.Keys = cmp.Or(j.spelling.Keys, f.Keys)
		}
		kept++
	}
	if kept == 0 {
		return refusal
	}
	j.stream.expected.Store(int64(j.records))
	if j.spelling.Notation == nil {
		// A corpus in which no record parses is taken for one of trees.
		j.begin(lang.With(lang.SpellsQueries))
		return j.pass(nil)
	}
	return nil
}

// add takes the next records of a file, which has been read up to the given line.
func (j *joiner) add(f *file, line int) error {
	notation := j.spelling.Notation
	switch {
	case f.found == nil:
	case notation == nil:
		j.first = f.Path
		j.begin(f.found)
	case f.found != notation:
		return fmt.Errorf("%s is %s but %s is %s; a corpus has one notation", j.first, notation, f.Path, f.found)
	}
	records := f.records
	for i := range records {
		j.records++
		if records[i].ID == "" {
			records[i].ID = strconv.Itoa(j.records)
			j.numbered++
		}
		j.noteRepeated(records[i].Fields)
	}
	j.stream.expected.Store(int64(j.records) * int64(max(j.lines, 1)) / int64(max(j.linesRead+line, 1)))
	if err := cmp.Or(j.ctx.Err(), j.stream.Space.Check(0)); err != nil {
		return err
	}
	if j.spelling.Notation == nil {
		j.waiting = append(j.waiting, records...)
		return nil
	}
	return j.pass(records)
}

// noteRepeated adds the keys that a record has more than once to the spelling.
func (j *joiner) noteRepeated(fields []corpora.Field) {
	clear(j.seen)
	for _, field := range fields {
		if j.seen[field.Key] && !slices.Contains(j.spelling.Repeated, field.Key) {
			j.spelling.Repeated = append(j.spelling.Repeated, strings.Clone(field.Key))
		}
		j.seen[field.Key] = true
	}
}

// begin sets the corpus's notation, and starts to look for its style.
func (j *joiner) begin(notation *lang.Notation) {
	j.spelling.Notation = notation
	if notation.DetectStyle == nil {
		return
	}
	j.batches = make(chan []corpora.Record, 1)
	j.style = make(chan tree.Style)
	go func() {
		j.style <- notation.DetectStyle(func(yield func(string) bool) {
			wanted := true
			for batch := range j.batches {
				for i := 0; wanted && i < len(batch); i++ {
					wanted = yield(batch[i].Meaning)
				}
			}
		})
	}()
}

// pass gives records to the sink, after any that have waited.
func (j *joiner) pass(records []corpora.Record) error {
	records = append(j.waiting, records...)
	j.waiting = nil
	if j.batches != nil {
		j.batches <- records
	}
	return j.sink(j.spelling.Notation, records)
}
