package command

import (
	"context"
	"slices"
	"strings"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/front/draw"
	"github.com/graft/graft/internal/front/render"
)

var showCommand = Command{
	Usage:   "show NAME ID...",
	Summary: "Draw documents: a tree over its words, or nested boxes",
	Help: `Draw the documents of a corpus that have the given ids.

A program is drawn as a tree over its words, an SBN graph as the nested boxes
of a DRS, a PENMAN graph as a tree under its root, and a dependency tree as arcs
over its words. The other formats suit all:
indented (for a graph, the layout of its corpus's releases),
dot (for Graphviz), svg, and html (one self-contained page).

A document or node can also be given as a query prints it, without NAME.`,
	Example: `graft show geo 12
graft show en p80/d2022 --format indented
graft show en p80/d2022 -o picture.svg`,
	Quick:    true,
	defaults: func() Request { return new(Show) },
}

// Show is the request to draw documents.
type Show struct {
	Corpus string   `name:"corpus" arg:"required" complete:"corpora"`
	IDs    []string `name:"ids" arg:"optional"`
	Output
	Format pictureFormat `name:"format" short:"f" value:"FORMAT" help:"%s (default: by the extension of the output, else tree or boxes)"`
}

// A pictureFormat is a [draw.Style], or html.
type pictureFormat string

func (pictureFormat) Choices() []string {
	return []string{string(draw.Tree), string(draw.Boxes), string(draw.Indented), string(draw.DOT), string(draw.SVG), string(render.HTML)}
}

func (r *Show) run(ctx context.Context, c *call) error {
	format := string(r.Format)
	extension := extensionOf(r.Path)
	if format == "" && slices.Contains(r.Format.Choices(), extension) {
		format = extension
	}
	db, stored, err := c.Corpora(ctx)
	if err != nil {
		return err
	}
	corpus, ids := corpusAndIDs(append([]string{r.Corpus}, r.IDs...), stored)
	if len(ids) == 0 {
		return usagef("expected show NAME ID...: the name of a corpus, then the id of a document")
	}
	pictures, err := picturesOf(ctx, db, corpus, ids)
	if err != nil {
		return err
	}
	c.Destination.Path = r.Path
	if r.Path == "" {
		c.Destination.Screen = c.Screen
	}
	switch {
	case format == string(draw.SVG) && len(pictures) > 1:
		return usagef("an SVG image holds one document, not %d: use %s html", len(pictures), field.Name("format"))
	case format == string(render.HTML):
		c.Destination.Format = render.HTML
		c.setTables(Table{Cells: pictures, Heading: corpus})
	default:
		c.Text, err = pictures.draw(draw.Style(format), c.Destination.Screen.Width)
	}
	return err
}

// corpusAndIDs reads the arguments of show. A lone one may be CORPUS:ID, or an id of the only corpus.
func corpusAndIDs(args []string, stored []graft.Corpus) (corpus string, ids []string) {
	if len(args) > 1 {
		return args[0], args[1:]
	}
	for _, c := range stored {
		if strings.HasPrefix(args[0], c.Name+":") || len(stored) == 1 && args[0] != c.Name {
			return c.Name, args
		}
	}
	return args[0], nil
}

// picturesOf returns the documents that ids name, each as it is or as a query prints it or one of its nodes.
func picturesOf(ctx context.Context, db *graft.DB, corpus string, ids []string) (pictures gallery, err error) {
	for _, id := range ids {
		documents, err := db.Documents(ctx, corpus, id)
		bare, _, _ := strings.Cut(strings.TrimPrefix(id, corpus+":"), "#")
		if err != nil && bare != id {
			id = bare
			documents, err = db.Documents(ctx, corpus, id)
		}
		if err != nil {
			return nil, err
		}
		for _, document := range documents {
			pictures = append(pictures, draw.Picture{Document: document, Name: corpus + ":" + id})
		}
	}
	return pictures, nil
}

// A gallery is a [render.Illustrated] table of documents.
type gallery []draw.Picture

func (g gallery) Columns() []string { return []string{"meaning"} }

func (g gallery) Len() int { return len(g) }

func (g gallery) AppendCell(buf []byte, row, _ int) ([]byte, render.Kind) {
	return append(buf, g[row].Meaning...), render.Words
}

func (g gallery) Figures(row int, drawings render.Drawings) string { return g[row].Figure(drawings) }

func (g gallery) draw(style draw.Style, columns int) (text string, err error) {
	drawn := make([]string, len(g))
	for i, picture := range g {
		drawn[i], err = picture.Draw(style, columns)
		if err != nil {
			return "", err
		}
	}
	return strings.Join(drawn, "\n"), nil
}
