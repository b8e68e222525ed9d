package parquetrows

import (
	"io"
	"slices"
	"strconv"

	"github.com/parquet-go/parquet-go"
	"github.com/tidwall/gjson"

	"github.com/graft/graft/corpora/format/internal/look"
)

// A parquetType is a type of column, with the cells that it can hold.
type parquetType struct {
	node  parquet.Node
	holds func(cell gjson.Result) bool
	value func(cell gjson.Result) parquet.Value
}

// parquetTypeOf returns the first type that holds every cell of a column. The last is JSON, which holds any.
func parquetTypeOf(rows [][]string, column int) parquetType {
	isInt64 := func(cell gjson.Result) bool {
		_, err := strconv.ParseInt(cell.Raw, 10, 64)
		return err == nil
	}
	// A double cannot hold every integer that has more digits than this.
	const exactDigits = 15
	isDouble := func(cell gjson.Result) bool {
		isInfinite := cell.Str == "inf" || cell.Str == "-inf"
		return isInfinite || cell.Type == gjson.Number && (len(cell.Raw) <= exactDigits || !look.IsDigits(cell.Raw[1:]))
	}
	for _, t := range []parquetType{
		{parquet.String(), func(c gjson.Result) bool { return c.Type == gjson.String }, func(c gjson.Result) parquet.Value { return parquet.ByteArrayValue([]byte(c.Str)) }},
		{parquet.Int(64), isInt64, func(c gjson.Result) parquet.Value { return parquet.Int64Value(c.Int()) }},
		{parquet.Leaf(parquet.DoubleType), isDouble, func(c gjson.Result) parquet.Value { return parquet.DoubleValue(c.Float()) }},
		{parquet.Leaf(parquet.BooleanType), gjson.Result.IsBool, func(c gjson.Result) parquet.Value { return parquet.BooleanValue(c.Bool()) }},
	} {
		if !slices.ContainsFunc(rows, func(row []string) bool {
			cell := gjson.Parse(row[column])
			return cell.Type != gjson.Null && !t.holds(cell)
		}) {
			return t
		}
	}
	return parquetType{node: parquet.JSON(), value: func(c gjson.Result) parquet.Value { return parquet.ByteArrayValue([]byte(c.Raw)) }}
}

// orderedGroup is a group of columns in a given order. A plain Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	names []string
}

func (g orderedGroup) Fields() []parquet.Field {
	return slices.SortedFunc(slices.Values(g.Group.Fields()), func(a, b parquet.Field) int {
		return slices.Index(g.names, a.Name()) - slices.Index(g.names, b.Name())
	})
}

// Write writes a table whose cells are JSON, or empty.
func Write(w io.Writer, header []string, rows [][]string) error {
	columns, types := orderedGroup{parquet.Group{}, header}, make([]parquetType, len(header))
	for i, name := range header {
		types[i] = parquetTypeOf(rows, i)
		columns.Group[name] = parquet.Optional(types[i].node)
	}
	writer := parquet.NewWriter(w, parquet.NewSchema("corpus", columns), parquet.Compression(&parquet.Snappy))
	values := make(parquet.Row, len(header))
	for _, row := range rows {
		for i, text := range row {
			// An optional column marks a missing value with a definition level of 0.
			if cell := gjson.Parse(text); cell.Type == gjson.Null {
				values[i] = parquet.NullValue().Level(0, 0, i)
			} else {
				values[i] = types[i].value(cell).Level(0, 1, i)
			}
		}
		if _, err := writer.WriteRows([]parquet.Row{values}); err != nil {
			return err
		}
	}
	return writer.Close()
}
