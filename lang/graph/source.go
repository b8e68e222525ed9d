package graph

// A Range is some characters of a text: the code points from Start up to, not including, End.
type Range struct{ Start, End int }

// A Source is what a graph in MRP says beside its concepts and edges.
type Source struct {
	// Framework is the theory that the graph follows, in lower case, such as dm or ucca.
	Framework string
	// JSON is the graph as written. Text is its sentence, trimmed and in NFC.
	JSON, Text string
	// Anchors has the characters of Text that express each concept, by its Variable.
	Anchors map[string][]Range
	// Attributes has the constants that describe each edge, such as remote true, by its Number.
	Attributes map[int32][]Edge
}

// Framework returns the framework that g names, or "" in a notation that has only one.
func (g *Graph) Framework() string {
	if g.Source == nil {
		return ""
	}
	return g.Source.Framework
}

// Tops returns the numbers of the tops in order. Only MRP has any but the root.
func (g *Graph) Tops() (tops []int) {
	if g.Source == nil && g.HasRoot() {
		return []int{g.Root}
	}
	for n := range g.Concepts {
		if g.Concepts[n].Top {
			tops = append(tops, n)
		}
	}
	return tops
}
