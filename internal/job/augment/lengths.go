package augment

import (
	"cmp"

	"github.com/graft/graft/lang"
	"github.com/graft/graft/results"
)

// lengths are those of one pair, in the order of [results.Lengths]; -1 stands for none.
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

// addTo counts the lengths in a summary.
func (l lengths) addTo(all *results.Lengths) {
	for i, sum := range [...]*results.Length{&all.Text, &all.Meaning, &all.ExchangedText, &all.ExchangedMeaning} {
		if l[i] >= 0 {
			sum.Count++
			sum.Total += int(l[i])
			sum.Max = max(sum.Max, int(l[i]))
		}
	}
}
