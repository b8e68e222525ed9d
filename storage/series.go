package storage

import (
	"encoding/binary"
	"hash/crc32"
	"sync/atomic"

	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/base/scratch"
)

// A series is a named sequence of chunks of bytes, such as the segments of one column. Up to packSize consecutive
// chunks form a pack, which is stored as one bbolt value. If each chunk were a value of its own, it would waste
// half a page and need its own search.
//
// A pack starts with the end offset and the checksum of each of its chunks, and the chunks follow. A checksum also
// covers the corpus's ID, the pack's key and the chunk's position, so it detects data that is in the wrong place.
type series struct {
	corpus *Corpus
	name   string
	length int
	packs  []atomic.Pointer[pack] // fetched on demand
	// copies has some verified chunks, in memory of their own. It may be shorter than the series.
	copies []atomic.Pointer[[]byte]
}

const packSize = 64

type pack struct {
	seed     uint32
	data     []byte
	chunks   [packSize][]byte // nil where the offsets are impossible
	verified atomic.Uint64    // a bit for each chunk
}

func packKey(series string, number int) string {
	return string(binary.BigEndian.AppendUint32([]byte(series+"\x00"), uint32(number)))
}

func checksum(seed uint32, data []byte) uint32 {
	return crc32.Update(seed, crc32.MakeTable(crc32.Castagnoli), data)
}

// packSeed returns the initial value for the checksums of a pack. That of chunk i starts from packSeed+i.
func packSeed(corpusID, key string) uint32 { return checksum(0, []byte(corpusID+key)) }

func encodePack(seed uint32, space *scratch.Space, chunks []scratch.Piece, size int64) []byte {
	data := make([]byte, 8*len(chunks), size)
	for i, piece := range chunks {
		chunk := space.Get(piece)
		data = append(data, chunk...)
		binary.LittleEndian.PutUint32(data[8*i:], uint32(len(data)))
		binary.LittleEndian.PutUint32(data[8*i+4:], checksum(seed+uint32(i), chunk))
	}
	return data
}

func (c *Corpus) series(name string, length int) *series {
	s := &series{corpus: c, name: name, length: length, packs: make([]atomic.Pointer[pack], divideUp(length, packSize))}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.uncopied = append(c.uncopied, s)
	return s
}

// hold puts a pack in its slot, unless another goroutine has.
func (c *Corpus) hold(slot *atomic.Pointer[pack], p *pack) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if slot.CompareAndSwap(nil, p) {
		c.fetched = append(c.fetched, slot)
	}
}

// forgetPacks drops every pointer into the store's file, so that a later read has to fetch its pack again.
func (c *Corpus) forgetPacks() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, slot := range c.fetched {
		slot.Store(nil)
	}
	c.fetched = nil
}

func divideUp(n, d int) int { return (n + d - 1) / d }

// chunk returns chunk i, which it verifies the first time.
func (s *series) chunk(i int) ([]byte, error) {
	if chunk := s.copied(i); chunk != nil {
		return chunk, nil
	}
	number, place := uint(i)/packSize, uint(i)%packSize
	if p := s.packs[number].Load(); p != nil && p.verified.Load()>>place&1 != 0 {
		return p.chunks[place], nil
	}
	return s.verify(i)
}

// fetch returns the pack with the given number.
func (s *series) fetch(number int) (*pack, error) {
	key, count := packKey(s.name, number), min(packSize, s.length-number*packSize)
	data, err := s.corpus.fetch(key)
	if err != nil {
		return nil, err
	}
	p, from := &pack{seed: packSeed(s.corpus.ID, key), data: data}, 8*count
	for place := range min(count, len(data)/8) {
		to := int(wordAt(data, 2*place))
		if from <= to && to <= len(data) {
			p.chunks[place] = data[from:to:to]
		}
		from = to
	}
	return p, nil
}

// verify fetches the pack that holds chunk i, if need be, and checks the chunk's bounds and checksum.
func (s *series) verify(i int) (chunk []byte, err error) {
	slot, place := &s.packs[i/packSize], i%packSize
	err = s.corpus.origin.guard(func() error {
		if slot.Load() == nil {
			p, err := s.fetch(i / packSize)
			if err != nil {
				return err
			}
			s.corpus.hold(slot, p)
		}
		p := slot.Load()
		if len(p.data) < 8*(place+1) {
			return s.damaged(i, "is missing")
		}
		if p.chunks[place] == nil || checksum(p.seed+uint32(place), p.chunks[place]) != wordAt(p.data, 2*place+1) {
			return s.damaged(i, "fails its checksum")
		}
		p.verified.Or(1 << place)
		chunk = p.chunks[place]
		if i < len(s.copies) && s.corpus.copies.haveRoomFor(chunk) {
			chunk = s.copy(i, chunk)
		}
		return nil
	})
	return chunk, err
}

func (s *series) damaged(i int, how string) error {
	return field.Errorf("%w; load the corpus again with %s",
		s.corpus.origin.damaged("in corpus %s, chunk %d of %s %s", s.corpus.Name, i, s.name, how), field.Name("replace"))
}
