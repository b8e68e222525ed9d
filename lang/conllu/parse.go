// Package conllu reads and prints the sentences of CoNLL-U, the format of Universal Dependencies.
//
// A meaning is the rows of one sentence, with their tabs and line breaks but without the comments
// above them. Its concepts are the words. Their edges are the features, as constants, and the basic tree.
// The other columns and rows stay in [graph.Graph.Rows], so they never mix with that tree.
package conllu

import (
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/lang/fault"
	"github.com/graft/graft/lang/graph"
)

// Columns has the names of the columns, in order.
var Columns = [...]string{"ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"}

// rootHead is the HEAD of a root.
const rootHead = "0"

func columnsOf(r *graph.Row) [len(Columns)]*string {
	return [...]*string{&r.ID, &r.Form, &r.Lemma, &r.UPOS, &r.XPOS, &r.Feats, &r.Head, &r.Deprel, &r.Deps, &r.Misc}
}

// Opens reports whether text starts, after any comments, with an ID and most of a row's columns.
func Opens(text string) bool {
	for strings.HasPrefix(text, "#") {
		_, text, _ = strings.Cut(text, "\n")
	}
	rest := strings.TrimLeft(text, "0123456789-.")
	if len(rest) == len(text) || !strings.HasPrefix(rest, "\t") {
		return false
	}
	rest, _, _ = strings.Cut(rest, "\n")
	return strings.Count(rest, "\t") > len(Columns)/2
}

// CountTokens returns the number of rows.
func CountTokens(meaning string) int {
	return strings.Count(meaning, "\n") + min(len(meaning), 1)
}

// Parse reads the rows of a sentence. The graph is never nil. With an error, whose reason is [fault.Empty] or
// [fault.Syntax], it holds the rows before the fault. A sentence that parses may still be no tree: see [Check].
func Parse(text string) (*graph.Graph, error) {
	g := &graph.Graph{Ordered: true, Rows: make([]graph.Row, 0, CountTokens(text))}
	words, err := readRows(g, strings.TrimSpace(text))
	g.Concepts = make([]graph.Concept, 0, words)
	for i := range g.Rows {
		row := &g.Rows[i]
		if row.IsWord() {
			g.Concepts = append(g.Concepts, graph.Concept{Lemma: row.Lemma, Pos: row.UPOS, Row: row})
		}
	}
	addEdges(g)
	return g, err
}

// readRows fills in g.Rows, and counts the words among them.
func readRows(g *graph.Graph, text string) (words int, err error) {
	if text == "" {
		return 0, fault.Errorf(fault.Empty, "the sentence has no words")
	}
	var next numbering
	for line := range strings.SplitSeq(text, "\n") {
		row, problem := cutRow(line)
		if problem == nil {
			problem = next.take(&row)
		}
		if problem != nil {
			return next.words, problem.OnLine(len(g.Rows))
		}
		g.Rows = append(g.Rows, row)
	}
	if next.covered > next.words || next.words == 0 {
		return next.words, fault.Errorf(fault.Syntax, "the sentence ends before word %d", next.words+1).OnLine(len(g.Rows) - 1)
	}
	return next.words, nil
}

func cutRow(line string) (row graph.Row, problem *fault.Error) {
	n := strings.Count(line, "\t") + 1
	switch {
	case strings.HasPrefix(line, "#"):
		return row, fault.Errorf(fault.Syntax, "a comment stands among the words; a blank line must end a sentence")
	case n != len(Columns):
		return row, fault.Errorf(fault.Syntax, "a row has %d columns with tabs between, and this has %d", len(Columns), n)
	}
	for i, column := range columnsOf(&row) {
		*column, line, _ = strings.Cut(line, "\t")
		if *column == "" {
			return row, fault.Errorf(fault.Syntax, "%s is empty; write _ for no value", Columns[i])
		}
	}
	return row, nil
}

// A numbering knows which IDs may come next.
type numbering struct {
	words   int // so far
	empty   int // the empty nodes since the last word
	covered int // the last word of the last multiword token
}

func (n *numbering) take(row *graph.Row) *fault.Error {
	switch {
	case row.IsMultiword():
		first, last := row.Range()
		if first != n.words || first < n.covered || last <= first {
			return fault.Errorf(fault.Syntax, "the token %s must start at word %d, have several words, and share none with another", row.ID, n.words+1)
		}
		n.covered = last + 1
	case row.IsEmptyNode():
		n.empty++
		if row.ID != emptyID(n.words, n.empty) {
			return fault.Errorf(fault.Syntax, "the ID is %.20q where %s is due", row.ID, emptyID(n.words, n.empty))
		}
	case graph.Place(row.ID) != n.words:
		return fault.Errorf(fault.Syntax, "the ID is %.20q where %d is due", row.ID, n.words+1)
	default:
		n.words++
		n.empty = 0
	}
	return nil
}

func emptyID(words, nth int) string { return strconv.Itoa(words) + "." + strconv.Itoa(nth) }

// addEdges gives each word its features and then its dependents, and finds the root.
func addEdges(g *graph.Graph) {
	// The edges are counted first, so that one allocation holds them all.
	counts := make([]int, len(g.Concepts))
	total := 0
	for i := range g.Concepts {
		row := g.Concepts[i].Row
		features := strings.Count(row.Feats, "=")
		counts[i] += features
		total += features + 1
		if head, ok := headOf(g, row); ok {
			counts[head]++
		}
	}
	room := make([]graph.Edge, total)
	for i := range g.Concepts {
		c := &g.Concepts[i]
		c.Edges, room = slices.Clip(room[:counts[i]])[:0], room[counts[i]:]
		for name, value := range graph.Pairs(c.Row.Feats, "=") {
			c.Edges = append(c.Edges, graph.Edge{Label: name, Kind: graph.ToConstant, Text: value})
		}
	}
	for i := range g.Concepts {
		row := g.Concepts[i].Row
		if head, ok := headOf(g, row); ok {
			g.Concepts[head].Edges = append(g.Concepts[head].Edges, graph.Edge{Label: row.Deprel, Target: i})
		} else if row.Head == rootHead && !g.Rooted {
			g.Rooted = true
			g.Root = i
		}
	}
}

func headOf(g *graph.Graph, row *graph.Row) (head int, ok bool) {
	head = graph.Place(row.Head)
	return head, 0 <= head && head < len(g.Concepts)
}
