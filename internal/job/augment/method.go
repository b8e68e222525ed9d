package augment

import (
	"errors"
	"fmt"
	"slices"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/lang/datalog"
)

// A Method is a program, with the questions that a job asks of it.
type Method struct {
	program *engine.Program
	// batching is nil unless the pairs rest on drawn/2. Then choices has what there is to draw.
	batching *engine.Batching
	choices  *engine.Query

	augmented *engine.Query
	// The rest are nil if the rules leave them out. These two answer with a pair first.
	priorities, segments *engine.Query
	// verdict answers with a line that says how far to trust the pairs.
	verdict *engine.Query
	// These are given a row (I, Text, Meaning) for each pair of interest, and answer with I first.
	fields, spans *engine.Query
}

// NewMethod checks that a program is one for augmentation. Unless it is empty,
// where is a goal over the variables Text and Meaning that a pair must satisfy.
func NewMethod(program *engine.Program, where string) (*Method, error) {
	if !program.Defines("augmented", 2) {
		return nil, errors.New("the rules do not define augmented(Text, Meaning); a file that has .export must list augmented/2")
	}
	m := &Method{program: program}
	goal := "augmented(Text, Meaning)"
	if where != "" {
		condition, err := datalog.ParseQuery(&datalog.Source{Name: "query", Text: where})
		if err != nil {
			return nil, err
		}
		aboutPairs := false
		for _, part := range condition.Body {
			goal += ", " + part.String()
			datalog.Walk(part, func(n datalog.Node) bool {
				v, ok := n.(*datalog.Variable)
				aboutPairs = aboutPairs || ok && (v.Name == "Text" || v.Name == "Meaning")
				return true
			})
		}
		if !aboutPairs {
			return nil, fmt.Errorf("the goal %s says nothing of the new pairs: use the variables Text and Meaning", where)
		}
	}
	var err error
	prepare := func(goal string, given ...string) (q *engine.Query) {
		if err == nil {
			q, err = program.Prepare(goal, given...)
		}
		return q
	}
	m.augmented = prepare(goal + " select Text, Meaning")
	if program.Defines("augmented_segment", 4) {
		m.segments = prepare("augmented_segment(Text, Meaning, Words, Part)")
	}
	if program.Defines("augmented_verdict", 1) {
		m.verdict = prepare("augmented_verdict(Line)")
	}
	if program.Defines("augmented_span", 5) {
		m.spans = prepare("augmented_span(Text, Meaning, From, To, Type) select I, From, To, Type", "I", "Text", "Meaning")
	}
	if program.Defines("augmented_field", 4) {
		m.fields = prepare("augmented_field(Text, Meaning, Key, Value) select I, Key, Value", "I", "Text", "Meaning")
		m.priorities = prepare("augmented_field(Text, Meaning, priority, Priority)")
	}
	if err != nil {
		return nil, err
	}
	all := slices.DeleteFunc([]*engine.Query{m.augmented, m.priorities, m.segments, m.fields, m.spans}, func(q *engine.Query) bool { return q == nil })
	m.batching = program.Batching("draws", engine.Signature{Name: "drawn", Arity: 2}, all...)
	if m.batching != nil {
		m.choices, err = program.PrepareIn("draws", "choices(Key, Choices)")
	}
	return m, err
}
