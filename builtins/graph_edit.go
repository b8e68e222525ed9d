package builtins

import (
	"slices"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
)

// A graphNode is a concept or a box, whose ids are apart.
type graphNode struct {
	id    value.Value
	isBox bool
}

// source returns the node that an item defines, or that its edge leaves.
func (item graphItem) source() graphNode { return graphNode{item.id, item.kind == boxItem} }

// reference returns the other node that an item names, if it names one.
func (item graphItem) reference() (graphNode, bool) {
	toBox := item.kind == boxItem || item.kind == embedsItem
	return graphNode{item.target, toBox}, toBox || item.kind == roleItem
}

func definedNodes(all []graphItem) map[graphNode]bool {
	defined := map[graphNode]bool{}
	for _, item := range all {
		if item.kind == conceptItem || item.kind == boxItem {
			defined[item.source()] = true
		}
	}
	return defined
}

// conceptSet returns the concepts that have these ids.
func conceptSet(ids []value.Value) map[graphNode]bool {
	set := map[graphNode]bool{}
	for _, id := range ids {
		set[graphNode{id: id}] = true
	}
	return set
}

func numberConcept(c *engine.Call, all []graphItem) error {
	concepts := slices.DeleteFunc(all, func(item graphItem) bool { return item.kind != conceptItem })
	n := slices.IndexFunc(concepts, func(item graphItem) bool { return item.id == c.Args[1] })
	if n >= 0 {
		c.Yield(c.Int(int64(n)))
	}
	return nil
}

func takeSubgraph(c *engine.Call, all []graphItem) ([]graphItem, error) {
	root := graphNode{id: c.Args[1]}
	stops := conceptSet(listArg(c, 2))
	if !definedNodes(all)[root] {
		return nil, errNoPieces
	}
	// A box leads to its concepts and to the boxes that hang from it, but they do not lead back.
	tied := map[graphNode][]graphNode{}
	tie := func(from, to graphNode) { tied[from] = append(tied[from], to) }
	box := graphNode{firstBox(), true}
	for _, item := range all {
		other, _ := item.reference()
		switch item.kind {
		case conceptItem:
			tie(box, item.source())
		case boxItem:
			box = item.source()
			tie(other, box)
		case roleItem:
			tie(item.source(), other)
			tie(other, item.source())
		case embedsItem:
			tie(item.source(), other)
		case constantItem, nameItem:
		}
	}
	reached := map[graphNode]bool{root: true}
	for queue := []graphNode{root}; len(queue) > 0; queue = queue[1:] {
		for _, next := range tied[queue[0]] {
			if !reached[next] && !stops[next] {
				reached[next] = true
				queue = append(queue, next)
			}
		}
	}
	return slices.DeleteFunc(all, func(item graphItem) bool { return !reached[item.source()] }), nil
}

func copyItems(c *engine.Call, all []graphItem) ([]graphItem, error) {
	renamed := map[graphNode]value.Value{}
	for _, move := range listArg(c, 2) {
		functor, args, _ := c.AsTerm(move)
		name, _ := c.AsSymbol(functor)
		if len(args) != 2 || name != "to" && name != "to_box" {
			return nil, errNoPieces
		}
		renamed[graphNode{args[0], name == "to_box"}] = args[1]
	}
	for node := range definedNodes(all) {
		if _, moved := renamed[node]; !moved {
			renamed[node] = c.Term(c.Args[1], node.id)
		}
	}
	return renameNodes(all, renamed), nil
}

// renameNodes changes ids in place.
func renameNodes(all []graphItem, renamed map[graphNode]value.Value) []graphItem {
	for i, item := range all {
		if id, ok := renamed[item.source()]; ok {
			all[i].id = id
		}
		if other, refers := item.reference(); refers {
			if id, ok := renamed[other]; ok {
				all[i].target = id
			}
		}
	}
	return all
}

func replaceConcepts(c *engine.Call, all []graphItem) ([]graphItem, error) {
	old := conceptSet(listArg(c, 1))
	added, err := readItems(c, c.Args[2], nil)
	if err != nil {
		return nil, err
	}
	redefined := definedNodes(added)
	edited := make([]graphItem, 0, len(all)+len(added))
	for _, item := range all {
		other, refers := item.reference()
		if !old[item.source()] {
			if !refers || !old[other] || redefined[other] {
				edited = append(edited, item)
			}
		} else if item.kind == conceptItem {
			edited = append(edited, added...)
			added = nil
		}
	}
	return edited, nil
}

func attachGraph(c *engine.Call, all []graphItem) error {
	other, err := readItems(c, c.Args[3], nil)
	if err != nil {
		return err
	}
	// No rule can build a term around None, so these ids are new.
	tag := c.Symbol("attached")
	nodes := definedNodes(other)
	nodes[graphNode{firstBox(), true}] = true
	renamed := map[graphNode]value.Value{}
	for node := range nodes {
		renamed[node] = c.Term(tag, node.id, value.None)
	}
	separator := graphItem{kind: boxItem, id: renamed[graphNode{firstBox(), true}], label: c.Args[2], target: c.Args[1]}
	return buildGraph(c, slices.Concat(all, []graphItem{separator}, renameNodes(other, renamed)))
}
