package induce

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// scores holds the model's scores for each unit of one example. A score is the log odds against the words being
// idle. Its memory is reused for the next example.
type scores struct {
	units []unitScores
	words []float64
}

type unitScores struct {
	// choices has the phrases that do better than silence, the best first, and then silence.
	choices []choice
	// sides scores where the unit stands to its parent. The better side has 0.
	sides [2]float32
}

// A choice is a possible leaf.
type choice struct {
	window
	words wordSet
	score float32
}

// These weights were chosen on GeoQuery's training questions, in English and in the artificial languages of the
// tests. The results are not sensitive to small changes in them.
const (
	// priorWeight is how many trees the co-occurrence estimate is worth.
	priorWeight = 2
	// stemShare is the part of the evidence for a word that comes from its stem.
	stemShare = 0.5
	// silentPrior is the chance that a unit has no words, before any evidence. A repeat is likelier to have none.
	silentPrior       = 0.02
	silentRepeatPrior = 0.3
	// usualSilence is the rate at which a silence is no surprise, as that of a role is in "gave Ann a book".
	usualSilence = 0.4
	// wordCost is what a leaf must gain over words of no meaning.
	wordCost = 1
	// specificity weighs how seldom the word occurs without the sense.
	specificity = 0.5
	// unowedCost is for a word of an optional or repeated unit that is owed to it less than minOwed. It applies
	// only to a sense that is in enough records to tell.
	unowedCost       = 6
	minOwed          = 0.5
	minChoosyRecords = 50
	// anchorScore is added to a phrase for an anchor of strength 1.
	anchorScore = 6
	// lengthScore is added for each further word of a phrase.
	lengthScore = 0.5
	orderWeight = 1.2
	// longestPhrase bounds a learned phrase, in words.
	longestPhrase = 4
)

// score rates the possible leaves of each unit, by the counts from all the other examples.
func (m *model) score(e *example, s *scores) {
	s.units = slices.Grow(s.units[:0], len(e.units))[:len(e.units)]
	s.words = slices.Grow(s.words[:0], len(e.words))[:len(e.words)]
	for u, unit := range e.units {
		choices, silent := s.units[u].choices[:0], 0.0
		if !unit.wordless {
			silent = m.scoreWords(e, u, s.words)
			choices = m.appendPhrases(choices, e, u, s.words, silent)
		}
		s.units[u] = unitScores{append(choices, choice{score: float32(silent)}), m.scoreSides(e, u)}
	}
}

// appendPhrases appends the phrases that do better than silence for a unit, the best first. A phrase has the score
// of its best word, with bonuses for its length and for an anchor.
func (m *model) appendPhrases(choices []choice, e *example, u int, words []float64, silent float64) []choice {
	unit, pairs := e.units[u], e.pairsOf(u)
	offer := func(core window, score float64, spelled bool) {
		room := m.nameAround(e, unit, core, spelled)
		for from := core.from; from >= room.from; from-- {
			for to := core.to; to <= room.to; to++ {
				total := score + lengthScore*float64(to-from-1)
				if total > silent {
					choices = append(choices, choice{window{from, to}, wordsIn(window{from, to}), float32(total)})
				}
			}
		}
	}
	longest := longestPhrase
	if unit.single {
		longest = 1
	}
	for _, a := range e.anchors {
		if a.unit == u {
			offer(a.window, max(slices.Max(words[a.from:a.to]), silent)+anchorScore*a.strength, a.strength >= 1)
			// A name that is spelled out has all its words already.
			if unit.isName {
				longest = 1
			}
		}
	}
	for from := range e.words {
		for w := (window{from, from + 1}); ; w.to++ {
			offer(w, slices.Max(words[w.from:w.to]), false)
			if w.len() == longest || w.to == len(e.words) || !m.opensBond[pairs[w.to-1]] || !m.bonds[bond{pairs[w.to-1], pairs[w.to]}] {
				break
			}
		}
	}
	slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(b.score, a.score) })
	distinct := choices[:0]
	for _, c := range choices {
		if len(distinct) < maxPhrases && !slices.ContainsFunc(distinct, func(better choice) bool { return better.window == c.window }) {
			distinct = append(distinct, c)
		}
	}
	return distinct
}

// maxPhrases bounds the phrases that the search considers for a unit.
const maxPhrases = 24

// longestQualifier bounds the words that an entity's further name adds to its leaf.
const longestQualifier = 2

// nameAround widens core, a phrase for a name, over the neighbouring words that may also belong to the name. These
// are the words that core lacks of the name in the program (none if spelled is set), and an entity's qualifier,
// such as the state after a city. Most names are too rare for their extent to be learned from counts.
func (m *model) nameAround(e *example, u unit, core window, spelled bool) window {
	lacking := max(u.nameWords-core.len(), 0)
	if spelled {
		lacking = 0
	}
	room := core
	for room.from > max(core.from-lacking, 0) && m.inLongNames(e.words[room.from-1]) {
		room.from--
	}
	for room.to < min(core.to+lacking, len(e.words)) && m.inLongNames(e.words[room.to]) {
		room.to++
	}
	for end := min(room.to+longestQualifier, len(e.words)); u.qualified && room.to < end && m.mayBeName(e.words[room.to]); {
		room.to++
	}
	return room
}

