// Package schema finds which key or column holds each part of a record. JSON, tables and Parquet all go by it.
package schema

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
	"golang.org/x/text/unicode/norm"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format/internal/look"
)

// The names that people give to the parts of a record, as [PlainKey] spells
// them, the likeliest first.
const (
	sureTextKeys = "question utterance text sentence"
	textKeys     = sureTextKeys + " tok snt nl input source src query command raw"
	meaningKeys  = "program meaning mr mrl funql sbn drs amr umr mrp penman lf logicalform meaningrepresentation target tgt output parse prediction pred"
	idKeys       = "id docid documentid"
)

// The keys that hold spans.
const (
	GoldKey       = "gold_spans"
	InducedKey    = "induced_spans"
	ConfidenceKey = "span_confidence"
	AlignmentKey  = "concept_spans"
)

// PlainKey drops a key's case and all but its letters and digits.
func PlainKey(key string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, key)
}

// A Column is a key of a JSON file or a column of a table, with its first values.
type Column struct {
	Name   string
	Values []string
	// Nested is set if a value is an array or an object.
	Nested bool
}

// A Role is the part of a record that a key holds.
type Role uint8

// The roles. Those from Spans on are known by their keys alone.
const (
	Field Role = iota
	ID
	Text
	Meaning
	Spans
	Induced
	Confidence
	RoleCount
)

// UsualRole returns what a key holds to judge by its name alone.
func UsualRole(key string) Role {
	key = PlainKey(key)
	switch {
	case key == PlainKey(GoldKey), key == PlainKey(AlignmentKey):
		return Spans
	case key == PlainKey(InducedKey):
		return Induced
	case key == PlainKey(ConfidenceKey):
		return Confidence
	case rank(textKeys, key) >= 0:
		return Text
	case rank(meaningKeys, key) >= 0:
		return Meaning
	case rank(idKeys, key) >= 0:
		return ID
	}
	return Field
}

func rank(keys, key string) int { return slices.Index(strings.Fields(keys), key) }

// Mentions reports whether a compound name, such as sbn_str or dev.SRC, has a part that names the role.
func Mentions(name string, r Role) bool {
	return UsualRole(name) == r || look.IsName(name) && slices.ContainsFunc(NameParts(name), func(part string) bool { return UsualRole(part) == r })
}

// NameParts divides a name at underscores, dots and hyphens.
func NameParts(name string) []string {
	return strings.FieldsFunc(name, func(c rune) bool { return c == '_' || c == '.' || c == '-' })
}

// KeysOf returns the names of the columns that hold a record's parts.
func KeysOf(columns []Column, roles []Role) (keys corpora.Keys) {
	for i, c := range columns {
		switch roles[i] {
		case ID:
			keys.ID = c.Name
		case Text:
			keys.Text = c.Name
		case Meaning:
			keys.Meaning = c.Name
		}
	}
	return keys
}

// SetPart stores a value in the part of the record that has the role.
func SetPart(record *corpora.Record, r Role, key, text string) (err error) {
	switch r {
	case ID:
		record.ID = text
	case Text:
		record.Text = text
	case Meaning:
		record.Meaning = text
	case Confidence:
		record.Confidence, _ = strconv.ParseFloat(text, 64)
		if !(0 <= record.Confidence && record.Confidence <= 1) {
			return fmt.Errorf("%s is not between 0 and 1", key)
		}
	case Spans, Induced:
		spans, err := parseSpans(text)
		if err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
		// Annotated spans win over induced ones.
		if len(spans) > 0 && (r == Spans || record.Spans == nil) {
			record.Spans = spans
			record.Induced = r == Induced
		}
	}
	return nil
}

var errSpans = errors.New(`expected a list like [{"span": [0, 2], "type": "loc_2"}]`)

func parseSpans(text string) (spans []corpora.Span, err error) {
	if text == "" {
		return nil, nil
	}
	list := gjson.Parse(text)
	if !list.IsArray() {
		return nil, errSpans
	}
	list.ForEach(func(_, item gjson.Result) bool {
		first, last, _ := strings.Cut(item.Get("span").Raw, ",")
		from, fromErr := parsePosition(first)
		to, toErr := parsePosition(last)
		span := corpora.Span{From: from, To: to, Type: strings.TrimSpace(norm.NFC.String(item.Get("type").String()))}
		if strings.EqualFold(span.Type, corpora.Inner) {
			span.Type = corpora.Inner
		}
		spans = append(spans, span)
		if fromErr != nil || toErr != nil || span.Type == "" {
			err = errSpans
		}
		return err == nil
	})
	return spans, err
}

// parsePosition reads one end of a span, which a data frame may have saved as 3.0 or "3".
func parsePosition(s string) (int, error) {
	return strconv.Atoi(strings.TrimSuffix(strings.Trim(s, "[]\" \t\n"), ".0"))
}

// ParentPrefix sets a key of a group apart from those of its records.
const ParentPrefix = "parent."

// IsSureText reports whether a key can hardly name anything but a text, as "question" does and "source" does not.
func IsSureText(key string) bool { return rank(sureTextKeys, PlainKey(key)) >= 0 }

// ListsTools reports whether a key is that of the tools that a model may call. Their definitions can look just like calls.
func ListsTools(key string) bool { return key == "tools" || key == "functions" }
