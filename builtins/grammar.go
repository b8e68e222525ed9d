package builtins

import (
	"errors"
	"fmt"

	"golang.org/x/text/unicode/norm"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
)

const exampleGrammar = `grammar([production(np, 2, [ohio], ohio), production(np, 1, ["what borders ", hole(0, np)], next_to([0]))], np, _G)`

func grammarBuiltins() []engine.Builtin {
	return []engine.Builtin{
		define("cut_holes(Text, Term, Gaps, Words, Pattern)", "Words and Pattern are Text and Term with holes, as grammar takes them. Gaps lists gap(Start, End, Category, Places) in the order of the text. Start and End count characters. A place is K for subterm number K, from 0 and in written order, or functor(K) for its functor alone. Gaps with the same Places are one hole.",
			`cut_holes("rivers in ohio", river(loc(ohio)), [gap(0, 6, noun, [functor(0)]), gap(10, 14, name, [2])], Words, Pattern)`,
			costing(2000, function("s+l--", cutHoles))),
		define("term_place(Term, Wrappers, Above, Place, Symbol)", "A part of Term with this Symbol, or functor, is at Place, in a term that is at the step Above. A step is value(Functor, Key) after a symbol, argument(Functor, I) elsewhere, and top at the root. Place is the part's step, or path(Above, Step) if the list Wrappers has that.",
			`term_place(shop(keyval(sells, bread)), [], Above, Place, Symbol)`,
			costing(400, generator("+l---", 12, eachPlace))),
		define("term_symbols(Term, Symbols)", "Symbols lists the functors, names and numbers of Term as they are written.",
			`term_symbols(largest(state(all)), Symbols)`,
			costing(200, function("+-", termSymbols))),
		define("grammar(Productions, Start, Grammar)", "Grammar is for random_derivation. Productions is a list of production(Category, Weight, Words, Term). Words lists pieces of text and holes, hole(I, Category), which are numbered from 0. In Term, [I] is what fills that hole, and [I | Arguments] makes it their functor. Productions that can never end are left out, and there is no row if Start has none.",
			exampleGrammar,
			costing(1e6, function("l+-", compileGrammar))),
		define("random_derivation(Key, Grammar, Text, Term)", "Text and Term are derived together from the start of a grammar, by productions that are chosen in proportion to their weights. They depend only on Key and Grammar. There is no row if that takes more than 2,000 steps.",
			exampleGrammar+`, between(1, 5, K), random_derivation(K, _G, Text, Term)`,
			costing(5000, function("++--", randomDerivation))),
	}
}

// A compiled grammar is an ordinary value, so that the engine can keep it in a table. It is a list with a weight
// table for each category, the start's first. An item of a table is [Words, Term, Categories], in which Words has
// a number for each hole, and Categories the place in the grammar of each hole's category.

// maxSteps ends the derivations of a grammar that grows faster than it ends.
const maxSteps = 2000

type production struct {
	category    int
	weight      float64
	words, term value.Value
	holes       []value.Value // the number of each one's category
}

// A numbering gives the categories consecutive numbers.
type numbering map[value.Value]int

func (n numbering) of(category value.Value) int {
	if _, ok := n[category]; !ok {
		n[category] = len(n)
	}
	return n[category]
}

func compileGrammar(c *engine.Call) error {
	categories := numbering{c.Args[1]: 0}
	var productions []production
	for _, item := range listArg(c, 0) {
		p, err := readProduction(c, item, categories)
		if err != nil {
			return fmt.Errorf("in %s, %w", c.AppendLiteral(nil, item, nil), err)
		}
		if p.weight > 0 {
			productions = append(productions, p)
		}
	}
	builders := make([]tableBuilder, len(categories))
	ends := ending(productions)
	for i, p := range productions {
		if !ends[i] {
			continue
		}
		if err := builders[p.category].add(c, p.weight, c.List(p.words, p.term, c.List(p.holes...))); err != nil {
			return err
		}
	}
	if builders[0].items == nil {
		return nil
	}
	tables := make([]value.Value, len(builders))
	for i := range builders {
		tables[i] = builders[i].table(c)
	}
	return yield(c, c.List(tables...))
}

