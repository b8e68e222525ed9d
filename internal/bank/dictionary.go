package bank

import (
	"cmp"
	"slices"

	"github.com/graft/graft/corpora/facts"
	"github.com/graft/graft/engine/value"
)

// A dictionary is a [value.Dictionary] over several symbol tables. It lays
// them end to end, the largest first, and a name's first number is the one in use.
//
// Finding a name takes a search of each table, so only the largest few tables are included. The symbols
// of the other corpora are interned in the pool when they are first read.
type dictionary struct {
	parts []*part
	size  int
}

// maxTables is a guess at the number of searches that cost as much as interning a name.
const maxTables = 4

func newDictionary(parts []*part) dictionary {
	d := dictionary{parts: slices.Clone(parts)}
	slices.SortStableFunc(d.parts, func(a, b *part) int { return cmp.Compare(b.Bytes, a.Bytes) })
	d.parts = d.parts[:min(len(d.parts), maxTables)]
	for i, p := range d.parts {
		if i == 0 {
			p.setShift(facts.SymbolTag, value.StoredSymbol(0))
		}
		p.firstSymbol = d.size
		d.size += p.Symbols
	}
	return d
}

func (d *dictionary) Len() int { return d.size }

func (d *dictionary) Find(name string) (int, bool) {
	for _, p := range d.parts {
		if id := must(p.Find(name)); id >= 0 {
			return p.firstSymbol + id, true
		}
	}
	return 0, false
}

func (d *dictionary) Name(id int) string {
	i := len(d.parts) - 1
	for id < d.parts[i].firstSymbol {
		i--
	}
	return must(d.parts[i].Symbol(id - d.parts[i].firstSymbol))
}

// translationBatch is the most symbols that are translated together.
const translationBatch = 64

// translate finds and remembers the values of some of p's symbols. It overwrites ids.
func (d *dictionary) translate(pool *value.Pool, p *part, ids []int) (err error) {
	var names [translationBatch]string
	var found [translationBatch]int
	known := p.symbols()
	for i, id := range ids {
		names[i], err = p.Symbol(id)
		if err != nil {
			return err
		}
	}
	for _, earlier := range d.parts {
		if earlier == p {
			for _, id := range ids {
				known[id].Store(uint32(value.StoredSymbol(p.firstSymbol + id)))
			}
			return nil
		}
		if err := earlier.FindAll(names[:len(ids)], found[:]); err != nil {
			return err
		}
		left := 0
		for i, id := range ids {
			if found[i] >= 0 {
				known[id].Store(uint32(value.StoredSymbol(earlier.firstSymbol + found[i])))
			} else {
				ids[left], names[left] = id, names[i]
				left++
			}
		}
		ids = ids[:left]
	}
	for i, id := range ids {
		known[id].Store(uint32(pool.UnstoredSymbol(names[i])))
	}
	return nil
}

// numberIn is the inverse of translate. It returns -1 if p lacks the symbol.
func (d *dictionary) numberIn(pool *value.Pool, p *part, symbol value.Value) (int, error) {
	id := symbol.Ordinal()
	if slices.Contains(d.parts, p) && id >= p.firstSymbol {
		if id >= p.firstSymbol+p.Symbols {
			return -1, nil
		}
		return id - p.firstSymbol, nil
	}
	name, _ := pool.AsSymbol(symbol)
	return p.Find(name)
}
