// Package ir defines the intermediate representation that the engine's stages
// share, and the contracts of a database and of a built-in.
//
// A program is a graph of predicates. A derived [Predicate] has rules, and a
// [Rule] is a flat conjunction of goals whose arguments are variables or
// constants. There is no other construct: a term pattern or an operator is a goal
// on a built-in, and a disjunction, negation or aggregate is a goal on a
// predicate of its own.
//
// These types hold syntax only. A predicate or rule never changes once the stage
// that made it has returned it, so it may be shared between goroutines. A later
// stage keeps what it learns in tables of its own.
package ir

import (
	"fmt"
	"math"
	"slices"

	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/lang/datalog"
)

// A Signature identifies a predicate in a file.
type Signature struct {
	Name  string
	Arity int
}

func (s Signature) String() string { return fmt.Sprintf("%s/%d", datalog.Quote(s.Name), s.Arity) }

// Width is the length of a row. A proposition has one column, which holds [Unit].
func (s Signature) Width() int { return max(s.Arity, 1) }

// Columns returns all the columns of a row.
func (s Signature) Columns() Mask { return FirstColumns(s.Width()) }

// Unit fills a column that has no meaning.
var Unit = value.SmallInt(0)

// A Predicate is a built-in, a stored relation, a table of facts, or else derived by its rules.
type Predicate struct {
	Signature
	Role   Role
	Pos    datalog.Pos
	Params []string
	Doc    string
	// Local is set if it belongs to one query, so that a session keeps nothing about it afterwards.
	Local bool

	Builtin *Builtin
	// Compare is set for a comparison: it holds the outcomes that satisfy it.
	Compare Ordering
	// Required is set for a built-in that must have a solution. It words the error for inputs that have none.
	Required func(pool *value.Pool, inputs []value.Value) *datalog.Error

	Stored *Stored
	Number int // of a stored relation in the schema

	Facts Supply

	Rules []*Rule
	// Aggregation, if set, folds the tuples of the one rule into the predicate's rows.
	Aggregation *Aggregation
	// Tabled says to compute a predicate bottom-up if that can be done, and never to call or inline it.
	// Ordered says, of one that recurses only through itself, to keep its rows in the order derived.
	Tabled, Ordered bool
	// Repeated marks the answer to one of many similar queries. No join is inlined into it and no generator
	// is tabulated for it, since each query would do that work again. They share tables and indexes instead.
	Repeated bool
}

// A Supply returns facts, one after another, as values of a session's pool.
type Supply func(*value.Pool) ([]value.Value, error)

// Rows returns the supply of rows that are values of the session's pool already.
func Rows(rows []value.Value) Supply {
	return func(*value.Pool) ([]value.Value, error) { return rows, nil }
}

// A Role says why a predicate exists.
type Role uint8

// The roles of a predicate. All but the first two are for predicates that the engine makes.
const (
	Named       Role = iota
	External         // declared by .extern, and not yet supplied
	Disjunction      // the branches of a ;
	Negation         // the body of a not
	Outline          // some goals of a rule, which must not be inlined again
	Pattern          // the built-in that builds or matches a term or list
	Arithmetic       // the built-in of an operator
	Auxiliary        // anything else
)

// NewAuxiliary returns a predicate of the engine's own, without rules, for use in a rule that has the given origin.
func NewAuxiliary(name string, arity int, o *Origin) *Predicate {
	return &Predicate{Signature: Signature{name, arity}, Role: Auxiliary, Pos: o.Pos, Local: o.Query}
}

// IsBuiltin reports whether p is written in Go.
func (p *Predicate) IsBuiltin() bool { return p.Builtin != nil }

// IsDerived reports whether p's rows are those of its rules, of which there may be none.
func (p *Predicate) IsDerived() bool { return p.Builtin == nil && p.Stored == nil && p.Facts == nil }

// IsTotal reports whether p is an aggregate that has a result for any key that it is given.
func (p *Predicate) IsTotal() bool { return p.Aggregation != nil && p.Aggregation.Total }

// HeadColumns returns the columns that p takes unchanged from the heads of its rules.
func (p *Predicate) HeadColumns() Mask {
	if p.Aggregation != nil {
		return FirstColumns(p.Aggregation.Keys)
	}
	return p.Columns()
}

// Key returns columns that determine a row.
func (p *Predicate) Key() Mask {
	if p.Stored != nil {
		return FirstColumns(p.Stored.Key)
	}
	return p.HeadColumns()
}

