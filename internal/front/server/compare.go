package server

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/graft/graft"
	"github.com/graft/graft/lang/datalog"
	"github.com/graft/graft/results"
)

// A pairing names two corpora, of which one holds the predictions for the other.
type pairing struct {
	Gold      string `json:"gold"`
	Predicted string `json:"predicted"`
}

// pairings lists the corpora that score would pair: all, or those with the request's corpus.
// A store does not say which side is gold, so that is the one with fewer broken meanings, or else with more text.
func (j job) pairings(ctx context.Context) (found []pairing, err error) {
	_, stored, err := j.env().Corpora(ctx)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(stored, func(a, b graft.Corpus) int { return cmp.Or(a.IllFormed-b.IllFormed, b.Tokens-a.Tokens) })
	for i, gold := range stored {
		for _, predicted := range stored[i+1:] {
			isWanted := slices.Contains([]string{"", gold.Name, predicted.Name}, j.Request.Corpus)
			// Blank lines at the end of a file are no documents, so the sizes may differ by those.
			couldPair := gold.Notation == predicted.Notation &&
				gold.Documents-gold.IllFormed <= predicted.Documents && predicted.Documents-predicted.IllFormed <= gold.Documents
			p := pairing{gold.Name, predicted.Name}
			if isWanted && couldPair && j.canPair(ctx, p) {
				found = append(found, p)
			}
		}
	}
	return found, ctx.Err()
}

func (j job) canPair(ctx context.Context, p pairing) bool {
	return j.askPaired(ctx, p, "smatch_pairing($gold, $predicted, auto, _)", func(*graft.Rows) error { return nil }) == nil
}

// askPaired answers a goal that may use the rule file smatch, which pairs documents as score does.
func (j job) askPaired(ctx context.Context, p pairing, goal string, read func(*graft.Rows) error) error {
	s, err := j.open(ctx, ".use smatch.", []string{p.Gold, p.Predicted},
		graft.Set("gold", graft.Symbol(p.Gold)), graft.Set("predicted", graft.Symbol(p.Predicted)))
	if err != nil {
		return err
	}
	defer s.Close()
	rows, err := s.ask(ctx, goal)
	if err != nil {
		return err
	}
	return read(rows)
}

// score scores the request's pairing: all of it, or the documents with one id.
func (j job) score(ctx context.Context, id string) (*graft.Scores, error) {
	db, stored, err := j.env().Corpora(ctx)
	if err != nil {
		return nil, err
	}
	p := j.Request.pairing
	// Score would take any other name for a file.
	for _, name := range []string{p.Gold, p.Predicted} {
		if !slices.ContainsFunc(stored, func(c graft.Corpus) bool { return c.Name == name }) {
			return nil, fmt.Errorf("there is no corpus %q", name)
		}
	}
	gold, predicted := graft.Input{Path: p.Gold}, []graft.Input{{Path: p.Predicted}}
	options := graft.ScoreOptions{Diff: id, Errors: true, Filter: graft.Filter{Options: []graft.Option{graft.MaxMemory(j.MaxMemory)}}}
	scores, err := db.Score(ctx, gold, predicted, options)
	if err != nil {
		options.Errors = false // some notations have no classes of error
		return db.Score(ctx, gold, predicted, options)
	}
	return scores, nil
}

// A comparison is a parser's score, and one page of its documents from worst to best.
type comparison struct {
	Measure string `json:"measure"`
	// Counted, if set, says how the measure differs from the field's own.
	Counted   string       `json:"counted"`
	Score     graft.Bounds `json:"score"`
	Interval  graft.Bounds `json:"interval"`
	Pairs     int          `json:"pairs"`
	IllFormed int          `json:"illFormed"`
	Classes   []errorClass `json:"classes"`
	// The pages hold the documents with an error of the request's class, or all if it has none.
	paging
	Rows []scored `json:"rows"`
}

type errorClass struct {
	Name   string `json:"name"`
	Errors int    `json:"errors"`
	Pairs  int    `json:"pairs"`
}

