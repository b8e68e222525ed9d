package command

import (
	"strconv"

	"github.com/graft/graft"
	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/front/render"
)

// tableOf returns a query's answer as a table. That of a yes-or-no question has the one cell true or false.
func tableOf(rows *graft.Rows) render.Table {
	if len(rows.Columns()) > 0 {
		return answer{rows}
	}
	table := render.NewPlain("answer")
	table.Add(render.Text(strconv.FormatBool(rows.Len() > 0)))
	return table
}

// An answer is a [render.Nested], [render.Located], [render.Keyed] and [render.Illustrated] table of a query's rows.
type answer struct{ *graft.Rows }

func (a answer) AppendCell(buf []byte, row, column int) ([]byte, render.Kind) {
	v := a.At(row, column)
	return v.AppendText(buf), kindOf(v)
}

func (a answer) Kind(row, column int) render.Kind { return kindOf(a.At(row, column)) }

func (a answer) Items(row, column int) render.Nested { return items(a.At(row, column).Items()) }

func (a answer) Locate(row, column int) (render.Location, bool) {
	place, ok := a.At(row, column).Place()
	if !ok {
		return render.Location{}, false
	}
	document := place.Document
	at := render.Location{Document: place.Corpus + ":" + document.ID, Text: document.Text}
	if words := place.Words; words != corpora.Unaligned {
		at.Start, at.End = document.Tokens[words.From].Start, document.Tokens[words.To].End
	}
	return at, true
}

func kindOf(v graft.Value) render.Kind {
	switch v.Kind() {
	case graft.IntKind, graft.FloatKind:
		return render.Number
	case graft.ListKind:
		return render.List
	}
	return render.Words
}

// items is a list as a table of one column.
type items []graft.Value

func (items) Columns() []string { return []string{"item"} }

func (list items) Len() int { return len(list) }

func (list items) AppendCell(buf []byte, row, _ int) ([]byte, render.Kind) {
	return list[row].AppendText(buf), kindOf(list[row])
}

func (list items) Kind(row, _ int) render.Kind { return kindOf(list[row]) }

func (list items) Items(row, _ int) render.Nested { return items(list[row].Items()) }
