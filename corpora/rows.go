package corpora

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/graph"
)

// writtenTokens yields each token that a treebank's sentence is written with, and its words: don't, with do and n't.
func writtenTokens(g *graph.Graph) iter.Seq2[*graph.Row, []graph.Concept] {
	return func(yield func(*graph.Row, []graph.Concept) bool) {
		next := 0
		for i := range g.Rows {
			row := &g.Rows[i]
			last := graph.Place(row.ID)
			if row.IsMultiword() {
				_, last = row.Range()
			}
			last = min(last, len(g.Concepts)-1)
			if last >= next && !yield(row, g.Concepts[next:last+1]) {
				return
			}
			next = max(next, last+1)
		}
	}
}

// TextOf returns the text that the forms of a treebank's sentence spell.
func TextOf(g *graph.Graph) string {
	var text []byte
	for token := range writtenTokens(g) {
		text = append(text, token.Form...)
		if token.HasSpaceAfter() {
			text = append(text, ' ')
		}
	}
	return strings.TrimSpace(string(text))
}

// alignWords makes each word of a treebank's sentence a token, and finds it in the text.
// Words that do not spell their multiword token, as de and el do not spell del, each have all its characters.
func (d *Document) alignWords() {
	d.Tokens = make([]lang.Token, 0, len(d.Graph.Concepts))
	d.Leaves = make([]Extent, len(d.Graph.Concepts))
	text := cursor{rest: d.Text}
	for token, words := range writtenTokens(d.Graph) {
		start, end := text.find(token.Form)
		divides := len(words) > 1 && end > start && spell(words, token.Form)
		for _, word := range words {
			if divides {
				end = start + utf8.RuneCountInString(word.Row.Form)
			}
			d.Leaves[len(d.Tokens)] = Extent{len(d.Tokens), len(d.Tokens)}
			d.Tokens = append(d.Tokens, lang.Token{Word: word.Row.Form, Start: start, End: end})
			if divides {
				start = end
			}
		}
	}
	d.Extents = d.Leaves
}

func spell(words []graph.Concept, form string) bool {
	var joined strings.Builder
	for _, word := range words {
		joined.WriteString(word.Row.Form)
	}
	return joined.String() == form
}

// A cursor moves through a text, and counts the code points behind it.
type cursor struct {
	rest     string
	position int
	missed   int // the bytes of the forms that were not found, since the last that was
}

// find moves past a form, and returns its place. A form that the text spells otherwise gets an empty place.
// The next is then sought only a little further on, so that it is not taken from later in the sentence.
func (c *cursor) find(form string) (start, end int) {
	c.skip(len(c.rest) - len(strings.TrimLeftFunc(c.rest, unicode.IsSpace)))
	const slack, reach = 4, 256
	at := strings.Index(c.rest[:min(len(c.rest), min(c.missed, reach)+len(form))], form)
	if at < 0 {
		c.missed += len(form) + slack
		return c.position, c.position
	}
	c.missed = 0
	c.skip(at)
	start = c.position
	c.skip(len(form))
	return start, c.position
}

func (c *cursor) skip(bytes int) {
	c.position += utf8.RuneCountInString(c.rest[:bytes])
	c.rest = c.rest[bytes:]
}
