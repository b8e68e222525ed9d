package render

import "strings"

// A fieldFormat rewrites the field buf[start:], if it needs escapes or quotes.
type fieldFormat func(buf []byte, start int, scratch *[]byte) []byte

// writeSeparated writes a header line and then a line for each row.
// A heading comes before them as lines that start with #.
func (w *Writer) writeSeparated(heading string, t Table, separator byte, escape fieldFormat) error {
	for line := range strings.Lines(heading) {
		comment := []byte(strings.TrimSpace("# " + line))
		w.put(string(append(escape(comment, 0, new([]byte)), '\n')))
	}
	columns := len(t.Columns())
	lines := func(t Table) rowFormat {
		cell := remembering(t, func(buf []byte, row, column int, l *lane) []byte {
			start := len(buf)
			buf, _ = t.AppendCell(buf, row, column)
			return escape(buf, start, &l.scratch)
		})
		return func(buf []byte, row int, l *lane) []byte {
			lineStart := len(buf)
			for column := range columns {
				if column > 0 {
					buf = append(buf, separator)
				}
				buf = cell(buf, row, column, l)
			}
			if len(buf) == lineStart && separator == ',' {
				buf = append(buf, `""`...) // readers of CSV skip blank lines
			}
			return append(buf, '\n')
		}
	}
	w.put(string(lines(headerOf(t))(nil, 0, new(lane))))
	return stream(w.out, t.Len(), lines(t))
}

// headerOf returns a table whose one row is the names of t's columns.
func headerOf(t Table) Table {
	var names []Cell
	for _, name := range t.Columns() {
		names = append(names, Text(name))
	}
	return &Plain{t.Columns(), [][]Cell{names}}
}

var (
	specialInTSV = byteSet{'\t': true, '\n': true, '\r': true, '\\': true}
	specialInCSV = byteSet{',': true, '\n': true, '\r': true, '"': true}
)

func appendTSV(buf []byte, start int, scratch *[]byte) []byte {
	if !specialInTSV.occursIn(buf[start:]) {
		return buf
	}
	*scratch = append((*scratch)[:0], buf[start:]...)
	buf = buf[:start]
	for _, c := range *scratch {
		if i := strings.IndexByte("\t\n\r\\", c); i >= 0 {
			buf = append(buf, '\\', `tnr\`[i])
		} else {
			buf = append(buf, c)
		}
	}
	return buf
}

// appendCSV quotes as RFC 4180 does. Unlike encoding/csv, it needs no string for each cell.
func appendCSV(buf []byte, start int, scratch *[]byte) []byte {
	if !specialInCSV.occursIn(buf[start:]) {
		return buf
	}
	*scratch = append((*scratch)[:0], buf[start:]...)
	buf = append(buf[:start], '"')
	for _, c := range *scratch {
		if c == '"' {
			buf = append(buf, '"')
		}
		buf = append(buf, c)
	}
	return append(buf, '"')
}
