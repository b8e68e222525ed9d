package augment

import (
	"cmp"

	"github.com/graft/graft/lang"
)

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

// shorten takes the lengths of a segment, unless there is none or the pair has a shorter one. The program's length counts first.
func (l *lengths) shorten(words, program int32) {
	order := cmp.Or(cmp.Compare(program, l[exchangedMeaningLength]), cmp.Compare(words, l[exchangedTextLength]))
	if program >= 0 && (order < 0 || l[exchangedMeaningLength] < 0) {
		l[exchangedTextLength] = words
		l[exchangedMeaningLength] = program
	}
}

func (t *Lengths) add(pair lengths) {
	for i, l := range [...]*Length{&t.Text, &t.Meaning, &t.ExchangedText, &t.ExchangedMeaning} {
		if n := int(pair[i]); n >= 0 {
			*l = Length{l.Count + 1, l.Total + n, max(l.Max, n)}
		}
	}
}
