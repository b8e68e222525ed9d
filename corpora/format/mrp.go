package format

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/tidwall/gjson"
	"golang.org/x/text/unicode/norm"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format/internal/infile"
	"github.com/graft/graft/corpora/format/internal/look"
	"github.com/graft/graft/internal/base/jsontext"
	"github.com/graft/graft/lang/mrp"
)

// A line of MRP is an object. Its framework and the members in graphMembers are the record's meaning,
// and the input is also its text. The framework and all other members but the id become fields.
var graphMembers = []string{inputKey, "tops", "nodes", "edges"}

const idKey, inputKey, frameworkKey = "id", "input", "framework"

func isMRPFile(_ *infile.File, head []string) bool { return slices.ContainsFunc(head, mrp.IsGraph) }

func (f *file) readMRP() {
	f.Keys = corpora.Keys{ID: idKey, Text: inputKey, Meaning: "mrp"}
	f.Text = f.Text.Unnormalized()
	for number, line := range f.Lines {
		line = strings.TrimSpace(line)
		if !norm.NFC.IsNormalString(line) {
			line = inASCII(line)
		}
		object := gjson.Parse(line)
		switch {
		case line == "":
		case object.IsObject() && gjson.Valid(line):
			f.Keys.IntegerIDs = object.Get(idKey).Type == gjson.Number
			f.Add(number, recordOfMRP(object))
		case f.Predictions:
			f.Add(number, corpora.Record{ID: object.Get(idKey).String(), Meaning: line})
		default:
			f.Fail(number, "the line is not one object in JSON, as each line of MRP must be")
		}
	}
}

// inASCII escapes every other character of some JSON. It is then in NFC, and its anchors still count the same characters.
func inASCII(json string) string {
	var buf []byte
	for _, unit := range utf16.Encode([]rune(json)) {
		if unit <= unicode.MaxASCII {
			buf = append(buf, byte(unit))
		} else {
			buf = fmt.Appendf(buf, `\u%04x`, unit)
		}
	}
	return string(buf)
}

func recordOfMRP(object gjson.Result) (r corpora.Record) {
	var meaning []string
	for key, value := range object.ForEach {
		member := key.Raw + ": " + value.Raw
		switch {
		case key.Str == idKey:
			r.ID = norm.NFC.String(value.String())
		case slices.Contains(graphMembers, key.Str):
			meaning = append(meaning, member)
		default:
			r.Fields = append(r.Fields, corpora.Field{Key: key.Str, JSON: value.Raw})
		}
		if key.Str == frameworkKey {
			meaning = slices.Insert(meaning, 0, member)
		}
	}
	r.Text = norm.NFC.String(object.Get(inputKey).String())
	r.Meaning = "{" + strings.Join(meaning, ", ") + "}"
	return r
}

func (e encoder) appendMRP(buf []byte, r *corpora.Record, number int) ([]byte, error) {
	meaning := gjson.Parse(cmp.Or(r.Meaning, "{}"))
	if !meaning.IsObject() || !gjson.Valid(meaning.Raw) {
		return nil, fmt.Errorf("the meaning of record %d is no object, so the mrp layout cannot hold it; choose jsonl", number)
	}
	if r.Text != "" && r.Text != strings.TrimSpace(recordOfMRP(meaning).Text) {
		return nil, fmt.Errorf("the text of record %d is not the input of its graph, whose characters the anchors count; choose jsonl", number)
	}
	id := string(jsontext.AppendQuote(nil, r.ID))
	if e.Keys.IntegerIDs && look.IsInteger(r.ID) {
		id = r.ID
	}
	members := []string{`"id": ` + id}
	taken := map[string]bool{idKey: true}
	add := func(key, value string) {
		if !taken[key] {
			members = append(members, string(jsontext.AppendQuote(nil, key))+": "+value)
		}
		taken[key] = true
	}
	for _, field := range e.distinct(r.Fields) {
		if !slices.Contains(graphMembers, field.Key) {
			add(field.Key, field.JSON)
		}
	}
	for key, value := range meaning.ForEach {
		add(key.Str, value.Raw)
	}
	return append(buf, "{"+strings.Join(members, ", ")+"}"...), nil
}
