package draw

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/front/render"
)

// Figure returns HTML for the document's text, with the words of the lit parts
// marked. An image of its meaning joins the drawings on the page, unless onPage is nil.
func (p Picture) Figure(onPage render.Drawings) string {
	var b strings.Builder
	fmt.Fprintf(&b, `<figure><figcaption dir="auto">%s<small>%s</small></figcaption>`, p.markedText(), render.Markup(p.Name))
	if p.IllFormed != "" {
		fmt.Fprintf(&b, "<p><small>%s</small></p>", render.Markup(p.defect()))
	}
	switch {
	case onPage == nil:
	case p.parts() > maxParts:
		fmt.Fprintf(&b, "<div><small>%s</small></div>", render.Markup(p.errTooLarge().Error()))
	default:
		fmt.Fprintf(&b, "<div>%s</div>", p.svg().image(p.Name, onPage))
	}
	return b.String() + "</figure>"
}

// Marked says of each character of the text whether it is in the words of a lit part.
func (p Picture) Marked() []bool {
	marked := make([]bool, utf8.RuneCountInString(p.Text))
	markWords := func(e corpora.Extent) {
		for i := p.Tokens[e.From].Start; i < p.Tokens[e.To].End; i++ {
			marked[i] = true
		}
	}
	mark := func(node int) {
		e, ok := extent(p.Extents, node)
		if !ok {
			e, ok = extent(p.Leaves, node)
		}
		if ok {
			markWords(e)
		}
		for _, leaf := range p.AllLeaves {
			if leaf.Concept == node {
				markWords(leaf.Extent)
			}
		}
	}
	for _, node := range p.Nodes {
		mark(node)
	}
	for _, box := range p.Boxes {
		for _, concept := range conceptsByBox(p.Graph)[box] {
			mark(concept)
		}
	}
	return marked
}

// NodesOf returns the nodes that express some tokens. Where several have a token
// among their words, as in graphs that anchor whole phrases, those with the fewest words count.
func (p Picture) NodesOf(tokens []int) (nodes []int) {
	leaves := slices.Clone(p.AllLeaves)
	for node, e := range p.Leaves {
		leaves = append(leaves, corpora.Leaf{Concept: node, Extent: e})
	}
	for _, token := range tokens {
		var best []int
		least := len(p.Tokens)
		for _, leaf := range leaves {
			length := leaf.To - leaf.From
			if token < leaf.From || token > leaf.To || length > least || leaf.Extent == corpora.Unaligned {
				continue
			}
			if length < least {
				best, least = nil, length
			}
			best = append(best, leaf.Concept)
		}
		nodes = append(nodes, best...)
	}
	return nodes
}

func (p Picture) markedText() string {
	text, marked := []rune(p.Text), p.Marked()
	var b strings.Builder
	for start, end := 0, 0; start < len(text); start = end {
		for end < len(text) && marked[end] == marked[start] {
			end++
		}
		run := render.Markup(string(text[start:end]))
		if marked[start] {
			run = "<mark>" + run + "</mark>"
		}
		b.WriteString(run)
	}
	return b.String()
}
