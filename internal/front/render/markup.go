package render

import (
	"fmt"
	"strings"
)

// writeMarkdown writes a table as GitHub reads it.
func (w *Writer) writeMarkdown(heading string, t Table) error {
	pairs := []string{"\n", "<br>", "<", "&lt;", ">", "&gt;", "&", "&amp;"}
	for _, c := range "\\`*_[]|~$#" {
		pairs = append(pairs, string(c), `\`+string(c))
	}
	specials := strings.NewReplacer(pairs...)
	escape := func(text string) string { return Harmless(specials.Replace(text)) }
	if heading != "" {
		title, rest, _ := strings.Cut(heading, "\n")
		fmt.Fprintf(w.out, "### %s\n\n", escape(title))
		if rest = strings.Join(strings.Fields(rest), " "); rest != "" {
			fmt.Fprintf(w.out, "%s\n\n", escape(rest))
		}
	}
	w.put(string(markupRows(headerOf(t), escape, "| ", " | ", " |\n")(nil, 0, new(lane))))
	for column := range t.Columns() {
		if isNumeric(t, column, t.Len()) {
			w.put("|--:")
		} else {
			w.put("|---")
		}
	}
	w.put("|\n")
	return stream(w.out, t.Len(), markupRows(t, escape, "| ", " | ", " |\n"))
}

func markupRows(t Table, escape func(string) string, opening, separator, closing string) rowFormat {
	columns := len(t.Columns())
	return func(buf []byte, row int, l *lane) []byte {
		buf = append(buf, opening...)
		for column := range columns {
			if column > 0 {
				buf = append(buf, separator...)
			}
			l.scratch, _ = t.AppendCell(l.scratch[:0], row, column)
			buf = append(buf, escape(string(l.scratch))...)
		}
		return append(buf, closing...)
	}
}

// headerOf returns a table whose one row is the names of t's columns.
func headerOf(t Table) Table {
	var names []Cell
	for _, name := range t.Columns() {
		names = append(names, Text(name))
	}
	return &Plain{t.Columns(), [][]Cell{names}}
}
