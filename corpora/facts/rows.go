package facts

import (
	"slices"

	"github.com/graft/graft/lang/graph"
)

// addRows adds what the rows of a treebank say beside the basic tree and its features.
func (f *collector) addRows(doc, firstNode Word, g *graph.Graph) {
	// An end of an enhanced edge is a word's node, the root's 0, or else the ID as written.
	end := func(id string) Word {
		place := graph.Place(id)
		switch {
		case 0 <= place && place < len(g.Concepts):
			return firstNode + Word(place)
		case id == "0":
			return integer(0)
		}
		return f.symbol(id)
	}
	for i := range g.Rows {
		row := &g.Rows[i]
		self := end(row.ID)
		switch {
		case row.IsMultiword():
			from, to := row.Range()
			f.add(MultiwordRelation, doc, integer(from), integer(min(to, len(g.Concepts))), f.symbol(row.Form), f.symbol(row.Misc))
			continue
		case row.IsEmptyNode():
			f.addEmptyNode(doc, self, row)
		default:
			f.addWord(self, row)
			if self > firstNode {
				f.add(NextWordRelation, self-1, self)
			}
		}
		pairs := make([][2]Word, 0, 8)
		for head, label := range graph.Pairs(row.Deps, ":") {
			pairs = append(pairs, [2]Word{end(head), f.symbol(label)})
		}
		for _, pair := range distinct(pairs) {
			f.add(EnhancedRelation, doc, pair[0], pair[1], self)
		}
	}
}

func (f *collector) addWord(node Word, row *graph.Row) {
	f.add(FormRelation, node, f.symbol(row.Form))
	f.add(XPOSRelation, node, f.symbol(row.XPOS))
	for key, value := range graph.Pairs(row.Misc, "=") {
		f.addLater(MiscRelation, node, f.symbol(key), f.symbol(value))
	}
}

func (f *collector) addEmptyNode(doc, id Word, row *graph.Row) {
	var pairs [][2]Word
	for _, column := range [][2]string{{"form", row.Form}, {"lemma", row.Lemma}, {"upos", row.UPOS}, {"xpos", row.XPOS}} {
		pairs = append(pairs, [2]Word{f.symbol(column[0]), f.symbol(column[1])})
	}
	for key, value := range graph.Pairs(row.Feats, "=") {
		pairs = append(pairs, [2]Word{f.symbol(key), f.bareConstant(new(graph.Concept), &graph.Edge{Text: value})})
	}
	for key, value := range graph.Pairs(row.Misc, "=") {
		pairs = append(pairs, [2]Word{f.symbol(key), f.symbol(value)})
	}
	for _, pair := range distinct(pairs) {
		f.add(EmptyNodeRelation, doc, id, pair[0], pair[1])
	}
}

func distinct(pairs [][2]Word) [][2]Word {
	slices.SortFunc(pairs, func(a, b [2]Word) int { return slices.Compare(a[:], b[:]) })
	return slices.Compact(pairs)
}
