package sbn

import (
	"sync/atomic"

	"github.com/alecthomas/participle/v2/lexer"
)

// A shape is the types of a short document's tokens, two bits each, or 0 for
// any other document.
//
// The grammar looks at nothing but types, and three PMB documents in four have
// the shape of an earlier one. So Parse remembers which shapes the grammar
// accepted, and does not ask it twice.
type shape uint64

const (
	maxShapeTokens = 32
	shapeSlotBits  = 15
)

// acceptedShapes is a cache in which each shape has one slot.
var acceptedShapes [1 << shapeSlotBits]atomic.Uint64

// scanShape appends the tokens of text to buf, unless text has no shape.
func scanShape(buf []lexer.Token, text string) (tokens []lexer.Token, s shape) {
	scan := scanner{text: text}
	for t := scan.token(); !t.EOF(); t = scan.token() {
		if t.Type > openingToken || len(buf) == maxShapeTokens {
			return nil, 0
		}
		buf, s = append(buf, t), s<<2|shape(t.Type)
	}
	return buf, s
}

func (s shape) slot() *atomic.Uint64 {
	return &acceptedShapes[s*0x9E3779B97F4A7C15>>(64-shapeSlotBits)]
}

func (s shape) isAccepted() bool { return s != 0 && s.slot().Load() == uint64(s) }

func (s shape) accept() { s.slot().Store(uint64(s)) }
