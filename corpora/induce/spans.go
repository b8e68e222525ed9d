package induce

import (
	"slices"

	"github.com/graft/graft/corpora"
)

// A piece is a run of words whose leaves have been joined under one span.
type piece struct {
	window
	// top is its unit nearest to the root, and whole is set if it has every leaf below that unit.
	top   int
	whole bool
}

// A spanner builds the span tree over an example's leaves.
type spanner struct {
	*example
	spans []corpora.Span
}

// spans writes an example's tree as the released corpora do, outermost first. Each subtree whose words have no
// other leaf among them gets a span. Words of no meaning join the whole constituent to their left, and those at
// either end hang from the root, so that a subtree can move without them.
func (e *example) spans() []corpora.Span {
	s := spanner{example: e}
	var pieces []piece
	for u, leaf := range e.leaves {
		if leaf.hasWords() {
			pieces = append(pieces, piece{window: leaf, top: u})
			s.spans = append(s.spans, corpora.Span{From: leaf.from, To: leaf.to - 1, Type: e.units[u].category})
		}
	}
	slices.SortFunc(pieces, func(a, b piece) int { return a.from - b.from })
	for u, unit := range slices.Backward(e.units) {
		outside := func(p piece) bool { return p.top < u || p.top >= int(unit.end) }
		first, end := 0, len(pieces)
		for first < end && outside(pieces[first]) {
			first++
		}
		for first < end && outside(pieces[end-1]) {
			end--
		}
		if first < end && !slices.ContainsFunc(pieces[first:end], outside) {
			pieces = slices.Replace(pieces, first, end, piece{s.joinAll(pieces[first:end]), u, true})
		}
	}
	s.add(window{0, len(e.words)})
	slices.SortFunc(s.spans, corpora.CompareSpans)
	return slices.Clone(s.spans)
}

// joinAll joins the pieces of one subtree, and may overwrite them. A predicate takes its arguments one at a time.
// Three pieces stay together where a predicate parts its argument, as in "state with the [largest] area", and any
// number where a wordless functor holds them.
func (s *spanner) joinAll(pieces []piece) window {
	for len(pieces) > 2 {
		i, top := s.attachment(pieces, true)
		if i == none && len(pieces) > 3 {
			i, top = s.attachment(pieces, false)
		}
		if i == none {
			break
		}
		pieces = slices.Replace(pieces, i, i+2, piece{window: s.join(pieces[i : i+2]), top: top})
	}
	return s.join(pieces)
}

// attachment returns the last piece that is the predicate or the argument of the next, with the top unit of the
// two, or none. It may be told to consider only whole arguments.
func (s *spanner) attachment(pieces []piece, whole bool) (i, top int) {
	takes := func(head, argument piece) bool {
		above := s.units[argument.top].parent
		for above != none && !s.leaves[above].hasWords() && !s.units[above].wordless {
			above = s.units[above].parent
		}
		return (argument.whole || !whole) && above != none && head.overlaps(s.leaves[above])
	}
	for i := len(pieces) - 2; i >= 0; i-- {
		a, b := pieces[i], pieces[i+1]
		if takes(a, b) || takes(b, a) {
			return i, min(a.top, b.top)
		}
	}
	return none, none
}

func (s *spanner) join(children []piece) window {
	for i, child := range children[1:] {
		s.add(window{children[i].from, child.from})
	}
	whole := children[0].hull(children[len(children)-1].window)
	s.add(whole)
	return whole
}

// add adds an inner span, unless those words have a span.
func (s *spanner) add(w window) {
	if !slices.ContainsFunc(s.spans, func(span corpora.Span) bool { return span.From == w.from && span.To == w.to-1 }) {
		s.spans = append(s.spans, corpora.Span{From: w.from, To: w.to - 1, Type: corpora.Inner})
	}
}
