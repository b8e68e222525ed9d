package induce

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/graft/graft/lang"
)

type (
	// A word is a token's number. Tokens that differ only in case or in the
	// punctuation around them are one word.
	word int32
	// A stem is shared by the words that begin alike. It lets a rare inflected
	// form borrow the evidence of the others.
	stem int32
	// A sense is what words are learned for: a predicate, or a name whatever
	// kind of entity bears it.
	sense int32
)

// stemLength is the number of letters in a stem.
const stemLength = 4

// numbering gives strings dense numbers in order of first appearance.
type numbering[T ~int32] struct {
	numbers map[string]T
	texts   []string
}

func (n *numbering[T]) number(text string) T {
	id, ok := n.numbers[text]
	if !ok {
		if n.numbers == nil {
			n.numbers = map[string]T{}
		}
		id = T(len(n.texts))
		n.numbers[text] = id
		n.texts = append(n.texts, text)
	}
	return id
}

type vocabulary struct {
	words  numbering[word]
	stems  numbering[stem]
	senses numbering[sense]
	// These are indexed by word. A punctuation mark has no letters.
	letters  []string
	outlines []outline
	stemOf   []stem
}

func (v *vocabulary) wordsOf(tokens []lang.Token) []word {
	words := make([]word, len(tokens))
	for i, token := range tokens {
		words[i] = v.word(token.Word)
	}
	return words
}

func (v *vocabulary) word(token string) word {
	text := strings.ToLower(token)
	bare := strings.TrimFunc(text, unicode.IsPunct)
	if bare != "" {
		text = bare
	}
	w := v.words.number(text)
	if int(w) == len(v.letters) {
		letters := lettersOf(text)
		v.letters = append(v.letters, letters)
		v.outlines = append(v.outlines, outlineOf(letters))
		if letters == "" {
			letters = text
		}
		runes := []rune(letters)
		v.stemOf = append(v.stemOf, v.stems.number(string(runes[:min(len(runes), stemLength)])))
	}
	return w
}

// distinctStems returns each stem of the words once.
func (v *vocabulary) distinctStems(words []word) []stem {
	stems := make([]stem, len(words))
	for i, w := range words {
		stems[i] = v.stemOf[w]
	}
	slices.Sort(stems)
	return slices.Compact(stems)
}

func (v *vocabulary) phrase(words []word) string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = v.words.texts[w]
	}
	return strings.Join(texts, " ")
}

// lettersOf returns the letters and digits of text, in lower case and without accents.
func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFD.String(text))
}
