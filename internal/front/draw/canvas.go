package draw

import (
	"strings"

	"github.com/rivo/uniseg"
)

// A canvas is lines of terminal columns, and grows as it is drawn on. The
// columns after the first of a wide character are empty strings.
type canvas [][]string

func (c *canvas) at(line, column int) *string {
	for len(*c) <= line {
		*c = append(*c, nil)
	}
	for len((*c)[line]) <= column {
		(*c)[line] = append((*c)[line], " ")
	}
	return &(*c)[line][column]
}

func (c *canvas) put(line, column int, text string) {
	pending := "" // characters of no width join the next
	for characters := uniseg.NewGraphemes(text); characters.Next(); {
		pending += characters.Str()
		for range characters.Width() {
			*c.at(line, column) = pending
			pending = ""
			column++
		}
	}
}

// cross draws a piece of an upright line, but not over a label.
func (c *canvas) cross(line, column int) {
	switch cell := c.at(line, column); *cell {
	case " ":
		*cell = "│"
	case "─":
		*cell = "┼"
	}
}

func (c *canvas) isBlank(line, from, to int) bool {
	for column := max(from, 0); column < to; column++ {
		if *c.at(line, column) != " " {
			return false
		}
	}
	return true
}

func (c *canvas) String() string {
	lines := make([]string, len(*c))
	for i, cells := range *c {
		lines[i] = strings.Join(cells, "")
	}
	return joinLines(lines)
}
