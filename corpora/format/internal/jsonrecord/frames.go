package jsonrecord

import (
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/graft/graft/corpora/format/internal/infile"
	"github.com/graft/graft/corpora/format/internal/look"
	"github.com/graft/graft/corpora/format/internal/schema"
)

// A member is a key of a JSON object, or the number of an array's item, and its value.
type member struct {
	key   string
	value gjson.Result
}

func membersOf(container gjson.Result) (members []member) {
	if container.Type != gjson.JSON {
		return nil
	}
	isArray := container.IsArray()
	container.ForEach(func(key, value gjson.Result) bool {
		if isArray {
			key.Str = strconv.Itoa(len(members))
		}
		members = append(members, member{key.Str, value})
		return true
	})
	return members
}

func allMembers(objects []object) (all []member) {
	for _, o := range objects {
		all = append(all, membersOf(o.Result)...)
	}
	return all
}

func hasKey(members []member, key string) bool {
	return slices.ContainsFunc(members, func(m member) bool { return m.key == key })
}

func (m member) isObject() bool { return m.value.IsObject() }
func (m member) isArray() bool  { return m.value.IsArray() }
func (m member) isMeaning() bool {
	return !schema.ListsTools(m.key) && (look.IsMeaning(m.value.Str) || isCalls(m.value))
}

// isCalls reports whether an object or an array is a meaning as it stands.
func isCalls(value gjson.Result) bool { return value.Type == gjson.JSON && look.IsCalls(value.Raw) }

// holdsMeaning reports whether one of the first values directly inside m is a meaning.
func (m member) holdsMeaning() bool {
	inner := membersOf(m.value)
	return slices.ContainsFunc(infile.Sample(inner), member.isMeaning)
}

// A frameRow is a row of a data frame: its label in the frame's index, and its cells under their columns' names.
type frameRow struct {
	label string
	cells []member
}

// frame returns the rows of a data frame that pandas has written as one JSON value, in the
// orient split, values, columns or index, or as an object of lists. It returns nil for any
// other value. The orients records and table are plain arrays of objects.
func (f *file) frame(value gjson.Result) []frameRow {
	if value.IsArray() && !value.Get("0").IsArray() {
		return nil
	}
	members := membersOf(value)
	switch {
	case len(members) == 0:
	case value.IsArray():
		return rowsOf(members, nil, nil)
	case hasKey(members, "columns") && value.Get("data.0").IsArray():
		return rowsOf(membersOf(value.Get("data")), value.Get("columns").Array(), value.Get("index").Array())
	case look.Count(members, member.isArray) == len(members):
		// One record may have a list of words and a list of tags, but no list of meanings.
		if slices.ContainsFunc(members, member.holdsMeaning) {
			return transpose(members)
		}
	case look.Count(members, member.isObject) == len(members):
		// The inner objects of a frame share their keys, be they rows or columns.
		// Those of one nested record, such as {"question": {"en": ...}, "mr": {"funql": ...}}, do not.
		first, last := membersOf(members[0].value), membersOf(members[len(members)-1].value)
		if !slices.ContainsFunc(infile.Sample(first), func(m member) bool { return hasKey(last, m.key) }) {
			return nil
		}
		if f.areColumns(members, first) {
			return transpose(members)
		}
		return rowsOf(members, nil, nil)
	}
	return nil
}

// areColumns tells whether the outer keys of an object of objects name a frame's columns, or
// the inner ones do. Failing names, it goes by where the meanings are: each row has one, but not each column.
func (f *file) areColumns(outer, inner []member) bool {
	outer, inner = infile.Sample(outer), infile.Sample(inner)
	namesMeaning := func(m member) bool { return m.key == f.MeaningKey || schema.UsualRole(m.key) == schema.Meaning }
	isNamed := func(m member) bool { return !look.IsID(m.key) }
	for _, test := range []func(member) bool{namesMeaning, isNamed} {
		a, b := slices.ContainsFunc(outer, test), slices.ContainsFunc(inner, test)
		if a != b {
			return a
		}
	}
	return look.Count(outer, member.holdsMeaning) < len(outer)
}

// rowsOf makes a row of each object or list. A list's cells that have no name are numbered from 1.
func rowsOf(members []member, names, labels []gjson.Result) (rows []frameRow) {
	for i, m := range members {
		row := frameRow{nameAt(labels, i, m.key), membersOf(m.value)}
		for j := 0; m.isArray() && j < len(row.cells); j++ {
			row.cells[j].key = nameAt(names, j, strconv.Itoa(j+1))
		}
		rows = append(rows, row)
	}
	return rows
}

func nameAt(names []gjson.Result, i int, byDefault string) string {
	if i < len(names) {
		return names[i].String()
	}
	return byDefault
}

func transpose(columns []member) (rows []frameRow) {
	places := map[string]int{}
	for _, c := range columns {
		for _, cell := range membersOf(c.value) {
			i, seen := places[cell.key]
			if !seen {
				i = len(rows)
				rows = append(rows, frameRow{label: cell.key})
				places[cell.key] = i
			}
			rows[i].cells = append(rows[i].cells, member{c.key, cell.value})
		}
	}
	return rows
}

// frameObjects makes an object of each row. Labels that only count the rows are dropped.
// Other numerals become the field "index", and other labels the id.
func frameObjects(rows []frameRow, lineAt func(offset int) int, add func(object)) {
	labelKey := ""
	for i, r := range rows {
		if !look.IsDigits(r.label) && !slices.ContainsFunc(r.cells, func(m member) bool { return schema.UsualRole(m.key) == schema.ID }) {
			labelKey = "id"
			break
		} else if r.label != strconv.Itoa(i) {
			labelKey = "index"
		}
	}
	for _, r := range rows {
		offset := 0
		if len(r.cells) > 0 {
			offset = r.cells[0].value.Index
		}
		if labelKey != "" && !hasKey(r.cells, labelKey) {
			r.cells = append(r.cells, stringMember(labelKey, r.label))
		}
		add(object{Result: objectOf(r.cells), line: lineAt(offset)})
	}
}
