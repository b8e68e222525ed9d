package datalog

import "github.com/graft/graft/lang/internal/syntax"

// The grammar is LL(1). Goals and terms share it, since an opening bracket
// does not show which of them follows. Each pair of brackets is parsed apart, and is a Bracket where it is nested.

type statementRule struct {
	Bracket   *bracketRule   `parser:"  @@"`
	Clause    *clauseRule    `parser:"| ( @@"`
	Query     *queryRule     `parser:"  | '?-':Mark @@"`
	Directive *directiveRule `parser:"  | @@ ) '.':Mark"`
}

type clauseRule struct {
	Head *operandRule `parser:"@@"`
	Body *bodyRule    `parser:"( ':-':Mark @@ )?"`
}

type queryRule struct {
	Body   *bodyRule      `parser:"@@"`
	Select []*columnRule  `parser:"( 'select':Keyword @@ ( ',':Mark @@ )* )?"`
	Order  []*sortKeyRule `parser:"( 'order':Keyword 'by':Keyword @@ ( ',':Mark @@ )* )?"`
	Limit  *operandRule   `parser:"( 'limit':Keyword @@ )?"`
}

type columnRule struct {
	Value *expressionRule `parser:"@@"`
	As    syntax.Place    `parser:"( 'as':Keyword @Leaf )?"`
}

type sortKeyRule struct {
	Value      *expressionRule `parser:"@@"`
	Descending bool            `parser:"( @'desc':Keyword | 'asc':Keyword )?"`
}

type directiveRule struct {
	Name syntax.Place      `parser:"@Directive"`
	Args []*expressionRule `parser:"( @@ ( ',':Mark )? )*"`
}

type bodyRule struct {
	Conjuncts []*expressionRule `parser:"@@ ( ',':Mark @@ )*"`
	Else      *bodyRule         `parser:"( ';':Mark @@ )?"`
}

type expressionRule struct {
	First *operandRule     `parser:"@@"`
	Rest  []*operationRule `parser:"@@*"`
}

type operationRule struct {
	Op      syntax.Place `parser:"@Operator"`
	Operand *operandRule `parser:"@@"`
}

type operandRule struct {
	Simple  syntax.Place `parser:"  @( Leaf | Bracket )"`
	Prefix  syntax.Place `parser:"| @Prefix"`
	Operand *operandRule `parser:"  @@"`
}

type bracketRule struct {
	Args  []*expressionRule `parser:"  Functor ( @@ ( ',':Mark @@ )* )? ')':Close"`
	Group *bodyRule         `parser:"| '(':Open @@ ')':Close"`
	Items []*expressionRule `parser:"| '[':Open ( @@ ( ',':Mark @@ )*"`
	Tail  *expressionRule   `parser:"  ( '|':Mark @@ )? )? ']':Close"`
	Tuple []*expressionRule `parser:"| Aggregate @@ ( ',':Mark @@ )* ':':Mark"`
	Body  *bodyRule         `parser:"  @@ '}':Close"`
}

var grammar = syntax.NewGrammar[statementRule](tokenTypes)
