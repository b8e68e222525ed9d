package augment

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/lang/funql"
)

// describe asks the rules about these pairs alone, and no more than the output needs.
func (s *slice) describe(ctx context.Context, candidates []candidate, pairs []*pair, detailed bool) error {
	given := make([]value.Value, 0, 3*len(candidates))
	for i, c := range candidates {
		given = append(given, value.SmallInt(i), c.text, c.meaning)
	}
	fields := s.Method.measuredFields
	if detailed {
		fields = s.Method.fields
	}
	memo := map[[2]value.Value]int32{}
	err := s.answers(ctx, fields, given, func(i int, rows []answer) error {
		return s.addFields(pairs[i], rows, detailed, memo)
	})
	if err != nil || !detailed {
		return err
	}
	names := map[value.Value]string{}
	return s.answers(ctx, s.Method.spans, given, func(i int, rows []answer) error { return s.addSpans(pairs[i], rows, names) })
}

// An answer is a row about one pair: a key and a value, or the three parts of a span.
type answer [3]value.Value

// answers runs q, if there is one, and calls use with the rows about each
// given pair that has any. They are in no order, and may repeat.
func (s *slice) answers(ctx context.Context, q *engine.Query, given []value.Value, use func(i int, rows []answer) error) error {
	if q == nil {
		return nil
	}
	batches := make([][][]value.Value, s.workers)
	err := s.session.Stream(ctx, q, given, func(worker int, rows []value.Value) {
		batches[worker] = append(batches[worker], slices.Clone(rows))
	})
	if err != nil {
		return err
	}
	each := func(visit func(i int, rest []value.Value)) {
		for _, batch := range slices.Concat(batches...) {
			for row := range slices.Chunk(batch, len(q.Columns)) {
				visit(int(row[0]-value.SmallInt(0)), row[1:])
			}
		}
	}

	// A counting sort.
	starts := make([]int, len(given)/3+1)
	each(func(i int, _ []value.Value) { starts[i]++ })
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	rows := make([]answer, starts[len(starts)-1])
	each(func(i int, rest []value.Value) {
		starts[i]--
		copy(rows[starts[i]][:], rest)
	})
	for i := 0; i+1 < len(starts) && err == nil; i++ {
		if starts[i] < starts[i+1] {
			err = use(i, rows[starts[i]:starts[i+1]])
		}
	}
	return cmp.Or(err, ctx.Err())
}

// addFields takes the highest of several priorities, and the least of several
// values for any other key. The memo has the lengths of exchanged segments.
func (s *slice) addFields(p *pair, rows []answer, detailed bool, memo map[[2]value.Value]int32) error {
	slices.SortFunc(rows, func(a, b answer) int {
		if a[0] == b[0] {
			return s.Compare(a[1], b[1])
		}
		return s.Compare(a[0], b[0])
	})
	for len(rows) > 0 {
		n := 1
		for n < len(rows) && rows[n][0] == rows[0][0] {
			n++
		}
		v := rows[0][1]
		key, ok := s.AsSymbol(rows[0][0])
		switch {
		case !ok:
			return fmt.Errorf("augmented_field gives %q the key %s, which is no symbol", p.text, s.literal(rows[0][0]))
		case key == priorityKey:
			v = rows[n-1][1]
			if p.priority, ok = s.AsFloat(v); !ok {
				return fmt.Errorf("augmented_field gives %q the priority %s, which is no number", p.text, s.literal(v))
			}
		case key == exchangedTextKey, key == exchangedMeaningKey:
			which, count := exchangedTextLength, countWords
			if key == exchangedMeaningKey {
				which, count = exchangedMeaningLength, countTokens
			}
			segment := [2]value.Value{rows[0][0], v}
			if p.lengths[which], ok = memo[segment]; !ok {
				p.lengths[which] = count(s.Notation, string(s.appendSegment(nil, v)))
				memo[segment] = p.lengths[which]
			}
		}
		if detailed {
			p.fields = append(p.fields, corpora.Field{Key: strings.Clone(key), JSON: string(s.appendField(nil, key, v))})
		}
		rows = rows[n:]
	}
	return nil
}

