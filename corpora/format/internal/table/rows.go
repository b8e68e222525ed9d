package table

import (
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/graft/graft/corpora/format/internal/infile"
	"github.com/graft/graft/corpora/format/internal/look"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/internal/base/separated"
	"github.com/graft/graft/internal/base/textfile"
)

// A row is the cells of a table's record.
type row separated.Row

// cell returns the ith cell, trimmed, or "" if the row is too short.
func (r row) cell(i int) string {
	if i >= len(r.Cells) {
		return ""
	}
	return strings.TrimSpace(r.Cells[i])
}

func (r row) has(holds func(cell string) bool) bool { return slices.ContainsFunc(r.Cells, holds) }

func (r row) hasOnlyNames() bool { return look.Count(r.Cells, look.IsName) == len(r.Cells) }

// isFence reports whether the row is one of the lines with which Markdown encloses a table.
func (r row) isFence() bool { return len(r.Cells) == 1 && strings.HasPrefix(r.Cells[0], "```") }

func (r row) isBlank() bool { return filled(r.Cells) == 0 }

// filled counts the cells up to the last that is not blank.
func filled(cells []string) int {
	n := len(cells)
	for n > 0 && strings.TrimSpace(cells[n-1]) == "" {
		n--
	}
	return n
}

type dialect separated.Dialect

var (
	// tabs is also the dialect of bare meanings, which are a table of one column.
	tabs       = dialect{Separator: '\t'}
	commas     = dialect{Separator: ',', Quote: `""`, BareQuotes: true}
	semicolons = dialect{Separator: ';', Quote: `""`, BareQuotes: true}
	bars       = dialect{Separator: '|', Quote: `""`, BareQuotes: true}
	// idAndMeaning is what a script prints: an id, a comma, and a meaning with its own commas and quotes.
	idAndMeaning = dialect{Separator: ',', MaxCells: 2}

	allDialects = []dialect{tabs, idAndMeaning, commas, semicolons, bars}
)

func startWithIDs(sample []row) bool {
	return look.Most(sample, func(r row) bool { return len(r.Cells) > 1 && look.IsID(r.cell(0)) })
}

// bestDialect returns the candidate under which the first rows make the most sense:
// they hold meanings, or have a cell for each name of a header. The earliest wins a tie.
func (f file) bestDialect(candidates ...dialect) dialect {
	best, bestScore, bestWidth := commas, -1, 0
	for _, d := range candidates {
		sample := firstRows(f.rows(d))
		score := look.Count(sample, d.findsMeaning)
		header, known := f.headerIn(sample)
		if known && len(sample[header].Cells) > 1 {
			score += 1 + 2*look.Count(sample[header+1:], func(r row) bool { return len(r.Cells) >= len(sample[header].Cells) })
		}
		if f.MayLackMarks() {
			score += f.evenRows(d, sample)
		}
		if d == idAndMeaning && !startWithIDs(sample) {
			continue
		}
		// A delimiter that every row has equally often is no part of a meaning, even if the meaning would parse with it.
		width := 0
		if score > 0 && len(sample) > 1 && !slices.ContainsFunc(sample, func(r row) bool { return len(r.Cells) != len(sample[0].Cells) }) {
			width = len(sample[0].Cells)
		}
		if score > bestScore || score == bestScore && width > bestWidth {
			best, bestScore, bestWidth = d, score, width
		}
	}
	return best
}

// checkDelimiter refuses the dialect of a layout that was asked for, if another delimiter sets the file's meanings apart.
func (f file) checkDelimiter(d dialect) error {
	best := f.bestDialect(allDialects...)
	sample := firstRows(f.rows(best))
	if best.Separator == d.Separator || usualWidth(sample) == 1 || 2*look.Count(sample, best.findsMeaning) < len(sample) {
		return nil
	}
	return field.Errorf("%s: its cells are divided by %q, so it is not %s; leave the layout out of %s",
		f.Path, best.Separator, f.LayoutName, field.Name("as"))
}

