package resolve

import (
	"maps"
	"slices"
	"strings"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/lang/datalog"
)

// Prepare checks a goal against the files given to [Compile]. The variables
// named by given take their values from rows that are supplied when it is run.
func (p *Program) Prepare(goal string, given ...string) (*ir.Query, error) {
	return p.prepare(p.top, goal, given)
}

// PrepareIn checks a goal against a shipped file, which the program must use.
func (p *Program) PrepareIn(library, goal string) (*ir.Query, error) {
	return p.prepare(p.library(library), goal, nil)
}

func (p *Program) prepare(view *module, goal string, given []string) (*ir.Query, error) {
	parsed, err := datalog.ParseQuery(&datalog.Source{Name: "query", Text: goal})
	if err != nil {
		return nil, err
	}
	// The goal's constants go into a pool of its own, or the program's would grow with every goal.
	program, top := *p, *view
	program.pool = value.NewPool(nil)
	program.inputs = maps.Clone(p.inputs)
	top.Program = &program
	var q *ir.Query
	err = catch(func() { q = top.lowerQuery(parsed, given, new(ir.Safety)) })
	return q, err
}

func (m *module) lowerQuery(parsed *datalog.Query, given []string, safety *ir.Safety) *ir.Query {
	q := &ir.Query{Query: parsed}
	var named []datalog.Term // the outer variables, in order of appearance
	for _, g := range parsed.Body {
		for _, v := range outerVariables(g) {
			if !slices.ContainsFunc(named, func(t datalog.Term) bool { return t.String() == v.Name }) {
				named = append(named, v)
			}
		}
	}
	columns := slices.Clone(parsed.Select)
	if len(columns) > 0 {
		columns[0].Value, _ = withoutDistinct(columns[0].Value) // rows are distinct anyway
	}
	for _, v := range named {
		if len(parsed.Select) == 0 && !strings.HasPrefix(v.String(), "_") {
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

	s := m.newScope(&ir.Origin{Pos: parsed.Pos, Name: "the query", Query: true, Pool: m.pool, Library: m.file.Library}, outputs, parsed.Body)
	s.conjunction(parsed.Body)
	if len(given) > 0 {
		q.Given = ir.NewAuxiliary("given", len(given), s.Origin)
		q.Given.Facts = ir.Rows(nil)
		args := make([]ir.Arg, len(given))
		for i, name := range given {
			args[i] = s.term(&datalog.Variable{Pos: parsed.Pos, Name: name})
		}
		s.add(q.Given, args...)
	}
	if !m.file.Library {
		q.Warnings = s.singletons(slices.Concat(outputs, named), parsed.Body)
	}
	s.columns = map[string]ir.Arg{}
	if grouped {
		s = s.group(shown, parsed.Order, named)
	}
	s.project(q, columns)
	if !m.file.Library {
		q.Warnings = append(q.Warnings, *s.slips...)
	}
	m.typeInputs([]*ir.Predicate{q.Answer}, true)
	checkQuery(q, safety)
	return q
}

// project gives q its answer, whose body s has lowered.
func (s *scope) project(q *ir.Query, columns []datalog.Column) {
	for _, c := range columns {
		a, name := s.column(c.Value), c.Value.String()
		if c.As != nil {
			name = c.As.Name
			s.columns[name], s.columns[datalog.Quote(name)] = a, a
		}
		s.columns[c.Value.String()] = a
		s.Head, q.Columns = append(s.Head, a), append(q.Columns, name)
	}
	s.Head = ir.OrUnit(s.Head)
	for _, k := range q.Order {
		a := s.column(k.Value)
		if !a.IsVariable() && !slices.Contains(s.Head, a) {
			panic(k.Value.Position().Errorf("%s is a constant, so it orders nothing", k.Value).
				Advise("order by a variable or a column's name"))
		}
		if !slices.Contains(s.Head, a) {
			s.Head = append(s.Head, a)
		}
		q.SortKeys = append(q.SortKeys, ir.SortKey{Column: slices.Index(s.Head, a), Descending: k.Descending})
	}
	s.checkSize(0, len(s.Head))
	q.Answer = ir.NewAuxiliary("answer", len(s.Head), s.Origin)
	q.Answer.Rules = []*ir.Rule{s.Rule}
	if q.Limit != nil {
		limit := s.term(q.Limit)
		if n, ok := s.pool.AsInt(limit.Constant); limit.Param == nil && (!ok || n < 0) {
			panic(q.Limit.Position().Errorf("a limit is a whole number or a $parameter"))
		}
		q.MaxRows = &limit
	}
}

// column lowers a term of select or order by.
func (s *scope) column(t datalog.Term) ir.Arg {
	datalog.Walk(t, func(n datalog.Node) bool {
		if s.isColumn(n) {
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
	if !s.isColumn(t) && s.function(t) == nil && !hasFold(t) {
		if call, ok := t.(*datalog.Compound); ok {
			*s.slips = append(*s.slips, call.Errorf("%s is no aggregate or function, so this builds a term", call.Functor).
				Advise("the aggregates are %s", strings.Join(ir.FoldNames, ", ")))
		}
	}
	return s.computed(t)
}

// function returns the built-in, if any, that t could apply:
// one with the same name that computes one more argument from the others.
func (s *scope) function(t datalog.Term) *ir.Predicate {
	call, ok := t.(*datalog.Compound)
	if !ok {
		return nil
	}
	p := s.global[ir.Signature{Name: call.Functor, Arity: len(call.Args) + 1}]
	computes := func(m ir.Mode) bool { return m.Inputs() == ir.FirstColumns(len(call.Args)) && m.Rows <= 1 }
	if p == nil || p.Builtin == nil || !slices.ContainsFunc(p.Builtin.Modes, computes) {
		return nil
	}
	return p
}

// checkQuery refuses a query that has an unbound variable, or rests on an .extern that no file supplies.
func checkQuery(q *ir.Query, safety *ir.Safety) {
	checkSafety(safety, q.Answer, 0)
	for _, p := range ir.Reachable(q.Answer) {
		if p.Role == ir.External {
			panic(p.Pos.Errorf("no file supplies %s", p.Signature).Advise("give the file that defines it as well, with %s or .use", field.Name("rules")))
		}
	}
}
