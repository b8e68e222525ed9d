package builtins

import (
	"github.com/graft/graft/engine"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/fault"
)

// Rough costs in nanoseconds, for a graph of one sentence.
const (
	graphParseCost = 20_000
	graphEditCost  = 3_000
)

func graphBuiltins() []engine.Builtin {
	const sleeps = `graph_text(_G, "cat.n.01 sleep.v.01 Agent -1"), `
	return []engine.Builtin{
		define("graph_text(Graph, Text)", "The symbol Text is Graph in its notation, on one line unless that is CoNLL-U. Given Text, it reads the graph.",
			`graph_text(Graph, "time.n.08 TPR now")`,
			function("g-", printGraph), costing(graphParseCost, function("-s", readGraph))),
		define("graph_fault(Graph, Reason)", "Graph is ill-formed for this Reason, such as cycle or dangling.",
			`graph_text(_G, "sleep.v.01 Agent -1"), graph_fault(_G, Reason)`,
			costing(graphParseCost, function("g-", findGraphFault))),
		define("graph_items(Pieces, Items)", "Items is the flat list of the terms concept(Id, Lemma, Pos, Sense), role(Id, Label, Id2), "+
			"constant(Id, Label, Value), name(Id, Label, Text), embeds(Id, Label, Box) and box(Box, Separator, From) in Pieces. "+
			"Pieces is a graph, an item, or a list of pieces. In a graph, the ids of concepts and boxes are their numbers.",
			sleeps+`graph_items(_G, Items)`,
			costing(graphParseCost, function("+-", editingItems(func(_ *engine.Call, all []graphItem) ([]graphItem, error) { return all, nil })))),
		define("graph_build(Pieces, Graph)", "Graph has the concepts and boxes of Pieces in their order, starting in box 0, with every index worked out. "+
			"Any value can be an id, and an edge may stand anywhere. There is no row if an id is missing or is used twice. "+
			"Concepts whose Pos is none make a PENMAN graph, with new variables and the first concept as its root. "+
			"They must all be tied together, and are reordered, or have a role turned round, where PENMAN needs it.",
			`graph_build([concept(x, cat, n, 1), box(no, "NEGATION", 0), concept(e, sleep, v, 1), role(e, "Agent", x)], Graph)`,
			costing(graphParseCost, function("+-", withItems(buildGraph)))),
		define("graph_number(Pieces, Id, Number)", "The concept Id has this Number, from 0, in the graph that Pieces builds.",
			`graph_number([concept(x, cat, n, 1), concept(e, sleep, v, 1)], e, Number)`,
			costing(graphEditCost, function("++-", withItems(numberConcept)))),
		define("graph_subgraph(Pieces, Id, Stops, Items)", "Items has the concept Id and all that is tied to it, by roles in either direction or as the content of an embedded box, "+
			"without passing through the concepts in the list Stops. Edges that lead to those are kept.",
			sleeps+`graph_subgraph(_G, 1, [0], Items)`,
			costing(graphEditCost, function("++l-", editingItems(takeSubgraph)))),
		define("graph_copy(Pieces, Tag, Moves, Items)", "Items is Pieces with the id Tag(Id) for each concept and box that it defines. Edges that lead out of it stay as they are. "+
			"The list Moves overrides both: to(Old, New) renames a concept, and to_box(Old, New) a box.",
			sleeps+`graph_subgraph(_G, 1, [0], _Verb), graph_copy(_Verb, new, [to(0, dog)], Items)`,
			costing(graphEditCost, function("+sl-", editingItems(copyItems)))),
		define("graph_replace(Pieces, Ids, New, Items)", "Items is Pieces without the concepts in the list Ids and their edges, and with the pieces New where the first of them stood. "+
			"If New defines one of those ids again, the edges that other concepts had to it are kept.",
			sleeps+`graph_replace(_G, [0], concept(0, dog, n, 1), _Items), graph_build(_Items, Graph)`,
			costing(graphEditCost, function("+l+-", editingItems(replaceConcepts)))),
		define("graph_attach(Pieces, Box, Separator, Other, Graph)", "Graph is Pieces and then Other, whose first box Separator now attaches to Box. The two have their own ids.",
			sleeps+`graph_attach(_G, 0, "CONTINUATION", _G, Graph)`,
			costing(3*graphParseCost, function("++++-", withItems(attachGraph)))),
	}
}

func printGraph(c *engine.Call) error {
	text, _ := c.AsGraph(c.Args[0])
	return yield(c, c.Symbol(text))
}

func readGraph(c *engine.Call) error {
	text := textArg(c, 1)
	if _, err := lang.OfGraph(text).Parse(text); err == nil {
		c.Yield(c.Graph(text))
	}
	return nil
}

func findGraphFault(c *engine.Call) error {
	text, _ := c.AsGraph(c.Args[0])
	if _, err := lang.OfGraph(text).ParseChecked(text); err != nil {
		c.Yield(c.Symbol(string(fault.ReasonOf(err))))
	}
	return nil
}
