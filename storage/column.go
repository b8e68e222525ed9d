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

// widthOf rounds up so that four narrow fields, or two wide ones, are whole bytes.
func widthOf(greatest uint32) uint8 {
	width := uint8(bits.Len32(greatest))
	if width <= narrow {
		return (width + 1) &^ 1
	}
	return (width + 3) &^ 3
}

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
	if h.width > 32 || h.width != widthOf(uint32(1<<h.width-1)) {
		return false
	}
	out := strided{unsafe.Pointer(&dst[0]), 4 * uintptr(stride), uintptr(rows)}
	body := chunk[headerSize:]
	switch {
	case h.scheme == schemeOffset && h.width == 0:
		out.count(h.base+shift, 0)
	case h.scheme == schemeOffset:
		out.add(fieldsOf(body, h.width), h.base+shift)
	case h.scheme == schemeDelta && h.width == 0:
		out.count(h.base+shift, h.extra)
	case h.scheme == schemeDelta && h.width <= narrow:
		out.accumulate(fieldsOf(body, h.width), h.base+shift, h.extra)
	case h.scheme == schemeDictionary && h.width <= 8 && h.extra <= maxEntries:
		var entries [maxEntries]uint32
		for i := range int(h.extra) {
			entries[i] = wordAt(body, i) + shift
		}
		out.lookUp(fieldsOf(body[4*h.extra:], h.width), &entries)
	default:
		return false
	}
	return true
}

type fields struct {
	first unsafe.Pointer
	width uintptr
	mask  uint32
}

func fieldsOf(data []byte, width uint8) fields {
	return fields{unsafe.Pointer(&data[0]), uintptr(width), 1<<width - 1}
}

func load(first unsafe.Pointer, offset uintptr) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(first, offset))[:])
}

func (f fields) at(row uintptr) uint32 {
	bit := row * f.width
	return uint32(load(f.first, bit/8)>>(bit%8)) & f.mask
}

// strided is a column of a row-major buffer.
type strided struct {
	first      unsafe.Pointer
	step, rows uintptr // step is in bytes
}

func store(p unsafe.Pointer, offset uintptr, w uint32) { *(*uint32)(unsafe.Add(p, offset)) = w }

func (s strided) count(w, step uint32) {
	for at, end := uintptr(0), s.rows/2*2*s.step; at < end; at += 2 * s.step {
		p := unsafe.Add(s.first, at)
		store(p, 0, w+step)
		w += 2 * step
		store(p, s.step, w)
	}
	if s.rows%2 == 1 {
		store(s.first, (s.rows-1)*s.step, w+step)
	}
}

// The loops below decode the rows in fours, and leave the rest to a plain loop.
// They load each group twice, or else the compiler would hold back all four
// stores until the end, and run out of registers.

func (s strided) add(f fields, base uint32) {
	if f.width <= narrow {
		s.addFours(f, base)
	} else {
		s.addPairs(f, base)
	}
	for row := s.rows &^ 3; row < s.rows; row++ {
		store(s.first, row*s.step, base+f.at(row))
	}
}

func (s strided) addFours(f fields, base uint32) {
	width, group, size := f.width&63, f.width/2, s.rows/4*f.width/2
	for from, to := uintptr(0), uintptr(0); from < size; from, to = from+group, to+4*s.step {
		x, p := load(f.first, from), unsafe.Add(s.first, to)
		store(p, 0, base+uint32(x)&f.mask)
		store(p, s.step, base+uint32(x>>width)&f.mask)
		x, p = load(f.first, from)>>width>>width, unsafe.Add(p, 2*s.step)
		store(p, 0, base+uint32(x)&f.mask)
		store(p, s.step, base+uint32(x>>width)&f.mask)
	}
}

func (s strided) addPairs(f fields, base uint32) {
	width, group, size := f.width&63, f.width/4, s.rows/2*f.width/4
	for from, to := uintptr(0), uintptr(0); from < size; from, to = from+group, to+2*s.step {
		x, p := load(f.first, from), unsafe.Add(s.first, to)
		store(p, 0, base+uint32(x)&f.mask)
		store(p, s.step, base+uint32(x>>width)&f.mask)
	}
}

func (s strided) accumulate(f fields, w, step uint32) {
	w = s.accumulateFours(f, w, step)
	for row := s.rows &^ 3; row < s.rows; row++ {
		w += step + f.at(row)
		store(s.first, row*s.step, w)
	}
}

func (s strided) accumulateFours(f fields, w, step uint32) uint32 {
	width, group, size := f.width&63, f.width/2, s.rows/4*f.width/2
	for from, to := uintptr(0), uintptr(0); from < size; from, to = from+group, to+4*s.step {
		x, p := load(f.first, from), unsafe.Add(s.first, to)
		w += step + uint32(x)&f.mask
		store(p, 0, w)
		w += step + uint32(x>>width)&f.mask
		store(p, s.step, w)
		x, p = load(f.first, from)>>width>>width, unsafe.Add(p, 2*s.step)
		w += step + uint32(x)&f.mask
		store(p, 0, w)
		w += step + uint32(x>>width)&f.mask
		store(p, s.step, w)
	}
	return w
}

func (s strided) lookUp(f fields, entries *[maxEntries]uint32) {
	s.lookUpFours(f, entries)
	for row := s.rows &^ 3; row < s.rows; row++ {
		store(s.first, row*s.step, entries[uint8(f.at(row))])
	}
}

func (s strided) lookUpFours(f fields, entries *[maxEntries]uint32) {
	width, group, size, mask := f.width&63, f.width/2, s.rows/4*f.width/2, uint8(f.mask)
	for from, to := uintptr(0), uintptr(0); from < size; from, to = from+group, to+4*s.step {
		x, p := load(f.first, from), unsafe.Add(s.first, to)
		store(p, 0, entries[uint8(x)&mask])
		store(p, s.step, entries[uint8(x>>width)&mask])
		x, p = load(f.first, from)>>width>>width, unsafe.Add(p, 2*s.step)
		store(p, 0, entries[uint8(x)&mask])
		store(p, s.step, entries[uint8(x>>width)&mask])
	}
}
