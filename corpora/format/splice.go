package format

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/base/parallel"
	"github.com/graft/graft/internal/base/textdiff"
	"github.com/graft/graft/internal/base/textfile"
	"github.com/graft/graft/lang"
)

// ErrCannotSplice marks a change that has no place in the source, such as a new column of a table.
var ErrCannotSplice = errors.New("the change cannot be made in place")

// Splice returns a corpus's source, not gzipped, with some records changed and all else as it was.
// The corpus has the changed records, and originals has what they were, by their numbers.
//
// A changed value is looked for in the lines of its record, and replaced. Any other change is made by writing the record
// before and after, as its layout would, and merging the difference into those lines. Neither step knows the file's grammar,
// so the result is read back. If a record is not as it should be, its value may have stood twice, and the next place is tried.
func Splice(ctx context.Context, c *corpora.Corpus, originals map[int]corpora.Record) (*corpora.Source, error) {
	const attempts = 8
	text, encode, err := textfile.Verbatim(c.Source.Reader())
	if err != nil {
		return nil, err
	}
	finish := func(text string) (*corpora.Source, error) {
		source := *c.Source
		source.Chunks = nil
		return &source, encode(&source, text)
	}
	if len(originals) == 0 {
		return finish(text)
	}
	s := &splicer{encoder: encoder{c.Spelling, layoutNamed(c.Source.Layout)}, source: c.Source, text: text, skips: map[int]int{}}
	s.Keys = orDefaults(s.Keys)
	if err := s.plan(ctx, c.Records, originals); err != nil {
		return nil, err
	}
	var wrong []int
	for range attempts {
		spliced, err := s.splice(ctx)
		if err != nil {
			return nil, err
		}
		wrong = s.misread(ctx, spliced)
		if len(wrong) == 0 {
			return finish(spliced)
		}
		for _, i := range wrong {
			s.skips[i]++
		}
	}
	return nil, cmp.Or(ctx.Err(), field.Errorf("%s:%d: document %s: %w; %s writes all the records afresh",
		c.Source.Name, s.records[wrong[0]].Line, c.Records[wrong[0]].ID, ErrCannotSplice, field.Name("format")))
}

type splicer struct {
	encoder
	source  *corpora.Source
	text    string
	records []corpora.Record        // as the source has them
	wanted  map[int]*corpora.Record // those that are to change
	skips   map[int]int             // how many places that look like a record's value are passed over
	regions []region
}

// A region is some lines of the source, and the numbers of the records that start in the first of them.
type region struct{ start, end, first, last int }

// read gives each record of a text to visit, read as the source was.
func (s *splicer) read(ctx context.Context, text string, visit func(*corpora.Record)) error {
	stream := Stream{
		Inputs:  []Input{{Path: s.source.Name, Reader: strings.NewReader(text)}},
		Options: ReadOptions{As: s.source.As, TextKey: s.source.Keys.Text, MeaningKey: s.source.Keys.Meaning, IDKey: s.source.Keys.ID},
		layout:  s.layout, notation: s.Notation,
	}
	_, err := stream.Read(ctx, func(_ *lang.Notation, records []corpora.Record) error {
		for i := range records {
			visit(&records[i])
		}
		return nil
	})
	return err
}

