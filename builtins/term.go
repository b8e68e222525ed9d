package builtins

import (
	"slices"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
)

func termBuiltins() []engine.Builtin {
	return []engine.Builtin{
		define("functor(Term, Name, Arity)", "Term has the outermost Name and so many arguments. A symbol or number is its own name, with none.",
			`functor(cityid(austin, tx), Name, Arity)`,
			costing(10, function("+--", functorOf))),
		define("compound_name_arguments(Term, Name, Arguments)", "The compound Term has the given Name and list of Arguments. It takes a term apart or builds one.",
			`compound_name_arguments(Term, largest, [state(all)])`,
			function("c--", takeApart), function("-sl", putTogether)),
		define("term_argument(Term, I, Argument)", "Argument is argument number I of Term, counting from 0.",
			`term_argument(cityid(austin, tx), I, Argument)`,
			costing(10, function("++-", pickItem(arguments, 0, 1))),
			costing(20, generator("+--", 1.5, eachItem(arguments, 0)))),
		define("sub_term(Part, Term)", "Part is Term, or lies at any depth among its arguments.",
			`sub_term(Part, largest(state(all)))`,
			costing(100, generator("-+", 6, eachSubterm))),
		define("term_at(Term, Path, Part)", "Part is reached from Term by Path, a list of argument numbers.",
			`term_at(exclude(state(all), stateid(utah)), Path, Part)`,
			costing(20, function("+l-", subtermAt)),
			costing(400, generator("+--", 6, eachPath))),
		define("replace_at(Term, Path, New, Result)", "Result is Term with New in place of the part at Path.",
			`replace_at(answer(largest(state(all))), [0, 0], city(all), Result)`,
			costing(150, function("+l+-", replaceAtPath))),
		define("replace_term(Term, Old, New, Result)", "Result is Term with New in place of each outermost occurrence of Old.",
			`replace_term(and(turn(left), run(left)), left, right, Result)`,
			costing(300, function("+++-", replaceEverywhere))),
		define("term_size(Term, Size)", "Term has Size subterms, itself and its leaves included.",
			`term_size(largest(state(all)), Size)`,
			function("+-", measureTerm(func(size, _ int) int { return size }))),
		define("term_depth(Term, Depth)", "The longest path in Term has Depth steps.",
			`term_depth(largest(state(all)), Depth)`,
			function("+-", measureTerm(func(_, depth int) int { return depth }))),
		define("term_string(Value, Text)", "Text is Value as a rule would spell it, or a graph in its own notation.",
			`term_string(stateid("new york"), Text)`,
			costing(300, function("+-", spell))),
		define("term_tokens(Term, Tokens)", "Tokens lists the names, numerals, brackets and commas that spell Term, each as a symbol.",
			`term_tokens(cityid("new york", ny), Tokens)`,
			costing(1000, function("+-", tokenize))),
		define("read_funql(Text, Term)", "Term is the FunQL program that Text spells. There is no row if it does not parse.",
			`read_funql("largest ( stateid ( new york ) )", Term)`,
			costing(20_000, function("t-", readFunQL))),
	}
}

// A walk visits the parts of a value, and gives up after maxItems of them. The limit is needed because equal parts
// are shared, so a term can have exponentially more parts than its size in memory suggests.
type walk struct {
	*engine.Call
	steps int
	err   error
}

// step reports whether the walk may visit one more part.
func (w *walk) step() bool {
	w.steps++
	if w.steps > maxItems {
		w.err = errLargeTerm
	}
	return w.err == nil
}

// finish yields the result of a walk, unless it gave up.
func (w *walk) finish(outputs ...value.Value) error {
	if w.err != nil {
		return w.err
	}
	return yield(w.Call, outputs...)
}

// arguments returns the arguments of a compound term, or nil for any other value.
func arguments(c *engine.Call, v value.Value) []value.Value {
	_, args, _ := c.AsTerm(v)
	return args
}

