package edit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/graph"
	"github.com/graft/graft/lang/tree"
)

var errAnchored = errors.New("its graph is anchored to the characters of its text, which therefore cannot be changed")

// shiftSpans moves the spans of a record whose text is edited.
func shiftSpans(notation *lang.Notation, before, after *corpora.Record) error {
	if before.Text == after.Text {
		return nil
	}
	old, edited := corpora.Analyze(notation, *before), corpora.Analyze(notation, *after)
	if old.Graph != nil && old.Graph.Source != nil {
		return errAnchored
	}
	shift := corpora.ShiftOf(wordsOf(old.Tokens), wordsOf(edited.Tokens))
	after.Spans = nil
	for _, span := range before.Spans {
		moved, remains := shift.Move(span.From, span.To)
		if span.Type == corpora.Inner && span.To-span.From == len(old.Tokens)-1 {
			moved = corpora.Extent{To: len(edited.Tokens) - 1}
		}
		if remains {
			after.Spans = append(after.Spans, corpora.Span{From: moved.From, To: moved.To, Type: span.Type})
		}
	}
	if notation.Shape == lang.Tree && len(after.Spans) > 0 && corpora.CheckSpanTree(before.Spans, len(old.Tokens)) == nil {
		if err := corpora.CheckSpanTree(after.Spans, len(edited.Tokens)); err != nil {
			return fmt.Errorf("its span tree does not fit the new text: %w", err)
		}
	}
	return nil
}

func wordsOf(tokens []lang.Token) (words []string) {
	for _, token := range tokens {
		words = append(words, token.Word)
	}
	return words
}

// align returns an edited graph as it will be written, with its marks, and the new number of each old concept that remains.
// Numbers is nil if the graph replaces the old one whole. Its concepts are then paired with the old by variable or else by name.
func align(notation *lang.Notation, old, edited *graph.Graph, numbers map[int]int, shift corpora.Shift) (*graph.Graph, map[int]int) {
	if notation.ArrangeGraph != nil {
		arranged := notation.ArrangeGraph(edited)
		if numbers == nil && !edited.HasAnchors() {
			corpora.CarryMarks(old, arranged)
		}
		if arranged != edited {
			edited, numbers = arranged, nil
		}
	}
	for i := 0; shift != nil && i < len(edited.Concepts); i++ {
		c := &edited.Concepts[i]
		c.Words = shift.MoveMarks(c.Words)
		for j, e := range c.Edges {
			c.Edges[j].Words, c.Edges[j].LabelWords = shift.MoveMarks(e.Words), shift.MoveMarks(e.LabelWords)
		}
	}
	if numbers != nil {
		return edited, numbers
	}
	numbers = map[int]int{}
	unpaired := map[string][]int{}
	for n, c := range edited.Concepts {
		name := cmp.Or(c.Variable, c.String())
		unpaired[name] = append(unpaired[name], n)
	}
	for n, c := range old.Concepts {
		name := cmp.Or(c.Variable, c.String())
		if len(unpaired[name]) > 0 {
			numbers[n], unpaired[name] = unpaired[name][0], unpaired[name][1:]
		}
	}
	return edited, numbers
}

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
	if replacement != nil && h[old] == nil && slices.Contains(unpaired[replacement.Name], replacement) {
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
