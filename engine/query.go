package engine

import (
	"slices"
	"strings"

	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/lang/datalog"
)

// A Query is a checked goal of a [Program]. It is safe for concurrent use.
type Query struct {
	*datalog.Query
	// Columns names the columns of the answer. A yes-or-no question has none.
	Columns []string
	// Warnings are its likely slips.
	Warnings []*datalog.Error

	module *module
	// answer has the columns, and after them any that only order by needs.
	answer *predicate
	given  *predicate
	order  []sortKey
	limit  *arg
	stored bool
}

type sortKey struct {
	column     int
	descending bool
}

// Prepare checks a goal against the files given to [Compile]. The variables
// named by given take their values from rows that are supplied when it is run.
func (p *Program) Prepare(goal string, given ...string) (*Query, error) {
	parsed, err := datalog.ParseQuery(&datalog.Source{Name: "query", Text: goal})
	if err != nil {
		return nil, err
	}
	var q *Query
	err = catch(func() { q = p.top.lowerQuery(parsed, given, newSafety()) })
	return q, err
}

// NeedsCorpus reports whether q depends on a stored relation.
func (q *Query) NeedsCorpus() bool { return q.stored }

func (m *module) lowerQuery(parsed *datalog.Query, given []string, safety *safety) *Query {
	q := &Query{Query: parsed, module: m}
	var named []datalog.Term // the outer variables, in order of appearance
	for _, g := range parsed.Body {
		for _, v := range outerVariables(g) {
			if !slices.ContainsFunc(named, func(t datalog.Term) bool { return t.String() == v.Name }) {
				named = append(named, v)
			}
		}
	}
	columns := slices.Clone(parsed.Select)
	if columns != nil {
		columns[0].Value, _ = withoutDistinct(columns[0].Value) // rows are distinct anyway
	}
	for _, v := range named {
		if parsed.Select == nil && !strings.HasPrefix(v.String(), "_") {
			columns = append(columns, datalog.Column{Value: v})
		}
	}
	var shown []datalog.Term
	for _, c := range columns {
		shown = append(shown, c.Value)
	}
	outputs := slices.Clone(shown)
	for _, k := range parsed.Order {
		outputs = append(outputs, k.Value)
	}
	grouped := slices.ContainsFunc(outputs, hasFold)
	if grouped {
		named = slices.DeleteFunc(named, func(v datalog.Term) bool { return !bindsAlways(parsed.Body, v.String()) })
		outputs = append(outputs, named...)
	}

	s := m.newScope(&origin{Pos: parsed.Pos, name: "the query", library: m.file.Library}, outputs, parsed.Body)
	s.conjunction(parsed.Body)
	if given != nil {
		q.given = newAuxiliary("given", len(given), parsed.Pos)
		args := make([]arg, len(given))
		for i, name := range given {
			args[i] = s.term(&datalog.Variable{Pos: parsed.Pos, Name: name})
		}
		s.add(q.given, args...)
	}
	if !m.file.Library {
		q.Warnings = s.singletons(slices.Concat(outputs, named), parsed.Body)
	}
	s.columns = map[string]arg{}
	if grouped {
		s = s.group(shown, parsed.Order, named)
	}
	q.project(s, columns)
	if !m.file.Library {
		q.Warnings = append(q.Warnings, s.origin.slips...)
	}
	q.check(safety)
	return q
}

// project gives q its answer, whose body s has lowered.
func (q *Query) project(s *scope, columns []datalog.Column) {
	for _, c := range columns {
		a, name := s.column(c.Value), c.Value.String()
		if c.As != nil {
			name = c.As.Name
			s.columns[name], s.columns[datalog.Quote(name)] = a, a
		}
		s.columns[c.Value.String()] = a
		s.head, q.Columns = append(s.head, a), append(q.Columns, name)
	}
	s.head = orUnit(s.head)
	for _, k := range q.Order {
		a := s.column(k.Value)
		if !a.isVariable() && !slices.Contains(s.head, a) {
			panic(k.Value.Position().Errorf("%s is a constant, so it orders nothing", k.Value).
				Advise("order by a variable or a column's name"))
		}
		if !slices.Contains(s.head, a) {
			s.head = append(s.head, a)
		}
		q.order = append(q.order, sortKey{slices.Index(s.head, a), k.Descending})
	}
	s.checkSize(0, len(s.head))
	q.answer = newAuxiliary("answer", len(s.head), q.Pos)
	q.answer.rules = []*rule{s.rule}
	if q.Limit != nil {
		limit := s.term(q.Limit)
		if n, ok := s.pool.AsInt(limit.constant); limit.param == nil && (!ok || n < 0) {
			panic(q.Limit.Position().Errorf("a limit is a whole number or a $parameter"))
		}
		q.limit = &limit
	}
}

// column lowers a term of select or order by.
func (s *scope) column(t datalog.Term) arg {
	datalog.Walk(t, func(n datalog.Node) bool {
		if _, ok := s.columns[n.String()]; ok {
			return false
		}
		if v, ok := n.(*datalog.Variable); ok {
			if _, known := s.args[v.Name]; !known || v.Name == "_" {
				panic(v.Errorf("%s has no value here", v.Name).
					Advise("use a variable of the goal, outside not and { }; beside an aggregate, one that is selected"))
			}
		}
		_, nested := n.(*datalog.Aggregate)
		return !nested
	})
	if _, isColumn := s.columns[t.String()]; !isColumn && s.function(t) == nil && !hasFold(t) {
		if call, ok := t.(*datalog.Compound); ok {
			s.origin.slips = append(s.origin.slips, call.Errorf("%s is no aggregate or function, so this builds a term", call.Functor).
				Advise("the aggregates are %s", strings.Join(foldNames, ", ")))
		}
	}
	return s.computed(t)
}

