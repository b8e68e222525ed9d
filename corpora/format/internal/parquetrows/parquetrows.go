// Package parquetrows converts between Parquet and rows of JSON. It knows nothing of texts and meanings.
package parquetrows

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"

	"github.com/parquet-go/parquet-go"
	spec "github.com/parquet-go/parquet-go/format"
	"github.com/tidwall/gjson"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format/internal/infile"
	"github.com/graft/graft/internal/base/scratch"
	"github.com/graft/graft/internal/base/textfile"
)

// Magic starts a Parquet file. Its last byte opens a page header or the footer,
// and tells the file from a text that starts with the same letters.
const Magic = "PAR1\x15"

// ToJSON returns a Parquet file as JSON Lines, so that its columns are understood as keys
// are. The line in a message is then the number of a row.
func ToJSON(s *infile.File, r io.Reader, partition []corpora.Field) (text *textfile.Text, err error) {
	data, size, err := randomAccess(s.Path, r, s.Space)
	if err != nil {
		return nil, err
	}
	broken := func(cause any) error { return fmt.Errorf("%s: broken Parquet: %v", s.Path, cause) }
	defer func() {
		// The library panics on some damaged files.
		if cause := recover(); cause != nil {
			err = broken(cause)
		}
	}()
	file, err := parquet.OpenFile(data, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, broken(err)
	}
	t := newTable(file, partition)
	text = textfile.NewText(s.Path, s.Space)
	var (
		buf     []byte
		noSpace error
	)
	addRows := parquet.RowWriterFunc(func(rows []parquet.Row) (int, error) {
		for _, row := range rows {
			buf = append(t.appendRow(buf, row), '\n')
		}
		if len(buf) > textfile.BlockSize {
			noSpace = text.Add(string(buf))
			buf = buf[:0]
		}
		return len(rows), noSpace
	})
	reader := parquet.MultiRowGroup(file.RowGroups()...).Rows()
	defer reader.Close()
	if _, err := parquet.CopyRows(addRows, reader); err != nil {
		return nil, cmp.Or(noSpace, broken(err))
	}
	return text, text.Add(string(buf))
}

// randomAccess returns r itself if it is a regular file, and otherwise a copy in memory. Parquet is read from its end.
func randomAccess(name string, r io.Reader, space *scratch.Space) (data io.ReaderAt, size int64, err error) {
	if f, ok := r.(*os.File); ok {
		info, err := f.Stat()
		if err == nil && info.Mode().IsRegular() {
			return f, info.Size(), nil
		}
	}
	var all bytes.Buffer
	for err == nil {
		if all.Len() > textfile.MaxSize {
			return nil, 0, textfile.TooLarge(name)
		} else if err := space.Check(2 * all.Len()); err != nil {
			return nil, 0, err
		}
		_, err = io.CopyN(&all, r, textfile.BlockSize)
	}
	if !errors.Is(err, io.EOF) {
		return nil, 0, fmt.Errorf("%s: %w", name, err)
	}
	return bytes.NewReader(all.Bytes()), int64(all.Len()), nil
}

// A table is the columns of a file, and those that its writer left out because they follow a pattern.
type table struct {
	columns []*node
	implied []impliedColumn
	cells   rowCells // of the current row
	done    int64    // the number of rows before it
}

// An impliedColumn gives the JSON of its cell in each row, numbered from 0.
type impliedColumn struct {
	name string
	cell func(row int64) string
}

func newTable(file *parquet.File, partition []corpora.Field) *table {
	root := newNode(file.Root(), arrowTypes(file, len(file.Schema().Columns())))
	t := &table{
		columns: slices.DeleteFunc(root.fields, numbersRows),
		implied: rangeIndexes(file),
		cells:   make(rowCells, len(root.leaves)),
	}
	for _, key := range partition {
		t.implied = append(t.implied, impliedColumn{key.Key, func(int64) string { return key.JSON }})
	}
	t.implied = slices.DeleteFunc(t.implied, func(c impliedColumn) bool { return file.Root().Column(c.name) != nil })
	return t
}

// numbersRows reports whether a column has only the row numbers that pandas saves with a frame
// that was filtered or shuffled. They are no data, just as in the nameless first column of a CSV file.
func numbersRows(column *node) bool {
	if column.Name() != "__index_level_0__" || !column.Leaf() || column.arrow.unit != 0 {
		return false
	}
	switch logicalType(column.Type()).(type) {
	case nil, *spec.IntType:
		return column.Type().Kind() == parquet.Int64
	}
	return false
}

// rangeIndexes returns the named indexes of evenly spaced integers, of which pandas saves only the bounds.
// Another program may have dropped rows and kept those bounds, so they count only if they fit the file.
func rangeIndexes(file *parquet.File) (columns []impliedColumn) {
	metadata, _ := file.Lookup("pandas")
	for _, index := range gjson.Get(metadata, `index_columns.#(kind=="range")#`).Array() {
		name := index.Get("name").String()
		start := index.Get("start").Int()
		stop := index.Get("stop").Int()
		step := index.Get("step").Int()
		if name != "" && step != 0 && math.Ceil(float64(stop-start)/float64(step)) == float64(file.NumRows()) {
			columns = append(columns, impliedColumn{name, func(row int64) string { return strconv.FormatInt(start+row*step, 10) }})
		}
	}
	return columns
}

// appendRow writes the next row as an object.
func (t *table) appendRow(buf []byte, row parquet.Row) []byte {
	for leaf, values := range row.Range {
		t.cells[leaf] = values
	}
	buf = t.cells.appendMembers(append(buf, '{'), t.columns)
	for _, column := range t.implied {
		buf = append(appendKey(buf, column.name), column.cell(t.done)...)
	}
	t.done++
	return append(buf, '}')
}
