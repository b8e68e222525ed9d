package infile

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/graft/graft/corpora"
)

// AddInText is [File.Add] for a sentence of a text or a turn of a dialogue.
// It follows the record that was added before it, unless it opens a text or the file.
func (f *File) AddInText(line int, record corpora.Record, opens bool) {
	record.Serial = f.nextSerial(opens)
	f.Add(line, record)
}

func (f *File) nextSerial(opens bool) int {
	*f.Serial++
	if opens || !f.inText {
		*f.Serial++
	}
	f.inText = true
	return *f.Serial
}

// A turn is the place that a record's fields give it in a dialogue or in a text of UMR, as they do once that is a table.
type turn struct {
	dialogue string
	number   int
}

// HasTurn reports whether a record's fields say which record it follows.
func HasTurn(r *corpora.Record) bool {
	_, ok := turnOf(r)
	return ok
}

func turnOf(r *corpora.Record) (t turn, ok bool) {
	for _, field := range r.Fields {
		switch field.Key {
		case "dialogue_id", "dialog_id", "conversation_id":
			t.dialogue = field.JSON
		case "file":
			t.dialogue = cmp.Or(t.dialogue, field.JSON)
		case "turn", "turn_id", "turn_idx", "turn_index", corpora.SentenceNumberKey:
			n, err := strconv.Atoi(strings.Trim(field.JSON, `"`))
			t.number, ok = n, err == nil
		}
	}
	return t, ok && t.dialogue != ""
}
