// Package bank presents stored corpora to the engine as one database.
//
// The segments of all the corpora are numbered in one sequence. A stored document,
// node, box or integer therefore becomes an engine value by adding a constant,
// which the column decoder does at no extra cost. The same holds for the symbols
// of the largest corpus. Other symbols are looked up when they are first read.
package bank

import (
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/facts"
	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/base/recent"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/storage"
)

// A Bank is an [engine.Database]. It is safe for concurrent use, for as long as its corpora are.
type Bank struct {
	// Suspended has sessions on the bank that have ended, for their plans. Each weighs about its bytes.
	Suspended recent.List[*engine.Session]

	pool       *value.Pool
	dictionary dictionary
	parts      []*part
	segments   []segment
	bounds     [3][]int                  // for Doc, Node and Box
	statistics []lazy[engine.Statistics] // by relation
	// functorParts remembers the result of partsWith for each functor.
	functorParts sync.Map
	// derivedBytes is about the size of what its segments have worked out, apart from the values in the pool.
	derivedBytes atomic.Int64
}

var _ engine.Database = (*Bank)(nil)

// A part is one corpus of a bank.
type part struct {
	*storage.Corpus
	notation *lang.Notation
	// spelling is how results spell the corpus's trees.
	spelling corpora.Spelling
	// derivedBytes is that of its bank.
	derivedBytes *atomic.Int64
	tables       []*storage.Table // by relation
	segments     []segment
	// shifts has what to add to a word of each tag to get its value. It is None
	// where words must be translated.
	shifts [8]value.Value
	// firstSymbol is where the dictionary's numbers for this corpus start.
	firstSymbol int
	// symbols and numerals remember the value of each translated word, by its number. A slot holds 0 until then.
	symbols, numerals func() []atomic.Uint32
	functors, terms   valueSet
	relations         lazy[[][]derivedRow] // of UMR, by segment
}

// New returns the bank of the given corpora, whose documents come in that order.
func New(stored ...*storage.Corpus) (*Bank, error) {
	b := &Bank{statistics: make([]lazy[engine.Statistics], len(facts.Relations))}
	segments := 0
	for _, c := range stored {
		segments += c.Segments
	}
	b.segments = make([]segment, 0, segments)
	for i := range b.bounds {
		b.bounds[i] = make([]int, 1, segments+1)
	}
	for _, c := range stored {
		if err := c.Guard(func() error { return b.add(c) }); err != nil {
			return nil, err
		}
	}
	b.dictionary = newDictionary(b.parts)
	if max(b.bounds[0][segments], b.bounds[1][segments], b.bounds[2][segments], 2*b.dictionary.Len()) > value.MaxOrdinal {
		return nil, field.Errorf("one query cannot see over %d nodes, or half as many symbols; choose fewer corpora with %s", value.MaxOrdinal, field.Name("in"))
	}
	b.pool = value.NewPool(&b.dictionary)
	return b, nil
}

// Renewed returns a bank of the same corpora with a new pool. A pool never frees a value, so this is how to free them.
func (b *Bank) Renewed() (*Bank, error) {
	renewed, err := New(b.Corpora()...)
	if err != nil {
		return nil, err
	}
	for i, p := range renewed.dictionary.parts { // Their symbols have the same values in any pool.
		p.symbols = b.dictionary.parts[i].symbols
	}
	return renewed, nil
}

// Corpora returns those that the bank was made of.
func (b *Bank) Corpora() (stored []*storage.Corpus) {
	for _, p := range b.parts {
		stored = append(stored, p.Corpus)
	}
	return stored
}

