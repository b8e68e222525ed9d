package augment

import "github.com/graft/graft/corpora"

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

func measure(notation corpora.Notation, text, meaning string) lengths {
	return lengths{countWords(notation, text), countTokens(notation, meaning), -1, -1}
}

func (t *Lengths) add(pair lengths) {
	for i, l := range [...]*Length{&t.Text, &t.Meaning, &t.ExchangedText, &t.ExchangedMeaning} {
		if n := int(pair[i]); n >= 0 {
			*l = Length{l.Count + 1, l.Total + n, max(l.Max, n)}
		}
	}
}

func countWords(notation corpora.Notation, text string) int32 {
	if notation == corpora.SBN {
		return int32(len(corpora.Tokenize(notation, text)))
	}
	return countRuns(text, &spaces)
}

// countTokens counts as the paper does, whatever the spelling: in FunQL, each
// bracket and comma, and each word of a name without its quotes.
func countTokens(notation corpora.Notation, meaning string) int32 {
	if notation == corpora.SBN {
		return countRuns(meaning, &spaces)
	}
	return countRuns(meaning, &programMarks)
}

// The classes of bytes. Any other byte is part of a word.
const (
	separator = 1
	mark      = 3 // a separator that is a token too
)

var (
	spaces       = [256]uint8{' ': separator, '\t': separator, '\n': separator}
	programMarks = [256]uint8{' ': separator, '\'': separator, '"': separator, '(': mark, ')': mark, ',': mark}
)

// countRuns counts words and marks. It has no branch, since it reads every byte of the output.
func countRuns(s string, classes *[256]uint8) (n int32) {
	previous := int32(separator)
	for i := range len(s) {
		class := int32(classes[s[i]])
		n += class>>1 + previous&^class&separator
		previous = class
	}
	return n
}
