package induce

import (
	"slices"

	"github.com/graft/graft/corpora"
)

// spans writes an example's tree as the released corpora do, outermost first.
// Words of no meaning join the whole constituent to their left, and those at
// either end hang from the root, so that a subtree can move without them.
func (e *example) spans() []corpora.Span {
	types := map[window]string{{0, len(e.words)}: corpora.Inner}
	for _, children := range e.constituents {
		last := len(children) - 1
		types[window{children[0].from, children[last].to}] = corpora.Inner
		for i, child := range children[:last] {
			types[window{child.from, children[i+1].from}] = corpora.Inner
		}
	}
	for u, leaf := range e.leaves {
		if leaf.len() > 0 {
			types[leaf] = e.units[u].category
		}
	}
	spans := make([]corpora.Span, 0, len(types))
	for w, category := range types {
		spans = append(spans, corpora.Span{From: w.from, To: w.to - 1, Type: category})
	}
	slices.SortFunc(spans, corpora.CompareSpans)
	return spans
}
