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
	"io"
	"maps"
	"math"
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
	revision *corpora.Revision
	unlike   map[int]*corpora.Record // the records that the source gives otherwise than the store does
	lines    []int                   // where each record starts
	wanted   map[int]*corpora.Record // those that are to change
	skips    map[int]int             // how many places that look like a record's value are passed over
	regions  []region
}

// A region is the lines of the source from one in which records start, to the next such. It has the numbers of those records.
type region struct{ first, last int }

// Splice returns the source of c with the changes that c has.
func (f File) Splice(ctx context.Context, c *corpora.Revision) (*corpora.Source, error) {
	const attempts = 8
	s := &splicer{File: f, revision: c, unlike: map[int]*corpora.Record{}, wanted: map[int]*corpora.Record{}, skips: map[int]int{}}
	if err := s.plan(); err != nil {
		return nil, err
	}
	if err := s.divide(); err != nil {
		return nil, err
	}
	var wrong []int
	for range attempts {
		spliced := *c.Source
		spliced.Chunks, spliced.Space = nil, f.Space
		if err := s.splice(ctx, &spliced); err != nil {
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
func (s *splicer) plan() error {
	c := s.revision
	alike := 0
	err := s.Read(c.Source, func(read *corpora.Record) {
		i := len(s.lines)
		s.lines = append(s.lines, read.Line)
		if i >= len(c.Records) {
			return
		}
		stored, wanted := c.Original(i), &c.Records[i]
		if read.Meaning == stored.Meaning {
			alike++
		}
		if !s.agree(read, stored) {
			wanted = asWritten(*wanted, stored, read)
			s.unlike[i] = new(*read)
		}
		if c.IsChanged(i) {
			s.wanted[i] = wanted
		}
	})
	if err == nil && (alike != len(c.Records) || alike != len(s.lines)) {
		return fmt.Errorf("%s: %w, since another version of graft read the file; load it again", c.Source.Name, ErrNoPlace)
	}
	return err
}

// original returns a record as the source has it.
func (s *splicer) original(i int) *corpora.Record {
	if s.unlike[i] != nil {
		return s.unlike[i]
	}
	return s.revision.Original(i)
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
func (s *splicer) divide() error {
	for i, line := range s.lines {
		if i == 0 || line > s.lines[i-1] {
			s.regions = append(s.regions, region{first: i})
		}
		s.regions[len(s.regions)-1].last = i
	}
	if s.cells != inJSON {
		return nil
	}
	// A data frame may be written column by column, so that no record has lines of its own.
	in, err := textfile.NewVerbatim(s.revision.Source.Reader())
	if err != nil {
		return err
	}
	head, err := in.ReadTo(s.endOf(s.regions[0]))
	_, found := s.find(head, 0, s.valueOf(s.original(0), meaningPart))
	isOneOfSeveral := len(s.regions) > 1 && gjson.Valid(head) // as a line of JSON Lines is
	if found || isOneOfSeveral || err != nil {
		return err
	}
	rest, err := in.ReadTo(math.MaxInt)
	if gjson.Valid(strings.TrimPrefix(head+rest, byteOrderMark)) {
		s.lines[0] = 1
		s.regions = []region{{last: len(s.lines) - 1}}
	}
	return err
}

const byteOrderMark = "\ufeff"

// endOf returns the number of the line that follows a region.
func (s *splicer) endOf(r region) int {
	if r.last+1 == len(s.lines) {
		return math.MaxInt
	}
	return s.lines[r.last+1]
}

// splice writes the new text, some regions at a time.
func (s *splicer) splice(ctx context.Context, w io.Writer) error {
	const batchSize = 2048
	in, err := textfile.NewVerbatim(s.revision.Source.Reader())
	if err != nil {
		return err
	}
	heading, err := in.ReadTo(s.lines[0])
	if err := cmp.Or(err, in.Write(w, heading)); err != nil {
		return err
	}
	for batch := range slices.Chunk(s.regions, batchSize) {
		parts := make([]string, len(batch))
		for i, r := range batch {
			parts[i], err = in.ReadTo(s.endOf(r))
			if err != nil {
				return err
			}
		}
		err := parallel.For(ctx, len(batch), func(i int) error {
			text := strings.TrimPrefix(parts[i], byteOrderMark)
			spliced, err := s.spliceRegion(batch[i], text)
			parts[i] = strings.TrimSuffix(parts[i], text) + spliced
			return err
		})
		if err := cmp.Or(err, in.Write(w, strings.Join(parts, ""))); err != nil {
			return err
		}
	}
	return nil
}

func (s *splicer) spliceRegion(r region, text string) (string, error) {
	// Each record is brought up to date as its values are replaced.
	records := make([]corpora.Record, 1+r.last-r.first)
	for i := range records {
		records[i] = *s.original(r.first + i)
	}
	for _, p := range s.changedParts(records, r.first) {
		text = s.replaceValues(text, records, r.first, p)
	}
	wanted := s.wanted[r.first]
	if len(records) > 1 || wanted == nil {
		return text, nil
	}
	text = s.dropFields(text, &records[0], wanted)
	if s.agree(&records[0], wanted) {
		return text, nil
	}
	// Most edits only change labels, and that takes far less work than a merge.
	relabelled, ok := textdiff.Relabel(text, records[0].Meaning, wanted.Meaning)
	if ok && s.skips[r.first] == 0 {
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
		if n < len(s.lines) && !s.agree(r, cmp.Or(s.wanted[n], s.unlike[n], &s.revision.Records[n])) {
			wrong = append(wrong, n)
		}
		n++
	})
	if len(wrong) == 0 && (err != nil || n != len(s.lines)) {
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