// plan finds the records in the source, and what each is to become.
func (s *splicer) plan(ctx context.Context, changed []corpora.Record, originals map[int]corpora.Record) error {
	s.records = make([]corpora.Record, 0, len(changed))
	if err := s.read(ctx, s.text, func(r *corpora.Record) { s.records = append(s.records, *r) }); err != nil {
		return err
	}
	s.wanted = make(map[int]*corpora.Record, len(originals))
	for i, original := range originals {
		if len(s.records) != len(changed) || s.records[i].Meaning != original.Meaning {
			return fmt.Errorf("%s: %w, since another version of graft read the file; load it again", s.source.Name, ErrCannotSplice)
		}
		// The store may know more than the file: learned spans, a text from the file beside it, or its name.
		wanted := changed[i]
		if wanted.Text == original.Text {
			wanted.Text = s.records[i].Text
		}
		isUnwritten := func(f corpora.Field) bool {
			return slices.Contains(original.Fields, f) && !slices.Contains(s.records[i].Fields, f)
		}
		if slices.Equal(wanted.Fields, original.Fields) {
			wanted.Fields = s.records[i].Fields
		} else {
			wanted.Fields = slices.DeleteFunc(slices.Clone(wanted.Fields), isUnwritten)
		}
		if len(s.records[i].Spans) == 0 {
			wanted.Spans, wanted.Induced, wanted.Confidence = nil, false, s.records[i].Confidence
		}
		s.wanted[i] = &wanted
	}
	starts := textfile.LineStarts(s.text)
	for i, r := range s.records {
		last := len(s.regions) - 1
		if last < 0 || starts[r.Line-1] > s.regions[last].start {
			s.regions = append(s.regions, region{start: starts[r.Line-1], end: len(s.text), first: i})
			if last >= 0 {
				s.regions[last].end = starts[r.Line-1]
			}
		}
		s.regions[len(s.regions)-1].last = i
	}
	// A data frame may be written column by column, so that no record has lines of its own.
	first := s.regions[0]
	_, found := s.find(s.text[first.start:first.end], 0, s.valueOf(&s.records[0], meaningPart))
	if s.layout == JSONL && !found && gjson.Valid(s.text[starts[0]:]) {
		s.regions = []region{{end: len(s.text), last: len(s.records) - 1}}
	}
	return nil
}

func (s *splicer) splice(ctx context.Context) (string, error) {
	parts := make([]string, 1+len(s.regions))
	parts[0] = s.text[:s.regions[0].start]
	err := parallel.For(ctx, len(s.regions), func(i int) (err error) {
		parts[1+i], err = s.spliceRegion(s.regions[i])
		return err
	})
	return strings.Join(parts, ""), err
}

func (s *splicer) spliceRegion(r region) (string, error) {
	text := s.text[r.start:r.end]
	// Each record is brought up to date as its values are replaced.
	records := slices.Clone(s.records[r.first : r.last+1])
	for _, p := range s.changedParts(r) {
		text = s.replaceValues(text, records, r.first, p)
	}
	wanted := s.wanted[r.first]
	if len(records) > 1 || wanted == nil || s.agree(&records[0], wanted) {
		return text, nil
	}
	before, err := s.outline(&records[0])
	if err != nil {
		return "", err
	}
	after, err := s.outline(wanted)
	return textdiff.Merge(text, before, after, s.layout.code), err
}

// outline writes one record. It is empty if the layout has no writer.
func (s *splicer) outline(r *corpora.Record) (string, error) {
	write := s.layout.outline
	if write == nil {
		write = s.layout.write
	}
	if write == nil {
		return "", nil
	}
	var buf bytes.Buffer
	err := write(s.encoder, []io.Writer{&buf}, func(yield func(*corpora.Record, error) bool) { yield(r, nil) })
	if err != nil {
		return "", fmt.Errorf("document %s: %w: %w", r.ID, ErrCannotSplice, err)
	}
	return buf.String(), nil
}

// misread returns the numbers of the records that a text does not give as they are wanted.
func (s *splicer) misread(ctx context.Context, text string) (wrong []int) {
	n := 0
	err := s.read(ctx, text, func(r *corpora.Record) {
		if n < len(s.records) && !s.agree(r, cmp.Or(s.wanted[n], &s.records[n])) {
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
		(!s.layout.KeepsSpans || slices.Equal(a.Spans, b.Spans))
}

// filledFields lists a record's fields in a form that depends on neither their order nor their types, nor on empty cells.
func filledFields(r *corpora.Record) (fields []string) {
	for _, f := range r.Fields {
		if f.JSON != "null" && f.Text() != "" {
			text := f.Text()
			if f.Key == corpora.IndexKey || f.Key == corpora.WordsKey {
				text = withSingleSpaces(text) // UMR pads these to make columns.
			}
			fields = append(fields, f.Key+"\x00"+text)
		}
	}
	slices.Sort(fields)
	return fields
}
