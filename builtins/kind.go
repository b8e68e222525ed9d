package builtins

import (
	"slices"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
)

func kindBuiltins() []engine.Builtin {
	test := func(signature, doc, example string, kinds ...value.Kind) engine.Builtin {
		return define(signature, doc, example, costing(5, condition("+", func(c *engine.Call) bool {
			return slices.Contains(kinds, c.Kind(c.Args[0]))
		})))
	}
	return []engine.Builtin{
		test("integer(X)", "X is an integer.", `integer(3)`, value.Int),
		test("float(X)", "X is a float.", `float(3.0)`, value.Float),
		test("number(X)", "X is an integer or a float.", `member(X, [1, 2.5, three]), number(X)`, value.Int, value.Float),
		test("atom(X)", "X is a symbol.", `atom("New York")`, value.Symbol),
		test("atomic(X)", "X is a symbol or a number.", `member(X, [1, all, state(all)]), atomic(X)`, value.Int, value.Float, value.Symbol),
		test("compound(X)", "X is a compound term. A list is not one.", `compound(state(all))`, value.Term),
		test("is_list(X)", "X is a list.", `is_list([a, b])`, value.List),
		define("value_kind(X, Kind)", "Kind is integer, float, symbol, term, list, graph, document, node or box.",
			`value_kind(state(all), Kind)`,
			function("+-", func(c *engine.Call) error {
				return yield(c, c.Symbol(c.Kind(c.Args[0]).String()))
			})),
	}
}
