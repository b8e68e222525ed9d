package pipe

import (
	"bytes"
	"context"
	"encoding/binary"
	"math/bits"

	"github.com/graft/graft/internal/base/parallel"
	"github.com/graft/graft/internal/front/command"
	"github.com/graft/graft/internal/front/render"
)

// A table is sent by columns, in buffers that Arrow can use without copying them.
type table struct {
	Heading string   `json:"heading"`
	Rows    int      `json:"rows"`
	Names   []string `json:"names"`
	Columns []*array `json:"columns"`
	// Figures has the HTML of the first rows' pictures, which cannot be drawn once the store is released.
	Figures []string `json:"figures,omitempty"`
}

// picturedRows is as many as a notebook's cell has room for.
const picturedRows = 5

// An array is a sequence of values of one type.
type array struct {
	// Type is "list", or says how to read each value's text: as "text", "integer",
	// "float" or "boolean". Outside "text", an empty text is a missing value.
	Type     string `json:"type"`
	HasEmpty bool   `json:"empty"`
	Length   int    `json:"length"`
	// Offsets numbers a buffer of little-endian int64s, where each value starts and the last one ends.
	// They count the bytes of the buffer that Text numbers or, for a list, the values of Items.
	Offsets int    `json:"offsets"`
	Text    int    `json:"text"`
	Items   *array `json:"items,omitempty"`
	// Codes, if set, numbers a buffer of an int32 for each row: the place of its value in this array.
	Codes *int `json:"codes,omitempty"`

	offsets, text, codes []byte
}

func (r *reply) addTables(ctx context.Context, report *command.Report) error {
	err := report.EachTable(func(t command.Table) error { return r.addTable(ctx, t) })
	if err != nil || report.Profile == nil {
		return err
	}
	return r.addTable(ctx, command.Table{Heading: "profile", Cells: report.Profile()})
}

func (r *reply) addTable(ctx context.Context, from command.Table) error {
	r.Warnings = append(r.Warnings, from.Hints...)
	cells := from.Cells
	t := table{Heading: from.Heading, Rows: cells.Len(), Names: cells.Columns()}
	t.Columns = make([]*array, len(t.Names))
	err := parallel.For(ctx, len(t.Columns), func(column int) error {
		t.Columns[column] = columnOf(cells, column)
		return nil
	})
	if err != nil {
		return err
	}
	if from.IsVerdict() {
		t.Columns[0].Type = "boolean"
	}
	if illustrated, ok := cells.(render.Illustrated); ok {
		drawings := render.Drawings{}
		for row := range min(t.Rows, picturedRows) {
			t.Figures = append(t.Figures, illustrated.Figures(row, drawings))
		}
	}
	for _, column := range t.Columns {
		r.attachArray(column)
	}
	r.Tables = append(r.Tables, t)
	return render.Err(cells)
}

func (r *reply) attachArray(a *array) {
	a.Offsets = r.attach(a.offsets)
	a.Text = r.attach(a.text)
	if a.codes != nil {
		a.Codes = new(r.attach(a.codes))
	}
	if a.Items != nil {
		r.attachArray(a.Items)
	}
}

// columnOf encodes a column. If the table has keys, a value is spelt only when it has not been seen lately.
func columnOf(t render.Table, column int) *array {
	keyed, ok := t.(render.Keyed)
	if !ok {
		return arrayOf(t.Len(), func(row int) cell { return cell{t, row, column} })
	}
	// A slot remembers the latest key that hashed to it. Forgetting one only repeats an entry of the dictionary.
	const mostSlotBits = 17
	slotBits := min(bits.Len(uint(t.Len()))+1, mostSlotBits)
	slots := make([]struct{ key, code uint32 }, 1<<slotBits)
	codes := make([]byte, 0, 4*t.Len())
	var firstRows []int
	for row := range t.Len() {
		key := keyed.Key(row, column)
		slot := &slots[key*0x9e3779b1>>(32-slotBits)] // Fibonacci hashing
		if slot.key != key {
			slot.key = key
			slot.code = uint32(len(firstRows))
			firstRows = append(firstRows, row)
		}
		codes = binary.LittleEndian.AppendUint32(codes, slot.code)
	}
	a := arrayOf(len(firstRows), func(i int) cell { return cell{t, firstRows[i], column} })
	if len(firstRows) < t.Len() {
		a.codes = codes
	}
	return a
}

type cell struct {
	table       render.Table
	row, column int
}

// arrayOf encodes cells as the one type that holds them all. Cells of different kinds become text.
func arrayOf(length int, at func(int) cell) *array {
	const exactDigits = 15 // a float holds every integer of so many
	a := &array{Type: "text", Length: length, offsets: make([]byte, 8, 8*(length+1))}
	var hasWords, hasLists, hasFloats, hasIntegers, hasLongIntegers bool
	for i := range length {
		c, start := at(i), len(a.text)
		var kind render.Kind
		a.text, kind = c.table.AppendCell(a.text, c.row, c.column)
		a.offsets = binary.LittleEndian.AppendUint64(a.offsets, uint64(len(a.text)))
		a.HasEmpty = a.HasEmpty || len(a.text) == start
		switch text := a.text[start:]; {
		case kind == render.List:
			hasLists = true
		case kind == render.Number && bytes.ContainsAny(text, ".eE"):
			hasFloats = true
		case kind == render.Number:
			hasIntegers = true
			hasLongIntegers = hasLongIntegers || len(text) > exactDigits
		case !hasWords:
			// Only an answer has empty symbols. In any other table, an empty cell is a missing value.
			_, isAnswer := c.table.(render.Nested)
			hasWords = isAnswer || len(text) > 0
		}
	}
	switch {
	case hasWords, hasLists && (hasFloats || hasIntegers), hasFloats && hasLongIntegers:
	case hasLists:
		return listsOf(length, at)
	case hasFloats:
		a.Type = "float"
	case hasIntegers:
		a.Type = "integer"
	}
	return a
}

func listsOf(length int, at func(int) cell) *array {
	a := &array{Type: "list", Length: length, offsets: make([]byte, 8, 8*(length+1))}
	var items []cell
	for i := range length {
		c := at(i)
		list := c.table.(render.Nested).Items(c.row, c.column)
		for row := range list.Len() {
			items = append(items, cell{list, row, 0})
		}
		a.offsets = binary.LittleEndian.AppendUint64(a.offsets, uint64(len(items)))
	}
	a.Items = arrayOf(len(items), func(i int) cell { return items[i] })
	return a
}
