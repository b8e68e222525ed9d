package resolve

import (
	"maps"
	"slices"
	"strings"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/lang/datalog"
)

// A scope lowers one conjunction to a rule.
type scope struct {
	*module
	*ir.Rule
	args map[string]ir.Arg // by variable name
	// visible names the variables that are bound here or outside, rather than
	// local to a negation or aggregate.
	visible map[string]bool
	// occurrences counts each variable here, and once more if it is known outside.
	occurrences map[string]int
	// columns replaces terms, by their text, in select and order by.
	columns map[string]ir.Arg
	// current is the written goal that is being lowered.
	current datalog.Goal
	// slips collects the likely mistakes in the whole clause.
	slips *[]*datalog.Error
	// grouped is set while the columns of a query with aggregates are lowered.
	grouped bool
}

func (m *module) newScope(o *ir.Origin, head []datalog.Term, body datalog.Body) *scope {
	s := &scope{
		module: m, Rule: &ir.Rule{Origin: o}, slips: new([]*datalog.Error),
		args: map[string]ir.Arg{}, visible: map[string]bool{}, occurrences: map[string]int{},
	}
	for _, n := range nodesOf(head, body) {
		eachVariable(n, false, func(v *datalog.Variable) { s.visible[v.Name] = true })
		eachVariable(n, true, func(v *datalog.Variable) { s.occurrences[v.Name]++ })
	}
	s.Body = make([]ir.Goal, 0, len(body))
	s.Variables = make([]ir.Variable, 0, len(s.visible))
	return s
}

func nodesOf(head []datalog.Term, body datalog.Body) (nodes []datalog.Node) {
	for _, t := range head {
		nodes = append(nodes, t)
	}
	for _, g := range body {
		nodes = append(nodes, g)
	}
	return nodes
}

// allVariables returns each occurrence of a variable other than _.
func allVariables(n datalog.Node) []*datalog.Variable { return collectVariables(n, true) }

// outerVariables is like allVariables, but stays out of negations and aggregates.
func outerVariables(n datalog.Node) []*datalog.Variable { return collectVariables(n, false) }

func collectVariables(n datalog.Node, inner bool) (found []*datalog.Variable) {
	eachVariable(n, inner, func(v *datalog.Variable) { found = append(found, v) })
	return found
}

func eachVariable(n datalog.Node, inner bool, visit func(*datalog.Variable)) {
	datalog.Walk(n, func(n datalog.Node) bool {
		switch n := n.(type) {
		case *datalog.Variable:
			if n.Name != "_" {
				visit(n)
			}
		case *datalog.Not, *datalog.Aggregate:
			return inner
		}
		return true
	})
}

func atomSignature(a *datalog.Atom) ir.Signature {
	return ir.Signature{Name: a.Name, Arity: len(a.Args)}
}

func (m *module) lowerClause(c *datalog.Clause) *ir.Rule {
	o := &ir.Origin{Pos: c.Pos, Name: atomSignature(c.Head).String(), Written: true, Pool: m.pool, Library: m.file.Library}
	s := m.newScope(o, c.Head.Args, c.Body)
	s.Head = ir.OrUnit(s.terms(c.Head.Args))
	s.conjunction(c.Body)
	if !m.file.Library {
		m.warnings = append(append(m.warnings, s.singletons(c.Head.Args, c.Body)...), *s.slips...)
	}
	return s.Rule
}

// innerRule lowers a part of the same clause to a rule of its own.
func (s *scope) innerRule(head []datalog.Term, body datalog.Body) *ir.Rule {
	inner := s.newScope(s.Origin, head, body)
	inner.slips = s.slips
	inner.Head = ir.OrUnit(inner.terms(head))
	inner.conjunction(body)
	return inner.Rule
}

func (s *scope) conjunction(body datalog.Body) {
	for _, g := range body {
		s.current = g
		switch g := g.(type) {
		case *datalog.Atom:
			s.atom(g)
		case *datalog.Comparison:
			s.add(ir.Comparison(g.Op), s.side(g, g.Left, g.Right), s.side(g, g.Right, g.Left))
		case *datalog.Not:
			s.nested(g, ir.Negation, "not", g.Body)
			s.Body[len(s.Body)-1].Negated = true
		case *datalog.Or:
			s.nested(g, ir.Disjunction, "or", g.Branches...)
		}
	}
	s.current = nil
}

