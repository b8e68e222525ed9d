package induce

import (
	"context"
	"slices"
)

// A model holds the statistics by which leaves are scored: fixed ones from the corpus, and counts from the current
// leaves.
type model struct {
	learner
	*pairing
	// occurrences counts each word, and stemOccurrences each stem, among all tokens.
	occurrences, stemOccurrences []float64
	tokens                       float64
	// withLongName counts each stem's occurrences in records with a name of several words.
	withLongName []float64
	// prior is indexed by pair. It comes from the co-occurrence of the sense with the word and with its stem.
	prior []float32
	// records counts the examples that have each sense, and owed is indexed by pair: see [model.contrast].
	records []float64
	owed    []float32
	tally
}

// A tally has the sums over the current leaves.
type tally struct {
	// uses counts the units of each sense, and silences those with no words. Neither counts a silent repeat.
	uses, silences []float64
	// repeats and silentRepeats count the same for repeats alone, and unparsed the units that have no leaves yet.
	repeats, silentRepeats, unparsed []float64
	// leafWords counts what is in the leaves of each sense by pair, and leafStems by stem pair.
	leafWords, leafStems []float32
	// idle counts the times that a pair's word was in no leaf of a record that has its sense.
	idle []float32
	// claimed counts each word's occurrences in any leaf, and inName tells if one was a name's.
	claimed []float64
	inName  []bool
	// bonds has the adjacent words that belong in one leaf, and opensBond the pairs that are first in one.
	bonds     map[bond]bool
	opensBond []bool
	// sides counts the arguments that stood on each side of their predicate.
	sides    map[argument][2]float64
	allSides [2]float64
}

// A bond is two adjacent words, each paired with the same sense.
type bond struct{ left, right pair }

type argument struct {
	of   sense
	slot int32
}

// The sides of its predicate on which an argument may stand.
const (
	after = iota
	before
)

func newModel(ctx context.Context, l learner, examples []*example) (*model, error) {
	pairing := pairUp(examples, l.vocabulary)
	prior, err := pairing.cooccurrence(ctx, examples, l.vocabulary)
	if err != nil {
		return nil, err
	}
	m := &model{
		learner: l, pairing: pairing, prior: prior, occurrences: make([]float64, len(l.letters)),
		stemOccurrences: make([]float64, len(l.stems.texts)), withLongName: make([]float64, len(l.stems.texts)),
	}
	for _, e := range examples {
		hasLongName := slices.ContainsFunc(e.units, func(u unit) bool { return u.nameWords > 1 })
		for _, w := range e.words {
			if hasLongName {
				m.withLongName[l.stemOf[w]]++
			}
			m.occurrences[w]++
			m.stemOccurrences[l.stemOf[w]]++
			m.tokens++
		}
	}
	m.count(examples)
	m.contrast(examples)
	return m, nil
}

// contrast finds how far each pair's word is owed to its sense: 1 if it occurs only in records that have the sense,
// and 0 if it is as frequent in the others.
func (m *model) contrast(examples []*example) {
	m.records, m.owed = make([]float64, len(m.uses)), make([]float32, len(m.wordOf))
	tokens, meetings := make([]float64, len(m.uses)), make([]int32, len(m.wordOf))
	for _, e := range examples {
		for u, unit := range e.units {
			if !unit.wordless && e.isFirstOfSense(u) {
				m.records[unit.sense]++
				tokens[unit.sense] += float64(len(e.words))
				for _, p := range e.pairsOf(u) {
					meetings[p]++
				}
			}
		}
	}
	for p, s := range m.senseOf {
		// The rate without the sense is smoothed towards the rate with it, since a few records that lack it prove little.
		with, doubt := float64(meetings[p])/tokens[s], tokens[s]*(2/m.records[s]+0.02)
		without := (m.occurrences[m.wordOf[p]] - float64(meetings[p]) + doubt*with) / (m.tokens - tokens[s] + doubt)
		m.owed[p] = float32(max(0, 1-without/with))
	}
}

