package builtins

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/graph"
)

// A graph's indices change whenever a concept moves, so graphs are edited
// as lists of items that name concepts and boxes by ids of the rule's choosing.
// Only graph_build turns ids back into indices.

// A graphItem is a concept, an edge, or the separator that opens a box.
type graphItem struct {
	kind itemKind
	// id names the concept or box, or the concept that the edge leaves.
	id value.Value
	// label is the lemma, the edge's label or the separator.
	label value.Value
	// target is the part of speech, the edge's argument, or the box that the separator leaves.
	target value.Value
	sense  value.Value
}

type itemKind int

const (
	conceptItem itemKind = iota
	boxItem
	roleItem
	embedsItem
	constantItem
	nameItem
)

var (
	itemFunctors = [...]string{conceptItem: "concept", boxItem: "box", roleItem: "role", embedsItem: "embeds", constantItem: "constant", nameItem: "name"}
	edgeKinds    = [...]itemKind{graph.ToConcept: roleItem, graph.ToBox: embedsItem, graph.ToConstant: constantItem, graph.ToName: nameItem}
)

func (k itemKind) arity() int {
	if k == conceptItem {
		return 4
	}
	return 3
}

// errNoPieces marks an argument of the wrong kind, which gives no rows.
var errNoPieces = errors.New("not pieces of a graph")

// A graphSpace is the memory that the calls from one goal use in turn.
type graphSpace struct {
	// functors has the symbols of itemFunctors.
	functors [len(itemFunctors)]value.Value
	items    []graphItem
	numbers  map[graphNode]int
	graph    graph.Graph
}

func graphSpaceOf(c *engine.Call) *graphSpace {
	space, ok := c.Memo.(*graphSpace)
	if !ok {
		space = &graphSpace{numbers: map[graphNode]int{}}
		for kind, name := range itemFunctors {
			space.functors[kind] = c.Symbol(name)
		}
		c.Memo = space
	}
	return space
}

// withItems solves a call whose first argument is pieces of a graph.
func withItems(solve func(*engine.Call, []graphItem) error) func(*engine.Call) error {
	return func(c *engine.Call) error {
		space := graphSpaceOf(c)
		all, err := readItems(c, c.Args[0], space.items)
		space.items = all
		if err == nil {
			err = solve(c, all)
		}
		if errors.Is(err, errNoPieces) {
			return nil
		}
		return err
	}
}

// editingItems solves a call that turns its first argument into a list of items.
func editingItems(edit func(*engine.Call, []graphItem) ([]graphItem, error)) func(*engine.Call) error {
	return withItems(func(c *engine.Call, all []graphItem) error {
		edited, err := edit(c, all)
		if err != nil {
			return err
		}
		functors := &graphSpaceOf(c).functors
		c.Values = c.Values[:0]
		for _, item := range edited {
			args := [...]value.Value{item.id, item.label, item.target, item.sense}
			c.Values = append(c.Values, c.Term(functors[item.kind], args[:item.kind.arity()]...))
		}
		return yieldList(c)
	})
}

// readItems flattens a graph, an item or a list of such pieces. It overwrites buffer, which may be nil.
func readItems(c *engine.Call, pieces value.Value, buffer []graphItem) ([]graphItem, error) {
	all := buffer[:0]
	pending := append(make([]value.Value, 0, 48), pieces)
	for seen := 0; len(pending) > 0; seen++ {
		if seen+len(pending)+len(all) > 2*maxItems {
			return nil, errLongList
		}
		piece := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if list, ok := c.AsList(piece); ok {
			pending = append(pending, list...)
			slices.Reverse(pending[len(pending)-len(list):])
		} else if text, ok := c.AsGraph(piece); ok {
			g, err := lang.OfGraph(text).ParseGraph(text)
			if err != nil {
				return nil, errNoPieces
			}
			all = appendGraphItems(c, all, g)
		} else {
			item, err := readItem(c, piece)
			if err != nil {
				return nil, err
			}
			all = append(all, item)
		}
	}
	return all, nil
}

func readItem(c *engine.Call, term value.Value) (graphItem, error) {
	functor, args, ok := c.AsTerm(term)
	if !ok {
		return graphItem{}, errNoPieces
	}
	kind := itemKind(slices.Index(graphSpaceOf(c).functors[:], functor))
	if kind < 0 || len(args) != kind.arity() {
		name, _ := c.AsSymbol(functor)
		return graphItem{}, fmt.Errorf("%s/%d is no item of a graph; write concept/4, role/3, constant/3, name/3, embeds/3 or box/3", name, len(args))
	}
	item := graphItem{kind: kind, id: args[0], label: args[1], target: args[2]}
	if kind == conceptItem {
		item.sense = args[3]
	}
	return item, nil
}