// Include adds a rule that gives p every row of other.
func (p *Predicate) Include(other *Predicate) *Rule {
	r := &Rule{Origin: &Origin{Pos: p.Pos, Name: p.String(), Library: true, Query: p.Local}}
	for range p.Width() {
		r.Head = append(r.Head, r.NewVariable(Variable{}))
	}
	r.Body = []Goal{{Pred: other, Args: slices.Clone(r.Head)}}
	p.Rules = append(p.Rules, r)
	return r
}

// An Aggregation turns a rule's distinct rows, which are keys and then a
// tuple, into a row for each key: the keys, and then the result of each fold.
type Aggregation struct {
	Pos   datalog.Pos
	Keys  int
	Folds []Fold
	// Total is set if the keys are always given, and an empty group has results too.
	Total bool
}

// IgnoresRepeats reports whether the results would be the same if a row came twice.
func (a *Aggregation) IgnoresRepeats() bool {
	return !slices.ContainsFunc(a.Folds, Fold.CountsRepeats)
}

// A Fold computes one result from the tuples of a group.
type Fold struct {
	Kind FoldKind
	// Column is the tuple's element that is folded, and Distinct says to take each of its values once.
	Column   int
	Distinct bool
}

// CountsRepeats reports whether a value that comes twice changes the result.
func (f Fold) CountsRepeats() bool { return !f.Distinct && f.Kind != FoldMin && f.Kind != FoldMax }

// A FoldKind is an index into [FoldNames].
type FoldKind uint8

// The kinds of fold.
const (
	FoldCount FoldKind = iota
	FoldSum
	FoldMean
	FoldMin
	FoldMax
	FoldList
)

// FoldNames spells the folds as rules do.
var FoldNames = []string{"count", "sum", "mean", "min", "max", "list"}

// A Rule derives its head from each solution of its body.
type Rule struct {
	Head      []Arg
	Body      []Goal
	Variables []Variable
	Origin    *Origin
}

// An Origin is the clause or query that a rule came from.
type Origin struct {
	datalog.Pos
	Name string
	// Written is set for a clause in a file, Query for a query, and Library for either if graft ships it.
	Written, Query, Library bool
	// Pool holds the constants of the rule, until rewriting moves them to a session's pool.
	Pool *value.Pool
}

// A Variable has no name if the engine introduced it.
type Variable struct {
	Name string
	Pos  datalog.Pos
}

// An Arg is a constant, a parameter, the [Wildcard] or else the number of a
// variable. Rewriting replaces parameters by constants.
type Arg struct {
	Constant value.Value
	Param    *Param
	Variable int
}

// Wildcard matches anything. In a rule, only a negated goal has it.
var Wildcard = Arg{Variable: -1}

// IsVariable reports whether a is a variable.
func (a Arg) IsVariable() bool { return a.Constant == value.None && a.Param == nil && a.Variable >= 0 }

// A Param is declared by a .param line.
type Param struct {
	Name string
	// Default is a value of Pool.
	Default value.Value
	Pool    *value.Pool
	// Library is set if only shipped files declare it.
	Library bool
}

// A Goal is one condition of a rule.
type Goal struct {
	Pred    *Predicate
	Args    []Arg
	Negated bool
	// Source is the written goal that this one is all or part of, if any.
	Source datalog.Goal
}

// Binds reports whether g draws its arguments from a relation's rows.
func (g Goal) Binds() bool { return g.Pred.Builtin == nil && !g.Negated && !g.Pred.IsTotal() }

// Needs returns the variables that must be bound before g can run, whatever the rules of its predicate.
func (g Goal) Needs() Set {
	switch {
	case g.Negated:
		return VariablesOf(g.Args)
	case g.Pred.IsTotal():
		return VariablesAt(g.Args, g.Pred.HeadColumns())
	}
	return Set{}
}

// OrUnit returns args, or the one argument of a proposition if there are none.
func OrUnit(args []Arg) []Arg {
	if len(args) == 0 {
		return []Arg{{Constant: Unit}}
	}
	return args
}

// VariablesOf returns the variables in args.
func VariablesOf(args []Arg) Set { return VariablesAt(args, FirstColumns(len(args))) }

// VariablesAt returns the variables in some columns of args.
func VariablesAt(args []Arg, columns Mask) (s Set) {
	for c := range columns.All() {
		if args[c].IsVariable() {
			s.Add(args[c].Variable)
		}
	}
	return s
}

