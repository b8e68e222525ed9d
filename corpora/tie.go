package corpora

import (
	"math"
	"slices"
	"strings"

	"github.com/graft/graft/lang/tree"
)

// A span tree names categories, not nodes, and a program may use a category
// twice. Tying gives each leaf a node of its category such that the leaves
// under every span form a connected piece of the program. Nodes that no leaf
// takes (answer, all, a predicate with no words) conduct: a piece may pass
// through them, though not two pieces that lie side by side. The search is depth-first over the leaves from left to right,
// and judges a span as soon as its last leaf is placed. Where no assignment
// connects every span, the one that breaks fewest is taken.

// tieEffort bounds the steps of the search, after which the best assignment
// so far stands. Real records take a few hundred.
const tieEffort = 2_000_000

// A programNode is a subterm. Nodes are numbered in preorder, so a subtree is a range.
type programNode struct {
	*tree.Term
	parent, end int
}

func flatten(nodes []programNode, t *tree.Term, parent int) []programNode {
	self := len(nodes)
	nodes = append(nodes, programNode{Term: t, parent: parent})
	for _, arg := range t.Args {
		nodes = flatten(nodes, arg, self)
	}
	nodes[self].end = len(nodes)
	return nodes
}

// EntityOf splits a category such as stateid#'texas'.
func EntityOf(category string) (functor, name string, ok bool) {
	functor, name, ok = strings.Cut(category, "#")
	if len(name) >= 2 && name[0] == name[len(name)-1] && (name[0] == '\'' || name[0] == '"') {
		name = name[1 : len(name)-1]
	}
	return functor, name, ok
}

func (n programNode) hasCategory(category string) bool {
	if n.Name == category {
		return true
	}
	functor, name, ok := EntityOf(category)
	return ok && n.Name == functor && len(n.Args) > 0 && n.Args[0].Kind != tree.Compound && n.Args[0].Name == name
}

// A group is a span with the range of leaves under it, first up to end.
type group struct {
	Extent
	first, end int
}

type tying struct {
	nodes      []programNode
	leaves     []Span
	candidates [][]int // the nodes that each leaf may take
	wanted     []bool  // by node: its category has leaves enough that one must take it
	groups     []group // outermost first
	nodeOf     []int   // by leaf; -1 if it has none
	leafOf     []int   // by node; likewise
	passed     []int   // by node: the least end of the groups that pass through it

	best       []int // the best nodeOf so far
	bestFaults int
	effort     int
}

// tie returns, for each node of the program, the words of its subtree and those
// of its predicate alone. The spans must pass CheckSpanTree.
func tie(program *tree.Term, spans []Span, induced bool) (extents, leaves []Extent) {
	t := newTying(program, sortedSpans(spans))
	// Looking for a faultless assignment first prunes far more.
	for _, t.bestFaults = range []int{1, math.MaxInt} {
		t.search(0, 0)
		if t.best != nil {
			break
		}
		t.effort = 0
	}
	leaves = slices.Repeat([]Extent{Unaligned}, len(t.nodes))
	if t.best == nil {
		return slices.Clone(leaves), leaves
	}
	for leaf, node := range t.best {
		if node >= 0 {
			t.leafOf[node] = leaf
			leaves[node] = Extent{t.leaves[leaf].From, t.leaves[leaf].To}
		}
	}
	return t.extents(induced), leaves
}

func newTying(program *tree.Term, spans []Span) *tying {
	t := &tying{nodes: flatten(nil, program, -1)}
	for _, span := range spans {
		if span.Type == Inner {
			continue
		}
		var candidates []int
		for i := 0; i < len(t.nodes) && t.effort < tieEffort; i, t.effort = i+1, t.effort+1 {
			if t.nodes[i].hasCategory(span.Type) {
				candidates = append(candidates, i)
			}
		}
		t.leaves = append(t.leaves, span)
		t.candidates = append(t.candidates, candidates)
	}
	t.wanted = make([]bool, len(t.nodes))
	suitors := make([]int, len(t.nodes))
	for _, candidates := range t.candidates {
		for _, node := range candidates {
			suitors[node]++
			t.wanted[node] = suitors[node] >= len(candidates)
		}
	}
	leafAt := func(token int) int {
		i, _ := slices.BinarySearchFunc(t.leaves, token, func(leaf Span, token int) int { return leaf.To - token })
		return i
	}
	for _, span := range spans {
		g := group{Extent{span.From, span.To}, leafAt(span.From), leafAt(span.To + 1)}
		if g.first < g.end && t.leaves[g.first].From >= span.From {
			t.groups = append(t.groups, g)
		}
	}
	t.nodeOf, t.passed = make([]int, len(t.leaves)), make([]int, len(t.nodes))
	t.leafOf = slices.Repeat([]int{-1}, len(t.nodes))
	return t
}

