package render

import (
	"io"
	"runtime"
)

// blockRows is the number of rows that one goroutine formats at a time.
const blockRows = 4096

// A rowFormat appends a row to buf. It may use and grow *scratch.
type rowFormat func(buf []byte, row int, scratch *[]byte) []byte

// stream writes rows in order, formatting them on all cores.
//
// Blocks of rows go to a ring of lanes. Each lane has one block in hand, and
// starts on its next as soon as that has been written, in the same buffer.
func stream(w io.Writer, rows int, format rowFormat) error {
	type buffers struct{ text, scratch []byte }
	blocks := (rows + blockRows - 1) / blockRows
	lanes := make([]chan buffers, min(blocks, 2*runtime.GOMAXPROCS(0)))
	fill := func(block int, b buffers) {
		b.text = b.text[:0]
		for row := block * blockRows; row < min(rows, (block+1)*blockRows); row++ {
			b.text = format(b.text, row, &b.scratch)
		}
		lanes[block%len(lanes)] <- b
	}
	for i := range lanes {
		lanes[i] = make(chan buffers, 1)
	}
	for block := range lanes {
		go fill(block, buffers{})
	}
	var err error
	// After an error, wait for the blocks in hand: the caller may then free the table.
	for block, started := 0, len(lanes); block < started; block++ {
		b := <-lanes[block%len(lanes)]
		if err == nil {
			_, err = w.Write(b.text)
		}
		if err == nil && started < blocks {
			go fill(started, b)
			started++
		}
	}
	return err
}

// A byteSet says which bytes a format must escape.
type byteSet [256]bool

func (s *byteSet) occursIn(text []byte) bool {
	for _, c := range text {
		if s[c] {
			return true
		}
	}
	return false
}