func (b *Bank) add(c *storage.Corpus) error {
	notes, err := facts.NotesOf(c)
	if err != nil {
		return err
	}
	p := &part{Corpus: c, notation: notes.Spelling.Notation, spelling: notes.Spelling, derivedBytes: &b.derivedBytes}
	p.spelling.Style = p.spelling.Style.ForDisplay()
	newSlots := func() []atomic.Uint32 { return make([]atomic.Uint32, c.Symbols) }
	p.symbols = sync.OnceValue(newSlots)
	p.numerals = sync.OnceValue(newSlots)
	for _, r := range facts.Relations {
		p.tables = append(p.tables, c.Table(r.Name))
	}
	nodes := facts.NodeRelation
	if p.notation.Shape == lang.Graph {
		nodes = facts.ConceptRelation
	}
	p.setShift(facts.IntegerTag, value.SmallInt(0))
	first := len(b.segments)
	for i, r := range [...]facts.Relation{facts.DocRelation, nodes, facts.BoxRelation} {
		total := b.bounds[i][first]
		p.setShift(facts.DocTag+facts.Tag(i), value.Anchor(value.Doc+value.Kind(i), total))
		for number := range c.Segments {
			rows, err := p.tables[r].Rows(number)
			if err != nil {
				return err
			}
			total += rows
			b.bounds[i] = append(b.bounds[i], total)
		}
	}
	b.segments = b.segments[:first+c.Segments]
	p.segments = b.segments[first:]
	for number := range c.Segments {
		b.segments[first+number].part, b.segments[first+number].number = p, number
	}
	b.parts = append(b.parts, p)
	return nil
}

func (p *part) setShift(tag facts.Tag, first value.Value) {
	p.shifts[tag] = first - value.Value(tag.Word(0))
}

// Pool returns the pool of the bank's values.
func (b *Bank) Pool() *value.Pool { return b.pool }

// Segments implements [engine.Database].
func (b *Bank) Segments() int { return len(b.segments) }

// Bounds implements [engine.Database].
func (b *Bank) Bounds(kind value.Kind) []int { return b.bounds[kind-value.Doc] }

// Rows implements [engine.Database].
func (b *Bank) Rows(relation, segment int) (int, error) {
	s := &b.segments[segment]
	if s.lacksNames(relation) {
		relation = int(facts.ConceptRelation)
	}
	if isDerived(relation) {
		rows, err := b.derived(relation, segment)
		return len(rows), err
	}
	return s.tables[relation].Rows(s.number)
}

// isMeaning reports whether a column holds terms or graphs. They are built on demand.
func isMeaning(relation, column int) bool {
	r := facts.Relation(relation)
	return column == 1 && (r == facts.MeaningRelation || r == facts.SubtermRelation)
}

// Read implements [engine.Database].
func (b *Bank) Read(relation, segment, column int, dst []value.Value, stride int) error {
	s := &b.segments[segment]
	if isDerived(relation) {
		rows, err := b.derived(relation, segment)
		for i, row := range rows {
			dst[i*stride] = row[column]
		}
		return err
	}
	read := b.meanings
	switch {
	case s.lacksNames(relation) && column == 0:
		return b.read(s, facts.ConceptRelation, column, dst, stride)
	case s.lacksNames(relation):
		read = b.conceptNames
	case !isMeaning(relation, column):
		return b.read(s, facts.Relation(relation), column, dst, stride)
	case facts.Relation(relation) == facts.SubtermRelation:
		read = b.subterms
	}
	values, err := read(s)
	for i, v := range values {
		dst[i*stride] = v
	}
	return err
}

func (b *Bank) read(s *segment, r facts.Relation, column int, dst []value.Value, stride int) error {
	table := s.tables[r]
	rows, err := table.Rows(s.number)
	if rows == 0 {
		return err
	}
	shift, err := s.shiftOf(table, column)
	if err == nil {
		err = storage.Read(table, s.number, column, dst, stride, shift)
	}
	if err != nil || shift != value.None {
		return err
	}
	return b.translateAll(s.part, dst[:(rows-1)*stride+1], stride)
}

// Gather implements [engine.Database].
func (b *Bank) Gather(relation, segment, column int, rows engine.Picks, dst []value.Value) (bool, error) {
	s := &b.segments[segment]
	if isDerived(relation) || s.lacksNames(relation) || isMeaning(relation, column) {
		return false, nil
	}
	table := s.tables[relation]
	shift, err := s.shiftOf(table, column)
	if err != nil {
		return false, err
	}
	ok, err := storage.Gather(table, s.number, column, storage.Picks(rows), dst, shift)
	if !ok || shift != value.None {
		return ok, err
	}
	return true, b.translateAll(s.part, dst[:len(rows.Offsets)], 1)
}

// shiftOf returns what to add to each word of a column to get its value, or None if the words must be translated.
func (s *segment) shiftOf(table *storage.Table, column int) (value.Value, error) {
	low, high, err := table.Range(s.number, column)
	tag := facts.Word(low).Tag()
	if err != nil || tag != facts.Word(high).Tag() {
		return value.None, err
	}
	return s.shifts[tag], nil
}

