// Package jsonrecord reads records from JSON, wherever they lie: on lines, in arrays, data frames, dialogues or chats.
package jsonrecord

import (
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/unicode/norm"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format/internal/infile"
	"github.com/graft/graft/corpora/format/internal/look"
	"github.com/graft/graft/corpora/format/internal/schema"
	"github.com/graft/graft/internal/base/parallel"
	"github.com/graft/graft/internal/base/pattern"
)

const blanks = " \t\n"

// Opens reports whether text opens an object, or an array of objects or of rows.
func Opens(text string) bool { return opensObject(text) || opensRows(text) }

var opensRows = pattern.Matcher(`^\s*\[\s*\[\s*("|null,|-?[\d.]+,)`)

func opensObject(text string) bool {
	text = strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(text, blanks), "["), blanks)
	inside, ok := strings.CutPrefix(text, "{")
	inside = strings.TrimLeft(inside, blanks)
	return ok && (strings.HasPrefix(inside, `"`) || strings.HasPrefix(inside, "'") || strings.HasPrefix(inside, "}"))
}

// IsBareMeaning reports whether a line is JSON that is no record, but a meaning by itself.
func IsBareMeaning(line string) bool {
	return look.IsCalls(line) && !slices.ContainsFunc(membersOf(gjson.Parse(line)), member.isText)
}

// A file is being read as JSON.
type file struct {
	*infile.File
	// isTable is set if each line is a row. No row is then a data frame or a wrapper, and a null is no field.
	isTable bool
	// These are what the first objects tell of the keys.
	lists   []string
	changes []func([]member) []member
	roles   map[string]schema.Role
}

// Read adds the records of a JSON file.
func Read(ctx context.Context, f *infile.File) { (&file{File: f}).read(ctx, nil) }

// ReadRows is [Read] for a table that has been turned into JSON Lines.
func ReadRows(ctx context.Context, f *infile.File) { (&file{File: f, isTable: true}).read(ctx, nil) }

// read adds the records of the file's objects, each as complete returns it, unless that is nil.
func (f *file) read(ctx context.Context, complete func(object) object) {
	var batch []object
	size := 0
	f.objects(func(o object) {
		if complete != nil && o.IsObject() {
			o = complete(o)
		}
		batch = append(batch, o)
		size += len(o.Raw)
		if len(batch) == infile.BatchRecords || size >= infile.BatchBytes || !o.IsObject() {
			f.addObjects(ctx, batch)
			batch, size = nil, 0
		}
	})
	f.addObjects(ctx, batch)
}

// addObjects adds a record for each object or, if the file's first objects are groups, for each of their items.
func (f *file) addObjects(ctx context.Context, objects []object) {
	if f.roles == nil {
		f.lists = f.ungrouping(infile.Sample(objects))
	}
	for _, key := range f.lists {
		objects = f.ungroup(objects, key, f.Warn)
	}
	for _, o := range objects {
		if !o.IsObject() {
			f.Fail(o.line, "%w: a record must be a JSON object", infile.ErrNoCorpus)
		}
		f.Limit(o.line, len(o.Raw))
	}
	if f.Err == nil && f.roles == nil && len(objects) > 0 {
		f.learnKeys(slices.Clone(infile.Sample(objects)))
	}
	if f.Err != nil {
		return
	}
	records := make([]corpora.Record, len(objects))
	f.Err = parallel.For(ctx, len(objects), func(i int) (err error) {
		records[i], err = f.record(objects[i])
		if err != nil {
			return f.Errorf(objects[i].line, "%w", err)
		}
		return nil
	})
	for i, record := range records {
		o := objects[i]
		if o.turn > 0 {
			f.AddInText(o.line, record, o.turn == 1)
		} else {
			f.Add(o.line, record)
		}
	}
}

// learnKeys finds where the parts of a record lie.
func (f *file) learnKeys(sample []object) {
	f.changes = f.flattening(sample)
	columns := f.columnsOf(sample)
	roles, err := schema.Assign(f.Options, columns, true)
	if err != nil {
		f.Fail(sample[0].line, "%w", err)
		return
	}
	f.Keys = schema.KeysOf(columns, roles)
	f.roles = map[string]schema.Role{}
	for i, c := range columns {
		f.roles[c.Name] = roles[i]
		if roles[i] == schema.ID {
			f.Keys.IntegerIDs = len(c.Values) == 0 // A column's values are only its strings.
		}
		if roles[i] == schema.Meaning {
			f.Keys.NestedMeanings = c.Nested && slices.ContainsFunc(c.Values, look.IsCalls)
		}
	}
}