// count is the M step.
func (m *model) count(examples []*example) {
	words, senses, pairs := len(m.letters), len(m.senses.texts), len(m.prior)
	m.tally = tally{
		uses: make([]float64, senses), silences: make([]float64, senses),
		repeats: make([]float64, senses), silentRepeats: make([]float64, senses), unparsed: make([]float64, senses),
		leafWords: make([]float32, pairs), leafStems: make([]float32, m.stemPairs), idle: make([]float32, pairs),
		claimed: make([]float64, words), inName: make([]bool, words),
		bonds: map[bond]bool{}, opensBond: make([]bool, pairs), sides: map[argument][2]float64{},
	}
	neighbours := map[bond]float64{}
	for _, e := range examples {
		for _, u := range e.units {
			if e.leaves == nil && u.needsWords() {
				m.unparsed[u.sense]++
			}
		}
		owners := e.owners()
		for u, leaf := range e.leaves {
			if e.units[u].wordless {
				continue
			}
			m.countUnit(e, u, owners)
			pairs := e.pairsOf(u)
			for right := max(leaf.from, 1); leaf.hasWords() && right <= min(leaf.to, len(e.words)-1); right++ {
				a, b := owners[right-1], owners[right]
				if a == b || a == none || b == none {
					neighbours[bond{pairs[right-1], pairs[right]}]++
				}
			}
		}
	}
	for b, n := range neighbours {
		if m.binds(b.left, b.right, n) || m.binds(b.right, b.left, n) {
			m.bonds[b], m.opensBond[b.left] = true, true
		}
	}
}

func (m *model) countUnit(e *example, u int, owners []int) {
	s, leaf, pairs := e.units[u].sense, e.leaves[u], e.pairsOf(u)
	if e.units[u].repeat {
		m.repeats[s]++
	}
	switch {
	case leaf.hasWords():
		m.uses[s]++
	case e.units[u].repeat:
		m.silentRepeats[s]++
	default:
		m.uses[s]++
		m.silences[s]++
	}
	for at := leaf.from; at < leaf.to; at++ {
		w := e.words[at]
		m.leafWords[pairs[at]]++
		m.leafStems[m.stemPair[pairs[at]]]++
		m.claimed[w]++
		m.inName[w] = m.inName[w] || e.units[u].isName
	}
	if e.isFirstOfSense(u) {
		for at, p := range pairs {
			if owners[at] == none {
				m.idle[p]++
			}
		}
	}
	if side, ok := e.side(u); ok {
		sides := m.sides[e.argument(u)]
		sides[side]++
		m.sides[e.argument(u)] = sides
		m.allSides[side]++
	}
}

func (e *example) isFirstOfSense(u int) bool {
	return !slices.ContainsFunc(e.units[:u], func(earlier unit) bool { return earlier.sense == e.units[u].sense })
}

// minBondLift is how many times likelier than by chance two words must be side
// by side to form a phrase. It keeps articles and the like out of leaves.
const minBondLift = 25

// binds reports whether other's word belongs in one leaf with core's, given that it stood next to it n times when
// that expressed their sense. It does if the two are adjacent far more often than by chance, and one seldom occurs
// without the other.
func (m *model) binds(core, other pair, n float64) bool {
	cores := float64(m.leafWords[core])
	if cores == 0 || n < 2 || m.letters[m.wordOf[other]] == "" {
		return false
	}
	ofCore, ofOther := n/cores, n/m.available(other)
	lift := ofCore * m.tokens / max(m.available(other), m.available(core))
	return lift >= minBondLift && (ofOther >= 0.6 && ofCore >= 0.2 || ofCore >= 0.5 && ofOther >= 0.15)
}

// claimedShare is the fraction of a word's uses for other senses that available leaves out.
const claimedShare = 0.8

// available counts the occurrences of a pair's word that could express its sense, discounting those that express
// other senses. A word with several senses is thus not mistaken for a frequent word that has none.
func (m *model) available(p pair) float64 {
	w := m.wordOf[p]
	return m.occurrences[w] - claimedShare*(m.claimed[w]-float64(m.leafWords[p]))
}

// stranded returns the evidence for a pair which comes from its word usually being in a leaf, but idle in records
// that have its sense. It lets a word gain a second sense.
func (m *model) stranded(p pair) float64 {
	w, beside := m.wordOf[p], float64(m.idle[p])
	return beside * beside / (m.occurrences[w] - m.claimed[w] + 1) * m.claimed[w] / m.occurrences[w]
}

func (e *example) argument(u int) argument {
	return argument{e.units[e.units[u].parent].sense, e.units[u].slot}
}

// side returns the side of its parent's words on which a unit's words stand. It reports false if either has none.
func (e *example) side(u int) (side int, ok bool) {
	parent := e.units[u].parent
	if e.leaves == nil || parent == none || !e.leaves[u].hasWords() || !e.leaves[parent].hasWords() {
		return 0, false
	}
	if e.leaves[u].from < e.leaves[parent].from {
		return before, true
	}
	return after, true
}
