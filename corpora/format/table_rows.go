package format

import (
	"bufio"
	"encoding/csv"
	"errors"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/internal/base/separated"
	"github.com/graft/graft/internal/base/textfile"
)

// A row is the cells of a table's record, and the line on which it starts.
type row struct {
	line  int
	cells []string
}

// cell returns the ith cell, trimmed, or "" if the row is too short.
func (r row) cell(i int) string {
	if i >= len(r.cells) {
		return ""
	}
	return strings.TrimSpace(r.cells[i])
}

func (r row) has(holds func(cell string) bool) bool { return slices.ContainsFunc(r.cells, holds) }

func (r row) hasOnlyNames() bool { return count(r.cells, isName) == len(r.cells) }

// isFence reports whether the row is one of the lines with which Markdown encloses a table.
func (r row) isFence() bool { return len(r.cells) == 1 && strings.HasPrefix(r.cells[0], "```") }

func (r row) isBlank() bool { return filled(r.cells) == 0 }

// filled counts the cells up to the last that is not blank.
func filled(cells []string) int {
	n := len(cells)
	for n > 0 && strings.TrimSpace(cells[n-1]) == "" {
		n--
	}
	return n
}

// A dialect is a way to divide lines into cells.
type dialect struct {
	delimiter rune
	// quote is how a quote is written inside a quoted cell, or "" if cells are never quoted.
	quote string
	// cells is the most that a line is divided into, if cells are never quoted, or -1.
	cells int
}

var (
	// tabs is also the dialect of bare meanings, which are a table of one column.
	tabs       = dialect{'\t', "", -1}
	commas     = dialect{',', `""`, -1}
	semicolons = dialect{';', `""`, -1}
	bars       = dialect{'|', `""`, -1}
	// idAndMeaning is what a script prints: an id, a comma, and a meaning with its own commas and quotes.
	idAndMeaning = dialect{',', "", 2}

	allDialects = []dialect{tabs, idAndMeaning, commas, semicolons, bars}
)

// isID reports whether a cell is like 17, q17 or p01/d0001.
var isID = pattern.Matcher(`^[\w/.:-]*\d$`)

func startWithIDs(sample []row) bool {
	return 2*count(sample, func(r row) bool { return len(r.cells) > 1 && isID(r.cell(0)) }) > len(sample)
}

// bestDialect returns the candidate under which the first rows make the most sense:
// they hold meanings, or have a cell for each name of a header. The earliest wins a tie.
func (f *file) bestDialect(candidates ...dialect) dialect {
	best, bestScore, bestWidth := commas, -1, 0
	for _, d := range candidates {
		sample := firstRows(f.rows(d))
		score := count(sample, d.findsMeaning)
		if header, known := f.headerIn(sample); known && len(sample[header].cells) > 1 {
			score += 1 + 2*count(sample[header+1:], func(r row) bool { return len(r.cells) >= len(sample[header].cells) })
		}
		if f.takesAnyMeaning() {
			score += f.evenRows(d, sample)
		}
		if d == idAndMeaning && !startWithIDs(sample) {
			continue
		}
		// A delimiter that every row has equally often is no part of a meaning, even if the meaning would parse with it.
		width := 0
		if score > 0 && len(sample) > 1 && !slices.ContainsFunc(sample, func(r row) bool { return len(r.cells) != len(sample[0].cells) }) {
			width = len(sample[0].cells)
		}
		if score > bestScore || score == bestScore && width > bestWidth {
			best, bestScore, bestWidth = d, score, width
		}
	}
	return best
}

// checkDelimiter refuses the dialect of a layout that was asked for, if another delimiter sets the file's meanings apart.
func (f *file) checkDelimiter(d dialect) error {
	best := f.bestDialect(allDialects...)
	sample := firstRows(f.rows(best))
	if best.delimiter == d.delimiter || usualWidth(sample) == 1 || 2*count(sample, best.findsMeaning) < len(sample) {
		return nil
	}
	return field.Errorf("%s: its cells are divided by %q, so it is not %s; leave the layout out of %s", f.Path, best.delimiter, f.layout, field.Name("as"))
}

// evenRows is the evidence for a dialect where meanings have no look to be known by. It counts the rows that have the usual
// number of cells, if nearly all have. Prose and programs have commas too, so the delimiter must
// stand with no space after it, as a program writes a table, unless the file's name says that it is one.
func (f *file) evenRows(d dialect, sample []row) (score int) {
	width := usualWidth(sample)
	even := count(sample, func(r row) bool {
		return len(r.cells) >= width && filled(r.cells) <= width && (d == tabs || !r.has(isCut))
	})
	if width == 1 || 10*even < 9*len(sample) && d != tabs {
		return 0
	}
	head, delimiter := f.head(), string(d.delimiter)
	isTight := func(line string) bool { return strings.Count(line, delimiter) > strings.Count(line, delimiter+" ") }
	if d == tabs || f.reading.layout == CSV || textfile.Extension(f.Path) == ".csv" {
		score += even
	}
	if 2*count(head, isTight) > len(head) && (score > 0 || even > 1) {
		score += even
	}
	return score
}