func (f *file) record(o object) (record corpora.Record, err error) {
	for _, change := range f.changes {
		o.Result = objectOf(change(membersOf(o.Result)))
	}
	var has [schema.RoleCount]bool
	o.ForEach(func(key, value gjson.Result) bool {
		r, known := f.roles[key.Str]
		if !known && schema.UsualRole(key.Str) >= schema.Spans {
			r = schema.UsualRole(key.Str)
		}
		if has[r] && r <= schema.Meaning {
			r = schema.Field // a key that comes again
		}
		has[r] = true
		switch {
		case r == schema.Field && f.isTable && value.Type == gjson.Null:
		case r == schema.Field:
			record.Fields = append(record.Fields, corpora.Field{Key: key.Str, JSON: compact(value)})
		case r == schema.Meaning && f.Keys.NestedMeanings && value.Type == gjson.JSON:
			record.Meaning = compact(value)
		case r == schema.ID && look.IsWholeFloat(value.Raw):
			record.ID = strings.TrimSuffix(value.Raw, ".0")
		default:
			err = schema.SetPart(&record, r, key.Str, textOf(value))
		}
		return err == nil
	})
	if !has[schema.Text] {
		record.Text = takeField(&record, schema.Text, f.Keys.Text)
	}
	if !has[schema.Meaning] {
		record.Meaning = takeField(&record, schema.Meaning, f.Keys.Meaning)
	}
	return record, err
}

// takeField removes and returns the text or meaning of a record that calls it
// otherwise than the rest of its file does.
func takeField(record *corpora.Record, r schema.Role, key string) (text string) {
	i := slices.IndexFunc(record.Fields, func(f corpora.Field) bool {
		return schema.UsualRole(f.Key) == r || key != "" && schema.PlainKey(f.Key) == schema.PlainKey(key)
	})
	if i >= 0 {
		text = textOf(gjson.Parse(record.Fields[i].JSON))
		record.Fields = slices.Delete(record.Fields, i, i+1)
	}
	return text
}

// columnsOf gathers the keys of the objects, in order, with their strings.
// A key that a later object merely spells otherwise, or uses instead for its meaning, makes no new column.
func (f *file) columnsOf(objects []object) (columns []schema.Column) {
	exact, plain := map[string]int{}, map[string]int{}
	for _, o := range objects {
		old := len(columns)
		meanings := look.Count(o.Get("@keys").Array(), func(key gjson.Result) bool { return schema.UsualRole(key.Str) == schema.Meaning })
		o.ForEach(func(key, value gjson.Result) bool {
			i, ok := exact[key.Str]
			if !ok {
				alias := schema.PlainKey(key.Str)
				if meanings == 1 && schema.UsualRole(alias) == schema.Meaning {
					alias = "meaning"
				}
				i, ok = plain[alias]
				if !ok || i >= old {
					i = len(columns)
					columns = append(columns, schema.Column{Name: key.Str})
					exact[key.Str], plain[alias] = i, i
				}
			}
			columns[i].Nested = columns[i].Nested || value.Type == gjson.JSON
			if value.Type == gjson.String {
				columns[i].Values = append(columns[i].Values, value.Str)
			} else if !f.AnyMeaning && isCalls(value) {
				columns[i].Values = append(columns[i].Values, value.Raw)
			}
			return true
		})
	}
	return columns
}

// textOf returns a string's content in NFC, the words of an array of strings,
// nothing for null, and any other value as written.
func textOf(value gjson.Result) string {
	switch {
	case value.Type == gjson.Null:
		return ""
	case value.Type == gjson.String:
		return norm.NFC.String(value.Str)
	case value.IsArray() && value.Get("0").Type == gjson.String:
		var words []string
		for _, word := range value.Array() {
			words = append(words, word.String())
		}
		return norm.NFC.String(strings.Join(words, " "))
	}
	return value.Raw
}

// compact returns a value's JSON on one line.
func compact(value gjson.Result) string {
	if strings.Contains(value.Raw, "\n") {
		return value.Get("@ugly").Raw
	}
	return value.Raw
}
