package induce

import (
	"cmp"
	"context"
	"maps"
	"math/rand/v2"
	"slices"
)

// Left to itself, EM finds words for any common symbol: a role label takes the articles, and lambda takes "show me".
// What gives such a symbol away is that its words are about as frequent in the records that lack it. So the symbols
// are put on trial: leaves are learned, the symbols whose words tell least about them become wordless, and the rest
// are tried again, since they may have lost their words to those.
const (
	// trialSize bounds the records of a trial. Structure is common, so a sample shows it.
	trialSize   = 4000
	trialRounds = 2
	maxTrials   = 6
	// minRecords is the fewest records of a trial in which a symbol must occur to be judged.
	minRecords = 20
	// minSupport is the least support of a rare symbol that has words. One that is in every record needs twice as much.
	minSupport = 0.3
	// A symbol with less than fullSupport is optional.
	fullSupport = 0.5
)

// findWordless adds to the signature's wordless categories, and returns the new ones, the commonest first.
func (l learner) findWordless(ctx context.Context, s *signature, sources []source) ([]string, error) {
	if len(sources) > trialSize {
		sample := make([]source, trialSize)
		for i, n := range rand.New(rand.NewPCG(0, 0)).Perm(len(sources))[:trialSize] {
			sample[i] = sources[n]
		}
		sources = sample
	}
	found := map[string]float64{} // with the number of records
	for trial := range maxTrials {
		examples := s.examples(sources)
		m, err := l.learn(ctx, examples, trialRounds, nil)
		if err != nil {
			return nil, err
		}
		support, shortfalls, worst := m.support(examples), map[*symbol]float64{}, 0.0
		for _, symbol := range s.symbols {
			if symbol.wordless || m.records[symbol.sense] < minRecords || l.known.lists(symbol.category) || l.known.lists(symbol.name) {
				continue
			}
			s.optional[symbol.sense] = support[symbol.sense] < fullSupport
			share := m.records[symbol.sense] / float64(len(examples))
			shortfalls[symbol] = minSupport*(1+share*share) - support[symbol.sense]
			worst = max(worst, shortfalls[symbol])
		}
		if worst == 0 {
			break
		}
		// An early trial silences only the worst symbols, since the others may regain the words that those had taken.
		for symbol, shortfall := range shortfalls {
			if shortfall > 0 && (shortfall > worst/2 || trial >= maxTrials/2) {
				s.silence(symbol.category)
				found[symbol.category] = m.records[symbol.sense]
			}
		}
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b string) int { return cmp.Or(cmp.Compare(found[b], found[a]), cmp.Compare(a, b)) }), nil
}

// support returns, for each sense, the share of its records in which it has a word that is owed to it. A word that
// was given or is an anchor counts in full, and one that occurs only once proves nothing.
func (m *model) support(examples []*example) []float64 {
	support := make([]float64, len(m.uses))
	best := map[sense]float64{}
	for _, e := range examples {
		clear(best)
		for u, leaf := range e.leaves {
			s := e.units[u].sense
			for _, p := range e.pairsOf(u)[leaf.from:leaf.to] {
				if e.given || slices.ContainsFunc(e.anchors, func(a anchor) bool { return a.unit == u && a.overlaps(leaf) }) {
					best[s] = 1
				} else if m.occurrences[m.wordOf[p]] > 1 {
					best[s] = max(best[s], float64(m.owed[p]))
				}
			}
		}
		for s, share := range best {
			support[s] += share / m.records[s]
		}
	}
	return support
}
