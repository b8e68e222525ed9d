// Package furnish gives a new pair what a model is prompted with in its corpus: the chat around it, its system prompt and its tools.
//
// A new pair may come of several records, so it takes these from the one whose meaning is most like its own.
// It also gets the definition of any function that it calls and that record lacks.
package furnish

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format/internal/jsonrecord"
	"github.com/graft/graft/corpora/format/internal/schema"
	"github.com/graft/graft/internal/base/jsontext"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/tree"
)

// A Furnisher knows the chats and tools of a corpus.
type Furnisher struct {
	notation *lang.Notation
	models   []model
	// having lists the first few models that have each label.
	having      map[label][]int
	definitions map[string]string
}

// A model is what one record has for new pairs.
type model struct {
	labels map[label]bool
	fields []corpora.Field
}

// A label is the name of a node, at a depth.
type label struct {
	name  string
	depth int
}

// New returns a furnisher that has seen no record.
func New(notation *lang.Notation) *Furnisher {
	return &Furnisher{notation: notation, having: map[label][]int{}, definitions: map[string]string{}}
}

// Add takes a record of the corpus.
func (f *Furnisher) Add(r *corpora.Record) {
	const few = 4
	isChat := slices.ContainsFunc(r.Fields, jsonrecord.IsFrame)
	var m model
	for _, field := range r.Fields {
		tools := toolsIn(field)
		for _, tool := range tools {
			f.definitions[nameOfTool(tool)] = tool.Raw
		}
		if jsonrecord.IsFrame(field) {
			field.JSON = jsonrecord.FrameForNewPair(field.JSON)
		}
		if jsonrecord.IsFrame(field) || len(tools) > 0 || isChat && field.Key == "system" {
			m.fields = append(m.fields, field)
		}
	}
	if m.fields == nil || r.Meaning == jsonrecord.NoCalls {
		return
	}
	m.labels = f.labelsOf(r.Meaning)
	isNeeded := f.models == nil
	for l := range m.labels {
		if len(f.having[l]) < few {
			f.having[l] = append(f.having[l], len(f.models))
			isNeeded = true
		}
	}
	if isNeeded {
		f.models = append(f.models, m)
	}
}

// Furnish adds the fields to a new pair. A chat gets no others, and no spans, since a service that fine-tunes may refuse a key that it does not know.
func (f *Furnisher) Furnish(r *corpora.Record) {
	if f.models == nil {
		return
	}
	labels := f.labelsOf(r.Meaning)
	fields := slices.Clone(f.closest(labels).fields)
	for i := range fields {
		fields[i].JSON = f.withTools(fields[i], labels)
	}
	if slices.ContainsFunc(fields, jsonrecord.IsFrame) {
		r.Fields, r.Spans = nil, nil
	}
	r.Fields = append(fields, r.Fields...)
}

// closest returns the earliest model that is most like some labels.
func (f *Furnisher) closest(labels map[label]bool) model {
	best, most := 0, 0
	for l := range labels {
		for _, i := range f.having[l] {
			likeness := f.models[i].likeness(labels)
			if likeness > most || likeness == most && i < best {
				best, most = i, likeness
			}
		}
	}
	return f.models[best]
}

// likeness weighs the labels that a model shares. One counts four times as much as one a level deeper, so functions count most.
func (m model) likeness(labels map[label]bool) (sum int) {
	const deepest = 10
	for l := range labels {
		if m.labels[l] {
			sum += 1 << (2 * max(deepest-l.depth, 0))
		}
	}
	return sum
}

// withTools returns a field's JSON. If it lists tools, it gets those that the labels name and it lacks.
func (f *Furnisher) withTools(field corpora.Field, labels map[label]bool) string {
	tools := toolsIn(field)
	var listed, lacking []string
	for l := range labels {
		isListed := func(tool gjson.Result) bool { return nameOfTool(tool) == l.name }
		if l.depth == 1 && f.definitions[l.name] != "" && !slices.ContainsFunc(tools, isListed) {
			lacking = append(lacking, f.definitions[l.name])
		}
	}
	if tools == nil || lacking == nil {
		return field.JSON
	}
	for _, tool := range tools {
		listed = append(listed, tool.Raw)
	}
	slices.Sort(lacking)
	list := "[" + strings.Join(append(listed, lacking...), ", ") + "]"
	if field.JSON[0] == '"' {
		return string(jsontext.AppendQuote(nil, list))
	}
	return list
}

func (f *Furnisher) labelsOf(meaning string) map[label]bool {
	labels := map[label]bool{}
	var add func(t *tree.Term, depth int)
	add = func(t *tree.Term, depth int) {
		labels[label{t.Name, depth}] = true
		for _, arg := range t.Args {
			add(arg, depth+1)
		}
	}
	m, _ := f.notation.Parse(meaning) // What parses is enough to go by.
	if m.Term != nil {
		add(m.Term, 0)
	}
	return labels
}

// toolsIn returns the definitions of tools that a field lists, in JSON or in a string of JSON.
func toolsIn(field corpora.Field) []gjson.Result {
	if !schema.ListsTools(field.Key) && field.Key != "function" {
		return nil
	}
	list := gjson.Parse(gjson.Parse(field.JSON).String())
	if nameOfTool(list.Get("0")) == "" {
		return nil
	}
	return list.Array()
}

func nameOfTool(tool gjson.Result) string {
	return tool.Get("name").Str + tool.Get("function.name").Str
}
