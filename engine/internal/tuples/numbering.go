package tuples

import (
	"github.com/graft/graft/engine/value"
)

// A numbering gives each distinct key its place in the order of arrival, a batch at a time.
//
// Symbols, anchors and small integers have dense words, so an array indexed by the word finds a key's number
// faster than hashing does. A whole array would be too large for a few rows. So it is made in pages, and each
// row that arrives pays for a little more of it. Keys without a page, and keys of several values, are hashed.
type numbering struct {
	Set
	// pages has, for the key low+i, its number plus one, or 0 if that has not come yet.
	pages []*page
	low   value.Value
	used  int // how many of the pages have been made
	// offered counts the rows so far, and expected is how many there will be, if that is known.
	offered, expected int
	// hashed numbers the single values that came before their page, and numbers has their real numbers.
	hashed  Set
	numbers []uint32
	// numbered finds keys of two values. Each is the whole key of a block, whose members are its number plus one.
	numbered pairSet
}

const pageLength = 1 << 10

type page [pageLength]uint32

// These limits are guesses.
const (
	directPerRow = 16 // places in the array that each row pays for
	maxDirect    = 1 << 26
	cachedBlocks = 1 << 11 // of a hash table that stays in the cache
	// batchRows is the most rows that are numbered at once. A place among them fits a byte.
	batchRows = 256
)

// reset empties n in time proportional to its keys. The pages stay, as the next keys are likely to be of the same kind.
func (n *numbering) reset(width int) {
	for i := 0; n.Width == 1 && i < len(n.Rows); i++ {
		if slot := n.slotOf(n.Rows[i]); slot != nil {
			*slot = 0
		}
	}
	n.Reset()
	n.numbered.reset()
	n.hashed.Reset()
	n.Width = width
	n.hashed.Width = 1
	n.numbers = n.numbers[:0]
}

// slotOf returns the place of v in the pages, or nil if it has none.
func (n *numbering) slotOf(v value.Value) *uint32 {
	at := uint(v - n.low)
	if at/pageLength >= uint(len(n.pages)) || n.pages[at/pageLength] == nil {
		return nil
	}
	return &n.pages[at/pageLength][at%pageLength]
}

// numberAll sets each of numbers from the key at the start of a row. The rows are stride values apart.
func (n *numbering) numberAll(rows []value.Value, stride int, numbers []uint32) {
	switch n.Width {
	case 0:
		clear(numbers)
		n.Count = 1
	case 1:
		n.numberValues(rows, stride, numbers)
	case 2:
		n.numberPairs(rows, stride, numbers)
	default:
		n.numberTuples(rows, stride, numbers)
	}
}

// numberPairs keeps each key in its slot of the hash table, which spares a second look at memory.
func (n *numbering) numberPairs(rows []value.Value, stride int, numbers []uint32) {
	for 2*(n.Count+len(numbers)) > len(n.numbered.blocks) {
		n.numbered.grow()
	}
	table := n.numbered
	if len(table.blocks) > cachedBlocks {
		for i := range numbers { // these loads do not depend on each other, so the processor fetches many slots at once
			numbers[i] = uint32(table.blocks[pairKey(rows[i*stride:])*Fibonacci>>(table.shift&63)].members)
		}
	}
	for i := range numbers {
		key := pairKey(rows[i*stride:])
		slot := table.find(key)
		if slot.members == 0 {
			n.Reserve()
			n.Rows = append(n.Rows, value.Value(key>>32), value.Value(key))
			n.Count++
			*slot = block{key, uint64(n.Count)}
		}
		numbers[i] = uint32(slot.members - 1)
	}
	n.numbered.used = n.Count
}

func pairKey(row []value.Value) uint64 { return uint64(row[0])<<32 | uint64(row[1]) }

func (n *numbering) numberValues(rows []value.Value, stride int, numbers []uint32) {
	if n.offered == 0 {
		switch first := rows[0]; {
		case first.AnchorKind() != value.Invalid && n.expected == 0: // they mostly come in order, from one segment or morsel on
			n.low = first
		case value.OrderedByWord(first, value.SmallInt(0)):
			n.low = value.SmallInt(0)
		default:
			n.low = first - value.Value(first.Ordinal())
		}
	}
	n.offered += len(numbers)
	for i := n.numberKnown(rows, stride, numbers, 0); i < len(numbers); i = n.numberKnown(rows, stride, numbers, i+1) {
		if n.hashed.Count == 0 {
			i = n.numberPaged(rows, stride, numbers, i)
		}
		if i < len(numbers) {
			numbers[i] = n.numberValue(rows[i*stride])
		}
	}
}

// numberPaged numbers the rows from i for as long as their keys have pages, and returns where it stopped. No key may have been hashed.
// It writes each key down, and then counts it only if it is new, which takes no branch.
func (n *numbering) numberPaged(rows []value.Value, stride int, numbers []uint32, i int) int {
	n.Extend(len(numbers) - i)
	keys, count := n.Rows, uint32(n.Count)
	for ; i < len(numbers); i++ {
		slot := n.slotOf(rows[i*stride])
		if slot == nil {
			break
		}
		keys[count] = rows[i*stride]
		fresh := uint32((uint64(*slot) - 1) >> 63)
		count += fresh
		*slot |= count & -fresh
		numbers[i] = *slot - 1
	}
	n.Rows = keys[:count]
	n.Count = int(count)
	return i
}

// numberKnown numbers the rows from i for as long as the pages have their keys, and returns where it stopped.
func (n *numbering) numberKnown(rows []value.Value, stride int, numbers []uint32, i int) int {
	for pages, low := n.pages, n.low; uint(i) < uint(len(numbers)); i++ {
		at := uint(rows[i*stride] - low)
		if at/pageLength >= uint(len(pages)) || pages[at/pageLength] == nil || pages[at/pageLength][at%pageLength] == 0 {
			break
		}
		numbers[i] = pages[at/pageLength][at%pageLength] - 1
	}
	return i
}

// numberValue numbers a value that the pages do not have.
func (n *numbering) numberValue(v value.Value) uint32 {
	at, key := uint(v-n.low), []value.Value{v}
	p, early := n.pageFor(at), n.hashed.Find(key)
	number := uint32(n.Count)
	if early >= 0 {
		number = n.numbers[early]
	} else {
		n.Reserve()
		n.Rows = append(n.Rows, v)
		n.Count++
		if p == nil {
			n.hashed.Number(key)
			n.numbers = append(n.numbers, number)
		}
	}
	if p != nil {
		p[at%pageLength] = number + 1
	}
	return number
}

// pageFor returns the page that has a place in the array, or nil if it is not worth making yet.
func (n *numbering) pageFor(at uint) *page {
	number := int(at / pageLength)
	if number < len(n.pages) && n.pages[number] != nil {
		return n.pages[number]
	}
	if at >= maxDirect || number+(n.used+1)*pageLength > directPerRow*max(n.offered, n.expected) {
		return nil
	}
	n.pages = append(n.pages, make([]*page, max(number+1-len(n.pages), 0))...)
	n.pages[number] = new(page)
	n.used++
	return n.pages[number]
}
