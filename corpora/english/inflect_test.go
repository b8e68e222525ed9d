package english

import (
	"slices"
	"strings"
	"testing"
)

func TestParadigms(t *testing.T) {
	verb := []Form{Third, Past, Participle, Gerund}
	adjective := []Form{Comparative, Superlative, Adverb}
	for _, c := range []struct {
		lemma string
		forms []Form
		want  string
	}{
		{"walk", verb, "walks, walked, walked, walking"},
		{"hope", verb, "hopes, hoped, hoped, hoping"},
		{"stop", verb, "stops, stopped, stopped, stopping"},
		{"squat", verb, "squats, squatted, squatted, squatting"},
		{"visit", verb, "visits, visited, visited, visiting"},
		{"prefer", verb, "prefers, preferred, preferred, preferring"},
		{"fix", verb, "fixes, fixed, fixed, fixing"},
		{"cry", verb, "cries, cried, cried, crying"},
		{"play", verb, "plays, played, played, playing"},
		{"die", verb, "dies, died, died, dying"},
		{"see", verb, "sees, saw, seen, seeing"},
		{"be", verb, "is, was/were, been, being"},
		{"learn", verb, "learns, learned/learnt, learned/learnt, learning"},
		{"give_up", verb, "gives up, gave up, given up, giving up"},
		{"city", []Form{Base, Plural}, "city, cities"},
		{"field_mouse", []Form{Base, Plural}, "field mouse, field mice"},
		{"happy", adjective, "happier, happiest, happily"},
		{"gentle", adjective, "gentler, gentlest, gently"},
		{"sad", adjective, "sadder, saddest, sadly"},
		{"good", adjective, "better, best, well"},
		{"basic", []Form{Adverb}, "basically"},
	} {
		var got []string
		for _, form := range c.forms {
			spellings := Spellings(c.lemma, form)
			got = append(got, strings.Join(spellings, "/"))
			for _, word := range spellings {
				lemmas := Lemmas(word, form)
				if !slices.Contains(lemmas, c.lemma) {
					t.Errorf("%s as the %s has the lemmas %v, without %s", word, form, lemmas, c.lemma)
				}
			}
		}
		joined := strings.Join(got, ", ")
		if joined != c.want {
			t.Errorf("%s: got %s, want %s", c.lemma, joined, c.want)
		}
	}
}

// The built-in inflect is a relation only if both directions agree on any string.
func FuzzLemmasInvertSpellings(f *testing.F) {
	for _, lemma := range []string{"", "_", "e", "y", "ie", "able", "full", "run_", "a b", "été"} {
		f.Add(lemma)
	}
	f.Fuzz(func(t *testing.T, lemma string) {
		for _, form := range Forms {
			for _, word := range Spellings(lemma, form) {
				if !slices.Contains(Lemmas(word, form), lemma) {
					t.Errorf("%q is the %s of %q, but not the other way round", word, form, lemma)
				}
			}
		}
	})
}
