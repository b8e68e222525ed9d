package exec

import (
	"slices"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/internal/memo"
	"github.com/graft/graft/engine/internal/tuples"
	"github.com/graft/graft/engine/value"
)

// postponedChecks are the comparisons of a cached built-in's outputs with variables that were bound before it.
// In lower(Word, Lemma) with both bound, the key is Word alone. So the lower case is cached, and compared with Lemma afterwards.
type postponedChecks struct {
	variables ir.Set
	// Each of bound is to be compared with a register in computed.
	bound    []ir.Arg
	computed []int
	// unsolved runs if a required goal has no solution.
	unsolved operator
}

func (p *postponedChecks) add(bound ir.Arg, computed int) (register int) {
	p.bound, p.computed = append(p.bound, bound), append(p.computed, computed)
	return computed
}

// A cacheSite is the compiled form of some steps whose one solution, if any, depends only on one variable.
type cacheSite struct {
	slot, input int
	// An entry has the variables and then the computed side of each check.
	width     int
	variables []ir.Arg
	outputs   []int // the registers of an entry
	checks    *postponedChecks
	compute   operator
	// Whether a required goal without a solution is an error depends on the rest of the
	// rule. So its entry is unsolved, and verify runs the steps again for each binding.
	verify operator
	shared memo.Shared
}

// computer returns the function that fills in the outputs for a key, by running the steps in f.
func (s *cacheSite) computer(f *frame) memo.Compute {
	return func(key value.Value, outputs []value.Value) {
		outputs[0] = memo.NoSolution
		f.computing = outputs
		f.registers[s.input] = key
		s.compute(f)
	}
}

// newCacheSite compiles the steps from i up to end, which depend only on the variable key.
func (c *compiler) newCacheSite(i, end int, key ir.Arg) *cacheSite {
	checks := &postponedChecks{}
	site := &cacheSite{slot: c.function.caches, input: c.registerOf(key), checks: checks}
	c.function.caches++
	checks.variables.Add(key.Variable)
	checks.variables = c.Before[i].Minus(checks.variables)

	site.compute = func(f *frame) bool {
		tuples.Project(f.computing, f.registers, site.outputs)
		return true
	}
	checks.unsolved = func(f *frame) bool {
		f.computing[0] = memo.Unsolved
		return true
	}
	c.postponed = checks
	site.compute = c.solveAll(i, end, site.compute)
	c.postponed = nil
	if slices.ContainsFunc(c.Steps[i:end], isRequired) {
		site.verify = c.solveAll(i, end, func(*frame) bool { return true })
	}
	site.variables = ir.ArgsOf(c.BoundBy(i, end).Common(c.After[end]).Minus(c.unread))
	site.outputs = c.registersOf(site.variables)
	site.outputs = append(site.outputs, checks.computed...)
	if len(site.outputs) == 0 {
		site.outputs = []int{site.input}
	}
	site.width = len(site.outputs)
	return site
}

// solveAll compiles the built-ins from i up to end, without a cache.
func (c *compiler) solveAll(i, end int, next operator) operator {
	for j := end - 1; j >= i; j-- {
		if c.Steps[j].Negated {
			next = ifAny(c.step(j, found), true, next)
		} else {
			next = c.step(j, next)
		}
	}
	return next
}

// cached returns the operator that binds the site's variables, and makes its checks.
func (c *compiler) cached(site *cacheSite, next operator) operator {
	for at, computed := range site.checks.computed {
		next = ifEqual(c.registerOf(site.checks.bound[at]), computed, next)
	}
	return func(f *frame) bool {
		key, cache := f.registers[site.input], &f.caches[site.slot]
		entry := cache.Find(key, site.width)
		if entry == nil {
			entry = cache.Add(key, site.width, site.computer(f))
		}
		if entry[0] <= memo.Unsolved {
			return entry[0] == memo.NoSolution || site.verify(f)
		}
		for k, register := range site.outputs {
			f.registers[register] = entry[k]
		}
		return next(f)
	}
}
