package server

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/front/command"
	"github.com/graft/graft/internal/front/render"
	"github.com/graft/graft/lang/datalog"
)

// sheetFormats are those that would otherwise show a document by its id alone.
var sheetFormats = []render.Format{render.XLSX, render.CSV, render.TSV, render.Aligned, render.Markdown, render.LaTeX}

func (j job) download(ctx context.Context, out io.Writer) error {
	format := j.Request.Format
	if !slices.Contains(render.Formats(), string(format)) {
		return fmt.Errorf("there is no format %q", format)
	}
	program, err := j.program()
	if err != nil {
		return err
	}
	w := render.NewWriter(out, format, render.Screen{})
	err = j.eachTable(ctx, func(t command.Table) error {
		if t.Rows.Len() == 0 || !slices.Contains(sheetFormats, format) || !slices.ContainsFunc(matchesIn(t.Rows.Row(0), nil), isDocument) {
			return w.Write(t.Heading, t.Cells)
		}
		query, err := datalog.ParseQuery(&datalog.Source{Text: t.Query.Text()})
		if err != nil {
			return err
		}
		return w.Write(t.Heading, sheet{t.Cells, t.Rows, tokenGoals(program, query, t.Rows.Columns())})
	})
	if err != nil {
		return err
	}
	return w.Close()
}

func isDocument(m match) bool { return m.Name != "" }

// A sheet is an answer with one more column, which has the sentences that the page shows for each row.
// Their marked words are in [brackets].
type sheet struct {
	render.Table
	rows  *graft.Rows
	goals []tokenGoal
}

// Columns ends with a name in lower case, which no variable can have.
func (s sheet) Columns() []string { return append(slices.Clip(s.Table.Columns()), "sentence") }

func (s sheet) Err() error { return s.rows.Err() }

func (s sheet) AppendCell(buf []byte, row, column int) ([]byte, render.Kind) {
	if column < len(s.Table.Columns()) {
		return s.Table.AppendCell(buf, row, column)
	}
	var sentences []string
	for _, m := range matchesIn(s.rows.Row(row), s.goals) {
		sentences = append(sentences, bracketed(m.sentence()))
	}
	return append(buf, strings.Join(sentences, " | ")...), render.Words
}

func bracketed(sentence []piece) string {
	var b strings.Builder
	for i, p := range sentence {
		if p.Marked && (i == 0 || !sentence[i-1].Marked) {
			b.WriteByte('[')
		}
		b.WriteString(p.Text)
		if p.Marked && (i == len(sentence)-1 || !sentence[i+1].Marked) {
			b.WriteByte(']')
		}
	}
	return b.String()
}
