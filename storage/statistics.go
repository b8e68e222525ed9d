package storage

import (
	"cmp"
	"slices"

	"github.com/graft/graft/internal/base/scratch"
)

// Statistics describe a column over all segments.
type Statistics struct {
	Distinct int
	// Common lists the words that recur most, the commonest first.
	Common []Frequency
}

// A Frequency is the number of rows that hold a word.
type Frequency struct{ Word, Rows uint32 }

// Statistics describes a column.
func (t *Table) Statistics(column int) (Statistics, error) {
	chunk, err := t.summary.chunk(2 + 2*column)
	if err != nil {
		return Statistics{}, err
	}
	s := Statistics{Distinct: int(wordAt(chunk, 0))}
	for i := 1; i < len(chunk)/4; i += 2 {
		s.Common = append(s.Common, Frequency{wordAt(chunk, i), wordAt(chunk, i+1)})
	}
	return s, nil
}

func (s Statistics) encode() []byte {
	chunk := appendWords(nil, uint32(s.Distinct))
	for _, f := range s.Common {
		chunk = appendWords(chunk, f.Word, f.Rows)
	}
	return chunk
}

// commonWords is how many of a column's commonest words are recorded.
const commonWords = 32

func (t *tableBuilder) statistics(space *scratch.Space, column columnBuilder) (s Statistics, err error) {
	var words []uint32
	counts := counter{blocks: map[uint32]*block{}}
	disjoint := t.segmentsAreDisjoint(column)
	for segment, rows := range t.rows {
		chunk := space.Get(column.chunks[segment])
		if err := space.Err(); err != nil {
			return s, err
		}
		words = slices.Grow(words[:0], int(rows))[:rows]
		decodeColumn(chunk, len(words), words, 1, 0)
		counts.add(words)
		if disjoint {
			counts.drain(&s)
		}
	}
	counts.drain(&s)
	return s, nil
}

// segmentsAreDisjoint reports whether each segment's words are greater than those of all earlier segments, as in a
// column of node numbers. Such a column can be counted one segment at a time, in little memory.
func (t *tableBuilder) segmentsAreDisjoint(column columnBuilder) bool {
	previous := int64(-1)
	for segment, rows := range t.rows {
		if rows == 0 {
			continue
		}
		if int64(column.ranges[2*segment]) <= previous {
			return false
		}
		previous = int64(column.ranges[2*segment+1])
	}
	return true
}

// add counts one more distinct word, and keeps it in Common if it is among the commonest.
func (s *Statistics) add(f Frequency) {
	s.Distinct++
	if f.Rows < 2 || len(s.Common) == commonWords && f.Rows <= s.Common[commonWords-1].Rows {
		return
	}
	i, _ := slices.BinarySearchFunc(s.Common, f, func(a, b Frequency) int {
		return cmp.Or(cmp.Compare(b.Rows, a.Rows), cmp.Compare(a.Word, b.Word))
	})
	s.Common = slices.Insert(s.Common, i, f)
	s.Common = s.Common[:min(len(s.Common), commonWords)]
}

// A counter counts the occurrences of words. Words come in a few dense clusters that lie far apart, so it keeps
// the counts in a sparse array of blocks, which is much faster than a map of words.
type counter struct {
	blocks map[uint32]*block
	recent [256]*block // a cache of blocks, by the low byte of their number
}

const blockSize = 1 << 10

type block struct {
	number uint32
	rows   [blockSize]uint32
}

func (c *counter) add(words []uint32) {
	for _, w := range words {
		number := w / blockSize
		b := c.recent[uint8(number)]
		if b == nil || b.number != number {
			b = c.blocks[number]
			if b == nil {
				b = &block{number: number}
				c.blocks[number] = b
			}
			c.recent[uint8(number)] = b
		}
		b.rows[w%blockSize]++
	}
}

// drain adds the counts to s, and empties the counter.
func (c *counter) drain(s *Statistics) {
	for _, number := range sortedKeys(c.blocks) {
		for i, rows := range &c.blocks[number].rows {
			if rows > 0 {
				s.add(Frequency{number*blockSize + uint32(i), rows})
			}
		}
	}
	clear(c.blocks)
	clear(c.recent[:])
}
