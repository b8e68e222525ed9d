// Package splice changes some records in the text of a file, and leaves all else as it was.
//
// A changed value is looked for in the lines of its record, and replaced. Any other change is made by writing the record
// before and after, as its layout would, and merging the difference into those lines. Neither step knows the file's grammar,
// so the result is read back. If a record is not as it should be, its value may have stood twice, and the next place is tried.
package splice

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/base/parallel"
	"github.com/graft/graft/internal/base/scratch"
	"github.com/graft/graft/internal/base/textdiff"
	"github.com/graft/graft/internal/base/textfile"
)

// ErrNoPlace marks a change that the file has no place for.
var ErrNoPlace = errors.New("the change cannot be made in place")

// A File has what its layout supplies.
type File struct {
	Syntax
	Keys       corpora.Keys
	KeepsSpans bool
	// Read gives each record of a source to visit, and Write writes one.
	Read  func(source *corpora.Source, visit func(*corpora.Record)) error
	Write func(*corpora.Record) (string, error)
	// Tidy returns the value that the reader makes of a cell.
	Tidy func(cell string) string
	// Space takes the new source.
	Space *scratch.Space
}

type splicer struct {
	File
	text    string
	records []*corpora.Record       // as the source has them
	lines   []int                   // where each starts
	wanted  map[int]*corpora.Record // those that are to change
	skips   map[int]int             // how many places that look like a record's value are passed over
	regions []region
}

// A region is some lines of the source, and the numbers of the records that start in the first of them.
type region struct{ start, end, first, last int }

// Splice returns the source of c with the changes that c has, from the given originals.
func (f File) Splice(ctx context.Context, c *corpora.Corpus, originals map[int]*corpora.Record) (*corpora.Source, error) {
	const attempts = 8
	s := &splicer{File: f, wanted: map[int]*corpora.Record{}, skips: map[int]int{}}
	if err := s.plan(c, originals); err != nil {
		return nil, err
	}
	text, encode, err := textfile.Verbatim(c.Source.Reader(), len(c.Source.Chunks)*corpora.ChunkSize)
	if err != nil {
		return nil, err
	}
	c.Source.Chunks = nil // to free their memory
	s.divide(text)
	var wrong []int
	for range attempts {
		spliced := *c.Source
		spliced.Space = f.Space
		if err := s.splice(ctx, func(text string) error { return encode(&spliced, text) }); err != nil {
			return nil, err
		}
		wrong = s.misread(&spliced)
		if len(wrong) == 0 {
			return &spliced, nil
		}
		for _, i := range wrong {
			s.skips[i]++
		}
	}
	return nil, cmp.Or(ctx.Err(), f.Space.Err(), field.Errorf("%s:%d: document %s: %w; %s writes all the records afresh",
		c.Source.Name, s.lines[wrong[0]], c.Records[wrong[0]].ID, ErrNoPlace, field.Name("format")))
}

// plan finds the records in the source, and what each is to become.
func (s *splicer) plan(c *corpora.Corpus, originals map[int]*corpora.Record) error {
	alike := 0
	err := s.Read(c.Source, func(read *corpora.Record) {
		i := len(s.lines)
		s.lines = append(s.lines, read.Line)
		if i >= len(c.Records) {
			return
		}
		stored, wanted := cmp.Or(originals[i], &c.Records[i]), &c.Records[i]
		if read.Meaning == stored.Meaning {
			alike++
		}
		if !s.agree(read, stored) {
			wanted = asWritten(*wanted, stored, read)
			stored = new(*read)
		}
		s.records = append(s.records, stored)
		if originals[i] != nil {
			s.wanted[i] = wanted
		}
	})
	if err == nil && (alike != len(c.Records) || alike != len(s.lines)) {
		return fmt.Errorf("%s: %w, since another version of graft read the file; load it again", c.Source.Name, ErrNoPlace)
	}
	return err
}

// asWritten takes from a changed record what the store knew and the file did not: learned spans, the file's name, or a text from beside it.
func asWritten(changed corpora.Record, stored, read *corpora.Record) *corpora.Record {
	changed.ID = read.ID
	if changed.Text == stored.Text {
		changed.Text = read.Text
	}
	changed.Fields = slices.DeleteFunc(slices.Clone(changed.Fields), func(f corpora.Field) bool {
		return slices.Contains(stored.Fields, f) && !slices.Contains(read.Fields, f)
	})
	if len(read.Spans) == 0 {
		changed.Spans, changed.Induced, changed.Confidence = nil, false, read.Confidence
	}
	return &changed
}

