package format

import (
	"bytes"
	"context"
	"io"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format/internal/graphbank"
	"github.com/graft/graft/corpora/format/internal/look"
	"github.com/graft/graft/corpora/format/internal/splice"
	"github.com/graft/graft/internal/base/scratch"
	"github.com/graft/graft/lang"
)

// ErrCannotSplice marks a change that has no place in the source, such as a new column of a table.
var ErrCannotSplice = splice.ErrNoPlace

// Splice returns a corpus's source, not gzipped, with the changes of a revision and all else as it was. The new source lies in space.
func Splice(ctx context.Context, c *corpora.Revision, space *scratch.Space) (*corpora.Source, error) {
	e := encoder{c.Spelling, layoutNamed(c.Source.Layout)}
	if e.layout == nil {
		return nil, ErrCannotSplice
	}
	e.Keys = orDefaults(e.Keys)
	file := splice.File{Syntax: e.layout.syntax, Keys: e.Keys, KeepsSpans: e.layout.KeepsSpans, Write: e.writeOne, Space: space}
	file.Read = func(source *corpora.Source, visit func(*corpora.Record)) error {
		stream := Stream{
			Inputs:  []Input{{Path: source.Name, Reader: source.Reader()}},
			Options: ReadOptions{As: source.As, TextKey: source.Keys.Text, MeaningKey: source.Keys.Meaning, IDKey: source.Keys.ID},
			Space:   space, layout: e.layout, notation: e.Notation,
		}
		_, err := stream.Read(ctx, func(_ *lang.Notation, records []corpora.Record) error {
			for i := range records {
				visit(&records[i])
			}
			return nil
		})
		return err
	}
	file.Tidy = func(cell string) string {
		r := corpora.Record{Meaning: cell}
		graphbank.LiftMetadata(&r)
		return look.OneLine(r.Meaning)
	}
	return file.Splice(ctx, c)
}

// writeOne writes a record by itself. It gives nothing if the layout has no writer.
func (e encoder) writeOne(r *corpora.Record) (string, error) {
	write := e.layout.outline
	if write == nil {
		write = e.layout.write
	}
	if write == nil {
		return "", nil
	}
	var buf bytes.Buffer
	err := write(e, []io.Writer{&buf}, func(yield func(*corpora.Record, error) bool) { yield(r, nil) })
	return buf.String(), err
}