func functorOf(c *engine.Call) error {
	if functor, args, ok := c.AsTerm(c.Args[0]); ok {
		c.Yield(functor, value.SmallInt(len(args)))
	} else if c.Kind(c.Args[0]) <= value.Symbol {
		c.Yield(c.Args[0], value.SmallInt(0))
	}
	return nil
}

func takeApart(c *engine.Call) error {
	functor, args, _ := c.AsTerm(c.Args[0])
	return yield(c, functor, c.List(args...))
}

func putTogether(c *engine.Call) error { return yield(c, c.Term(c.Args[1], listArg(c, 2)...)) }

// subterms visits a term, which lies at the given path, and then all below it, for as long as visit returns true.
func (w *walk) subterms(term value.Value, path []value.Value, visit func(part value.Value, path []value.Value) bool) bool {
	if !w.step() || !visit(term, path) {
		return false
	}
	for i, arg := range arguments(w.Call, term) {
		if !w.subterms(arg, append(path, value.SmallInt(i)), visit) {
			return false
		}
	}
	return true
}

func eachSubterm(c *engine.Call) error {
	w := walk{Call: c}
	w.subterms(c.Args[1], make([]value.Value, 0, 16), func(part value.Value, _ []value.Value) bool { return c.Yield(part) })
	return w.err
}

func eachPath(c *engine.Call) error {
	w := walk{Call: c}
	w.subterms(c.Args[0], make([]value.Value, 0, 16), func(part value.Value, path []value.Value) bool { return c.Yield(c.List(path...), part) })
	return w.err
}

func subtermAt(c *engine.Call) error {
	part := c.Args[0]
	for _, step := range listArg(c, 1) {
		next, ok := itemAt(c, arguments(c, part), step)
		if !ok {
			return nil
		}
		part = next
	}
	return yield(c, part)
}

func replaceAtPath(c *engine.Call) error {
	if result, ok := replaceAt(c, c.Args[0], listArg(c, 1)); ok {
		c.Yield(result)
	}
	return nil
}

// replaceAt returns term with the call's third argument in place of the part at a path. It reports false if there is no such part.
func replaceAt(c *engine.Call, term value.Value, path []value.Value) (value.Value, bool) {
	if len(path) == 0 {
		return c.Args[2], true
	}
	functor, args, _ := c.AsTerm(term)
	i, ok := indexOf(c, path[0])
	if !ok || i < 0 || i >= len(args) {
		return value.None, false
	}
	part, ok := replaceAt(c, args[i], path[1:])
	if !ok {
		return value.None, false
	}
	scratch(c, args)[i] = part
	return c.Term(functor, c.Values...), true
}

func replaceEverywhere(c *engine.Call) error {
	c.Values = c.Values[:0]
	w := walk{Call: c}
	return w.finish(w.replace(c.Args[0], c.Args[1], c.Args[2]))
}

// replace returns term with replacement in place of each outermost occurrence of old. It collects the new
// arguments in w.Values, which it uses as a stack.
func (w *walk) replace(term, old, replacement value.Value) value.Value {
	if term == old {
		return replacement
	}
	functor, args, ok := w.AsTerm(term)
	if !ok || !w.step() {
		return term
	}
	base := len(w.Values)
	for _, arg := range args {
		arg = w.replace(arg, old, replacement)
		w.Values = append(w.Values, arg)
	}
	changed := w.Values[base:]
	if !slices.Equal(changed, args) {
		term = w.Term(functor, changed...)
	}
	w.Values = w.Values[:base]
	return term
}

func measureTerm(pick func(size, depth int) int) func(*engine.Call) error {
	return func(c *engine.Call) error {
		w := walk{Call: c}
		depth := w.depth(c.Args[0])
		return w.finish(value.SmallInt(pick(w.steps, depth)))
	}
}

func (w *walk) depth(term value.Value) int {
	deepest := 0
	if w.step() {
		for _, arg := range arguments(w.Call, term) {
			deepest = max(deepest, 1+w.depth(arg))
		}
	}
	return deepest
}