// function returns the built-in, if any, that t could apply:
// one with the same name that computes one more argument from the others.
func (s *scope) function(t datalog.Term) *predicate {
	call, ok := t.(*datalog.Compound)
	if !ok {
		return nil
	}
	p := s.global[signature{call.Functor, len(call.Args) + 1}]
	computes := func(m Mode) bool { return m.inputs() == firstColumns(len(call.Args)) && m.Rows <= 1 }
	if p == nil || p.builtin == nil || !slices.ContainsFunc(p.builtin.Modes, computes) {
		return nil
	}
	return p
}

func (q *Query) check(safety *safety) {
	safety.check(q.answer, 0)
	for _, component := range stronglyConnected([]*predicate{q.answer}, isBuiltin) {
		for _, p := range component {
			q.stored = q.stored || p.stored != nil
			if p.role == external {
				panic(p.pos.Errorf("no file supplies %s", p.signature).Advise("give the file that defines it as well, with --rules or .use"))
			}
		}
	}
}

// foldsIn returns the aggregates, such as count(V), in a term of select or
// order by, and the other operands that stand beside them.
func foldsIn(t datalog.Term) (folds []*datalog.Compound, others []datalog.Term) {
	var parts []datalog.Term
	switch t := t.(type) {
	case *datalog.Compound:
		if slices.Contains(foldNames, t.Functor) && (len(t.Args) == 1 || t.Functor == "count" && len(t.Args) == 0) {
			return []*datalog.Compound{t}, nil
		}
		parts = t.Args
	case *datalog.List:
		parts = t.Items
	case *datalog.Arithmetic:
		parts = []datalog.Term{t.Left, t.Right}
	}
	for _, part := range parts {
		inner, beside := foldsIn(part)
		folds, others = append(folds, inner...), append(others, beside...)
	}
	if folds == nil {
		return nil, []datalog.Term{t}
	}
	return folds, others
}

func hasFold(t datalog.Term) bool {
	folds, _ := foldsIn(t)
	return folds != nil
}

// group makes s the body of an aggregate over the bindings of the named
// variables, and returns a scope that reads its keys and folds.
func (s *scope) group(shown []datalog.Term, order []datalog.SortKey, named []datalog.Term) *scope {
	var calls []*datalog.Compound
	outer := s.newScope(s.origin, shown, nil)
	outer.columns = map[string]arg{}
	var args []arg
	expose := func(t datalog.Term) bool {
		_, known := outer.columns[t.String()]
		if !known {
			args = append(args, outer.fresh(variable{t.String(), t.Position()}))
			outer.columns[t.String()] = args[len(args)-1]
		}
		return !known
	}
	for _, t := range shown {
		folds, keys := foldsIn(t)
		calls = append(calls, folds...)
		for _, key := range keys {
			if _, isParam := key.(*datalog.Param); !isParam && s.ground(key) == value.None && expose(key) {
				s.head = append(s.head, s.column(key))
			}
		}
	}
	for _, k := range order {
		folds, _ := foldsIn(k.Value)
		calls = append(calls, folds...)
	}
	agg := &aggregation{pos: s.origin.Pos, keys: len(s.head), total: len(s.head) == 0}
	for _, call := range calls {
		if expose(call) {
			agg.folds = append(agg.folds, s.fold(call, agg.keys))
		}
	}
	countsRepeats := func(f fold) bool { return !f.distinct && f.kind != foldMin && f.kind != foldMax }
	for _, a := range s.terms(named) {
		if !slices.Contains(s.head, a) && slices.ContainsFunc(agg.folds, countsRepeats) {
			s.head = append(s.head, a)
		}
	}
	s.head = orUnit(s.head)
	s.checkSize(0, len(s.head))
	p := newAuxiliary("select", len(args), s.origin.Pos)
	p.aggregation, p.rules = agg, []*rule{s.rule}
	outer.add(p, args...)
	return outer
}

// fold adds the argument of call to the head, after the keys.
func (s *scope) fold(call *datalog.Compound, keys int) fold {
	f := fold{kind: foldKind(slices.Index(foldNames, call.Functor))}
	if len(call.Args) == 0 {
		return f
	}
	t, distinct := withoutDistinct(call.Args[0])
	f.distinct = distinct
	a := s.column(t)
	if !slices.Contains(s.head[keys:], a) {
		s.head = append(s.head, a)
	}
	f.column = slices.Index(s.head[keys:], a)
	return f
}

func withoutDistinct(t datalog.Term) (inner datalog.Term, had bool) {
	if c, ok := t.(*datalog.Compound); ok && c.Functor == "distinct" && len(c.Args) == 1 {
		return c.Args[0], true
	}
	return t, false
}

// bindsAlways reports whether a variable is an outer one of body, whichever branches are taken.
func bindsAlways(body datalog.Body, name string) bool {
	return slices.ContainsFunc(body, func(g datalog.Goal) bool {
		if or, ok := g.(*datalog.Or); ok {
			return !slices.ContainsFunc(or.Branches, func(branch datalog.Body) bool { return !bindsAlways(branch, name) })
		}
		return slices.ContainsFunc(outerVariables(g), func(v *datalog.Variable) bool { return v.Name == name })
	})
}
