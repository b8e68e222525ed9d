package mrp

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/graft/graft/internal/base/jsontext"
	"github.com/graft/graft/lang/graph"
)

// Append appends a graph as JSON on one line. It starts from the graph's source, so nodes keep their ids and
// anchors, edges keep their order, and members that graft does not know stay. A new node gets the next free id.
func Append(buf []byte, g *graph.Graph) []byte {
	var source object
	if g.Source != nil {
		source = gjson.Parse(g.Source.JSON).Map()
	}
	written := map[string]gjson.Result{}
	free := 0
	for _, node := range source["nodes"].Array() {
		written[node.Get("id").Raw] = node
		free = max(free, int(node.Get("id").Int())+1)
	}
	var ids, nodes, tops []string
	for _, c := range g.Concepts {
		id := c.Variable
		if !written[id].Exists() {
			id = strconv.Itoa(free)
			free++
		}
		ids = append(ids, id)
		nodes = append(nodes, spellNode(written[id], id, &c, g.Framework()))
	}
	for _, n := range g.Tops() {
		tops = append(tops, ids[n])
	}
	return append(buf, update(gjson.Result{},
		member{"framework", quote(g.Framework())}, member{"input", cmp.Or(source["input"].Raw, `""`)},
		member{"tops", list(tops)}, member{"nodes", list(nodes)}, member{"edges", list(spellEdges(source["edges"].Array(), ids, g))})...)
}

func spellNode(written gjson.Result, id string, c *graph.Concept, framework string) string {
	var properties, values []string
	for _, e := range c.Edges {
		if e.Kind == graph.ToConcept {
			continue
		}
		value := e.Text
		if e.Kind == graph.ToName || framework == amr || !gjson.Valid(value) {
			value = string(jsontext.AppendQuote(nil, value))
		}
		properties = append(properties, cmp.Or(quote(e.Label), `""`))
		values = append(values, value)
	}
	return update(written, member{"id", id}, member{"label", quote(c.String())}, member{"properties", list(properties)}, member{"values", list(values)})
}

// spellEdges returns the edges that were written, in their order, and then the new ones.
func spellEdges(written []gjson.Result, ids []string, g *graph.Graph) []string {
	edges := make([]string, len(written))
	for n, c := range g.Concepts {
		for _, e := range c.Edges {
			if e.Kind != graph.ToConcept || g.Dangles(e) {
				continue
			}
			place := int(e.Number) - 1
			var old gjson.Result
			if 0 <= place && place < len(written) {
				old = written[place]
			}
			members := []member{{"source", ids[n]}, {"target", ids[e.Target]}}
			if symbol(old.Get("label")) != e.Label {
				members = append(members, member{"label", quote(e.Label)}, member{"normal", quote(normal(g.Framework(), e.Label))})
			}
			if old.Exists() && edges[place] == "" {
				edges[place] = update(old, members...)
			} else {
				edges = append(edges, update(old, members...))
			}
		}
	}
	return slices.DeleteFunc(edges, func(edge string) bool { return edge == "" })
}

// A member is a key and its value in JSON. One whose value is empty is left out.
type member struct{ key, value string }

// update returns an object in which some members have replaced those with their keys, or else come last.
func update(object gjson.Result, members ...member) string {
	var all []member
	for key, value := range object.ForEach {
		all = append(all, member{key.Str, value.Raw})
	}
	for _, m := range members {
		i := slices.IndexFunc(all, func(old member) bool { return old.key == m.key })
		if i >= 0 {
			all[i] = m
		} else {
			all = append(all, m)
		}
	}
	var spelled []string
	for _, m := range all {
		if m.value != "" {
			spelled = append(spelled, string(jsontext.AppendQuote(nil, m.key))+": "+m.value)
		}
	}
	return "{" + strings.Join(spelled, ", ") + "}"
}

// quote returns a string in JSON, or nothing for an empty one.
func quote(text string) string {
	if text == "" {
		return ""
	}
	return string(jsontext.AppendQuote(nil, text))
}

// list returns an array in JSON, or nothing for an empty one.
func list(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "[" + strings.Join(items, ", ") + "]"
}
