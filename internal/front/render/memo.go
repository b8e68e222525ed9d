package render

import (
	"encoding/binary"
	"slices"
)

// A Keyed table can tell cheaply which of its cells are equal.
type Keyed interface {
	Table
	// Key returns a number other than 0 that only equal cells share.
	Key(row, column int) uint32
}

const (
	memoSlots = 1 << 14
	memoBytes = 1 << 18
)

// A memo remembers how recent cells were written. Sorted rows repeat their first
// columns and a few words fill most of the rest, so most cells are then one copy.
// That nearly halves the time of a query that prints millions of tokens.
type memo struct {
	slots [memoSlots]memoSlot
	text  []byte
}

// A memoSlot holds a short text itself. For a longer one, it starts with the text's place in the memo.
type memoSlot struct {
	key, length uint32
	text        [16]byte
}

// remembering returns format, made faster for a long [Keyed] table.
func remembering(t Table, format cellFormat) cellFormat {
	keyed, ok := t.(Keyed)
	if !ok || t.Len() <= blockRows {
		return format
	}
	return func(buf []byte, row, column int, l *lane) []byte {
		if l.memo == nil {
			l.memo = new(memo)
		}
		// A key's top three bits are its kind, and the rest count up from the commonest value. Each kind
		// starts at its own eighth of the slots, so common values of different kinds seldom collide.
		m := l.memo
		key := keyed.Key(row, column)
		slot, start := &m.slots[(key+key>>29*(memoSlots/8+1))%memoSlots], len(buf)
		switch {
		case slot.key != key:
			buf = format(buf, row, column, l)
			m.keep(slot, key, buf[start:])
			return buf
		case int(slot.length) > len(slot.text):
			return append(buf, m.text[binary.NativeEndian.Uint32(slot.text[:]):][:slot.length]...)
		}
		buf = slices.Grow(buf, len(slot.text))
		*(*[len(slot.text)]byte)(buf[start : start+len(slot.text)]) = slot.text // one step of fixed size is the quickest copy
		return buf[:start+int(slot.length)]
	}
}

func (m *memo) keep(slot *memoSlot, key uint32, text []byte) {
	if len(text) <= len(slot.text) {
		copy(slot.text[:], text)
	} else {
		if len(m.text)+len(text) > memoBytes {
			clear(m.slots[:])
			m.text = m.text[:0]
		}
		binary.NativeEndian.PutUint32(slot.text[:], uint32(len(m.text)))
		m.text = append(m.text, text...)
	}
	slot.key, slot.length = key, uint32(len(text))
}
