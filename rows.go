package graft

import (
	"cmp"
	"iter"
	"slices"

	"github.com/graft/graft/engine"
)

// Rows is the answer to a query. It is safe for concurrent use.
type Rows struct {
	result *engine.Result
	space  *space
	hints  []string
	// session is set if it is the rows' own.
	session *Session
}

// Columns returns the names of the columns. A yes-or-no question has none, and one row if it holds.
func (r *Rows) Columns() []string { return slices.Clone(r.result.Columns) }

// Len returns the number of rows.
func (r *Rows) Len() int { return r.result.Len() }

// At returns one cell.
func (r *Rows) At(row, column int) Value {
	return Value{word: r.result.Row(row)[column], space: r.space}
}

// Key returns a number other than 0 that two of these cells share exactly when they are
// equal. It is much cheaper than their text, so a printer can remember that by it.
func (r *Rows) Key(row, column int) uint32 { return uint32(r.result.Values[row*r.result.Width+column]) }

// Row returns the cells of row i.
func (r *Rows) Row(i int) []Value { return r.space.values(r.result.Row(i)) }

// All yields each row in turn.
func (r *Rows) All() iter.Seq[[]Value] {
	return func(yield func([]Value) bool) {
		for i := range r.Len() {
			if !yield(r.Row(i)) {
				return
			}
		}
	}
}

// Hints returns the likely slips in the query, such as a constant that never occurs in its column,
// and what the .hint lines of its rule files have not yet said in this session.
func (r *Rows) Hints() []string { return r.hints }

// Err reports whether a value could not be read, because the store is damaged
// or the session was closed. Such a value reads as empty, so check after reading.
func (r *Rows) Err() error {
	if err := r.space.failure.Load(); err != nil {
		return *err
	}
	return nil
}

// Close releases the store, if the rows came from [DB.Query] or [DB.Run]. It also returns any error of [Rows.Err].
func (r *Rows) Close() error {
	if r.session != nil {
		return cmp.Or(r.session.Close(), r.Err())
	}
	return r.Err()
}
