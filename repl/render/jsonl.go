package render

import "github.com/graft/graft/internal/jsontext"

// writeJSONLines writes an object for each row. The first line of a heading
// goes into each of them, so that the rows of several tables can be told apart.
func (w *Writer) writeJSONLines(heading string, t Table) error {
	opening := []byte{'{'}
	if heading != "" {
		opening = append(jsontext.AppendQuote(append(opening, `"table":`...), firstLine(heading)), ',')
	}
	keys := make([][]byte, len(t.Columns()))
	for i, name := range t.Columns() {
		keys[i] = append(jsontext.AppendQuote(nil, name), ':')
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
		return jsontext.AppendQuote(buf, *scratch)
	}
}
