package builtins

import (
	"context"
	"errors"
	"fmt"

	"github.com/graft/graft/builtins/smatch"
	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/pairing"
	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/fault"
)

const (
	smatchCost  = 5 * graphParseCost
	pairingCost = 1e9 // a guess: it reads two whole corpora, so a plan should call it once
)

func smatchBuiltins() []engine.Builtin {
	const pair = `graph_text(_G, "cat.n.01 sleep.v.01 Agent -1"), graph_text(_P, "sleep.v.01 Agent +1 dog.n.01"), `
	return []engine.Builtin{
		define("smatch(Gold, Predicted, F1)", "F1 is the exact Smatch score of two graphs, or 0.0 if Predicted is ill-formed. "+
			"It is an error if the effort limit stops the proof.",
			pair+`smatch(_G, _P, F1)`,
			costing(smatchCost, function("gg-", scoring(smatch.Match, yieldF1)))),
		define("smatch_triples(Gold, Predicted, Matched, AtMost, InPredicted, InGold)", "The graphs have InGold and InPredicted triples, "+
			"and the best map matches from Matched to AtMost of them. The two are equal unless the effort limit stopped the proof. "+
			"An ill-formed prediction has no triples.",
			pair+`smatch_triples(_G, _P, Matched, AtMost, InPredicted, InGold)`,
			costing(smatchCost, function("gg----", scoring(smatch.Match, yieldTriples)))),
		define("smatch_map(Gold, Predicted, Kind, I, J)", "The best map pairs number I of Gold with number J of Predicted. Kind is concept or box; "+
			"a box that maps to a concept is left out. An ill-formed prediction has no map.",
			pair+`smatch_map(_G, _P, Kind, I, J)`,
			costing(2*smatchCost, generator("gg---", 8, scoring(smatch.Align, yieldMap)))),
		define("smatch_ill_formed(Gold, Predicted, Reason)", "Predicted is ill-formed for this Reason, and so scores 0. "+
			"In scoring, a separator may count back too far, and a graph with just the triples of Gold may share its defects.",
			`graph_text(_G, "cat.n.01"), graph_text(_P, "cat.n.01 EQU +0"), smatch_ill_formed(_G, _P, Reason)`,
			costing(smatchCost, function("gg-", scoring(smatch.Match, yieldReason)))),
		define("smatch_pairing(Gold, Predicted, Method, Partners)", "The list Partners has, for each document of the corpus called Gold, "+
			"the position from 0 of its prediction in the corpus called Predicted. Method is auto, id or position, as for the command score. "+
			"It is an error if they cannot be paired, or if a gold graph does not parse.",
			`doc(_, _Corpus, "1"), smatch_pairing(_Corpus, _Corpus, auto, _Partners), nth0(0, _Partners, First)`,
			costing(pairingCost, function("+++-", yieldPairing))),
		define("smatch_pairable(Gold, N, Predicted, M)", "Corpora called Gold and Predicted, of N and M documents, can be paired by position. "+
			"It is an error if they cannot.",
			`smatch_pairable(test, 40, parsed, 40)`,
			function("++++", checkPairable)),
	}
}

// A scored pair is two graphs and the best map between them.
type scored struct {
	gold, predicted *smatch.Triples
	illFormed       fault.Reason // of the prediction, which then has no triples
	smatch.Result
}

type solver func(ctx context.Context, gold, predicted *smatch.Triples, effort int) smatch.Result

