package corpora

import (
	"slices"
	"sort"

	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/graph"
)

// A Leaf is a run of tokens that expresses the concept with this number.
type Leaf struct {
	Concept int
	Extent
}

// setLeaves aligns a graph as its file says. The leaves may be in any order, and those of one concept are joined where they touch.
func (d *Document) setLeaves(leaves []Leaf) {
	slices.SortFunc(leaves, func(a, b Leaf) int { return slices.Compare([]int{a.Concept, a.From}, []int{b.Concept, b.From}) })
	for _, leaf := range leaves {
		last := len(d.AllLeaves) - 1
		if last >= 0 && d.AllLeaves[last].Concept == leaf.Concept && leaf.From <= d.AllLeaves[last].To+1 {
			d.AllLeaves[last].To = max(d.AllLeaves[last].To, leaf.To)
		} else {
			d.AllLeaves = append(d.AllLeaves, leaf)
		}
	}
	d.Leaves = slices.Repeat([]Extent{Unaligned}, len(d.Graph.Concepts))
	for _, leaf := range slices.Backward(d.AllLeaves) {
		d.Leaves[leaf.Concept] = leaf.Extent
	}
	d.Extents = d.Leaves
}

// alignAnchors gives each concept the tokens that its anchors cover. It first cuts
// the tokens wherever an anchor starts or ends, so that don't may become do and n't.
func (d *Document) alignAnchors(source *graph.Source) {
	text := []rune(d.Text)
	cuts := make([]bool, len(text)+1)
	for _, anchors := range source.Anchors {
		for _, a := range anchors {
			cuts[a.Start], cuts[a.End] = true, true
		}
	}
	var tokens []lang.Token
	for _, t := range d.Tokens {
		for end := t.Start + 1; end <= t.End; end++ {
			if cuts[end] || end == t.End {
				tokens = append(tokens, lang.Token{Word: string(text[t.Start:end]), Start: t.Start, End: end})
				t.Start = end
			}
		}
	}
	d.Tokens = tokens
	var leaves []Leaf
	for n, c := range d.Graph.Concepts {
		for _, a := range source.Anchors[c.Variable] {
			from := sort.Search(len(tokens), func(i int) bool { return tokens[i].Start >= a.Start })
			end := sort.Search(len(tokens), func(i int) bool { return tokens[i].End > a.End })
			if from < end {
				leaves = append(leaves, Leaf{n, Extent{from, end - 1}})
			}
		}
	}
	d.setLeaves(leaves)
}
