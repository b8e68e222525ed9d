package graft

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format"
	"github.com/graft/graft/internal/base/commit"
)

// ExportOptions adjust [DB.Export].
type ExportOptions struct {
	Filter
	// Format is tsv, jsonl, csv, parquet, scan, parallel, blocks, penman, umr, mrp, conllu or lines. By default it follows
	// Path's extension, and is otherwise tsv, or penman for a corpus in that notation.
	Format string
	// Path names a file, which appears whole or not at all; parallel files are
	// PATH.src and PATH.tgt. With no Path, the records go to Writer.
	Path   string
	Writer io.Writer
}

// An ExportSummary tells what was written.
type ExportSummary struct {
	Records int
	Paths   []string
	// Warnings tell of what the file has no room for.
	Warnings []string
}

// Export writes a corpus, in the spelling that it came in, so that [DB.Load] reads it back.
func (db *DB) Export(ctx context.Context, name string, options ExportOptions) (*ExportSummary, error) {
	out, err := db.output(ctx, options.Format, options.Path, options.Writer, options.RuleFiles())
	if err != nil {
		return nil, err
	}
	corpus, selection, err := db.selected(ctx, name, options.Filter)
	if err != nil {
		return nil, err
	}
	selection.Narrow(corpus)
	if options.Format == "" {
		out.Layout = format.DefaultLayout(out.Path, corpus.Spelling)
	}
	if err := format.Write(out, corpus.Spelling, corpus.All(ctx)); err != nil {
		return nil, err
	}
	return &ExportSummary{len(corpus.Records), out.Paths(), losses(out, name, corpus)}, nil
}

// losses returns a warning for each part of a corpus that an output has no room for.
func losses(out format.Output, name string, corpus *corpora.Corpus) (warnings []string) {
	if slices.ContainsFunc(corpus.Records, out.Layout.Drops) {
		warnings = append(warnings, fmt.Sprintf("the %s layout has no room for the fields or spans of %s; jsonl and csv keep them", out.Layout, name))
	}
	if out.Path != "" && out.Layout.DropsOrder(corpus.Records) {
		warnings = append(warnings, fmt.Sprintf("the %s layout does not say where each text or dialogue of %s starts, so follows is lost", out.Layout, name))
	}
	return warnings
}

// output checks where records are to go: never over the store or the inputs.
func (db *DB) output(ctx context.Context, layoutName, path string, w io.Writer, inputs []string) (format.Output, error) {
	if path == "" && w == nil {
		return format.Output{}, errors.New("the options need a Path or a Writer")
	}
	layout, err := format.OutputLayout(layoutName, path)
	if err != nil {
		return format.Output{}, err
	}
	out := format.Output{Layout: layout, Path: path, Writer: w, Protected: append(inputs, db.path)}
	out.Commit = func() error { return commit.Begin(ctx) }
	return out, out.Check()
}
