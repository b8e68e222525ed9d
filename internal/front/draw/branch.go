package draw

import (
	"cmp"
	"slices"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/front/render"
	"github.com/graft/graft/lang/tree"
)

// A branch is a node of a drawn tree. Both a program and a graph without boxes are drawn as branches.
type branch struct {
	label string
	// words are those that express the branch, as the text has them.
	words string
	// The branch stands for the meaning's nodes from node up to end.
	node, end     int
	parent, depth int
	children      []int

	// In a program, leaf has the branch's own words, and hull runs over all those from it down.
	// In a graph both are unaligned, since hanging concepts over their words would make the edges cross.
	leaf, hull corpora.Extent

	// In a graph, role labels the edge from the parent, and constants are the edges that lead to no concept.
	role      string
	constants []string
	// A mention stands for a concept that is drawn elsewhere in the tree.
	mention bool
}

func (b branch) isOverWords() bool { return b.leaf != corpora.Unaligned }

// card returns the lines of the branch's card.
func (b branch) card() []string { return append([]string{b.label}, b.constants...) }

// branches lists a tree's branches in preorder.
type branches []branch

// add puts b under the branch numbered parent, which is -1 for the root. It returns the number of b.
func (all *branches) add(parent int, b branch) int {
	b.parent = parent
	if parent >= 0 {
		above := &(*all)[parent]
		b.depth = above.depth + 1
		above.children = append(above.children, len(*all))
	}
	*all = append(*all, b)
	return len(*all) - 1
}

// isRooted reports whether the picture is of a graph in a notation without boxes.
func (p Picture) isRooted() bool { return p.Graph != nil && !p.Graph.HasBoxes() }

func (p Picture) branches() (all branches) {
	switch {
	case p.Term != nil:
		var style tree.Style
		if p.Notation.DetectStyle != nil {
			style = p.Notation.DetectStyle(slices.Values([]string{p.Meaning})).ForDisplay()
		}
		p.addTerm(&all, -1, p.Term, &style)
	case p.isRooted() && p.Graph.Source != nil:
		p.addForest(&all)
	case p.isRooted() && p.Graph.HasRoot():
		p.addConcept(&all, -1, branch{})
	}
	return all
}

// addTerm adds the branches of a subterm. A functor whose arguments are all atoms
// without words, such as stateid(texas) or state(all), is one branch.
func (p Picture) addTerm(all *branches, parent int, t *tree.Term, style *tree.Style) {
	node := 0
	if parent >= 0 {
		node = (*all)[len(*all)-1].end
	}
	label, args := cmp.Or(t.Name, "()"), t.Args
	if p.onlyMuteAtoms(args, node+1) {
		label = string(p.Notation.AppendTree(nil, style, t))
		args = nil
	}
	leaf, _ := extent(p.Leaves, node)
	self := all.add(parent, branch{
		label: render.Harmless(label), words: p.words(p.Leaves, node),
		node: node, end: node + 1 + len(t.Args) - len(args), leaf: leaf, hull: leaf,
	})
	for _, arg := range args {
		child := len(*all)
		p.addTerm(all, self, arg, style)
		(*all)[self].hull = hull((*all)[self].hull, (*all)[child].hull)
	}
}

// addConcept adds the branches of the concept b.node, nested as they are written.
// An edge to a concept that is written elsewhere ends at a mention of it, so no lines cross.
func (p Picture) addConcept(all *branches, parent int, b branch) {
	lines := cardLines(p.Graph, b.node)
	b.label = lines[0]
	b.leaf, b.hull = corpora.Unaligned, corpora.Unaligned
	if b.mention {
		all.add(parent, b)
		return
	}
	b.end = b.node + 1
	b.constants = append(b.constants, lines[1:]...)
	b.words = p.wordsOfConcept(b.node)
	self := all.add(parent, b)
	for _, e := range p.Graph.Concepts[b.node].Edges {
		if isLink(p.Graph, e) {
			p.addConcept(all, self, branch{node: e.Target, role: render.Harmless(e.Label), mention: !e.Nested})
		}
	}
}

// wordsOfConcept returns the words of a concept, with dots for any gap.
func (p Picture) wordsOfConcept(n int) string {
	var runs []string
	for _, leaf := range p.AllLeaves {
		if leaf.Concept == n {
			runs = append(runs, p.words([]corpora.Extent{leaf.Extent}, 0))
		}
	}
	return cmp.Or(strings.Join(runs, " … "), p.words(p.Extents, n))
}

func (p Picture) onlyMuteAtoms(args []*tree.Term, first int) bool {
	for i, arg := range args {
		if _, hasWords := extent(p.Leaves, first+i); hasWords || arg.Kind == tree.Compound {
			return false
		}
	}
	return true
}

func hull(a, b corpora.Extent) corpora.Extent {
	switch corpora.Unaligned {
	case a:
		return b
	case b:
		return a
	}
	return corpora.Extent{From: min(a.From, b.From), To: max(a.To, b.To)}
}

// outline draws a branch on each line, with its words beside it.
func (all branches) outline() string {
	lines, indents := make([]string, len(all)), make([]string, len(all))
	for i, b := range all {
		lines[i] = strings.Join(b.card(), "  :")
		if b.mention {
			lines[i] = "→ " + lines[i]
		}
		if b.role != "" {
			lines[i] = ":" + b.role + " " + lines[i]
		}
		if b.parent >= 0 {
			joint, below := "├ ", "│ "
			if siblings := all[b.parent].children; siblings[len(siblings)-1] == i {
				joint, below = "└ ", "  "
			}
			lines[i] = indents[b.parent] + joint + lines[i]
			indents[i] = indents[b.parent] + below
		}
	}
	columns := widest(lines) + 2
	for i, b := range all {
		lines[i] = padded(lines[i], columns) + b.words
	}
	return joinLines(lines)
}
