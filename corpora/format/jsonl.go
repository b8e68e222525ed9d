package format

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format/internal/infile"
	"github.com/graft/graft/corpora/format/internal/jsonrecord"
	"github.com/graft/graft/corpora/format/internal/look"
	"github.com/graft/graft/corpora/format/internal/schema"
	"github.com/graft/graft/corpora/format/internal/table"
	"github.com/graft/graft/internal/base/jsontext"
	"github.com/graft/graft/internal/base/textfile"
	"github.com/graft/graft/lang"
)

func isJSONFile(f *infile.File, head []string) bool {
	startsValue := func(line string) bool { return line == "{" || jsonrecord.Opens(line) }
	isNamedSo := strings.Contains(textfile.Extension(f.Path), "json")
	if look.Most(head, jsonrecord.IsBareMeaning) {
		return false
	}
	return (jsonrecord.Opens(f.Text.Head()) || isNamedSo && slices.ContainsFunc(head, startsValue)) && !table.OpensWithPair(f)
}

func (e encoder) appendJSON(buf []byte, r *corpora.Record, _ int) ([]byte, error) {
	return e.appendObject(buf, r, true), nil
}

func quote(text string) string { return string(jsontext.AppendQuote(nil, text)) }

// appendObject spaces its JSON as the released files do. If mayNest is set, a chat is
// written as one, and so is a meaning that came as JSON. Otherwise the text and the meaning are strings, as a table needs.
func (e encoder) appendObject(buf []byte, r *corpora.Record, mayNest bool) []byte {
	separator := "{"
	key := func(name string) []byte {
		buf = append(jsontext.AppendQuote(append(buf, separator...), name), ": "...)
		separator = ", "
		return buf
	}
	switch {
	case e.Keys.ID == "" || r.ID == "":
	case e.Keys.IntegerIDs && look.IsInteger(r.ID):
		buf = append(key(e.Keys.ID), r.ID...)
	default:
		buf = jsontext.AppendQuote(key(e.Keys.ID), r.ID)
	}
	meaning := r.Meaning
	if mayNest && e.Notation.Shape == lang.Tree && e.Notation.AppendIndented != nil {
		meaning = string(e.Notation.AppendIndented(nil, meaning))
	}
	frame := slices.IndexFunc(r.Fields, jsonrecord.IsFrame)
	isChat := mayNest && frame >= 0
	nested := ""
	if mayNest && (isChat || e.Keys.NestedMeanings) && gjson.Valid(meaning) {
		nested = meaning
	}
	var hasText, hasMeaning bool
	if isChat {
		var messages string
		messages, hasText, hasMeaning = jsonrecord.FillFrame(r.Fields[frame].JSON, quote(r.Text), quote(meaning), nested)
		buf = append(append(buf, separator...), messages...)
		separator = ", "
	}
	if !hasText && (!isChat || r.Text != "") {
		buf = jsontext.AppendQuote(key(e.Keys.Text), r.Text)
	}
	switch {
	case hasMeaning, isChat && (meaning == "" || meaning == jsonrecord.NoCalls && !e.Keys.NestedMeanings):
	case nested != "" && e.Keys.NestedMeanings:
		buf = append(key(e.Keys.Meaning), nested...)
	default:
		buf = jsontext.AppendQuote(key(e.Keys.Meaning), meaning)
	}
	for _, field := range e.distinct(r.Fields) {
		if !jsonrecord.IsFrame(field) && (!isChat || !jsonrecord.IsContext(field.Key, field.JSON)) {
			buf = append(key(field.Key), field.JSON...)
		}
	}
	// Load finds a graph's words anew, so only those that a file gave are written.
	if len(r.Spans) > 0 && (!r.Induced || e.Notation.Shape == lang.Tree) {
		buf = appendSpans(key(e.spansKey(r)), r.Spans)
	}
	if r.Confidence > 0 {
		buf = strconv.AppendFloat(key(schema.ConfidenceKey), r.Confidence, 'g', -1, 64)
	}
	return append(buf, '}')
}

func (e encoder) spansKey(r *corpora.Record) string {
	switch {
	case e.Notation.Shape == lang.Graph:
		return schema.AlignmentKey
	case r.Induced:
		return schema.InducedKey
	}
	return schema.GoldKey
}

// distinct returns a record's fields under keys that differ from each other and from those of its parts.
// The values of a repeated key become a list, and a key such as the text's gets an underscore after it.
func (e encoder) distinct(fields []corpora.Field) []corpora.Field {
	var keys []string
	values := make(map[string][]string, len(fields))
	for _, field := range fields {
		if values[field.Key] == nil {
			keys = append(keys, field.Key)
		}
		values[field.Key] = append(values[field.Key], field.JSON)
	}
	distinct := make([]corpora.Field, len(keys))
	for i, key := range keys {
		field := corpora.Field{Key: key, JSON: values[key][0]}
		if len(values[key]) > 1 || slices.Contains(e.Repeated, key) {
			field.JSON = "[" + strings.Join(values[key], ", ") + "]"
		}
		for e.isTaken(field.Key) || field.Key != key && values[field.Key] != nil {
			field.Key += "_"
		}
		distinct[i] = field
	}
	return distinct
}

// isTaken reports whether a field's key is that of a record's own part.
func (e encoder) isTaken(key string) bool {
	return key == e.Keys.Text || key == e.Keys.Meaning || key != "" && key == e.Keys.ID
}

func appendSpans(buf []byte, spans []corpora.Span) []byte {
	separator := `[{"span": [`
	for _, span := range spans {
		buf = strconv.AppendInt(append(buf, separator...), int64(span.From), 10)
		buf = strconv.AppendInt(append(buf, ", "...), int64(span.To), 10)
		buf = jsontext.AppendQuote(append(buf, `], "type": `...), span.Type)
		separator = `}, {"span": [`
	}
	return append(buf, "}]"...)
}
