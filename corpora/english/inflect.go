// Package english inflects English words, by spelling rules and a list of
// exceptions. It has no dictionary: any string is taken for a lemma of any
// part of speech. It also lists the closed classes, such as the pronouns.
package english

import (
	_ "embed"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
)

// A Form is a cell of a word's paradigm.
type Form string

// The forms.
const (
	Base        Form = "base"
	Third       Form = "third" // the third person singular of the present
	Past        Form = "past"
	Participle  Form = "participle"
	Gerund      Form = "gerund"
	Plural      Form = "plural"
	Comparative Form = "comparative"
	Superlative Form = "superlative"
	Adverb      Form = "adverb"
)

// Forms lists every form.
var Forms = [...]Form{Base, Third, Past, Participle, Gerund, Plural, Comparative, Superlative, Adverb}

// Spellings returns the spellings of a lemma's form, the usual one first.
// The parts of a lemma are joined by underscores, and those of a spelling by
// spaces. A verb inflects its first part (picked up), anything else its last.
// The result must not be changed.
func Spellings(lemma string, form Form) []string {
	start, end := inflectedPart(lemma, '_', form)
	if start == end || strings.Contains(lemma, " ") {
		return nil
	}
	head := lemma[start:end]
	spellings, ok := exceptions().spellings[cell{head, form}]
	if !ok {
		spellings = []string{regular(head, form)}
	}
	if head == lemma {
		return spellings
	}
	phrases := make([]string, len(spellings))
	for i, word := range spellings {
		phrases[i] = strings.ReplaceAll(lemma[:start]+word+lemma[end:], "_", " ")
	}
	return phrases
}

// Lemmas is the inverse of [Spellings]. Having no dictionary, it gives walke
// beside walk for the past form walked.
func Lemmas(word string, form Form) []string {
	start, end := inflectedPart(word, ' ', form)
	head := word[start:end]
	guesses := slices.Clone(exceptions().lemmas[head])
	mayBeRegular := strings.HasSuffix(head, regular("", form))
	for cut := max(len(head)-longestEnding, 0); mayBeRegular && cut <= len(head); cut++ {
		for _, dropped := range [...]string{"", "e", "y", "ie"} {
			guesses = append(guesses, head[:cut]+dropped)
		}
	}
	var lemmas []string
	for _, guess := range guesses {
		lemma := strings.ReplaceAll(word[:start]+guess+word[end:], " ", "_")
		if slices.Contains(Spellings(lemma, form), word) && !slices.Contains(lemmas, lemma) {
			lemmas = append(lemmas, lemma)
		}
	}
	return lemmas
}

// longestEnding is the most letters that a spelling rule adds, as in run-ning.
const longestEnding = 4

// Irregular yields each irregular spelling with the lemmas of which it is a form. The slices must not be changed.
func Irregular() iter.Seq2[string, []string] { return maps.All(exceptions().lemmas) }

// inflectedPart returns the offsets of the word that inflects, in a phrase whose words are separated by joint.
func inflectedPart(phrase string, joint byte, form Form) (start, end int) {
	if form == Third || form == Past || form == Participle || form == Gerund {
		i := strings.IndexByte(phrase, joint)
		if i >= 0 {
			return 0, i
		}
	}
	return strings.LastIndexByte(phrase, joint) + 1, len(phrase)
}

func regular(word string, form Form) string {
	switch form {
	case Third, Plural:
		if endsWith(word, "s", "x", "z", "ch", "sh") || endsInConsonantY(word) {
			return yToI(word) + "es"
		}
		return word + "s"
	case Past, Participle:
		return beforeE(word) + "ed"
	case Comparative:
		return beforeE(word) + "er"
	case Superlative:
		return beforeE(word) + "est"
	case Gerund:
		return beforeIng(word) + "ing"
	case Adverb:
		return beforeLy(word) + "ly"
	}
	return word
}

// beforeE returns the stem that a word has before a suffix that starts with e, as in hop-ed, stopp-ed and tri-ed.
func beforeE(word string) string {
	if stem, ok := strings.CutSuffix(word, "e"); ok {
		return stem
	}
	return yToI(doubled(word))
}

func beforeIng(word string) string {
	switch {
	case endsWith(word, "ie"):
		return word[:len(word)-2] + "y"
	case endsWith(word, "ee", "oe", "ye"):
		return word
	case endsWith(word, "e"):
		return word[:len(word)-1]
	}
	return doubled(word)
}

func beforeLy(word string) string {
	switch {
	case endsWith(word, "ic"):
		return word + "al"
	case endsWith(word, "ll"):
		return word[:len(word)-1]
	case endsWith(word, "ble", "ple", "tle", "dle"):
		return word[:len(word)-2]
	}
	return yToI(word)
}

// doubled repeats the last consonant of a monosyllable with a short vowel.
func doubled(word string) string {
	onset := strings.Replace(word, "qu", "qw", 1)
	last := len(word) - 1
	if last >= 2 && strings.IndexAny(onset, vowels) == last-1 && strings.IndexByte("bdfgklmnprstvz", word[last]) >= 0 {
		return word + word[last:]
	}
	return word
}

func yToI(word string) string {
	if endsInConsonantY(word) {
		return word[:len(word)-1] + "i"
	}
	return word
}

const vowels = "aeiou"

func endsInConsonantY(word string) bool {
	n := len(word)
	return n > 1 && word[n-1] == 'y' && strings.IndexByte(vowels, word[n-2]) < 0
}

func endsWith(word string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(word, ending) })
}

//go:embed irregular.txt
var irregularText string

type cell struct {
	lemma string
	form  Form
}

type exceptionTable struct {
	spellings map[cell][]string
	lemmas    map[string][]string
}

// exceptions parses irregular.txt, whose first lines describe its format.
var exceptions = sync.OnceValue(func() exceptionTable {
	table := exceptionTable{make(map[cell][]string, 1024), make(map[string][]string, 1024)}
	var columns []string
	for line := range strings.Lines(irregularText) {
		switch line[0] {
		case '#', '\n', '\r':
		case ':':
			columns = strings.Fields(line[1:])
		default:
			for entry := range strings.SplitSeq(line, ",") {
				fields := strings.Fields(entry)
				for i, forms := range columns {
					table.add(fields[0], forms, strings.Split(fields[i+1], "/"))
				}
			}
		}
	}
	return table
})

func (t exceptionTable) add(lemma, forms string, spellings []string) {
	for form := range strings.SplitSeq(forms, "+") {
		t.spellings[cell{lemma, Form(form)}] = spellings
	}
	for _, word := range spellings {
		if !slices.Contains(t.lemmas[word], lemma) {
			t.lemmas[word] = append(t.lemmas[word], lemma)
		}
	}
}