// ArgsOf returns an argument for each of the variables, in order.
func ArgsOf(variables Set) (args []Arg) {
	for v := range variables.All() {
		args = append(args, Arg{Variable: v})
	}
	return args
}

// VariablesIn returns the variables in some goals.
func VariablesIn(goals []Goal) (s Set) {
	for _, g := range goals {
		s = s.Union(VariablesOf(g.Args))
	}
	return s
}

// BoundColumns returns the columns of args that hold a constant or a bound variable.
func BoundColumns(args []Arg, bound Set) (m Mask) {
	for c, a := range args {
		if a != Wildcard && (!a.IsVariable() || bound.Has(a.Variable)) {
			m |= 1 << c
		}
	}
	return m
}

// ConstantColumns returns the columns of args that hold a constant.
func ConstantColumns(args []Arg) Mask { return BoundColumns(args, Set{}) }

// ColumnsWith returns the columns of args that hold one of the variables.
func ColumnsWith(args []Arg, variables Set) Mask {
	return BoundColumns(args, variables) &^ ConstantColumns(args)
}

// Filter returns a new slice of the elements that satisfy keep.
func Filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(x T) bool { return !keep(x) })
}

// NewVariable adds a variable to r.
func (r *Rule) NewVariable(v Variable) Arg {
	r.Variables = append(r.Variables, v)
	return Arg{Variable: len(r.Variables) - 1}
}

// Clone returns a copy of r that can be changed.
func (r *Rule) Clone() *Rule {
	c := &Rule{slices.Clone(r.Head), slices.Clone(r.Body), slices.Clone(r.Variables), r.Origin}
	for i := range c.Body {
		c.Body[i].Args = slices.Clone(c.Body[i].Args)
	}
	return c
}

// Uses counts the occurrences of each variable in the body, and in the given head.
func (r *Rule) Uses(head []Arg) []int {
	n := make([]int, len(r.Variables))
	count := func(args []Arg) {
		for _, a := range args {
			if a.IsVariable() {
				n[a.Variable]++
			}
		}
	}
	count(head)
	for _, g := range r.Body {
		count(g.Args)
	}
	return n
}

// A Query is a checked goal. It is safe for concurrent use.
type Query struct {
	*datalog.Query
	// Columns names the columns of the answer. A yes-or-no question has none.
	Columns []string
	// Warnings are its likely slips.
	Warnings []*datalog.Error

	// Answer has one rule. Its head has the columns, and after them any that only the order needs.
	Answer *Predicate
	// Given, if set, stands for the rows that are supplied when the query is run.
	Given    *Predicate
	SortKeys []SortKey
	// MaxRows is the limit, if there is one.
	MaxRows *Arg
}

// A SortKey orders rows by one column.
type SortKey struct {
	Column     int
	Descending bool
}

// NeedsCorpus reports whether q depends on a stored relation.
func (q *Query) NeedsCorpus() bool {
	return slices.ContainsFunc(Reachable(q.Answer), func(p *Predicate) bool { return p.Stored != nil })
}

// Reachable returns roots and all that they depend on, except built-ins, callees first.
func Reachable(roots ...*Predicate) []*Predicate {
	return slices.Concat(Components(roots, (*Predicate).IsBuiltin)...)
}

// Components returns the strongly connected components of the predicates that
// roots depend on, callees first, by Tarjan's algorithm. It does not enter those to be skipped.
func Components(roots []*Predicate, skip func(*Predicate) bool) (components [][]*Predicate) {
	const finished = math.MaxInt
	var (
		stack []*Predicate
		depth = map[*Predicate]int{}
		visit func(*Predicate) int
	)
	visit = func(p *Predicate) (low int) {
		if d, seen := depth[p]; seen {
			return d
		}
		if skip(p) {
			return finished
		}
		own := len(stack)
		depth[p] = own
		stack = append(stack, p)
		low = own
		for _, r := range p.Rules {
			for _, g := range r.Body {
				low = min(low, visit(g.Pred))
			}
		}
		if low < own {
			return low
		}
		components = append(components, slices.Clone(stack[own:]))
		for _, member := range stack[own:] {
			depth[member] = finished
		}
		stack = stack[:own]
		return finished
	}
	for _, p := range roots {
		visit(p)
	}
	return components
}

// Check ends the current query with err, unless it is nil. The engine's driver turns the panic back into an error.
func Check(err error) {
	if err != nil {
		panic(value.Fault{Err: err})
	}
}
