package augment

import (
	"cmp"
	"context"
	"iter"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/base/parallel"
	"github.com/graft/graft/lang"
)

// A Reach says how much of one kind of thing in a corpus the output has too.
type Reach struct {
	// Records of the corpus's AllRecords have such a thing that was written.
	Records, AllRecords int
	// Distinct of its AllDistinct different ones were written.
	Distinct, AllDistinct int
}

// Coverage is the reach of an output into another corpus. Templates are
// compared by [corpora.TemplateKey].
type Coverage struct{ Pairs, Meanings, Templates Reach }

// targets are the values of one kind in a corpus, with the records that have each.
type targets struct {
	Reach
	unreached map[string]int
}

func (t *targets) add(key string) {
	if t.unreached == nil {
		t.unreached = map[string]int{}
	}
	t.unreached[key]++
	t.AllRecords, t.AllDistinct = t.AllRecords+1, len(t.unreached)
}

func (t *targets) reach(key string) {
	if records, ok := t.unreached[key]; ok {
		t.Records, t.Distinct = t.Records+records, t.Distinct+1
		delete(t.unreached, key)
	}
}

// A Templater returns the template of each record of a corpus.
type Templater func(context.Context, *corpora.Corpus) ([]lang.Meaning, error)

// Cover returns the reach of the output into a corpus.
func (o *Output) Cover(ctx context.Context, against *corpora.Corpus, templatesOf Templater) (Coverage, error) {
	var pairs, meanings, templates targets
	visit := func(records iter.Seq2[*corpora.Record, error], note func(*targets, string)) error {
		const batchSize = 1 << 14 // parsing is the slow part, so it is done on all cores
		var texts []string
		batch := corpora.Corpus{Spelling: o.Spelling}
		flush := func() error {
			batchTemplates, err := templatesOf(ctx, &batch)
			if err != nil {
				return err
			}
			spellings, keys := make([]string, len(texts)), make([]string, len(texts))
			err = parallel.For(ctx, len(texts), func(i int) error {
				spellings[i], keys[i] = canonical(o.Notation, batch.Records[i].Meaning), corpora.TemplateKey(batchTemplates[i])
				return nil
			})
			for i, meaning := range spellings {
				note(&pairs, texts[i]+"\t"+meaning)
				note(&meanings, meaning)
				note(&templates, cmp.Or(keys[i], meaning))
			}
			texts, batch.Records = texts[:0], batch.Records[:0]
			return err
		}
		for r, err := range records {
			if err != nil {
				return err
			}
			if texts, batch.Records = append(texts, r.Text), append(batch.Records, corpora.Record{Meaning: r.Meaning}); len(texts) == batchSize {
				if err := flush(); err != nil {
					return err
				}
			}
		}
		return flush()
	}
	err := visit(against.All(ctx), (*targets).add)
	if err == nil {
		err = visit(o.Records(ctx), (*targets).reach)
	}
	return Coverage{pairs.Reach, meanings.Reach, templates.Reach}, err
}

// canonical spells a meaning so that equal meanings are equal strings. One that does not parse stays as it is.
func canonical(notation *lang.Notation, meaning string) string {
	if m, err := notation.Parse(meaning); err == nil {
		return notation.Format(m)
	}
	return meaning
}

func parses(notation *lang.Notation, meaning string) bool {
	_, err := notation.Parse(meaning)
	return err == nil
}
