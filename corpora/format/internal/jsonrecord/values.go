package jsonrecord

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/graft/graft/corpora/format/internal/infile"
	"github.com/graft/graft/corpora/format/internal/look"
	"github.com/graft/graft/corpora/format/internal/schema"
	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/internal/base/textfile"
)

// An object is a JSON record and the line on which it starts.
type object struct {
	gjson.Result
	line int
	turn int // its place in a dialogue, from 1, or 0
}

// objects calls add with the file's records, whether they stand one after another, in an array, in an
// array that is wrapped as in {"data": [...]}, or in a data frame. The last two must fit in memory.
func (f *file) objects(add func(object)) {
	c := f.Text.Cursor()
	for first := true; f.Err == nil && skipBlanks(c); first = false {
		if c.Rest[0] == '[' && opensObject(c.Rest) {
			f.arrayObjects(c, add)
		} else if value, ok := f.nextValue(c, false); ok {
			f.objectsIn(value, first && !skipBlanks(c), add)
		}
	}
}

// skipBlanks reports whether there is more than white space after the cursor, and moves to it.
func skipBlanks(c *textfile.Cursor) bool {
	for c.Fill(1) {
		c.Take(len(c.Rest) - len(strings.TrimLeft(c.Rest, blanks)))
		if c.Rest != "" {
			return true
		}
	}
	return false
}

// arrayObjects reads the array at the cursor an item at a time.
func (f *file) arrayObjects(c *textfile.Cursor, add func(object)) {
	for start := c.Line; f.Err == nil && c.Take(1) != "]"; {
		skipBlanks(c)
		if item, ok := f.nextValue(c, true); ok {
			add(item)
		}
		switch {
		case !skipBlanks(c):
			f.Fail(start, "broken JSON: %w", io.ErrUnexpectedEOF)
		case c.Rest[0] != ',' && c.Rest[0] != ']':
			f.Fail(c.Line, "broken JSON: expected a comma or ] after a record")
		}
	}
}

// objectsIn finds the records in a value. Only one that is alone in its file may be a frame or a wrapper.
func (f *file) objectsIn(value object, alone bool, add func(object)) {
	text := value.Raw
	line := value.line
	counted := 0
	lineAt := func(offset int) int {
		if offset > counted {
			line += strings.Count(text[counted:offset], "\n")
			counted = offset
		}
		return line
	}
	var shared []member
	if alone && !f.isTable && !isChat(value.Result) {
		rows := f.frame(value.Result)
		if rows != nil {
			frameObjects(rows, lineAt, add)
			return
		}
		value.Result, shared = f.unwrap(value)
	}
	if !value.IsArray() {
		add(value)
		return
	}
	value.ForEach(func(_, item gjson.Result) bool {
		add(object{Result: inherit(item, shared), line: lineAt(item.Index)})
		return f.Err == nil
	})
}

// unwrap returns the one array of objects in value, and the metadata that each of them inherits, unless value is itself a record.
func (f *file) unwrap(value object) (records gjson.Result, shared []member) {
	members := membersOf(value.Result)
	isPart := func(m member) bool {
		return schema.UsualRole(m.key) >= schema.Meaning || schema.IsSureText(m.key)
	}
	isList := func(m member) bool { return m.isArray() && opensObject(m.value.Raw) }
	if !value.IsObject() || look.Count(members, isList) != 1 || slices.ContainsFunc(members, isPart) || f.hasOwnMeaning(value.Result) {
		return value.Result, nil
	}
	const largest = 1 << 10
	for _, m := range members {
		switch {
		case isList(m):
			records = m.value
		case m.key == "schema" && m.value.Get("fields").IsArray(): // pandas describes the columns
		case len(m.value.Raw) > largest:
			f.Warn("%s:%d: skipped %q, which is too large to be a field of every record", f.Path, value.line, m.key)
		case schema.UsualRole(m.key) == schema.Text, look.IsPhrase(m.value.Raw):
			// The prefix keeps a description from being taken for each record's text.
			shared = append(shared, member{schema.ParentPrefix + m.key, m.value})
		default:
			shared = append(shared, m)
		}
	}
	return records, shared
}

// nextValue moves past the value at the cursor, or fails and reports false.
func (f *file) nextValue(c *textfile.Cursor, inArray bool) (object, bool) {
	// A value that is larger than a record is taken apart in memory, which needs about so many times its size.
	const expansion = 8
	for f.Err == nil {
		length, err := valueLength(c.Rest)
		switch {
		case err == nil:
			if length > infile.MaxRecord {
				f.Err = f.Space.Check(expansion * length)
			}
			line := c.Line
			return object{Result: gjson.Parse(c.Take(length)), line: line}, f.Err == nil
		case errors.Is(err, io.ErrUnexpectedEOF) && !c.HasAll():
			f.Err = f.Space.Check(expansion * len(c.Rest))
			if f.Err == nil {
				c.Fill(2 * len(c.Rest))
			}
		case (strings.Contains(c.Rest, "NaN") || strings.Contains(c.Rest, "Infinity")) && c.Rewrite(replaceNonFinite):
			// Try again, now that Python's numbers are JSON.
		default:
			f.Err = f.jsonError(c, inArray, err)
		}
	}
	return object{}, false
}

// valueLength returns the length of the JSON value that text starts with.
func valueLength(text string) (int, error) {
	// Checking a line with gjson saves a fifth of the time of a load. It sets no limit on nesting, so it gets only short lines.
	const shallow = 1 << 14
	line, _, whole := strings.Cut(text[:min(len(text), shallow)], "\n")
	if whole {
		line = strings.TrimRight(strings.TrimSuffix(line, ","), blanks)
		if gjson.Valid(line) {
			return len(line), nil
		}
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	err := decoder.Decode(new(json.RawMessage))
	return int(decoder.InputOffset()), err
}

// jsonError places an error in the value at the cursor. A record that is written
// on a line of its own is at fault itself, wherever the decoder gave up.
func (f *file) jsonError(c *textfile.Cursor, inArray bool, err error) error {
	first, _, _ := strings.Cut(c.Rest, "\n")
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if ok && (inArray || c.Rest[0] == '[' || len(strings.TrimSpace(first)) == 1) {
		c.Take(max(int(syntax.Offset)-1, 0))
	}
	return f.Errorf(c.Line, "broken JSON: %w", err)
}

var stringOrNonFinite = pattern.Lazy(`"(?:[^"\\\n]|\\.)*"|NaN|-?Infinity`)

// replaceNonFinite turns the numbers that Python writes, and JSON lacks, into
// JSON. NaN is a data frame's missing value, so it becomes null.
func replaceNonFinite(text string) string {
	return stringOrNonFinite().ReplaceAllStringFunc(text, func(token string) string {
		switch token[0] {
		case '"':
			return token
		case 'N':
			return "null"
		}
		return `"` + token + `"`
	})
}
