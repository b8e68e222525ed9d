package pairing

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/graft/graft/corpora"
)

// checkTexts returns an error at the first pair whose two documents have different texts.
func checkTexts(gold, predicted Side, partners []int, method Method) error {
	for i, j := range partners {
		g, p := &gold.Records[i], &predicted.Records[j]
		if p.Text == g.Text || p.Text == "" || g.Text == "" || isText(g.Text) != isText(p.Text) {
			continue
		}
		key := spelling(p.Text)
		if key == spelling(g.Text) {
			continue
		}
		other := slices.IndexFunc(gold.Records, func(r corpora.Record) bool { return spelling(r.Text) == key })
		if other >= 0 {
			return conflict(method, "%s: the text %.80q is that of %s, but by %s its gold is %s, %.80q",
				predicted.Place(j), p.Text, gold.Place(other), method, gold.Place(i), g.Text)
		}
		return conflict(method, "%s: the text is %.80q, but by %s its gold is %s, %.80q", predicted.Place(j), p.Text, method, gold.Place(i), g.Text)
	}
	return nil
}

// withTextsAsIDs mends predictions that were written as an id, a tab and a
// meaning. With no header, that reads as a text and a meaning, and only the gold
// shows otherwise: most of the texts are its ids, and not its texts.
func (s Side) withTextsAsIDs(gold Side) Side {
	if s.Keys.ID != "" {
		return s
	}
	isID := make(map[string]bool, len(gold.Records))
	for _, r := range gold.Records {
		isID[r.ID] = true
	}
	for _, r := range gold.Records {
		delete(isID, r.Text)
	}
	ids := 0
	for _, r := range s.Records {
		if isID[r.Text] {
			ids++
		}
	}
	if 2*ids <= len(s.Records) {
		return s
	}
	corpus := *s.Corpus
	corpus.Keys.ID = "id"
	corpus.Records = slices.Clone(s.Records)
	for i := range corpus.Records {
		r := &corpus.Records[i]
		r.ID = cmp.Or(r.Text, r.ID)
		r.Text = ""
	}
	return Side{s.Name, &corpus}
}

// isText is false of an empty text, and of a row number that was read as one.
func isText(text string) bool { return strings.Trim(text, "0123456789") != "" }

func (s Side) hasTexts() bool {
	return slices.ContainsFunc(s.Records, func(r corpora.Record) bool { return isText(r.Text) })
}

// spelling returns a text's letters and digits in lower case. It leaves out what
// a parser's preprocessing commonly changes: spacing, punctuation and accents.
func spelling(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(text))
}
