package augment

import "github.com/graft/graft/lang"

// A Length summarizes the lengths, in tokens, of Count things.
type Length struct{ Count, Total, Max int }

// Mean returns the mean length, or 0 if there was nothing to measure.
func (l Length) Mean() float64 { return float64(l.Total) / float64(max(l.Count, 1)) }

// Lengths are those of the SUBS paper's Table 3. A pair has an exchanged
// segment if augmented_segment gives it one, and of several the shortest counts.
type Lengths struct{ Text, Meaning, ExchangedText, ExchangedMeaning Length }

// lengths are those of one pair, in the order of [Lengths]; -1 stands for none.
type lengths [4]int32

const (
	textLength = iota
	meaningLength
	exchangedTextLength
	exchangedMeaningLength
)

func measure(notation *lang.Notation, text, meaning string) lengths {
	return lengths{int32(notation.Tokenizer.Count(text)), int32(notation.CountTokens(meaning)), -1, -1}
}

// shareSegment gives two derivations of one pair the shorter of their segments.
func (l *lengths) shareSegment(other *lengths) {
	order := func(of *lengths) uint64 { return segmentOf(of[exchangedTextLength], of[exchangedMeaningLength]) }
	if order(other) < order(l) {
		*l = *other
	}
	*other = *l
}

// segmentOf packs the lengths of a segment, so that the shortest is least and none is greatest.
func segmentOf(words, program int32) uint64 {
	return uint64(uint32(program))<<32 | uint64(uint32(words))
}

func (t *Lengths) add(pair lengths) {
	for i, l := range [...]*Length{&t.Text, &t.Meaning, &t.ExchangedText, &t.ExchangedMeaning} {
		if n := int(pair[i]); n >= 0 {
			*l = Length{l.Count + 1, l.Total + n, max(l.Max, n)}
		}
	}
}
