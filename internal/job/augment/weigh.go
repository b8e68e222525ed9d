package augment

import (
	"context"
	"fmt"

	"github.com/graft/graft/engine/value"
)

// weigh gives each candidate's pair its shortest segment and its highest priority. It reads all that
// the rules derive, which is one pass over what the engine holds; asking about some would make it build indexes.
func (e *evaluation) weigh(ctx context.Context, candidates []candidate) error {
	if len(candidates) == 0 {
		return nil
	}
	pairs := make(map[[2]value.Value]*pair, len(candidates))
	for _, c := range candidates {
		pairs[[2]value.Value{c.text, c.meaning}] = c.pair
	}
	wordsIn := e.counter(e.Notation.Tokenizer.Count)
	tokensIn := e.counter(e.Notation.CountTokens)
	err := e.stream(ctx, e.segments, nil, func(row []value.Value) {
		if p, ok := pairs[[2]value.Value(row)]; ok {
			p.lengths.shorten(wordsIn(row[2]), tokensIn(row[3]))
		}
	})
	if err != nil {
		return err
	}
	highest := map[*pair]value.Value{}
	err = e.stream(ctx, e.priorities, nil, func(row []value.Value) {
		p, wanted := pairs[[2]value.Value(row)]
		if wanted && (highest[p] == value.None || e.Compare(row[2], highest[p]) > 0) {
			highest[p] = row[2]
		}
	})
	for _, c := range candidates {
		priority, given := highest[c.pair]
		number, isNumber := e.AsFloat(priority)
		if given && !isNumber {
			return fmt.Errorf("augmented_field gives %q the priority %s, which is no number", c.pair.text, e.literal(priority))
		}
		c.pair.priority = number
	}
	return err
}

// counter returns a function that measures a segment. It remembers the lengths, since few segments make many pairs.
func (e *evaluation) counter(count func(text string) int) func(segment value.Value) int32 {
	known := map[value.Value]int32{}
	return func(segment value.Value) int32 {
		if _, ok := known[segment]; !ok {
			known[segment] = int32(count(string(e.appendSegment(nil, segment))))
		}
		return known[segment]
	}
}
