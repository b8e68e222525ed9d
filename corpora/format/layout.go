package format

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format/internal/graphbank"
	"github.com/graft/graft/corpora/format/internal/infile"
	"github.com/graft/graft/corpora/format/internal/jsonrecord"
	"github.com/graft/graft/corpora/format/internal/look"
	"github.com/graft/graft/corpora/format/internal/parquetrows"
	"github.com/graft/graft/corpora/format/internal/splice"
	"github.com/graft/graft/corpora/format/internal/table"
	"github.com/graft/graft/internal/base/textfile"
	"github.com/graft/graft/lang"
)

// A Layout is a way to arrange records in files. Its row in [Layouts] is all that the rest of graft knows of it.
type Layout struct {
	// Name is what users call it. They may also use its aliases.
	Name    string
	aliases []string
	// extensions are those of the files that are written in this layout unless another is named.
	extensions []string
	// only, if set, is the one notation that it can hold.
	only *lang.Notation
	// fallback, if set, is the notation of meanings that look like no other's.
	fallback *lang.Notation

	// recognise reports whether a file has the layout. Head is its first lines that are not blank, trimmed.
	// A layout with no such function is read only on request, or for its magic.
	recognise func(f *infile.File, head []string) bool
	// A binary file starts with magic, and decode turns it into the text that read is given.
	magic  string
	decode func(f *file, r io.Reader) (*textfile.Text, error)
	// read adds the file's records in order.
	read func(f *file)
	// unmarked is set if nothing in a line is special to the layout, so that the file may be one of a parallel pair.
	unmarked bool

	// write is nil if the layout can only be read.
	write writer
	// outline stands in for write in [Splice], if the layout has none. It need only put the tokens of a meaning on the right lines.
	outline writer
	// syntax tells [Splice] of its quotes and comments, if it has any.
	syntax splice.Syntax
	// parts has the extension of each file, if the layout takes several.
	parts []string
	// suits reports whether a corpus should have this layout rather than TSV, if the output has an extension that no layout claims.
	suits func(extension string, s corpora.Spelling) bool
	// These say what the layout has room for.
	KeepsSpans, keepsFields, keepsLineBreaks, keepsOrder bool
}

// Layouts is the table of layouts. A file has the first that recognises it, so
// those with marks of their own come before the tables, and TSV takes whatever is left.
var Layouts = []*Layout{CoNLLU, UMR, MRP, Multiline, Lines, SCAN, SpiderCSV, Spider, Penman, JSONL, Blocks, GeoQuery, Parquet, Parallel, CSV, TSV}

