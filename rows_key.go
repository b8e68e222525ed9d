package graft

// Key returns a number other than 0 that two cells share exactly when they are
// equal. It is much cheaper than their text, so a printer can remember that by it.
func (r *Rows) Key(row, column int) uint32 { return uint32(r.result.Row(row)[column]) }
