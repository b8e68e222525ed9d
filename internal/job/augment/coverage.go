package augment

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/base/parallel"
	"github.com/graft/graft/internal/job/ask"
	"github.com/graft/graft/internal/job/structure"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/results"
)

// targets are the values of one kind in a corpus, with the records that have each.
type targets struct {
	results.Reach
	unreached map[string]int
}

func newTargets() *targets { return &targets{unreached: map[string]int{}} }

func (t *targets) add(key string) {
	t.unreached[key]++
	t.AllRecords++
	t.AllDistinct = len(t.unreached)
}

func (t *targets) reach(key string) {
	if records, ok := t.unreached[key]; ok {
		t.Records, t.Distinct = t.Records+records, t.Distinct+1
		delete(t.unreached, key)
	}
}

// cover returns the reach of the output into the corpus Against.
func (r *run) cover(ctx context.Context) (*results.Coverage, error) {
	if r.Against.Notation != r.Notation {
		return nil, fmt.Errorf("%s is in %s, so it cannot be compared with pairs in %s", r.Against.Name, r.Against.Notation, r.Notation)
	}
	learned, err := structure.Learn(ctx, r.Rules, r.Against.Corpus, r.Corpora...)
	if err != nil {
		return nil, err
	}
	pairs, meanings, templates := newTargets(), newTargets(), newTargets()
	visit := func(records []corpora.Record, note func(*targets, string)) error {
		for batch := range slices.Chunk(records, ask.BatchSize) {
			spellings, keys, err := r.keysOf(ctx, learned, batch)
			if err != nil {
				return err
			}
			for i, meaning := range spellings {
				note(pairs, batch[i].Text+"\t"+meaning)
				note(meanings, meaning)
				note(templates, cmp.Or(keys[i], meaning))
			}
		}
		return nil
	}
	err = visit(r.Against.Records, (*targets).add)
	err = cmp.Or(err, visit(r.Originals, (*targets).reach))
	for batch := range slices.Chunk(r.pairs, ask.BatchSize) {
		records := make([]corpora.Record, len(batch))
		for i, p := range batch {
			records[i] = corpora.Record{Text: p.text, Meaning: p.meaning}
		}
		err = cmp.Or(err, visit(records, (*targets).reach))
	}
	return &results.Coverage{Pairs: pairs.Reach, Meanings: meanings.Reach, Templates: templates.Reach}, err
}

// keysOf returns the canonical meaning and the key of the template of each record.
func (o *Output) keysOf(ctx context.Context, learned structure.Structure, records []corpora.Record) (meanings, keys []string, err error) {
	bare := &corpora.Corpus{Spelling: o.Spelling} // Without texts it is quicker to build.
	for _, r := range records {
		bare.Records = append(bare.Records, corpora.Record{Meaning: r.Meaning})
	}
	templates, err := learned.Templates(ctx, bare)
	if err != nil {
		return nil, nil, err
	}
	meanings = make([]string, len(records))
	keys = make([]string, len(records))
	return meanings, keys, parallel.For(ctx, len(records), func(i int) error {
		meanings[i] = canonical(o.Notation, records[i].Meaning)
		keys[i] = corpora.TemplateKey(templates[i])
		return nil
	})
}

// canonical spells a meaning so that equal meanings are equal strings. One that does not parse stays as it is.
func canonical(notation *lang.Notation, meaning string) string {
	m, err := notation.Parse(meaning)
	if err == nil {
		return notation.Format(m)
	}
	return meaning
}

func parses(notation *lang.Notation, meaning string) bool {
	_, err := notation.Parse(meaning)
	return err == nil
}