var (
	// CoNLLU is a treebank's comments, rows and blank line.
	CoNLLU = &Layout{
		Name: "conllu", aliases: []string{"conll-u"}, extensions: []string{".conllu"}, only: lang.CoNLLU, fallback: lang.CoNLLU,
		recognise: graphbank.IsTreebank, read: func(f *file) { graphbank.ReadTreebank(&f.File) }, write: writeTreebank, keepsFields: true, keepsOrder: true,
		suits: func(string, corpora.Spelling) bool { return true },
	}
	// UMR is a sentence's tiers, graph, alignment and document-level annotation.
	UMR = &Layout{
		Name: "umr", extensions: []string{".umr"}, only: lang.Penman, fallback: lang.Penman,
		recognise: graphbank.IsUMR, read: func(f *file) { graphbank.ReadUMR(&f.File) }, write: bySpelling(graphbank.AppendUMR), keepsFields: true,
		suits: func(_ string, s corpora.Spelling) bool { return s.Keys.Meaning == graphbank.UMRKey },
	}
	// MRP is a graph in JSON on each line.
	MRP = &Layout{
		Name: "mrp", extensions: []string{".mrp"}, only: lang.MRP, fallback: lang.MRP,
		recognise: isMRPFile, read: (*file).readMRP, write: byRecord(encoder.appendMRP), keepsFields: true, keepsLineBreaks: true,
		suits: func(string, corpora.Spelling) bool { return true }, syntax: splice.JSON,
	}
	// Multiline is the PMB's concept on each line, with comments.
	Multiline = &Layout{
		Name: "multiline", aliases: []string{"multi-line"}, only: lang.SBN,
		recognise: isMultilineFile, read: (*file).readMultiline, outline: byRecord(encoder.appendClauses), syntax: splice.Commented(multilineCode),
	}
	// Lines is a bare meaning on each line. It takes the empty files, so later rows can count on a first line.
	Lines = &Layout{
		Name:      "lines",
		recognise: func(f *infile.File, head []string) bool { return len(head) == 0 || hasFences(f) },
		read:      (*file).readLines, write: byRecord(encoder.appendMeaning), keepsLineBreaks: true,
	}
	// SCAN is IN: text OUT: meaning.
	SCAN = &Layout{
		Name: "scan", fallback: lang.Tokens,
		recognise: func(_ *infile.File, head []string) bool { return look.Most(head, isSCAN) },
		read:      (*file).readSCAN, write: byRecord(encoder.appendSCAN),
	}
	// Spider is a query, a tab and its database on each line, with a blank line between dialogues.
	Spider = &Layout{
		Name: "spider", only: lang.SQL, fallback: lang.SQL,
		recognise: isSpiderFile, read: (*file).readSpider, write: writeSpider, keepsOrder: true,
	}
	// SpiderCSV is the same, as a spreadsheet saves it.
	SpiderCSV = &Layout{
		Name: "spider-csv", only: lang.SQL, fallback: lang.SQL,
		recognise: isSpiderCSV, read: (*file).readSpider, outline: writeSpider, syntax: splice.CSV, keepsOrder: true,
	}
	// Penman is AMR's metadata, indented graph and blank line.
	Penman = &Layout{
		Name: "penman", aliases: []string{"amr"}, extensions: []string{".amr", ".penman"}, only: lang.Penman,
		recognise: graphbank.IsPenman, read: func(f *file) { graphbank.ReadPenman(&f.File) }, write: bySpelling(graphbank.AppendPenman), keepsFields: true,
		suits: func(string, corpora.Spelling) bool { return true }, syntax: splice.Commented(graphbank.PenmanCode),
	}
	// JSONL is an object on each line, or an array of them.
	JSONL = &Layout{
		Name: "jsonl", aliases: []string{"json"}, extensions: []string{".jsonl", ".json", ".ndjson"},
		recognise: isJSONFile, read: (*file).readJSON, write: byRecord(encoder.appendJSON),
		KeepsSpans: true, keepsFields: true, keepsLineBreaks: true, syntax: splice.JSON,
	}
	// Blocks is the PMB's id, text, SBN and blank line. The PMB's TSV files end in .sbn too, but have no ids.
	Blocks = &Layout{
		Name: "blocks", aliases: []string{"pmb"}, only: lang.SBN,
		recognise: isBlocksFile, read: (*file).readBlocks, write: byRecord(encoder.appendBlock), keepsLineBreaks: true,
		suits: func(extension string, s corpora.Spelling) bool { return extension == ".sbn" && s.Keys.ID != "" },
	}
	// GeoQuery is id:, nl: and mrl: lines.
	GeoQuery = &Layout{Name: "geoquery", recognise: isGeoQueryFile, read: (*file).readGeoQuery, outline: byRecord(encoder.appendTSV)}
	// Parquet is columns, named as the keys of JSON are.
	Parquet = &Layout{
		Name: "parquet", extensions: []string{".parquet"}, magic: parquetrows.Magic,
		decode: func(f *file, r io.Reader) (*textfile.Text, error) { return parquetrows.ToJSON(&f.File, r, f.partition) },
		read:   func(f *file) { jsonrecord.ReadRows(f.ctx, &f.File) }, write: byTable(parquetrows.Write),
		KeepsSpans: true, keepsFields: true, keepsLineBreaks: true,
	}
	// Parallel is a file of utterances and one of meanings. No file has it alone: see pairUp.
	Parallel = &Layout{
		Name: "parallel", extensions: []string{".src", ".tgt"}, parts: []string{".src", ".tgt"}, unmarked: true,
		read: (*file).readLines, write: byRecord(encoder.appendText, encoder.appendTarget),
	}
	// CSV has commas, semicolons or bars.
	CSV = &Layout{
		Name: "csv", extensions: []string{".csv"},
		recognise: func(f *infile.File, _ []string) bool { return table.IsCSV(f) },
		read:      func(f *file) { table.ReadCSV(&f.File) }, write: byTable(writeCSV), syntax: splice.CSV,
		KeepsSpans: true, keepsFields: true, keepsLineBreaks: true,
	}
	// TSV is text<TAB>meaning, or any columns under a header.
	TSV = &Layout{
		Name: "tsv", extensions: []string{".tsv"}, unmarked: true,
		recognise: func(*infile.File, []string) bool { return true },
		read:      func(f *file) { table.ReadTSV(&f.File) }, write: byRecord(encoder.appendTSV), syntax: splice.TSV,
	}
)