// evenRows is the evidence for a dialect where meanings have no look to be known by. It counts the rows that have the usual
// number of cells, if nearly all have. Prose and programs have commas too, so the delimiter must
// stand with no space after it, as a program writes a table, unless the file's name says that it is one.
func (f file) evenRows(d dialect, sample []row) (score int) {
	width := usualWidth(sample)
	even := look.Count(sample, func(r row) bool {
		return len(r.Cells) >= width && filled(r.Cells) <= width && (d == tabs || !r.has(isCut))
	})
	if width == 1 || 10*even < 9*len(sample) && d != tabs {
		return 0
	}
	head := f.Head()
	delimiter := string(d.Separator)
	isTight := func(line string) bool { return strings.Count(line, delimiter) > strings.Count(line, delimiter+" ") }
	if d == tabs || f.LayoutName == "csv" || textfile.Extension(f.Path) == ".csv" {
		score += even
	}
	if look.Most(head, isTight) && (score > 0 || even > 1) {
		score += even
	}
	return score
}

// isCut reports whether a cell may be only a piece of a meaning, or several cells.
func isCut(cell string) bool {
	return look.HasTab(cell) || strings.Count(cell, "(") > strings.Count(cell, ")") && opensBracket(cell) && !look.IsMeaning(cell)
}

// opensBracket reports whether a bracket follows a word anywhere in a cell.
var opensBracket = pattern.Matcher(`[\pL\pN] *\(`)

// findsMeaning reports whether the dialect has set a whole meaning apart in a row. Any
// delimiter but the tab also occurs inside meanings, and may have cut a piece out of one.
func (d dialect) findsMeaning(r row) bool {
	return r.has(look.IsMeaning) && (d == tabs || len(r.Cells) > 1 && !r.has(isCut))
}

// withQuoting settles, for the whole file, how a table quotes its cells: not at all, as in the PMB's
// files, as CSV does, or as R does. It takes the reading in which most rows hold a meaning.
// On a tie, a table with a header is quoted, and text<TAB>meaning is not.
func (f file) withQuoting(d dialect) dialect {
	opensCell := f.Text.Has(func(block string) bool {
		return strings.Contains(block, `"`) && (block[0] == '"' || strings.Contains(block, "\n\"") || strings.Contains(block, string(d.Separator)+`"`))
	})
	escapes := opensCell && f.Text.Has(func(block string) bool { return strings.Contains(block, `\"`) })
	if !opensCell || d.Quote != "" && !escapes {
		return d
	}
	readings := []dialect{{Separator: d.Separator, Quote: `""`, BareQuotes: d.BareQuotes}}
	if escapes {
		readings = append(readings, dialect{Separator: d.Separator, Quote: `\"`, BareQuotes: d.BareQuotes})
	}
	header, _ := f.headerIn(firstRows(f.rows(readings[0])))
	if d.Quote == "" && header < 0 {
		readings = slices.Insert(readings, 0, d)
	} else if d.Quote == "" {
		readings = append(readings, d)
	}
	best, bestScore := d, math.MinInt
	for _, reading := range readings {
		score := 0
		for r, err := range f.rows(reading) {
			switch {
			case err != nil:
				score = math.MinInt
			case r.has(look.ResemblesMeaning), f.AnyMeaning && !r.isBlank() && !isQuoted(r.cell(filled(r.Cells)-1)):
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
		if err != nil || len(sample) == infile.SampleSize {
			break
		}
		if !r.isBlank() {
			sample = append(sample, r)
		}
	}
	return sample
}

// rows yields the file's rows, blank ones too, and stops after an error.
func (f file) rows(d dialect) iter.Seq2[row, error] {
	return func(yield func(row, error) bool) {
		for r, err := range separated.Dialect(d).Rows(f.Text) {
			if !yield(row(r), err) {
				return
			}
		}
	}
}
