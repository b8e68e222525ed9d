package separated

import (
	"cmp"
	"errors"
	"iter"
	"strings"

	"github.com/graft/graft/internal/base/textfile"
)

// A Dialect says how text is divided into cells. Spaces around a cell count only
// inside its quotes, a distinction that encoding/csv does not report.
type Dialect struct {
	Separator byte
	// Quote is how a quote is written inside a quoted cell: "" as in RFC 4180, or \" as in R.
	// If it is empty, no cell is quoted, and a quote is an ordinary character.
	Quote string
	// BareQuotes lets a cell that is not quoted hold a quote, as in Name "Tom".
	BareQuotes bool
	// MaxCells, unless it is 0, is the most that a line with no quoted cell is divided into.
	MaxCells int
}

// A Row is the cells of one record.
type Row struct {
	// Line is the number of its first line.
	Line  int
	Cells []string
	// Written is the row as the text has it.
	Written string
}

// lookahead is how many bytes of later lines a quoted cell can be sure to take in.
const lookahead = 1 << 20

var (
	errUnclosed   = errors.New("a quoted field is never closed")
	errStrayQuote = errors.New(`a field that holds a quote must be in quotes, with that quote written ""`)
)

// Rows yields every line of a text as a row, except that a quoted cell may run over several.
// It removes the guards of CSV, and stops after an error.
func (d Dialect) Rows(text *textfile.Text) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		c := text.Cursor()
		if d.Quote == `\"` {
			c.Rewrite(func(lines string) string { return strings.ReplaceAll(lines, d.Quote, `""`) })
		}
		for c.Fill(1) {
			row, err := d.takeRow(c)
			if d.Separator != '\t' && d.Quote != "" {
				for i, cell := range row.Cells {
					row.Cells[i] = unguard(cell)
				}
			}
			if !yield(row, err) || err != nil {
				return
			}
		}
	}
}

func (d Dialect) takeRow(c *textfile.Cursor) (Row, error) {
	row := Row{Line: c.Line}
	line, _, _ := strings.Cut(c.Rest, "\n")
	if d.Quote == "" || !strings.Contains(line, `"`) {
		row.Written = c.NextLine()
		row.Cells = strings.SplitN(line, string(d.Separator), cmp.Or(d.MaxCells, -1))
		for i, cell := range row.Cells {
			row.Cells[i] = strings.Trim(cell, " ")
		}
		return row, nil
	}
	c.Fill(lookahead + 1)
	for text := c.Rest; ; {
		cell, rest, err := d.cutCell(text)
		if err != nil {
			return row, err
		}
		row.Cells = append(row.Cells, cell)
		text = rest[min(1, len(rest)):]
		if rest == "" || rest[0] == '\n' {
			row.Written = c.Take(len(c.Rest) - len(text))
			return row, nil
		}
	}
}

// cutCell returns the first cell of text, and the rest from the separator or line break that ends it.
func (d Dialect) cutCell(text string) (cell, rest string, err error) {
	text = strings.TrimLeft(text, " ")
	if !strings.HasPrefix(text, `"`) {
		end := 0
		for ; end < len(text) && text[end] != d.Separator && text[end] != '\n'; end++ {
			if text[end] == '"' && !d.BareQuotes {
				return "", "", errStrayQuote
			}
		}
		return strings.TrimRight(text[:end], " "), text[end:], nil
	}
	for rest = text; strings.HasPrefix(rest, `"`); { // a doubled quote closes and opens again
		var closed bool
		_, rest, closed = strings.Cut(rest[1:], `"`)
		if !closed {
			return "", "", errUnclosed
		}
	}
	cell = strings.ReplaceAll(text[1:len(text)-len(rest)-1], `""`, `"`)
	rest = strings.TrimLeft(rest, " ")
	if rest != "" && rest[0] != d.Separator && rest[0] != '\n' {
		return "", "", errStrayQuote
	}
	return cell, rest, nil
}