func (s *scope) add(p *ir.Predicate, args ...ir.Arg) {
	if s.grouped && p.Builtin != nil && p.Required == nil && p.Role != ir.Pattern {
		p = ir.RequiredColumn(*p, s.Origin.Pos)
	}
	s.Body = append(s.Body, ir.Goal{Pred: p, Args: args, Source: s.current})
	s.checkSize(len(s.Body), len(args))
}

func (s *scope) checkSize(size, arity int) {
	if size > ir.MaxRuleSize {
		panic(s.Origin.Errorf("this rule has more than %d goals or variables", ir.MaxRuleSize).Advise("split it into helper rules"))
	}
	if arity > ir.MaxArity {
		panic(s.Origin.Errorf("part of this rule has more than %d arguments or shared variables", ir.MaxArity))
	}
}

func (s *scope) fresh(v ir.Variable) ir.Arg {
	s.checkSize(len(s.Variables)+1, 0)
	return s.NewVariable(v)
}

func (s *scope) atom(a *datalog.Atom) {
	p := s.resolve(atomSignature(a), a.Pos)
	args := ir.OrUnit(s.terms(a.Args))
	if p.Builtin != nil && p.Builtin.Check != nil {
		constants := make([]value.Value, len(args))
		for i, a := range args {
			constants[i] = a.Constant
		}
		if err := p.Builtin.Check(s.pool, constants); err != nil {
			panic(a.Errorf("%s: %v", a.Name, err))
		}
	}
	s.add(p, args...)
}

// side lowers one side of a comparison, as a function unless it may well be meant as a term.
func (s *scope) side(c *datalog.Comparison, t, other datalog.Term) ir.Arg {
	switch other.(type) {
	case *datalog.Variable, *datalog.Compound, *datalog.Param:
		if c.Op != "=" && c.Op != "!=" {
			break
		}
		if p := s.function(t); p != nil {
			*s.slips = append(*s.slips, t.Position().Errorf("%s is a term here, and is not computed", t).
				Advise("to compute it, write a goal: %s(%s)", p.Name, strings.Join(p.Params, ", ")))
		}
		return s.term(t)
	}
	return s.computed(t)
}

// computed is like term, but applies a built-in that t names as a function.
func (s *scope) computed(t datalog.Term) ir.Arg {
	p := s.function(t)
	if p == nil || s.isColumn(t) {
		return s.term(t)
	}
	var args []ir.Arg
	for _, input := range t.(*datalog.Compound).Args {
		args = append(args, s.computed(input))
	}
	result := s.fresh(ir.Variable{})
	s.add(p, append(args, result)...)
	return result
}

// isColumn reports whether n has been lowered already, as a column of select or order by.
func (s *scope) isColumn(n datalog.Node) bool {
	_, ok := s.columns[n.String()]
	return ok
}

// shared returns the variables through which n meets the rest of the scope.
func (s *scope) shared(n datalog.Node) (terms []datalog.Term) {
	inside := map[string]int{}
	eachVariable(n, true, func(v *datalog.Variable) { inside[v.Name]++ })
	eachVariable(n, true, func(v *datalog.Variable) {
		if count, first := inside[v.Name]; first && s.visible[v.Name] && s.occurrences[v.Name] > count {
			terms = append(terms, v)
		}
		delete(inside, v.Name)
	})
	return terms
}

// nested adds a goal on a new predicate that has a rule for each body.
func (s *scope) nested(n datalog.Node, role ir.Role, name string, bodies ...datalog.Body) {
	shared := s.shared(n)
	p := ir.NewAuxiliary(name, len(shared), s.Origin)
	p.Role = role
	p.Pos = n.Position()
	for _, body := range bodies {
		p.Rules = append(p.Rules, s.innerRule(shared, body))
	}
	s.add(p, ir.OrUnit(s.terms(shared))...)
}

func (s *scope) terms(terms []datalog.Term) []ir.Arg {
	args := make([]ir.Arg, len(terms))
	for i, t := range terms {
		args[i] = s.term(t)
	}
	return args
}

