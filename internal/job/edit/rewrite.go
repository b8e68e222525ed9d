// Package edit changes one record, as a list of removed and added facts says.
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
	"github.com/graft/graft/internal/base/textdiff"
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
	// Text returns the edit as messages quote it.
	Text func() string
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
	return fmt.Errorf("%s: %s", e.Text(), fmt.Sprintf(format, args...))
}

func (e Edit) is(relation string, arity int) bool {
	return e.Relation == relation && len(e.Args) == arity
}

// Apply returns the record with the edits made. All that they do not touch is as it was
// written, and it keeps as much of its span tree or alignment as still holds.
func Apply(spelling corpora.Spelling, record corpora.Record, edits []Edit) (corpora.Record, error) {
	var ofRecord, ofMeaning []Edit
	for _, e := range edits {
		if e.isAboutRecord() {
			ofRecord = append(ofRecord, e)
		} else {
			ofMeaning = append(ofMeaning, e)
		}
	}
	edited := record
	var shift corpora.Shift
	if ofRecord != nil {
		if err := editRecord(&edited, ofRecord); err != nil {
			return record, err
		}
		if err := shiftSpans(spelling.Notation, &record, &edited); err != nil {
			return record, err
		}
		if spelling.Notation.AppendAligned != nil {
			shift = corpora.CountedShift(&record, &edited)
		}
	}
	if ofMeaning == nil && shift == nil {
		return edited, nil
	}
	return edited, editMeaning(spelling, &edited, ofMeaning, shift)
}

// editMeaning changes a record's meaning, and moves the alignment that it holds by a shift.
func editMeaning(spelling corpora.Spelling, record *corpora.Record, edits []Edit, shift corpora.Shift) error {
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
		err = edits[whole].errorf("it conflicts with %s", edits[(whole+1)%len(edits)].Text())
	case whole >= 0 && syntaxErr != nil && edits[whole].Args[0].isMeaning(notation, old):
		// Rules see only the part of a broken meaning that parses. If they give that back, the rest must not be lost.
		return nil
	case whole >= 0:
		edited, err = meaningOf(notation, edits[whole])
		heirs.inherit(old.Term, edited.Term)
	case notation.Shape == lang.Tree:
		edited.Term, err = editTree(old.Term, edits, heirs)
	default:
		edited.Graph, numbers, err = editGraph(old.Graph, edits, notation.ArrangeGraph != nil)
	}
	if err == nil && syntaxErr == nil && inputOf(edited) != inputOf(old) {
		err = errAnchored
	}
	hasWords := old.Graph != nil && old.Graph.HasWords()
	if err == nil && hasWords {
		err = checkWords(edited.Graph)
	}
	if err != nil {
		return err
	}
	if notation.Shape == lang.Graph {
		nameVariables(record, old.Graph, edited.Graph)
		edited.Graph, numbers = align(notation, old.Graph, edited.Graph, numbers, shift)
	}
	text, err := respell(spelling, record.Meaning, old, edited, syntaxErr, whole >= 0)
	if err != nil {
		return err
	}
	if notation.AppendAligned != nil {
		record.Fields = corpora.Realign(record, old.Graph, edited.Graph, shift)
	}
	if text == record.Meaning {
		return nil
	}
	if notation.Shape == lang.Graph {
		record.Spans = renumbered(record.Spans, numbers)
	} else if len(record.Spans) > 0 {
		record.Spans = heirs.spanTree(old.Term, corpora.Analyze(notation, *record).Leaves, record.Spans)
	}
	record.Meaning = text
	if hasWords {
		retell(notation, record, old.Graph, edited.Graph)
	}
	record.Induced = record.Induced && len(record.Spans) > 0
	record.Confidence = 0
	return nil
}

// inputOf returns the text that a graph holds within itself, as one of MRP does.
func inputOf(m lang.Meaning) string {
	if m.Graph == nil || m.Graph.Source == nil {
		return ""
	}
	return m.Graph.Source.Text
}

// meaningOf returns the meaning in rewritten(Doc, Meaning). A symbol is the text of one.
func meaningOf(notation *lang.Notation, e Edit) (lang.Meaning, error) {
	arg := e.Args[0]
	switch {
	case arg.Kind == value.Symbol, arg.Kind == value.Graph && notation.Shape == lang.Graph:
		m, err := notation.Parse(arg.Text)
		if err != nil {
			return m, e.errorf("%v", err)
		}
		return m, nil
	case notation.Shape == lang.Tree && arg.Term != nil:
		return lang.Meaning{Term: arg.Term}, nil
	}
	return lang.Meaning{}, e.errorf("that is no meaning in %s", notation.Title)
}

// respell returns the written text of a meaning with just the change from old to edited made in it. If that would
// read as something else, the meaning is printed afresh. Where the text has a syntax error, old is the part before it,
// and that part can only be relabelled, since the rest may refer to its nodes by number.
func respell(spelling corpora.Spelling, written string, old, edited lang.Meaning, syntaxErr error, isWhole bool) (string, error) {
	notation := spelling.Notation
	after := spell(spelling, edited)
	if syntaxErr == nil || !isWhole {
		before := spell(spelling, old)
		if before == after {
			return written, nil
		}
		merged := textdiff.Merge(written, before, after, nil)
		read, err := notation.Parse(merged)
		isTrue := sizeOf(read) == sizeOf(edited) && (merged == after || spell(spelling, read) == after)
		switch {
		case isTrue && err == nil && syntaxErr == nil:
			return merged, check(notation, written, merged, read, nil)
		case isTrue && syntaxErr != nil && sizeOf(old) == sizeOf(edited):
			return merged, nil
		case syntaxErr != nil:
			return "", fmt.Errorf("its meaning does not parse, so only rewritten(Doc, Meaning) can make this change: %w", syntaxErr)
		}
	}
	read, err := notation.Parse(after)
	if err == nil && sizeOf(read) != sizeOf(edited) {
		err = errors.New("it does not read back as it was built")
	}
	return after, check(notation, written, after, read, err)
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

// check takes a new meaning as it was read back. It may keep a fault that the old one had, but gains none.
func check(notation *lang.Notation, before, after string, read lang.Meaning, err error) error {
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

type size struct{ nodes, edges, constants int }

// sizeOf counts as the stored relations do, where an edge that dangles is a constant.
func sizeOf(m lang.Meaning) (s size) {
	for range m.Term.Preorder() {
		s.nodes++
	}
	if m.Graph == nil {
		return s
	}
	s.nodes = len(m.Graph.Concepts)
	for _, c := range m.Graph.Concepts {
		s.edges += len(c.Edges)
		for _, e := range c.Edges {
			if isConstant(e) || m.Graph.Dangles(e) {
				s.constants++
			}
		}
	}
	return s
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

// isMeaning reports whether a rule's value is what meaning(Doc, M) gives for m.
func (a Argument) isMeaning(notation *lang.Notation, m lang.Meaning) bool {
	if notation.Shape == lang.Tree {
		return a.Term != nil && m.Term != nil && sameTree(a.Term, m.Term)
	}
	return a.Kind == value.Graph && a.Text == notation.Format(m)
}

// isAtom reports whether the argument can be written as a label, lemma or constant.
func (a Argument) isAtom() bool {
	return a.Kind == value.Symbol || a.Kind == value.Int || a.Kind == value.Float
}
