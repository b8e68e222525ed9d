package corpora

import (
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
)

// A row is the cells of a table's record, and the line on which it starts.
type row struct {
	line  int
	cells []string
}

func (r row) isBlank() bool { return filled(r.cells) == 0 }

// filled counts the cells up to the last that is not blank.
func filled(cells []string) int {
	n := len(cells)
	for n > 0 && strings.TrimSpace(cells[n-1]) == "" {
		n--
	}
	return n
}

const (
	csvDelimiters = ",;|"
	delimiters    = csvDelimiters + "\t"
)

func (f *file) readTSV() error { return f.readTable('\t') }
func (f *file) readCSV() error { return f.readTable(f.delimiter(csvDelimiters)) }

// delimiter returns the candidate that splits off a header's names, or else the
// most meanings. Bare meanings count as a table of tabs, which wins a tie.
func (f *file) delimiter(candidates string) rune {
	best, bestScore := rune(candidates[0]), -1
	for _, delimiter := range candidates {
		sample := firstRows(f.rows(delimiter))
		score := count(sample, func(r row) bool {
			return slices.ContainsFunc(r.cells, parses) && (delimiter == '\t' || len(r.cells) > 1 && !slices.ContainsFunc(r.cells, isBrokenProgram))
		})
		if header := f.headerIn(sample); header >= 0 && len(sample[header].cells) > 1 {
			score += 2 * count(sample[header+1:], func(r row) bool { return len(r.cells) == len(sample[header].cells) })
		}
		if score > bestScore || score == bestScore && delimiter == '\t' {
			best, bestScore = delimiter, score
		}
	}
	return best
}

// isBrokenProgram reports whether cell is the start of a program cut at a comma.
func isBrokenProgram(cell string) bool {
	return strings.Count(cell, "(") > strings.Count(cell, ")") && resemblesMeaning(cell) && !parses(cell)
}

// firstRows returns the first rows that are not blank, stopping at any error.
func firstRows(rows iter.Seq2[row, error]) (sample []row) {
	for r, err := range rows {
		if err != nil || len(sample) == sampleSize {
			break
		}
		if !r.isBlank() {
			sample = append(sample, r)
		}
	}
	return sample
}

func (f *file) rows(delimiter rune) iter.Seq2[row, error] {
	if delimiter == '\t' {
		return f.tsvRows
	}
	return func(yield func(row, error) bool) {
		reader := csv.NewReader(strings.NewReader(f.text))
		reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = delimiter, -1, true
		for start := int64(0); ; start = reader.InputOffset() {
			var r row
			cells, err := reader.Read()
			if failure, ok := errors.AsType[*csv.ParseError](err); ok {
				r.line = failure.StartLine
				if cells, err = splitLoosely(f.text[start:reader.InputOffset()], delimiter, failure); err != nil {
					err = f.errorf(r.line, "broken CSV: %w", failure.Err)
				}
			} else if err == nil {
				r.line, _ = reader.FieldPos(0)
				err = f.checkSize(r.line, int(reader.InputOffset()-start))
			} else {
				return // at the end
			}
			if r.cells = cells; !yield(r, err) || err != nil {
				return
			}
		}
	}
}

// splitLoosely reads again a line that is not strictly CSV: people leave
// Name "Tom" unquoted, and spaces after the last quote.
func splitLoosely(text string, delimiter rune, failure *csv.ParseError) ([]string, error) {
	if failure.StartLine != failure.Line || len(text) > maxRecord || strings.Count(text, `"`)%2 != 0 {
		return nil, failure
	}
	reader := csv.NewReader(strings.NewReader(strings.TrimSpace(text)))
	reader.Comma, reader.TrimLeadingSpace, reader.LazyQuotes = delimiter, true, errors.Is(failure, csv.ErrBareQuote)
	return reader.Read()
}

// tsvRows splits at tabs. A quote is an ordinary character, as in the PMB's
// files, except in a row that a spreadsheet or CSV library has plainly quoted.
func (f *file) tsvRows(yield func(row, error) bool) {
	quoting := strings.Contains(f.text[:min(len(f.text), maxRecord)], "\t\"")
	for rest, number := f.text, 1; rest != ""; {
		line, _, _ := strings.Cut(rest, "\n")
		cells, size := strings.Split(line, "\t"), min(len(line)+1, len(rest))
		if slices.ContainsFunc(cells, opensQuote) {
			if unquoted, length, ok := quotedRow(rest, cells, quoting); ok {
				cells, size = unquoted, length
			} else if unquoted, _, ok := quotedRow(strings.TrimRight(line, " "), cells, quoting); ok {
				cells = unquoted
			}
		}
		if !yield(row{number, cells}, nil) {
			return
		}
		rest, number = rest[size:], number+strings.Count(rest[:size], "\n")
	}
}

func opensQuote(cell string) bool { return strings.HasPrefix(cell, `"`) }

// quotedRow reads the row that text starts with as CSV, if its quotes have a
// reason: they enclose the last cell, a quote, a tab or a line break, or, in a
// file that quotes elsewhere, a comma. The first line's own cells are in plain.
func quotedRow(text string, plain []string, quoting bool) (cells []string, size int, ok bool) {
	reader := csv.NewReader(io.LimitReader(strings.NewReader(text), maxRecord))
	reader.Comma = '\t'
	cells, err := reader.Read()
	if err != nil {
		return nil, 0, false
	}
	size = int(reader.InputOffset())
	raw, content := strings.TrimSuffix(text[:size], "\n"), strings.Join(cells, "")
	switch {
	case strings.HasSuffix(raw, `"`) && len(cells) > 1:
		ok = true
	case strings.Contains(content, "\n"):
		// Unless a quotation merely runs over two records.
		ok = len(plain) == 1 || !resemblesMeaning(plain[len(plain)-1])
	default:
		ok = strings.ContainsAny(content, "\"\t") || quoting && strings.Contains(content, ",") || slices.ContainsFunc(cells, parses) && !slices.ContainsFunc(plain, parses)
	}
	return cells, size, ok
}