func appendGraphItems(c *engine.Call, all []graphItem, g *graph.Graph) []graphItem {
	number := func(n int) value.Value { return c.Int(int64(n)) }
	for n, isBox := range g.Written() {
		if isBox {
			if n > 0 {
				box := g.Boxes[n]
				all = append(all, graphItem{kind: boxItem, id: number(n), label: c.Symbol(box.Separator), target: number(box.From)})
			}
			continue
		}
		concept := &g.Concepts[n]
		all = append(all, graphItem{conceptItem, number(n), c.Symbol(concept.Lemma), c.Symbol(cmp.Or(concept.Pos, graph.NoPos)), senseValue(c, concept)})
		for _, e := range concept.Edges {
			target := number(e.Target)
			switch e.Kind {
			case graph.ToName:
				target = c.Symbol(e.Text)
			case graph.ToConstant:
				target = constantValue(c, e.Text)
			case graph.ToConcept, graph.ToBox:
			}
			all = append(all, graphItem{kind: edgeKinds[e.Kind], id: number(n), label: c.Symbol(e.Label), target: target})
		}
	}
	return all
}

// senseValue and constantValue give a number only if it would be written back as it was read. So the constant 7 is
// a number, while 007 stays a symbol. Otherwise an edit of one part of a graph would respell another.
func senseValue(c *engine.Call, concept *graph.Concept) value.Value {
	n, err := strconv.ParseInt(cmp.Or(concept.Sense, "0"), 10, 64)
	if err == nil && senseText(concept.Pos, strconv.FormatInt(n, 10)) == concept.Sense {
		return c.Int(n)
	}
	return c.Symbol(concept.Sense)
}

// senseText spells the number of a sense. With no part of speech, 0 stands for no sense.
func senseText(pos, digits string) string {
	if pos == "" && digits == "0" {
		return ""
	} else if len(digits) == 1 {
		return "0" + digits
	}
	return digits
}

func constantValue(c *engine.Call, text string) value.Value {
	if strings.Trim(text, "0123456789.") != "" {
		return c.Symbol(text)
	}
	if number, ok := numberOf(c, text); ok {
		numeral, _ := textOf(c, number)
		if numeral == text {
			return number
		}
	}
	return c.Symbol(text)
}

// buildGraph yields the graph of some items. There is no row if an id is defined twice or not at all, or if a label is no text.
func buildGraph(c *engine.Call, all []graphItem) error {
	space := graphSpaceOf(c)
	clear(space.numbers)
	sound := true
	text := func(v value.Value) string {
		s, ok := textOf(c, v)
		sound = sound && ok
		return s
	}
	number := func(node graphNode) int {
		n, ok := space.numbers[node]
		sound = sound && ok
		return n
	}
	g := &space.graph
	g.Boxes = append(g.Boxes[:0], graph.Box{})
	g.Concepts = g.Concepts[:0]
	space.numbers[graphNode{firstBox(), true}] = 0
	for _, item := range all {
		switch item.kind {
		case boxItem:
			space.numbers[item.source()] = len(g.Boxes)
			g.Boxes = append(g.Boxes, graph.Box{Separator: text(item.label)})
		case conceptItem:
			concept := graph.Concept{Lemma: text(item.label), Pos: text(item.target), Sense: text(item.sense), Box: len(g.Boxes) - 1}
			if concept.Pos == graph.NoPos {
				concept.Pos = ""
			}
			if c.Kind(item.sense) == value.Int {
				concept.Sense = senseText(concept.Pos, concept.Sense)
			}
			space.numbers[item.source()] = len(g.Concepts)
			g.Concepts = append(g.Concepts, concept)
		}
	}
	// Only now that every node has its number can an edge point forwards.
	for _, item := range all {
		if item.kind == conceptItem {
			continue
		}
		from := number(item.source())
		edge := graph.Edge{Kind: graph.ArgumentKind(slices.Index(edgeKinds[:], item.kind)), Label: text(item.label)}
		if other, refers := item.reference(); refers {
			edge.Target = number(other)
		} else {
			edge.Text = text(item.target)
		}
		if item.kind == boxItem {
			g.Boxes[from].From = edge.Target
		} else if sound {
			g.Concepts[from].Edges = append(g.Concepts[from].Edges, edge)
		}
	}
	if !sound || len(space.numbers) < len(g.Boxes)+len(g.Concepts) {
		return nil
	}
	if printed, ok := lang.SpellGraph(g); ok {
		c.Yield(c.Graph(printed))
	}
	return nil
}

// firstBox is the id of the box in which a graph starts.
func firstBox() value.Value { return value.SmallInt(0) }
