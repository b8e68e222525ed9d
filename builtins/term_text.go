package builtins

import (
	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/lang/funql"
	"github.com/graft/graft/lang/tree"
)

func spell(c *engine.Call) error {
	w := walk{Call: c}
	size := w.nameBytes(c.Args[0])
	if w.err != nil {
		return w.err
	} else if size > maxTextBytes {
		return errLongText
	}
	c.Bytes = c.AppendLiteral(c.Bytes[:0], c.Args[0], nil)
	return yieldText(c)
}

// nameBytes adds up the names and graphs in v, so that printing it can be refused beforehand.
func (w *walk) nameBytes(v value.Value) int {
	if !w.step() {
		return 0
	}
	functor, parts, ok := w.AsTerm(v)
	if ok {
		v = functor
	} else {
		parts = items(w.Call, v)
	}
	name, _ := w.AsSymbol(v)
	graph, _ := w.AsGraph(v)
	size := len(name) + len(graph)
	for _, part := range parts {
		size += w.nameBytes(part)
	}
	return size
}

func tokenize(c *engine.Call) error {
	c.Values = c.Values[:0]
	w := walk{Call: c}
	if w.tokens(c.Args[0]) {
		return yieldList(c)
	}
	return w.err
}

// tokens appends those of term to Values, and reports false if FunQL cannot spell it.
func (w *walk) tokens(term value.Value) bool {
	name, args, compound := w.AsTerm(term)
	if !compound {
		name = term
	}
	if !w.step() || w.Kind(name) > value.Symbol {
		return false
	}
	w.Bytes = w.AppendLiteral(w.Bytes[:0], name, nil)
	w.Values = append(w.Values, w.SymbolBytes(w.Bytes))
	if !compound {
		return true
	}
	w.Values = append(w.Values, w.Symbol("("))
	for i, arg := range args {
		if i > 0 {
			w.Values = append(w.Values, w.Symbol(","))
		}
		if !w.tokens(arg) {
			return false
		}
	}
	w.Values = append(w.Values, w.Symbol(")"))
	return true
}

func readFunQL(c *engine.Call) error {
	if program, err := funql.Parse(textArg(c, 0)); err == nil {
		c.Yield(valueOf(c, program))
	}
	return nil
}

func valueOf(c *engine.Call, t *tree.Term) value.Value {
	switch t.Kind {
	case tree.Compound:
		args := make([]value.Value, len(t.Args))
		for i, arg := range t.Args {
			args[i] = valueOf(c, arg)
		}
		return c.Term(c.Symbol(t.Name), args...)
	case tree.Number:
		if number, ok := numberOf(c, t.Name); ok {
			return number
		}
	}
	return c.Symbol(t.Name)
}
