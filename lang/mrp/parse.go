// Package mrp reads and writes the JSON of the shared tasks on Meaning Representation Parsing,
// which serves for DM, PSD, EDS, UCCA, AMR and other frameworks:
//
//	{"framework": "dm", "input": "Dogs bark", "tops": [1],
//	 "nodes": [{"id": 0, "label": "dog", "anchors": [{"from": 0, "to": 4}]}, {"id": 1, "label": "bark"}],
//	 "edges": [{"source": 1, "target": 0, "label": "ARG1"}]}
//
// A node is a concept, whose variable is its id. Its properties are edges to constants.
package mrp

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"golang.org/x/text/unicode/norm"

	"github.com/graft/graft/lang/fault"
	"github.com/graft/graft/lang/graph"
	"github.com/graft/graft/lang/penman"
)

// amr is the framework whose labels and values are read as they are in PENMAN.
const amr = "amr"

// Opens reports whether text is an object that has numbered nodes, or starts as [Append] starts one.
func Opens(text string) bool {
	return strings.HasPrefix(text, `{"framework": `) && gjson.Get(text, "input").Exists() || IsGraph(text)
}

// IsGraph reports whether text is an object that has numbered nodes, and a framework or tops.
func IsGraph(text string) bool {
	return strings.HasPrefix(text, "{") && gjson.Get(text, "nodes.0.id").Exists() &&
		(gjson.Get(text, "framework").Exists() || gjson.Get(text, "tops").Exists())
}

// Framework returns the framework that a graph names, in lower case, or "".
func Framework(text string) string { return strings.ToLower(gjson.Get(text, "framework").String()) }

// WithInputOf gives a graph that has no input that of another. A parser may leave it out, though its anchors count its characters.
func WithInputOf(text, other string) string {
	members, isObject := strings.CutPrefix(text, "{")
	input := gjson.Get(other, "input")
	if !isObject || members == "}" || !input.Exists() || gjson.Get(text, "input").String() != "" {
		return text
	}
	return `{"input": ` + input.Raw + ", " + members
}

// CountTokens counts the nodes and edges of a graph.
func CountTokens(text string) int {
	return int(gjson.Get(text, "nodes.#").Int() + gjson.Get(text, "edges.#").Int())
}

// Parse reads one graph. It is never nil, and with an error it holds all that is not at fault.
func Parse(text string) (*graph.Graph, error) {
	g := &graph.Graph{Source: &graph.Source{
		Framework: cmp.Or(Framework(text), "unknown"), JSON: text,
		Anchors: map[string][]graph.Range{}, Attributes: map[int32][]graph.Edge{},
	}}
	switch {
	case strings.TrimSpace(text) == "":
		return g, penman.Check(g)
	case !gjson.Valid(text) || !gjson.Parse(text).IsObject():
		return g, fault.Errorf(fault.Syntax, "the graph is not one object in JSON")
	}
	top := gjson.Parse(text).Map()
	b := builder{Graph: g, numbers: map[string]int{}}
	b.setInput(top["input"].String())
	for _, node := range top["nodes"].Array() {
		b.addNode(node.Map())
	}
	for i, edge := range top["edges"].Array() {
		b.addEdge(edge.Map(), i+1)
	}
	for _, id := range top["tops"].Array() {
		if n, ok := b.node(id); ok {
			g.Rooted, g.Root, g.Concepts[n].Top = true, n, true
		}
	}
	return g, b.err
}

// A builder fills in a graph, and notes its first fault.
type builder struct {
	*graph.Graph
	numbers map[string]int // of the concepts, by their ids
	offsets []int          // in the graph's text, of each character of the input and of its end
	err     error
}

func (b *builder) fail(format string, args ...any) {
	if b.err == nil {
		b.err = fault.Errorf(fault.Syntax, format, args...)
	}
}

