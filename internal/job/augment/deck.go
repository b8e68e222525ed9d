package augment

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/graft/graft/engine/value"
)

const (
	// endlessCount is the number of choices that endless stands for. A smaller integer fits in a value, and so takes no room in the pool.
	endlessCount = 1 << 28
	maxChoices   = 1 << 62
)

// A deck numbers the choices of all of a method's keys, one key after another.
type deck struct {
	// rows has each key and its choices, in order. The numbers of key i are below ends[i].
	rows    []value.Value
	ends    []uint64
	total   uint64
	endless bool
}

func (e *evaluation) newDeck(ctx context.Context) (*deck, error) {
	result, err := e.session.Engine.Run(ctx, e.choices)
	if err != nil {
		return nil, err
	}
	d := &deck{rows: result.Values}
	endless := e.Symbol("endless")
	for row := range slices.Chunk(d.rows, 2) {
		count, isCount := e.AsInt(row[1])
		if items, isList := e.AsList(row[1]); isList {
			count = int64(len(items))
		} else if row[1] == endless {
			count = endlessCount
			d.endless = true
		} else if !isCount {
			return nil, fmt.Errorf("choices gives the key %.200s the choices %.200s, which are no list, no whole number and not endless",
				e.literal(row[0]), e.literal(row[1]))
		}
		d.total += uint64(max(count, 0))
		if d.total > maxChoices {
			return nil, errors.New("the rules have more than 2^62 choices")
		}
		d.ends = append(d.ends, d.total)
	}
	return d, nil
}

// deal returns the rows of drawn/2 for a batch.
func (d *deck) deal(pool *value.Pool, b batch, seed uint64) []value.Value {
	numbers := make([]uint64, b.to-b.from)
	for i := range numbers {
		numbers[i] = b.from + uint64(i)
		if !b.isAll() {
			numbers[i] = shuffled(numbers[i], d.total, seed)
		}
	}
	slices.Sort(numbers)
	rows := make([]value.Value, 0, 2*len(numbers))
	key := 0
	start := uint64(0)
	for _, n := range numbers {
		for ; d.ends[key] <= n; key++ {
			start = d.ends[key]
		}
		if items, isList := pool.AsList(d.rows[2*key+1]); isList {
			rows = append(rows, d.rows[2*key], items[n-start])
		} else {
			rows = append(rows, d.rows[2*key], pool.Int(int64(n-start)))
		}
	}
	return rows
}

// shuffled returns the number at a position in the seed's shuffle of those below total.
// A Feistel network permutes a power of four, and is applied until the result is in range.
func shuffled(position, total, seed uint64) uint64 {
	const rounds = 6
	half := (bits.Len64(total) + 1) / 2
	mask := uint64(1)<<half - 1
	for n := position; ; {
		left, right := n>>half, n&mask
		for round := range uint64(rounds) {
			left, right = right, left^hashOf(right*rounds+round, seed)&mask
		}
		n = left<<half | right
		if n < total {
			return n
		}
	}
}

// A batch is the positions from one up to another in a shuffled deck of so many choices.
type batch struct{ from, to, total uint64 }

// Small batches waste little work past the end of a sample, and large ones little on planning. The figures are guesses.
const (
	leastBatch, greatestBatch = 1 << 12, 1 << 17
	// Between those, a batch is this part of the draws before it.
	batchDivisor = 2
)

// next returns the batch that follows b. A deck that fits in one is not divided, so its sample is exactly uniform.
func (b batch) next() batch {
	size := min(max(b.to/batchDivisor, leastBatch), greatestBatch)
	if b.total <= greatestBatch {
		size = b.total
	}
	return batch{b.to, min(b.to+size, b.total), b.total}
}

func (b batch) isAll() bool { return b.to-b.from == b.total }

// place scales a lot within b to one within the whole shuffle.
func (b batch) place(lot uint64) uint64 {
	high, low := bits.Mul64(lot, b.to-b.from)
	place, _ := bits.Div64(b.from+high, low, b.total)
	return place
}