func readProduction(c *engine.Call, item value.Value, categories numbering) (production, error) {
	functor, args, _ := c.AsTerm(item)
	if len(args) != 4 || functor != c.Symbol("production") || c.Kind(args[2]) != value.List {
		return production{}, errors.New("the form is not production(Category, Weight, Words, Term) with a list of Words")
	}
	weight, ok := c.AsFloat(args[1])
	if !ok || weight < 0 {
		return production{}, errors.New("the weight is not a number from 0 up")
	}
	p := production{category: categories.of(args[0]), weight: weight, term: args[3]}
	var words []value.Value
	for _, piece := range items(c, args[2]) {
		if text, ok := textOf(c, piece); ok {
			words = append(words, c.Symbol(text))
			continue
		}
		functor, hole, _ := c.AsTerm(piece)
		if len(hole) != 2 || functor != c.Symbol("hole") {
			return p, errors.New("a piece of the words is neither text nor hole(I, Category)")
		}
		category := value.SmallInt(categories.of(hole[1]))
		i, ok := indexOf(c, hole[0])
		switch {
		case ok && i == len(p.holes):
			p.holes = append(p.holes, category)
		case !ok || i < 0 || i > len(p.holes) || p.holes[i] != category:
			return p, errors.New("the holes are not numbered from 0 as they first occur, each with one category")
		}
		words = append(words, hole[0])
	}
	p.words = c.List(words...)
	return p, nil
}

// ending reports which productions have a finite derivation: those whose holes all have one.
func ending(productions []production) []bool {
	open := make([]int, len(productions)) // the holes of each that are not yet known to end
	users := map[value.Value][]int{}      // the productions that have a hole of each category
	var ready []int
	for i, p := range productions {
		for _, category := range p.holes {
			users[category] = append(users[category], i)
		}
		open[i] = len(p.holes)
		if open[i] == 0 {
			ready = append(ready, i)
		}
	}
	ends := make([]bool, len(productions))
	for next := 0; next < len(ready); next++ {
		ends[ready[next]] = true
		category := value.SmallInt(productions[ready[next]].category)
		for _, user := range users[category] {
			open[user]--
			if open[user] == 0 {
				ready = append(ready, user)
			}
		}
		users[category] = nil
	}
	return ends
}

// A derivation is a random walk down a grammar. It writes its text to Bytes, and uses Values as a stack.
type derivation struct {
	walk
	tables []value.Value
	state  uint64
	taken  int
}

// A filling is what was derived for a hole: a term, and a range of the derivation's text.
type filling struct {
	term       value.Value
	start, end int
}

func randomDerivation(c *engine.Call) error {
	d := derivation{walk: walk{Call: c}, tables: items(c, c.Args[1])}
	d.state = d.hash(0, c.Args[0])
	c.Bytes, c.Values = c.Bytes[:0], c.Values[:0]
	term, ok := d.derive(value.SmallInt(0))
	if ok && d.err == nil {
		c.Yield(c.SymbolBytes(norm.NFC.Bytes(c.Bytes)), term)
	}
	return d.err
}

func (d *derivation) derive(category value.Value) (value.Value, bool) {
	table, _ := itemAt(d.Call, d.tables, category)
	d.taken++
	chosen, ok := pickWeighted(d.Call, table, mix(d.state, uint64(d.taken)))
	if !ok || d.taken > maxSteps {
		return value.None, false
	}
	parts := items(d.Call, chosen)
	if len(parts) != 3 {
		return value.None, false
	}
	filled := make([]filling, 0, 4)
	for _, piece := range items(d.Call, parts[0]) {
		i, isHole := indexOf(d.Call, piece)
		switch {
		case !isHole:
			text, _ := d.AsSymbol(piece)
			d.Bytes = append(d.Bytes, text...)
		case 0 <= i && i < len(filled):
			d.Bytes = append(d.Bytes, d.Bytes[filled[i].start:filled[i].end]...)
		default:
			start := len(d.Bytes)
			below, _ := itemAt(d.Call, items(d.Call, parts[2]), piece)
			term, ok := d.derive(below)
			if !ok {
				return value.None, false
			}
			filled = append(filled, filling{term, start, len(d.Bytes)})
		}
		if len(d.Bytes) > maxTextBytes {
			d.err = errLongText
			return value.None, false
		}
	}
	return d.fill(parts[1], filled)
}

// fill returns a production's term with its holes filled. It fails on a hole that the words lack, and on a
// functor that is no symbol.
func (d *derivation) fill(pattern value.Value, filled []filling) (value.Value, bool) {
	functor, args, _ := d.AsTerm(pattern)
	hole := items(d.Call, pattern)
	if len(hole) > 0 {
		i, ok := indexOf(d.Call, hole[0])
		if !ok || i < 0 || i >= len(filled) {
			return value.None, false
		}
		functor, args, pattern = filled[i].term, hole[1:], filled[i].term
	}
	if len(args) == 0 {
		return pattern, true
	}
	if d.Kind(functor) != value.Symbol || !d.step() {
		return value.None, false
	}
	base := len(d.Values)
	for _, arg := range args {
		arg, ok := d.fill(arg, filled)
		if !ok {
			return value.None, false
		}
		d.Values = append(d.Values, arg)
	}
	term := d.Term(functor, d.Values[base:]...)
	d.Values = d.Values[:base]
	return term, true
}
