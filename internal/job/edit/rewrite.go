// Package edit changes the meaning of one record, as a list of removed and added facts says.
//
// The facts have the names and arguments of the stored relations. No edit is passed
// over: one that is absent, ambiguous or leaves the meaning broken is an error.
package edit

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/fault"
	"github.com/graft/graft/lang/tree"
)

// An Action is the relation in which the rules derived an [Edit].
type Action string

// The actions.
const (
	Removed   Action = "removed"
	Added     Action = "added"
	Rewritten Action = "rewritten"
)

// An Edit is a fact that is removed or added. For [Rewritten], its one argument is the whole new meaning.
type Edit struct {
	Action   Action
	Relation string
	Args     []Argument
	// Text is the edit as messages quote it.
	Text string
}

// An Argument is a value in a fact.
type Argument struct {
	Kind value.Kind
	// Text tells the value from any other of its kind. For a symbol or number it has no quotes.
	Text string
	// Number is that of a node or box in its document.
	Number int
	// Term is the value as a tree, or nil if it cannot be part of one.
	Term *tree.Term
}

func (e Edit) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %s", e.Text, fmt.Sprintf(format, args...))
}

func (e Edit) is(relation string, arity int) bool {
	return e.Relation == relation && len(e.Args) == arity
}

// Apply returns the record with the edits made. If they change nothing, it is as it was written.
// Otherwise it keeps as much of its span tree or alignment as still holds.
func Apply(spelling corpora.Spelling, record corpora.Record, edits []Edit) (corpora.Record, error) {
	notation := spelling.Notation
	old, syntaxErr := notation.Parse(record.Meaning)
	whole := slices.IndexFunc(edits, func(e Edit) bool { return e.Action == Rewritten })
	var (
		edited  lang.Meaning
		numbers map[int]int // the new number of each concept that remains
		heirs   = heirs{}
		err     error
	)
	switch {
	case whole >= 0 && len(edits) > 1:
		err = edits[whole].errorf("it conflicts with %s", edits[(whole+1)%len(edits)].Text)
	case whole >= 0:
		edited, err = meaningOf(notation, edits[whole])
		if edited.Term != nil && syntaxErr == nil {
			heirs.inherit(old.Term, edited.Term)
		}
	case syntaxErr != nil:
		err = fmt.Errorf("its meaning does not parse, so only rewritten(Doc, Meaning) can change it: %w", syntaxErr)
	case notation.Shape == lang.Tree:
		edited.Term, err = editTree(old.Term, edits, heirs)
	default:
		edited.Graph, numbers, err = editGraph(old.Graph, edits)
	}
	if err != nil {
		return record, err
	}
	text := spell(spelling, edited)
	if syntaxErr == nil && text == spell(spelling, old) {
		return record, nil
	}
	if err := check(notation, record.Meaning, text, edited); err != nil {
		return record, err
	}
	if notation.Shape == lang.Graph && !old.Graph.SameLayout(edited.Graph) {
		if inlined, ok := corpora.InlineAlignments(notation, record); ok {
			return Apply(spelling, inlined, edits)
		}
	}
	if notation.Shape == lang.Graph {
		record.Spans = renumbered(record.Spans, numbers)
	} else if len(record.Spans) > 0 {
		record.Spans = heirs.spanTree(old.Term, corpora.Analyze(notation, record).Leaves, record.Spans)
	}
	record.Meaning = text
	record.Induced = record.Induced && len(record.Spans) > 0
	record.Confidence = 0
	return record, nil
}

func meaningOf(notation *lang.Notation, e Edit) (lang.Meaning, error) {
	arg := e.Args[0]
	switch {
	case notation.Shape == lang.Tree && arg.Term != nil:
		return lang.Meaning{Term: arg.Term}, nil
	case notation.Shape == lang.Graph && (arg.Kind == value.Graph || arg.Kind == value.Symbol):
		m, err := notation.Parse(arg.Text)
		if err != nil {
			return m, e.errorf("%v", err)
		}
		return m, nil
	}
	return lang.Meaning{}, e.errorf("that is no meaning in %s", notation.Title)
}

func spell(spelling corpora.Spelling, m lang.Meaning) string {
	if spelling.Notation.Shape == lang.Tree {
		return string(spelling.Notation.AppendTree(nil, &spelling.Style, m.Term))
	}
	if spelling.Notation.AppendAligned != nil {
		return string(spelling.Notation.AppendAligned(nil, m.Graph))
	}
	return spelling.Notation.Format(m)
}

// check reads the new meaning back. It may keep a fault that the old one had, but gains none.
func check(notation *lang.Notation, before, after string, edited lang.Meaning) error {
	read, err := notation.Parse(after)
	if err == nil && size(read) != size(edited) {
		err = errors.New("it does not read back as it was built")
	}
	if err == nil && notation.Shape == lang.Graph {
		err = notation.CheckGraph(read.Graph)
		if err != nil {
			_, earlier := notation.ParseChecked(before)
			if earlier != nil && fault.ReasonOf(earlier) == fault.ReasonOf(err) {
				return nil
			}
		}
	}
	if err != nil {
		return fmt.Errorf("the new meaning is ill-formed: %w\n  %s", err, after)
	}
	return nil
}

// size counts a meaning's nodes and edges.
func size(m lang.Meaning) (n int) {
	for range m.Term.Preorder() {
		n++
	}
	if m.Graph != nil {
		for _, c := range m.Graph.Concepts {
			n += 1 + len(c.Edges)
		}
	}
	return n
}

// sameText reports whether a rule's value is what a meaning writes as text. The sense 02 is the number 2.
func (a Argument) sameText(text string) bool {
	if a.Kind != value.Int && a.Kind != value.Float {
		return a.Text == text
	}
	x, _ := strconv.ParseFloat(a.Text, 64)
	y, err := strconv.ParseFloat(text, 64)
	return err == nil && x == y
}

// isAtom reports whether the argument can be written as a label, lemma or constant.
func (a Argument) isAtom() bool {
	return a.Kind == value.Symbol || a.Kind == value.Int || a.Kind == value.Float
}
