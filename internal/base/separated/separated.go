// Package separated reads and writes the cells of CSV and TSV files.
//
// Both are quoted as in RFC 4180, which is what pandas, R and pyarrow expect by
// default, and a backslash is an ordinary character. CSV is also what people open
// in a spreadsheet, so there a cell that would run as a formula gets an apostrophe
// before it, which [Dialect.Rows] removes. TSV holds every text exactly.
//
// Unlike encoding/csv, the writer works in the caller's buffer and needs no string for a cell.
package separated

import (
	"bytes"
	"slices"
)

// A Format is CSV or TSV. Its value is the byte between two cells.
type Format byte

// The formats.
const (
	CSV Format = ','
	TSV Format = '\t'
)

// AppendRow appends a line of cells to buf.
func (f Format) AppendRow(buf []byte, cells ...string) []byte {
	lineStart := len(buf)
	for i, cell := range cells {
		if i > 0 {
			buf = append(buf, byte(f))
		}
		buf = f.Escape(append(buf, cell...), len(buf))
	}
	return EndRow(buf, lineStart)
}

// Escape turns the text buf[start:] into a cell, with a guard and quotes if it needs them.
func (f Format) Escape(buf []byte, start int) []byte {
	if f == CSV && needsGuard(buf[start:]) {
		buf = slices.Insert(buf, start, guard)
	}
	if !f.needsQuotes(buf[start:]) {
		return buf
	}
	// The quoted cell is built after the text and then moved over it, so that nothing is allocated.
	end := len(buf)
	buf = append(buf, '"')
	for _, c := range buf[start:end] {
		if c == '"' {
			buf = append(buf, c)
		}
		buf = append(buf, c)
	}
	buf = append(buf, '"')
	return append(buf[:start], buf[end:]...)
}

func (f Format) needsQuotes(text []byte) bool {
	special := "\"\n\r\t"
	if f == CSV {
		special = "\"\n\r\t,;" // spreadsheets also split CSV at semicolons and tabs
	}
	// Some readers trim the spaces around a cell that has no quotes.
	return bytes.ContainsAny(text, special) || len(bytes.Trim(text, " ")) < len(text)
}

// EndRow ends the line that starts at buf[lineStart]. A row of one empty cell is
// written as a pair of quotes, since readers skip a blank line.
func EndRow(buf []byte, lineStart int) []byte {
	if len(buf) == lineStart {
		buf = append(buf, `""`...)
	}
	return append(buf, '\n')
}
