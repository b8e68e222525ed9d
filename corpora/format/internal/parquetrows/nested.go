package parquetrows

import (
	"strings"

	"github.com/parquet-go/parquet-go"
	spec "github.com/parquet-go/parquet-go/format"

	"github.com/graft/graft/internal/base/jsontext"
)

// Parquet stores a nested value by its leaves, each in a column of its own. Two numbers beside each
// cell give the nesting: its definition level says how far down its path the value is present, and its
// repetition level says in which of the lists on that path it starts a new item. The library's own
// assembly gives Go values that have lost their logical types, so this file assembles JSON instead.

// A node is a field of a file's schema.
type node struct {
	*parquet.Column
	kind   fieldKind
	arrow  arrowType // of a leaf
	fields []*node
	leaves []int // the numbers of the columns at or below it
}

type fieldKind uint8

const (
	leafField    fieldKind = iota
	structField            // an object of its fields
	wrapperField           // a list or an item of one, which stands for its only field
	mapField               // an object of the entries that its only field repeats
	entryField             // a key and a value
)

func newNode(column *parquet.Column, arrow []arrowType) *node {
	f := &node{Column: column}
	if column.Leaf() {
		f.leaves = []int{column.Index()}
		f.arrow = arrow[column.Index()]
		return f
	}
	f.kind = structField
	for _, child := range column.Columns() {
		// A group with no leaf has no cells.
		field := newNode(child, arrow)
		if len(field.leaves) > 0 {
			f.fields = append(f.fields, field)
			f.leaves = append(f.leaves, field.leaves...)
		}
	}
	if len(f.fields) != 1 || !f.fields[0].Repeated() {
		return f
	}
	item := f.fields[0]
	switch logicalType(column.Type()).(type) {
	case *spec.ListType:
		f.kind = wrapperField
		// Older writers repeat the item itself, and mark that by its name if it has one field.
		isItem := item.Name() == "array" || strings.HasSuffix(item.Name(), "_tuple")
		if len(item.fields) == 1 && !isItem {
			item.kind = wrapperField
		}
	case *spec.MapType:
		if len(item.fields) == 2 {
			f.kind, item.kind = mapField, entryField
		}
	}
	return f
}

// rowCells holds, for each leaf, the cells of a row that have not been written yet.
type rowCells [][]parquet.Value

func (c rowCells) appendMembers(buf []byte, fields []*node) []byte {
	for _, f := range fields {
		buf = c.appendField(appendKey(buf, f.Name()), f)
	}
	return buf
}

// appendKey starts a member of the object that buf ends in.
func appendKey(buf []byte, key string) []byte {
	if buf[len(buf)-1] != '{' {
		buf = append(buf, ", "...)
	}
	return append(appendText(buf, key), ": "...)
}

// appendField writes a field's value, or null if it is missing, or an array if it is repeated.
func (c rowCells) appendField(buf []byte, f *node) []byte {
	switch {
	case f.Repeated():
		return append(c.appendItems(append(buf, '['), f), ']')
	case c.skipMissing(f):
		return append(buf, "null"...)
	}
	return c.appendValue(buf, f)
}

// appendItems writes the values of a repeated field, with commas between them.
func (c rowCells) appendItems(buf []byte, f *node) []byte {
	if c.skipMissing(f) {
		return buf
	}
	for {
		buf = c.appendValue(buf, f)
		rest := c[f.leaves[0]]
		if len(rest) == 0 || rest[0].RepetitionLevel() < f.MaxRepetitionLevel() {
			return buf
		}
		buf = append(buf, ", "...)
	}
}

// skipMissing reports whether a field has no value here. If so, it takes the one cell by which each leaf says that.
func (c rowCells) skipMissing(f *node) bool {
	if c[f.leaves[0]][0].DefinitionLevel() >= f.MaxDefinitionLevel() {
		return false
	}
	for _, leaf := range f.leaves {
		c[leaf] = c[leaf][1:]
	}
	return true
}

func (c rowCells) appendValue(buf []byte, f *node) []byte {
	switch f.kind {
	case structField:
		return append(c.appendMembers(append(buf, '{'), f.fields), '}')
	case wrapperField:
		return c.appendField(buf, f.fields[0])
	case mapField:
		return append(c.appendItems(append(buf, '{'), f.fields[0]), '}')
	case entryField:
		key := c.appendField(nil, f.fields[0])
		if key[0] != '"' {
			key = jsontext.AppendQuote(nil, key)
		}
		buf = append(append(buf, key...), ": "...)
		return c.appendField(buf, f.fields[1])
	}
	cell := c[f.Index()][0]
	c[f.Index()] = c[f.Index()][1:]
	return appendCell(buf, cell, f)
}
