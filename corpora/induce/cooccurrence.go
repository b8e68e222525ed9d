package induce

import (
	"context"
	"math"
	"slices"
)

// A pair is the number of a sense together with a word that occurs in one of its examples. A stem pair likewise
// has a sense and a stem.
type pair int32

// A pairing numbers the pairs of some examples, so that statistics about them can be kept in arrays.
type pairing struct {
	// These are indexed by pair.
	senseOf  []sense
	wordOf   []word
	stemPair []pair

	stemPairs int
}

// pairUp sets the examples' pairs. It takes the senses one at a time, and so needs no hashing.
func pairUp(examples []*example, v *vocabulary) *pairing {
	type use struct{ example, unit int32 }
	uses := make([][]use, len(v.senses.texts))
	for i, e := range examples {
		e.pairs = make([]pair, len(e.units)*len(e.words))
		for u, unit := range e.units {
			if !unit.wordless {
				uses[unit.sense] = append(uses[unit.sense], use{int32(i), int32(u)})
			}
		}
	}
	p := &pairing{}
	// These hold the latest pair of each word and stem, which is the current sense's unless it is below that sense's first.
	ofWord := slices.Repeat([]pair{none}, len(v.letters))
	ofStem := slices.Repeat([]pair{none}, len(v.stems.texts))
	for s, uses := range uses {
		first, firstOfStems := pair(len(p.wordOf)), pair(p.stemPairs)
		for _, use := range uses {
			e := examples[use.example]
			row := e.pairsOf(int(use.unit))
			for at, w := range e.words {
				stem := v.stemOf[w]
				if ofWord[w] < first {
					if ofStem[stem] < firstOfStems {
						ofStem[stem] = pair(p.stemPairs)
						p.stemPairs++
					}
					ofWord[w] = pair(len(p.wordOf))
					p.senseOf = append(p.senseOf, sense(s))
					p.wordOf = append(p.wordOf, w)
					p.stemPair = append(p.stemPair, ofStem[stem])
				}
				row[at] = ofWord[w]
			}
		}
	}
	return p
}

const (
	cooccurrenceRounds = 8
	// idleWeight is the weight of the null alignment: that a word expresses no unit. A real unit has weight 1.
	idleWeight = 1.5
	// silenceOdds are the odds that a unit has no word.
	silenceOdds = 0.01
	// anchorOdds favour a word that an anchor of strength 1 ties to a unit.
	anchorOdds = 20
	// punctuationOdds discount a token without letters, which may yet be a symbol such as +.
	punctuationOdds = 0.05
	// tiny keeps a divisor or the argument of a logarithm above zero.
	tiny = 1e-9
)

// cooccurrence estimates, for each pair, the share of the sense's uses in which the word expresses it. It ignores
// word order, and blends an estimate for the word with one for its stem.
//
// The method is IBM Model 1, trained in both directions by agreement: a link counts only as far as the word
// chooses the unit and the unit chooses the word. This keeps a rare unit from collecting the idle words of its
// sentence, and a common word from being linked to every unit.
func (p *pairing) cooccurrence(ctx context.Context, examples []*example, v *vocabulary) ([]float32, error) {
	shares := make([]float32, len(p.wordOf))
	for _, byStem := range []bool{false, true} {
		a := newAligner(p, examples, v, byStem)
		for range cooccurrenceRounds {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			a.reestimate()
		}
		weight := 1 - stemShare
		if byStem {
			weight = stemShare
		}
		for n, s := range p.senseOf {
			shares[n] += float32(weight * a.link(pair(n)).count / (a.uses[s] + tiny))
		}
	}
	return shares, nil
}

// An aligner links senses to forms, which are either words or stems.
type aligner struct {
	*pairing
	*vocabulary
	examples []*example
	byStem   bool
	// links is indexed by pair or by stem pair.
	links []link
	// uses is indexed by sense; occurrences, and those expected to mean nothing, by form.
	uses, occurrences, idle []float64
}