// translateAll replaces each of a corpus's words in a column by its value.
func (b *Bank) translateAll(p *part, column []value.Value, stride int) (err error) {
	var known []atomic.Uint32
	if p.shifts[facts.SymbolTag] == value.None {
		known = p.symbols()
	}
	var places, ids [translationBatch]int // of the symbols that are read for the first time
	for i := 0; i < len(column); {
		n := 0
		for ; n < translationBatch; i += stride {
			i = translateKnown(column, i, stride, known)
			if i >= len(column) {
				break
			}
			if w := facts.Word(column[i]); uint(w) < uint(len(known)) {
				places[n] = i
				ids[n] = int(w)
				n++
			} else if shift := p.shifts[w.Tag()]; shift != value.None {
				column[i] += shift
			} else {
				column[i], err = b.translate(p, w)
			}
			if err != nil {
				return err
			}
		}
		if n == 0 {
			break
		}
		if err := b.dictionary.translate(b.pool, p, ids[:n]); err != nil {
			return err
		}
		for _, at := range places[:n] {
			column[at] = value.Value(known[column[at]].Load())
		}
	}
	return nil
}

// translateKnown translates from place i for as long as the words are known symbols, and returns where it stopped.
func translateKnown(column []value.Value, i, stride int, known []atomic.Uint32) int {
	for ; uint(i) < uint(len(column)) && uint(column[i]) < uint(len(known)); i += stride {
		v := known[column[i]].Load()
		if v == 0 {
			break
		}
		column[i] = value.Value(v)
	}
	return i
}

// value returns the value of a word.
func (b *Bank) value(p *part, w facts.Word) (value.Value, error) {
	if shift := p.shifts[w.Tag()]; shift != value.None {
		return value.Value(w) + shift, nil
	}
	return b.translate(p, w)
}

// translate returns the value of a symbol or numeral.
func (b *Bank) translate(p *part, w facts.Word) (value.Value, error) {
	known := p.symbols
	if w.Tag() == facts.NumeralTag {
		known = p.numerals
	}
	slot := &known()[w.Number()]
	if v := slot.Load(); v != 0 {
		return value.Value(v), nil
	}
	if w.Tag() == facts.SymbolTag {
		err := b.dictionary.translate(b.pool, p, []int{w.Number()})
		return value.Value(slot.Load()), err
	}
	numeral, err := p.Symbol(w.Number())
	if err != nil {
		return value.None, err
	}
	v, err := b.number(numeral)
	if err == nil {
		slot.Store(uint32(v))
	}
	return v, err
}

func (b *Bank) number(numeral string) (value.Value, error) {
	if n, err := strconv.ParseInt(numeral, 10, 64); err == nil {
		return b.pool.Int(n), nil
	}
	f, err := strconv.ParseFloat(numeral, 64)
	return b.pool.Float(f), err
}

// MayHold implements [engine.Database].
func (b *Bank) MayHold(relation, segment, column int, v value.Value) (bool, error) {
	s := &b.segments[segment]
	if isDerived(relation) {
		return s.mayDerive(relation), nil
	}
	if s.lacksNames(relation) {
		return true, nil
	}
	table := s.tables[relation]
	if rows, err := table.Rows(s.number); rows == 0 {
		return false, err
	}
	if isMeaning(relation, column) {
		return (b.pool.Kind(v) == value.Graph) == (s.notation.Shape == lang.Graph), nil
	}
	least, greatest, err := table.Range(s.number, column)
	if err != nil {
		return false, err
	}
	low, high := facts.Word(least), facts.Word(greatest)
	within := func(tag facts.Tag) bool {
		w := facts.Word(v - s.shifts[tag])
		return w.Tag() == tag && low <= w && w <= high
	}
	switch kind := b.pool.Kind(v); kind {
	case value.Symbol:
		id, err := b.dictionary.numberIn(b.pool, s.part, v)
		w := facts.SymbolTag.Word(id)
		return id >= 0 && low <= w && w <= high, err
	case value.Int, value.Float:
		return within(facts.IntegerTag) || low.Tag() <= facts.NumeralTag && facts.NumeralTag <= high.Tag(), nil
	case value.Doc, value.Node, value.Box:
		return within(facts.DocTag + facts.Tag(kind-value.Doc)), nil
	}
	return false, nil
}
