package builtins

import (
	"slices"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
)

// A surveyor yields the place of each part of a term.
type surveyor struct {
	walk
	wrappers             []value.Value
	argument, key, chain value.Value // the functors of places
}

func eachPlace(c *engine.Call) error {
	s := surveyor{walk: walk{Call: c}, wrappers: listArg(c, 1), argument: c.Symbol("argument"), key: c.Symbol("value"), chain: c.Symbol("path")}
	s.below(c.Args[0], c.Symbol("top"))
	return s.err
}

// below yields the parts below a term that is at the step above, and reports whether to go on.
func (s *surveyor) below(term, above value.Value) bool {
	functor, args, _ := s.AsTerm(term)
	for i, arg := range args {
		var step value.Value
		if i > 0 && s.Kind(args[i-1]) == value.Symbol {
			step = s.Term(s.key, functor, args[i-1])
		} else {
			step = s.Term(s.argument, functor, value.SmallInt(i))
		}
		place := step
		if slices.Contains(s.wrappers, step) {
			place = s.Term(s.chain, above, step)
		}
		if !s.step() || !s.Yield(above, place, symbolOf(s.Call, arg)) || !s.below(arg, step) {
			return false
		}
	}
	return true
}

// symbolOf returns the functor of a compound term, and any other value as it is.
func symbolOf(c *engine.Call, v value.Value) value.Value {
	if functor, _, ok := c.AsTerm(v); ok {
		return functor
	}
	return v
}

func termSymbols(c *engine.Call) error {
	w := walk{Call: c}
	var symbols []value.Value
	w.subterms(c.Args[0], nil, func(part value.Value, _ []value.Value) bool {
		symbols = append(symbols, symbolOf(c, part))
		return true
	})
	return w.finish(c.List(symbols...))
}
