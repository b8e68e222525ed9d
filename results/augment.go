package results

// A Tally accounts for what was read and left out.
type Tally struct {
	// Sources counts the records drawn on, Withheld those that were excluded,
	// and Unaligned the sources that are trees and have no span tree.
	Sources, Withheld, Unaligned int
	// Fed counts the pairs that were fed back after each round but the last.
	Fed []int
	// Of the pairs derived, Known are in the corpus, Excluded have an excluded
	// text, and Conflicting lost to another meaning of a text in the corpus or the output.
	Known, Excluded, Conflicting int
}

// A Length summarizes the lengths, in tokens, of Count things.
type Length struct{ Count, Total, Max int }

// Mean returns the mean length, or 0 if there was nothing to measure.
func (l Length) Mean() float64 { return float64(l.Total) / float64(max(l.Count, 1)) }

// Lengths are those of the SUBS paper's Table 3. A pair has an exchanged
// segment if augmented_segment gives it one, and of several the shortest counts.
type Lengths struct{ Text, Meaning, ExchangedText, ExchangedMeaning Length }

// A Reach says how much of one kind of thing in a corpus the output has too.
type Reach struct {
	// Records of the corpus's AllRecords have such a thing that was written.
	Records, AllRecords int
	// Distinct of its AllDistinct different ones were written.
	Distinct, AllDistinct int
}

// Coverage is the reach of an output into another corpus.
type Coverage struct{ Pairs, Meanings, Templates Reach }
