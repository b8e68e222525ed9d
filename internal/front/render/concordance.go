package render

import (
	"slices"
	"strings"
)

// A Located table has cells that stand for documents or for parts of them.
type Located interface {
	Table
	// Locate returns where a cell is, if it is anywhere.
	Locate(row, column int) (Location, bool)
}

// A Location is a run of characters in a document's text. Start and End count
// code points, and are equal for a whole document or a node that has no words.
type Location struct {
	Document, Text string
	Start, End     int
}

// writeConcordance writes each row's sentence, lined up on the words of the
// row's first node. Those of its other nodes in that sentence are put in brackets.
func (w *Writer) writeConcordance(heading string, t Table) {
	g := w.gridOf(t)
	columns := []column{newColumn("document", nil), {right: true}, newColumn("match", nil), {}}
	columns[0].style = Faint
	columns[2].style = Match
	absorbed := make([]int, len(g.columns))
	if located, ok := t.(Located); ok {
		for row := range g.shown {
			for i, part := range hitOf(located, row, absorbed) {
				columns[i].add(part)
			}
		}
	}
	if slices.Max(absorbed) == 0 {
		g.note = "no concordance, since no column has nodes or documents"
		w.writeGrid(heading, g)
		return
	}
	aligned := slices.Max(columns[2].cells) != ""
	if !aligned {
		columns = []column{columns[0], newColumn("sentence", columns[3].cells)}
	}
	for i, c := range g.columns {
		if absorbed[i] < g.shown {
			columns = append(columns, c)
		}
	}
	g.columns = columns
	if aligned && w.screen.IsTerminal() {
		clipContext(&columns[1], &columns[3], g.width()-w.screen.Width, max(w.screen.Width/5, narrowest))
	}
	w.writeGrid(heading, g)
}

// hitOf returns a row's document, and its sentence cut in three around the words of its first node.
// It counts in absorbed the cells that need no column beside it.
func hitOf(t Located, row int, absorbed []int) [4]string {
	var sentence Location
	var marks []Location
	for column := range absorbed {
		at, ok := t.Locate(row, column)
		if !ok {
			continue
		}
		if sentence.Document == "" {
			sentence = at
		}
		if at.Document == sentence.Document && at.Text == sentence.Text {
			absorbed[column]++
			if at.Start < at.End {
				marks = append(marks, at)
			}
		}
	}
	if len(marks) == 0 {
		return [4]string{sentence.Document, "", "", sentence.Text}
	}
	characters := strings.Split(sentence.Text, "")
	key := marks[0]
	for _, mark := range marks[1:] {
		if mark != key {
			characters[mark.Start] = "[" + characters[mark.Start]
			characters[mark.End-1] += "]"
		}
	}
	part := func(characters []string) string { return strings.TrimSpace(strings.Join(characters, "")) }
	return [4]string{sentence.Document, part(characters[:key.Start]), part(characters[key.Start:key.End]), part(characters[key.End:])}
}

// clipContext takes up to excess columns from the far ends of the words around the
// matches, but leaves each side the least width.
func clipContext(before, after *column, excess, least int) {
	for ; excess > 0 && max(before.width, after.width) > least; excess-- {
		if before.width > after.width {
			before.width--
		} else {
			after.width--
		}
	}
	for row := range before.cells {
		before.cells[row] = clipStart(before.cells[row], before.width)
		after.cells[row] = clipEnd(after.cells[row], after.width)
	}
}
