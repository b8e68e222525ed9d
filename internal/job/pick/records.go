package pick

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/base/jsontext"
)

// Records returns the picked records in order. A demonstration has fields that name its target, in place of any of those names.
func (job Job) Records(result *Result) (records []corpora.Record) {
	for target, picks := range result.Picks {
		for i, number := range picks {
			record := job.Pool.Records[number]
			if job.Targets != nil {
				record.Fields = withFields(record.Fields, targetFields(&job.Targets.Records[target], i+1))
			}
			records = append(records, record)
		}
	}
	return records
}

// textKey is the same for texts that differ only in case, spacing or a final mark.
// It is in capitals, since a letter may have two small forms, as Greek's Σ has.
func textKey(text string) string {
	key := corpora.TextKey(text)
	return strings.ToUpper(cmp.Or(strings.TrimRightFunc(key, isFinalMark), key))
}

func isFinalMark(r rune) bool { return unicode.Is(unicode.Sentence_Terminal, r) }

func targetFields(target *corpora.Record, rank int) []corpora.Field {
	return []corpora.Field{
		{Key: "target_id", JSON: string(jsontext.AppendQuote(nil, target.ID))},
		{Key: "target_text", JSON: string(jsontext.AppendQuote(nil, target.Text))},
		{Key: "rank", JSON: strconv.Itoa(rank)},
	}
}

func withFields(own, added []corpora.Field) []corpora.Field {
	kept := slices.DeleteFunc(slices.Clone(own), func(f corpora.Field) bool {
		return slices.ContainsFunc(added, func(other corpora.Field) bool { return other.Key == f.Key })
	})
	return append(kept, added...)
}
