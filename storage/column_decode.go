package storage

import (
	"encoding/binary"
	"unsafe"
)

// decodeColumn sets dst[i*stride] to word i of the chunk plus shift. It reports false if the chunk is malformed or
// does not have the given number of rows.
//
// Every query spends time here, so the bounds are checked once, at the start, and the loops use bare pointers.
func decodeColumn(chunk []byte, rows int, dst []uint32, stride int, shift uint32) bool {
	h, ok := headerOf(chunk, rows)
	if !ok {
		return false
	}
	if stride < 1 || (rows-1)*stride >= len(dst) {
		panic("storage: the buffer is too small for the column")
	}
	out := strided{unsafe.Pointer(&dst[0]), 4 * uintptr(stride), uintptr(rows)}
	body := chunk[headerSize:]
	switch {
	case h.scheme == schemeOffset && h.width == 0:
		out.progression(h.base+shift, 0)
	case h.scheme == schemeOffset:
		out.add(fieldsOf(body, h.width), h.base+shift)
	case h.scheme == schemeDelta && h.width == 0:
		out.progression(h.base+shift, h.extra)
	case h.scheme == schemeDelta && h.width <= narrow:
		out.accumulate(fieldsOf(body, h.width), h.base+shift, h.extra)
	case h.scheme == schemeDictionary && h.width <= 8 && h.extra <= maxEntries:
		var entries [maxEntries]uint32
		h.readEntries(body, &entries, shift)
		out.lookUp(fieldsOf(body[4*h.extra:], h.width), &entries)
	default:
		return false
	}
	return true
}

// headerOf returns the header of a chunk, if it agrees with the chunk's size and with the number of rows.
func headerOf(chunk []byte, rows int) (h header, ok bool) {
	if len(chunk) < headerSize {
		return h, false
	}
	h = header{chunk[0], chunk[1], wordAt(chunk[2:], 0), wordAt(chunk[2:], 1), wordAt(chunk[2:], 2)}
	return h, rows > 0 && int(h.rows) == rows && len(chunk) == h.size() && h.width <= 32 && h.width == widthOf(uint32(1<<h.width-1))
}

// gatherColumn fills dst with some words of the chunk, plus shift. It reports false
// if the chunk is malformed, or if each of its words depends on those before.
func gatherColumn(chunk []byte, rows int, picks Picks, dst []uint32, shift uint32) bool {
	h, ok := headerOf(chunk, rows)
	if !ok {
		return false
	}
	body := chunk[headerSize:]
	dst = dst[:len(picks.Offsets)]
	first := uintptr(picks.First)
	// Consecutive rows from a multiple of four start at a whole byte, and so can be decoded like a chunk.
	run := picks.Consecutive && first%4 == 0 && len(dst) > 0 && first <= uintptr(rows) && len(dst) <= rows-picks.First
	out := strided{unsafe.Pointer(unsafe.SliceData(dst)), 4, uintptr(len(dst))}
	skipped := picks.First * int(h.width) / 8
	switch {
	case h.width == 0 && h.scheme <= schemeDelta:
		step := h.extra // which is 0 in the first scheme
		for k, offset := range picks.Offsets {
			dst[k] = h.base + shift + step*(uint32(first)+offset+1)
		}
	case h.scheme == schemeOffset && run:
		out.add(fieldsOf(body[skipped:], h.width), h.base+shift)
	case h.scheme == schemeOffset:
		fieldsOf(body, h.width).gather(first, uintptr(rows), picks.Offsets, dst, h.base+shift)
	case h.scheme == schemeDictionary && h.width > 0 && h.width <= 8 && h.extra <= maxEntries:
		var entries [maxEntries]uint32
		h.readEntries(body, &entries, shift)
		if run {
			out.lookUp(fieldsOf(body[4*int(h.extra)+skipped:], h.width), &entries)
			break
		}
		fieldsOf(body[4*h.extra:], h.width).gather(first, uintptr(rows), picks.Offsets, dst, 0)
		for k, field := range dst {
			dst[k] = entries[uint8(field)]
		}
	default:
		return false
	}
	return true
}

func (h header) readEntries(body []byte, entries *[maxEntries]uint32, shift uint32) {
	for i := range int(h.extra) {
		entries[i] = wordAt(body, i) + shift
	}
}

//go:noinline
func (f fields) gather(first, rows uintptr, picks, dst []uint32, base uint32) {
	dst = dst[:len(picks)]
	for k, pick := range picks {
		row := first + uintptr(pick)
		if row >= rows {
			panic("storage: the column has no such row")
		}
		dst[k] = base + f.at(row)
	}
}

// fields is an array of bit fields of equal width. The chunk's padding makes it safe to load eight bytes at any
// field.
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

// progression fills the column with w+step, w+2*step and so on. It decodes chunks whose fields have no bits.
func (s strided) progression(w, step uint32) {
	for row := range s.rows {
		w += step
		store(s.first, row*s.step, w)
	}
}

// The loops below decode four rows at a time, and leave the last few to a plain loop. Without this, a query that
// mostly scans takes about 6% longer. They load each group of fields twice, because otherwise the compiler delays all
// four stores until the end and runs out of registers.

func (s strided) add(f fields, base uint32) {
	row := uintptr(0)
	if f.width <= narrow {
		s.addFours(f, base)
		row = s.rows &^ 3
	}
	for ; row < s.rows; row++ {
		store(s.first, row*s.step, base+f.at(row))
	}
}

func (s strided) addFours(f fields, base uint32) {
	width, group, size := f.width&63, f.width/2, s.rows/4*f.width/2
	for from, to := uintptr(0), uintptr(0); from < size; from, to = from+group, to+4*s.step {
		x, p := load(f.first, from), unsafe.Add(s.first, to)
		store(p, 0, base+uint32(x)&f.mask)
		store(p, s.step, base+uint32(x>>width)&f.mask)
		x = load(f.first, from) >> width >> width
		p = unsafe.Add(p, 2*s.step)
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
		x = load(f.first, from) >> width >> width
		p = unsafe.Add(p, 2*s.step)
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
	width := f.width & 63
	group := f.width / 2
	size := s.rows / 4 * f.width / 2
	mask := uint8(f.mask)
	for from, to := uintptr(0), uintptr(0); from < size; from, to = from+group, to+4*s.step {
		x, p := load(f.first, from), unsafe.Add(s.first, to)
		store(p, 0, entries[uint8(x)&mask])
		store(p, s.step, entries[uint8(x>>width)&mask])
		x = load(f.first, from) >> width >> width
		p = unsafe.Add(p, 2*s.step)
		store(p, 0, entries[uint8(x)&mask])
		store(p, s.step, entries[uint8(x>>width)&mask])
	}
}
