package server

import (
	"slices"
	"strings"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/front/command"
	"github.com/graft/graft/internal/front/draw"
	"github.com/graft/graft/internal/front/render"
	"github.com/graft/graft/lang/datalog"
)

// A reference names a document, and the parts of it that match.
type reference struct {
	// Corpus and ID are empty for a meaning that is in no document.
	Corpus string `json:"corpus"`
	ID     string `json:"id"`
	// Position is the document's place in its corpus, from 0. It tells apart those that share an id.
	Position int `json:"position"`
	// Nodes and Words are the numbers of nodes and tokens.
	Nodes []int `json:"nodes"`
	Words []int `json:"words"`
}

// A figure is a picture of a meaning under its marked sentence.
type figure struct {
	Reference reference `json:"reference"`
	// HTML is the only markup in any reply. Package draw has escaped the corpus's text in it.
	HTML     string  `json:"html"`
	Sentence []piece `json:"sentence"`
}

// A piece is a word of a sentence, or what lies between two.
type piece struct {
	Text string `json:"text"`
	// Word is the number of the token, or -1.
	Word   int  `json:"word"`
	Marked bool `json:"marked"`
}

// A match is a picture with the tokens that a query has matched.
type match struct {
	draw.Picture
	words []int
}

func (m match) figure() figure {
	at := reference{strings.TrimSuffix(m.Name, ":"+m.ID), m.ID, m.Position, m.Nodes, m.words}
	// The nodes of the matched words are lit in the picture alone, since they may have other words too.
	picture := m.Picture
	picture.Nodes = slices.Concat(m.Nodes, m.NodesOf(m.words))
	return figure{at, picture.Figure(render.Drawings{}), m.sentence()}
}

func (m match) sentence() (pieces []piece) {
	text, marked := []rune(m.Text), m.Marked()
	done := 0
	add := func(end, word int, isMatch bool) {
		if done < end {
			pieces = append(pieces, piece{render.HarmlessLines(string(text[done:end])), word, isMatch || marked[done]})
			done = end
		}
	}
	for i, token := range m.Tokens {
		isMatch := slices.Contains(m.words, i)
		add(token.Start, -1, isMatch && slices.Contains(m.words, i-1))
		add(token.End, i, isMatch)
	}
	add(len(text), -1, false)
	return pieces
}

// A tokenGoal is a goal such as token(D, I + 1, Word), whose D and I are columns of the answer.
type tokenGoal struct{ doc, index, offset int }

// tokenGoals finds the goals by which a query points at words, since a word has no value of its own as a node has.
func tokenGoals(program *graft.Program, query *datalog.Query, columns []string) (goals []tokenGoal) {
	for _, goal := range query.Body {
		atom, ok := goal.(*datalog.Atom)
		if !ok || !isAboutWord(predicateOf(program, atom)) {
			continue
		}
		index, offset := splitOffset(atom.Args[1])
		g := tokenGoal{slices.Index(columns, atom.Args[0].String()), slices.Index(columns, index.String()), offset}
		if g.doc >= 0 && g.index >= 0 {
			goals = append(goals, g)
		}
	}
	return goals
}

// predicateOf returns the predicate that a goal calls, which is zero if the program does not list it.
func predicateOf(program *graft.Program, atom *datalog.Atom) graft.Predicate {
	for _, p := range program.Predicates() {
		if p.Name == atom.Name && len(p.Params) == len(atom.Args) {
			return p
		}
	}
	return graft.Predicate{}
}

// isAboutWord reports whether a predicate's first parameters are called Doc and I, as those of token and unresolved are.
func isAboutWord(p graft.Predicate) bool {
	return len(p.Params) >= 2 && (p.Params[0] == "Doc" || p.Params[0] == "D") && p.Params[1] == "I"
}

// splitOffset takes I + 1 or I - 1 apart. Any other term has the offset 0.
func splitOffset(term datalog.Term) (base datalog.Term, offset int) {
	sum, ok := term.(*datalog.Arithmetic)
	if !ok {
		return term, 0
	}
	n, isInt := sum.Right.(*datalog.Int)
	switch {
	case isInt && sum.Op == "+":
		return sum.Left, int(n.Value)
	case isInt && sum.Op == "-":
		return sum.Left, -int(n.Value)
	}
	return term, 0
}

// matchesIn returns the documents that a row refers to.
func matchesIn(row []graft.Value, goals []tokenGoal) (found []match) {
	for _, picture := range command.Pictures(row) {
		found = append(found, match{picture, wordsOf(picture, row, goals)})
	}
	return found
}

func figuresIn(row []graft.Value, goals []tokenGoal) (figures []figure) {
	for _, m := range matchesIn(row, goals) {
		figures = append(figures, m.figure())
	}
	return figures
}

// wordsOf returns the tokens of a picture's document at which the goals point in a row.
func wordsOf(picture draw.Picture, row []graft.Value, goals []tokenGoal) (words []int) {
	for _, g := range goals {
		at := referenceTo(row[g.doc])
		index, isInt := row[g.index].Int()
		if isInt && picture.Position == at.Position && picture.Name == at.Corpus+":"+at.ID {
			words = append(words, int(index)+g.offset)
		}
	}
	return words
}
