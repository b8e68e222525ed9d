package storage

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// A column chunk holds one segment of one column: a header, then one field of
// a fixed number of bits for each row, then padding that lets the decoder load
// eight bytes at any field. The scheme says what a field means.
const (
	schemeOffset     = iota // the word is base + field
	schemeDelta             // the word is the previous one (at first, base) + step + field
	schemeDictionary        // the word is entry number field of the list that follows the header
)

const (
	headerSize = 14 // scheme, width, rows, base, and the step or the number of entries
	padding    = 8

	// narrow is the greatest width at which one load yields four fields.
	narrow     = 16
	maxEntries = 256
)

type header struct {
	scheme, width     uint8
	rows, base, extra uint32
}

func (h header) size() int {
	size := headerSize + (int(h.rows)*int(h.width)+7)/8 + padding
	if h.scheme == schemeDictionary {
		size += 4 * int(h.extra)
	}
	return size
}

// widthOf returns the number of bits for fields with values up to greatest. It rounds up so that four narrow
// fields, or two wide ones, fill a whole number of bytes.
func widthOf(greatest uint32) uint8 {
	width := uint8(bits.Len32(greatest))
	if width <= narrow {
		return (width + 1) &^ 1
	}
	return (width + 3) &^ 3
}

// encodeColumn encodes words in the scheme that takes the least room, and overwrites them in doing so. There must
// be at least one word, and all must lie between low and high.
func encodeColumn(words []uint32, low, high uint32) []byte {
	rows := uint32(len(words))
	h := header{schemeOffset, widthOf(high - low), rows, low, 0}
	if least, most := steps(words); widthOf(most-least) < min(h.width, narrow+1) {
		h = header{schemeDelta, widthOf(most - least), rows, words[0] - least, least}
	}
	var d dictionary
	if h.width > 2 && d.collect(words) {
		entries := uint32(len(d.entries))
		if listed := (header{schemeDictionary, widthOf(entries - 1), rows, 0, entries}); listed.size() < h.size() {
			h = listed
		}
	}

	chunk := append(make([]byte, 0, h.size()), h.scheme, h.width)
	chunk = appendWords(chunk, h.rows, h.base, h.extra)
	switch h.scheme {
	case schemeOffset:
		for i := range words {
			words[i] -= h.base
		}
	case schemeDelta:
		previous := h.base
		for i, w := range words {
			words[i], previous = w-previous-h.extra, w
		}
	case schemeDictionary:
		chunk = appendWords(chunk, d.entries...)
		for i, w := range words {
			words[i] = uint32(*d.slot(w) - 1)
		}
	}
	return appendFields(chunk, words, uint(h.width))[:h.size()]
}

// steps returns the least and greatest difference between neighbours, modulo 2^32.
func steps(words []uint32) (least, most uint32) {
	if len(words) == 1 {
		return 0, 0
	}
	least = ^uint32(0)
	for i, w := range words[1:] {
		least = min(least, w-words[i])
		most = max(most, w-words[i])
	}
	return least, most
}

// A dictionary numbers a few distinct words.
type dictionary struct {
	entries []uint32
	slots   [4 * maxEntries]uint16 // entry number + 1, by open addressing
}

// collect adds words to the dictionary. It reports false if more than maxEntries of them are distinct.
func (d *dictionary) collect(words []uint32) bool {
	for _, w := range words {
		if slot := d.slot(w); *slot == 0 {
			if len(d.entries) == maxEntries {
				return false
			}
			d.entries = append(d.entries, w)
			*slot = uint16(len(d.entries))
		}
	}
	return true
}

// slot returns the slot that holds w, or the empty one where w belongs. It uses Fibonacci hashing.
func (d *dictionary) slot(w uint32) *uint16 {
	for i := w * 0x9E3779B1 >> 22; ; i++ {
		if slot := &d.slots[i%uint32(len(d.slots))]; *slot == 0 || d.entries[*slot-1] == w {
			return slot
		}
	}
}

func appendFields(chunk []byte, fields []uint32, width uint) []byte {
	var pending uint64
	var filled uint
	for _, f := range fields {
		pending |= uint64(f) << filled
		filled += width
		if filled >= 32 {
			chunk = binary.LittleEndian.AppendUint32(chunk, uint32(pending))
			pending, filled = pending>>32, filled-32
		}
	}
	return binary.LittleEndian.AppendUint32(chunk, uint32(pending))
}

func appendWords(data []byte, words ...uint32) []byte {
	data = slices.Grow(data, 4*len(words))
	for _, w := range words {
		data = binary.LittleEndian.AppendUint32(data, w)
	}
	return data
}

// wordAt is the inverse of appendWords.
func wordAt(data []byte, i int) uint32 { return binary.LittleEndian.Uint32(data[4*i:]) }
