package sql

import "github.com/graft/graft/lang/internal/syntax"

type place = syntax.Place

var grammar = syntax.NewGrammar[statement](types)

// The grammar of queries. A subquery, an item or a condition is parsed apart from the text around it.
type (
	statement struct {
		Item      *item       `parser:"  OpenItem @@ ClosePart"`
		Condition *expression `parser:"| OpenCondition @@ ClosePart"`
		Query     *query      `parser:"| OpenQuery @@ CloseQuery | @@ ';'*"`
	}
	query struct {
		With   place        `parser:"( @( 'with' | 'with_recursive' )"`
		Tables []definition `parser:"  @@ ( ',' @@ )* )?"`
		First  selection    `parser:"@@"`
		Rest   []compound   `parser:"@@*"`
		Order  []key        `parser:"( 'order_by' @@ ( ',' @@ )* )?"`
		Limit  []expression `parser:"( 'limit' @@ ( ',' @@ )? )?"`
		Offset []expression `parser:"( 'offset' @@ )?"`
	}
	definition struct {
		Name    place  `parser:"@Name"`
		Columns []name `parser:"( Open @@ ( ',' @@ )* Close )?"`
		Query   place  `parser:"'as' @Subquery"`
	}
	name struct {
		Word place `parser:"@Name"`
	}
	compound struct {
		Operator place     `parser:"@SetOp"`
		Right    selection `parser:"@@"`
	}
	selection struct {
		Bracketed place        `parser:"  @Subquery"`
		Distinct  bool         `parser:"| 'select' @'distinct'?"`
		Items     []part       `parser:"  @@ ( ',' @@ )*"`
		From      *sources     `parser:"  ( 'from' @@ )?"`
		Where     []part       `parser:"  ( 'where' @@ )?"`
		Groups    []expression `parser:"  ( 'group_by' @@ ( ',' @@ )* )?"`
		Having    []part       `parser:"  ( 'having' @@ )?"`
	}
	part struct {
		Inside place `parser:"@Part"`
	}
	item struct {
		Value expression `parser:"@@"`
		Alias place      `parser:"( 'as' @( Name | Literal ) | @Name )?"`
	}
	sources struct {
		First source   `parser:"@@"`
		Rest  []joined `parser:"@@*"`
	}
	joined struct {
		Kind   place  `parser:"( ',' | @Join )"`
		Source source `parser:"@@"`
		On     []part `parser:"( 'on' @@"`
		Using  []name `parser:"| 'using' Open @@ ( ',' @@ )* Close )?"`
	}
	source struct {
		Table     *reference `parser:"( @@"`
		Subquery  place      `parser:"| @Subquery"`
		Bracketed *sources   `parser:"| Open @@ Close )"`
		Alias     place      `parser:"( 'as' @Name | @Name )?"`
	}
	key struct {
		Value     expression `parser:"@@"`
		Direction place      `parser:"@( 'asc' | 'desc' )?"`
		Nulls     place      `parser:"@( 'nulls_first' | 'nulls_last' )?"`
	}
)

// The grammar of expressions. It leaves precedence to [operations], and reads BETWEEN and its AND as two operators.
type (
	expression struct {
		First operand     `parser:"@@"`
		Rest  []operation `parser:"@@*"`
	}
	operation struct {
		Operator place   `parser:"@( Infix | '*' | '+' | '-' )"`
		Right    operand `parser:"@@"`
	}
	operand struct {
		Prefixes  []place      `parser:"@( ( 'not' | '-' | '+' | '~' | 'exists' | 'all' | 'any' | 'some' )* )"`
		Reference *reference   `parser:"( @@"`
		Literal   place        `parser:"| @Literal"`
		Star      bool         `parser:"| @'*'"`
		Subquery  place        `parser:"| @Subquery"`
		Bracketed []expression `parser:"| Open @@ ( ',' @@ )* Close"`
		Case      *choice      `parser:"| 'case' @@ 'end'"`
		Cast      *cast        `parser:"| 'cast' Open @@ Close"`
		Extract   *extract     `parser:"| 'extract' Open @@ Close"`
		Typed     *typed       `parser:"| @@ )"`
		Suffixes  []suffix     `parser:"@@*"`
	}
	// A reference is a table, a column or a call.
	reference struct {
		Path []place `parser:"@( Name ( '.' ( Name | '*' ) )* )"`
		Call *call   `parser:"( Open @@ )?"`
	}
	call struct {
		Distinct  bool         `parser:"@'distinct'?"`
		Args      []expression `parser:"( @@ ( ',' @@ )* )?"`
		Order     []key        `parser:"( 'order_by' @@ ( ',' @@ )* )?"`
		Separator []expression `parser:"( 'separator' @@ )? Close"`
		Filter    []part       `parser:"( 'filter' Open 'where' @@ Close )?"`
		Over      *window      `parser:"( 'over' @@ )?"`
	}
	window struct {
		Partition []expression `parser:"Open ( 'partition_by' @@ ( ',' @@ )* )?"`
		Order     []key        `parser:"( 'order_by' @@ ( ',' @@ )* )?"`
		Frame     []place      `parser:"@( ( Name | Literal | Infix | 'interval' )* ) Close"`
	}
	choice struct {
		Subject []expression `parser:"@@?"`
		Arms    []expression `parser:"( 'when' @@ 'then' @@ )+"`
		Else    []expression `parser:"( 'else' @@ )?"`
	}
	cast struct {
		Value expression `parser:"@@ 'as'"`
		Type  []place    `parser:"@( Name+ ( Open Literal ( ',' Literal )? Close )? )"`
	}
	extract struct {
		Field []place    `parser:"@Name 'from'"`
		Value expression `parser:"@@"`
	}
	typed struct {
		Type  place   `parser:"( @( 'date' | 'time' | 'timestamp' )"`
		Value place   `parser:"  @Literal"`
		Span  place   `parser:"| 'interval' @Literal"`
		Unit  []place `parser:"  @Name? )"`
	}
	suffix struct {
		Operator place   `parser:"@( '::' | 'collate' )"`
		Type     []place `parser:"@( Name ( Open Literal ( ',' Literal )? Close )? )"`
	}
)
