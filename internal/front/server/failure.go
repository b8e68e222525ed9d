package server

import (
	"cmp"
	"errors"
	"unicode/utf16"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/field"
)

// A failure is an error as the page shows it.
type failure struct {
	Message string `json:"message"`
	Remedy  string `json:"remedy"`
	// Field is "goal" or "rules" if the mistake is at Offset in that text. It counts UTF-16 units, as JavaScript does.
	Field  string `json:"field"`
	Offset int    `json:"offset"`
}

// fieldsBySource gives the field of a request for each name by which an error may cite its text.
var fieldsBySource = map[string]string{"query": "goal", rulesName: "rules"}

func failureOf(err error) *failure {
	at, ok := errors.AsType[*graft.Error](err)
	if !ok || at.Source == nil || fieldsBySource[at.Source.Name] == "" {
		return &failure{Message: spelled(err)}
	}
	before := utf16.Encode([]rune(at.Source.Text[:at.Offset]))
	f := &failure{at.Message, at.Remedy, fieldsBySource[at.Source.Name], len(before)}
	if at.Cause != nil && at.Cause.Error() == at.Message {
		f.Message = spelled(at.Cause)
	}
	if at.Advice() != nil {
		f.Remedy = spelled(at.Advice())
	}
	return f
}

// controls says where a user of the page sets each field that a message may name.
var controls = map[field.Name]string{
	"in": "choice of Corpora", "rules": "Rules", "set": "the box Parameters, under Rules:", "format": "Download as",
	"max-memory": "graft serve --max-memory", "pair-by": "graft score --pair-by",
}

func spelled(err error) string {
	return field.Spell(err, func(name field.Name) string { return cmp.Or(controls[name], name.Words()) })
}
