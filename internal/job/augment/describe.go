package augment

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/graft/graft/internal/base/jsontext"
	"github.com/graft/graft/lang"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
)

// describe adds the fields and spans of these pairs, and asks about no others.
func (e *evaluation) describe(ctx context.Context, candidates []candidate) error {
	if !e.detailed || len(candidates) == 0 {
		return nil
	}
	if err := e.annotate(ctx, e.fields, candidates, e.addFields); err != nil {
		return err
	}
	return e.annotate(ctx, e.spans, candidates, e.addSpans)
}

// An answer is what a row says of one pair, such as a key and a value.
type answer [3]value.Value

// annotate asks q about the candidates. It calls add with the answers about each, in no order and perhaps repeated.
func (e *evaluation) annotate(ctx context.Context, q *engine.Query, candidates []candidate, add func(*pair, []answer) error) error {
	given := make([]value.Value, 0, 3*len(candidates))
	for i, c := range candidates {
		given = append(given, value.SmallInt(i), c.text, c.meaning)
	}
	answers := make([][]answer, len(candidates))
	err := e.stream(ctx, q, given, func(row []value.Value) {
		var a answer
		copy(a[:], row[1:])
		i, _ := e.AsInt(row[0])
		answers[i] = append(answers[i], a)
	})
	if err != nil {
		return err
	}
	return forEach(ctx, len(candidates), func(i int) error {
		if answers[i] == nil {
			return nil
		}
		return add(candidates[i].pair, answers[i])
	})
}

// addFields takes the highest of several priorities, and the least of several values for any other key.
func (e *evaluation) addFields(p *pair, rows []answer) error {
	slices.SortFunc(rows, func(a, b answer) int { return slices.CompareFunc(a[:], b[:], e.Compare) })
	p.fields = make([]corpora.Field, 0, len(rows))
	buf := make([]byte, 0, 256)
	for i, row := range rows {
		key, ok := e.AsSymbol(row[0])
		if !ok {
			return fmt.Errorf("augmented_field gives %q the key %s, which is no symbol", p.text, e.literal(row[0]))
		}
		if i > 0 && rows[i-1][0] == row[0] {
			if key != "priority" {
				continue
			}
			p.fields = p.fields[:len(p.fields)-1]
		}
		buf = e.appendField(append(buf[:0], key...), key, row[1])
		both := string(buf)
		p.fields = append(p.fields, corpora.Field{Key: both[:len(key)], JSON: both[len(key):]})
	}
	return nil
}

func (e *evaluation) addSpans(p *pair, rows []answer) error {
	p.spans = make([]corpora.Span, len(rows))
	inner := e.Symbol(corpora.Inner)
	buf := make([]byte, 0, 64)
	for i, row := range rows {
		from, okFrom := e.AsInt(row[0])
		to, okTo := e.AsInt(row[1])
		if !okFrom || !okTo || from < 0 || from > to || to >= int64(p.lengths[textLength]) {
			return fmt.Errorf("augmented_span gives %q a span from %s to %s, which is not among its words", p.text, e.literal(row[0]), e.literal(row[1]))
		}
		name := corpora.Inner
		if row[2] != inner {
			name = string(e.AppendText(buf, row[2], e.session.Bank.AppendName))
		}
		p.spans[i] = corpora.Span{From: int(from), To: int(to), Type: name}
	}
	slices.SortFunc(p.spans, corpora.CompareSpans)
	p.spans = slices.Compact(p.spans)
	return nil
}

func (e *evaluation) literal(v value.Value) []byte {
	return e.AppendLiteral(nil, v, e.session.Bank.AppendName)
}

// appendMeaning spells a program as the corpus does. A symbol is taken for a meaning already spelled out.
func (e *evaluation) appendMeaning(buf []byte, c candidate) ([]byte, error) {
	want := value.Term
	ok := false
	if e.Notation.Shape == lang.Graph {
		want = value.Graph
	}
	switch e.Kind(c.meaning) {
	case want:
		buf, ok = e.appendSpelled(buf, c.meaning)
	case value.Symbol:
		spelled, _ := e.AsSymbol(c.meaning)
		buf = append(buf, spelled...)
		ok = !strings.ContainsAny(spelled, "\t\r\n") && parses(e.Notation, spelled)
	}
	if !ok {
		return buf, fmt.Errorf("the rules give %s the meaning %.200s, which is not in the corpus's notation, %s", e.literal(c.text), e.literal(c.meaning), e.Notation)
	}
	return buf, nil
}

// appendSpelled reports false for a term that holds something other than names and numbers, or is too large.
func (e *evaluation) appendSpelled(buf []byte, v value.Value) ([]byte, bool) {
	if e.Kind(v) != value.Term {
		return e.AppendText(buf, v, e.session.Bank.AppendName), true
	}
	notation := e.Notation
	if notation.Shape != lang.Tree { // the term is a field's value
		notation = lang.With(lang.SpellsQueries)
	}
	return e.session.Bank.AppendTree(buf, v, notation, &e.Style)
}

// appendSegment appends an exchanged phrase, subprogram or list of arguments.
func (e *evaluation) appendSegment(buf []byte, v value.Value) []byte {
	items, isList := e.AsList(v)
	if !isList {
		items = []value.Value{v}
	}
	for i, item := range items {
		if i > 0 {
			buf = append(buf, cmp.Or(e.Style.Comma, e.Notation.Separator, ", ")...)
		}
		buf, _ = e.appendSpelled(buf, item)
	}
	return buf
}

func (e *evaluation) appendField(buf []byte, key string, v value.Value) []byte {
	if key == "exchanged_meaning" {
		return jsontext.AppendQuote(buf, string(e.appendSegment(nil, v)))
	}
	switch e.Kind(v) {
	case value.Int, value.Float:
		return e.AppendLiteral(buf, v, nil)
	case value.List:
		items, _ := e.AsList(v)
		buf = append(buf, '[')
		for i, item := range items {
			if i > 0 {
				buf = append(buf, ", "...)
			}
			buf = e.appendField(buf, key, item)
		}
		return append(buf, ']')
	}
	text, ok := e.appendSpelled(nil, v)
	if !ok {
		text = e.literal(v)
	}
	return jsontext.AppendQuote(buf, string(text))
}
