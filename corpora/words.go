package corpora

import (
	"slices"
	"strings"

	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/tree"
)

// placeWords aligns a tree whose atoms are words of its utterance. The tree may leave words out, as decoupled
// TOP does, and may have its slots in another order, as a translated corpus does. It returns nil for any other tree.
//
// Each word is a leaf, and may be several tokens, as o'clock is in "o ' clock". A subtree's extent runs from
// its first word to its last, unless another subtree has a word in between. The root's is the utterance.
func placeWords(root *tree.Term, tokens []lang.Token) (extents, leaves []Extent) {
	if root.Kind != tree.Compound || len(tokens) == 0 {
		return nil, nil
	}
	p := placing{nodes: flatten(nil, root, -1), tokens: tokens}
	runs := p.runs()
	if len(runs) == 0 {
		return nil, nil
	}
	if !p.placeAll(runs, true) {
		// The longest runs go first, so that "Kiel" does not take a token of "Kiel Hbf".
		slices.SortStableFunc(runs, func(a, b run) int { return b.length() - a.length() })
		if !p.placeAll(runs, false) {
			return nil, nil
		}
	}
	return p.extents(), p.leaves
}

// maxWasted bounds the search in a vast utterance that repeats itself.
const maxWasted = 1_000_000

// A run is a range of nodes that are adjacent words under one parent.
type run struct{ first, end int }

func (r run) length() int { return r.end - r.first }

type placing struct {
	nodes  []programNode
	tokens []lang.Token
	leaves []Extent // by node
	taken  []bool   // by token
	wasted int      // the tokens that were looked at in attempts that failed
}

func (p *placing) runs() (runs []run) {
	for i, node := range p.nodes {
		last := len(runs) - 1
		switch {
		case node.Kind == tree.Compound:
		case last >= 0 && runs[last].end == i && p.nodes[i-1].parent == node.parent:
			runs[last].end++
		default:
			runs = append(runs, run{i, i + 1})
		}
	}
	return runs
}

// placeAll puts each run at the first free place where the utterance has its words
// together. If the runs are in order, that place is after the one before.
func (p *placing) placeAll(runs []run, inOrder bool) bool {
	p.leaves = slices.Repeat([]Extent{Unaligned}, len(p.nodes))
	p.taken = make([]bool, len(p.tokens))
	start := 0
	for _, r := range runs {
		for ; !p.placeRun(r, start); start++ {
			if start >= len(p.tokens) || p.wasted > maxWasted {
				return false
			}
		}
		end := p.leaves[r.end-1].To + 1
		for i := start; i < end; i++ {
			p.taken[i] = true
		}
		start = 0
		if inOrder {
			start = end
		}
	}
	return true
}

// placeRun gives a run the tokens from start on, if they are free and spell its words.
func (p *placing) placeRun(r run, start int) bool {
	next := start
	for i := r.first; i < r.end; i++ {
		from := next
		for word := p.nodes[i].Name; word != "" || next == from; next++ {
			if next >= len(p.tokens) || p.taken[next] || !strings.HasPrefix(word, p.tokens[next].Word) {
				p.wasted += 1 + next - start
				return false
			}
			word = word[len(p.tokens[next].Word):]
		}
		p.leaves[i] = Extent{from, next - 1}
	}
	return true
}

func (p *placing) extents() []Extent {
	takenBefore := make([]int, len(p.tokens)+1)
	for i, taken := range p.taken {
		takenBefore[i+1] = takenBefore[i]
		if taken {
			takenBefore[i+1]++
		}
	}
	extents := slices.Clone(p.leaves)
	owned := make([]int, len(p.nodes)) // the number of tokens in each subtree's leaves
	for i := len(p.nodes) - 1; i > 0; i-- {
		e, parent := extents[i], p.nodes[i].parent
		if e == Unaligned {
			continue
		}
		if p.leaves[i] != Unaligned {
			owned[i] = e.To - e.From + 1
		}
		if takenBefore[e.To+1]-takenBefore[e.From] > owned[i] {
			extents[i] = Unaligned
		}
		outer := extents[parent]
		if outer != Unaligned {
			e = Extent{min(e.From, outer.From), max(e.To, outer.To)}
		}
		extents[parent] = e
		owned[parent] += owned[i]
	}
	extents[0] = Extent{0, len(p.tokens) - 1}
	return extents
}
