package format

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/graft/graft/internal/base/textfile"
	"github.com/graft/graft/lang"
)

// A Layout is a way to arrange records in files.
type Layout string

// The layouts.
const (
	JSONL     Layout = "jsonl"     // an object on each line, or an array of them
	TSV       Layout = "tsv"       // text<TAB>meaning, or any columns under a header
	CSV       Layout = "csv"       // with commas, semicolons or bars
	Lines     Layout = "lines"     // a bare meaning on each line
	Parallel  Layout = "parallel"  // a file of utterances and one of meanings
	Blocks    Layout = "blocks"    // the PMB's id, text, SBN and blank line
	Multiline Layout = "multiline" // the PMB's concept on each line, with comments
	GeoQuery  Layout = "geoquery"  // id:, nl: and mrl: lines
	SCAN      Layout = "scan"      // IN: text OUT: meaning
	Parquet   Layout = "parquet"   // columns, named as the keys of JSON are
	Penman    Layout = "penman"    // AMR's metadata, indented graph and blank line
)

// parseAs splits the value of [ReadOptions.As].
func parseAs(as string) (layout Layout, notation *lang.Notation, err error) {
	for name := range strings.SplitSeq(strings.ToLower(as), ",") {
		name = strings.TrimSpace(name)
		if named := lang.Named(name); named != nil {
			notation = named
		} else if name != "" {
			if layout = layoutNamed(name); layout == "" {
				return "", nil, fmt.Errorf("unknown format %q: the layouts are jsonl, tsv, csv, parquet, scan, lines, parallel, blocks, multiline, amr and geoquery, and the notations %s", name, lang.Names("and"))
			}
		}
	}
	return layout, notation, nil
}

func layoutNamed(name string) Layout {
	switch layout := Layout(name); layout {
	case JSONL, TSV, CSV, Parquet, SCAN, Lines, Parallel, Blocks, Multiline, GeoQuery, Penman:
		return layout
	case "json":
		return JSONL
	case "amr":
		return Penman
	case "pmb":
		return Blocks
	case "multi-line":
		return Multiline
	}
	return ""
}

func (f *file) readLayout() error {
	switch f.layout {
	case JSONL, Parquet:
		return f.readJSON()
	case SCAN:
		return f.readSCAN()
	case CSV:
		return f.readTable(f.bestDialect(idAndMeaning, commas, semicolons, bars))
	case Parallel:
		return f.readParallel()
	case Lines:
		return f.readLines()
	case Blocks:
		return f.readBlocks()
	case Multiline:
		return f.readMultiline()
	case Penman:
		return f.readPenman()
	case GeoQuery:
		return f.readGeoQuery()
	}
	return f.readTable(tabs)
}

// OutputLayout returns the layout called name or, if name is empty, the one
// that path's extension suggests. The default is TSV.
func OutputLayout(name, path string) (Layout, error) {
	if name == "" {
		byExtension := map[string]Layout{".json": JSONL, ".jsonl": JSONL, ".ndjson": JSONL, ".csv": CSV, ".amr": Penman, ".penman": Penman, ".parquet": Parquet, ".src": Parallel, ".tgt": Parallel}
		return cmp.Or(byExtension[textfile.Extension(path)], TSV), nil
	}
	switch layout := layoutNamed(strings.ToLower(name)); layout {
	case "", Multiline, GeoQuery:
		return "", fmt.Errorf("cannot write a corpus as %q: choose tsv, jsonl, csv, parquet, scan, parallel, blocks, penman or lines", name)
	default:
		return layout, nil
	}
}