// setInput trims the input and puts it in NFC, as every text is. Anchors count its characters as they were.
func (b *builder) setInput(input string) {
	b.Source.Text = norm.NFC.String(strings.TrimSpace(input))
	length := utf8.RuneCountInString(b.Source.Text)
	for offset := 0; input != ""; {
		cluster := input[:norm.NFC.NextBoundaryInString(input, true)]
		for range cluster {
			b.offsets = append(b.offsets, min(offset, length))
		}
		if offset > 0 || strings.TrimFunc(cluster, unicode.IsSpace) != "" {
			offset += utf8.RuneCountInString(norm.NFC.String(cluster))
		}
		input = input[len(cluster):]
	}
	b.offsets = append(b.offsets, length)
}

// An object is the members of a node or an edge.
type object = map[string]gjson.Result

// symbol returns a value's text, as the rest of graft spells it.
func symbol(value gjson.Result) string {
	return norm.NFC.String(strings.ReplaceAll(value.String(), "\x00", "\ufffd"))
}

func (b *builder) addNode(node object) {
	c := graph.Concept{Variable: node["id"].Raw, Lemma: symbol(node["label"])}
	if _, taken := b.numbers[c.Variable]; taken || c.Variable == "" {
		b.fail("node number %d has no id of its own", len(b.Concepts)+1)
		return
	}
	if b.Framework() == amr {
		c.Lemma, c.Sense = penman.CutSense(c.Lemma)
	}
	c.Edges = b.constants(node["properties"], node["values"])
	for _, anchor := range node["anchors"].Array() {
		from, to := anchor.Get("from"), anchor.Get("to")
		if from.Type != gjson.Number || to.Type != gjson.Number || from.Int() < 0 || from.Int() > to.Int() {
			b.fail("the anchor %.40s of node %s is no range", anchor.Raw, c.Variable)
			continue
		}
		end := int64(len(b.offsets) - 1)
		covered := graph.Range{Start: b.offsets[min(from.Int(), end)], End: b.offsets[min(to.Int(), end)]}
		b.Source.Anchors[c.Variable] = append(b.Source.Anchors[c.Variable], covered)
	}
	b.numbers[c.Variable] = len(b.Concepts)
	b.Concepts = append(b.Concepts, c)
}

// constants pairs a list of names with one of values. AMR's values are all strings, even those that PENMAN leaves bare.
func (b *builder) constants(names, values gjson.Result) (edges []graph.Edge) {
	labels, arguments := names.Array(), values.Array()
	if len(labels) != len(arguments) {
		b.fail("%s has %d values", cmp.Or(names.Raw, "[]"), len(arguments))
		return nil
	}
	for i, value := range arguments {
		e := graph.Edge{Label: symbol(labels[i]), Kind: graph.ToConstant, Text: symbol(value)}
		if value.Type == gjson.String && b.Framework() != amr {
			e.Kind = graph.ToName
		}
		edges = append(edges, e)
	}
	return edges
}

func (b *builder) addEdge(edge object, number int) {
	source, hasSource := b.node(edge["source"])
	target, hasTarget := b.node(edge["target"])
	if !hasSource || !hasTarget {
		return
	}
	e := graph.Edge{Label: symbol(edge["label"]), Target: target, Number: int32(number)}
	e.Inverse = cmp.Or(symbol(edge["normal"]), normal(b.Framework(), e.Label))
	attributes, ok := edge["attributes"]
	if !ok {
		attributes = edge["properties"] // as version 0.9 of the format calls them
	}
	b.Source.Attributes[e.Number] = b.constants(attributes, edge["values"])
	b.Concepts[source].Edges = append(b.Concepts[source].Edges, e)
}

// node returns the number of the concept that has an id.
func (b *builder) node(id gjson.Result) (int, bool) {
	n, ok := b.numbers[id.Raw]
	if !ok {
		b.fail("an edge or top names the node %.40s, which the graph lacks", cmp.Or(id.Raw, "null"))
	}
	return n, ok
}

// normal returns the label that an edge of AMR has from its other end, if it is written backwards, or "".
func normal(framework, label string) string {
	switch {
	case framework != amr:
		return ""
	case label == "mod":
		return "domain"
	}
	return penman.Inverse(label)
}
