package render

import (
	"cmp"
	"fmt"
	"html"
	"strings"

	"github.com/graft/graft/internal/base/field"
)

// An Illustrated table has something to show beneath each row of a web page.
type Illustrated interface {
	Table
	// Figures returns safe HTML, which may be empty. Its pictures go through
	// drawings, and it has none if that is nil.
	Figures(row int, drawings Drawings) string
}

// picturedRows is how many rows of a table get pictures. A browser would stall on many more.
const picturedRows = 1000

// For the same reason, a table of more rows is refused, and so is a page whose rows take more room.
const (
	pageRows      = 100_000
	pageMegabytes = 50
)

// Drawings numbers the distinct SVG drawings on a page. Many rows may refer to one
// document, and a copy of its drawing in each would make the page grow as the
// square of the document's length.
type Drawings map[string]int

// Place returns markup that shows these SVG elements: the elements themselves the
// first time, and a reference to them afterwards.
func (d Drawings) Place(elements string) string {
	if number, ok := d[elements]; ok {
		return fmt.Sprintf(`<use href="#drawing%d"/>`, number)
	}
	number := len(d)
	d[elements] = number
	return fmt.Sprintf(`<g id="drawing%d">%s</g>`, number, elements)
}

// A webPage is what the tables of an HTML document share.
type webPage struct {
	drawings Drawings
	size     int // of the rows so far, in bytes
}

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
// It writes nothing of a table that would make the page too large.
func (w *Writer) writeHTML(heading string, t Table) error {
	if t.Len() > pageRows {
		return field.Errorf("a web page holds %s, not %d: use limit, or %s tsv", Count(pageRows, "row"), t.Len(), field.Name("format"))
	}
	illustrated, _ := t.(Illustrated)
	if illustrated != nil && (t.Len() == 0 || illustrated.Figures(0, nil) == "") {
		illustrated = nil
	}
	attributes := make([]string, len(t.Columns()))
	for column := range attributes {
		if illustrated == nil && isNumeric(t, column, t.Len()) {
			attributes[column] = ` class="number"`
		}
	}
	page := cmp.Or(w.page, &webPage{drawings: Drawings{}})
	rows, err := page.rows(t, illustrated, attributes)
	if err != nil {
		return err
	}

	if w.page == nil {
		w.page = page
		fmt.Fprintf(w.out, pageStart, Markup(strings.TrimSpace("graft "+firstLine(heading))))
	}
	if heading != "" {
		fmt.Fprintf(w.out, "<h2>%s</h2>\n", Markup(heading))
	}
	count := Count(t.Len(), "row")
	class := "plain"
	if illustrated != nil {
		class = "illustrated"
		if t.Len() > picturedRows {
			count += "; the first " + Count(picturedRows, "row") + " have pictures"
		}
	}
	fmt.Fprintf(w.out, "<p class=\"count\">%s</p>\n<table class=\"%s\">\n<tr>", count, class)
	for column, name := range t.Columns() {
		fmt.Fprintf(w.out, "<th%s>%s</th>", attributes[column], Markup(name))
	}
	w.put("</tr>\n")
	w.put(rows)
	w.put("</table>\n")
	return nil
}

// rows returns the HTML of a table's rows, each with its figures unless illustrated is nil.
func (p *webPage) rows(t Table, illustrated Illustrated, attributes []string) (string, error) {
	var (
		b    strings.Builder
		text []byte
	)
	for row := range t.Len() {
		b.WriteString("<tr>")
		for column, attribute := range attributes {
			text, _ = t.AppendCell(text[:0], row, column)
			fmt.Fprintf(&b, "<td%s>%s</td>", attribute, Markup(string(text)))
		}
		if illustrated != nil {
			var drawings Drawings
			if row < picturedRows {
				drawings = p.drawings
			}
			fmt.Fprintf(&b, "</tr>\n<tr><td class=\"figures\" colspan=\"%d\">%s</td>", len(attributes), illustrated.Figures(row, drawings))
		}
		b.WriteString("</tr>\n")
		if p.size+b.Len() > pageMegabytes*1_000_000 {
			return "", field.Errorf("a web page holds %d MB, which is full after %d of these %s: use limit, or %s tsv",
				pageMegabytes, row, Count(t.Len(), "row"), field.Name("format"))
		}
	}
	p.size += b.Len()
	return b.String(), nil
}
