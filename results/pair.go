// Package results defines the figures that package graft returns from scoring, augmenting and
// inducing. They lie here so that the jobs below that package can fill them in.
package results

import "slices"

// A Pair is a prediction compared with its gold document.
type Pair struct {
	// Number is the gold document's position, from 1. ID and Text are that document's too.
	Number   int
	ID, Text string
	// IllFormed is why the prediction is broken, or empty.
	IllFormed string

	// Predicted and Gold count a graph's triples. The most that can match is from
	// Matched to AtMost, which are equal unless a limit stopped the proof.
	// A tree counts as a single triple, so that its F1 is its exact match.
	// A dependency tree has one for each word, so that its F1 is its LAS.
	Matched, AtMost, Predicted, Gold int
	// Equivalent is 1 if a tree is the gold's up to the order of commutative arguments and
	// the names of variables, and otherwise 0. SubtreeF1 is partial credit towards that.
	Equivalent, SubtreeF1 Bounds
	// SameDenotation is set if a FunQL program gives the gold program's answer.
	SameDenotation bool
	// Diff has the two meanings side by side, if that was asked for.
	Diff []Line
	// Kinds has the scores of a graph by kind.
	Kinds []Kind
}

// Bounds hold a figure. They are equal if it is known exactly.
type Bounds struct{ Low, High float64 }

// Exact reports whether the figure is known.
func (b Bounds) Exact() bool { return b.Low == b.High }

// share returns the matched triples as a share of a total, and 0 of none.
func (p *Pair) share(total float64) Bounds {
	if total == 0 {
		return Bounds{}
	}
	return Bounds{float64(p.Matched) / total, float64(p.AtMost) / total}
}

// Proved reports whether no limit stopped a search for any of the pair's figures.
func (p *Pair) Proved() bool {
	return p.Matched == p.AtMost && p.Equivalent.Exact() && !slices.ContainsFunc(p.Kinds, func(k Kind) bool { return k.Matched != k.AtMost })
}

// Precision is the share of the predicted triples that match.
func (p *Pair) Precision() Bounds { return p.share(float64(p.Predicted)) }

// Recall is the share of the gold triples that are matched.
func (p *Pair) Recall() Bounds { return p.share(float64(p.Gold)) }

// F1 is the harmonic mean of precision and recall.
func (p *Pair) F1() Bounds { return p.share(float64(p.Predicted+p.Gold) / 2) }

// Denotation is 1 if a FunQL program gives the gold answer, and otherwise 0.
func (p *Pair) Denotation() Bounds {
	if p.SameDenotation {
		return Bounds{1, 1}
	}
	return Bounds{}
}

// A Line sets a gold concept, separator or subterm beside its counterpart in the
// prediction. Either is empty if the other has none.
type Line struct {
	Gold, Predicted string
	// Unmatched names the triples of the two that do not match: concept, box, or a label.
	Unmatched []string
	// GoldPart and PredictedPart say where Gold and Predicted are, unless those are empty.
	GoldPart, PredictedPart Part
}

// A Part is a concept, a subterm or a box, by its number in its document.
type Part struct {
	Number int
	IsBox  bool
}

// A Kind is the score of one aspect of the graphs, such as roles, over all pairs.
type Kind struct {
	Name                     string
	Matched, Predicted, Gold int
	// AtMost exceeds Matched if the kind is scored by Smatch, and a limit stopped a proof.
	AtMost int
}

// F1 is NaN if neither side has anything of the kind.
func (k Kind) F1() float64 { return 2 * float64(k.Matched) / float64(k.Predicted+k.Gold) }

// Bounds hold the true F1.
func (k Kind) Bounds() Bounds {
	return Bounds{k.F1(), 2 * float64(k.AtMost) / float64(k.Predicted+k.Gold)}
}
