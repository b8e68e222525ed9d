package render

import (
	"io"
	"runtime"
)

// blockRows is the number of rows that one goroutine formats at a time.
const blockRows = 4096

// A lane is what one goroutine keeps from block to block.
type lane struct {
	text, scratch []byte
	memo          *memo
	done          chan struct{}
}

// A rowFormat appends a row to buf, and a cellFormat one cell.
type (
	rowFormat  func(buf []byte, row int, l *lane) []byte
	cellFormat func(buf []byte, row, column int, l *lane) []byte
)

// rowsOf returns the format of rows that have a table's cells between the given marks.
func rowsOf(t Table, opening, separator, closing string, cell cellFormat) rowFormat {
	columns := len(t.Columns())
	return func(buf []byte, row int, l *lane) []byte {
		buf = append(buf, opening...)
		for column := range columns {
			if column > 0 {
				buf = append(buf, separator...)
			}
			buf = cell(buf, row, column, l)
		}
		return append(buf, closing...)
	}
}

// stream writes rows in order, formatting them on all cores.
//
// Blocks of rows go to a ring of lanes. Each lane has one block in hand, and
// starts on its next as soon as that has been written.
func stream(w io.Writer, rows int, format rowFormat) error {
	blocks := (rows + blockRows - 1) / blockRows
	lanes := make([]*lane, min(blocks, 2*runtime.GOMAXPROCS(0)))
	fill := func(l *lane, block int) {
		text := l.text[:0]
		for row := block * blockRows; row < min(rows, (block+1)*blockRows); row++ {
			text = format(text, row, l)
		}
		l.text = text
		l.done <- struct{}{}
	}
	for block := range lanes {
		lanes[block] = &lane{done: make(chan struct{}, 1)}
		go fill(lanes[block], block)
	}
	var err error
	// After an error, wait for the blocks in hand: the caller may then free the table.
	for block, started := 0, len(lanes); block < started; block++ {
		l := lanes[block%len(lanes)]
		<-l.done
		if err == nil {
			_, err = w.Write(l.text)
		}
		if err == nil && started < blocks {
			go fill(l, started)
			started++
		}
	}
	return err
}
