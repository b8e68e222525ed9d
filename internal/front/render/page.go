package render

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"strings"
)

// A Page is prose, such as help, wrapped to fit the screen. It must be flushed.
type Page struct {
	w       Writer
	started bool
}

// NewPage returns a page that writes to w.
func NewPage(w io.Writer) *Page {
	const widest = 120
	screen := ScreenOf(w)
	screen.Width = min(max(cmp.Or(screen.Width, widest), 4*narrowest), widest)
	return &Page{w: Writer{out: bufio.NewWriter(w), screen: screen}}
}

// Heading starts a section.
func (p *Page) Heading(text string) {
	if p.started {
		p.w.put("\n")
	}
	p.started = true
	fmt.Fprintln(p.w.out, p.w.screen.Paint(Bold, Harmless(text)))
}

// Paragraph writes text, wrapping each of its lines.
func (p *Page) Paragraph(text string) {
	for line := range strings.SplitSeq(text, "\n") {
		p.Verbatim(strings.Join(wrap(Harmless(line), p.w.screen.Width, math.MaxInt), "\n") + "\n")
	}
}

// Verbatim writes whole lines as they are.
func (p *Page) Verbatim(lines string) {
	p.started = true
	p.w.put(HarmlessLines(lines))
}

// A Definition is a term and what it means.
type Definition struct{ Term, Text string }

// Definitions writes terms with their texts lined up beside them.
func (p *Page) Definitions(items []Definition) {
	p.started = true
	g := grid{columns: make([]column, 3)}
	for _, item := range items {
		g.columns[0].add("") // an empty column indents the rest
		g.columns[1].add(item.Term)
		g.columns[2].add(item.Text)
	}
	g.fit(p.w.screen.Width)
	for row := range items {
		p.w.writeRow(g, math.MaxInt, func(c column) (string, Style) { return c.cells[row], "" })
	}
}

// Flush writes out the page so far.
func (p *Page) Flush() error { return p.w.out.Flush() }
