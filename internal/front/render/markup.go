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
		rest = strings.Join(strings.Fields(rest), " ")
		if rest != "" {
			fmt.Fprintf(w.out, "%s\n\n", escape(rest))
		}
	}
	_ = w.writeMarkup(headerOf(t), escape, "| ", " | ", " |\n") // the buffer keeps any error
	for column := range t.Columns() {
		if isNumeric(t, column, t.Len()) {
			w.put("|--:")
		} else {
			w.put("|---")
		}
	}
	w.put("|\n")
	return w.writeMarkup(t, escape, "| ", " | ", " |\n")
}

// writeMarkup writes the rows of a table, each cell escaped, between the given marks.
func (w *Writer) writeMarkup(t Table, escape func(string) string, opening, separator, closing string) error {
	return stream(w.out, t.Len(), rowsOf(t, opening, separator, closing, func(buf []byte, row, column int, l *lane) []byte {
		l.scratch, _ = t.AppendCell(l.scratch[:0], row, column)
		return append(buf, escape(string(l.scratch))...)
	}))
}
