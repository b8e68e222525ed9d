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
	escape := strings.NewReplacer(pairs...)
	if heading != "" {
		title, rest, _ := strings.Cut(heading, "\n")
		fmt.Fprintf(w.out, "### %s\n\n", Harmless(escape.Replace(title)))
		if rest = strings.Join(strings.Fields(rest), " "); rest != "" {
			fmt.Fprintf(w.out, "%s\n\n", Harmless(escape.Replace(rest)))
		}
	}
	w.put(string(markupRows(headerOf(t), escape, "| ", " | ", " |\n")(nil, 0, new(lane))))
	w.put("|" + alignments(t, "---|", "--:|") + "\n")
	return stream(w.out, t.Len(), markupRows(t, escape, "| ", " | ", " |\n"))
}

// writeLaTeX writes a tabular environment that needs no package.
func (w *Writer) writeLaTeX(heading string, t Table) error {
	escape := strings.NewReplacer(
		`\`, `\textbackslash{}`, "~", `\textasciitilde{}`, "^", `\textasciicircum{}`,
		"<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`, `"`, `\texttt{"}`, "`", `\textasciigrave{}`,
		"&", `\&`, "%", `\%`, "$", `\$`, "#", `\#`, "_", `\_`, "{", `\{`, "}", `\}`,
		"[", "{[}", "]", "{]}", "*", "{*}", // or the \\ before them would take them as its argument
		"--", "-{}-{}", "\n", " ", "\t", " ")
	for line := range strings.Lines(heading) {
		fmt.Fprintln(w.out, Harmless(strings.TrimSpace("% "+line)))
	}
	fmt.Fprintf(w.out, "\\begin{tabular}{%s}\n\\hline\n", alignments(t, "l", "r"))
	w.put(string(markupRows(headerOf(t), escape, "", " & ", " \\\\\n\\hline\n")(nil, 0, new(lane))))
	err := stream(w.out, t.Len(), markupRows(t, escape, "", " & ", " \\\\\n"))
	w.put("\\hline\n\\end{tabular}\n")
	return err
}

func markupRows(t Table, escape *strings.Replacer, opening, separator, closing string) rowFormat {
	columns := len(t.Columns())
	return func(buf []byte, row int, l *lane) []byte {
		buf = append(buf, opening...)
		for column := range columns {
			if column > 0 {
				buf = append(buf, separator...)
			}
			l.scratch, _ = t.AppendCell(l.scratch[:0], row, column)
			buf = append(buf, Harmless(escape.Replace(string(l.scratch)))...)
		}
		return append(buf, closing...)
	}
}

// alignments joins a mark for each column: right for numbers, left for the rest.
func alignments(t Table, left, right string) string {
	var marks strings.Builder
	for column := range t.Columns() {
		if isNumeric(t, column, t.Len()) {
			marks.WriteString(right)
		} else {
			marks.WriteString(left)
		}
	}
	return marks.String()
}
