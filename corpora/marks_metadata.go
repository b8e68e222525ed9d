package corpora

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/lang/graph"
)

// Aligners of AMR write their results above the graph, in one of three forms:
//
//	# ::alignments 3-1 6-1.1             ISI: a token, and a path that counts every edge from 1
//	# ::alignments 3-4|0 6-7|0.0+0.0.0   JAMR: a range, and paths that count from 0 and skip re-entrancies
//	# ::node  d  dog  6-7                JAMR: a path or variable, its label, and a range
//
// A range leaves out its end. IBM's parser numbers the nodes, and gives their variables under ::short.
const (
	// TokensKey is the field that holds the tokens which a graph's alignments count, unless they are its text.
	TokensKey = "tok"

	alignmentsKey, nodeKey, variablesKey = "alignments", "node", "short"
)

// texts returns the strings under a key, whether it is repeated or holds a list.
func (r *Record) texts(key string) (texts []string) {
	for _, field := range r.Fields {
		if field.Key == key && field.JSON != "null" {
			texts = append(texts, field.texts()...)
		}
	}
	return texts
}

// texts returns a field's string, or the strings of its list, which a cell of CSV holds as text.
func (f Field) texts() []string {
	var (
		text string
		list []string
	)
	if json.Unmarshal([]byte(f.JSON), &text) != nil {
		text = f.JSON
	}
	if strings.HasPrefix(text, "[") && json.Unmarshal([]byte(text), &list) == nil {
		return list
	}
	return []string{text}
}

// countedTokens returns the tokens that the record's alignments count.
func (r *Record) countedTokens() []string {
	tokens := strings.Fields(strings.Join(r.texts(TokensKey), " "))
	if len(tokens) > 0 {
		return tokens
	}
	return strings.Fields(r.Text)
}

// markFromFields marks g with the alignments in the record's fields, and reports whether it has such fields.
// The lines for nodes are preferred, since their labels can be checked against the graph.
func markFromFields(g *graph.Graph, r *Record) bool {
	nodes, alignments := r.texts(nodeKey), r.texts(alignmentsKey)
	if len(nodes)+len(alignments) == 0 {
		return false
	}
	m := newMarker(g, len(r.countedTokens()))
	aligned := m.markNodes(nodes, m.nodeFinder(r))
	if !aligned {
		for item := range strings.FieldsSeq(strings.Join(alignments, " ")) {
			m.markItem(item)
		}
	}
	for _, p := range m.places {
		*p.words = strings.Join(p.tokens, ",")
	}
	return aligned || len(alignments) > 0
}

// A place is a concept, or the value of an edge in which none is nested.
type place struct {
	label, variable string
	words           *string // where the graph keeps its marks
	tokens          []string
	// All but the root have the edge in which they stand, and its source. Value is the constant or variable that is written there.
	edge   *graph.Edge
	parent *place
	value  string
	// edges has the places of all its edges, and children of those that are no re-entrancies.
	edges, children []*place
}

// A marker finds the places of a graph. The first is its root.
type marker struct {
	places []*place
	tokens int
}

func newMarker(g *graph.Graph, tokens int) *marker {
	m := &marker{tokens: tokens}
	for i := range g.Concepts {
		c := &g.Concepts[i]
		m.places = append(m.places, &place{label: c.String(), variable: c.Variable, value: c.Variable, words: &c.Words})
	}
	for i, parent := range m.places {
		for j := range g.Concepts[i].Edges {
			e := &g.Concepts[i].Edges[j]
			p := m.places[e.Target]
			if !e.Nested {
				p = &place{label: e.Text, value: cmp.Or(e.Text, p.value), words: &e.Words}
				m.places = append(m.places, p)
			}
			p.edge, p.parent = e, parent
			parent.edges = append(parent.edges, p)
			if e.Nested || e.Kind != graph.ToConcept {
				parent.children = append(parent.children, p)
			}
		}
	}
	return m
}

// follow returns the place at the end of a path, or nil. ISI's paths start with 1, and JAMR's with 0.
// One that ends in .r leads to a role, which is no place.
func (m *marker) follow(path string) *place {
	steps := strings.Split(path, ".")
	if steps[0] != "0" && steps[0] != "1" {
		return nil
	}
	p := m.places[0]
	for _, step := range steps[1:] {
		n, err := strconv.Atoi(step)
		next := p.children
		if steps[0] == "1" {
			n, next = n-1, p.edges
		}
		if err != nil || n < 0 || n >= len(next) {
			return nil
		}
		p = next[n]
	}
	return p
}

// mark gives a place, if there is one, those tokens of a range that the text has.
func (m *marker) mark(p *place, from, end int) {
	for n := from; p != nil && n < min(end, m.tokens) && len(p.tokens) < m.tokens; n++ {
		p.tokens = append(p.tokens, strconv.Itoa(n))
	}
}

func parseRange(text string) (from, end int, ok bool) {
	first, second, _ := strings.Cut(text, "-")
	from, firstErr := strconv.Atoi(first)
	end, secondErr := strconv.Atoi(second)
	return from, end, firstErr == nil && secondErr == nil
}

// markItem follows one item of ::alignments, in either form.
func (m *marker) markItem(item string) {
	tokens, paths, isJAMR := strings.Cut(item, "|")
	if !isJAMR {
		token, path, _ := strings.Cut(item, "-")
		if n, err := strconv.Atoi(token); err == nil {
			m.mark(m.follow(path), n, n+1)
		}
	} else if from, end, ok := parseRange(tokens); ok {
		for path := range strings.SplitSeq(paths, "+") {
			m.mark(m.follow(path), from, end)
		}
	}
}

var (
	numberAndVariable = pattern.Lazy(`(\d+)'?: '([^']+)'`)
	isPathLine        = pattern.Matcher(`^[01]\.\d`)
)

// nodeFinder returns a function that gives the place which an id of ::node names, as a variable or a path, or nil.
func (m *marker) nodeFinder(r *Record) func(id string) *place {
	byID := map[string]*place{}
	for _, p := range m.places {
		byID[p.variable] = p
	}
	for _, match := range numberAndVariable().FindAllStringSubmatch(strings.Join(r.texts(variablesKey), " "), -1) {
		byID[match[1]] = byID[match[2]]
	}
	hasPaths := slices.ContainsFunc(r.texts(nodeKey), isPathLine)
	return func(id string) *place {
		if byID[id] == nil && hasPaths {
			return m.follow(id)
		}
		return byID[id]
	}
}

// markNodes follows the values of ::node, and reports whether any has a range. If a node's id names
// no place, or one with another label, and just one place has the label, that is the node.
func (m *marker) markNodes(nodes []string, find func(id string) *place) (aligned bool) {
	byLabel := map[string][]*place{}
	for _, p := range m.places {
		byLabel[p.label] = append(byLabel[p.label], p)
	}
	for _, node := range nodes {
		cells := strings.Fields(node)
		if len(cells) < 3 {
			continue
		}
		from, end, ok := parseRange(cells[len(cells)-1])
		if !ok {
			continue
		}
		aligned = true
		id, label := cells[0], strings.Trim(strings.Join(cells[1:len(cells)-1], " "), `"`)
		p := find(id)
		if (p == nil || p.label != label) && len(byLabel[label]) == 1 {
			p = byLabel[label][0]
		}
		m.mark(p, from, end)
	}
	return aligned
}