// A scored is a gold document with the score of its prediction.
type scored struct {
	Reference reference    `json:"reference"`
	Text      string       `json:"text"`
	Measure   string       `json:"measure"`
	Score     graft.Bounds `json:"score"`
	// Errors has the class of each, what the gold has, and what the prediction has.
	Errors [][3]string `json:"errors"`
}

func scoredPairs(gold string, scores *graft.Scores) (all []scored) {
	parser := scores.Parsers[0]
	errorsOf := map[int][][3]string{}
	for _, e := range parser.Errors {
		errorsOf[e.Pair.Number] = append(errorsOf[e.Pair.Number], [3]string{e.Class, e.Expected, e.Found})
	}
	for _, p := range parser.Pairs {
		s := scored{reference{Corpus: gold, ID: p.ID, Position: p.Number - 1}, p.Text, measureOf(parser), p.F1(), errorsOf[p.Number]}
		if parser.SubtreeF1 != nil {
			s.Measure, s.Score = "Subtree F1", p.SubtreeF1
		}
		all = append(all, s)
	}
	return all
}

func measureOf(parser graft.ParserScore) string {
	switch {
	case parser.SubtreeF1 != nil:
		return "Exact match"
	case parser.UAS != nil:
		return "LAS"
	}
	return "Smatch"
}

func (j job) comparison(ctx context.Context) (comparison, error) {
	scores, err := j.score(ctx, "")
	if err != nil {
		return comparison{}, err
	}
	parser := scores.Parsers[0]
	c := comparison{
		Measure: measureOf(parser), Counted: scores.Counted, Score: parser.Score.Bounds, Interval: parser.Score.Interval,
		Pairs: len(parser.Pairs), IllFormed: parser.IllFormed,
	}
	for _, class := range parser.Classes() {
		c.Classes = append(c.Classes, errorClass{class.Name, len(class.Errors), class.Pairs})
	}
	all := scoredPairs(j.Request.Gold, scores)
	if j.Request.Class != "" {
		isOfClass := func(e [3]string) bool { return e[0] == j.Request.Class }
		all = slices.DeleteFunc(all, func(s scored) bool { return !slices.ContainsFunc(s.Errors, isOfClass) })
	}
	slices.SortStableFunc(all, func(a, b scored) int { return cmp.Compare(a.Score.Low, b.Score.Low) })
	c.paging = newPaging(len(all), plainPageSize, j.Request.Page)
	first, end := c.bounds()
	c.Rows = all[first:end]
	return c, nil
}

// A pair is a prediction beside its gold, with the lines that score --diff prints.
type pair struct {
	scored
	Gold      version        `json:"gold"`
	Predicted version        `json:"predicted"`
	Diff      []results.Line `json:"diff"`
}

// pair returns the pair to which the request's document belongs, on either side.
func (j job) pair(ctx context.Context) (p pair, err error) {
	asked := j.Request.reference
	side := 0
	if asked.Corpus != j.Request.Gold {
		side = 1
	}
	var gold, predicted reference
	goal := fmt.Sprintf("paired(D0, D1), doc(D%d, _, %s)", side, datalog.Quote(asked.ID))
	err = j.askPaired(ctx, j.Request.pairing, goal, func(rows *graft.Rows) error {
		row, err := rowAt(rows, side, asked)
		if err == nil {
			gold, predicted = referenceTo(row[0]), referenceTo(row[1])
		}
		return err
	})
	if err != nil {
		return p, err
	}
	scores, err := j.score(ctx, gold.ID)
	if err != nil {
		return p, err
	}
	for i, s := range scoredPairs(gold.Corpus, scores) {
		if s.Reference.Position == gold.Position {
			p.scored, p.Diff = s, scores.Parsers[0].Pairs[i].Diff
		}
	}
	p.Gold, err = j.versionAt(ctx, gold)
	if err != nil {
		return p, err
	}
	p.Predicted, err = j.versionAt(ctx, predicted)
	return p, err
}
