package render

import "github.com/graft/graft/internal/base/jsontext"

// A headedTable is a table that waits to be written.
type headedTable struct {
	heading string
	Table
}

// writeJSONLines writes an object for each row of each table.
//
// Readers such as pyarrow refuse a file in which a key changes its type. So all
// the tables are surveyed first, and a key whose values differ in kind has them
// all written as strings.
func (w *Writer) writeJSONLines(tables []headedTable) error {
	types := map[string]*jsonType{}
	for _, t := range tables {
		for column, name := range t.Columns() {
			if types[name] == nil {
				types[name] = new(jsonType)
			}
			types[name].survey(t.Table, column)
		}
	}
	for _, t := range tables {
		if err := w.guarded(t.Table, func() error { return w.writeObjects(t.heading, t.Table, types) }); err != nil {
			return err
		}
	}
	return nil
}

// writeObjects writes one table. The first line of its heading goes into each
// object, so that the rows of several tables can be told apart.
func (w *Writer) writeObjects(heading string, t Table, typeOfKey map[string]*jsonType) error {
	opening := "{"
	if heading != "" {
		opening += `"table":` + string(jsontext.AppendQuote(nil, firstLine(heading))) + ","
	}
	var keys [][]byte
	var cells []cellFormat
	for _, name := range t.Columns() {
		typ := typeOfKey[name]
		cell := func(buf []byte, row, column int, l *lane) []byte {
			return typ.appendCell(buf, t, row, column, &l.scratch)
		}
		// The memo is shared by the columns, so it may hold only cells that any column would write alike.
		if !typ.isMixed() && typ.items == nil {
			cell = remembering(t, cell)
		}
		keys = append(keys, append(jsontext.AppendQuote(nil, name), ':'))
		cells = append(cells, cell)
	}
	return stream(w.out, t.Len(), rowsOf(t, opening, ",", "}\n", func(buf []byte, row, column int, l *lane) []byte {
		return cells[column](append(buf, keys[column]...), row, column, l)
	}))
}

// A jsonType records the kinds of value under one key, or in the lists under it.
type jsonType struct {
	hasWords, hasNumbers bool
	// items is the type of the lists' elements, and nil if there is no list.
	items *jsonType
}

func (j *jsonType) isMixed() bool {
	return j.hasWords && j.hasNumbers || j.items != nil && (j.hasWords || j.hasNumbers)
}

// survey adds the cells of a column.
func (j *jsonType) survey(t Table, column int) {
	nested, isNested := t.(Nested)
	var (
		text []byte
		kind Kind
	)
	for row := 0; row < t.Len() && !j.isMixed(); row++ {
		if isNested {
			kind = nested.Kind(row, column)
		} else {
			text, kind = t.AppendCell(text[:0], row, column)
		}
		if !isNested && len(text) == 0 {
			continue // an empty cell of a plain table is a missing value, which has no kind
		}
		switch kind {
		case Number:
			j.hasNumbers = true
		case List:
			if j.items == nil {
				j.items = new(jsonType)
			}
			j.items.survey(nested.Items(row, column), 0)
		default:
			j.hasWords = true
		}
	}
}

func (j *jsonType) appendCell(buf []byte, t Table, row, column int, scratch *[]byte) []byte {
	*scratch, _ = t.AppendCell((*scratch)[:0], row, column)
	switch {
	case j.isMixed() || !j.hasNumbers && j.items == nil:
		return jsontext.AppendQuote(buf, *scratch)
	case len(*scratch) == 0:
		return append(buf, "null"...)
	case j.hasNumbers:
		return append(buf, *scratch...)
	}
	items := t.(Nested).Items(row, column)
	buf = append(buf, '[')
	for i := range items.Len() {
		if i > 0 {
			buf = append(buf, ',')
		}
		buf = j.items.appendCell(buf, items, i, 0, scratch)
	}
	return append(buf, ']')
}
