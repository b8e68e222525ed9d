package conllu

import (
	"slices"

	"github.com/graft/graft/lang/fault"
	"github.com/graft/graft/lang/graph"
)

// Check returns an error unless the words of a parsed sentence form one tree, and DEPS names only its nodes.
// A sentence in which no word has a HEAD has merely not been parsed yet, and passes.
func Check(g *graph.Graph) error {
	parsed := slices.ContainsFunc(g.Rows, func(r graph.Row) bool { return r.Head != graph.Unspecified })
	empty := map[string]bool{}
	for i := range g.Rows {
		if g.Rows[i].IsEmptyNode() {
			empty[g.Rows[i].ID] = true
		}
	}
	for line := range g.Rows {
		row := &g.Rows[line]
		if parsed && row.IsWord() {
			if problem := checkHead(g, row); problem != nil {
				return problem.OnLine(line)
			}
		}
		for head := range graph.Pairs(row.Deps, ":") {
			place := graph.Place(head)
			if head != rootHead && (place < 0 || place >= len(g.Concepts)) && !empty[head] {
				return fault.Errorf(fault.Dangling, "DEPS of %s names %.20q, which the sentence lacks", row.ID, head).OnLine(line)
			}
		}
	}
	return checkCycles(g)
}

func checkHead(g *graph.Graph, row *graph.Row) *fault.Error {
	_, attached := headOf(g, row)
	switch {
	case attached:
	case row.Head == graph.Unspecified:
		return fault.Errorf(fault.Isolated, "word %s has no HEAD", row.ID)
	case row.Head != rootHead:
		return fault.Errorf(fault.Dangling, "HEAD of word %s is %.20q, which is no word of the sentence", row.ID, row.Head)
	case row != g.Concepts[g.Root].Row:
		return fault.Errorf(fault.Isolated, "words %d and %s are both roots", g.Root+1, row.ID)
	}
	return nil
}

// checkCycles climbs from each word in turn, until it meets a word that some climb has passed.
func checkCycles(g *graph.Graph) error {
	passedBy := make([]int, len(g.Concepts))
	for start := range g.Concepts {
		word, ok := start, true
		for ok && passedBy[word] == 0 {
			passedBy[word] = start + 1
			word, ok = headOf(g, g.Concepts[word].Row)
		}
		if ok && passedBy[word] == start+1 {
			row := g.Concepts[word].Row
			return fault.Errorf(fault.Cycle, "the heads of word %s lead back to it", row.ID).OnLine(slices.Index(g.Rows, *row))
		}
	}
	return nil
}
