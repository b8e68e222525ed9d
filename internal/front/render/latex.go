package render

import (
	"fmt"
	"slices"
	"strings"
)

// What fits on a page of LaTeX's article class, roughly.
const (
	pageLines      = 44
	pageCharacters = 72
	// wideColumn is the width above which a column is wrapped if its table is too wide.
	wideColumn = 20
)

// characterMacro defines \graftchar{CHARACTER}{HEX}. It prints the character under
// XeTeX and LuaTeX, and under pdfTeX if the document has declared it. Otherwise it
// prints the code point, where pdfTeX would have stopped with an error.
const characterMacro = `\providecommand{\graftchar}[2]{\ifdefined\Umathchar#1\else\ifcsname u8:\detokenize{#1}\endcsname#1\else{\footnotesize[U+#2]}\fi\fi}`

// writeLaTeX writes a tabular, or a longtable if that would run off the page.
// The document needs the T1 font encoding and the package longtable.
func (w *Writer) writeLaTeX(heading string, t Table) error {
	for line := range strings.Lines(heading) {
		fmt.Fprintln(w.out, Harmless(strings.TrimSpace("% "+line)))
	}
	widths, hasRare := surveyForLaTeX(t)
	if hasRare {
		fmt.Fprintln(w.out, characterMacro)
	}
	room := wrappedWidths(widths)
	var columns strings.Builder
	for column, width := range widths {
		switch {
		case isNumeric(t, column, t.Len()):
			columns.WriteString("r")
		case room[column] < width:
			fmt.Fprintf(&columns, `p{%.2f\linewidth}`, float64(room[column])/pageCharacters)
		default:
			columns.WriteString("l")
		}
	}
	environment := "tabular"
	headerEnd := " \\\\\n\\hline\n"
	if !fitsOnPage(t, room) {
		environment = "longtable"
		headerEnd += "\\endhead\n"
	}
	escape := latexEscaper()
	fmt.Fprintf(w.out, "\\begin{%s}{%s}\n\\hline\n", environment, &columns)
	_ = w.writeMarkup(headerOf(t), escape, "", " & ", headerEnd) // the buffer keeps any error
	err := w.writeMarkup(t, escape, "", " & ", " \\\\\n")
	fmt.Fprintf(w.out, "\\hline\n\\end{%s}\n", environment)
	return err
}

// surveyForLaTeX returns the width of each column, and whether any cell has a rare character.
func surveyForLaTeX(t Table) (widths []int, hasRare bool) {
	widths = make([]int, len(t.Columns()))
	var text []byte
	for _, part := range []Table{headerOf(t), t} {
		for row := range part.Len() {
			for column := range widths {
				text, _ = part.AppendCell(text[:0], row, column)
				cell := HarmlessLines(string(text))
				widths[column] = max(widths[column], Width(cell))
				hasRare = hasRare || strings.ContainsFunc(cell, isRare)
			}
		}
	}
	return widths, hasRare
}

// wrappedWidths narrows the widest columns until the table fits across the page, as far as it can.
func wrappedWidths(widths []int) []int {
	for limit := pageCharacters; ; limit-- {
		room := slices.Clone(widths)
		total := 0
		for i := range room {
			room[i] = min(room[i], limit)
			total += room[i] + gutter + 1
		}
		if total <= pageCharacters || limit == wideColumn {
			return room
		}
	}
}

// fitsOnPage estimates whether the rows fit on one page, with their cells wrapped to these widths.
func fitsOnPage(t Table, widths []int) bool {
	var text []byte
	lines := 1
	for row := 0; row < t.Len() && lines <= pageLines; row++ {
		height := 1
		for column, width := range widths {
			text, _ = t.AppendCell(text[:0], row, column)
			height = max(height, 1+(Width(string(text))-1)/max(width, 1))
		}
		lines += height
	}
	return lines <= pageLines
}

// latexEscaper returns a function that makes text print as itself.
func latexEscaper() func(string) string {
	specials := strings.NewReplacer(
		`\`, `\textbackslash{}`, "~", `\textasciitilde{}`, "^", `\textasciicircum{}`,
		"<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`, "`", `\textasciigrave{}`,
		"&", `\&`, "%", `\%`, "$", `\$`, "#", `\#`, "_", `\_`, "{", `\{`, "}", `\}`,
		`"`, `\texttt{\char34}`, // babel's German makes " a command
		"[", "{[}", "]", "{]}", "*", "{*}", // or the \\ before them would take them as its argument
		"--", "-{}-{}", ",,", ",{},{}", "''", "'{}'{}", // or they would be ligatures
		"\n", " ", "\t", " ")
	return func(text string) string {
		var b strings.Builder
		for _, r := range Harmless(specials.Replace(text)) {
			if isRare(r) {
				fmt.Fprintf(&b, `\graftchar{%c}{%04X}`, r, r)
			} else {
				b.WriteRune(r)
			}
		}
		return b.String()
	}
}

// isRare reports whether pdfLaTeX may not know a character. It knows nearly all of
// Unicode's first three blocks, and the usual punctuation.
func isRare(r rune) bool {
	if r < 0x180 {
		return r > 0xff && strings.ContainsRune("ĦħĸĿŀŉŦŧſ", r)
	}
	return !strings.ContainsRune("–—‘’‚“”„‹›…€", r)
}
