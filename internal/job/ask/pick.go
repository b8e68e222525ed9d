package ask

import (
	"context"
	"fmt"
	"slices"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/storage"
)

// Pick returns the numbers of the records of a corpus that a goal names in its first column of
// documents, nodes or boxes. Of the other corpora, the goal sees those that it or its rules name.
func (r Rules) Pick(ctx context.Context, goal string, corpus *storage.Corpus, others []*storage.Corpus) (map[int]bool, error) {
	s, err := r.openAround(goal, corpus, others)
	if err != nil {
		return nil, err
	}
	picked := map[int]bool{}
	return picked, s.Each(ctx, goal, func(row []value.Value) error {
		column := slices.IndexFunc(row, func(v value.Value) bool { return v.AnchorKind() != value.Invalid })
		if column < 0 {
			return fmt.Errorf("the goal %s has no column of documents, nodes or boxes: name one with a variable, as in token(D, _, did)", goal)
		}
		at := s.Bank.Locate(row[column])
		if at.Corpus == corpus {
			picked[at.Record] = true
		}
		return nil
	})
}

// openAround begins a session on a corpus, and on those of the others that the goal or its rules name.
func (r Rules) openAround(goal string, corpus *storage.Corpus, others []*storage.Corpus) (*Session, error) {
	query, err := r.Prepare(goal)
	if err != nil {
		return nil, err
	}
	alone, err := r.Open(corpus)
	if err != nil {
		return nil, err
	}
	names, err := alone.corpusNames(query)
	if err != nil {
		return nil, err
	}
	seen := []*storage.Corpus{corpus}
	for _, other := range others {
		named := slices.ContainsFunc(names, func(n engine.Name) bool { return n.Symbol == other.Name })
		if named && other.Name != corpus.Name {
			seen = append(seen, other)
		}
	}
	return r.Open(seen...)
}

// A TextSet holds utterances, whatever their case, spacing and final mark.
type TextSet map[string]bool

// Has reports whether the set holds a text. It never holds the empty one.
func (s TextSet) Has(text string) bool {
	return len(s) > 0 && text != "" && s[corpora.TextKey(text)]
}

// Add adds the records' texts.
func (s TextSet) Add(records []corpora.Record) {
	for _, r := range records {
		s[corpora.TextKey(r.Text)] = true
	}
}

// A Selection is some of a corpus's records.
type Selection struct {
	// Picked has the records that a goal picks. It is nil if there was no goal, which picks all.
	Picked map[int]bool
	// Banned has the texts that are left out in any case.
	Banned TextSet
}

// Has reports whether the record of that number is selected.
func (s Selection) Has(c *corpora.Corpus, record int) bool {
	return (s.Picked == nil || s.Picked[record]) && !s.Banned.Has(c.Records[record].Text)
}

// Narrow leaves the selected records in c, and returns the others.
func (s Selection) Narrow(c *corpora.Corpus) (others []corpora.Record) {
	selected := c.Records[:0]
	for i, r := range c.Records {
		if s.Has(c, i) {
			selected = append(selected, r)
		} else {
			others = append(others, r)
		}
	}
	c.Records = selected
	return others
}