func (s *slice) addSpans(p *pair, rows []answer, names map[value.Value]string) error {
	p.spans = make([]corpora.Span, len(rows))
	for i, row := range rows {
		from, okFrom := s.AsInt(row[0])
		to, okTo := s.AsInt(row[1])
		if !okFrom || !okTo || from < 0 || from > to || to >= int64(p.lengths[textLength]) {
			return fmt.Errorf("augmented_span gives %q a span from %s to %s, which is not among its words", p.text, s.literal(row[0]), s.literal(row[1]))
		}
		name, ok := names[row[2]]
		if !ok {
			name = string(s.AppendText(nil, row[2], s.bank.AppendName))
			names[row[2]] = name
		}
		p.spans[i] = corpora.Span{From: int(from), To: int(to), Type: name}
	}
	slices.SortFunc(p.spans, func(a, b corpora.Span) int { return cmp.Or(a.From-b.From, b.To-a.To, strings.Compare(a.Type, b.Type)) })
	p.spans = slices.Compact(p.spans)
	return nil
}

func (s *slice) literal(v value.Value) []byte { return s.AppendLiteral(nil, v, s.bank.AppendName) }

// appendMeaning spells a program as the corpus does. A symbol is taken for a meaning already spelled out.
func (s *slice) appendMeaning(buf []byte, c candidate) ([]byte, error) {
	want, ok := value.Term, false
	if s.Notation == corpora.SBN {
		want = value.Graph
	}
	switch s.Kind(c.meaning) {
	case want:
		buf, ok = s.appendSpelled(buf, c.meaning)
	case value.Symbol:
		spelled, _ := s.AsSymbol(c.meaning)
		buf, ok = append(buf, spelled...), !strings.ContainsAny(spelled, "\t\r\n") && formOf(s.Notation, spelled).template != ""
	}
	if !ok {
		return buf, fmt.Errorf("the rules give %s the meaning %.200s, which is not in the corpus's notation, %s", s.literal(c.text), s.literal(c.meaning), s.Notation)
	}
	return buf, nil
}

// appendSpelled reports false for a term that FunQL cannot spell.
func (s *slice) appendSpelled(buf []byte, v value.Value) ([]byte, bool) {
	if s.Kind(v) != value.Term {
		return s.AppendText(buf, v, s.bank.AppendName), true
	}
	const maxNodes = 1 << 16 // a term that shares its parts can be vast
	nodes, ok := 0, true
	buf = funql.Append(buf, &s.Style, v, func(v value.Value) (funql.Kind, string, []value.Value) {
		nodes++
		if functor, args, isTerm := s.AsTerm(v); isTerm && nodes <= maxNodes {
			name, _ := s.AsSymbol(functor)
			return funql.Compound, name, args
		}
		if name, isSymbol := s.AsSymbol(v); isSymbol {
			return funql.Name, name, nil
		}
		if _, isNumber := s.AsFloat(v); isNumber {
			return funql.Number, string(s.literal(v)), nil
		}
		ok = false
		return funql.Name, "", nil
	})
	return buf, ok
}

// appendSegment appends an exchanged phrase, subprogram or list of arguments.
func (s *slice) appendSegment(buf []byte, v value.Value) []byte {
	items, isList := s.AsList(v)
	if !isList {
		items = []value.Value{v}
	}
	for i, item := range items {
		if i > 0 {
			buf = append(buf, cmp.Or(s.Style.Comma, ", ")...)
		}
		buf, _ = s.appendSpelled(buf, item)
	}
	return buf
}

func (s *slice) appendField(buf []byte, key string, v value.Value) []byte {
	if key == exchangedMeaningKey {
		return corpora.AppendJSON(buf, string(s.appendSegment(nil, v)))
	}
	switch s.Kind(v) {
	case value.Int, value.Float:
		return s.AppendLiteral(buf, v, nil)
	case value.List:
		items, _ := s.AsList(v)
		buf = append(buf, '[')
		for i, item := range items {
			if i > 0 {
				buf = append(buf, ", "...)
			}
			buf = s.appendField(buf, key, item)
		}
		return append(buf, ']')
	}
	text, ok := s.appendSpelled(nil, v)
	if !ok {
		text = s.literal(v)
	}
	return corpora.AppendJSON(buf, string(text))
}
