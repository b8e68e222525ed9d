package conllu

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/lang/graph"
)

// Append appends the rows of g. They are as they were read, except where its concepts and edges have been edited.
// Whatever names a word by its ID then follows it, and the enhanced graph follows the basic tree.
func Append(buf []byte, g *graph.Graph) []byte {
	if !g.HasWords() {
		return buf
	}
	const usualRow = 80 // bytes
	start := len(buf)
	buf = slices.Grow(buf, usualRow*len(g.Rows))
	for _, row := range currentRows(g) {
		if len(buf) > start {
			buf = append(buf, '\n')
		}
		for _, column := range columnsOf(&row) {
			buf = append(append(buf, *column...), '\t')
		}
		buf = buf[:len(buf)-1]
	}
	return buf
}

// currentRows returns the rows of g's words among its other rows, numbered anew.
func currentRows(g *graph.Graph) []graph.Row {
	rows := make([]graph.Row, 0, len(g.Rows))
	places := make([]int, 0, len(g.Concepts)) // of the words among the rows
	ids := renumbering{}
	empty := 0
	addWord := func() {
		row := wordRow(&g.Concepts[len(places)])
		places = append(places, len(rows))
		row.ID = strconv.Itoa(len(places))
		rows = append(rows, row)
		empty = 0
	}
	for _, row := range g.Rows {
		next := len(places)
		switch {
		case row.IsMultiword():
			rows = append(rows, row)
		case row.IsEmptyNode():
			empty++
			ids.note(row.ID, emptyID(next, empty))
			row.ID = emptyID(next, empty)
			rows = append(rows, row)
		case next < len(g.Concepts) && g.Concepts[next].Row != nil && g.Concepts[next].Row.ID == row.ID:
			addWord()
			ids.note(row.ID, rows[len(rows)-1].ID)
		default:
			ids.note(row.ID, "")
			if row.HasSpaceAfter() {
				addSpace(rows, graph.Place(row.ID)-1)
			}
		}
	}
	for len(places) < len(g.Concepts) {
		addWord()
	}
	if len(ids) > 0 {
		for i := range rows {
			ids.apply(&rows[i])
		}
	}
	attach(g, func(word int) *graph.Row { return &rows[places[word]] })
	return slices.DeleteFunc(rows, func(r graph.Row) bool { return r.ID == "" })
}

// addSpace gives the last token of some rows the space of a word that is gone, so that "tea, and" does not become "teaand".
// That token is their last word, or else a multiword token whose range as it was read ends at the given place.
func addSpace(rows []graph.Row, place int) {
	isLastWord := true
	for i := range slices.Backward(rows) {
		row := &rows[i]
		_, last := row.Range()
		if row.IsWord() && isLastWord || row.IsMultiword() && last == place {
			row.Misc = graph.Column(slices.DeleteFunc(strings.Split(row.Misc, "|"), func(item string) bool { return item == graph.NoSpaceAfter }))
		}
		isLastWord = isLastWord && !row.IsWord()
	}
}

// wordRow returns a concept's row with its present lemma, part of speech and features. A new word is spelled as its lemma.
func wordRow(c *graph.Concept) graph.Row {
	row := c.RowOrBlank()
	row.Form = cmp.Or(row.Form, c.Lemma)
	row.Lemma = c.Lemma
	row.UPOS = cmp.Or(c.Pos, graph.Unspecified)
	old, current := make([][2]string, 0, 8), make([][2]string, 0, 8)
	for name, value := range graph.Pairs(row.Feats, "=") {
		old = append(old, [2]string{name, value})
	}
	for _, e := range c.Edges {
		if e.Kind != graph.ToConcept {
			current = append(current, [2]string{e.Label, e.Text})
		}
	}
	if !slices.Equal(old, current) {
		var features []string
		for _, feature := range current {
			features = append(features, feature[0]+"="+feature[1])
		}
		slices.SortFunc(features, func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
		row.Feats = graph.Column(features)
	}
	return row
}

// attach gives each word the head and relation that it has in g.
func attach(g *graph.Graph, rowOf func(word int) *graph.Row) {
	enhanced := slices.ContainsFunc(g.Rows, func(r graph.Row) bool { return r.Deps != graph.Unspecified })
	attached := make([]bool, len(g.Concepts))
	for head, c := range g.Concepts {
		for _, e := range c.Edges {
			if e.Kind == graph.ToConcept && !g.Dangles(e) {
				attached[e.Target] = true
				reattach(rowOf(e.Target), rowOf(head).ID, e.Label, enhanced)
			}
		}
	}
	for word := range g.Concepts {
		row := rowOf(word)
		_, hadHead := headOf(g, row)
		switch {
		case attached[word]:
		case g.HasRoot() && word == g.Root && row.Head != rootHead:
			reattach(row, rootHead, "root", enhanced)
		case hadHead || row.Head == "":
			row.Head = graph.Unspecified
		}
	}
}
