package server

import (
	"context"
	"fmt"
	"strings"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/front/command"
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
}

// versionRules finds the documents with an id in a corpus, and after them the best counterpart in each other
// corpus. A file of predictions may number its records afresh, so the same text counts for more than the same id.
const versionRules = `
asked(D) :- doc(D, %s, %s).
alike(E, 1) :- asked(D), text(D, T), text(E, T), doc(D, _, Id), doc(E, _, Id).
alike(E, 2) :- asked(D), text(D, T), text(E, T).
alike(E, 3) :- asked(D), doc(D, _, Id), doc(E, _, Id).
version(D, 0) :- asked(D).
version(E, Rank) :- alike(Any, _), doc(Any, C, _), C != %[1]s,
    [Rank, E] = min { [R, F] : alike(F, R), doc(F, C, _) }.
?- version(D, _Rank), Fields = list { [Key, Value] : field(D, Key, Value) } order by _Rank.
`

func (j job) document(ctx context.Context) (versions []version, err error) {
	asked := j.Request
	j.Request = request{Rules: fmt.Sprintf(versionRules, datalog.Quote(asked.Corpus), datalog.Quote(asked.ID))}
	err = j.eachTable(ctx, func(t command.Table) error {
		rows := t.Rows
		for i := range rows.Len() {
			pictures := command.Pictures([]graft.Value{rows.At(i, 0)})
			if len(pictures) == 0 {
				break // the store is damaged, as Err will say
			}
			v := version{Figure: figuresOf(pictures)[0]}
			v.Meaning, err = pictures[0].Draw(draw.Indented, 0)
			if err != nil {
				return err
			}
			heading, rest, _ := strings.Cut(v.Meaning, "\n")
			if strings.HasPrefix(heading, pictures[0].Name) {
				v.Meaning = rest // the figure has the name and the sentence
			}
			for _, field := range rows.At(i, 1).Items() {
				v.Fields = append(v.Fields, [2]string{field.Items()[0].String(), field.Items()[1].String()})
			}
			versions = append(versions, v)
		}
		return rows.Err()
	})
	if err == nil && versions == nil {
		err = fmt.Errorf("%s has no document %q", asked.Corpus, asked.ID)
	}
	return versions, err
}
