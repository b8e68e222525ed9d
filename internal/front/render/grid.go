package render

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

const (
	gutter = 2
	// narrowest is the width below which a column is not wrapped.
	narrowest = 12
	// tallest is the most lines of a cell on screen, unless its row is the only one.
	tallest = 6
)

// A grid is the part of a table that is shown, as harmless text.
type grid struct {
	columns      []column
	shown, total int
	// note, if any, goes beneath its rows.
	note string
}

type column struct {
	name  string
	cells []string
	width int
	right bool
	style Style
}

func newColumn(name string, cells []string) column {
	c := column{name: Harmless(name), width: Width(Harmless(name))}
	for _, cell := range cells {
		c.add(cell)
	}
	return c
}

func (c *column) add(text string) {
	text = Harmless(text)
	c.cells = append(c.cells, text)
	c.width = max(c.width, Width(text))
}

func (w *Writer) gridOf(t Table) grid {
	g := grid{shown: t.Len(), total: t.Len()}
	if w.screen.Rows > 0 {
		g.shown = min(g.shown, w.screen.Rows)
	}
	var text []byte
	for i, name := range t.Columns() {
		c := newColumn(name, nil)
		for row := range g.shown {
			text, _ = t.AppendCell(text[:0], row, i)
			c.add(string(text))
		}
		c.right = isNumeric(t, i, g.shown)
		g.columns = append(g.columns, c)
	}
	return g
}

// width returns the length of the grid's lines.
func (g grid) width() int {
	total := -gutter
	for _, c := range g.columns {
		total += gutter + c.width
	}
	return total
}

// fit narrows the widest columns of text until the grid fits, and reports whether it does.
func (g grid) fit(screenWidth int) bool {
	for i := range g.columns {
		g.columns[i].width = min(g.columns[i].width, screenWidth)
	}
	for excess := g.width() - screenWidth; excess > 0; excess-- {
		widest := &column{width: narrowest}
		for i, c := range g.columns {
			if !c.right && c.width > widest.width {
				widest = &g.columns[i]
			}
		}
		if widest.cells == nil {
			return false
		}
		widest.width--
	}
	return true
}

func (w *Writer) writeGrid(heading string, g grid) {
	for line := range strings.Lines(heading) {
		fmt.Fprintln(w.out, w.screen.Paint(Bold, Harmless(strings.TrimSuffix(line, "\n"))))
	}
	height := tallest
	if g.total == 1 || w.screen.Rows == 0 {
		height = math.MaxInt
	}
	if w.screen.IsTerminal() && (w.screen.Width < narrowest || !g.fit(w.screen.Width)) {
		w.writeRecords(g, height)
	} else {
		w.writeRow(g, height, func(c column) (string, Style) { return c.name, Bold })
		w.writeRow(g, height, func(c column) (string, Style) { return strings.Repeat("─", c.width), Faint })
		for row := range g.shown {
			w.writeRow(g, height, func(c column) (string, Style) { return c.cells[row], c.style })
		}
	}
	if g.shown < g.total {
		note := fmt.Sprintf("… the first %d of %s", g.shown, Count(g.total, "row"))
		fmt.Fprintln(w.out, w.screen.Paint(Faint, note))
	}
	if g.note != "" && g.shown > 0 {
		fmt.Fprintln(w.out, w.screen.Paint(Faint, "("+g.note+")"))
	}
}

// writeRow writes a cell of each column, on as many lines as the longest needs.
func (w *Writer) writeRow(g grid, height int, cell func(column) (string, Style)) {
	parts := make([][]string, len(g.columns))
	styles := make([]Style, len(g.columns))
	lines := 1
	for i, c := range g.columns {
		var text string
		text, styles[i] = cell(c)
		if Width(text) <= c.width {
			parts[i] = []string{text}
		} else {
			parts[i] = wrap(text, c.width, height)
		}
		lines = max(lines, len(parts[i]))
	}
	for line := range lines {
		owed := 0 // spaces are written only when text follows them
		for i, c := range g.columns {
			if i > 0 {
				owed += gutter
			}
			if line >= len(parts[i]) || parts[i][line] == "" {
				owed += c.width
				continue
			}
			text := parts[i][line]
			padding := c.width - Width(text)
			if c.right {
				owed += padding
				padding = 0
			}
			w.put(spaces(owed))
			w.put(w.screen.Paint(styles[i], text))
			owed = padding
		}
		w.put("\n")
	}
}

// writeRecords writes a line for each cell, when the columns cannot stand side by side.
func (w *Writer) writeRecords(g grid, height int) {
	longest := slices.MaxFunc(g.columns, func(a, b column) int { return Width(a.name) - Width(b.name) })
	names := column{width: min(Width(longest.name), max(w.screen.Width/2, narrowest)), style: Bold}
	values := column{width: max(w.screen.Width-names.width-gutter, narrowest)}
	for row := range g.shown {
		if row > 0 {
			w.put("\n")
		}
		for _, c := range g.columns {
			names.name = c.name
			values.name = c.cells[row]
			values.style = c.style
			w.writeRow(grid{columns: []column{names, values}}, height, func(c column) (string, Style) { return c.name, c.style })
		}
	}
}
