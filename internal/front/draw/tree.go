package draw

import (
	"cmp"
	"slices"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/front/render"
	"github.com/graft/graft/lang/tree"
)

// A branch is a node of a drawn tree. A functor whose arguments are all atoms
// without words, such as stateid(texas) or state(all), is one branch.
type branch struct {
	label string
	// The branch stands for the program's nodes from node up to end.
	node, end     int
	parent, depth int
	children      []int
	// leaf has the branch's own words, and hull runs over all those from it down.
	leaf, hull corpora.Extent
}

// branches lists the tree's branches in preorder.
func (p Picture) branches() []branch {
	var all []branch
	var style tree.Style
	if p.Term != nil && p.Notation.DetectStyle != nil {
		style = p.Notation.DetectStyle(slices.Values([]string{p.Meaning})).ForDisplay()
	}
	next := 0
	var walk func(t *tree.Term, parent, depth int)
	walk = func(t *tree.Term, parent, depth int) {
		b := branch{label: cmp.Or(t.Name, "()"), node: next, end: next + 1, parent: parent, depth: depth}
		b.leaf, _ = extent(p.Leaves, next)
		b.hull = b.leaf
		args := t.Args
		if p.onlyMuteAtoms(args, next+1) {
			b.label, b.end, args = string(p.Notation.AppendTree(nil, &style, t)), b.end+len(args), nil
		}
		b.label, next = render.Harmless(b.label), b.end
		self := len(all)
		all = append(all, b)
		for _, arg := range args {
			child := len(all)
			walk(arg, self, depth+1)
			all[self].children = append(all[self].children, child)
			all[self].hull = hull(all[self].hull, all[child].hull)
		}
	}
	if p.Term != nil {
		walk(p.Term, -1, 0)
	}
	return all
}

func (p Picture) onlyMuteAtoms(args []*tree.Term, first int) bool {
	for i, arg := range args {
		if _, hasWords := extent(p.Leaves, first+i); hasWords || arg.Kind == tree.Compound {
			return false
		}
	}
	return true
}

func (b branch) hasWords() bool { return b.leaf != corpora.Unaligned }

func (p Picture) isLit(b branch) bool {
	return slices.ContainsFunc(p.Nodes, func(n int) bool { return b.node <= n && n < b.end })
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
func (p Picture) outline() string {
	branches := p.branches()
	lines, indents := make([]string, len(branches)), make([]string, len(branches))
	for i, b := range branches {
		lines[i] = b.label
		if b.parent >= 0 {
			joint, below := "├ ", "│ "
			if siblings := branches[b.parent].children; siblings[len(siblings)-1] == i {
				joint, below = "└ ", "  "
			}
			lines[i], indents[i] = indents[b.parent]+joint+b.label, indents[b.parent]+below
		}
	}
	columns := widest(lines) + 2
	for i, b := range branches {
		if b.hasWords() {
			lines[i] = padded(lines[i], columns) + p.words(p.Leaves, b.node)
		}
	}
	return joinLines(lines)
}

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
// its label over its own words.
func (p Picture) treeOverWords(columns int) string {
	branches := p.branches()
	row := p.wordRow(branches, 1)
	if len(branches) == 0 || branches[0].hull == corpora.Unaligned || columns > 0 && row.starts[len(row.words)] > columns {
		return p.outline()
	}
	var c canvas
	lines, labels := make([]int, len(branches)), make([]int, len(branches))
	for i, b := range branches {
		var from, to int
		switch {
		case b.parent < 0:
			to = row.starts[len(row.words)] - 1
		case b.hull == corpora.Unaligned:
			from, lines[i] = labels[b.parent]+1, lines[b.parent]+1
		default:
			from, to, lines[i] = row.starts[b.hull.From], row.starts[b.hull.To+1]-1, lines[b.parent]+1
		}
		if labels[i] = from; b.hasWords() {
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
		for line := lines[i] + 1; line <= bottom && b.hasWords(); line++ {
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
