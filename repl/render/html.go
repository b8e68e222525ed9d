package render

import (
	"fmt"
	"html"
	"strings"
)

// An Illustrated table has something to show beneath each row of a web page.
type Illustrated interface {
	Table
	// Figures returns safe HTML, which may be empty. It has pictures only if they are asked for.
	Figures(row int, pictures bool) string
}

// picturedRows is how many rows of a table get pictures. A browser would stall on many more.
const picturedRows = 1000

const (
	pageStart = `<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>%s</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1f2933; background: #fff; margin: 2rem auto; padding: 0 1.5rem; max-width: 76rem }
h2 { font-size: 1.1rem; margin: 2rem 0 .2rem; white-space: pre-wrap; overflow-wrap: anywhere }
.count { color: #616e7c; margin: 0 0 1rem }
table { border-collapse: collapse }
th, td { text-align: left; vertical-align: top; padding: .3rem .8rem; white-space: pre-wrap; overflow-wrap: anywhere }
th { position: sticky; top: 0; background: #323f4b; color: #fff; white-space: nowrap }
td { border-top: 1px solid #e4e7eb }
.number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap }
.illustrated { width: 100%% }
.illustrated td { background: #f0f4f8; font-family: ui-monospace, monospace; font-size: 13px }
.illustrated .figures { background: none; font: inherit; max-width: 0; white-space: normal; padding-bottom: 1.5rem }
figure { margin: .4rem 0 }
figcaption { font-size: 1.15rem; margin-bottom: .4rem }
figure div { overflow-x: auto }
figure svg { display: block }
mark { background: #ffe08a; border-radius: 3px; padding: 0 2px }
small { color: #616e7c; font-size: 13px; margin: 0 .5rem }
</style>
</head>
<body>
`
	pageEnd = "</body>\n</html>\n"
)

// Markup returns text as HTML or XML, fit for an element or a quoted attribute.
func Markup(text string) string {
	// XML also forbids these two code points.
	return html.EscapeString(strings.Map(func(r rune) rune {
		if r == 0xFFFE || r == 0xFFFF {
			return '\uFFFD'
		}
		return r
	}, HarmlessLines(text)))
}

// writeHTML adds a table to a page that needs no other file and runs no script.
func (w *Writer) writeHTML(heading string, t Table) error {
	if w.written == 1 {
		fmt.Fprintf(w.out, pageStart, Markup(strings.TrimSpace("graft "+firstLine(heading))))
	}
	if heading != "" {
		fmt.Fprintf(w.out, "<h2>%s</h2>\n", Markup(heading))
	}
	count, class := Count(t.Len(), "row"), "plain"
	illustrated, ok := t.(Illustrated)
	if ok = ok && t.Len() > 0 && illustrated.Figures(0, false) != ""; ok {
		class = "illustrated"
		if t.Len() > picturedRows {
			count += "; the first " + Count(picturedRows, "row") + " have pictures"
		}
	}
	fmt.Fprintf(w.out, "<p class=\"count\">%s</p>\n<table class=\"%s\">\n<tr>", count, class)
	attributes := make([]string, len(t.Columns()))
	for column, name := range t.Columns() {
		if !ok && isNumeric(t, column, t.Len()) {
			attributes[column] = ` class="number"`
		}
		fmt.Fprintf(w.out, "<th%s>%s</th>", attributes[column], Markup(name))
	}
	w.put("</tr>\n")
	err := stream(w.out, t.Len(), func(buf []byte, row int, l *lane) []byte {
		buf = append(buf, "<tr>"...)
		for column, attribute := range attributes {
			l.scratch, _ = t.AppendCell(l.scratch[:0], row, column)
			buf = fmt.Appendf(buf, "<td%s>%s</td>", attribute, Markup(string(l.scratch)))
		}
		if ok {
			buf = fmt.Appendf(buf, "</tr>\n<tr><td class=\"figures\" colspan=\"%d\">%s</td>",
				len(attributes), illustrated.Figures(row, row < picturedRows))
		}
		return append(buf, "</tr>\n"...)
	})
	w.put("</table>\n")
	return err
}
