package graft

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/graft/graft/builtins/smatch"
	"github.com/graft/graft/corpora/format"
	"github.com/graft/graft/corpora/pairing"
	"github.com/graft/graft/internal/job/ask"
	"github.com/graft/graft/internal/job/score"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/results"
)

// The defaults of [ScoreOptions].
const (
	DefaultEffort    = smatch.DefaultEffort
	DefaultResamples = 1000
)

// ScoreOptions adjust [DB.Score].
type ScoreOptions struct {
	// ReadOptions apply to the gold file, and PredictionOptions to the files of predictions.
	ReadOptions
	PredictionOptions ReadOptions
	// PairBy is "id" or "position" to pair documents that way, whatever their other
	// ids and texts say. If it is empty or "auto", [DB.Score] decides and checks.
	PairBy string
	// Filter picks the gold documents to score. If its Program uses the rule file
	// equivalence, errors or tree_errors, that program takes the place of that file.
	Filter
	// By, if set, is a field of the gold by whose values to divide the results.
	By string
	// Diff, if set, is the id or number of the one document to score, and to lay beside its prediction.
	Diff string
	// Errors asks for the errors in the predictions. The rule files errors and tree_errors classify them.
	Errors bool
	// Geobase, if set, is the path of the facts on which to run FunQL programs.
	Geobase string
	// Effort limits the steps of the search for each pair's Smatch.
	Effort int
	// Resamples and Seed govern the bootstrap and the paired test.
	Resamples int
	Seed      uint64
	// Progress, if set, is told how many gold documents are done, by several goroutines.
	Progress func(done, total int)
}

// Scores are the results of some parsers on one gold corpus.
type Scores struct {
	// Notation is the name of the gold's notation.
	Notation string
	// Micro is set if each parser's Score is micro F1, as for AMR, and not a mean over the pairs.
	Micro bool
	// Counted says which triples the score counts, for MRP and UMR, whose official metrics differ from Smatch.
	Counted string
	// Parsers has an entry for each prediction, in the order given.
	Parsers []ParserScore
	// Groups has the results for each value of the field [ScoreOptions.By].
	Groups   []GroupScore
	Warnings []string
}

// Reasons lists the ways in which a prediction can be ill-formed, in the order in which they are tested.
func (s *Scores) Reasons() []string {
	notation := lang.Named(s.Notation)
	if notation == nil {
		return nil
	}
	var reasons []string
	for _, reason := range notation.Reasons {
		reasons = append(reasons, string(reason))
	}
	return reasons
}

// The parts of [Scores]. Package [results] lists their fields.
type (
	// A ParserScore sums up one parser's predictions.
	ParserScore = results.Parser
	// A GroupScore has the results on the gold documents that have one value of a field.
	GroupScore = results.Group
	// A PairScore is one prediction compared with its gold document.
	PairScore = results.Pair
	// Bounds hold a figure. They differ only if a limit stopped the proof of some pair's Smatch.
	Bounds = results.Bounds
	// An Estimate is a mean over the pairs, with its bootstrap interval and paired test.
	Estimate = results.Estimate
)

// Score compares predictions with the gold. It pairs documents by id if both sides
// have ids of their own, and otherwise by position. It fails if ids or texts
// contradict the pairing.
// An input whose Path is the name of a stored corpus stands for that corpus.
func (db *DB) Score(ctx context.Context, gold Input, predictions []Input, options ScoreOptions) (*Scores, error) {
	if len(predictions) == 0 || options.Effort < 0 || options.Resamples < 0 {
		return nil, errors.New("scoring needs a prediction, and neither effort nor resamples may be negative")
	}
	c, err := options.comparison()
	if err != nil {
		return nil, err
	}
	side, selection, err := db.readSide(ctx, gold, options.ReadOptions, options.Filter, &c.Warnings)
	if err != nil {
		return nil, err
	}
	c.Gold = side
	if err := c.Check(options.By); err != nil {
		return nil, err
	}
	if options.Program != nil && options.Where == "" && !c.HeedsUser() {
		c.Warnings.Add("the rules change nothing: they serve only to pick documents, to compare trees if they use equivalence, " +
			"or to classify errors if they use errors or tree_errors")
	}
	// Naming the notation admits a parser that got nothing right.
	reading := options.PredictionOptions
	reading.As = c.Gold.Notation.Name + "," + reading.As
	reading.Predictions = true
	for _, input := range predictions {
		side, _, err := db.readSide(ctx, input, reading, Filter{}, &c.Warnings)
		if err != nil {
			return nil, err
		}
		if err := c.Add(side, cmp.Or(pairing.Method(options.PairBy), pairing.Auto)); err != nil {
			return nil, err
		}
	}
	parsers, err := c.Run(ctx, selection)
	if err != nil {
		return nil, err
	}
	scores := &Scores{Notation: c.Gold.Notation.Name, Micro: c.Rooted, Counted: c.Counted(), Parsers: parsers, Warnings: c.Warnings}
	if options.By != "" {
		scores.Groups = c.Groups(parsers, options.By)
	}
	return scores, ctx.Err()
}

func (o ScoreOptions) comparison() (c *score.Comparison, err error) {
	c = &score.Comparison{
		Diff: o.Diff, Geobase: o.Geobase, Errors: o.Errors, Progress: o.Progress,
		Effort:     cmp.Or(o.Effort, DefaultEffort),
		Statistics: score.Statistics{Resamples: cmp.Or(o.Resamples, DefaultResamples), Seed: o.Seed},
	}
	c.User, err = o.rules()
	if err != nil {
		return nil, err
	}
	c.Plain, err = Filter{}.rules()
	return c, err
}

// readSide returns the stored corpus that an input names, or else what its file has, and the records that a filter picks.
func (db *DB) readSide(
	ctx context.Context, input Input, options ReadOptions, filter Filter, warnings *ask.Warnings,
) (side pairing.Side, selection ask.Selection, err error) {
	side.Name = input.Path
	stored, err := db.isStored(ctx, input, warnings)
	switch {
	case err != nil:
		return side, selection, err
	case stored && options.TextKey+options.MeaningKey+options.IDKey != "":
		return side, selection, fmt.Errorf("%s is a stored corpus, and the options that name keys apply only to files", input.Path)
	case stored:
		side.Corpus, selection, err = db.selected(ctx, input.Path, filter)
		return side, selection, err
	}
	corpus, repairs, err := format.Read(ctx, []Input{input}, options)
	if err != nil {
		return side, selection, err
	}
	*warnings = append(*warnings, repairs...)
	side.Corpus = corpus
	selection, err = db.selectUnstored(ctx, ask.Named{Name: "gold", Corpus: corpus}, filter)
	return side, selection, err
}

// isStored reports whether an input's path is the name of a stored corpus. If it could be one, and is no file either, that is an error.
func (db *DB) isStored(ctx context.Context, input Input, warnings *ask.Warnings) (bool, error) {
	if input.Reader != nil || checkCorpusName(input.Path) != nil {
		return false, nil
	}
	_, statErr := os.Stat(input.Path)
	s, err := db.snapshot(ctx, []string{input.Path})
	switch {
	case err == nil:
		if statErr == nil {
			warnings.Add(fmt.Sprintf("%s is taken as the stored corpus; for the file, write ./%[1]s", input.Path))
		}
		return true, s.close()
	case !errors.Is(err, ErrNoStore) && !errors.Is(err, ErrNoCorpus):
		return false, err
	case errors.Is(statErr, fs.ErrNotExist):
		return false, fmt.Errorf("there is no file %s, and %w", input.Path, err)
	}
	return false, nil
}
