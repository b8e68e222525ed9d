package graft

import (
	"cmp"
	"context"
	"fmt"

	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/job/ask"
	"github.com/graft/graft/internal/job/split"
)

// SplitOptions adjust [DB.Split].
type SplitOptions struct {
	// Filter says which records are divided, except that by query its Where picks the test part.
	// Its Program may also override the rule files entities and compositional, for a split by template or tmcd.
	Filter
	// By is random, template, tmcd, length, meaning-length or query. The default is
	// query if there is a Where and no size or shots, and otherwise random.
	By string
	// Test and Dev are shares of the records if below 1, and otherwise numbers of them.
	// Test is 0.2 by default, unless only Shots is asked for.
	Test, Dev float64
	// Shots lists the sizes of few-shot subsets of the training part. The smaller lie inside the larger.
	Shots []int
	Seed  uint64
	// Prefix starts the new names: PREFIX_train, PREFIX_dev, PREFIX_test, PREFIX_50.
	// The default is the corpus's name.
	Prefix string
	// Replace allows overwriting corpora of those names.
	Replace bool
}

// A SplitPart is a corpus that [DB.Split] made.
type SplitPart struct {
	Name      string
	Documents int
	// Templates counts those of a training, development or test part of a split by template, and is otherwise 0.
	Templates int
}

const byQuery = string(split.Query)

// Split stores parts of a corpus as new corpora, all or none. Records keep their
// order, ids and spans, and the corpus itself stays.
func (db *DB) Split(ctx context.Context, name string, options SplitOptions) ([]SplitPart, error) {
	if err := options.settle(); err != nil {
		return nil, err
	}
	rules, err := options.rules()
	if err != nil {
		return nil, err
	}
	corpus, selection, err := db.selected(ctx, name, options.Filter)
	if err != nil {
		return nil, err
	}
	plan := split.Plan{Method: split.Method(options.By), Dev: split.Size(options.Dev), Test: split.Size(options.Test), Seed: options.Seed, Rules: rules}
	pieces, err := split.Run(ctx, ask.Named{Name: name, Corpus: corpus}, selection, plan, options.Shots)
	if err != nil {
		return nil, err
	}
	var (
		made    []ask.Named
		summary []SplitPart
	)
	for _, piece := range pieces {
		part := ask.Named{Name: cmp.Or(options.Prefix, name) + "_" + piece.Suffix, Corpus: new(*corpus)}
		if part.Name == name {
			return nil, fmt.Errorf("a part would replace %s itself; choose another prefix", name)
		}
		part.Records = piece.Records
		made = append(made, part)
		summary = append(summary, SplitPart{part.Name, len(part.Records), piece.Templates})
	}
	if err := db.put(ctx, options.Replace, made...); err != nil {
		return nil, err
	}
	return summary, nil
}

// settle checks the options and fills in the defaults.
func (o *SplitOptions) settle() error {
	for _, size := range []float64{o.Test, o.Dev} {
		if !(0 <= size && size < 1) && size != float64(uint32(size)) {
			return fmt.Errorf("the size %v is neither a share below 1 nor a whole number", size)
		}
	}
	sized := o.Test > 0 || o.Dev > 0
	if o.By == "" && o.Where != "" && !sized && len(o.Shots) == 0 {
		o.By = byQuery
	}
	switch {
	case o.By == byQuery && o.Where == "":
		return field.Errorf("a split by query needs %s GOAL", field.Name("where"))
	case o.By == byQuery && o.Test > 0:
		return field.Errorf("a split by query takes no %s: the query picks the test part", field.Name("test"))
	case o.By != byQuery && o.Test == 0 && (o.By != "" || sized || len(o.Shots) == 0):
		o.Test = 0.2
	}
	o.By = cmp.Or(o.By, string(split.Random))
	return nil
}
