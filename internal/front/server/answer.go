package server

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/front/command"
	"github.com/graft/graft/internal/front/render"
	"github.com/graft/graft/lang/datalog"
)

// The rows on a page, for a table with pictures and for one without.
const (
	picturedPageSize = 10
	plainPageSize    = 50
)

// A table is one page of the answer to one query.
type table struct {
	Heading string `json:"heading"`
	// Goal asks for this table alone.
	Goal    string   `json:"goal"`
	Columns []string `json:"columns"`
	Hints   []string `json:"hints"`
	Total   int      `json:"total"`
	// Page is the one asked for, or the last if there are not so many.
	Page     int `json:"page"`
	PageSize int `json:"pageSize"`
	// BarColumn is the column to draw as bars, or -1.
	BarColumn int   `json:"barColumn"`
	Rows      []row `json:"rows"`
}

type row struct {
	Cells   []string `json:"cells"`
	Figures []figure `json:"figures"`
	// Bar is the length of the row's bar, from 0 to 1.
	Bar float64 `json:"bar"`
	// Matches is a goal for the solutions that the row stands for, and Counted says whether the row aggregates them.
	Matches string `json:"matches"`
	Counted bool   `json:"counted"`
}

func (j job) answer(ctx context.Context) (tables []table, err error) {
	program, err := j.program()
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(j.Request.Goal) == "" && len(program.Queries()) == 0 {
		return nil, errors.New("there is nothing to answer: write a query, or add a ?- line to the rules")
	}
	err = j.eachTable(ctx, func(t command.Table) error {
		if tables == nil {
			t.Hints = slices.Concat(program.Warnings(), t.Hints)
		}
		page, err := pageOf(t, int(j.Request.Page))
		tables = append(tables, page)
		return err
	})
	return tables, err
}

func pageOf(t command.Table, page int) (table, error) {
	shown := table{
		Heading: t.Heading, Goal: t.Query.Text(), Columns: t.Cells.Columns(), Hints: t.Hints,
		Total: t.Cells.Len(), PageSize: plainPageSize, BarColumn: -1,
	}
	if t.IsVerdict() {
		answer, _ := t.Cells.AppendCell(nil, 0, 0)
		shown.Rows = []row{{Cells: []string{string(answer)}, Matches: shown.Goal}}
		return shown, nil
	}
	rows := t.Rows
	query, err := datalog.ParseQuery(&datalog.Source{Text: shown.Goal})
	if err != nil || rows.Len() == 0 {
		return shown, err
	}
	first := rows.Row(0)
	longest := 0.0
	pictured := len(command.Pictures(first)) > 0
	shown.BarColumn = barColumn(query, first, pictured)
	if shown.BarColumn >= 0 {
		longest = greatest(rows, shown.BarColumn)
	} else if pictured {
		shown.PageSize = picturedPageSize
	}
	shown.Page = min(page, (rows.Len()-1)/shown.PageSize)
	for i := shown.Page * shown.PageSize; i < min(rows.Len(), (shown.Page+1)*shown.PageSize); i++ {
		cells := rows.Row(i)
		r := row{Matches: matches(query, shown.Columns, cells), Counted: counts(query)}
		for _, cell := range cells {
			r.Cells = append(r.Cells, shortened(cell))
		}
		if shown.BarColumn < 0 {
			r.Figures = figuresOf(command.Pictures(cells))
		} else if n, ok := cells[shown.BarColumn].Float(); ok && n > 0 {
			r.Bar = n / longest
		}
		shown.Rows = append(shown.Rows, r)
	}
	return shown, rows.Err()
}

// shortened returns a cell's text, cut short if it is so long that it would stall the page. A download has it whole.
func shortened(cell graft.Value) string {
	const most = 5000 // bytes
	text := cell.String()
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "…"
	}
	return render.HarmlessLines(text)
}

// barColumn picks the first number that the query aggregates. A rule may have done the counting,
// so failing that it picks the first number after a label, in a table that has no pictures.
func barColumn(query *datalog.Query, first []graft.Value, pictured bool) int {
	isNumber := func(v graft.Value) bool { _, ok := v.Float(); return ok }
	for i, column := range query.Select {
		if hasAggregate(column.Value) && isNumber(first[i]) {
			return i
		}
	}
	if i := slices.IndexFunc(first[1:], isNumber); i >= 0 && !pictured {
		return 1 + i
	}
	return -1
}

func greatest(rows *graft.Rows, column int) (most float64) {
	for i := range rows.Len() {
		n, _ := rows.At(i, column).Float()
		most = max(most, n)
	}
	return most
}
