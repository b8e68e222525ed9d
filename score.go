package graft

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/graft/graft/builtins/smatch"
	"github.com/graft/graft/corpora/format"
	"github.com/graft/graft/corpora/pairing"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/job/score"
	"github.com/graft/graft/lang"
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
	// equivalence, that program also says which trees are equivalent.
	Filter
	// By, if set, is a field of the gold by whose values to divide the results.
	By string
	// Diff, if set, is the id or number of the one document to score, and to lay beside its prediction.
	Diff string
	// Errors asks for the errors in the predictions. Those in graphs are found by the rule file errors.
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
	// Parsers has an entry for each prediction, in the order given.
	Parsers []ParserScore
	// Groups has the results for each value of the field [ScoreOptions.By].
	Groups   []GroupScore
	Warnings []string
}

// Reasons lists the ways in which a prediction can be ill-formed, in the order in which they are tested.
func (s *Scores) Reasons() []string {
	var reasons []string
	for _, reason := range cmp.Or(lang.Named(s.Notation), lang.Default(lang.Tree)).Reasons {
		reasons = append(reasons, string(reason))
	}
	return reasons
}

type (
	// A ParserScore sums up one parser's predictions.
	ParserScore = score.Summary
	// A GroupScore has the results on the gold documents that have one value of a field.
	GroupScore = score.Group
	// A PairScore is one prediction compared with its gold document.
	PairScore = score.Pair
	// Bounds hold a figure. They differ only if a limit stopped the proof of some pair's Smatch.
	Bounds = score.Bounds
	// An Estimate is a mean over the pairs, with its bootstrap interval and paired test.
	Estimate = score.Estimate
)

// Score compares predictions with the gold. It pairs documents by id if both sides
// have ids of their own, and otherwise by position. It fails if ids or texts
// contradict the pairing.
// An input whose Path is the name of a stored corpus stands for that corpus.
func (db *DB) Score(ctx context.Context, gold Input, predictions []Input, options ScoreOptions) (*Scores, error) {
	if len(predictions) == 0 || options.Effort < 0 || options.Resamples < 0 {
		return nil, errors.New("scoring needs a prediction, and neither effort nor resamples may be negative")
	}
	s := &scoring{db: db, options: options}
	s.Effort, s.Progress = cmp.Or(options.Effort, DefaultEffort), options.Progress
	if err := s.read(ctx, gold, predictions); err != nil {
		return nil, err
	}
	if err := s.choose(ctx); err != nil {
		return nil, err
	}
	pairs, warnings, err := s.Run(ctx)
	if err != nil {
		return nil, err
	}
	if s.Gold.Notation.Shape == lang.Tree {
		if err := s.loosen(ctx, pairs); err != nil {
			return nil, err
		}
	}
	for k := 0; k < len(pairs) && options.Geobase != ""; k++ {
		if err := s.denote(ctx, k, pairs[k]); err != nil {
			return nil, err
		}
	}
	statistics := score.Statistics{Resamples: cmp.Or(options.Resamples, DefaultResamples), Seed: options.Seed}
	parsers := s.Summarize(pairs, options.Geobase != "", statistics)
	for k := range parsers {
		if err := s.explain(ctx, k, &parsers[k]); err != nil {
			return nil, err
		}
	}
	scores := &Scores{Notation: s.Gold.Notation.Name, Micro: s.Rooted, Parsers: parsers, Warnings: append(s.warnings, warnings...)}
	if options.By != "" {
		scores.Groups = s.Groups(parsers, options.By, statistics)
	}
	return scores, ctx.Err()
}

// A scoring is the state of one call of Score.
type scoring struct {
	score.Comparison
	db       *DB
	options  ScoreOptions
	warnings []string
}

