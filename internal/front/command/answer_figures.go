package command

import (
	"cmp"
	"slices"
	"strings"

	"github.com/graft/graft"
	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/front/draw"
	"github.com/graft/graft/internal/front/render"
	"github.com/graft/graft/lang"
)

// Pictures shows each document that a row refers to, with the row's nodes and
// boxes lit. A row that refers to none shows its programs and graphs.
func Pictures(row []graft.Value) []draw.Picture {
	if shown := placedPictures(nil, row); len(shown) > 0 {
		return shown
	}
	return meaningPictures(row)
}

func (a answer) Figures(row int, drawings render.Drawings) string {
	var figures strings.Builder
	for _, picture := range Pictures(a.Row(row)) {
		figures.WriteString(picture.Figure(drawings))
	}
	return figures.String()
}

// placedPictures adds to pictures the documents that values refer to, and those of any lists among them.
func placedPictures(pictures []draw.Picture, values []graft.Value) []draw.Picture {
	for _, v := range values {
		place, ok := v.Place()
		if !ok {
			pictures = placedPictures(pictures, v.Items())
			continue
		}
		d := place.Document
		name := place.Corpus + ":" + place.Document.ID
		i := slices.IndexFunc(pictures, func(p draw.Picture) bool { return p.Name == name && p.Text == d.Text && p.Meaning == d.Meaning })
		if i < 0 {
			if len(pictures) == picturesPerRow {
				continue
			}
			i = len(pictures)
			pictures = append(pictures, draw.Picture{Document: d, Name: name, Position: place.Record})
		}
		if v.Kind() == graft.NodeKind {
			pictures[i].Nodes = append(pictures[i].Nodes, place.Number)
		} else if v.Kind() == graft.BoxKind {
			pictures[i].Boxes = append(pictures[i].Boxes, place.Number)
		}
	}
	return pictures
}

// picturesPerRow bounds the documents drawn for a row that lists many.
const picturesPerRow = 10

func meaningPictures(values []graft.Value) []draw.Picture {
	isTerm := func(v graft.Value) bool { return v.Kind() == graft.TermKind }
	var pictures []draw.Picture
	for _, v := range values {
		notation := lang.OfGraph(v.String())
		if isTerm(v) && slices.ContainsFunc(v.Items(), isTerm) {
			notation = cmp.Or(lang.Named(v.Notation()), lang.With(lang.SpellsQueries))
		} else if v.Kind() != graft.GraphKind {
			continue
		}
		// A term with a list or a node in it is no program.
		d := corpora.Analyze(notation, corpora.Record{Meaning: v.String()})
		if notation.Shape == lang.Graph || d.IllFormed == "" {
			pictures = append(pictures, draw.Picture{Document: &d})
		}
	}
	return pictures
}
