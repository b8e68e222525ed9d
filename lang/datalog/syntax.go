// Package datalog reads and prints graft's rule language.
//
// Parsing has three steps. The scanner (lexer.go) cuts a source into statements and decides which words are
// keywords, so that the participle grammar (grammar.go) needs no lookahead. The grammar yields flat runs of
// operands and operators. The shaper (shape.go) turns those into the syntax tree that this file defines.
package datalog

// A File is a parsed source.
type File struct {
	*Source
	Statements []Statement
}

// A Statement is a [*Clause], a [*Query] or a [*Directive].
type Statement interface {
	Node
	// Written returns the statement as the user wrote it.
	Written() *Writing
}

// A Node is any part of the syntax tree. String prints it in a form that parses back.
type Node interface {
	Position() Pos
	String() string
}

// A Writing is a statement as the user wrote it: its position, its text and its comment.
type Writing struct {
	Pos
	// Text runs from the first token through the full stop.
	Text string
	// Doc is the block of % comments directly above, without the % signs.
	Doc string
}

// Written returns w.
func (w *Writing) Written() *Writing { return w }

// A Clause is a rule, or a fact if it has no body.
type Clause struct {
	Writing
	Head *Atom
	Body Body
}

// A Query is a body to solve, with the clauses that select, order and limit its answers.
type Query struct {
	Writing
	Body   Body
	Select []Column
	Order  []SortKey
	Limit  Term // or nil
}

// A Column is an item of select.
type Column struct {
	Value Term
	As    *Variable // or nil
}

// A SortKey is an item of order by.
type SortKey struct {
	Value      Term
	Descending bool
}

// A Directive is a statement such as ".use ellipsis.".
type Directive struct {
	Writing
	Name string
	Args []Term
}

// A Body is a conjunction.
type Body []Goal

// A Goal is an [*Atom], a [*Comparison], a [*Not] or an [*Or].
type Goal interface {
	Node
	goal()
}

// An Atom applies a predicate.
type Atom struct {
	Pos
	Name string
	Args []Term
}

// A Comparison has one of the operators = != < =< > >= =:= =\=.
type Comparison struct {
	Pos
	Op          string
	Left, Right Term
}

// Not negates a body.
type Not struct {
	Pos
	Body Body
}

// Or is a disjunction.
type Or struct {
	Pos
	Branches []Body
}

func (*Atom) goal()       {}
func (*Comparison) goal() {}
func (*Not) goal()        {}
func (*Or) goal()         {}

// A Term is anything that stands for a value.
type Term interface {
	Node
	term()
}

// A Variable named _ is distinct from every other.
type Variable struct {
	Pos
	Name string
}

// A Param is written $name.
type Param struct {
	Pos
	Name string
}

// A Symbol is a name, however it was quoted.
type Symbol struct {
	Pos
	Name string
}

// An Int is an integer literal.
type Int struct {
	Pos
	Value int64
}

// A Float is a finite floating-point literal.
type Float struct {
	Pos
	Value float64
}

// A Compound is a functor applied to any number of arguments.
type Compound struct {
	Pos
	Functor string
	Args    []Term
}

// A List is [Items] or [Items | Tail].
type List struct {
	Pos
	Items []Term
	Tail  Term // or nil
}

// Arithmetic has one of the operators + - * / // mod. Unary minus subtracts from 0.
type Arithmetic struct {
	Pos
	Op          string
	Left, Right Term
}

// An Aggregate is Name { Tuple : Body }.
type Aggregate struct {
	Pos
	Name  string
	Tuple []Term
	Body  Body
}

func (*Variable) term()   {}
func (*Param) term()      {}
func (*Symbol) term()     {}
func (*Int) term()        {}
func (*Float) term()      {}
func (*Compound) term()   {}
func (*List) term()       {}
func (*Arithmetic) term() {}
func (*Aggregate) term()  {}

// Walk calls visit for a goal or term and then, if visit returns true, for
// each of its parts in the order written.
func Walk(n Node, visit func(Node) bool) {
	if n == nil || !visit(n) {
		return
	}
	switch n := n.(type) {
	case *Atom:
		walkAll(n.Args, visit)
	case *Comparison:
		walkAll([]Term{n.Left, n.Right}, visit)
	case *Not:
		walkAll(n.Body, visit)
	case *Or:
		for _, branch := range n.Branches {
			walkAll(branch, visit)
		}
	case *Compound:
		walkAll(n.Args, visit)
	case *List:
		walkAll(n.Items, visit)
		Walk(n.Tail, visit)
	case *Arithmetic:
		walkAll([]Term{n.Left, n.Right}, visit)
	case *Aggregate:
		walkAll(n.Tuple, visit)
		walkAll(n.Body, visit)
	}
}

func walkAll[N Node](nodes []N, visit func(Node) bool) {
	for _, n := range nodes {
		Walk(n, visit)
	}
}
