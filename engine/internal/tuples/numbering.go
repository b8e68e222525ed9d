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
	// owned has all the pages that n has made, of which so many are in use.
	owned []*page
	used  int
	// offered counts the rows so far, and expected is how many there will be, if that is known.
	offered, expected int
	// hashed numbers the single values that came before their page, and numbers has their real numbers.
	hashed  Set
	numbers []uint32
}

const pageLength = 1 << 10

type page [pageLength]uint32

// These limits are guesses.
const (
	directPerRow = 16 // places in the array that each row pays for
	maxDirect    = 1 << 26
	// batchRows is the most rows that are numbered at once. A place among them fits a byte.
	batchRows = 256
)

func (n *numbering) reset(width int) {
	n.Reset()
	n.hashed.Reset()
	n.Width = width
	n.hashed.Width = 1
	n.pages = n.pages[:0]
	n.numbers = n.numbers[:0]
	n.used = 0
	n.offered = 0
}

// numberAll sets each of numbers from the key at the start of a row. The rows are stride values apart.
func (n *numbering) numberAll(rows []value.Value, stride int, numbers []uint32) {
	switch n.Width {
	case 0:
		clear(numbers)
		n.Count = 1
	case 1:
		n.numberValues(rows, stride, numbers)
	default:
		n.numberTuples(rows, stride, numbers)
	}
}

func (n *numbering) numberValues(rows []value.Value, stride int, numbers []uint32) {
	if n.offered == 0 {
		switch first := rows[0]; {
		case first.AnchorKind() != value.Invalid: // they mostly come in order, from one segment or morsel on
			n.low = first
		case value.OrderedByWord(first, value.SmallInt(0)):
			n.low = value.SmallInt(0)
		default:
			n.low = first - value.Value(first.Ordinal())
		}
	}
	n.offered += len(numbers)
	for i := n.numberKnown(rows, stride, numbers, 0); i < len(numbers); i = n.numberKnown(rows, stride, numbers, i+1) {
		numbers[i] = n.numberValue(rows[i*stride])
	}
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
	if n.used == len(n.owned) {
		n.owned = append(n.owned, new(page))
	}
	n.pages = append(n.pages, make([]*page, max(number+1-len(n.pages), 0))...)
	n.pages[number], n.used = n.owned[n.used], n.used+1
	clear(n.pages[number][:])
	return n.pages[number]
}