// term returns the argument that stands for t, after adding the goals that relate it to its parts.
func (s *scope) term(t datalog.Term) ir.Arg {
	if len(s.columns) > 0 {
		if a, ok := s.columns[t.String()]; ok {
			return a
		}
	}
	if v := Constant(s.pool, t); v != value.None {
		return ir.Arg{Constant: v}
	}
	switch t := t.(type) {
	case *datalog.Variable:
		if _, known := s.args[t.Name]; !known || t.Name == "_" {
			s.args[t.Name] = s.fresh(ir.Variable{Name: t.Name, Pos: t.Pos})
		}
		return s.args[t.Name]
	case *datalog.Param:
		return ir.Arg{Param: s.param(t)}
	case *datalog.Aggregate:
		return s.aggregate(t)
	}
	result := s.fresh(ir.Variable{})
	switch t := t.(type) {
	case *datalog.Compound:
		functor := ir.Arg{Constant: s.pool.Symbol(t.Functor)}
		s.add(ir.TermPattern(len(t.Args)), append([]ir.Arg{result, functor}, s.terms(t.Args)...)...)
	case *datalog.List:
		args := append([]ir.Arg{result}, s.terms(t.Items)...)
		tail := ir.Arg{Constant: s.pool.List()}
		if t.Tail != nil {
			tail = s.term(t.Tail)
		}
		s.add(ir.ListPattern(len(t.Items)), append(args, tail)...)
	case *datalog.Arithmetic:
		s.add(ir.Operator(t.Op, s.operand(t, t.Left), s.operand(t, t.Right)), s.computed(t.Left), s.computed(t.Right), result)
	}
	return result
}

// operand refuses what can never be a number, and reports whether t is an integer literal.
func (s *scope) operand(operation *datalog.Arithmetic, t datalog.Term) bool {
	switch t.(type) {
	case *datalog.Symbol, *datalog.Compound, *datalog.List:
		if !s.isColumn(t) && s.function(t) == nil {
			panic(t.Position().Errorf("%s is not a number, so %s cannot apply to it", t, operation.Op).
				Advise("quote a name that has %s in it, and see \".help\" for the functions", operation.Op))
		}
	case *datalog.Int:
		return true
	}
	return false
}

func (m *module) param(t *datalog.Param) *ir.Param {
	if p := m.params[t.Name]; p != nil {
		return p
	}
	err := t.Errorf("unknown parameter %s", t)
	if near, ok := Nearest(t.Name, slices.Sorted(maps.Keys(m.params))); ok {
		panic(err.Advise("did you mean $%s?", near))
	}
	panic(err.Advise("declare it with its default: .param %s 1.", t.Name))
}

// Constant returns the value of t, or None if t has variables or operators in it.
func Constant(pool *value.Pool, t datalog.Term) value.Value {
	switch t := t.(type) {
	case *datalog.Symbol:
		return pool.Symbol(t.Name)
	case *datalog.Int:
		return pool.Int(t.Value)
	case *datalog.Float:
		return pool.Float(t.Value)
	case *datalog.Compound:
		if args, ok := appendConstants(pool, nil, t.Args); ok {
			return pool.Term(pool.Symbol(t.Functor), args...)
		}
	case *datalog.List:
		if items, ok := appendConstants(pool, nil, t.Items); ok && t.Tail == nil {
			return pool.List(items...)
		}
	}
	return value.None
}

func appendConstants(pool *value.Pool, row []value.Value, terms []datalog.Term) ([]value.Value, bool) {
	for _, t := range terms {
		v := Constant(pool, t)
		if v == value.None {
			return row, false
		}
		row = append(row, v)
	}
	return row, true
}

// aggregate adds a goal on a new predicate whose rule has the shared variables as keys, and returns the result.
func (s *scope) aggregate(a *datalog.Aggregate) ir.Arg {
	kind := slices.Index(ir.FoldNames, a.Name)
	if kind < 0 {
		panic(a.Errorf("unknown aggregate %s", a.Name).Advise("the aggregates are %s", strings.Join(ir.FoldNames, ", ")))
	}
	for _, t := range a.Tuple {
		if v, ok := t.(*datalog.Variable); ok && v.Name == "_" {
			panic(v.Errorf("an aggregate cannot range over _").Advise("name the variables whose distinct values count"))
		}
	}
	keys := s.shared(a)
	s.checkSize(0, len(keys)+len(a.Tuple))
	p := ir.NewAuxiliary(a.Name, len(keys)+1, s.Origin)
	p.Aggregation = &ir.Aggregation{Pos: a.Pos, Keys: len(keys), Folds: []ir.Fold{{Kind: ir.FoldKind(kind)}}, Total: true}
	p.Pos = a.Pos
	p.Rules = []*ir.Rule{s.innerRule(slices.Concat(keys, a.Tuple), a.Body)}
	result := s.fresh(ir.Variable{})
	s.add(p, append(s.terms(keys), result)...)
	return s.resultOf(ir.FoldKind(kind), result, a.Pos)
}