// inLongNames reports whether a word occurs mostly in records that have a name of several words.
func (m *model) inLongNames(w word) bool {
	s := m.stemOf[w]
	return m.letters[w] != "" && m.withLongName[s] >= 0.8*m.stemOccurrences[s]
}

func (m *model) mayBeName(w word) bool {
	return m.letters[w] != "" && (m.occurrences[w] <= 2 || m.inName[w])
}

// scoreWords sets the score of each word as a unit's leaf, and returns that of
// silence. In the main, a word's score is the log of how much likelier it is in
// the sense's leaves than in the corpus at large.
func (m *model) scoreWords(e *example, u int, words []float64) (silent float64) {
	s, pairs := e.units[u].sense, e.pairsOf(u)
	uses, silences := m.uses[s], m.silences[s]
	own := make([]pair, 0, 8)
	for other, leaf := range e.leaves {
		if e.units[other].sense == s && (leaf.hasWords() || !e.units[other].repeat) {
			uses--
			if !leaf.hasWords() {
				silences--
			}
			own = append(own, pairs[leaf.from:leaf.to]...)
		}
	}
	// Co-occurrence stands in for the examples that have no leaves yet.
	weight := priorWeight + m.unparsed[s]
	repeated := slices.ContainsFunc(e.units, func(other unit) bool { return other.repeat && other.sense == s })
	choosy := (e.units[u].optional || repeated) && m.records[s] >= minChoosyRecords
	base := math.Log(m.tokens/(uses+weight)) - wordCost
	for at, w := range e.words {
		p := pairs[at]
		asWord, asStem := float64(m.leafWords[p]), float64(m.leafStems[m.stemPair[p]])
		for _, o := range own {
			if o == p {
				asWord--
			}
			if m.stemPair[o] == m.stemPair[p] {
				asStem--
			}
		}
		asStem *= m.occurrences[w] / m.stemOccurrences[m.stemOf[w]]
		evidence := (1-stemShare)*asWord + stemShare*asStem + weight*float64(m.prior[p]) + m.stranded(p) + tiny
		share := math.Log(evidence / m.available(p))
		words[at] = base + share + specificity*min(0, share) + m.jitter(s, w)
		if choosy && m.owed[p] < minOwed {
			words[at] -= unowedCost
		}
	}
	if e.units[u].repeat {
		return math.Log((m.silentRepeats[s] + priorWeight*silentRepeatPrior) / (m.repeats[s] + priorWeight))
	}
	return math.Log((silences + weight*silentPrior) / (uses + weight))
}

// jitter returns a small pseudo-random score that depends on the seed, and serves only to break ties.
func (m *model) jitter(s sense, w word) float64 {
	return 1e-3 * float64(rand.NewPCG(m.seed, uint64(s)<<32|uint64(w)).Uint64()) / math.MaxUint64
}

func (m *model) scoreSides(e *example, u int) (scores [2]float32) {
	parent := e.units[u].parent
	if parent == none || e.units[parent].wordless {
		return scores
	}
	sides := m.sides[e.argument(u)]
	if side, ok := e.side(u); ok {
		sides[side]--
	}
	for side, n := range sides {
		overall := (m.allSides[side] + 1) / (m.allSides[before] + m.allSides[after] + 2)
		scores[side] = float32(orderWeight * math.Log((n+m.freedom+(3-2*m.freedom)*overall)/(sides[before]+sides[after]+3)))
	}
	best := max(scores[before], scores[after])
	return [2]float32{scores[0] - best, scores[1] - best}
}

// confidence estimates the probability that all of an example's leaves are right.
func (all *scores) confidence(e *example) float64 {
	owners := e.owners()
	confidence := 1.0
	for u, s := range all.units {
		confidence *= s.probability(e.leaves[u], owners)
	}
	return rounded(confidence)
}

// probability returns that of a unit's leaf against its alternatives: no words, or any one idle word. For a silent
// unit, it is lower still if its sense is silent in less than usualSilence of its uses.
func (s unitScores) probability(leaf window, owners []int) float64 {
	phrases := s.choices[:len(s.choices)-1]
	silent := math.Exp(float64(s.choices[len(phrases)].score))
	var chosen, rivals float64
	for _, p := range phrases {
		odds := math.Exp(float64(p.score))
		if p.overlaps(leaf) {
			chosen = max(chosen, odds)
		} else if p.len() == 1 && owners[p.from] == none {
			rivals += odds
		}
	}
	if !leaf.hasWords() {
		return silent / max(silent+rivals, usualSilence)
	}
	return chosen / (chosen + silent + rivals)
}
