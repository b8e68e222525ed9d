package score

import (
	"context"
	"fmt"
	"strconv"

	"github.com/graft/graft/internal/base/parallel"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/fault"
	"github.com/graft/graft/lang/tree"

	"github.com/graft/graft/builtins/smatch"
	"github.com/graft/graft/corpora/pairing"
)

// find returns the gold records that have an id or, failing that, a number from 1. With no id, it returns all.
func (c *Comparison) find(id string) (records []int, err error) {
	s := c.Gold
	for i := range s.Records {
		if s.Records[i].ID == id || id == "" {
			records = append(records, i)
		}
	}
	if records != nil || id == "" {
		return records, nil
	}
	n, err := strconv.Atoi(id)
	if err == nil && 1 <= n && n <= len(s.Records) {
		return []int{n - 1}, nil
	}
	return nil, fmt.Errorf("%s has no document %q: give an id, or a number from 1 to %d", s.Name, id, len(s.Records))
}

// compareAll returns the pairs of each prediction. It warns of each gold graph
// that is ill-formed but can be scored. One that cannot is an error.
func (c *Comparison) compareAll(ctx context.Context) (pairs [][]Pair, err error) {
	pairs = make([][]Pair, len(c.predictions))
	for k := range pairs {
		pairs[k] = make([]Pair, len(c.chosen))
	}
	if c.Gold.Notation.Shape == lang.Graph {
		first, _ := c.Gold.Notation.ParseGraph(c.Gold.Records[c.chosen[0]].Meaning) // a fault is reported below
		c.hasWords = first.HasWords()
		c.Rooted = !first.HasBoxes() && !c.hasWords
	}
	faults := make([]error, len(c.chosen))
	err = parallel.For(ctx, len(c.chosen), func(i int) (err error) {
		faults[i], err = c.compare(ctx, c.chosen[i], func(k int) *Pair { return &pairs[k][i] })
		if c.Progress != nil {
			c.Progress(i+1, len(c.chosen))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return pairs, c.judgeGold(faults)
}

const maxWarnings = 10

func (c *Comparison) judgeGold(faults []error) error {
	var warnings []string
	for i, cause := range faults {
		if cause == nil {
			continue
		}
		place, reason := describe(c.Gold, c.chosen[i]), fault.ReasonOf(cause)
		if isUnread(cause) {
			return fmt.Errorf("%s: the gold meaning cannot be scored: %w", place, cause)
		}
		warnings = append(warnings, fmt.Sprintf("%s: the gold graph is ill-formed (%s: %v), and is scored as it stands", place, reason, cause))
	}
	more := len(warnings) - maxWarnings
	if more > 1 {
		warnings = append(warnings[:maxWarnings], fmt.Sprintf("%s: and so are %d more", c.Gold.Name, more))
	}
	c.Warnings = append(c.Warnings, warnings...)
	return nil
}

// isUnread reports whether a meaning's fault has kept some of it from being read.
func isUnread(cause error) bool {
	reason := fault.ReasonOf(cause)
	return reason == fault.Empty || reason == fault.Syntax
}

// describe gives a record's place, and its id unless that is only its number.
func describe(s pairing.Side, record int) string {
	id := s.Records[record].ID
	if id != strconv.Itoa(record+1) {
		return s.Place(record) + ": id " + id
	}
	return s.Place(record)
}

// compare fills in each prediction's pair for one record, and returns the fault in the gold meaning. It fails if a pair cannot be compared.
func (c *Comparison) compare(ctx context.Context, record int, pairOf func(prediction int) *Pair) (goldFault, err error) {
	gold := &c.Gold.Records[record]
	read := c.readTree
	if c.hasWords {
		read = c.readWords
	} else if c.Gold.Notation.Shape == lang.Graph {
		read = func(text string) (judge, error) { return c.readGraph(ctx, text) }
	}
	judge, goldFault := read(gold.Meaning)
	for k, predictions := range c.predictions {
		pair := pairOf(k)
		pair.Number = record + 1
		pair.ID = gold.ID
		pair.Text = gold.Text
		if err := judge(pair, predictions.Records[record].Meaning); err != nil {
			return nil, fmt.Errorf("%s: its words are not those of %s, and %w", predictions.Place(record), describe(c.Gold, record), err)
		}
	}
	return goldFault, nil
}

// Counted says which triples Smatch counts, if the gold's notation has an official metric that counts others.
func (c *Comparison) Counted() string {
	switch {
	case c.Gold.Notation.FrameworkOf != nil:
		return "this is exact Smatch, and not MRP's own F1. It counts a triple for each node, labelled or not, " +
			"for each top, property, edge and attribute of an edge, and for the characters that a node's anchors cover"
	case c.Gold.Records[0].SentenceNumber() > 0:
		return "this is exact Smatch, and not AnCast. It counts the triples of each sentence's graph, " +
			"and neither its alignment nor the document-level annotation"
	}
	return ""
}

// A judge scores predictions against one gold meaning. Its only error is [errOtherWords].
type judge func(pair *Pair, predicted string) error

func (c *Comparison) readGraph(ctx context.Context, text string) (judge, error) {
	m, goldErr := c.Gold.Notation.ParseChecked(text)
	gold := smatch.TriplesOf(m.Graph)
	var goldItems map[string][]item
	if !c.Rooted {
		goldItems = itemsOf(gold)
	}
	return func(pair *Pair, predicted string) error {
		triples := gold
		reason := fault.Reason("")
		if predicted != text {
			triples, reason = smatch.ReadPrediction(ctx, c.Gold.Notation, gold, predicted, c.Effort)
		}
		r := smatch.Match(ctx, gold, triples, c.Effort)
		pair.Matched = r.Matched
		pair.AtMost = r.AtMost
		pair.Predicted = triples.Len()
		pair.Gold = gold.Len()
		pair.IllFormed = string(reason)
		switch {
		case m.Graph.Source != nil: // The aspects of AMR mean little in MRP's other frameworks.
		case c.Rooted:
			pair.Kinds = scoreAspects(ctx, gold, triples, r, c.Effort)
		case triples == gold:
			pair.Kinds = scoreBoxedKinds(goldItems, goldItems)
		default:
			pair.Kinds = scoreBoxedKinds(goldItems, itemsOf(triples))
		}
		return nil
	}, goldErr
}

func (c *Comparison) readTree(text string) (judge, error) {
	gold, goldErr := c.Gold.Notation.ParseTree(text)
	return func(pair *Pair, predicted string) error {
		pair.Gold = 1
		program, err := c.Gold.Notation.ParseTree(predicted)
		switch {
		case err != nil:
			pair.IllFormed = string(fault.ReasonOf(err))
		case goldErr == nil && tree.Equal(gold, program):
			pair.Matched, pair.AtMost, pair.Predicted = 1, 1, 1
			pair.Equivalent, pair.SubtreeF1 = Bounds{Low: 1, High: 1}, Bounds{Low: 1, High: 1}
			pair.SameDenotation = c.Geobase != ""
		default:
			pair.Predicted = 1
		}
		return nil
	}, goldErr
}
