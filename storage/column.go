package storage

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"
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
	narrow     = 14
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

func widthOf(greatest uint32) uint8 { return uint8(bits.Len32(greatest)) }

// encodeColumn returns the smallest chunk for words, which it overwrites.
// They lie between low and high, and there is at least one.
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
		least, most = min(least, w-words[i]), max(most, w-words[i])
	}
	return least, most
}

// A dictionary numbers a few distinct words.
type dictionary struct {
	entries []uint32
	slots   [4 * maxEntries]uint16 // entry number + 1, by open addressing
}

// collect reports whether all the words fit.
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
		if filled += width; filled >= 32 {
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

// decodeColumn sets dst[i*stride] to word i plus shift, and reports whether
// the chunk is a sound one of that many rows.
//
// Every query spends time here, so the bounds are checked once, at the start,
// and the loops use bare pointers.
func decodeColumn(chunk []byte, rows int, dst []uint32, stride int, shift uint32) bool {
	if len(chunk) < headerSize {
		return false
	}
	h := header{chunk[0], chunk[1], wordAt(chunk[2:], 0), wordAt(chunk[2:], 1), wordAt(chunk[2:], 2)}
	if rows < 1 || int(h.rows) != rows || len(chunk) != h.size() {
		return false
	}
	if stride < 1 || (rows-1)*stride >= len(dst) {
		panic("storage: the buffer is too small for the column")
	}
	out := strided{unsafe.Pointer(&dst[0]), 4 * uintptr(stride)}
	body := chunk[headerSize:]
	switch {
	case h.scheme == schemeOffset && h.width == 0:
		out.count(rows, h.base+shift, 0)
	case h.scheme == schemeOffset && h.width <= 32:
		fieldsOf(body, h).addTo(out, h.base+shift)
	case h.scheme == schemeDelta && h.width == 0:
		out.count(rows, h.base+shift, h.extra)
	case h.scheme == schemeDelta && h.width <= narrow:
		fieldsOf(body, h).accumulate(out, h.base+shift, h.extra)
	case h.scheme == schemeDictionary && h.width <= 8 && h.extra <= maxEntries:
		var entries [maxEntries]uint32
		for i := range int(h.extra) {
			entries[i] = wordAt(body, i) + shift
		}
		fieldsOf(body[4*h.extra:], h).lookUp(out, &entries)
	default:
		return false
	}
	return true
}

// strided is a column of a row-major buffer. Rows are addressed by byte offset.
type strided struct {
	first unsafe.Pointer
	step  uintptr
}

func (s strided) set(offset uintptr, w uint32) { *(*uint32)(unsafe.Add(s.first, offset)) = w }

func (s strided) count(rows int, w, step uint32) {
	for at, end := uintptr(0), uintptr(rows)*s.step; at < end; at += s.step {
		w += step
		s.set(at, w)
	}
}

type fields struct {
	first       unsafe.Pointer
	rows, width uintptr
}

func fieldsOf(data []byte, h header) fields {
	return fields{unsafe.Pointer(&data[0]), uintptr(h.rows), uintptr(h.width)}
}

// from returns the 57 or more bits that start at the given one.
func (f fields) from(bit uintptr) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(f.first, bit/8))[:]) >> (bit % 8)
}

func (f fields) addTo(out strided, base uint32) {
	var at, bit uintptr
	width, mask := f.width&63, uint32(uint64(1)<<f.width-1)
	if width <= narrow {
		for end := f.rows &^ 3 * width; bit < end; bit += 4 * width {
			x := f.from(bit)
			out.set(at, base+uint32(x)&mask)
			x, at = x>>width, at+out.step
			out.set(at, base+uint32(x)&mask)
			x, at = x>>width, at+out.step
			out.set(at, base+uint32(x)&mask)
			x, at = x>>width, at+out.step
			out.set(at, base+uint32(x)&mask)
			at += out.step
		}
	}
	for end := f.rows * width; bit < end; bit, at = bit+width, at+out.step {
		out.set(at, base+uint32(f.from(bit))&mask)
	}
}

func (f fields) accumulate(out strided, w, step uint32) {
	var at, bit uintptr
	width, mask := f.width&63, uint32(1)<<f.width-1
	if step == 0 {
		for end := f.rows &^ 3 * width; bit < end; bit += 4 * width {
			x := f.from(bit)
			w += uint32(x) & mask
			out.set(at, w)
			x, at = x>>width, at+out.step
			w += uint32(x) & mask
			out.set(at, w)
			x, at = x>>width, at+out.step
			w += uint32(x) & mask
			out.set(at, w)
			x, at = x>>width, at+out.step
			w += uint32(x) & mask
			out.set(at, w)
			at += out.step
		}
	}
	for end := f.rows * width; bit < end; bit, at = bit+width, at+out.step {
		w += step + uint32(f.from(bit))&mask
		out.set(at, w)
	}
}

func (f fields) lookUp(out strided, entries *[maxEntries]uint32) {
	var at, bit uintptr
	width, mask := f.width&63, uint8(uint(1)<<f.width-1)
	for end := f.rows &^ 3 * width; bit < end; bit += 4 * width {
		x := f.from(bit)
		out.set(at, entries[uint8(x)&mask])
		x, at = x>>width, at+out.step
		out.set(at, entries[uint8(x)&mask])
		x, at = x>>width, at+out.step
		out.set(at, entries[uint8(x)&mask])
		x, at = x>>width, at+out.step
		out.set(at, entries[uint8(x)&mask])
		at += out.step
	}
	for end := f.rows * out.step; at < end; bit, at = bit+width, at+out.step {
		out.set(at, entries[uint8(f.from(bit))&mask])
	}
}
