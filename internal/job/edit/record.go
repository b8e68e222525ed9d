package edit

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/internal/base/jsontext"
)

func (e Edit) isAboutRecord() bool { return e.is("text", 2) || e.is("field", 3) }

// editRecord changes a record's text and fields. A field that gets another value keeps its place.
func editRecord(r *corpora.Record, edits []Edit) error {
	const vacant = "" // the JSON of a field that is removed
	r.Fields = slices.Clone(r.Fields)
	for _, e := range edits {
		content := e.Args[len(e.Args)-1]
		if e.Args[0].Kind != value.Doc || !e.Args[1].isAtom() || !content.isAtom() {
			return e.errorf("it needs a document, and then symbols or numbers")
		}
		key := e.Args[1].Text
		has := func(f corpora.Field) bool { return f.Key == key && f.JSON != vacant && f.JSON != "null" }
		same := slices.IndexFunc(r.Fields, func(f corpora.Field) bool { return has(f) && content.sameText(f.Text()) })
		free := slices.IndexFunc(r.Fields, func(f corpora.Field) bool { return f.Key == key && !has(f) })
		switch isText := e.Relation == "text"; {
		case e.Action == Removed && (isText && content.Text != r.Text || !isText && same < 0):
			return e.errorf("%v", errNoSuchFact)
		case e.Action == Removed && isText:
			r.Text = ""
		case e.Action == Removed:
			r.Fields[same].JSON = vacant
		case isText && r.Text != "" && r.Text != content.Text:
			return e.errorf("it conflicts with the text %q, which is not removed", r.Text)
		case isText:
			r.Text = norm.NFC.String(strings.TrimSpace(content.Text))
		case same >= 0:
		case free >= 0:
			r.Fields[free].JSON = content.json()
		case slices.ContainsFunc(r.Fields, has):
			return e.errorf("the field has another value, which is not removed")
		default:
			r.Fields = append(r.Fields, corpora.Field{Key: key, JSON: content.json()})
		}
	}
	r.Fields = slices.DeleteFunc(r.Fields, func(f corpora.Field) bool { return f.JSON == vacant })
	return nil
}

// json spells an atom as the value of a field. Rules see JSON's true and false as symbols.
func (a Argument) json() string {
	if a.Kind != value.Symbol || a.Text == "true" || a.Text == "false" {
		return a.Text
	}
	return string(jsontext.AppendQuote(nil, a.Text))
}
