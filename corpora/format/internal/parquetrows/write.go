package parquetrows

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/tidwall/gjson"
)

// columnType returns the first type that holds every cell of a column, and what makes a value of a cell. The last is JSON, which holds any.
func columnType(rows [][]string, column int) (parquet.Node, func(gjson.Result) any) {
	allAre := func(holds func(gjson.Result) bool) bool {
		return !slices.ContainsFunc(rows, func(row []string) bool {
			cell := gjson.Parse(row[column])
			return cell.Type != gjson.Null && !holds(cell)
		})
	}
	switch {
	case allAre(func(cell gjson.Result) bool { return cell.Type == gjson.String }):
		return parquet.String(), gjson.Result.Value
	case allAre(isInt64):
		return parquet.Int(64), func(cell gjson.Result) any { return cell.Int() }
	case allAre(isDouble):
		return parquet.Leaf(parquet.DoubleType), func(cell gjson.Result) any { return cell.Float() }
	case allAre(gjson.Result.IsBool):
		return parquet.Leaf(parquet.BooleanType), gjson.Result.Value
	}
	return parquet.JSON(), func(cell gjson.Result) any { return cell.Raw }
}

func isInt64(cell gjson.Result) bool {
	_, err := strconv.ParseInt(cell.Raw, 10, 64)
	return err == nil
}

func isDouble(cell gjson.Result) bool {
	// A double cannot hold every integer that has more digits than this.
	const exactDigits = 15
	isInfinite := cell.Str == "inf" || cell.Str == "-inf"
	return isInfinite || cell.Type == gjson.Number && (len(cell.Raw) <= exactDigits || strings.ContainsAny(cell.Raw, ".eE"))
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
	columns := orderedGroup{parquet.Group{}, header}
	converters := make([]func(gjson.Result) any, len(header))
	for i, name := range header {
		kind, convert := columnType(rows, i)
		columns.Group[name] = parquet.Optional(kind)
		converters[i] = convert
	}
	const groupSize = 1 << 14 // rows, which the writer holds until their group is full
	writer := parquet.NewWriter(w, parquet.NewSchema("corpus", columns), parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(groupSize))
	values := make(parquet.Row, len(header))
	for _, row := range rows {
		for i, text := range row {
			// An optional column marks a missing value with a definition level of 0.
			cell := gjson.Parse(text)
			if cell.Type == gjson.Null {
				values[i] = parquet.NullValue().Level(0, 0, i)
			} else {
				values[i] = parquet.ValueOf(converters[i](cell)).Level(0, 1, i)
			}
		}
		if _, err := writer.WriteRows([]parquet.Row{values}); err != nil {
			return err
		}
	}
	return writer.Close()
}
