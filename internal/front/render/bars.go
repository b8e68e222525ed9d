package render

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

const longestBar = 40

// writeBars writes a table with a bar for the size of its last column of numbers.
func (w *Writer) writeBars(heading string, t Table) {
	g := w.gridOf(t)
	last := len(g.columns) - 1
	for last >= 0 && !g.columns[last].right {
		last--
	}
	room := longestBar
	if w.screen.IsTerminal() {
		room = min(room, max(w.screen.Width-g.width()-gutter, narrowest))
	}
	if last >= 0 {
		g.columns = slices.Insert(g.columns, last+1, barsOf(g.columns[last].cells, room))
	} else {
		g.note = "no bars, since no column has numbers"
	}
	w.writeGrid(heading, g)
}

func barsOf(numerals []string, room int) column {
	sizes := make([]float64, len(numerals))
	for i, numeral := range numerals {
		size, _ := strconv.ParseFloat(numeral, 64) // an empty cell has no bar
		sizes[i] = math.Abs(size)
	}
	largest := slices.Max(sizes)
	bars := make([]string, len(sizes))
	for i, size := range sizes {
		if size > 0 {
			eighths := max(1, int(math.Round(size/largest*float64(8*room))))
			bars[i] = strings.Repeat("█", eighths/8) + [8]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
		}
	}
	c := newColumn("", bars)
	c.style = Match
	return c
}
