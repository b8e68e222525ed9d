package split

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/job/ask"
)

// A Piece is the records of a new corpus.
type Piece struct {
	// Suffix ends its name: train, dev, test or a number of shots.
	Suffix  string
	Records []corpora.Record
	// Templates counts those of a part of a split by template.
	Templates int
}

// Run divides the selected records of a corpus, and takes some numbers of shots from the training part.
// By [Query], the selected records are the test part instead, and the others are divided at random.
func Run(ctx context.Context, c ask.Named, selection ask.Selection, plan Plan, shots []int) (pieces []Piece, err error) {
	var parts [3][]corpora.Record
	others := selection.Narrow(c.Corpus)
	if plan.Method == Query {
		plan.Method = Random
		parts[Test] = c.Records
		selection.Banned.Add(parts[Test]) // so that no test utterance is trained on
		c.Records = slices.DeleteFunc(others, func(r corpora.Record) bool { return selection.Banned.Has(r.Text) })
		switch {
		case len(parts[Test]) == 0:
			return nil, fmt.Errorf("the query picks no record of %s", c.Name)
		case len(c.Records) == 0:
			return nil, fmt.Errorf("the query leaves no record of %s for training", c.Name)
		}
	}
	result, err := Divide(ctx, c.Corpus, plan)
	if err != nil {
		return nil, err
	}
	for i, part := range result.Parts {
		parts[part] = append(parts[part], c.Records[i])
	}
	for part, records := range parts {
		if len(records) > 0 && len(parts[Dev])+len(parts[Test]) > 0 {
			pieces = append(pieces, Piece{Part(part).String(), records, result.Templates[part]})
		}
	}
	for _, n := range slices.Compact(slices.Sorted(slices.Values(shots))) {
		records, err := Shots(parts[Train], n, plan.Seed)
		if err != nil {
			return nil, err
		}
		pieces = append(pieces, Piece{Suffix: strconv.Itoa(n), Records: records})
	}
	return pieces, nil
}