// isCut reports whether a cell may be only a piece of a meaning, or several cells.
func isCut(cell string) bool {
	return hasTab(cell) || strings.Count(cell, "(") > strings.Count(cell, ")") && opensBracket(cell) && !isMeaning(cell)
}

// opensBracket reports whether a bracket follows a word anywhere in a cell.
var opensBracket = pattern.Matcher(`[\pL\pN] *\(`)

// findsMeaning reports whether the dialect has set a whole meaning apart in a row. Any
// delimiter but the tab also occurs inside meanings, and may have cut a piece out of one.
func (d dialect) findsMeaning(r row) bool {
	return r.has(isMeaning) && (d == tabs || len(r.cells) > 1 && !r.has(isCut))
}

// withQuoting settles, for the whole file, how a table quotes its cells: not at all, as in the PMB's
// files, as CSV does, or as R does. It takes the reading in which most rows hold a meaning.
// On a tie, a table with a header is quoted, and text<TAB>meaning is not.
func (f *file) withQuoting(d dialect) dialect {
	opensCell := f.text.Has(func(block string) bool {
		return strings.Contains(block, `"`) && (block[0] == '"' || strings.Contains(block, "\n\"") || strings.Contains(block, string(d.delimiter)+`"`))
	})
	escapes := opensCell && f.text.Contains(`\"`)
	if !opensCell || d.quote != "" && !escapes {
		return d
	}
	readings := []dialect{{d.delimiter, `""`, -1}}
	if escapes {
		readings = append(readings, dialect{d.delimiter, `\"`, -1})
	}
	if header, _ := f.headerIn(firstRows(f.rows(readings[0]))); d.quote == "" && header < 0 {
		readings = slices.Insert(readings, 0, d)
	} else if d.quote == "" {
		readings = append(readings, d)
	}
	best, bestScore := d, math.MinInt
	for _, reading := range readings {
		score := 0
		for r, err := range f.rows(reading) {
			switch {
			case err != nil:
				score = math.MinInt
			case r.has(resemblesMeaning), f.takesAnyMeaning() && !r.isBlank() && !isQuoted(r.cell(filled(r.cells)-1)):
				score++
			case !r.isBlank():
				score--
			}
		}
		if score > bestScore {
			best, bestScore = reading, score
		}
	}
	return best
}

func isQuoted(cell string) bool { return len(cell) > 1 && cell[0] == '"' && cell[len(cell)-1] == '"' }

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

// rows yields the file's rows, blank ones too, and stops after an error.
func (f *file) rows(d dialect) iter.Seq2[row, error] {
	return func(yield func(row, error) bool) {
		buffer, c := bufio.NewReader(nil), f.text.Cursor()
		if d.quote == `\"` {
			c.Rewrite(func(lines string) string { return strings.ReplaceAll(lines, d.quote, `""`) })
		}
		for c.Fill(1) {
			line, _, _ := strings.Cut(c.Rest, "\n")
			r, size := row{line: c.Line}, min(len(line)+1, len(c.Rest))
			var err error
			if d.quote == "" || !strings.Contains(line, `"`) {
				r.cells = strings.SplitN(line, string(d.delimiter), d.cells)
			} else {
				c.Fill(maxRecord + 1) // a quoted cell may have line breaks
				if r.cells, size, err = d.unquoteRow(buffer, c.Rest); err != nil {
					err = f.errorf(r.line, "broken CSV: %w", err)
				} else {
					err = f.checkSize(r.line, size)
				}
			}
			if d.delimiter != '\t' && d.quote != "" {
				for i, cell := range r.cells {
					r.cells[i] = separated.Unguard(strings.TrimLeft(cell, " "))
				}
			}
			if !yield(r, err) || err != nil {
				return
			}
			c.Take(size)
		}
	}
}

// unquoteRow reads the row that text starts with, and returns its length too.
func (d dialect) unquoteRow(buffer *bufio.Reader, text string) (cells []string, size int, err error) {
	read := func(text string, lazy bool) ([]string, int, error) {
		buffer.Reset(strings.NewReader(text))
		reader := csv.NewReader(buffer)
		reader.Comma, reader.TrimLeadingSpace, reader.LazyQuotes = d.delimiter, d.delimiter != '\t', lazy
		cells, err := reader.Read()
		return cells, int(reader.InputOffset()), err
	}
	cells, size, err = read(text, false)
	failure, failed := errors.AsType[*csv.ParseError](err)
	if !failed {
		return cells, size, err
	}
	// People leave spaces after the last quote and, in CSV, Name "Tom" unquoted.
	row := text[:size]
	if strings.Count(row, `"`)%2 == 0 {
		if cells, _, err = read(strings.TrimRight(row, " \n"), d.delimiter != '\t' && errors.Is(err, csv.ErrBareQuote)); err == nil {
			return cells, size, nil
		}
	}
	return nil, size, failure.Err
}
