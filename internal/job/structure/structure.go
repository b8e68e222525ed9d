// Package structure tells the templates, atoms and compounds of meanings. The shipped rule
// files entities and compositional define them, with whatever a user's program overrides.
package structure

import (
	"context"
	_ "embed"
	"slices"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/internal/job/ask"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/storage"
)

var (
	//go:embed structure.dl
	structureRules string
	//go:embed learned.dl
	learnedRules string
)

// unstored is the name of a corpus that is built only to be asked about.
const unstored = "(unstored)"

// A Structure gives the same answer about a meaning in any corpus.
type Structure struct {
	// Rules are the user's, with the places of names as they were learned.
	Rules ask.Rules
}

// Learn returns the structure that a user's rules give to meanings.
//
// It learns from c and the others which places hold names, and then fixes those places as facts. So a
// meaning has the same template in whatever batch it is asked about, and even if it comes without a text.
func Learn(ctx context.Context, user ask.Rules, c *corpora.Corpus, others ...*storage.Corpus) (Structure, error) {
	user.Hint = nil // The goals are not the user's.
	learner, err := user.After(ask.File("structure", structureRules))
	if err != nil || c.Notation.Shape == lang.Graph {
		return Structure{learner}, err
	}
	built, err := ask.Build(ctx, ask.Named{Name: unstored, Corpus: c})
	if err != nil {
		return Structure{}, err
	}
	session, err := learner.Open(slices.Concat(others, built)...)
	if err != nil {
		return Structure{}, err
	}
	lines := []string{structureRules, learnedRules}
	err = session.Each(ctx, "graft_fact(Fact)", func(row []value.Value) error {
		lines = append(lines, session.Text(row[0])+".")
		return nil
	})
	if err != nil {
		return Structure{}, err
	}
	learned, err := user.After(ask.File("structure", strings.Join(lines, "\n")))
	return Structure{learned}, err
}

// Templates returns the template of each record's meaning, as far as that parses.
func (s Structure) Templates(ctx context.Context, c *corpora.Corpus) ([]lang.Meaning, error) {
	templates := make([]lang.Meaning, len(c.Records))
	if c.Notation.Shape == lang.Graph {
		for i, r := range c.Records {
			templates[i], _ = c.Notation.Parse(r.Meaning)
		}
		return templates, nil
	}
	return templates, s.each(ctx, c, "graft_template(Doc, Item)", func(session *ask.Session, record int, template value.Value) {
		templates[record].Term = session.Tree(template)
	})
}

// Atoms returns the atoms of each record's meaning, each as often as it occurs.
func (s Structure) Atoms(ctx context.Context, c *corpora.Corpus) ([][]string, error) {
	return s.items(ctx, c, "graft_atom(Doc, N, Item)")
}

// Compounds returns the compounds of each record's meaning, each as often as it occurs.
func (s Structure) Compounds(ctx context.Context, c *corpora.Corpus) ([][]string, error) {
	return s.items(ctx, c, "graft_compound(Doc, N, Item)")
}

func (s Structure) items(ctx context.Context, c *corpora.Corpus, goal string) ([][]string, error) {
	items := make([][]string, len(c.Records))
	return items, s.each(ctx, c, goal, func(session *ask.Session, record int, item value.Value) {
		items[record] = append(items[record], session.Text(item))
	})
}

// each runs a goal whose first column is a document, and gives visit the last column of each row.
func (s Structure) each(ctx context.Context, c *corpora.Corpus, goal string, visit func(session *ask.Session, record int, item value.Value)) error {
	first := 0
	for records := range slices.Chunk(c.Records, ask.BatchSize) {
		batch := &corpora.Corpus{Spelling: c.Spelling, Records: records}
		session, err := s.Rules.About(ctx, ask.Named{Name: unstored, Corpus: batch})
		if err != nil {
			return err
		}
		err = session.Each(ctx, goal, func(row []value.Value) error {
			visit(session, first+session.Bank.Locate(row[0]).Record, row[len(row)-1])
			return nil
		})
		if err != nil {
			return err
		}
		first += len(records)
	}
	return nil
}
