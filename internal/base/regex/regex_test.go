package regex

import (
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
)

func compile(t *testing.T, pattern string) *Regexp {
	t.Helper()
	re, err := Compile(pattern)
	if err != nil {
		t.Fatalf("%s: %v", pattern, err)
	}
	return re
}

func TestEveryScriptHasWords(t *testing.T) {
	for _, c := range []struct{ pattern, text, want string }{
		{`\bcafé\b`, "la caféine", ""},
		{`\bcafé\b`, "un café", "café"},
		{`\bcafe\b`, "cafe\u0301", ""},
		{`(?i)\büber\b`, "Über darüber über", "Über|über"},
		{`\Bß\B`, "Maße Maß", "ß"},
		{`\b\w`, "perché è città", "p|è|c"},
		{`\w+`, "Één ijsje, 猫が好き。हिन्दी", "Één|ijsje|猫が好き|हिन्दी"},
		{`\W+`, "¿qué—sí?", "¿|—|?"},
		{`[^\W\d]+`, "año２０x", "año|x"},
		{`[\w-]+`, "così-così!", "così-così"},
		{`\d+`, "２０ en 3½", "２０|3"},
		{`\S+`, "a\u00a0b\u3000c", "a|b|c"},
		{`[[:upper:]][[:lower:]]+`, "Émile à Köln", "Émile|Köln"},
		{`[[:punct:]]`, "«a»。+", "«|»|。|+"},
		{`[[:^alpha:]]+`, "é1ü", "1"},
		{`[:alpha:]+`, "élp", "lp"},
		{`[]\w]+`, "]é [", "]é"},
		{`\\w|\Q\d[\E`, `é \w 1 \d[`, `\w|\d[`},
	} {
		re := compile(t, c.pattern)
		var found []string
		for _, match := range re.FindAll(c.text) {
			found = append(found, c.text[match[0]:match[1]])
		}
		got := strings.Join(found, "|")
		if got != c.want || re.Matches(c.text) != (c.want != "") {
			t.Errorf("%s in %q: got %q, want %q", c.pattern, c.text, got, c.want)
		}
	}
}

func TestClassesKeepTheirMeaningInASCII(t *testing.T) {
	for name := range classes {
		patterns := []string{"[[:" + name + ":]]", "[[:^" + name + ":]]"}
		if len(name) == 1 {
			patterns = []string{`\` + name, `\` + strings.ToUpper(name), `[\` + strings.ToUpper(name) + `]`}
		}
		for _, pattern := range patterns {
			re, standard := compile(t, pattern), regexp.MustCompile(pattern)
			for r := range rune(unicode.MaxASCII + 1) {
				// Package regexp is alone in leaving the vertical tab out of \s.
				if r != '\v' && re.Matches(string(r)) != standard.MatchString(string(r)) {
					t.Errorf("%s differs on %q", pattern, r)
				}
			}
		}
	}
}

func TestBoundariesAgreeWithTheClassOfWords(t *testing.T) {
	word, boundary := compile(t, `\w`), compile(t, `\b`)
	for r := range rune(0x11000) {
		if word.Matches(string(r)) != boundary.Matches(string(r)) {
			t.Fatalf("they differ on %U", r)
		}
	}
}

func randomPattern(r *rand.Rand, depth int) string {
	if depth == 0 {
		atoms := []string{"a", "é", " ", ".", `\b`, `\b`, `\B`, `\w`, `\W`, "^", "$", "(?m:$)", "(?s:.)", "[^a]", "(?i:É)", ""}
		return atoms[r.IntN(len(atoms))]
	}
	forms := []string{"12", "12", "(?:1|2)", "(1)2", "(1)*", "(?:1)+2", "(1)?2", "(?:1)*?2", "(1){0,3}", "(1){0}2"}
	return strings.NewReplacer("1", randomPattern(r, depth-1), "2", randomPattern(r, depth-1)).Replace(forms[r.IntN(len(forms))])
}

// Package regexp is the reference, on the same pattern and text with e in place of é.
func TestMatchesAreThoseOfRegexpWithoutAccents(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	plain := strings.NewReplacer("é", "e", "É", "E").Replace
	for range 1000 {
		pattern := randomPattern(r, r.IntN(4))
		re, standard := compile(t, pattern), regexp.MustCompile(plain(pattern))
		for range 10 {
			var text string
			for range r.IntN(8) {
				text += []string{"a", "é", "É", " ", "\n"}[r.IntN(5)]
			}
			matches := re.FindAll(text)
			for _, match := range matches {
				for i, at := range match {
					if at > 0 {
						match[i] = len(plain(text[:at]))
					}
				}
			}
			want := standard.FindAllStringSubmatchIndex(plain(text), -1)
			if !reflect.DeepEqual(matches, want) {
				t.Fatalf("%s in %q: got %v, want %v", pattern, text, matches, want)
			}
			parts := re.Split(text)
			for i, part := range parts {
				parts[i] = plain(part)
			}
			wantParts := standard.Split(plain(text), -1)
			if !slices.Equal(parts, wantParts) {
				t.Fatalf("%s splits %q into %q, want %q", pattern, text, parts, wantParts)
			}
		}
	}
}
