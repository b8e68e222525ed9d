package builtins

import (
	"slices"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
)

// A cutter makes the pattern of a term. It numbers the subterms as it visits them, each before its arguments.
type cutter struct {
	walk
	// whole and head give the number of the hole that takes a subterm, or just its functor.
	whole, head map[int]int
}

func cutHoles(c *engine.Call) error {
	cut := cutter{walk: walk{Call: c}, whole: map[int]int{}, head: map[int]int{}}
	characters, done := []rune(textArg(c, 0)), 0
	var words, distinct []value.Value
	addText := func(end int) {
		if end > done {
			words = append(words, c.Symbol(string(characters[done:end])))
		}
	}
	for _, item := range listArg(c, 2) {
		gap := arguments(c, item)
		if len(gap) != 4 {
			return nil
		}
		start, okStart := indexOf(c, gap[0])
		end, okEnd := indexOf(c, gap[1])
		if !okStart || !okEnd || start < done || end < start || end > len(characters) {
			return nil
		}
		number := slices.Index(distinct, gap[3])
		if number < 0 {
			number = len(distinct)
			distinct = append(distinct, gap[3])
			if !cut.mark(gap[3], number) {
				return nil
			}
		}
		addText(start)
		words, done = append(words, c.Term(c.Symbol("hole"), value.SmallInt(number), gap[2])), end
	}
	addText(len(characters))
	return cut.finish(c.List(words...), cut.pattern(c.Args[1]))
}

// mark gives a list of places to a hole. It reports false if one is neither K nor functor(K).
func (c *cutter) mark(places value.Value, hole int) bool {
	for _, place := range items(c.Call, places) {
		holes := c.whole
		args := arguments(c.Call, place)
		if len(args) == 1 {
			holes, place = c.head, args[0]
		}
		k, ok := indexOf(c.Call, place)
		if !ok {
			return false
		}
		holes[k] = hole
	}
	return true
}

func (c *cutter) pattern(term value.Value) value.Value {
	k := c.steps
	if hole, ok := c.whole[k]; ok {
		c.depth(term) // counts the subterms that the hole takes
		return c.List(value.SmallInt(hole))
	}
	if !c.step() {
		return term
	}
	functor, args, compound := c.AsTerm(term)
	parts := make([]value.Value, 1, 1+len(args))
	for _, arg := range args {
		parts = append(parts, c.pattern(arg))
	}
	if hole, ok := c.head[k]; ok {
		parts[0] = value.SmallInt(hole)
		return c.List(parts...)
	}
	if !compound {
		return term
	}
	return c.Term(functor, parts[1:]...)
}
