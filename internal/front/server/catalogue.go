package server

import (
	"context"
	"slices"

	"github.com/graft/graft"
	"github.com/graft/graft/docs"
	"github.com/graft/graft/internal/front/render"
)

// A catalogue is what the page offers before anything has been asked.
type catalogue struct {
	// Store is empty for the samples.
	Store   string         `json:"store"`
	Corpora []graft.Corpus `json:"corpora"`
	// Topics are those of the cookbook's questions.
	Topics  []string `json:"topics"`
	Formats []string `json:"formats"`
	Shipped []string `json:"shipped"`
}

func (j job) catalogue(ctx context.Context) (catalogue, error) {
	db, stored, err := j.env().Corpora(ctx)
	if err != nil {
		return catalogue{}, err
	}
	var topics []string
	for _, r := range recipesIn(docs.Cookbook) {
		topics = append(topics, r.topic)
	}
	return catalogue{db.Path(), stored, slices.Compact(topics), render.Formats(), graft.ShippedRules()}, nil
}

// predicates lists what a goal can use, for completion.
func (j job) predicates(context.Context) ([]graft.Predicate, error) {
	program, err := j.program()
	if err != nil {
		return nil, err
	}
	return program.Predicates(), nil
}
