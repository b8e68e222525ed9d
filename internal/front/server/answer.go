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

// A paging says which part of a list is shown.
type paging struct {
	Total int `json:"total"`
	// Page is the one asked for, or the last if there are not so many.
	Page     int `json:"page"`
	PageSize int `json:"pageSize"`
}

func newPaging(total, size int, wanted uint32) paging {
	return paging{total, min(int(wanted), max(total-1, 0)/size), size}
}

func (p paging) bounds() (first, end int) {
	return p.Page * p.PageSize, min(p.Total, (p.Page+1)*p.PageSize)
}

// A table is one page of the answer to one query.
type table struct {
	Heading string `json:"heading"`
	// Goal asks for this table alone.
	Goal    string   `json:"goal"`
	Columns []string `json:"columns"`
	Hints   []string `json:"hints"`
	// Text is set if the box held words and not a query. Reading then says what Goal takes them for.
	Text    string `json:"text"`
	Reading string `json:"reading"`
	paging
	// BarColumn is the column to draw as bars, or -1.
	BarColumn int `json:"barColumn"`
	// HasSites is set if each row is about an ellipsis.
	HasSites bool  `json:"hasSites"`
	Rows     []row `json:"rows"`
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
		return nil, errors.New("there is nothing to answer: write a word or a query under Search, or add a ?- line to the Rules")
	}
	var reading offer
	text, isPlain := plainText(program, j.Request.Goal)
	if isPlain {
		reading, err = j.search(ctx, text)
		if err != nil {
			return nil, err
		}
		j.Request.Goal = reading.Goal
	}
	err = j.eachTable(ctx, func(t command.Table) error {
		if tables == nil {
			t.Hints = slices.Concat(program.Warnings(), t.Hints)
		}
		page, err := j.pageOf(program, t)
		if isPlain {
			page.Text, page.Reading = text, reading.Title
		}
		tables = append(tables, page)
		return err
	})
	return tables, err
}

func (j job) pageOf(program *graft.Program, t command.Table) (table, error) {
	shown := table{
		Heading: t.Heading, Goal: t.Query.Text(), Columns: t.Cells.Columns(), Hints: t.Hints,
		paging: newPaging(t.Cells.Len(), plainPageSize, j.Request.Page), BarColumn: -1,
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
	isCounted := counts(query)
	isPictured := len(command.Pictures(rows.Row(0))) > 0
	shown.HasSites = !isCounted && triggerGoal(program, query) != ""
	if !shown.HasSites {
		shown.BarColumn = j.barColumn(program, query, shown.Columns, rows.Row(0), isPictured)
	}
	hasBars := shown.BarColumn >= 0
	longest := 0.0
	if hasBars {
		longest = greatest(rows, shown.BarColumn)
	} else if isPictured {
		shown.paging = newPaging(rows.Len(), picturedPageSize, j.Request.Page)
	}
	goals := tokenGoals(program, query, shown.Columns)
	first, end := shown.bounds()
	for i := first; i < end; i++ {
		cells := rows.Row(i)
		r := row{Matches: matches(query, shown.Columns, cells), Counted: isCounted}
		for _, cell := range cells {
			r.Cells = append(r.Cells, shortened(cell))
		}
		if hasBars {
			r.Bar = barOf(cells[shown.BarColumn], longest)
		} else {
			r.Figures = figuresIn(cells, goals)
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
