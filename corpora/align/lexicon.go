package align

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/graft/graft/corpora/english"
)

// A class is a set of kinds of function word. words.txt lists their members.
type class uint32

const (
	speaker class = 1 << iota
	hearer
	male
	female
	people
	thing
	vague // a pronoun that is as often a determiner or a relative
	place
	group
	connective
	negation
	auxiliary
	modal
	infinitive
	preposition
	semiAuxiliary // a verb that is an auxiliary before to
	additive
	fullStop
	numeral
	irregular // a form of some lemma that no spelling rule gives

	openClass = semiAuxiliary | irregular
)

// classNames is in the order of the constants.
var classNames = strings.Fields(`speaker hearer male female people thing vague place group
	connective negation auxiliary modal infinitive preposition semi-auxiliary additive`)

// An entry is what is known of a word.
type entry struct {
	class  class
	number int      // if the class is numeral
	lemmas []string // if it is irregular
	words  []string // that express it, if it is a concept of AMR
}

//go:embed words.txt
var wordsText string

type lexicon map[string]entry

var loadLexicon = sync.OnceValue(func() lexicon {
	words := make(lexicon, 1024)
	for word, lemmas := range english.Irregular() {
		words[word] = entry{class: irregular, lemmas: slices.Clip(lemmas)}
	}
	for line := range strings.Lines(wordsText) {
		if line[0] == '#' || strings.TrimSpace(line) == "" {
			continue
		}
		for list := range strings.SplitSeq(line, ",") {
			words.add(expand(list))
		}
	}
	return words
})

// expand returns the words of a list, with those of a closed class in place of a reference such as @pronoun.1.
func expand(list string) (words []string) {
	for word := range strings.FieldsSeq(list) {
		heading, isReference := strings.CutPrefix(word, "@")
		if !isReference {
			words = append(words, word)
			continue
		}
		for _, members := range english.ClosedClass(strings.Split(heading, ".")...) {
			words = append(words, members...)
		}
	}
	return words
}

// add records one list from words.txt, whose comments describe the format.
func (l lexicon) add(fields []string) {
	kind, words := fields[0], fields[1:]
	if kind == ">" {
		e := l[words[0]]
		e.words = words[1:]
		l[words[0]] = e
		return
	}
	if kind == "=" || kind == "+" {
		words = words[1:]
	}
	for i, word := range words {
		e := l[word]
		switch kind {
		case "=":
			e.class |= irregular
			e.lemmas = append(e.lemmas, fields[1])
		case "+":
			first, _ := strconv.Atoi(fields[1]) // The file is embedded, and its numbers are tested.
			e.class |= numeral
			e.number = first + i
		default:
			e.class |= 1 << slices.Index(classNames, kind)
		}
		l[word] = e
	}
}
