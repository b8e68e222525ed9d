package edit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/lang/tree"
)

// renumbered keeps a file's own alignment of the concepts that remain.
func renumbered(spans []corpora.Span, numbers map[int]int) (kept []corpora.Span) {
	for _, span := range spans {
		old, err := strconv.Atoi(span.Type)
		n, remains := numbers[old]
		if err == nil && remains {
			span.Type = strconv.Itoa(n)
			kept = append(kept, span)
		}
	}
	return kept
}

// heirs gives, for each node of an old tree, the node of the new one that takes its words. A deleted node has none.
type heirs map[*tree.Term]*tree.Term

// inherit pairs the nodes of a subtree with those of its replacement that have the same
// names, in order. If that leaves both roots over, the one is renamed as the other.
func (h heirs) inherit(old, replacement *tree.Term) {
	unpaired := map[string][]*tree.Term{}
	for node := range replacement.Preorder() {
		unpaired[node.Name] = append(unpaired[node.Name], node)
	}
	for node := range old.Preorder() {
		namesakes := unpaired[node.Name]
		if len(namesakes) > 0 {
			h[node] = namesakes[0]
			unpaired[node.Name] = namesakes[1:]
		}
	}
	if h[old] == nil && slices.Contains(unpaired[replacement.Name], replacement) {
		h[old] = replacement
	}
}

// spanTree returns the spans of the old tree, whose nodes have these words, as they hold of the new one.
// Each leaf has the category of its node's heir, or is left out. With no leaf left, there is no span tree.
func (h heirs) spanTree(old *tree.Term, words []corpora.Extent, spans []corpora.Span) (kept []corpora.Span) {
	heirAt := map[corpora.Extent]*tree.Term{}
	nodes := slices.Collect(old.Preorder())
	for n, extent := range words {
		heirAt[extent] = h[nodes[n]]
	}
	leaves := 0
	for _, span := range spans {
		if span.Type != corpora.Inner {
			heir := heirAt[corpora.Extent{From: span.From, To: span.To}]
			if heir == nil {
				continue
			}
			span.Type = categoryLike(span.Type, heir)
			leaves++
		}
		kept = append(kept, span)
	}
	if leaves == 0 {
		return nil
	}
	return kept
}

// categoryLike names a node's category in the manner of another: as an entity, with the same quotes, if that is one.
func categoryLike(model string, node *tree.Term) string {
	functor, name, isEntity := corpora.EntityOf(model)
	if !isEntity || model == node.Name || len(node.Args) == 0 || node.Args[0].Kind == tree.Compound {
		return node.Name
	}
	quote := ""
	written := strings.TrimPrefix(model, functor+"#")
	if written != name {
		quote = written[:1]
	}
	return node.Name + "#" + quote + node.Args[0].Name + quote
}