// scoring returns a mode's Solve for the graphs in the first two arguments.
func scoring(solve solver, report func(*engine.Call, scored) error) func(*engine.Call) error {
	return func(c *engine.Call) error {
		goldText, _ := c.AsGraph(c.Args[0])
		predictedText, _ := c.AsGraph(c.Args[1])
		if lang.OfGraph(goldText).Framework(goldText) != lang.OfGraph(predictedText).Framework(predictedText) {
			return nil // Graphs of different frameworks have no score.
		}
		gold, _ := lang.OfGraph(goldText).ParseGraph(goldText) // a graph value is whatever parsed
		s := scored{gold: smatch.TriplesOf(gold)}
		s.predicted, s.illFormed = smatch.ReadPrediction(c.Context(), lang.OfGraph(predictedText), s.gold, predictedText, smatch.DefaultEffort)
		if s.illFormed == "" {
			s.Result = solve(c.Context(), s.gold, s.predicted, smatch.DefaultEffort)
		}
		if err := c.Context().Err(); err != nil {
			return err
		}
		return report(c, s)
	}
}

func yieldF1(c *engine.Call, s scored) error {
	if !s.Proved() {
		return fmt.Errorf("from %d to %d triples match, and the effort limit stopped the proof; smatch_triples gives both bounds", s.Matched, s.AtMost)
	}
	return yield(c, c.Float(2*float64(s.Matched)/float64(s.gold.Len()+s.predicted.Len())))
}

func yieldTriples(c *engine.Call, s scored) error {
	return yield(c, value.SmallInt(s.Matched), value.SmallInt(s.AtMost), value.SmallInt(s.predicted.Len()), value.SmallInt(s.gold.Len()))
}

func yieldReason(c *engine.Call, s scored) error {
	if s.illFormed != "" {
		c.Yield(c.Symbol(string(s.illFormed)))
	}
	return nil
}

func yieldMap(c *engine.Call, s scored) error {
	for p, g := range s.Image {
		kind := "box"
		if g == smatch.Unmapped || (g < s.gold.Boxes) != (p < s.predicted.Boxes) {
			continue
		} else if g >= s.gold.Boxes {
			kind, g, p = "concept", g-s.gold.Boxes, p-s.predicted.Boxes
		}
		if !c.Yield(c.Symbol(kind), value.SmallInt(g), value.SmallInt(p)) {
			break
		}
	}
	return nil
}

// A recordSource is a database that can give back a corpus's records, or nil if it has no such corpus.
type recordSource interface {
	Records(ctx context.Context, corpus string) (*corpora.Corpus, error)
}

func yieldPairing(c *engine.Call) error {
	var sides [2]pairing.Side
	for i := range sides {
		side := &sides[i]
		side.Name, _ = textOf(c, c.Args[i])
		if source, ok := c.Database().(recordSource); ok {
			var err error
			side.Corpus, err = source.Records(c.Context(), side.Name)
			if err != nil {
				return err
			}
		}
		if side.Corpus == nil {
			return field.Errorf("the query sees no corpus called %s; name two with %s gold=NAME %[2]s predicted=NAME", side.Name, field.Name("set"))
		}
	}
	method, _ := textOf(c, c.Args[2])
	partners, err := pairing.Pair(sides[0], sides[1], pairing.Method(method))
	if conflict, ok := errors.AsType[*pairing.Conflict](err); ok {
		return field.Errorf("%w (%s pair_by=%s pairs them anyway)", err, field.Name("set"), conflict.Override)
	} else if err != nil {
		return err
	}
	positions := make([]value.Value, len(partners))
	for i, j := range partners {
		gold := sides[0]
		if gold.Notation.Shape == lang.Graph {
			if _, err := gold.Notation.Parse(gold.Records[i].Meaning); err != nil {
				return fmt.Errorf("%s: the gold meaning cannot be scored: %w", gold.Place(i), err)
			}
		}
		positions[i] = value.SmallInt(j)
	}
	return yield(c, c.List(positions...))
}

func checkPairable(c *engine.Call) error {
	n, m := intArg(c, 1), intArg(c, 3)
	if n != m || n == 0 {
		return field.Errorf("cannot pair the %d documents of %s with the %d of %s; name two corpora of one size with %s gold=NAME %[5]s predicted=NAME",
			n, textArg(c, 0), m, textArg(c, 2), field.Name("set"))
	}
	return yield(c)
}
