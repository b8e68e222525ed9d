package graft

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/base/field"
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

const byQuery = "query"

// Split stores parts of a corpus as new corpora, all or none. Records keep their
// order, ids and spans, and the corpus itself stays.
func (db *DB) Split(ctx context.Context, name string, options SplitOptions) ([]SplitPart, error) {
	if err := options.settle(); err != nil {
		return nil, err
	}
	corpus, parts, templates, err := db.divide(ctx, name, options)
	if err != nil {
		return nil, err
	}
	var (
		made    []named
		summary []SplitPart
	)
	add := func(suffix string, records []corpora.Record, templates int) {
		part := *corpus
		part.Records = records
		n := named{cmp.Or(options.Prefix, name) + "_" + suffix, &part}
		made, summary = append(made, n), append(summary, SplitPart{n.name, len(records), templates})
	}
	for part, records := range parts {
		if len(records) > 0 && len(parts[split.Dev])+len(parts[split.Test]) > 0 {
			add(split.Part(part).String(), records, templates[part])
		}
	}
	for _, n := range slices.Compact(slices.Sorted(slices.Values(options.Shots))) {
		shots, err := split.Shots(parts[split.Train], n, options.Seed)
		if err != nil {
			return nil, err
		}
		add(strconv.Itoa(n), shots, 0)
	}
	if slices.ContainsFunc(made, func(n named) bool { return n.name == name }) {
		return nil, fmt.Errorf("a part would replace %s itself; choose another prefix", name)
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
	return nil
}

// divide returns the corpus, and the records and the number of templates of each [split.Part].
func (db *DB) divide(ctx context.Context, name string, options SplitOptions) (corpus *corpora.Corpus, parts [3][]corpora.Record, templates [3]int, err error) {
	method := split.Method(cmp.Or(options.By, string(split.Random)))
	if options.By == byQuery {
		method = split.Random // for a development part
		corpus, parts[split.Test], err = db.carve(ctx, name, options.Filter)
	} else {
		corpus, err = db.filtered(ctx, name, options.Filter)
	}
	if err != nil {
		return nil, parts, templates, err
	}
	plan := split.Plan{Method: method, Dev: split.Size(options.Dev), Test: split.Size(options.Test), Seed: options.Seed}
	if method == split.Template || method == split.TMCD {
		plan.Structure, err = learnStructure(ctx, options.Program, options.Options, corpus)
		if err != nil {
			return nil, parts, templates, err
		}
	}
	result, err := split.Divide(ctx, corpus, plan)
	if err != nil {
		return nil, parts, templates, err
	}
	for i, part := range result.Parts {
		parts[part] = append(parts[part], corpus.Records[i])
	}
	return corpus, parts, result.Templates, nil
}

// carve returns the records that the filter picks, and the rest of the corpus
// without any record that shares a text with them.
func (db *DB) carve(ctx context.Context, name string, filter Filter) (rest *corpora.Corpus, picked []corpora.Record, err error) {
	rest, chosen, err := db.picked(ctx, name, filter)
	if err != nil {
		return nil, nil, err
	}
	banned, err := db.textsOf(ctx, filter.Exclude)
	if err != nil {
		return nil, nil, err
	}
	var others []corpora.Record
	for i, r := range rest.Records {
		if chosen[i] {
			picked = append(picked, r)
		} else {
			others = append(others, r)
		}
	}
	banned.add(picked)
	switch rest.Records = slices.DeleteFunc(others, banned.has); {
	case len(picked) == 0:
		return nil, nil, fmt.Errorf("the query picks no record of %s", name)
	case len(rest.Records) == 0:
		return nil, nil, fmt.Errorf("the query leaves no record of %s for training", name)
	}
	return rest, picked, nil
}
