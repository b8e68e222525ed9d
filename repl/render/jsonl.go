package render

import "fmt"

// writeJSONLines writes an object for each row. The first line of a heading
// goes into each of them, so that the rows of several tables can be told apart.
func (w *Writer) writeJSONLines(heading string, t Table) error {
	opening := []byte{'{'}
	if heading != "" {
		opening = append(appendJSONString(append(opening, `"table":`...), []byte(firstLine(heading))), ',')
	}
	keys := make([][]byte, len(t.Columns()))
	for i, name := range t.Columns() {
		keys[i] = append(appendJSONString(nil, []byte(name)), ':')
	}
	cell := remembering(t, func(buf []byte, row, column int, l *lane) []byte {
		return appendJSON(buf, t, row, column, &l.scratch)
	})
	return stream(w.out, t.Len(), func(buf []byte, row int, l *lane) []byte {
		buf = append(buf, opening...)
		for column, key := range keys {
			if column > 0 {
				buf = append(buf, ',')
			}
			buf = cell(append(buf, key...), row, column, l)
		}
		return append(buf, "}\n"...)
	})
}

func appendJSON(buf []byte, t Table, row, column int, scratch *[]byte) []byte {
	var kind Kind
	switch *scratch, kind = t.AppendCell((*scratch)[:0], row, column); kind {
	case Number:
		return append(buf, *scratch...)
	case List:
		items := t.(Nested).Items(row, column)
		buf = append(buf, '[')
		for i := range items.Len() {
			if i > 0 {
				buf = append(buf, ',')
			}
			buf = appendJSON(buf, items, i, 0, scratch)
		}
		return append(buf, ']')
	default:
		return appendJSONString(buf, *scratch)
	}
}

// appendJSONString quotes UTF-8 text. Unlike encoding/json, it allocates nothing.
func appendJSONString(buf, text []byte) []byte {
	buf = append(buf, '"')
	for _, c := range text {
		switch {
		case c == '"' || c == '\\':
			buf = append(buf, '\\', c)
		case c >= ' ':
			buf = append(buf, c)
		case c == '\n':
			buf = append(buf, `\n`...)
		case c == '\t':
			buf = append(buf, `\t`...)
		default:
			buf = fmt.Appendf(buf, `\u%04x`, c)
		}
	}
	return append(buf, '"')
}
