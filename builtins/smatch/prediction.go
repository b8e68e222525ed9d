package smatch

import (
	"context"

	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/fault"
)

// ReadPrediction returns the triples of a predicted meaning or, if it is to
// score 0, no triples and the reason why it is ill-formed.
//
// It is more lenient than the notation's own check in two ways. A separator that counts
// back too far hangs from the first box, as in the PMB's reader. And a graph that
// has just the gold's triples is right, whatever defects the two share.
func ReadPrediction(ctx context.Context, notation *lang.Notation, gold *Triples, text string, effort int) (*Triples, fault.Reason) {
	if notation.Complete != nil && gold.Written != nil && gold.Written.Source != nil {
		text = notation.Complete(text, gold.Written.Source.JSON)
	}
	g, err := notation.ParseGraph(text)
	if err != nil {
		return new(Triples), fault.ReasonOf(err)
	}
	for b := range g.Boxes {
		g.Boxes[b].From = max(g.Boxes[b].From, 0)
	}
	predicted := TriplesOf(g)
	err = notation.CheckGraph(g)
	if err != nil && !isomorphic(ctx, gold, predicted, effort) {
		return new(Triples), fault.ReasonOf(err)
	}
	return predicted, ""
}

// isomorphic reports whether some map is found to match every triple of both graphs.
func isomorphic(ctx context.Context, a, b *Triples, effort int) bool {
	n := a.Len()
	return b.Len() == n && ceiling(a, b) == n && Match(ctx, a, b, effort).Matched == n
}
