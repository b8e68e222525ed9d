package ir

import "github.com/graft/graft/engine/value"

// A Database supplies the stored relations. It must be safe for concurrent use.
//
// Its documents are divided, in order, into segments of about a thousand. The
// documents, nodes and boxes (the anchors) of a segment have consecutive
// ordinals, and all the facts about a document lie in its segment.
// Relations are named by their position in the [Schema].
type Database interface {
	// Segments returns the number of segments.
	Segments() int
	// Bounds returns, for Doc, Node or Box, the first ordinal in each segment,
	// and then the total.
	Bounds(kind value.Kind) []int
	// Rows returns the number of rows, all distinct, that a relation has in a segment.
	Rows(relation, segment int) (int, error)
	// Read decodes one column of those rows: row i goes to dst[i*stride].
	Read(relation, segment, column int, dst []value.Value, stride int) error
	// Gather decodes one column of some rows, into dst. It reports false if that column can only be read as a whole.
	Gather(relation, segment, column int, rows Picks, dst []value.Value) (bool, error)
	// MayHold reports false only if v is not in that column. It reads no rows.
	MayHold(relation, segment, column int, v value.Value) (bool, error)
	// Statistics describes a relation over all segments.
	Statistics(relation int) (Statistics, error)
}

// Picks are the rows of a segment that lie at some offsets from the first.
type Picks struct {
	First   int
	Offsets []uint32
	// Consecutive is set if the offsets are known to be 0, 1, 2 and so on.
	Consecutive bool
}

// A Schema lists the stored relations.
type Schema []Stored

// Stored declares a stored relation.
type Stored struct {
	Name    string
	Columns []Column
	// Key is the number of leading columns that determine a row.
	Key int
	// Doc says what a row means, and Example is a goal that shows it on the samples.
	Doc, Example string
	// Shorthand is set if the relation only spares a user a rule. A file may then
	// define the name itself, and sees its own definition.
	Shorthand bool
}

// A Column is one argument of a stored relation.
type Column struct {
	Name string
	// Anchor is Doc, Node or Box if the column holds only those, and otherwise
	// Invalid. The anchors in one row belong to one document.
	Anchor value.Kind
	Order  Order
	// Counts is set on the second column of a key, if it numbers the rows of each value of the first: 0, 1, 2 and so on.
	Counts bool
	// Symbols is set if the column holds only symbols, even where they look like numbers.
	Symbols bool
}

// Order says how a column of anchors runs through the rows of a segment.
type Order uint8

// The orders of a column.
const (
	Unordered Order = iota
	Ascending
	// Dense is ascending with one row for each anchor of the segment, unless
	// the relation has no rows there.
	Dense
)

// Statistics guide the planner. They may be approximate.
type Statistics struct {
	Rows    int
	Columns []ColumnStatistics
}

// ColumnStatistics describe the values in a column.
type ColumnStatistics struct {
	Distinct int
	// Common holds the number of rows for each of the commonest values.
	Common map[value.Value]int
}
