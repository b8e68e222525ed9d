// Package facts turns a corpus into the stored relations that queries read, and back.
package facts

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/lang/graph"
	"github.com/graft/graft/lang/tree"
	"github.com/graft/graft/storage"
)

// A Word is a stored value: a [Tag] and a number. Documents, nodes and boxes
// are numbered from 0 within their corpus.
type Word uint32

// A Tag says what a word's number stands for.
type Tag uint8

// The tags.
const (
	SymbolTag  Tag = iota // one of the corpus's symbols
	NumeralTag            // a number, spelled by that symbol as strconv reads it
	IntegerTag            // itself, below MaxInteger
	DocTag
	NodeTag
	BoxTag
)

const (
	numberBits = 29

	// MaxInteger bounds the integers that a word holds in itself, and the
	// symbols, documents, nodes and boxes of a corpus.
	MaxInteger = 1 << (numberBits - 1)
)

// Word returns the word with this tag and number n.
func (t Tag) Word(n int) Word { return Word(t)<<numberBits + Word(n) }

// Tag returns the word's tag.
func (w Word) Tag() Tag { return Tag(w >> numberBits) }

// Number returns the word without its tag.
func (w Word) Number() int { return int(w % (1 << numberBits)) }

// A collector gathers the facts of one segment. Its symbols, nodes and boxes are numbered
// from 0 until the segments before it are known.
type collector struct {
	symbols     storage.Symbols
	rows        [][]Word // by relation
	nodes       int
	boxes       int
	concepts    map[string]conceptWords // by name
	conceptName []byte                  // a buffer
	pending     [][][3]Word             // the rows of one document that may be out of order, or repeated
}

type conceptWords struct{ lemma, pos, sense, name Word }

func (f *collector) reset() {
	if f.rows == nil {
		f.concepts = map[string]conceptWords{}
		f.rows = make([][]Word, len(Relations))
		f.pending = make([][][3]Word, len(Relations))
	}
	f.symbols.Reset()
	clear(f.concepts)
	for r := range f.rows {
		f.rows[r] = f.rows[r][:0]
	}
	f.nodes, f.boxes = 0, 0
}

func (f *collector) add(r Relation, row ...Word) {
	rows := f.rows[r]
	if len(rows)+len(row) > cap(rows) {
		f.rows[r] = slices.Grow(rows, len(rows)+len(row)) // append alone would copy a long table many times
	}
	f.rows[r] = append(f.rows[r], row...)
}

// addLater holds a row back until its document is done, when addPending sorts the rows and removes duplicates.
func (f *collector) addLater(r Relation, a, b, c Word) {
	f.pending[r] = append(f.pending[r], [3]Word{a, b, c})
}

func (f *collector) addPending() {
	for r, rows := range f.pending {
		if len(rows) == 0 {
			continue
		}
		slices.SortFunc(rows, func(a, b [3]Word) int {
			if a[0] != b[0] {
				return cmp.Compare(a[0], b[0])
			}
			return cmp.Compare(uint64(a[1])<<32|uint64(a[2]), uint64(b[1])<<32|uint64(b[2]))
		})
		for _, row := range slices.Compact(rows) {
			f.add(Relation(r), row[0], row[1], row[2])
		}
		f.pending[r] = rows[:0]
	}
}

func integer(n int) Word { return IntegerTag.Word(n) }

func (f *collector) symbol(name string) Word { return SymbolTag.Word(int(f.symbols.Intern(name))) }

func (f *collector) numeral(text string) Word { return NumeralTag.Word(int(f.symbols.Intern(text))) }

func (f *collector) float(x float64) Word {
	if x == 0 {
		x = 0 // -0 must be the same word as 0
	}
	return f.numeral(strconv.FormatFloat(x, 'e', -1, 64))
}

// number returns the number that text spells. One too large to hold stays a symbol.
func (f *collector) number(text string) Word {
	if strings.ContainsAny(text, ".eE") {
		if x, err := strconv.ParseFloat(text, 64); err == nil {
			return f.float(x)
		}
	} else if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		if 0 <= n && n < MaxInteger {
			return integer(int(n))
		}
		return f.numeral(strconv.FormatInt(n, 10))
	}
	return f.symbol(text)
}

// addDocument adds all the facts of a document but its id and its text.
func (f *collector) addDocument(doc Word, d *corpora.Document) {
	for i, token := range d.Tokens {
		f.add(TokenRelation, doc, integer(i), f.symbol(token.Word))
		f.add(TokenAtRelation, doc, integer(i), integer(token.Start), integer(token.End))
	}
	if d.IllFormed != "" {
		f.add(IllFormedRelation, doc, f.symbol(d.IllFormed))
	}
	for _, field := range d.Fields {
		if field.JSON != "null" {
			f.addLater(FieldRelation, doc, f.symbol(field.Key), f.fieldValue(field.JSON))
		}
	}
	if d.Induced && d.Confidence > 0 {
		f.add(ConfidenceRelation, doc, f.float(d.Confidence))
	}
	f.addExtents(SpanRelation, d.Extents)
	if d.AllLeaves == nil {
		f.addExtents(LeafRelation, d.Leaves)
	}
	for _, leaf := range d.AllLeaves {
		f.add(LeafRelation, NodeTag.Word(f.nodes+leaf.Concept), integer(leaf.From), integer(leaf.To))
	}
	switch {
	case d.Term != nil:
		f.add(MeaningRelation, doc, integer(f.nodes))
		f.addTerm(doc, d.Term)
	case hasGraph(d):
		f.add(MeaningRelation, doc, integer(0))
		f.addGraph(doc, d.Graph)
	}
	f.addPending()
}

