package draw

import (
	"fmt"
	"strings"

	"github.com/graft/graft/internal/front/render"
)

// Pictures are set in a font of fixed width, so that they can be laid out without measuring it.
// Lengths are in pixels.
const (
	columnWidth = 8 // a little more than a character of the 13-pixel font
	lineHeight  = 17
	padding     = 6
	margin      = 4

	ink       = "#1f2933"
	faint     = "#616e7c"
	wire      = "#9aa5b1"
	accent    = "#2563a8"
	cardFill  = "#eaf1fa"
	litFill   = "#ffe08a"
	litBox    = "#fff6d9"
	litStroke = "#c98a00"
)

// A drawing is the elements of an SVG image, and the corner that they reach.
// It has no ids and no style sheet, so any number can share a page.
type drawing struct {
	strings.Builder
	// highlights lie over the elements. They are kept apart so that rows which light
	// different parts of a document can share the rest of its drawing.
	highlights    strings.Builder
	right, bottom int
}

func (d *drawing) reach(x, y int) { d.right, d.bottom = max(d.right, x), max(d.bottom, y) }

func textWidth(text string) int { return columnWidth * render.Width(text) }

func cardWidth(lines ...string) int { return columnWidth*widest(lines) + 2*padding }

// text centres a line on x, with its top at y.
func (d *drawing) text(x, y int, colour, text string) {
	if text == "" {
		return
	}
	fmt.Fprintf(d, `<text x="%d" y="%d" fill="%s">%s</text>`, x, y+lineHeight-4, colour, render.Markup(text))
	d.reach(x+textWidth(text)/2, y+lineHeight)
}

func (d *drawing) rectangle(x, y, w, h int, fill, stroke string) {
	fmt.Fprintf(d, `<rect x="%d" y="%d" width="%d" height="%d" rx="5" fill="%s" stroke="%s"/>`, x, y, w, h, fill, stroke)
	d.reach(x+w, y+h)
}

// highlight tints a rectangle, as a marker pen would.
func (d *drawing) highlight(x, y, w, h int, tint string) {
	fmt.Fprintf(&d.highlights, `<rect x="%d" y="%d" width="%d" height="%d" rx="5" fill="%s" stroke="%s" style="mix-blend-mode: multiply"/>`,
		x, y, w, h, tint, litStroke)
}

// card draws a node of the given width, centred on x. Lines after the first are fainter.
// Its group has the node's number, by which a page can tell what was clicked.
func (d *drawing) card(node, x, y, w int, lit bool, lines ...string) {
	h := len(lines)*lineHeight + padding
	fmt.Fprintf(d, `<g data-node="%d">`, node)
	d.rectangle(x-w/2, y, w, h, cardFill, wire)
	if lit {
		d.highlight(x-w/2, y, w, h, litFill)
	}
	colour := ink
	for i, line := range lines {
		d.text(x, y+padding/2+i*lineHeight, colour, line)
		colour = faint
	}
	d.WriteString("</g>")
}

// role writes the label of an edge. Its group has the number of the node to which the edge belongs.
func (d *drawing) role(owner, x, y int, colour, label string) {
	fmt.Fprintf(d, `<g data-role-of="%d">`, owner)
	d.text(x, y, colour, label)
	d.WriteString("</g>")
}

func (d *drawing) line(x1, y1, x2, y2 int, dashes string) {
	fmt.Fprintf(d, `<path d="M%d %dL%d %d" stroke="%s" stroke-dasharray="%s"/>`, x1, y1, x2, y2, wire, dashes)
}

// image finishes the drawing. In a narrow page it shrinks, but not past legibility.
// Unless onPage is nil, the image refers to an equal drawing that is already there.
func (d *drawing) image(title string, onPage render.Drawings) string {
	elements := d.String()
	if onPage != nil {
		elements = onPage.Place(elements)
	}
	w, h := d.right+2*margin, d.bottom+2*margin
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" role="img" width="%d" height="%d" viewBox="%d %[3]d %[1]d %[2]d" `+
		`font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="13" text-anchor="middle" `+
		`style="max-width: 100%%; min-width: %[4]dpx; height: auto"><title>%s</title>%s</svg>`+"\n",
		w, h, -margin, w*3/4, render.Markup(title), elements+d.highlights.String())
}
