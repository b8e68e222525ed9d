package command

import (
	"context"
	"fmt"
	"slices"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/front/render"
)

var scoreCommand = Command{
	Usage:   "score GOLD PRED...",
	Summary: "Score predictions: exact Smatch for graphs, UAS and LAS for treebanks, exact match and more for trees",
	Help: `Score predictions against the gold. Each is a stored corpus, a file, or - (standard input).

Documents are paired by id if both sides have ids of their own, and otherwise by
position. Ids or texts that contradict the pairing are an error. A blank or broken
prediction keeps its place and scores 0. With several PRED, each is tested against
the first.

Smatch is exact, so it differs a little from the figures of smatch.py and of the
PMB's script. Trees are also compared up to the order of commutative arguments and
the names of variables. The rule file equivalence says which those are; to change
that, give rules that use it.

UAS and LAS are those of the CoNLL 2018 shared task. They need the gold's words.`,
	Example: `graft score test.sbn byt5.sbn llama.sbn
graft score test byt5.sbn --errors --where 'vpe(Site, _)' --rules ellipsis
graft score test byt5.sbn --diff p80/d2022
graft score gen.tsv predicted.txt --by 3
graft score test.json predicted.txt --geobase geobase.pl --per-doc`,
	defaults: func() Request {
		return &Score{TableOutput: defaultTableOutput, PairBy: "auto", Effort: graft.DefaultEffort, Resamples: graft.DefaultResamples}
	},
}

// Score is the request to compare predictions with the gold.
type Score struct {
	Gold        string   `name:"gold" arg:"required" complete:"corpora" file:"read"`
	Predictions []string `name:"predictions" arg:"required" complete:"corpora" file:"read"`
	Selection
	Reading
	TableOutput
	PerDoc      bool   `name:"per-doc" help:"print a row for each pair, or for each error if those are asked for"`
	By          string `name:"by" value:"KEY" excludes:"diff" help:"print a row for each value of the field KEY of the gold"`
	Errors      bool   `name:"errors" help:"print each class of error with its share and examples"`
	Diff        string `name:"diff" value:"ID" excludes:"per-doc" help:"show the pair with this ID or number side by side"`
	PairBy      string `name:"pair-by" value:"METHOD" choices:"auto id position" help:"pair documents by this METHOD: auto, or id or position with no check of the texts"`
	Geobase     string `name:"geobase" value:"FILE" file:"read" help:"also compare the answers that FunQL programs give on the facts in this FILE"`
	Effort      int    `name:"effort" value:"N" min:"1" help:"report bounds for a pair that takes more than N steps to prove"`
	Resamples   int    `name:"resamples" value:"N" min:"1" help:"draw N bootstrap samples, and ten times as many for the paired test"`
	Seed        uint64 `name:"seed" value:"N" help:"seed the samples with N"`
	PredAs      string `name:"pred-as" value:"LAYOUT" help:"read PRED in this LAYOUT; the other format and keys apply to GOLD"`
	PredKey     string `name:"pred-key" value:"KEY" help:"KEY or column of the meaning in PRED"`
	PredIDKey   string `name:"pred-id-key" value:"KEY" help:"KEY or column of the id in PRED"`
	PredTextKey string `name:"pred-text-key" value:"KEY" help:"KEY or column of the text in PRED"`
}

const maxResamples = 1_000_000

func (r *Score) run(ctx context.Context, c *call) error {
	if r.Resamples > maxResamples {
		return usagef("%s must be at most %d", field.Name("resamples"), maxResamples)
	}
	filter, err := r.filter(c, len(r.RuleFiles) > 0) // rules may say which trees are equivalent
	if err != nil {
		return err
	}
	bar := c.progress("scoring")
	scores, err := c.db().Score(ctx, c.inputs(r.Gold)[0], c.inputs(r.Predictions...), graft.ScoreOptions{
		ReadOptions:       r.readOptions(),
		PredictionOptions: graft.ReadOptions{As: r.PredAs, MeaningKey: r.PredKey, IDKey: r.PredIDKey, TextKey: r.PredTextKey},
		PairBy:            r.PairBy, Filter: filter, By: r.By, Diff: r.Diff, Errors: r.Errors, Geobase: r.Geobase,
		Effort: r.Effort, Resamples: r.Resamples, Seed: r.Seed, Progress: bar.Set,
	})
	bar.Stop()
	if field.Mentions(err, "meaning-key") {
		return field.Errorf("%w (in PRED, with %s)", err, field.Name("pred-key"))
	} else if err != nil {
		return err
	}
	c.warn(scores.Warnings...)
	if scores.Counted != "" {
		c.notef("%s", scores.Counted)
	}
	for _, parser := range scores.Parsers {
		if parser.Unproved > 0 {
			c.warn(fmt.Sprintf("%s: a limit stopped the proof for %s, so scores are given as bounds, LOW..HIGH; %s shows which, and a higher %s may close them",
				parser.Name, render.Count(parser.Unproved, "pair"), c.Spell("per-doc"), c.Spell("effort")))
		}
	}
	c.Destination = r.destination(c.Env, slices.Concat([]string{r.Gold, r.Geobase}, r.Predictions, filter.RuleFiles())...)
	c.setTables(r.tables(newScoreReport(scores, r.By, c.Destination.Format))...)
	return nil
}

func (r *Score) tables(report *scoreReport) []Table {
	switch {
	case r.Diff != "":
		return report.diffs(r.Errors)
	case r.Errors && r.PerDoc:
		return []Table{{Cells: report.errors()}}
	case r.Errors:
		return []Table{{Cells: report.classes()}}
	case r.PerDoc:
		return []Table{{Cells: report.pairs()}}
	}
	return report.summary()
}