func hasGraph(d *corpora.Document) bool {
	return d.Graph != nil && !d.Graph.IsEmpty()
}

// fieldValue returns a string's text, a number, or else the JSON itself.
func (f *collector) fieldValue(value string) Word {
	if strings.HasPrefix(value, `"`) {
		return f.symbol(gjson.Parse(value).Str)
	}
	return f.number(value)
}

// addExtents adds the extents of the nodes that are about to be numbered.
func (f *collector) addExtents(r Relation, extents []corpora.Extent) {
	for i, e := range extents {
		if e != corpora.Unaligned {
			f.add(r, NodeTag.Word(f.nodes+i), integer(e.From), integer(e.To))
		}
	}
}

func (f *collector) addTerm(doc Word, t *tree.Term) Word {
	node := NodeTag.Word(f.nodes)
	f.nodes++
	name, shape := f.symbol, 0
	switch t.Kind {
	case tree.Number:
		name = f.number
	case tree.Compound:
		shape = 1 + len(t.Args)
	}
	f.add(NodeRelation, node, doc, name(t.Name))
	f.add(SubtermRelation, node, integer(shape))
	// A node's rows come before those of its arguments, whose numbers are filled in as they become known.
	first := len(f.rows[ChildRelation])
	for i := range t.Args {
		f.add(ChildRelation, node, integer(i), 0)
	}
	for i, arg := range t.Args {
		child := f.addTerm(doc, arg)
		f.rows[ChildRelation][first+3*i+2] = child
	}
	return node
}

func (f *collector) addGraph(doc Word, g *graph.Graph) {
	firstNode, firstBox := NodeTag.Word(f.nodes), BoxTag.Word(f.boxes)
	f.nodes += len(g.Concepts)
	f.boxes += len(g.Boxes)
	for _, top := range g.Tops() {
		f.add(RootRelation, firstNode+Word(top))
	}
	if g.Source != nil {
		f.addAttributes(firstNode, g)
	}
	f.addRows(doc, firstNode, g)
	for b, box := range g.Boxes {
		f.add(BoxRelation, firstBox+Word(b), doc)
		if parent, ok := g.Parent(b); ok {
			f.addLater(LinkRelation, firstBox+Word(parent), f.symbol(box.Separator), firstBox+Word(b))
		}
	}
	for i := range g.Concepts {
		c, node := &g.Concepts[i], firstNode+Word(i)
		f.addConcept(node, doc, c)
		f.add(PositionRelation, node, integer(i))
		if g.HasBoxes() {
			f.add(InBoxRelation, node, firstBox+Word(c.Box))
		}
		for _, e := range c.Edges {
			switch label := f.symbol(e.Label); {
			case e.Kind == graph.ToName:
				f.addLater(ConstantRelation, node, label, f.symbol(e.Text))
			case e.Kind == graph.ToConstant, g.Dangles(e):
				f.addLater(ConstantRelation, node, label, f.bareConstant(c, &e))
			case e.Kind == graph.ToBox:
				f.addLater(EmbedsRelation, node, label, firstBox+Word(e.Target))
			default:
				f.addRole(node, e.Inverse, label, firstNode+Word(e.Target))
			}
		}
	}
}

func (f *collector) addAttributes(firstNode Word, g *graph.Graph) {
	var rows [][]Word
	for i := range g.Concepts {
		c := &g.Concepts[i]
		for _, e := range c.Edges {
			for _, a := range g.Source.Attributes[e.Number] {
				rows = append(rows, []Word{firstNode + Word(i), f.symbol(e.Label), firstNode + Word(e.Target), f.symbol(a.Label), f.bareConstant(c, &a)})
			}
		}
	}
	slices.SortFunc(rows, slices.Compare)
	for _, row := range slices.CompactFunc(rows, slices.Equal) {
		f.add(EdgeAttributeRelation, row...)
	}
}

// addConcept looks a name's parts up only the first time that the segment has it.
func (f *collector) addConcept(node, doc Word, c *graph.Concept) {
	f.conceptName = c.AppendName(f.conceptName[:0])
	words, seen := f.concepts[string(f.conceptName)]
	if !seen {
		name := string(f.conceptName)
		words = conceptWords{f.symbol(c.Lemma), f.symbol(cmp.Or(c.Pos, graph.NoPos)), f.number(cmp.Or(c.Sense, "0")), f.symbol(name)}
		f.concepts[name] = words
	}
	f.add(ConceptRelation, node, doc, words.lemma, words.pos, words.sense)
	f.add(ConceptNameRelation, node, words.name)
}

func (f *collector) addRole(from Word, inverse string, label, to Word) {
	f.addLater(RoleRelation, from, label, to)
	if inverse != "" {
		from, label, to = to, f.symbol(inverse), from
	}
	f.addLater(ArcRelation, from, label, to)
}

// bareConstant returns the word for an unquoted constant.
func (f *collector) bareConstant(c *graph.Concept, e *graph.Edge) Word {
	if c.HasNumber(e) {
		return f.number(e.Text)
	}
	return f.symbol(e.Text)
}

func (f *collector) addLexicon(corpus Word, lexicon []corpora.LexiconEntry) {
	seen := make(map[[2]Word]bool, len(lexicon))
	for _, entry := range lexicon {
		if key := [2]Word{f.symbol(entry.Phrase), f.symbol(entry.Category)}; !seen[key] {
			seen[key] = true
			f.add(LexiconRelation, corpus, key[0], key[1], f.float(entry.Probability))
		}
	}
}