// divide finds the regions.
func (s *splicer) divide(text string) {
	s.text = text
	starts := textfile.LineStarts(text)
	for i, line := range s.lines {
		last := len(s.regions) - 1
		if last < 0 || starts[line-1] > s.regions[last].start {
			s.regions = append(s.regions, region{start: starts[line-1], end: len(text), first: i})
			if last >= 0 {
				s.regions[last].end = starts[line-1]
			}
		}
		s.regions[len(s.regions)-1].last = i
	}
	// A data frame may be written column by column, so that no record has lines of its own.
	first := s.regions[0]
	_, found := s.find(text[first.start:first.end], 0, s.valueOf(s.records[0], meaningPart))
	if s.cells == inJSON && !found && gjson.Valid(text[starts[0]:]) {
		s.regions = []region{{end: len(text), last: len(s.records) - 1}}
	}
}

// splice writes the new text, some regions at a time.
func (s *splicer) splice(ctx context.Context, write func(string) error) error {
	const batchSize = 2048
	if err := write(s.text[:s.regions[0].start]); err != nil {
		return err
	}
	for batch := range slices.Chunk(s.regions, batchSize) {
		parts := make([]string, len(batch))
		err := parallel.For(ctx, len(batch), func(i int) (err error) {
			parts[i], err = s.spliceRegion(batch[i])
			return err
		})
		if err := cmp.Or(err, write(strings.Join(parts, ""))); err != nil {
			return err
		}
	}
	return nil
}

func (s *splicer) spliceRegion(r region) (string, error) {
	text := s.text[r.start:r.end]
	// Each record is brought up to date as its values are replaced.
	records := make([]corpora.Record, 1+r.last-r.first)
	for i := range records {
		records[i] = *s.records[r.first+i]
	}
	for _, p := range s.changedParts(r) {
		text = s.replaceValues(text, records, r.first, p)
	}
	wanted := s.wanted[r.first]
	if len(records) > 1 || wanted == nil || s.agree(&records[0], wanted) {
		return text, nil
	}
	// Most edits only change labels, and that takes far less work than a merge.
	if relabelled, ok := textdiff.Relabel(text, records[0].Meaning, wanted.Meaning); ok && s.skips[r.first] == 0 {
		text, records[0].Meaning = relabelled, wanted.Meaning
		if s.agree(&records[0], wanted) {
			return text, nil
		}
	}
	before, beforeErr := s.Write(&records[0])
	after, afterErr := s.Write(wanted)
	if err := cmp.Or(beforeErr, afterErr); err != nil {
		return "", fmt.Errorf("document %s: %w: %w", wanted.ID, ErrNoPlace, err)
	}
	return textdiff.Merge(text, before, after, s.code), nil
}

// misread returns the numbers of the records that a source does not give as they are wanted.
func (s *splicer) misread(source *corpora.Source) (wrong []int) {
	n := 0
	err := s.Read(source, func(r *corpora.Record) {
		if n < len(s.records) && !s.agree(r, cmp.Or(s.wanted[n], s.records[n])) {
			wrong = append(wrong, n)
		}
		n++
	})
	if len(wrong) == 0 && (err != nil || n != len(s.records)) {
		return slices.Sorted(maps.Keys(s.wanted))
	}
	return wrong
}

// agree reports whether two records say the same, as far as the layout can tell.
func (s *splicer) agree(a, b *corpora.Record) bool {
	return a.ID == b.ID && a.Text == b.Text && textdiff.Same(a.Meaning, b.Meaning) &&
		(slices.Equal(a.Fields, b.Fields) || slices.Equal(filledFields(a), filledFields(b))) &&
		(!s.KeepsSpans || slices.Equal(a.Spans, b.Spans))
}

// filledFields lists a record's fields in a form that depends on neither their order nor their types, nor on empty cells.
func filledFields(r *corpora.Record) (fields []string) {
	for _, f := range r.Fields {
		if f.JSON != "null" && f.Text() != "" {
			text := f.Text()
			if f.Key == corpora.IndexKey || f.Key == corpora.WordsKey {
				text = strings.Join(strings.Fields(text), " ") // UMR pads these to make columns.
			}
			fields = append(fields, f.Key+"\x00"+text)
		}
	}
	slices.Sort(fields)
	return fields
}
