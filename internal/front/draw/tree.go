package draw

import (
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/front/render"
)

// A wordRow is the utterance set out in columns, with room over each leaf for its label.
type wordRow struct {
	words []string
	// starts has each word's first column, and then the one where another would start.
	starts []int
}

func (p Picture) wordRow(branches []branch, gap int) wordRow {
	row := wordRow{starts: []int{0}}
	for i, token := range p.Tokens {
		row.words = append(row.words, render.Harmless(token.Word))
		end := row.starts[i] + max(render.Width(row.words[i]), 1)
		for _, b := range branches {
			if b.leaf.To == i {
				end = max(end, row.starts[b.leaf.From]+render.Width(b.label))
			}
		}
		row.starts = append(row.starts, end+gap)
	}
	return row
}

// treeOverWords draws each branch as a rule over the words from it down, with
// its label over its own words. A tree that has no such words, or is too wide, is outlined.
func (p Picture) treeOverWords(columns int) string {
	branches := p.branches()
	row := p.wordRow(branches, 1)
	if len(branches) == 0 || branches[0].hull == corpora.Unaligned || columns > 0 && row.starts[len(row.words)] > columns {
		return branches.outline()
	}
	var c canvas
	lines, labels := make([]int, len(branches)), make([]int, len(branches))
	for i, b := range branches {
		var from, to int
		switch {
		case b.parent < 0:
			to = row.starts[len(row.words)] - 1
		case b.hull == corpora.Unaligned:
			from = labels[b.parent] + 1
			lines[i] = lines[b.parent] + 1
		default:
			from = row.starts[b.hull.From]
			to = row.starts[b.hull.To+1] - 1
			lines[i] = lines[b.parent] + 1
		}
		labels[i] = from
		if b.isOverWords() {
			labels[i] = row.starts[b.leaf.From]
		}
		to = max(to, labels[i]+render.Width(b.label))
		for !c.isBlank(lines[i], from-1, to+1) {
			lines[i]++
		}
		c.put(lines[i], from, strings.Repeat("─", to-from))
		if labels[i] > from {
			c.put(lines[i], labels[i]-1, " ")
		}
		c.put(lines[i], labels[i], strings.ReplaceAll(b.label, " ", solidSpace)+" ")
	}
	bottom := len(c)
	for i, b := range branches {
		for line := lines[i] + 1; line <= bottom && b.isOverWords(); line++ {
			c.cross(line, labels[i])
		}
	}
	for i, word := range row.words {
		c.put(bottom+1, row.starts[i], word)
	}
	return strings.ReplaceAll(c.String(), solidSpace, " ")
}

// solidSpace stands for a space inside a label, so that no line is drawn through it.
const solidSpace = "\u00a0"