type link struct {
	sense sense
	form  int32
	// count is the expected number of times that the two are linked.
	count                 float64
	givenSense, givenForm float32
}

func (a *aligner) link(p pair) *link {
	if a.byStem {
		p = a.stemPair[p]
	}
	return &a.links[p]
}

func (a *aligner) form(w word) int32 {
	if a.byStem {
		return int32(a.stemOf[w])
	}
	return int32(w)
}

// newAligner starts the links' counts at how often their senses and forms meet.
func newAligner(p *pairing, examples []*example, v *vocabulary, byStem bool) *aligner {
	a := &aligner{
		pairing: p, vocabulary: v, examples: examples, byStem: byStem, links: make([]link, len(p.wordOf)),
		uses: make([]float64, len(v.senses.texts)), occurrences: make([]float64, len(v.letters)),
	}
	for n, w := range p.wordOf {
		*a.link(pair(n)) = link{sense: p.senseOf[n], form: a.form(w)}
	}
	for _, e := range examples {
		for _, w := range e.words {
			a.occurrences[a.form(w)]++
		}
		for u, unit := range e.units {
			if unit.needsWords() {
				a.uses[unit.sense]++
				for _, p := range e.pairsOf(u) {
					a.link(p).count++
				}
			}
		}
	}
	a.idle = slices.Clone(a.occurrences)
	return a
}

// reestimate is one round of soft EM.
func (a *aligner) reestimate() {
	senseTotals := make([]float64, len(a.uses))
	for _, l := range a.links {
		senseTotals[l.sense] += l.count
	}
	for i := range a.links {
		l := &a.links[i]
		l.givenSense = float32(l.count / (senseTotals[l.sense] + 1))
		l.givenForm = float32(l.count / (a.occurrences[l.form] + 1))
		l.count = 0
	}
	idle, idleTotal := a.idle, 1.0
	for _, n := range idle {
		idleTotal += n
	}

	a.idle = slices.Clone(a.occurrences)
	var wordTotals, odds []float64
	var links []*link
	for _, e := range a.examples {
		wordTotals, odds, links = wordTotals[:0], e.appendOdds(odds[:0], a.vocabulary), links[:0]
		for _, w := range e.words {
			wordTotals = append(wordTotals, idleWeight*idle[a.form(w)]/idleTotal+tiny)
		}
		for u, unit := range e.units {
			if unit.needsWords() {
				for at, p := range e.pairsOf(u) {
					l := a.link(p)
					wordTotals[at] += odds[len(links)] * float64(l.givenSense)
					links = append(links, l)
				}
			}
		}
		for first := 0; first < len(links); first += len(e.words) {
			row, odds, unitTotal := links[first:][:len(e.words)], odds[first:], silenceOdds
			for at, l := range row {
				unitTotal += odds[at] * float64(l.givenForm)
			}
			for at, l := range row {
				wordChooses := odds[at] * float64(l.givenSense) / wordTotals[at]
				unitChooses := odds[at] * float64(l.givenForm) / unitTotal
				l.count += math.Sqrt(wordChooses * unitChooses)
				a.idle[l.form] -= wordChooses
			}
		}
	}
}

// appendOdds appends a row for each unit that needs words: the prior odds that each word expresses it, judging by
// the example's anchors or given leaves.
func (e *example) appendOdds(odds []float64, v *vocabulary) []float64 {
	for u, unit := range e.units {
		if !unit.needsWords() {
			continue
		}
		for at, w := range e.words {
			switch {
			case e.given && e.leaves[u].has(at):
				odds = append(odds, anchorOdds)
			case e.given:
				odds = append(odds, 0)
			case v.letters[w] == "":
				odds = append(odds, punctuationOdds)
			default:
				odds = append(odds, 1)
			}
		}
		row := odds[len(odds)-len(e.words):]
		for _, a := range e.anchors {
			for at := a.from; a.unit == u && !e.given && at < a.to; at++ {
				row[at] = max(row[at], anchorOdds*a.strength*a.strength)
			}
		}
	}
	return odds
}
