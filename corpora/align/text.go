package align

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A text is an utterance cut into pieces that can each express one concept.
type text struct {
	// letters has every piece's letters and digits in lower case, with nothing
	// between them, so that "Mt. Fuji" is found however it was tokenized.
	letters []byte
	pieces  []piece
}

// A piece is a word, a clitic such as 's or n't, or a mark that can end a clause.
type piece struct {
	entry
	token      int
	start, end int  // in letters
	initial    byte // the first of its letters, or 0
	taken      bool
}

func (t *text) read(words []string) {
	t.letters, t.pieces = t.letters[:0], t.pieces[:0]
	known := loadLexicon()
	for token, word := range words {
		host, clitic := cutClitic(word)
		before := len(t.pieces)
		p := t.add(token, host)
		if p != nil {
			p.entry = known[string(t.letters[p.start:])]
		}
		p = t.add(token, clitic)
		if p != nil {
			p.entry = known[clitic]
		}
		if len(t.pieces) == before && token < len(words)-1 && strings.ContainsAny(word, ",;:.!?—–") && !t.abbreviates(words, token) {
			mark := piece{entry: entry{class: connective}, token: token, start: len(t.letters), end: len(t.letters)}
			if strings.ContainsAny(word, ".!?") {
				mark.class |= fullStop
			}
			// The answer "No," is a clause of its own, and negates nothing in the next.
			last := len(t.pieces) - 1
			if last >= 0 && string(t.word(last)) == "no" && (last == 0 || t.is(last-1, connective)) {
				t.pieces[last].class = connective
			}
			t.pieces = append(t.pieces, mark)
		}
	}
}

// abbreviates reports whether the token is the point of an initial or a short title, as in Mt. Fuji.
func (t *text) abbreviates(words []string, token int) bool {
	if words[token] != "." || token == 0 || len(t.pieces) == 0 {
		return false
	}
	before := words[token-1]
	return len(before) <= 2 && before != strings.ToLower(before) && t.pieces[len(t.pieces)-1].class == 0
}

// add appends a piece, unless the part has no letters or digits.
func (t *text) add(token int, part string) *piece {
	start := len(t.letters)
	t.letters = fold(t.letters, part)
	if len(t.letters) == start {
		return nil
	}
	t.pieces = append(t.pieces, piece{token: token, start: start, end: len(t.letters), initial: t.letters[start]})
	return &t.pieces[len(t.pieces)-1]
}

var clitics = expand("n't @clitic")

// cutClitic splits didn't into did and n't, with either kind of apostrophe.
// The clitic is spelled as in the lexicon.
func cutClitic(word string) (host, clitic string) {
	at, width := strings.LastIndexByte(word, '\''), 1
	if at < 0 {
		at, width = strings.Index(word, "’"), len("’")
		if at < 0 {
			return word, ""
		}
	}
	for _, clitic := range clitics {
		before, after, _ := strings.Cut(clitic, "'")
		start := at - len(before)
		if start >= 0 && strings.EqualFold(word[at+width:], after) && strings.EqualFold(word[start:at], before) {
			return word[:start], clitic
		}
	}
	return word, ""
}

// fold appends the letters and digits of s in lower case.
func fold(buf []byte, s string) []byte {
	for _, r := range s {
		switch {
		case 'a' <= r && r <= 'z', '0' <= r && r <= '9':
			buf = append(buf, byte(r))
		case 'A' <= r && r <= 'Z':
			buf = append(buf, byte(r-'A'+'a'))
		case r >= utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsNumber(r)):
			buf = utf8.AppendRune(buf, unicode.ToLower(r))
		}
	}
	return buf
}

// is reports whether there is a piece at the given place, and of one of the classes.
func (t *text) is(at int, classes class) bool {
	return at < len(t.pieces) && t.pieces[at].class&classes != 0
}

func (t *text) word(at int) []byte { return t.letters[t.pieces[at].start:t.pieces[at].end] }

// spells returns how many pieces, from the one at the given place, spell the
// folded phrase or a form of it, or 0. Only a compound may run over several tokens.
func (t *text) spells(at int, phrase []byte, compound bool) int {
	first := &t.pieces[at]
	for _, lemma := range first.lemmas {
		if lemma == string(phrase) {
			return 1
		}
	}
	if first.initial != phrase[0] {
		return 0
	}
	shared := commonPrefix(t.letters[first.start:], phrase)
	if len(phrase)-shared > len("ie") && !compound {
		return 0
	}
	for last := at; last < len(t.pieces) && t.pieces[last].start <= first.start+shared; last++ {
		p := &t.pieces[last]
		if p.token != first.token && !compound {
			break
		}
		same := min(shared, p.end-first.start)
		rest, ending := phrase[same:], t.letters[first.start+same:p.end]
		if len(rest)+len(ending) == 0 || p.class&^(numeral|openClass) == 0 && inflects(phrase[:same], rest, ending) {
			return last - at + 1
		}
		for _, lemma := range p.lemmas {
			if lemma == string(phrase[p.start-first.start:]) {
				return last - at + 1
			}
		}
	}
	return 0
}

// inflects reports whether stem+ending can be a regular form of stem+rest. It
// is laxer than package english, since a text may double a consonant or not.
func inflects(stem, rest, ending []byte) bool {
	if len(stem) == 0 || len(ending) == 0 {
		return false
	}
	last := stem[len(stem)-1]
	switch string(rest) {
	case "":
		switch string(ending) {
		case "s", "es", "ly", "ally":
			return true
		case "d", "r", "st":
			return last == 'e'
		case "y":
			return last == 'l'
		}
		return isVowelEnding(ending) || ending[0] == last && isVowelEnding(ending[1:])
	case "e":
		return string(ending) == "ing" || last == 'l' && string(ending) == "y"
	case "y":
		return ending[0] == 'i' && (isVowelEnding(ending[1:]) || string(ending) == "ies" || string(ending) == "ily")
	case "ie":
		return string(ending) == "ying"
	}
	return false
}

func isVowelEnding(ending []byte) bool {
	return slices.Contains([]string{"ed", "ing", "er", "est"}, string(ending))
}

// counts returns how many pieces, from the one at the given place, spell the number in words, or 0.
func (t *text) counts(at, number int) int {
	const longest = 12
	total, small := 0, 0
	for last := at; last < min(at+longest, len(t.pieces)); last++ {
		p := &t.pieces[last]
		switch {
		case p.class&group != 0 && last > at:
			continue
		case p.class&numeral == 0:
			return 0
		case p.number >= 1000:
			total, small = total+max(small, 1)*p.number, 0
		case p.number == 100:
			small = max(small, 1) * 100
		default:
			small += p.number
		}
		if total+small == number {
			return last - at + 1
		}
	}
	return 0
}

func commonPrefix(a, b []byte) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}