func (l *Layout) String() string { return l.Name }

// Drops reports whether the layout has no room for a record's spans or fields.
func (l *Layout) Drops(r corpora.Record) bool {
	return len(r.Spans) > 0 && !l.KeepsSpans || len(r.Fields) > 0 && !l.keepsFields
}

// DropsOrder reports whether the layout has no way to say that one of some records follows another.
func (l *Layout) DropsOrder(records []corpora.Record) bool {
	for i := 1; i < len(records) && !l.keepsOrder; i++ {
		if records[i].Follows(records[i-1].Serial) && (!l.keepsFields || !infile.HasTurn(&records[i])) {
			return true
		}
	}
	return false
}

// findLayout returns the first row that passes a test, or nil.
func findLayout(holds func(*Layout) bool) *Layout {
	if i := slices.IndexFunc(Layouts, holds); i >= 0 {
		return Layouts[i]
	}
	return nil
}

func layoutNamed(name string) *Layout {
	return findLayout(func(l *Layout) bool { return l.Name == name || slices.Contains(l.aliases, name) })
}

func layoutByExtension(path string) *Layout {
	return findLayout(func(l *Layout) bool { return slices.Contains(l.extensions, textfile.Extension(path)) })
}

// LayoutNames lists the layouts in alphabetical order: all of them, or only those that can be written.
func LayoutNames(writable bool) (names []string) {
	for _, l := range Layouts {
		if !writable || l.write != nil {
			names = append(names, l.Name)
		}
	}
	slices.Sort(names)
	return names
}

// parseAs splits the value of [ReadOptions.As].
func parseAs(as string) (layout *Layout, notation *lang.Notation, err error) {
	for _, name := range namesIn(as) {
		switch {
		case lang.Named(name) != nil:
			notation = lang.Named(name)
		case layoutNamed(name) != nil:
			layout = layoutNamed(name)
		case name != onlyTexts:
			return nil, nil, fmt.Errorf("unknown format %q: the layouts are %s; the notations are %s",
				name, strings.Join(LayoutNames(false), ", "), lang.Names("and"))
		}
	}
	return layout, notation, nil
}

// OutputLayout returns the layout called name or, if name is empty, the one
// that path's extension suggests. The default is TSV.
func OutputLayout(name, path string) (*Layout, error) {
	layout := cmp.Or(layoutByExtension(path), TSV)
	if name != "" {
		layout = layoutNamed(strings.ToLower(name))
	}
	if layout == nil || layout.write == nil {
		return nil, fmt.Errorf("cannot write a corpus as %q: choose one of %s", cmp.Or(name, path), strings.Join(LayoutNames(true), ", "))
	}
	return layout, nil
}

// DefaultLayout returns the layout for a corpus that is written to path, when none is named.
// Unless the extension says otherwise, a notation's own layout wins over TSV, which has no room for ids.
func DefaultLayout(path string, s corpora.Spelling) *Layout {
	own := findLayout(func(l *Layout) bool {
		return l.only == s.Notation && l.suits != nil && l.suits(textfile.Extension(path), s)
	})
	if s.Keys.NestedMeanings {
		own = JSONL
	}
	return cmp.Or(layoutByExtension(path), own, TSV)
}

// LayoutForFields is [DefaultLayout] for records that would be of little use without their fields.
func LayoutForFields(path string) *Layout { return cmp.Or(layoutByExtension(path), JSONL) }
