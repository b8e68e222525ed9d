// Package render writes tables of typed cells, for people and for programs.
//
// A cell's text stays text: it cannot move the cursor in a table for people, start
// a formula in a format for spreadsheets, or break out of its row in any.
package render

import (
	"bufio"
	"cmp"
	"io"
	"strings"

	"github.com/graft/graft/internal/base/separated"
	"github.com/graft/graft/internal/base/textfile"
)

// A Table is a grid of cells. Its methods may be called from several goroutines at once.
type Table interface {
	Columns() []string
	Len() int
	// AppendCell appends a cell's text to buf.
	AppendCell(buf []byte, row, column int) ([]byte, Kind)
}

// A Kind says how a cell's text is to be read.
type Kind uint8

// The kinds of cell.
const (
	Words  Kind = iota
	Number      // spelt as in JSON
	List        // only in a [Nested] table
)

// A Nested table has cells that are lists.
type Nested interface {
	Table
	// Kind returns a cell's kind without the cost of its text.
	Kind(row, column int) Kind
	// Items returns the elements of a [List] cell as a table of one column.
	Items(row, column int) Nested
}

// A Format is a way to write tables.
type Format string

// The formats.
const (
	Aligned     Format = "table"
	TSV         Format = "tsv"
	CSV         Format = "csv"
	JSONLines   Format = "jsonl"
	Markdown    Format = "markdown"
	LaTeX       Format = "latex"
	XLSX        Format = "xlsx"
	Bars        Format = "bars"
	Concordance Format = "concordance"
	HTML        Format = "html"
)

// Formats lists the names of the formats.
func Formats() []string {
	return []string{"table", "tsv", "csv", "jsonl", "markdown", "latex", "xlsx", "bars", "concordance", "html"}
}

// Choices lists the names of the formats, for a field of this type.
func (Format) Choices() []string { return Formats() }

// FormatOf returns the format that a file's extension stands for, or else TSV.
func FormatOf(path string) Format {
	switch extension := textfile.Extension(path); extension {
	case ".csv", ".jsonl", ".xlsx", ".html":
		return Format(extension[1:])
	case ".json":
		return JSONLines
	case ".md":
		return Markdown
	case ".tex":
		return LaTeX
	default:
		return TSV
	}
}

// A Writer writes any number of tables as one document.
type Writer struct {
	out      *bufio.Writer
	format   Format
	screen   Screen
	written  int
	workbook *workbook
	page     *webPage
	// current is the table that is being written.
	current Table
	// waiting has the tables of a JSON Lines document, whose types depend on each other.
	waiting []headedTable
}

// NewWriter returns a writer whose output is shown on screen. It must be closed.
func NewWriter(to io.Writer, format Format, screen Screen) *Writer {
	w := &Writer{format: format, screen: screen}
	// Output stops once the table has failed, so that no row with a missing cell gets out.
	w.out = bufio.NewWriter(Gate{to, func(int) error { return Err(w.current) }})
	return w
}

// A Gate passes a write on to To, unless Check returns an error for so many bytes.
type Gate struct {
	To    io.Writer
	Check func(size int) error
}

func (g Gate) Write(p []byte) (int, error) {
	if err := g.Check(len(p)); err != nil {
		return 0, err
	}
	return g.To.Write(p)
}

// Err returns the error of a table that has turned out to have cells that cannot be read.
func Err(t Table) error {
	if fallible, ok := t.(interface{ Err() error }); ok {
		return fallible.Err()
	}
	return nil
}

// Write adds a table under a heading, which may be empty or have several lines.
// A table with a heading is one of several, and must stay readable until Close.
func (w *Writer) Write(heading string, t Table) error {
	if w.format == JSONLines {
		if heading == "" && len(w.waiting) == 0 {
			return w.writeJSONLines([]headedTable{{heading, t}})
		}
		w.waiting = append(w.waiting, headedTable{heading, t})
		return nil
	}
	if w.written > 0 && w.format != XLSX {
		w.put("\n")
	}
	w.written++
	return w.guarded(t, func() error { return w.write(heading, t) })
}

// guarded calls write and flushes its output, which stops if t fails meanwhile.
func (w *Writer) guarded(t Table, write func() error) error {
	w.current = t
	if err := write(); err != nil {
		return err
	}
	return cmp.Or(w.out.Flush(), Err(t))
}

func (w *Writer) write(heading string, t Table) error {
	switch w.format {
	case TSV:
		return w.writeSeparated(heading, t, separated.TSV)
	case CSV:
		return w.writeSeparated(heading, t, separated.CSV)
	case Markdown:
		return w.writeMarkdown(heading, t)
	case LaTeX:
		return w.writeLaTeX(heading, t)
	case XLSX:
		return w.writeSheet(heading, t)
	case HTML:
		return w.writeHTML(heading, t)
	case Bars:
		w.writeBars(heading, t)
	case Concordance:
		w.writeConcordance(heading, t)
	default:
		w.writeGrid(heading, w.gridOf(t))
	}
	return nil
}

// Close ends the document. It leaves the underlying writer open.
func (w *Writer) Close() error {
	if err := w.writeJSONLines(w.waiting); err != nil {
		return err
	}
	if w.page != nil {
		w.put(pageEnd)
	}
	if w.workbook != nil {
		if err := w.workbook.close(); err != nil {
			return err
		}
	}
	return w.out.Flush()
}

// put writes text. The buffer keeps any error for the next Flush.
func (w *Writer) put(text string) { _, _ = w.out.WriteString(text) }

func firstLine(s string) string {
	line, _, _ := strings.Cut(s, "\n")
	return line
}

// isNumeric reports whether a column has numbers, and otherwise only empty cells.
func isNumeric(t Table, column, rows int) bool {
	var text []byte
	var kind Kind
	found := false
	for row := range rows {
		text, kind = t.AppendCell(text[:0], row, column)
		if kind == Number {
			found = true
		} else if len(text) > 0 {
			return false
		}
	}
	return found
}
