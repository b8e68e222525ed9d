package format

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/unicode/norm"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/base/parallel"
	"github.com/graft/graft/internal/base/pattern"
)

const blanks = " \t\n"

// isJSON reports whether text opens an object, or an array of objects or of rows.
func isJSON(text string) bool { return opensObject(text) || opensRows(text) }

var opensRows = pattern.Matcher(`^\s*\[\s*\[\s*("|null,|-?[\d.]+,)`)

func opensObject(text string) bool {
	text = strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(text, blanks), "["), blanks)
	inside, ok := strings.CutPrefix(text, "{")
	inside = strings.TrimLeft(inside, blanks)
	return ok && (strings.HasPrefix(inside, `"`) || strings.HasPrefix(inside, "'") || strings.HasPrefix(inside, "}"))
}

func (f *file) readJSON() error {
	var (
		s       *schema
		objects []object
		size    int
	)
	convert := func() (err error) {
		if s == nil {
			if s, err = f.schemaOf(slices.Clone(objects[:min(len(objects), sampleSize)])); err != nil {
				return err
			}
		}
		err = f.addObjects(s, objects)
		objects, size = objects[:0], 0
		return err
	}
	err := f.recordObjects(func(o object) error {
		if !o.IsObject() {
			return f.errorf(o.line, "%w: a record must be a JSON object", errNoCorpus)
		} else if err := f.checkSize(o.line, len(o.Raw)); err != nil {
			return err
		}
		objects, size = append(objects, o), size+len(o.Raw)
		if len(objects) == batchRecords || size >= batchBytes {
			return convert()
		}
		return nil
	})
	if err != nil || len(objects) == 0 {
		return err
	}
	return convert()
}

// recordObjects calls add with each of the file's objects or, if the first of them are groups, with each of their items.
func (f *file) recordObjects(add func(object) error) error {
	var (
		sample []object
		keys   []string
		judged bool
	)
	release := func() error {
		keys, judged = f.ungrouping(sample), true
		for _, o := range sample {
			if err := f.ungroup(o, keys, add); err != nil {
				return err
			}
		}
		return nil
	}
	err := f.objects(func(o object) error {
		if judged {
			return f.ungroup(o, keys, add)
		}
		sample = append(sample, o)
		if len(sample) == sampleSize || len(o.Raw) > maxRecord || !o.IsObject() {
			return release()
		}
		return nil
	})
	if err != nil || judged {
		return err
	}
	return release()
}

func (f *file) addObjects(s *schema, objects []object) error {
	records := make([]corpora.Record, len(objects))
	err := parallel.For(f.ctx, len(objects), func(i int) (err error) {
		if records[i], err = s.record(objects[i]); err != nil {
			return f.errorf(objects[i].line, "%w", err)
		}
		if f.layout == Parquet { // whose empty cells are no fields
			records[i].Fields = slices.DeleteFunc(records[i].Fields, func(f corpora.Field) bool { return f.JSON == "null" })
		}
		return nil
	})
	for i := 0; i < len(records) && err == nil; i++ {
		err = f.add(objects[i].line, records[i])
	}
	return err
}

// A schema is what a file's first objects tell of their keys.
type schema struct {
	flattening []func([]member) []member
	keys       corpora.Keys
	roles      map[string]role
}

func (f *file) schemaOf(sample []object) (*schema, error) {
	flattening := f.flattening(sample)
	columns := columnsOf(sample)
	roles, err := f.assignRoles(columns, true)
	if err != nil {
		return nil, f.errorf(sample[0].line, "%w", err)
	}
	s := &schema{flattening, keysOf(columns, roles), map[string]role{}}
	f.keys = s.keys
	for i, c := range columns {
		s.roles[c.name] = roles[i]
		if roles[i] == idRole {
			f.keys.IntegerIDs = len(c.values) == 0 // which are its strings
		}
	}
	return s, nil
}

func (s *schema) record(o object) (record corpora.Record, err error) {
	for _, change := range s.flattening {
		o.Result = objectOf(change(membersOf(o.Result)))
	}
	var has [roleCount]bool
	o.ForEach(func(key, value gjson.Result) bool {
		r, known := s.roles[key.Str]
		if !known && usualRole(key.Str) >= spansRole {
			r = usualRole(key.Str)
		}
		if has[r] && r <= meaningRole {
			r = fieldRole // a key that comes again
		}
		has[r] = true
		switch {
		case r == fieldRole:
			record.Fields = append(record.Fields, corpora.Field{Key: key.Str, JSON: compact(value)})
		case r == idRole && isWholeFloat(value.Raw):
			record.ID = strings.TrimSuffix(value.Raw, ".0")
		default:
			err = setPart(&record, r, key.Str, textOf(value))
		}
		return err == nil
	})
	if !has[textRole] {
		record.Text = takeField(&record, textRole, s.keys.Text)
	}
	if !has[meaningRole] {
		record.Meaning = takeField(&record, meaningRole, s.keys.Meaning)
	}
	return record, err
}

// takeField removes and returns the text or meaning of a record that calls it
// otherwise than the rest of its file does.
func takeField(record *corpora.Record, r role, key string) (text string) {
	i := slices.IndexFunc(record.Fields, func(f corpora.Field) bool {
		return usualRole(f.Key) == r || key != "" && plainKey(f.Key) == plainKey(key)
	})
	if i >= 0 {
		text = textOf(gjson.Parse(record.Fields[i].JSON))
		record.Fields = slices.Delete(record.Fields, i, i+1)
	}
	return text
}

// columnsOf gathers the keys of the objects, in order, with their strings.
// A key that a later object merely spells otherwise, or uses instead for its meaning, makes no new column.
func columnsOf(objects []object) (columns []column) {
	exact, plain := map[string]int{}, map[string]int{}
	for _, o := range objects {
		old := len(columns)
		meanings := count(o.Get("@keys").Array(), func(key gjson.Result) bool { return usualRole(key.Str) == meaningRole })
		o.ForEach(func(key, value gjson.Result) bool {
			i, ok := exact[key.Str]
			if !ok {
				alias := plainKey(key.Str)
				if meanings == 1 && usualRole(alias) == meaningRole {
					alias = "meaning"
				}
				if i, ok = plain[alias]; !ok || i >= old {
					i, columns = len(columns), append(columns, column{name: key.Str})
					exact[key.Str], plain[alias] = i, i
				}
			}
			columns[i].nested = columns[i].nested || value.Type == gjson.JSON
			if value.Type == gjson.String {
				columns[i].values = append(columns[i].values, value.Str)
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
		span := corpora.Span{From: from, To: to, Type: strings.TrimSpace(textOf(item.Get("type")))}
		if strings.EqualFold(span.Type, corpora.Inner) {
			span.Type = corpora.Inner
		}
		if spans = append(spans, span); fromErr != nil || toErr != nil || span.Type == "" {
			err = errSpans
		}
		return err == nil
	})
	return spans, err
}

// parsePosition reads one end of a span, which a data frame may have saved as 3.0 or "3".
func parsePosition(s string) (int, error) {
	return strconv.Atoi(strings.TrimSuffix(strings.Trim(s, `[]"`+blanks), ".0"))
}
