package induce

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/lang/tree"
)

// A unit is a part of a program that one phrase may express: a predicate, an atom, or a whole entity such as
// cityid('austin', _). A program's units form a tree, and are kept in preorder. A wordless functor is a unit only
// where it holds several together.
type unit struct {
	*symbol
	// node is the unit's number among the program's nodes.
	node int32
	// The unit is argument number slot of the unit parent, or lies under that argument.
	parent, slot int32
	// end is the first unit after its descendants.
	end int32
	// repeat is set if the unit's subtree is a copy of an earlier one. An utterance often says such a thing once.
	repeat bool
}

func (u unit) needsWords() bool { return !u.wordless && !u.repeat }

// A symbol is what all the units of a category share.
type symbol struct {
	sense    sense
	category string
	// name is the functor or atom, or an entity's name, and spellings are the ways in which an utterance may have it.
	name      string
	spellings []spelling
	// nameWords counts the words of an entity's name, and is otherwise 1.
	nameWords int
	// isName is set for entities and atoms, whose words are likely to resemble name.
	isName bool
	// qualified is set for an entity with a further name, as in cityid('austin', 'tx').
	qualified bool
	// single is set if no phrase of several words may be learned for the symbol.
	single bool
	// An optional symbol has words of its own in only some of its uses, and must not take idle words in the others.
	wordless, optional bool
}

type symbolKey struct {
	constructor, name string
	isName, qualified bool
}

func (s *signature) symbol(t *tree.Term) *symbol {
	key := symbolKey{name: t.Name, isName: t.Kind != tree.Compound}
	isEntity := t.Kind == tree.Compound && s.constructors[t.Name]
	if isEntity {
		key = symbolKey{t.Name, t.Args[0].Name, true, len(t.Args) > 1 && lettersOf(t.Args[1].Name) != ""}
	}
	known := s.symbols[key]
	if known != nil {
		return known
	}
	made := &symbol{category: key.name, name: key.name, nameWords: 1, isName: key.isName, qualified: key.qualified}
	sense := key.name
	if isEntity {
		made.category, made.nameWords, sense = t.Name+"#'"+key.name+"'", countWords(key.name), "'"+strings.ToLower(key.name)
	}
	made.sense = s.senses.number(sense)
	made.wordless = s.wordless[unquoted(made.category)] || t.Kind == tree.Name && s.placeholders[t.Name]
	made.optional = s.optional[made.sense]
	if !made.wordless {
		made.spellings = s.segments.spellings(key.name, key.isName)
	}
	s.symbols[key] = made
	return made
}

// examples cuts each source's program into units, and leaves out those that have too many.
func (s *signature) examples(sources []source) []*example {
	clear(s.symbols) // More may have become wordless.
	c := cutter{signature: s, seed: maphash.MakeSeed(), copies: map[uint64]int{}}
	examples := make([]*example, 0, len(sources))
	for _, source := range sources {
		c.units, c.node, c.maxCopies = c.units[:0], 0, max(2, mostRepeats(source.words))
		clear(c.copies)
		c.cut(source.program, none, 0)
		if len(c.units) > maxUnits {
			continue
		}
		e := &example{record: source.record, words: source.words, units: slices.Clone(c.units)}
		if source.given != nil {
			e.given = true
			e.leaves = make([]window, len(e.units))
			for u, unit := range e.units {
				leaf := source.given[unit.node]
				if leaf != corpora.Unaligned {
					e.leaves[u] = window{leaf.From, leaf.To + 1}
				}
			}
		}
		examples = append(examples, e)
	}
	return examples
}

// mostRepeats returns how often the commonest of the words occurs.
func mostRepeats(words []word) (most int) {
	counts := map[word]int{}
	for _, w := range words {
		counts[w]++
		most = max(most, counts[w])
	}
	return most
}

// A cutter divides one program at a time into units.
type cutter struct {
	*signature
	units []unit
	node  int32
	// copies counts the subtrees so far by their hash, and the atoms also by their hash with their parent.
	copies map[uint64]int
	seed   maphash.Seed
	// maxCopies bounds the equal atoms under one functor that become units. An utterance could hardly express more,
	// and a run of tokens may have very many.
	maxCopies int
}

// cut appends the units of a term, and returns a hash of it.
func (c *cutter) cut(t *tree.Term, parent, slot int32) uint64 {
	symbol, self := c.symbol(t), int32(len(c.units))
	c.units = append(c.units, unit{symbol: symbol, node: c.node, parent: parent, slot: slot})
	c.node++
	hash, branches := maphash.String(c.seed, t.Name), 0
	for i, arg := range t.Args {
		first := len(c.units)
		hash = maphash.Comparable(c.seed, [2]uint64{hash, c.cut(arg, self, int32(i))})
		if symbol.isName { // An entity's names are part of it.
			c.units = c.units[:first]
		}
		if len(c.units) > first {
			branches++
		}
	}
	c.copies[hash]++
	c.units[self].repeat, c.units[self].end = c.copies[hash] > 1, int32(len(c.units))
	surplus := false
	if t.Kind != tree.Compound && parent != none {
		amongSiblings := maphash.Comparable(c.seed, [2]uint64{uint64(c.units[parent].node), hash})
		c.copies[amongSiblings]++
		surplus = c.copies[amongSiblings] > c.maxCopies
	}
	if surplus || symbol.wordless && branches < 2 {
		c.dissolve(self)
	}
	return hash
}

// dissolve removes the unit that was completed last, and gives its place to its only child, if any.
func (c *cutter) dissolve(self int32) {
	removed := c.units[self]
	c.units = slices.Delete(c.units, int(self), int(self)+1)
	for i := range c.units[self:] {
		u := &c.units[int(self)+i]
		u.parent, u.end = u.parent-1, u.end-1
		if i == 0 {
			u.parent, u.slot = removed.parent, removed.slot
		}
	}
}
