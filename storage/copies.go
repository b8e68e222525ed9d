package storage

import (
	"bytes"
	"sync/atomic"
)

// copies counts the chunks that a view has copied out of its file.
//
// The file's mapping ends with each visit, since it goes with the lock. A copy spares later visits the search for
// the chunk, the faults on its pages and its checksum. A first visit may be the only one, so it copies next to nothing.
type copies struct {
	bytes atomic.Int64
	// limit changes only between visits.
	limit int64
}

// copyOverhead is about what a copy takes besides its bytes.
const copyOverhead = 32

func (c *copies) haveRoomFor(chunk []byte) bool {
	return c.bytes.Load()+int64(len(chunk)+copyOverhead) <= c.limit
}

// startCopying gives each series a slot for a copy of each chunk. No goroutine may be reading the corpus.
func (c *Corpus) startCopying() {
	for _, s := range c.uncopied {
		s.copies = append(s.copies, make([]atomic.Pointer[[]byte], s.length-len(s.copies))...)
		c.copies.bytes.Add(8 * int64(s.length))
	}
	c.uncopied = nil
}

// copied returns the copy of chunk i, or nil.
func (s *series) copied(i int) []byte {
	if uint(i) < uint(len(s.copies)) {
		if chunk := s.copies[i].Load(); chunk != nil {
			return *chunk
		}
	}
	return nil
}

// copy returns the copy of chunk i, which it makes if there is none.
func (s *series) copy(i int, chunk []byte) []byte {
	if s.copies[i].Load() == nil && s.copies[i].CompareAndSwap(nil, new(bytes.Clone(chunk))) {
		s.corpus.copies.bytes.Add(int64(cap(*s.copies[i].Load()) + copyOverhead))
	}
	return *s.copies[i].Load()
}
