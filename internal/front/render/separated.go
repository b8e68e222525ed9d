package render

import (
	"strings"

	"github.com/graft/graft/internal/base/separated"
)

// writeSeparated writes a header line and then a line for each row.
// A heading comes before them as lines that start with #.
func (w *Writer) writeSeparated(heading string, t Table, format separated.Format) error {
	for line := range strings.Lines(heading) {
		w.put(commentLine(line, format))
	}
	w.put(string(format.AppendRow(nil, t.Columns()...)))

	cell := remembering(t, func(buf []byte, row, column int, _ *lane) []byte {
		start := len(buf)
		buf, _ = t.AppendCell(buf, row, column)
		return format.Escape(buf, start)
	})
	cells := rowsOf(t, "", string(rune(format)), "", cell)
	return stream(w.out, t.Len(), func(buf []byte, row int, l *lane) []byte {
		return separated.EndRow(cells(buf, row, l), len(buf))
	})
}

// commentLine returns a line of a heading as a row of one cell. In TSV, quotes that
// come in pairs are left alone, so that the line still starts with #: only an
// unclosed quote could make a reader swallow the rows below.
func commentLine(line string, format separated.Format) string {
	line = strings.TrimSpace("# " + line)
	if format == separated.TSV && strings.Count(line, `"`)%2 == 0 && !strings.ContainsAny(line, "\t\r") {
		return line + "\n"
	}
	return string(format.AppendRow(nil, line))
}
