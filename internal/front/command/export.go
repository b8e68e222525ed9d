package command

import (
	"context"
	"strings"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/memlimit"
	"github.com/graft/graft/internal/front/render"
)

var exportCommand = Command{
	Usage:   "export NAME",
	Summary: "Write a corpus out",
	Help: `Write a corpus out in the spelling that it came in. Load reads every format back.

  tsv       text<TAB>meaning, with no header and no quoting
  jsonl     the input's keys, with span trees and other fields
  csv       the same, under a header
  parquet   the same, in typed columns
  scan      IN: text OUT: meaning
  parallel  FILE.src and FILE.tgt, for OpenNMT and fairseq; FunQL loses needless quotes
  blocks    the PMB's id, text, SBN and blank line
  penman    AMR's metadata, indented graph and blank line
  umr, mrp  a corpus of UMR or MRP, as its releases have it
  lines     bare meanings`,
	Example: `graft export geo -o geo.jsonl
graft export geo --format parallel -o train --exclude test
graft export en --rules ellipsis --where 'vpe(Site, _)' -o ellipsis.sbn`,
	defaults: func() Request { return new(Export) },
}

// Export is the request to write a corpus out.
type Export struct {
	Corpus string `name:"corpus" arg:"required" complete:"corpora"`
	Selection
	RecordOutput
}

func (r *Export) run(ctx context.Context, c *call) error {
	filter, err := r.filter(c, false)
	if err != nil {
		return err
	}
	defer memlimit.LimitGarbage()()
	summary, err := c.db().Export(ctx, r.Corpus, graft.ExportOptions{Filter: filter, Format: string(r.Format), Path: r.Path, Writer: c.Stdout})
	if err != nil {
		return err
	}
	if len(summary.Paths) > 0 {
		c.warn(summary.Warnings...)
		c.notef("wrote %s to %s", render.Count(summary.Records, "record"), strings.Join(summary.Paths, " and "))
	}
	return nil
}
