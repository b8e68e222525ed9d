package server

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/front/draw"
	"github.com/graft/graft/lang/datalog"
)

// A version is a document as one corpus has it.
type version struct {
	Figure figure `json:"figure"`
	// Meaning is in the corpus's own notation, indented.
	Meaning string `json:"meaning"`
	// Fields are the names and values of the record's other columns.
	Fields [][2]string `json:"fields"`
	// Previous and Next are its neighbours in the corpus, or nil.
	Previous *reference `json:"previous"`
	Next     *reference `json:"next"`
}

// documentGoal has a row for each document with some id. Steps lists its neighbours, each after its distance.
const documentGoal = `doc(D, _, %s), Fields = list { [Key, Value] : field(D, Key, Value) },
    _Docs = list { E : doc(E, _, _) }, nth0(I, _Docs, D),
    Steps = list { [Step, E] : member(Step, [-1, 1]), nth0(I + Step, _Docs, E) } select D, Fields, Steps`

func (j job) document(ctx context.Context) (version, error) {
	return j.versionAt(ctx, j.Request.reference)
}

func (j job) versionAt(ctx context.Context, at reference) (v version, err error) {
	s, err := j.open(ctx, "", []string{at.Corpus})
	if err != nil {
		return v, err
	}
	defer s.Close()
	rows, err := s.ask(ctx, fmt.Sprintf(documentGoal, datalog.Quote(at.ID)))
	if err != nil {
		return v, err
	}
	row, err := rowAt(rows, 0, at)
	if err != nil {
		return v, err
	}
	m := matchesIn(row[:1], nil)[0]
	m.Nodes = slices.DeleteFunc(at.Nodes, func(node int) bool { return node < 0 })
	m.words = at.Words
	v.Figure = m.figure()
	v.Meaning, err = m.Draw(draw.Indented, 0)
	if err != nil {
		return v, err
	}
	heading, rest, _ := strings.Cut(v.Meaning, "\n")
	if strings.HasPrefix(heading, m.Name) {
		v.Meaning = rest // the figure has the name and the sentence
	}
	v.Meaning = inColumns(v.Meaning)
	for _, field := range row[1].Items() {
		v.Fields = append(v.Fields, [2]string{field.Items()[0].String(), field.Items()[1].String()})
	}
	for _, step := range row[2].Items() {
		neighbour := referenceTo(step.Items()[1])
		if neighbour.Position < m.Position {
			v.Previous = &neighbour
		} else {
			v.Next = &neighbour
		}
	}
	return v, rows.Err()
}

// inColumns lines up the cells of a text that has tabs, as a treebank's rows do.
func inColumns(text string) string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	_, _ = w.Write([]byte(text)) // a builder takes every write
	_ = w.Flush()
	return b.String()
}

// rowAt returns the row whose column has the document at a reference's position.
// Failing that it returns the first, since a link may give the id alone.
func rowAt(rows *graft.Rows, column int, at reference) ([]graft.Value, error) {
	if rows.Len() == 0 {
		return nil, fmt.Errorf("%s has no document %q", at.Corpus, at.ID)
	}
	found := rows.Row(0)
	for row := range rows.All() {
		if referenceTo(row[column]).Position == at.Position {
			found = row
		}
	}
	return found, rows.Err()
}

// referenceTo returns nothing if the store is damaged, as the Err of the value's rows will say.
func referenceTo(doc graft.Value) reference {
	place, ok := doc.Place()
	if !ok {
		return reference{}
	}
	return reference{Corpus: place.Corpus, ID: place.Document.ID, Position: place.Record}
}