func (s *scoring) read(ctx context.Context, gold Input, predictions []Input) (err error) {
	if s.Gold, err = s.readSide(ctx, gold, s.options.ReadOptions); err != nil {
		return err
	}
	if s.options.Geobase != "" && s.Gold.Notation != lang.Default(lang.Tree) {
		return fmt.Errorf("a geobase is for %s only, and %s is %s", lang.Default(lang.Tree).Title, gold.Path, s.Gold.Notation.Title)
	}
	if s.options.By != "" {
		if err := s.Gold.CheckField(s.options.By); err != nil {
			return err
		}
	}
	if filter := s.options.Filter; filter.Program != nil && filter.Where == "" && (s.Gold.Notation.Shape != lang.Tree || !definesEquivalence(filter.Program)) {
		s.warnings = append(s.warnings, "the rules change nothing: they serve only to pick documents, or, if they have .use equivalence, to compare trees")
	}
	// Naming the notation admits a parser that got nothing right.
	options := s.options.PredictionOptions
	options.As = s.Gold.Notation.Name + "," + options.As
	options.Predictions = true
	for _, input := range predictions {
		side, err := s.readSide(ctx, input, options)
		if err != nil {
			return err
		}
		err = s.Add(side, cmp.Or(pairing.Method(s.options.PairBy), pairing.Auto))
		if conflict, ok := errors.AsType[*pairing.Conflict](err); ok {
			return field.Errorf("%w (%s %s scores them anyway)", err, field.Name("pair-by"), conflict.Override)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (s *scoring) readSide(ctx context.Context, input Input, options ReadOptions) (score.Side, error) {
	if input.Reader == nil && checkCorpusName(input.Path) == nil {
		_, statErr := os.Stat(input.Path)
		switch corpus, err := s.db.records(ctx, input.Path); {
		case err == nil && options.TextKey+options.MeaningKey+options.IDKey != "":
			return score.Side{}, fmt.Errorf("%s is a stored corpus, and the options that name keys apply only to files", input.Path)
		case err == nil:
			if statErr == nil {
				s.warnings = append(s.warnings, fmt.Sprintf("%s is taken as the stored corpus; for the file, write ./%[1]s", input.Path))
			}
			return score.Side{Side: pairing.Side{Name: input.Path, Corpus: corpus}, Stored: true}, nil
		case !errors.Is(err, ErrNoStore) && !errors.Is(err, ErrNoCorpus):
			return score.Side{}, err
		case errors.Is(statErr, fs.ErrNotExist):
			return score.Side{}, fmt.Errorf("there is no file %s, and %w", input.Path, err)
		}
	}
	corpus, warnings, err := format.Read(ctx, []Input{input}, options)
	s.warnings = append(s.warnings, warnings...)
	return score.Side{Side: pairing.Side{Name: input.Path, Corpus: corpus}}, err
}

// choose settles which records to score.
func (s *scoring) choose(ctx context.Context) error {
	filter := s.options.Filter
	banned, err := s.db.textsOf(ctx, filter.Exclude)
	if err != nil {
		return err
	}
	var picked []bool
	filter.Exclude = nil
	if filter.Where != "" {
		if s.Gold.Stored {
			_, picked, err = s.db.picked(ctx, s.Gold.Name, filter)
		} else {
			picked, err = s.db.pickedUnstored(ctx, "gold", s.Gold.Corpus, filter)
		}
		if err != nil {
			return err
		}
		if len(picked) != len(s.Gold.Records) {
			return fmt.Errorf("%s: %w", s.Gold.Name, ErrChanged)
		}
	}
	if s.Chosen, err = s.Gold.Find(s.options.Diff); err != nil {
		return err
	}
	s.Chosen = slices.DeleteFunc(s.Chosen, func(i int) bool {
		return i >= s.Paired || picked != nil && !picked[i] || banned.has(s.Gold.Records[i])
	})
	if len(s.Chosen) == 0 {
		return fmt.Errorf("no document of %s is left to score", s.Gold.Name)
	}
	return nil
}

// explain adds the differences and errors that were asked for to the kth parser's score.
func (s *scoring) explain(ctx context.Context, k int, parser *ParserScore) (err error) {
	if s.options.Diff != "" {
		for i := range parser.Pairs {
			parser.Pairs[i].Diff = s.Diff(ctx, k, &parser.Pairs[i])
		}
	}
	if s.options.Errors && s.Gold.Notation.Shape == lang.Tree {
		parser.Errors = s.TreeErrors(k, parser.Pairs)
	} else if s.options.Errors {
		parser.Errors, err = s.classify(ctx, k, parser.Pairs)
	}
	return err
}