// search places the leaves from the given one on. Faults counts the broken
// spans and unplaced leaves so far; it can only grow.
func (t *tying) search(leaf, faults int) {
	if faults >= t.bestFaults || t.effort > tieEffort {
		return
	}
	if leaf == len(t.leaves) {
		t.best = append(make([]int, 0, leaf), t.nodeOf...)
		t.bestFaults = faults
		return
	}
	t.effort += len(t.groups)
	placed := false
	for _, node := range t.candidates[leaf] {
		if t.leafOf[node] < 0 && t.effort <= tieEffort {
			t.nodeOf[leaf], t.leafOf[node], placed = node, leaf, true
			t.search(leaf+1, t.broken(leaf+1)+t.unplaced(leaf))
			t.leafOf[node] = -1
		}
	}
	if !placed {
		t.nodeOf[leaf] = -1
		t.search(leaf+1, faults+1)
	}
}

func (t *tying) unplaced(end int) (n int) {
	for _, node := range t.nodeOf[:end] {
		if node < 0 {
			n++
		}
	}
	return n
}

// broken counts the spans, among those over leaves before end, that are not connected.
func (t *tying) broken(end int) (n int) {
	for node := range t.passed {
		t.passed[node] = math.MaxInt
	}
	t.effort += len(t.passed) / 8
	for _, g := range t.groups {
		if g.end <= end && g.end-g.first > 1 && !t.connected(g) {
			n++
		}
	}
	return n
}

// connected reports whether no node that another leaf has, or will take, lies
// between those of the group, and none that an earlier group has passed through.
func (t *tying) connected(g group) bool {
	t.effort += g.end - g.first
	top := -1 // their lowest common ancestor
	for _, node := range t.nodeOf[g.first:g.end] {
		if top < 0 {
			top = node
		}
		for node >= 0 && (node < top || node >= t.nodes[top].end) {
			top = t.nodes[top].parent
			t.effort++
		}
	}
	for _, node := range t.nodeOf[g.first:g.end] {
		for ; node >= top && node >= 0; node = t.nodes[node].parent {
			t.effort++
			other := t.leafOf[node]
			if (other >= 0 || t.wanted[node]) && (other < g.first || other >= g.end) || t.passed[node] <= g.first {
				return false
			}
			t.passed[node] = min(t.passed[node], g.end)
		}
	}
	return true
}

// extents gives the whole program the outermost span, and any other subtree the
// smallest span that holds its leaves and no others. A subtree gets none if the
// tree leaves out a branch of it, whose words might lie anywhere, or if it only
// wraps another in a predicate that has no words. An induced tree leaves
// out structure on purpose, so there a missing branch counts only against the
// predicate that it is an argument of, and only if that has words.
func (t *tying) extents(induced bool) []Extent {
	type summary struct {
		first, end, count int  // of the leaves below
		branches          int  // arguments that have leaves
		lacking           bool // some compound below has none
	}
	smallest := make(map[[2]int]Extent, len(t.groups))
	for _, g := range t.groups {
		smallest[[2]int{g.first, g.end}] = g.Extent
	}
	extents := slices.Repeat([]Extent{Unaligned}, len(t.nodes))
	below := slices.Repeat([]summary{{first: len(t.leaves)}}, len(t.nodes))
	for i, node := range slices.Backward(t.nodes) {
		s, leaf := below[i], t.leafOf[i]
		if leaf >= 0 {
			s.first, s.end = min(s.first, leaf), max(s.end, leaf+1)
			s.count++
		}
		if induced {
			s.lacking = s.lacking && leaf >= 0
		}
		s.lacking = s.lacking || s.count == 0 && node.Kind == tree.Compound
		extent, ok := smallest[[2]int{s.first, s.end}]
		if ok && s.count == s.end-s.first && !s.lacking && (leaf >= 0 || s.branches > 1) {
			extents[i] = extent
		}
		if i > 0 {
			p := &below[node.parent]
			p.first, p.end = min(p.first, s.first), max(p.end, s.end)
			p.count += s.count
			p.branches += min(s.count, 1)
			p.lacking = p.lacking || s.lacking && (!induced || s.count == 0)
		}
	}
	if len(t.groups) > 0 && t.groups[0].end-t.groups[0].first == len(t.leaves) {
		extents[0] = t.groups[0].Extent
	}
	return extents
}
