package corpora

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/graph"
)

// markedExtents returns the words with which a graph marks each concept. A concept
// that has none gets those of its constants in whole, so a name has the words that spell it.
// The marks count tokens that lie at the given extents of the text.
func markedExtents(g *graph.Graph, tokens []lang.Token, counted []Extent) (own, whole []Extent) {
	own, whole = make([]Extent, len(g.Concepts)), make([]Extent, len(g.Concepts))
	numbers := make([]int, 0, 16)
	for i := range g.Concepts {
		c := &g.Concepts[i]
		numbers = appendMarks(numbers[:0], c.Words, counted)
		own[i] = firstRun(numbers, tokens)
		for j := range c.Edges {
			e := &c.Edges[j]
			if e.Kind != graph.ToConcept && own[i] == Unaligned {
				numbers = appendMarks(numbers, e.Words, counted)
			}
		}
		whole[i] = firstRun(numbers, tokens)
	}
	return own, whole
}

// appendMarks appends the words of the text that a list such as "27,28" marks, less any that are past its end.
// Chinese AMR writes that list as "x28_x29", and the first character of token 27 as "x28_1".
func appendMarks(numbers []int, list string, counted []Extent) []int {
	separator, first := ",", 0
	if rest, ok := strings.CutPrefix(list, "x"); ok {
		list, separator, first = rest, "_x", 1
	}
	for list != "" {
		var numeral string
		numeral, list, _ = strings.Cut(list, separator)
		numeral, _, _ = strings.Cut(numeral, "_")
		n, err := strconv.Atoi(numeral)
		n -= first
		if err != nil || n < 0 || n >= len(counted) || counted[n] == Unaligned {
			continue
		}
		for word := counted[n].From; word <= counted[n].To; word++ {
			numbers = append(numbers, word)
		}
	}
	return numbers
}

// locate finds tokens among the words of a text that may be split otherwise: "n't" lies in "don't".
// A token that the tokenizer respelled or added, such as @-@, is unaligned.
func locate(tokens, words []string) []Extent {
	extents := make([]Extent, len(tokens))
	text := strings.ToLower(strings.Join(words, ""))
	var wordAt []int // for each byte of text
	for i, word := range words {
		wordAt = append(wordAt, slices.Repeat([]int{i}, len(strings.ToLower(word)))...)
	}
	const maxSkip = 8 // bytes of the text for each token that was not found
	at, missed := 0, 0
	for i, token := range tokens {
		token = strings.ToLower(token)
		near := text[at:min(len(text), at+maxSkip*min(missed, maxSkip)+len(token))]
		skip := strings.Index(near, token)
		if skip < 0 {
			extents[i] = Unaligned
			missed++
			continue
		}
		extents[i] = Extent{wordAt[at+skip], wordAt[at+skip+len(token)-1]}
		at, missed = at+skip+len(token), 0
	}
	return extents
}

// firstRun returns the earliest run of the numbered tokens, since an extent cannot have gaps.
// Punctuation does not break a run, so that "B @-@ Raf" is one.
func firstRun(numbers []int, tokens []lang.Token) Extent {
	if len(numbers) == 0 {
		return Unaligned
	}
	slices.Sort(numbers)
	isWord := func(t lang.Token) bool {
		return strings.ContainsFunc(t.Word, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) })
	}
	run := Extent{numbers[0], numbers[0]}
	for _, n := range numbers[1:] {
		if n > run.To && slices.ContainsFunc(tokens[run.To+1:n], isWord) {
			break
		}
		run.To = n
	}
	return run
}
